//! Findings in the formats that programs read. Lines and columns count from 1, in characters.

mod sarif;

use std::io::{self, Write};

use bnet_model::findings::Findings;
use bnet_model::text::{Diagnostic, Severity, Source};
use serde::{Serialize, Serializer};

pub use sarif::SarifLog;

/// A finding as it appears in JSON.
#[derive(Clone, Debug, Serialize)]
pub struct Entry {
    pub file: String,
    pub line: usize,
    pub column: usize,
    pub end_line: usize,
    pub end_column: usize,
    #[serde(serialize_with = "severity_name")]
    pub severity: Severity,
    pub code: &'static str,
    pub message: String,
    /// Other places in the same file.
    pub related: Vec<RelatedEntry>,
    /// Whether `--fix` mends it.
    pub fixable: bool,
}

#[derive(Clone, Debug, Serialize)]
pub struct RelatedEntry {
    pub line: usize,
    pub message: String,
}

impl Entry {
    fn new(source: &Source, diagnostic: &Diagnostic) -> Self {
        let (line, column) = source.line_and_column(diagnostic.span.start());
        let (end_line, end_column) = source.line_and_column(diagnostic.span.end());
        let mut related = Vec::new();
        for place in &diagnostic.related {
            if place.file.is_none() {
                let (line, _) = source.line_and_column(place.span.start());
                let message = place.message.clone();
                related.push(RelatedEntry { line, message });
            }
        }
        Self {
            file: source.path.to_string_lossy().into_owned(),
            line,
            column,
            end_line,
            end_column,
            severity: diagnostic.code.severity,
            code: diagnostic.code.name,
            message: diagnostic.message.clone(),
            related,
            fixable: is_fixable(diagnostic),
        }
    }
}

pub fn entries(findings: &[Findings]) -> Vec<Entry> {
    let mut entries = Vec::new();
    for file in findings {
        for diagnostic in &file.diagnostics {
            entries.push(Entry::new(&file.source, diagnostic));
        }
    }
    entries
}

/// For `serialize_with`: the findings of some files as one list of entries.
pub(crate) fn serialize<S: Serializer>(
    findings: &[Findings],
    serializer: S,
) -> Result<S::Ok, S::Error> {
    entries(findings).serialize(serializer)
}

fn severity_name<S: Serializer>(severity: &Severity, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(severity.name())
}

pub(crate) fn is_fixable(diagnostic: &Diagnostic) -> bool {
    diagnostic.fixes.iter().any(|fix| fix.safe)
}

/// Writes each finding on one line, as compilers do.
pub fn write_concise(out: &mut impl Write, findings: &[Findings]) -> io::Result<()> {
    for file in findings {
        for diagnostic in &file.diagnostics {
            write_concise_line(out, &file.source, diagnostic)?;
        }
    }
    Ok(())
}

pub fn write_concise_line(
    out: &mut impl Write,
    source: &Source,
    diagnostic: &Diagnostic,
) -> io::Result<()> {
    let (line, column) = source.line_and_column(diagnostic.span.start());
    writeln!(
        out,
        "{}:{line}:{column}: {}[{}]: {}",
        source.path.display(),
        diagnostic.code.severity.name(),
        diagnostic.code.name,
        diagnostic.message
    )
}

/// Writes the workflow commands of GitHub Actions, which annotate the lines of a pull request.
pub fn write_github(out: &mut impl Write, findings: &[Findings]) -> io::Result<()> {
    for entry in entries(findings) {
        let level = match entry.severity {
            Severity::Error => "error",
            Severity::Warning => "warning",
            Severity::Info | Severity::Hint => "notice",
        };
        writeln!(
            out,
            "::{level} file={},line={},col={},title=bnet {}::{}",
            github_property(&entry.file),
            entry.line,
            entry.column,
            entry.code,
            github_text(&entry.message)
        )?;
    }
    Ok(())
}

/// Text that cannot end its workflow command.
fn github_text(text: &str) -> String {
    text.replace('%', "%25")
        .replace('\r', "%0D")
        .replace('\n', "%0A")
}

/// Text that cannot end its property either.
fn github_property(text: &str) -> String {
    github_text(text).replace(':', "%3A").replace(',', "%2C")
}
