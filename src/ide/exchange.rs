//! Files in and out: starting a model from another file, exporting one, and its report.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use bnet_api::convert::ConvertQuestion;
use bnet_api::report::ReportQuestion;
use bnet_api::start::{NewModel, StartQuestion, can_start_model, start_model, start_model_from};
use bnet_api::{Answer, Budget, Error, Model};
use bnet_model::formats::exchange::Format;
use bnet_model::formats::sif::Sif;
use bnet_model::project::Document;
use bnet_model::text::Source;

use super::task::{ExchangeTask, NewFile, Offer, Outcome, Purpose, Task};

impl ExchangeTask {
    pub fn run(&self, document: &Document, budget: &Budget) -> Outcome {
        let file = match (self, document) {
            (&Self::StartModel { with_default_rules }, Document::Sif(source, sif)) => {
                start_model(source, sif, &StartQuestion { with_default_rules }).map(model_file)
            }
            (Self::Export(format), Document::Model(project)) => {
                export(&Model::new(project.clone()), format)
            }
            (Self::Report, Document::Model(project)) => {
                report(&Model::new(project.clone()), budget)
            }
            _ => Err(Error::usage("This action is for another kind of file.")),
        };
        outcome(file)
    }
}

/// Starts a model from a file in any format that we read.
pub fn start_from_file(source: Arc<Source>) -> Outcome {
    outcome(start_model_from(source).map(model_file))
}

fn outcome(file: Result<NewFile, Error>) -> Outcome {
    match file {
        Ok(file) => Outcome::NewFile { file },
        Err(error) => error.into(),
    }
}

fn model_file(answer: Answer<NewModel>) -> NewFile {
    NewFile {
        path: answer.value.path,
        text: answer.value.text,
        companion: None,
        purpose: Purpose::Model,
        losses: answer.value.losses,
    }
}

fn export(model: &Model, format: &str) -> Result<NewFile, Error> {
    let Some(format) = Format::named(format) else {
        return Err(Error::usage(format!("There is no format `{format}`.")));
    };
    let mut path = model
        .project()
        .source
        .path
        .with_extension(format.extension());
    // A format with two files replaces neither, since users edit the second one.
    if format.companion(&path).is_some() {
        path = first_free_path(&path, |path| {
            !path.exists() && !format.companion(path).is_some_and(|second| second.exists())
        });
    }
    let question = ConvertQuestion {
        to: Some(format),
        output: Some(path.clone()),
    };
    let conversion = model.convert(&question)?.value;
    Ok(NewFile {
        path,
        text: conversion.text,
        companion: conversion.companion,
        purpose: Purpose::Export,
        losses: conversion.losses,
    })
}

/// The first of `model.bnet`, `model-2.bnet`, `model-3.bnet` and so on that is free.
pub fn first_free_path(wanted: &Path, is_free: impl Fn(&Path) -> bool) -> PathBuf {
    let stem = wanted.file_stem().unwrap_or_default().display();
    let extension = wanted.extension().unwrap_or_default().display();
    let mut path = wanted.to_owned();
    let mut number = 1;
    while !is_free(&path) {
        number += 1;
        path.set_file_name(format!("{stem}-{number}.{extension}"));
    }
    path
}

fn report(model: &Model, budget: &Budget) -> Result<NewFile, Error> {
    let answer = model.report(&ReportQuestion::default(), budget)?;
    Ok(NewFile {
        path: model.project().source.path.with_extension("html"),
        text: answer.value.html,
        companion: None,
        purpose: Purpose::Report,
        losses: Vec::new(),
    })
}

pub fn offers(sif: &Sif) -> Vec<Offer> {
    const CHOICES: [(&str, bool); 2] = [
        ("Start a model from this network", false),
        ("Start a model from this network, with default rules", true),
    ];
    if !can_start_model(sif) {
        return Vec::new();
    }
    let mut offers = Vec::new();
    for (title, with_default_rules) in CHOICES {
        offers.push(Offer {
            title: title.to_owned(),
            task: Task::Exchange(ExchangeTask::StartModel { with_default_rules }),
            is_fix: false,
        });
    }
    offers
}

#[cfg(test)]
mod tests {
    use super::*;
    use bnet_model::project::testing::project;
    use bnet_model::project::{FileKind, Memory};

    const PRIOR: &str = "EGF 1 and1\nPTEN -1 and1\nand1 1 Akt\nAkt 1 NF-kB\nPTEN -1 NF-kB\n";

    fn started(choice: usize) -> String {
        let document = Document::new(
            Source::new("prior.sif", PRIOR).into(),
            FileKind::Sif,
            &Memory(vec![]),
            None,
        );
        let Document::Sif(_, sif) = &document else {
            panic!()
        };
        let Outcome::NewFile { file } = offers(sif)[choice]
            .task
            .run(&document, &Budget::unlimited())
        else {
            panic!()
        };
        assert_eq!(file.path.to_str(), Some("prior.bnet"));
        file.text
    }

    #[test]
    fn gates_become_rules_and_the_rest_is_left_to_calibrate() {
        let text = started(0);
        assert!(
            text.ends_with("#@ network \"prior.sif\"\n\nEGF, EGF\nPTEN, PTEN\nAkt, EGF & !PTEN\n"),
            "{text}"
        );
        let model = project(&format!("{text}--- prior.sif\n{PRIOR}"));
        assert!(!model.has_errors());
        assert_eq!(
            model
                .uncalibrated()
                .map(|node| model.network.name(node))
                .collect::<Vec<_>>(),
            ["NF_kB"]
        );
    }

    #[test]
    fn default_rules_are_the_second_choice() {
        assert!(started(1).ends_with("# Full name: NF-kB\nNF_kB, Akt | !PTEN\n"));
    }

    #[test]
    fn a_broken_network_gets_no_offer() {
        assert_eq!(
            offers(&Sif::parse(&Source::new("prior.sif", "A 1 B\nA B\n"))),
            []
        );
    }
}
