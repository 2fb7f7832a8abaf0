//! What two versions of a model have in common: pins, inputs, outputs and conditions.

use bnet_engine::budget::Budget;
use bnet_engine::diff::{Version, Versions};
use bnet_engine::long_run::Update;
use bnet_engine::network::{Network, NodeId, Pins, Rate};
use bnet_model::project::{InitialValues, Project, WholeNode};
use bnet_model::text::{listed, quoted};
use indexmap::IndexSet;

use crate::caveat::Caveat;
use crate::error::Error;
use crate::model::{Model, Setup};
use crate::phenotypes::conditions::{Condition, ConditionOptions};

/// The most names in a sentence.
const NAMES_IN_SENTENCE: usize = 8;

/// Every node that it takes or gives is one of `versions`, unless its name says that it is old.
pub(super) struct Pair<'a> {
    old: &'a Model,
    new: &'a Model,
    /// Each has the pins of its own `pin` lines.
    pub versions: Versions,
}

#[derive(Default)]
pub(super) struct PairedOutputs {
    pub compared: Vec<NodeId>,
    /// The names of those that only one version has as a node.
    pub not_compared: Vec<String>,
}

impl<'a> Pair<'a> {
    pub fn new(old: &'a Model, new: &'a Model, budget: &Budget) -> Result<Self, Error> {
        old.ensure_comparable()?;
        new.ensure_comparable()?;
        let version = |model: &Model| Version {
            network: model.network().pinned(&model.project().pins),
            update: model.project().long_run_update(),
        };
        let versions = Versions::new(&version(old), &version(new), budget);
        let versions = versions.map_err(|_| Error::out_of_time())?;
        Ok(Self { old, new, versions })
    }

    /// The pins are those that both versions have, with the question's own over them.
    pub fn setup(&self, pin: &[String]) -> Result<Setup, Error> {
        let mut pins = self.joint_pins(&self.old.project().pins);
        pins.retain(|node, value| self.new.project().pins.get(node) == Some(value));
        pins.extend(self.new.values(pin, "--pin")?);

        let mut caveats = self.new.setup_despite_errors(pin)?.caveats;
        for model in [self.old, self.new] {
            for warning in [model.import_caveats(), model.unreadable_file_warnings()].concat() {
                if !caveats.contains(&warning) {
                    caveats.push(warning);
                }
            }
        }
        let mut calibrated_since = self.old.names_of(self.old.project().uncalibrated());
        calibrated_since.retain(|name| !Caveat::uncalibrated_among(&caveats).contains(name));
        if !calibrated_since.is_empty() {
            caveats.push(Caveat::Note(format!(
                "Uncalibrated in the old version, so analysed as inputs there: {}.",
                listed(calibrated_since, NAMES_IN_SENTENCE)
            )));
        }
        Ok(Setup { pins, caveats })
    }

    /// The nodes of the question, or else those that either version names as outputs, or else all
    /// that they share. Only a node that both have can be compared.
    pub fn outputs(
        &self,
        lists: &[String],
        caveats: &mut Vec<Caveat>,
    ) -> Result<PairedOutputs, Error> {
        if !self.shares_nodes() {
            return Ok(PairedOutputs::default());
        }
        let mut outputs: IndexSet<NodeId> =
            self.new.nodes(lists, "--outputs")?.into_iter().collect();
        if let Some(&added) = outputs.iter().find(|&&node| !self.is_shared(node)) {
            let name = quoted(self.network().name(added));
            return Err(Error::usage(format!(
                "--outputs: the old version has no node {name}."
            )));
        }
        // A node with levels may have had more parts than it has now.
        let mut old_outputs = self.old.nodes(lists, "--outputs")?;
        if outputs.is_empty() {
            outputs.extend(&self.new.project().written_outputs);
            old_outputs.extend(&self.old.project().written_outputs);
        }
        outputs.extend(
            old_outputs
                .iter()
                .map(|&old_node| self.joint_node(old_node)),
        );

        let mut compared = Vec::new();
        let mut not_compared = Vec::new();
        for node in outputs {
            if self.is_shared(node) {
                compared.push(node);
            } else {
                not_compared.push(self.network().name(node).to_owned());
            }
        }
        if compared.is_empty() {
            let note = if not_compared.is_empty() {
                "Every node that both versions have is compared; an `#@ outputs` line names fewer."
            } else {
                "The versions share no output, so every node that both have is compared."
            };
            caveats.push(Caveat::Note(note.to_owned()));
            compared = self.shared_nodes();
        }
        Ok(PairedOutputs {
            compared,
            not_compared,
        })
    }

