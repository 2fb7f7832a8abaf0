//! What an answer rests on, besides the rules and the question.

use std::fmt;

use bnet_model::text::listed;

/// The most names in a sentence.
const NAMES_IN_SENTENCE: usize = 8;
/// The most names in a hint or a lens.
const NAMES_IN_BRIEF: usize = 3;

/// It displays as a note for a terminal, such as `note: uncalibrated, so analysed as inputs: ERK`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Caveat {
    /// These nodes have regulators but no rule yet, so they were analysed as inputs.
    Uncalibrated(Vec<String>),
    /// A choice that was made for the user on the way to the answer.
    Note(String),
    /// Something in the input that is probably not what the user meant.
    Warning(String),
}

impl Caveat {
    /// A whole sentence, for a message or a page.
    pub fn sentence(&self) -> String {
        match self {
            Self::Uncalibrated(names) => format!(
                "Uncalibrated, so analysed as inputs: {}.",
                listed(names, NAMES_IN_SENTENCE)
            ),
            Self::Note(text) | Self::Warning(text) => text.clone(),
        }
    }

    /// The few words that fit in a hint or a lens, such as `ERK, S6 uncalibrated`.
    pub fn brief(&self) -> Option<String> {
        match self {
            Self::Uncalibrated(names) => {
                Some(format!("{} uncalibrated", listed(names, NAMES_IN_BRIEF)))
            }
            Self::Note(_) | Self::Warning(_) => None,
        }
    }

    /// The end of a hint or a lens: ` (ERK uncalibrated)`, or nothing.
    pub fn in_brackets(caveats: &[Caveat]) -> String {
        let briefs: Vec<String> = caveats.iter().filter_map(Caveat::brief).collect();
        if briefs.is_empty() {
            return String::new();
        }
        format!(" ({})", briefs.join("; "))
    }

    /// The sentences of the caveats that [`Self::in_brackets`] leaves out.
    pub fn notes(caveats: &[Caveat]) -> Vec<String> {
        let long = caveats.iter().filter(|caveat| caveat.brief().is_none());
        long.map(Caveat::sentence).collect()
    }

    /// The names for the JSON key `uncalibrated`.
    pub fn uncalibrated_among(caveats: &[Caveat]) -> &[String] {
        for caveat in caveats {
            if let Self::Uncalibrated(names) = caveat {
                return names;
            }
        }
        &[]
    }
}

impl fmt::Display for Caveat {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Uncalibrated(names) => write!(
                out,
                "note: uncalibrated, so analysed as inputs: {}",
                listed(names, NAMES_IN_SENTENCE)
            ),
            Self::Note(text) => write!(out, "note: {text}"),
            Self::Warning(text) => write!(out, "warning: {text}"),
        }
    }
}
