//! Starting a model from a SIF.

use super::task::{ExchangeTask, Offer, Outcome, Task};
use bnet_model::formats::exchange::{Ungated, from_sif};
use bnet_model::formats::sif::Sif;
use bnet_model::text::{Diagnostic, Source};

impl ExchangeTask {
    pub fn run(&self, source: &Source, sif: &Sif) -> Outcome {
        let ExchangeTask::StartModel { with_default_rules } = *self;
        let ungated = if with_default_rules {
            Ungated::DefaultRule
        } else {
            Ungated::NoRule
        };
        let Ok(mut model) = from_sif(source, sif, ungated) else {
            return Outcome::Refusal("Fix the errors in the network first.".to_owned());
        };
        // A name that cannot stand in quotes leaves the edges in the model itself.
        let name = source.path.file_name().and_then(|name| name.to_str());
        model.network = name
            .filter(|name| !name.contains(['"', '\n', '\r']))
            .map(str::to_owned);
        if !with_default_rules && model.nodes.iter().any(|node| node.is_uncalibrated()) {
            model
                .notes
                .push("Nodes without a rule are left to calibrate. Name time courses on a `#@ data` line,".into());
            model
                .notes
                .push("then choose \"Calibrate all\" on the `network` line.".into());
        }
        Outcome::NewFile {
            path: source.path.with_extension("bnet"),
            text: model.to_bnet(),
        }
    }
}

pub fn offers(sif: &Sif) -> Vec<Offer> {
    if sif.nodes.is_empty() || sif.diagnostics.iter().any(Diagnostic::is_error) {
        return Vec::new();
    }
    let offer = |(title, with_default_rules): (&str, bool)| Offer {
        title: title.to_owned(),
        task: Task::Exchange(ExchangeTask::StartModel { with_default_rules }),
        is_fix: false,
    };
    let start = "Start a model from this network";
    [
        (start, false),
        (&format!("{start}, with default rules"), true),
    ]
    .map(offer)
    .into()
}

#[cfg(test)]
mod tests {
    use super::*;
    use bnet_engine::budget::Budget;
    use bnet_model::project::testing::project;
    use bnet_model::project::{Document, FileKind, Memory};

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
        let Outcome::NewFile { path, text } = offers(sif)[choice]
            .task
            .run(&document, &Budget::unlimited())
        else {
            panic!()
        };
        assert_eq!(path.to_str(), Some("prior.bnet"));
        text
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
        assert!(started(1).ends_with("# Full name: NF-kB\nNF_kB, Akt & !PTEN\n"));
    }

    #[test]
    fn a_broken_network_gets_no_offer() {
        assert_eq!(
            offers(&Sif::parse(&Source::new("prior.sif", "A 1 B\nA B\n"))),
            []
        );
    }
}
