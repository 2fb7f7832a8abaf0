//! Diagnostics in each output format.

use std::io::{self, Write};

use ariadne::{Color, Config, IndexType, Label, Report, ReportKind};
use serde_json::{Value, json};

use bnet_model::catalogue;
use bnet_model::findings::Findings;
use bnet_model::text::{Diagnostic, Severity, Source, Span};

/// Past this many, findings are listed one to a line.
const MOST_FULL_REPORTS: usize = 100;
/// An excerpt of a longer line would fill the screen.
const LONGEST_SHOWN_LINE: usize = 400;

fn each(findings: &[Findings]) -> impl Iterator<Item = (&Source, &Diagnostic)> {
    findings.iter().flat_map(|file| {
        file.diagnostics
            .iter()
            .map(|diagnostic| (&*file.source, diagnostic))
    })
}

/// Excerpts with the culprit underlined.
pub fn full(out: &mut impl Write, findings: &[Findings], is_terminal: bool) -> io::Result<()> {
    let has_colour =
        is_terminal && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty());
    let mut shown = 0;
    for Findings {
        source,
        diagnostics,
    } in findings.iter().filter(|file| !file.diagnostics.is_empty())
    {
        let name = source.path.display().to_string();
        // ariadne also ends lines at these, and a terminal obeys escapes. Blanks of the same length keep all spans.
        let is_odd = |character: char| {
            (character.is_control() && !"\n\r\t".contains(character))
                || "\u{2028}\u{2029}".contains(character)
        };
        let visible: String = source
            .text
            .chars()
            .flat_map(|c| {
                if is_odd(c) {
                    std::iter::repeat_n(' ', c.len_utf8())
                } else {
                    std::iter::repeat_n(c, 1)
                }
            })
            .collect();
        let mut cache = (name.as_str(), ariadne::Source::from(visible));
        let fits = |span: Span| {
            source.line(source.lines.line_of(span.start())).len() <= LONGEST_SHOWN_LINE
        };
        for diagnostic in diagnostics {
            shown += 1;
            if shown > MOST_FULL_REPORTS || !fits(diagnostic.span) || source.text.is_empty() {
                concise_line(out, source, diagnostic)?;
                continue;
            }
            let colour = match diagnostic.code.severity {
                Severity::Error => Color::Red,
                Severity::Warning => Color::Yellow,
                Severity::Info | Severity::Hint => Color::Cyan,
            };
            let title = format!(
                "{}[{}]",
                diagnostic.code.severity.name(),
                diagnostic.code.name
            );
            let place = |span: Span| (name.as_str(), span.range());
            let mut report =
                Report::build(ReportKind::Custom(&title, colour), place(diagnostic.span))
                    .with_config(
                        Config::new()
                            .with_index_type(IndexType::Byte)
                            .with_color(has_colour),
                    )
                    .with_message(&diagnostic.message)
                    .with_label(
                        Label::new(place(diagnostic.span))
                            .with_color(colour)
                            .with_message("here"),
                    );
            for related in diagnostic
                .related
                .iter()
                .take(8)
                .filter(|related| related.file.is_none() && fits(related.span))
            {
                report.add_label(
                    Label::new(place(related.span))
                        .with_color(Color::Blue)
                        .with_message(&related.message),
                );
            }
            if let Some(fix) = diagnostic.fixes.first() {
                report.set_help(format!(
                    "{}{}",
                    fix.title,
                    if fix.safe { " (--fix does this)" } else { "" }
                ));
            }
            let mut text = Vec::new();
            report.finish().write(&mut cache, &mut text)?;
            // ariadne colours the title of a custom kind whatever its configuration says.
            let text = String::from_utf8_lossy(&text);
            writeln!(
                out,
                "{}",
                if has_colour {
                    text.clone()
                } else {
                    anstream::adapter::strip_str(&text).to_string().into()
                }
            )?;
        }
    }
    Ok(())
}

pub fn concise(out: &mut impl Write, findings: &[Findings]) -> io::Result<()> {
    each(findings).try_for_each(|(source, diagnostic)| concise_line(out, source, diagnostic))
}

