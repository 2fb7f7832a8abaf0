//! The findings of many files, each told once.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use bnet_model::findings::Findings;
use bnet_model::text::{Diagnostic, Severity, plural};
use serde::Serialize;

use super::file::CheckedFile;
use super::judge::{JudgedCheck, Verdict};
use crate::diagnostics;
use crate::files::EncodedText;

/// Its `Serialize` is the JSON of `bnet check`.
#[derive(Debug, Default, Serialize)]
pub struct CheckReport {
    #[serde(rename = "diagnostics", serialize_with = "diagnostics::serialize")]
    findings: Vec<Findings>,
    checks: Vec<CheckInFile>,
    /// The files that were mended and saved.
    pub fixed: Vec<String>,
    /// The mended text of a model that came from no file.
    pub text: Option<EncodedText>,
    #[serde(skip)]
    covered: HashSet<PathBuf>,
    #[serde(skip)]
    written_checks: usize,
}

#[derive(Debug, Serialize)]
struct CheckInFile {
    file: String,
    #[serde(flatten)]
    check: JudgedCheck,
}

/// One path for a file, however it is spelt. A link to a model stays apart from the model, since
/// the files that it names are looked for beside the link.
fn identity(path: &Path) -> PathBuf {
    let path = Path::new(".").join(path);
    match (path.parent().map(Path::canonicalize), path.file_name()) {
        (Some(Ok(folder)), Some(name)) => folder.join(name),
        _ => path,
    }
}

impl CheckReport {
    /// Whether a file has been checked, by itself or with a model that names it.
    pub fn covers(&self, path: &Path) -> bool {
        self.covered.contains(&identity(path))
    }

    pub fn add(&mut self, file: CheckedFile) {
        self.written_checks += file.written_checks;
        for check in file.checks {
            let path = &file.findings[0].source.path;
            let file = path.to_string_lossy().into_owned();
            self.checks.push(CheckInFile { file, check });
        }
        for findings in file.findings {
            if self.covered.insert(identity(&findings.source.path)) {
                self.findings.push(findings);
            }
        }
    }

    pub fn findings(&self) -> &[Findings] {
        &self.findings
    }

    pub fn has_unknown_check(&self) -> bool {
        let mut verdicts = self.checks.iter().map(|it| it.check.verdict);
        verdicts.any(|verdict| verdict == Verdict::Unknown)
    }

    pub fn count(&self, severity: Severity) -> usize {
        self.diagnostics()
            .filter(|found| found.code.severity == severity)
            .count()
    }

    /// A sentence for each file that was mended.
    pub fn fixed_sentences(&self) -> impl Iterator<Item = String> {
        self.fixed.iter().map(|path| format!("Fixed {path}."))
    }

    /// Such as `2 files with 3 checks: 1 error, 2 warnings.`
    pub fn summary(&self) -> String {
        const NOUNS: [(Severity, &str); 4] = [
            (Severity::Error, "error"),
            (Severity::Warning, "warning"),
            (Severity::Info, "note"),
            (Severity::Hint, "hint"),
        ];
        let mut summary = plural(self.findings.len(), "file");
        if self.written_checks > 0 {
            summary += &format!(" with {}", plural(self.written_checks, "check"));
        }
        let mut counts = Vec::new();
        for (severity, noun) in NOUNS {
            let count = self.count(severity);
            if count > 0 {
                counts.push(plural(count, noun));
            }
        }
        if counts.is_empty() {
            return summary + ": no findings.";
        }
        summary += &format!(": {}.", counts.join(", "));
        let fixable = self
            .diagnostics()
            .filter(|found| diagnostics::is_fixable(found))
            .count();
        if fixable > 0 {
            summary += &format!(" `--fix` mends {fixable}.");
        }
        summary
    }

    fn diagnostics(&self) -> impl Iterator<Item = &Diagnostic> {
        self.findings.iter().flat_map(|file| &file.diagnostics)
    }
}
