//! `bnet check`.

use std::collections::HashSet;
use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};

use serde_json::json;

use super::console::{Console, Timeout};
use super::{Failure, Outcome, interrupt, load, outputs, reports};
use crate::ide::{analyse, lint_with};
use bnet_engine::budget::Budget;
use bnet_model::analysis_codes::UNDECIDED_CHECK;
use bnet_model::findings::Findings;
use bnet_model::fixes;
use bnet_model::formats::midas::Midas;
use bnet_model::project::{Disk, Document, FileKind, Files, ReadError, import};
use bnet_model::text::{Severity, plural};

/// Report errors, lints and failed checks in models, SIF and MIDAS files
#[derive(clap::Args)]
pub struct Check {
    /// Files and folders; `-` reads a model from standard input
    #[arg(default_value = ".")]
    paths: Vec<PathBuf>,
    /// Apply the fixes that keep the dynamics; a model from standard input is printed
    #[arg(long)]
    fix: bool,
    /// How to print the findings
    #[arg(long, value_enum, default_value_t, conflicts_with = "json")]
    format: Format,
    /// Exit with status 1 on warnings too
    #[arg(long)]
    deny_warnings: bool,
    #[command(flatten)]
    timeout: Timeout,
}

#[derive(clap::ValueEnum, Clone, Copy, Default, PartialEq)]
enum Format {
    /// With excerpts
    #[default]
    Full,
    /// One line each
    Concise,
    /// Annotations for GitHub Actions
    Github,
    /// A SARIF log for code scanning
    Sarif,
}

#[derive(Default)]
struct Tally {
    findings: Vec<Findings>,
    seen: HashSet<PathBuf>,
    checks: usize,
    /// `#@ allow` can hide the finding, but must not make the check pass.
    has_undecided_check: bool,
    fixed: Vec<PathBuf>,
    /// The fixed text of standard input.
    filtered: Option<Vec<u8>>,
}

impl Check {
    pub fn run(self, console: &mut Console) -> Outcome {
        let budget = console.budget(self.timeout, "Checking");
        let mut files = load::files(&self.paths, console);
        // Models go first, since a table is read best with its model at hand.
        files.sort_by_key(|(path, _)| FileKind::of(path) != FileKind::Model);
        let mut tally = Tally::default();
        for (path, is_named) in &files {
            budget.report(|| path.display().to_string());
            if let Err(failure) = self.check_file(path, *is_named, &budget, &mut tally, console) {
                console.fail_later(failure);
            }
            if interrupt::was_interrupted() {
                break;
            }
        }
        // A reader that closes the pipe must not turn errors into success.
        if let Err(failure) = self.print(&tally, console) {
            console.fail_later(failure);
        }
        let diagnostics = || tally.findings.iter().flat_map(|file| &file.diagnostics);
        let worst_allowed = if self.deny_warnings {
            Severity::Info
        } else {
            Severity::Warning
        };
        if diagnostics().any(|diagnostic| diagnostic.code.severity < worst_allowed) {
            return Err(Failure::Reported);
        }
        if tally.has_undecided_check {
            Err(Failure::ReportedOutOfTime)
        } else {
            Ok(())
        }
    }

