//! Findings for a terminal: excerpts with the culprit underlined.

use std::io::{self, Write};

use ariadne::{Color, Config, IndexType, Label, Report, ReportKind};
use bnet_api::diagnostics::write_concise_line;
use bnet_model::findings::Findings;
use bnet_model::text::{Diagnostic, Severity, Source, Span};

/// Past this many, findings are listed one to a line.
const MOST_EXCERPTS: usize = 100;
/// An excerpt of a longer line would fill the screen.
const LONGEST_SHOWN_LINE: usize = 400;
/// The most other places that one excerpt shows.
const MOST_RELATED_PLACES: usize = 8;

pub fn full(out: &mut impl Write, findings: &[Findings], is_terminal: bool) -> io::Result<()> {
    let has_colour =
        is_terminal && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty());
    let mut shown = 0;
    for file in findings {
        if file.diagnostics.is_empty() {
            continue;
        }
        let excerpts = Excerpts::new(&file.source);
        for diagnostic in &file.diagnostics {
            shown += 1;
            if shown > MOST_EXCERPTS || !excerpts.can_show(diagnostic.span) {
                write_concise_line(out, &file.source, diagnostic)?;
                continue;
            }
            let excerpt = excerpts.coloured(diagnostic)?;
            if has_colour {
                writeln!(out, "{excerpt}")?;
            } else {
                // ariadne colours the title of a custom kind whatever its configuration says.
                writeln!(out, "{}", anstream::adapter::strip_str(&excerpt))?;
            }
        }
    }
    Ok(())
}

/// Draws the excerpts of one file.
struct Excerpts<'a> {
    source: &'a Source,
    name: String,
    text: ariadne::Source,
}

impl<'a> Excerpts<'a> {
    fn new(source: &'a Source) -> Self {
        Self {
            source,
            name: source.path.display().to_string(),
            text: without_control_characters(&source.text).into(),
        }
    }

    fn can_show(&self, span: Span) -> bool {
        let line = self.source.lines.line_of(span.start());
        !self.source.text.is_empty() && self.source.line(line).len() <= LONGEST_SHOWN_LINE
    }

    fn coloured(&self, diagnostic: &Diagnostic) -> io::Result<String> {
        let (name, code) = (self.name.as_str(), diagnostic.code);
        let colour = match code.severity {
            Severity::Error => Color::Red,
            Severity::Warning => Color::Yellow,
            Severity::Info | Severity::Hint => Color::Cyan,
        };
        let title = format!("{}[{}]", code.severity.name(), code.name);
        let place = (name, diagnostic.span.range());
        let mut report = Report::build(ReportKind::Custom(&title, colour), place.clone())
            .with_config(Config::new().with_index_type(IndexType::Byte))
            .with_message(&diagnostic.message)
            .with_label(Label::new(place).with_color(colour).with_message("here"));
        for related in diagnostic.related.iter().take(MOST_RELATED_PLACES) {
            if related.file.is_none() && self.can_show(related.span) {
                let label = Label::new((name, related.span.range()));
                report.add_label(label.with_color(Color::Blue).with_message(&related.message));
            }
        }
        if let Some(fix) = diagnostic.fixes.first() {
            let remark = if fix.safe { " (--fix does this)" } else { "" };
            report.set_help(format!("{}{remark}", fix.title));
        }
        let mut excerpt = Vec::new();
        report.finish().write((name, &self.text), &mut excerpt)?;
        Ok(String::from_utf8_lossy(&excerpt).into_owned())
    }
}

/// ariadne ends lines at more characters than we do, and a terminal obeys escapes. Each such
/// character becomes blanks of the same length in bytes, which keeps all spans right.
fn without_control_characters(text: &str) -> String {
    let mut visible = String::with_capacity(text.len());
    for character in text.chars() {
        let is_control = character.is_control() && !"\n\r\t".contains(character);
        if is_control || "\u{2028}\u{2029}".contains(character) {
            visible += &" ".repeat(character.len_utf8());
        } else {
            visible.push(character);
        }
    }
    visible
}
