//! Starts a model from a SIF.

use std::path::PathBuf;

use bnet_model::formats::exchange::{Ungated, from_sif};
use bnet_model::formats::sif::Sif;
use bnet_model::text::{Diagnostic, Source};
use serde::Serialize;

use crate::{Answer, Error};

/// The comment in a new model that has nodes without a rule.
const HOW_TO_CALIBRATE: [&str; 2] = [
    "Nodes without a rule are left to calibrate. Name time courses on a `#@ data` line,",
    "then choose \"Calibrate all\" on the `network` line.",
];

#[derive(Clone, Debug, Default)]
pub struct StartQuestion {
    /// Gates become rules either way. The other nodes get the default rule, or are left to
    /// calibrate.
    pub with_default_rules: bool,
}

/// A model that belongs beside its SIF. It has not been saved.
#[derive(Clone, Debug, Serialize)]
pub struct NewModel {
    pub path: PathBuf,
    pub text: String,
}

pub fn can_start_model(sif: &Sif) -> bool {
    !sif.nodes.is_empty() && !sif.diagnostics.iter().any(Diagnostic::is_error)
}

pub fn start_model(
    source: &Source,
    sif: &Sif,
    question: &StartQuestion,
) -> Result<Answer<NewModel>, Error> {
    let ungated = if question.with_default_rules {
        Ungated::DefaultRule
    } else {
        Ungated::NoRule
    };
    let Ok(mut model) = from_sif(source, sif, ungated) else {
        return Err(Error::no_answer("Fix the errors in the network first."));
    };
    // A name that cannot stand in quotes leaves the edges in the model itself.
    if let Some(name) = source.path.file_name().and_then(|name| name.to_str())
        && !name.contains(['"', '\n', '\r'])
    {
        model.network = Some(name.to_owned());
    }
    if !question.with_default_rules && model.nodes.iter().any(|node| node.is_uncalibrated()) {
        model.notes.extend(HOW_TO_CALIBRATE.map(str::to_owned));
    }
    let new_model = NewModel {
        path: source.path.with_extension("bnet"),
        text: model.to_bnet(),
    };
    Ok(Answer::whole(new_model, Vec::new()))
}