    fn check_file(
        &self,
        path: &Path,
        is_named: bool,
        budget: &Budget,
        tally: &mut Tally,
        console: &mut Console,
    ) -> Outcome {
        let kind = FileKind::of(path);
        if tally.seen.contains(&path_clean::clean(path)) {
            return Ok(());
        }
        let source = match (kind, is_named) {
            // A folder may hold tables of any size that are none of our business.
            (FileKind::Midas, false) => match Disk.read(path) {
                Ok(table) if Midas::is_midas(&table) => table,
                Err(ReadError::Io(error)) => {
                    let file = path.display();
                    return Err(Failure::Usage(format!("Cannot read {file}: {error}.")));
                }
                _ => return Ok(()),
            },
            _ => load::source(path)?,
        };
        let findings = match import::as_model(&source) {
            Err(diagnostics) => vec![Findings {
                source,
                diagnostics,
            }],
            // The text of an imported model is ours, so findings in it would point at nothing in the user's file.
            Ok(model) if !std::sync::Arc::ptr_eq(&model, &source) => vec![Findings {
                source,
                diagnostics: Vec::new(),
            }],
            Ok(_) => {
                let mut document = Document::new(source.clone(), kind, &Disk, None);
                if let Document::Model(project) = &mut document {
                    tally.checks += project.checks.len();
                    if self.fix {
                        let fixed = fixes::fix_safely(project.clone(), &Disk);
                        if load::is_stdin(path) {
                            tally.filtered = Some(load::encoded(&source, &fixed.source.text)?);
                            *project = fixed;
                        } else if fixed.source.text != source.text {
                            // A file that cannot be mended is reported as it stands.
                            match outputs::rewrite(&source, &fixed.source.text) {
                                Ok(()) => {
                                    tally.fixed.push(path.to_owned());
                                    *project = fixed;
                                }
                                Err(failure) => console.fail_later(failure),
                            }
                        }
                    }
                }
                let analysed = analyse(&document, budget);
                tally.has_undecided_check |=
                    analysed.iter().any(|found| *found.code == UNDECIDED_CHECK);
                lint_with(&document, analysed)
            }
        };
        tally.findings.extend(
            findings
                .into_iter()
                .filter(|file| tally.seen.insert(path_clean::clean(&file.source.path))),
        );
        Ok(())
    }

    fn print(&self, tally: &Tally, console: &mut Console) -> Outcome {
        let findings = &tally.findings;
        if console.wants_json {
            let fixed: Vec<_> = tally
                .fixed
                .iter()
                .map(|path| path.to_string_lossy())
                .collect();
            return console
                .json(json!({"diagnostics": reports::json(findings), "fixed": fixed, "text": tally.filtered.as_deref().map(String::from_utf8_lossy)}));
        }
        if let Some(text) = &tally.filtered {
            console.write_all(text)?;
            return Ok(reports::concise(&mut io::stderr(), findings)?);
        }
        if self.fix && load::is_stdin(&self.paths[0]) && self.paths.len() == 1 {
            // An editor would take whatever is printed here for the mended model.
            return Ok(reports::concise(&mut io::stderr(), findings)?);
        }
        // Standard error keeps the names of changed files out of the formats that programs read.
        for path in &tally.fixed {
            match self.format {
                Format::Full | Format::Concise => writeln!(console, "Fixed {}.", path.display())?,
                Format::Github | Format::Sarif => {
                    console.note(format_args!("Fixed {}.", path.display()))
                }
            }
        }
        match self.format {
            Format::Full => reports::full(console, findings, io::stdout().is_terminal())?,
            Format::Concise => reports::concise(console, findings)?,
            Format::Github => return Ok(reports::github(console, findings)?),
            Format::Sarif => return Ok(writeln!(console, "{}", reports::sarif(findings))?),
        }
        if findings.is_empty() && console.has_failed() {
            return Ok(());
        }
        Ok(writeln!(console, "{}", summary(tally))?)
    }
}

fn summary(tally: &Tally) -> String {
    let diagnostics = || tally.findings.iter().flat_map(|file| &file.diagnostics);
    let kinds = [
        (Severity::Error, "error"),
        (Severity::Warning, "warning"),
        (Severity::Info, "note"),
        (Severity::Hint, "hint"),
    ];
    let counts = kinds.map(|(severity, noun)| {
        (
            diagnostics()
                .filter(|found| found.code.severity == severity)
                .count(),
            noun,
        )
    });
    let counts: Vec<String> = counts
        .iter()
        .filter(|(count, _)| *count > 0)
        .map(|(count, noun)| plural(count, noun))
        .collect();
    let checks = if tally.checks > 0 {
        format!(" with {}", plural(tally.checks, "check"))
    } else {
        String::new()
    };
    let found = if counts.is_empty() {
        "no findings".to_owned()
    } else {
        counts.join(", ")
    };
    let fixable = match diagnostics()
        .filter(|found| found.fixes.iter().any(|fix| fix.safe))
        .count()
    {
        0 => String::new(),
        count => format!(" `--fix` mends {count}."),
    };
    format!(
        "{}{checks}: {found}.{fixable}",
        plural(tally.findings.len(), "file")
    )
}
