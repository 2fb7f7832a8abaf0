//! Our messages for a reader who has no command line.
//!
//! Messages are written once, for the terminal. An editor passes each through [`for_editor`], so a
//! message must keep its finding apart from advice that names a flag or a command: the advice goes
//! in brackets, in a sentence of its own, or after `; `. Where the editor has another way to do the
//! same, add the phrase to [`REWORDINGS`].

use crate::page::{Block, Page};

/// A phrase of ours, and what an editor says in its place.
struct Rewording {
    terminal: &'static str,
    editor: &'static str,
}

const REWORDINGS: &[Rewording] = &[
    Rewording {
        terminal: "`--update asynchronous`",
        editor: "`#@ set update=asynchronous`",
    },
    Rewording {
        terminal: "`--update block:...`",
        editor: "`#@ set update=block:...`",
    },
    Rewording {
        terminal: "with --initial or --others",
        editor: "on an `#@ initial` line",
    },
    Rewording {
        terminal: " or with `--data`",
        editor: "",
    },
    Rewording {
        terminal: " or `--cell-line`",
        editor: "",
    },
    Rewording {
        terminal: "`--all` refits the written rules, and `--node X` one of them",
        editor: "\"Calibrate all\" refits the written rules, and \"Calibrate X\" one of them",
    },
];

/// What stands for any advice that names `--timeout`.
const MORE_TIME: &str = "The editor's setting `timeLimits` can allow more time.";

/// The places at which the advice in a sentence can start.
const CLAUSE_STARTS: [&str; 5] = ["; ", ": ", ", or ", ", but ", ", so "];

/// A message that names no flag and no command. One that has nothing else to say stays as it is.
pub fn for_editor(message: &str) -> String {
    let mut lines = Vec::new();
    for line in message.split('\n') {
        lines.extend(line_for_editor(line));
    }
    if lines.is_empty() {
        return message.to_owned();
    }
    lines.join("\n")
}

impl Page {
    /// The page without advice on flags and commands, as in [`for_editor`].
    #[must_use]
    pub fn for_editor(mut self) -> Self {
        for block in &mut self.blocks {
            let lines = match block {
                Block::Paragraph(lines) => lines,
                Block::Table(table) => &mut table.footnotes,
                Block::Heading(heading) => {
                    *heading = for_editor(heading);
                    continue;
                }
            };
            *lines = Vec::from_iter(lines.iter().filter_map(|line| line_for_editor(line)));
        }
        self.title = for_editor(&self.title);
        self
    }
}

/// Returns `None` for a line that is all advice for the terminal.
fn line_for_editor(line: &str) -> Option<String> {
    if find_flag_or_command(line).is_none() {
        return Some(line.to_owned());
    }
    let mut line = line.to_owned();
    for rewording in REWORDINGS {
        line = line.replace(rewording.terminal, rewording.editor);
    }
    let mut sentences = Vec::new();
    for sentence in without_option_label(&line).split_inclusive(". ") {
        let kept = without_advice(sentence.trim_end());
        if !kept.is_empty() {
            sentences.push(kept);
        }
    }
    if line.contains("--timeout") {
        if let Some(last) = sentences.last_mut()
            && !last.ends_with('.')
        {
            last.push('.');
        }
        sentences.push(MORE_TIME.to_owned());
    }
    if sentences.is_empty() {
        return None;
    }
    Some(sentences.join(" "))
}

/// Drops the start of a message such as `--pin: there is no node X.`
fn without_option_label(line: &str) -> String {
    if let Some((label, reason)) = line.split_once(": ")
        && label.starts_with("--")
        && !label.contains(' ')
    {
        // The first word may be the name of a node, so its case must stay.
        return format!("{}: {reason}", &label["--".len()..]);
    }
    line.to_owned()
}

fn without_advice(sentence: &str) -> String {
    let Some(advice) = find_flag_or_command(sentence) else {
        return sentence.to_owned();
    };
    let (before, after) = sentence.split_at(advice);
    if let Some((outside, inside)) = before.rsplit_once('(')
        && !inside.contains(')')
        && let Some((_, rest)) = after.split_once(')')
    {
        return match inside.rsplit_once("; ") {
            Some((finding, _)) => without_advice(&format!("{outside}({finding}){rest}")),
            None => without_advice(&format!("{}{rest}", outside.trim_end())),
        };
    }
    let clause_starts = CLAUSE_STARTS.iter().filter_map(|start| before.rfind(start));
    match clause_starts.max() {
        Some(end) if sentence.ends_with('.') => format!("{}.", &before[..end]),
        Some(end) => before[..end].to_owned(),
        None => String::new(),
    }
}

/// The offset of the first word such as `--limit`, or of a command such as `` `bnet check` ``.
pub fn find_flag_or_command(text: &str) -> Option<usize> {
    for (offset, _) in text.match_indices(['-', '`']) {
        let (before, word) = text.split_at(offset);
        let starts_word = before.is_empty() || before.ends_with([' ', '`', '(']);
        let is_flag = word
            .strip_prefix("--")
            .is_some_and(|name| name.starts_with(|first: char| first.is_ascii_lowercase()));
        if starts_word && (is_flag || word.starts_with("`bnet ")) {
            return Some(offset);
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_finding_stays_and_the_advice_is_reworded_or_goes() {
        let messages = [
            "There are more. Raise --limit to list them.",
            "(3 more nodes; --limit N shows them all)",
            "\"Repair\" (`calibrate --repair`) may change written rules.",
            "At least 8 fixed points; --count takes the time to count them",
            "It is unknown. Pin more inputs, or give it longer with `--timeout`.",
            "Too long to list. `--update asynchronous` needs no list.",
            "Pin some inputs, or see where they lie with `bnet trap-spaces`.",
            "--pin: there is no node p53.",
            "No fit.\n  --max-steps 2: allows more",
            "`--typed` is no name.",
            "A--b and `A --> B` are no flags.",
        ];
        insta::assert_snapshot!(messages.map(for_editor).join("\n"), @r#"
        There are more.
        (3 more nodes)
        "Repair" may change written rules.
        At least 8 fixed points
        It is unknown. Pin more inputs. The editor's setting `timeLimits` can allow more time.
        Too long to list. `#@ set update=asynchronous` needs no list.
        Pin some inputs.
        pin: there is no node p53.
        No fit.
        `--typed` is no name.
        A--b and `A --> B` are no flags.
        "#);
    }
}