    /// The outputs of the new version come first.
    fn shared_nodes(&self) -> Vec<NodeId> {
        let mut all_shared: IndexSet<NodeId> =
            self.new.project().outputs().nodes.into_iter().collect();
        all_shared.extend(self.new.network().nodes());
        all_shared.retain(|&node| self.is_shared(node));
        all_shared.into_iter().collect()
    }

    /// The nodes that are free inputs in each version that has them. To pin a node that is an input
    /// in one version only would hide just that change.
    pub fn inputs(&self, common: &Pins) -> Vec<WholeNode> {
        let mut inputs = self.new.whole_inputs_left_by(common);
        for mut input in self.old.whole_inputs_left_by(&Pins::new()) {
            for part in &mut input.parts {
                *part = self.joint_node(*part);
            }
            if input
                .parts
                .iter()
                .all(|part| part.index() >= self.new.network().len())
            {
                inputs.push(input);
            }
        }
        let stays_free = |part: &NodeId| {
            let name = self.network().name(*part);
            [self.old, self.new].iter().all(|model| {
                model.network().find(name).is_none_or(|node| {
                    let is_pinned_alone =
                        model.project().pins.contains_key(&node) && !common.contains_key(part);
                    model.project().acts_as_input(node) && !is_pinned_alone
                })
            })
        };
        inputs.retain(|input| input.parts.iter().all(stays_free));
        inputs
    }

    /// Those of the new version, and then those that only the old one has.
    pub fn conditions(
        &self,
        options: &ConditionOptions,
        common: &Pins,
        caveats: &mut Vec<Caveat>,
    ) -> Result<Vec<Condition>, Error> {
        let mut conditions = self.new.conditions(options, common, caveats)?;
        for line in &self.old.project().conditions {
            let mut condition = Condition::named(&line.name, line.pins.clone(), self.old.project());
            condition.pins = self.joint_pins(&line.pins);
            if conditions.iter().all(|known| known.pins != condition.pins) {
                condition.label += " (old)";
                conditions.push(condition);
            }
        }
        Ok(conditions)
    }

    /// Sentences on how the versions are compared, where the rows do not show that.
    pub fn remarks(&self) -> Vec<String> {
        let (old, new) = (self.old.project(), self.new.project());
        let mut remarks = Vec::new();
        let updates = [self.versions.before.update, self.versions.after.update];
        if updates == [Update::Synchronous; 2] {
            remarks.push("Both versions set the synchronous update.".to_owned());
        }
        for line in &old.conditions {
            if new
                .condition(&line.name)
                .is_some_and(|now| now.pins != self.joint_pins(&line.pins))
            {
                remarks.push(format!(
                    "The condition {} has other pins now. Both versions are compared under the old \
                     pins and under the new.",
                    quoted(&line.name)
                ));
            }
        }
        let mut with_other_odds = Vec::new();
        for before in old.network.nodes() {
            let name = old.network.name(before);
            if let Some(after) = new.network.find(name)
                && Odds::of(old, before) != Odds::of(new, after)
            {
                with_other_odds.push(name);
            }
        }
        if !with_other_odds.is_empty() {
            remarks.push(format!(
                "The rates or the default start differ for {}. That can change fates, which are \
                 not compared here.",
                listed(with_other_odds, NAMES_IN_SENTENCE)
            ));
        }
        remarks
    }

    pub fn shares_nodes(&self) -> bool {
        self.network().nodes().any(|node| self.is_shared(node))
    }

    fn network(&self) -> &Network {
        &self.versions.after.network
    }

    fn is_shared(&self, node: NodeId) -> bool {
        let is_in_new = node.index() < self.new.network().len();
        is_in_new && self.old.network().find(self.network().name(node)).is_some()
    }

    fn joint_node(&self, old_node: NodeId) -> NodeId {
        let found = self.network().find(self.old.network().name(old_node));
        found.expect("the versions have the nodes of both")
    }

    fn joint_pins(&self, old_pins: &Pins) -> Pins {
        let pins = old_pins.iter();
        pins.map(|(&node, &on)| (self.joint_node(node), on))
            .collect()
    }
}

/// What bears on a node's part in fates, but not on phenotypes.
#[derive(PartialEq)]
struct Odds {
    rate: Rate,
    starts_on: f64,
}

impl Odds {
    fn of(project: &Project, node: NodeId) -> Self {
        let unwritten = InitialValues::default();
        let start = project
            .initial(None)
            .map_or(&unwritten, |line| &line.values);
        Self {
            rate: project.rates.get(&node).copied().unwrap_or_default(),
            starts_on: start.named.get(&node).copied().unwrap_or(start.others),
        }
    }
}
