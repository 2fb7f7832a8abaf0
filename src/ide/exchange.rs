//! Starting a model from a SIF.

use bnet_api::start::{StartQuestion, can_start_model, start_model};
use bnet_model::formats::sif::Sif;
use bnet_model::text::Source;

use super::task::{ExchangeTask, Offer, Outcome, Task};

impl ExchangeTask {
    pub fn run(&self, source: &Source, sif: &Sif) -> Outcome {
        let ExchangeTask::StartModel { with_default_rules } = *self;
        match start_model(source, sif, &StartQuestion { with_default_rules }) {
            Ok(answer) => Outcome::NewFile {
                path: answer.value.path,
                text: answer.value.text,
            },
            Err(error) => error.into(),
        }
    }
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
