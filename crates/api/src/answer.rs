//! A result, with everything that a reader must know before trusting it.

use bnet_engine::completeness::Completeness;
use serde::{Serialize, Serializer};

use crate::caveat::Caveat;
use crate::page::Page;

/// Its `Serialize` is the JSON of the command line: the keys of the value, then `complete` and
/// `cut` if the job can end early, then `uncalibrated` if the answer rests on such nodes.
#[derive(Clone, Debug)]
pub struct Answer<T> {
    pub value: T,
    pub completeness: Completeness,
    pub caveats: Vec<Caveat>,
    /// Other jobs either finish or fail, so their JSON has no need to say that it is complete.
    can_end_early: bool,
}

impl<T> Answer<T> {
    /// The answer of a job that either finishes or fails.
    pub(crate) fn whole(value: T, caveats: Vec<Caveat>) -> Self {
        Self {
            value,
            completeness: Completeness::Complete,
            caveats,
            can_end_early: false,
        }
    }

    /// The answer of a job that gives what it has found when it is cut short.
    pub(crate) fn so_far(value: T, completeness: Completeness, caveats: Vec<Caveat>) -> Self {
        Self {
            value,
            completeness,
            caveats,
            can_end_early: true,
        }
    }

    /// The same answer with its value wrapped or converted.
    pub(crate) fn map<U>(self, convert: impl FnOnce(T) -> U) -> Answer<U> {
        Answer {
            value: convert(self.value),
            completeness: self.completeness,
            caveats: self.caveats,
            can_end_early: self.can_end_early,
        }
    }

    /// The same, for a value whose own keys say in JSON which of its parts are complete.
    pub(crate) fn with_own_keys(
        value: T,
        completeness: Completeness,
        caveats: Vec<Caveat>,
    ) -> Self {
        Self {
            completeness,
            ..Self::whole(value, caveats)
        }
    }

    pub fn is_complete(&self) -> bool {
        self.completeness.is_complete()
    }

    /// Why a list lacks some results, as the end of a sentence.
    pub fn shortfall(&self) -> Option<&'static str> {
        shortfall(self.completeness)
    }

    /// Ends the page of a list with the reason why it is incomplete, if it is.
    pub(crate) fn add_shortfall(&self, page: &mut Page) {
        if let Some(reason) = self.shortfall() {
            page.paragraph(format!("Incomplete: {reason}"));
        }
    }
}

/// Why a list lacks some results, as the end of a sentence.
pub(crate) fn shortfall(completeness: Completeness) -> Option<&'static str> {
    match completeness {
        Completeness::Complete => None,
        Completeness::Limit => Some("there are more. Raise --limit to list them."),
        Completeness::Time => Some("time ran out, and there may be more."),
        Completeness::Work => Some("the search reached its limit of work, and there may be more."),
        Completeness::Size => {
            Some("a cycle, or the way into one, is too long to follow, and there may be more.")
        }
    }
}

/// The value of the JSON key `cut`.
pub(crate) fn cut_name(completeness: Completeness) -> Option<&'static str> {
    match completeness {
        Completeness::Complete => None,
        Completeness::Limit => Some("limit"),
        Completeness::Time => Some("time"),
        Completeness::Work => Some("work"),
        Completeness::Size => Some("size"),
    }
}

/// For `serialize_with`: a part of an answer is `true` in JSON if it is complete.
pub fn is_complete<S: Serializer>(
    completeness: &Completeness,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    serializer.serialize_bool(completeness.is_complete())
}

impl<T: Serialize> Serialize for Answer<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Object<'a, T> {
            #[serde(flatten)]
            value: &'a T,
            #[serde(skip_serializing_if = "Option::is_none")]
            complete: Option<bool>,
            #[serde(skip_serializing_if = "Option::is_none")]
            cut: Option<&'static str>,
            #[serde(skip_serializing_if = "<[_]>::is_empty")]
            uncalibrated: &'a [String],
        }

        let object = Object {
            value: &self.value,
            complete: self.can_end_early.then_some(self.is_complete()),
            cut: cut_name(self.completeness).filter(|_| self.can_end_early),
            uncalibrated: Caveat::uncalibrated_among(&self.caveats),
        };
        object.serialize(serializer)
    }
}