/// GitHub Actions' workflow commands, which annotate the lines of a pull request.
pub fn github(out: &mut impl Write, findings: &[Findings]) -> io::Result<()> {
    let data = |text: &str| {
        text.replace('%', "%25")
            .replace('\r', "%0D")
            .replace('\n', "%0A")
    };
    for (source, diagnostic) in each(findings) {
        let file = data(&source.path.to_string_lossy())
            .replace(':', "%3A")
            .replace(',', "%2C");
        let (line, column) = source.line_and_column(diagnostic.span.start());
        let (level, code) = (level(diagnostic, "notice"), diagnostic.code.name);
        writeln!(
            out,
            "::{level} file={file},line={line},col={column},title=bnet {code}::{}",
            data(&diagnostic.message)
        )?;
    }
    Ok(())
}

fn level(diagnostic: &Diagnostic, lowest: &'static str) -> &'static str {
    if diagnostic.code.severity <= Severity::Warning {
        diagnostic.code.severity.name()
    } else {
        lowest
    }
}

/// A SARIF 2.1.0 log.
pub fn sarif(findings: &[Findings]) -> Value {
    const KEPT_IN_URIS: &percent_encoding::AsciiSet = &percent_encoding::NON_ALPHANUMERIC
        .remove(b'/')
        .remove(b'.')
        .remove(b'-')
        .remove(b'_');
    let result = |(source, diagnostic): (&Source, &Diagnostic)| {
        let [start, end] = [diagnostic.span.start(), diagnostic.span.end()]
            .map(|offset| source.line_and_column(offset));
        let path = source
            .path
            .to_string_lossy()
            .replace(std::path::MAIN_SEPARATOR, "/");
        json!({
            "ruleId": diagnostic.code.name,
            "level": level(diagnostic, "note"),
            "message": {"text": diagnostic.message},
            "locations": [{"physicalLocation": {
                "artifactLocation": {"uri": percent_encoding::utf8_percent_encode(&path, KEPT_IN_URIS).to_string()},
                "region": {"startLine": start.0, "startColumn": start.1, "endLine": end.0, "endColumn": end.1},
            }}],
        })
    };
    let rules = catalogue::all()
        .map(|code| json!({"id": code.name, "fullDescription": {"text": code.explanation}}));
    json!({
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{
            "tool": {"driver": {"name": "bnet", "version": env!("CARGO_PKG_VERSION"), "rules": rules.collect::<Vec<_>>()}},
            "columnKind": "unicodeCodePoints",
            "results": each(findings).map(result).collect::<Vec<_>>(),
        }],
    })
}

fn concise_line(out: &mut impl Write, source: &Source, diagnostic: &Diagnostic) -> io::Result<()> {
    let ((line, column), code) = (
        source.line_and_column(diagnostic.span.start()),
        diagnostic.code,
    );
    writeln!(
        out,
        "{}:{line}:{column}: {}[{}]: {}",
        source.path.display(),
        code.severity.name(),
        code.name,
        diagnostic.message
    )
}

pub fn json(findings: &[Findings]) -> Vec<Value> {
    let entry = |(source, diagnostic): (&Source, &Diagnostic)| {
        let ((line, column), (end_line, end_column)) = (
            source.line_and_column(diagnostic.span.start()),
            source.line_and_column(diagnostic.span.end()),
        );
        let related = diagnostic
            .related
            .iter()
            .filter(|related| related.file.is_none());
        let related = related
            .map(|related| json!({"line": source.line_and_column(related.span.start()).0, "message": related.message}));
        json!({
            "file": source.path.to_string_lossy(),
            "line": line,
            "column": column,
            "end_line": end_line,
            "end_column": end_column,
            "severity": diagnostic.code.severity.name(),
            "code": diagnostic.code.name,
            "message": diagnostic.message,
            "related": related.collect::<Vec<_>>(),
            "fixable": diagnostic.fixes.iter().any(|fix| fix.safe),
        })
    };
    each(findings).map(entry).collect()
}
