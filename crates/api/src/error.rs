//! Why a question got no answer.

use std::fmt;
use std::sync::Arc;

use bnet_engine::budget::Interrupted;
use bnet_model::findings::Findings;
use bnet_model::text::{Diagnostic, Source};

use crate::caveat::Caveat;

/// It displays as one or two sentences, which name options by their flags.
#[derive(Clone, Debug)]
pub struct Error {
    pub problem: Problem,
    /// "There is none" is a claim about the model too, so it has the caveats of an answer.
    pub caveats: Vec<Caveat>,
}

#[derive(Clone, Debug)]
pub enum Problem {
    /// The input has these errors.
    Invalid(Vec<Findings>),
    /// The input allows no answer, for this reason.
    NoAnswer(String),
    /// The question is wrong, or names a file that cannot be read or written.
    Usage(String),
    /// The search gave up for this reason, so there may still be an answer.
    Unknown(String),
    /// The time ran out, or the work was cancelled, before there was anything to show.
    OutOfTime,
}

impl Error {
    pub fn no_answer(reason: impl Into<String>) -> Self {
        Problem::NoAnswer(reason.into()).into()
    }

    pub fn usage(reason: impl Into<String>) -> Self {
        Problem::Usage(reason.into()).into()
    }

    pub fn out_of_time() -> Self {
        Problem::OutOfTime.into()
    }

    /// Keeps the errors among the findings of some files, and drops the warnings.
    pub fn invalid<'a>(
        files: impl IntoIterator<Item = (&'a Arc<Source>, &'a [Diagnostic])>,
    ) -> Self {
        let mut findings = Vec::new();
        for (source, diagnostics) in files {
            let errors = diagnostics.iter().filter(|found| found.is_error());
            findings.push(Findings {
                source: source.clone(),
                diagnostics: errors.cloned().collect(),
            });
        }
        Problem::Invalid(findings).into()
    }

    #[must_use]
    pub fn with_caveats(mut self, caveats: &[Caveat]) -> Self {
        self.caveats.extend_from_slice(caveats);
        self
    }

    /// The reason and its caveats, for a front that shows only one message.
    pub fn message(&self) -> String {
        let mut sentences = vec![self.to_string()];
        sentences.extend(self.caveats.iter().map(Caveat::sentence));
        sentences.join(" ")
    }

    /// What stands in a lens in place of a result, such as `Entropy unknown: out of time`.
    pub fn headline(&self, subject: &str) -> String {
        let reason = match &self.problem {
            Problem::OutOfTime => format!("{subject} unknown: out of time"),
            Problem::Usage(reason) => format!("{subject} unknown: {reason}"),
            _ => self.to_string(),
        };
        reason + &Caveat::in_brackets(&self.caveats)
    }

    pub fn is_out_of_time(&self) -> bool {
        matches!(self.problem, Problem::OutOfTime)
    }
}

impl From<Problem> for Error {
    fn from(problem: Problem) -> Self {
        Self {
            problem,
            caveats: Vec::new(),
        }
    }
}

impl From<Interrupted> for Error {
    fn from(_: Interrupted) -> Self {
        Self::out_of_time()
    }
}

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match &self.problem {
            Problem::Invalid(_) => out.write_str("The input has errors."),
            Problem::NoAnswer(reason) | Problem::Usage(reason) | Problem::Unknown(reason) => {
                out.write_str(reason)
            }
            Problem::OutOfTime => out.write_str("Out of time: the answer is unknown."),
        }
    }
}

impl std::error::Error for Error {}
