//! Notes, which are lines of plain text, on their way into comments.

/// Starts the note that keeps a name which BoolNet cannot hold. SBML gets that name back.
pub(super) const FULL_NAME: &str = "Full name: ";

/// One comment line for each note. The space after `#` keeps a note from being read as a directive.
pub(super) fn as_comments(notes: &[String]) -> String {
    let mut text = String::new();
    for note in notes {
        let line = format!("# {}", note.replace(may_end_a_line, " "));
        text.push_str(line.trim_end());
        text.push('\n');
    }
    text
}

/// Whether any tool might start a new line here, and so read the rest of a note as a rule.
fn may_end_a_line(character: char) -> bool {
    character.is_control() || matches!(character, '\u{2028}' | '\u{2029}')
}

/// A paragraph as lines that fit a comment.
pub(super) fn wrapped(paragraph: &str) -> Vec<String> {
    const WIDTH: usize = 116;
    let mut lines: Vec<String> = Vec::new();
    for word in paragraph.split_whitespace() {
        if let Some(line) = lines.last_mut()
            && line.len() + word.len() < WIDTH
        {
            line.push(' ');
            line.push_str(word);
        } else {
            lines.push(word.to_owned());
        }
    }
    lines
}
