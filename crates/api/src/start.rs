//! Starts a model from a SIF, or from a model in another format.

use std::path::PathBuf;
use std::sync::Arc;

use bnet_model::formats::exchange::{Format, Ungated, from_sif};
use bnet_model::formats::sif::Sif;
use bnet_model::project::{Disk, Document, FileKind, FileType};
use bnet_model::text::{Diagnostic, Source};
use serde::Serialize;

use crate::advice::for_editor;
use crate::convert::ConvertQuestion;
use crate::{Answer, Error, Model};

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

/// A model that belongs beside the file that it was made from. It has not been saved.
#[derive(Clone, Debug, Serialize)]
pub struct NewModel {
    pub path: PathBuf,
    pub text: String,
    /// A sentence for each thing that our format could not carry.
    pub losses: Vec<String>,
}

/// Starts a model from a file in any format that we read. The nodes of a SIF are left to calibrate.
pub fn start_model_from(source: Arc<Source>) -> Result<Answer<NewModel>, Error> {
    if FileType::of(&source).kind() == FileKind::Sif
        && let Document::Sif(source, sif) =
            Document::new(source.clone(), FileKind::Sif, &Disk, None)
    {
        return start_model(&source, &sif, &StartQuestion::default());
    }
    let path = source.path.with_extension("bnet");
    let model = Model::for_conversion(source.clone(), None)?;
    let is_unchanged = model.project().source.text == source.text;
    if is_unchanged && FileType::is_named_bnet(&source.path) {
        return Err(Error::usage("This file is a model already."));
    }
    let question = ConvertQuestion {
        to: Some(Format::Bnet),
        output: Some(path.clone()),
    };
    let conversion = model.convert(&question)?.value;
    let new_model = NewModel {
        path,
        text: conversion.text + &comments_on(&conversion.losses),
        losses: conversion.losses,
    };
    Ok(Answer::whole(new_model, Vec::new()))
}

/// The losses stay in the model, since a notification is soon gone.
fn comments_on(losses: &[String]) -> String {
    if losses.is_empty() {
        return String::new();
    }
    let mut comments = "\n# Notes on the import:\n".to_owned();
    for loss in losses {
        // A loss can quote the user's file, and must not start a line of its own.
        let words: Vec<&str> = loss.split(may_separate_words).collect();
        comments += &format!("# - {}\n", for_editor(&words.join(" ")));
    }
    comments
}

fn may_separate_words(character: char) -> bool {
    character.is_whitespace() || character.is_control()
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
        losses: model.losses,
    };
    Ok(Answer::whole(new_model, Vec::new()))
}
