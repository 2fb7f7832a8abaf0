//! All findings about one file: its lints, its failed checks, and what its data contradict.

use std::sync::Arc;

use bnet_engine::budget::Budget;
use bnet_model::findings::{Allowances, Findings, lint};
use bnet_model::fixes;
use bnet_model::formats::exchange::Format;
use bnet_model::project::{Disk, Document, FileType, Imported};
use bnet_model::text::{Diagnostic, Source};

use super::judge::{ChecksQuestion, JudgedCheck};
use crate::open::{ensure_takes_config, read_import};
use crate::{Error, Model};

/// A file that has been parsed. Unlike an opened [`Model`], it may have errors.
pub enum FileToCheck {
    Own(Document),
    /// Another tool's model. Its findings point into the user's own file.
    Imported(Box<Imported>),
    /// A model that cannot be read, with the errors of each of its files. There is at least one.
    Unreadable(Vec<Findings>),
}

pub struct CheckedFile {
    /// First for the file itself, then for each file that it names.
    pub findings: Vec<Findings>,
    /// It counts the checks that a broken rule kept from being judged too.
    pub written_checks: usize,
    /// `#@ allow` can hide a check's finding, but never its verdict.
    pub checks: Vec<JudgedCheck>,
}

impl FileToCheck {
    pub fn new(source: Arc<Source>) -> Self {
        let file_type = FileType::of(&source);
        if let FileType::Unread(format) = file_type {
            let diagnostics = vec![format.error()];
            return Self::Unreadable(vec![Findings {
                source,
                diagnostics,
            }]);
        }
        let Some(format) = file_type.imported_format() else {
            return Self::Own(Document::new(source, file_type.kind(), &Disk, None));
        };
        Self::import(&source, format, None)
    }

    /// A MaBoSS model with another `.cfg` file than the one of its own name.
    pub fn with_config(source: &Arc<Source>, config: &Arc<Source>) -> Result<Self, Error> {
        ensure_takes_config(source)?;
        Ok(Self::import(source, Format::MaBoss, Some(config)))
    }

    fn import(source: &Arc<Source>, format: Format, config: Option<&Arc<Source>>) -> Self {
        match read_import(source, format, config) {
            Ok(imported) => Self::Imported(imported.into()),
            Err(findings) => Self::Unreadable(findings),
        }
    }

    pub fn source(&self) -> &Arc<Source> {
        match self {
            Self::Own(document) => document.source(),
            Self::Imported(imported) => &imported.source,
            Self::Unreadable(findings) => &findings[0].source,
        }
    }

    /// The model after the fixes that keep its dynamics. Other files have no fixes.
    pub fn fixed(&self) -> Option<Self> {
        let Self::Own(Document::Model(project)) = self else {
            return None;
        };
        let fixed = fixes::fix_safely(project.clone(), &Disk);
        Some(Self::Own(Document::Model(fixed)))
    }

    pub fn check(&self, budget: &Budget) -> CheckedFile {
        let findings = match self {
            Self::Own(Document::Model(project)) => {
                return Model::new(project.clone()).check(budget);
            }
            Self::Own(document) => lint(document),
            Self::Imported(imported) => return check_import(imported, budget),
            Self::Unreadable(findings) => findings.clone(),
        };
        CheckedFile {
            findings,
            written_checks: 0,
            checks: Vec::new(),
        }
    }
}

/// Checks our conversion of the model, and moves the findings to the user's file.
fn check_import(imported: &Imported, budget: &Budget) -> CheckedFile {
    let mut checked = Model::new(imported.project_to_lint(&Disk)).check(budget);
    let in_model = &mut checked.findings[0];
    in_model.diagnostics = imported.findings(&in_model.diagnostics);
    in_model.source = imported.source.clone();
    checked
}

impl Model {
    /// Everything that an editor underlines. The model's errors are among the findings.
    pub fn check(&self, budget: &Budget) -> CheckedFile {
        let project = self.project();
        let checks = match self.judge_checks(&ChecksQuestion::default(), budget) {
            Ok(answer) => answer.value.checks,
            // The lints report the broken rules that prevented it.
            Err(_) => Vec::new(),
        };
        let mut analysed = Vec::new();
        for check in &checks {
            analysed.extend(check.diagnostic.clone());
        }
        analysed.extend(self.data_findings(budget));
        CheckedFile {
            findings: lint_with(&Document::Model(project.clone()), analysed),
            written_checks: project.checks.len(),
            checks,
        }
    }
}

/// The lints, together with those findings of an analysis that no `#@ allow` silences.
pub fn lint_with(document: &Document, mut analysed: Vec<Diagnostic>) -> Vec<Findings> {
    let mut files = lint(document);
    if let Some(project) = document.project()
        && !analysed.is_empty()
    {
        let allowances = Allowances::of(project);
        analysed.retain(|diagnostic| !allowances.silence(diagnostic));
        let in_model = &mut files[0].diagnostics;
        in_model.append(&mut analysed);
        in_model.sort_by_key(|diagnostic| diagnostic.span.start());
    }
    files
}
