//! An attractor or a path in a few words: the nodes of the expression, the inputs and the outputs.

use bnet_engine::checks::{Check, Claim, Update};
use bnet_engine::long_run::{Attractor, Path, closure};
use bnet_engine::network::{NodeId, State};
use bnet_model::project::{OutputsOrigin, Project};
use bnet_model::text::{listed, plural};

/// How many nodes one list names before it says "and 5 more".
const MAX_NAMES: usize = 16;
/// With more inputs than this, only those that are on are named.
const MAX_INPUT_VALUES: usize = 8;

/// Words the evidence against one check.
pub(super) struct Witness<'a> {
    pub project: &'a Project,
    pub check: &'a Check,
}

impl Witness<'_> {
    /// Such as `a cyclic attractor with p53 oscillating. Inputs: DNA_damage=1. Outputs: Death=0.`
    pub fn attractor(&self, attractor: &Attractor) -> String {
        let kind = match (attractor.is_fixed_point(), self.check.update) {
            (true, _) => "a fixed point",
            (false, Update::Asynchronous) => "a cyclic attractor",
            (false, Update::Synchronous) => "a synchronous cycle",
        };
        let named = self.named_nodes();
        let mut text = kind.to_owned() + &self.with_values(&named, &attractor.steady);
        let is_compound = named.len() > 1;
        if is_compound
            && matches!(self.check.claim, Claim::All(_) | Claim::No(_))
            && (self.check.claim.expression())
                .is_some_and(|it| it.evaluate_partial(&attractor.steady).is_none())
        {
            let values = self.values(&named, &known(&attractor.state));
            text += &format!(", which passes through {}", values.join(", "));
        }
        text + "." + &self.surroundings(&attractor.steady, self.other_outputs())
    }

    /// The same for an attractor that was not worked out. It names only what is sure to be steady
    /// in all that `state` leads to.
    pub fn attractor_after(&self, state: &[bool]) -> String {
        let steady = closure(&self.project.network.pinned(&self.check.when), state);
        let mut named = self.named_nodes();
        let mut outputs = self.other_outputs();
        named.retain(|node| steady[node.index()].is_some());
        outputs.retain(|node| steady[node.index()].is_some());
        format!(
            "an attractor{}.{} It is too large to tell which other nodes oscillate.",
            self.with_values(&named, &steady),
            self.surroundings(&steady, outputs)
        )
    }

    /// Such as `A start with EGF=1 gets there in 2 steps: Ras on → ERK on.`
    pub fn path(&self, path: &Path) -> String {
        let mut start = "The start".to_owned();
        if !path.needs.is_empty() {
            let nodes: Vec<NodeId> = path.needs.keys().copied().collect();
            let values = self.values(&nodes, &known(&path.states[0]));
            start = format!("A start with {}", listed(values, MAX_NAMES));
        }
        let mut steps = Vec::new();
        for (before, after) in path.states.iter().zip(&path.states[1..]) {
            steps.push(self.changes(before, after));
        }
        if steps.is_empty() {
            return format!("{start} is there already.");
        }
        let count = plural(steps.len(), "step");
        if steps.len() > MAX_NAMES {
            let left_out = MAX_NAMES / 2..steps.len() - MAX_NAMES / 2;
            let gap = plural(left_out.len(), "more step");
            steps.splice(left_out, [gap]);
        }
        format!("{start} gets there in {count}: {}.", steps.join(" → "))
    }

    fn changes(&self, before: &State, after: &State) -> String {
        let network = &self.project.network;
        let mut changes = Vec::new();
        for node in network.nodes() {
            if before[node.index()] != after[node.index()] {
                let change = if after[node.index()] { "on" } else { "off" };
                changes.push(format!("{} {change}", network.name(node)));
            }
        }
        listed(changes, MAX_INPUT_VALUES)
    }

    fn with_values(&self, nodes: &[NodeId], steady: &[Option<bool>]) -> String {
        if nodes.is_empty() {
            return String::new();
        }
        format!(" with {}", self.values(nodes, steady).join(", "))
    }

    /// The sentences on the inputs and on these outputs, each after a space.
    fn surroundings(&self, steady: &[Option<bool>], outputs: Vec<NodeId>) -> String {
        let named = self.named_nodes();
        let mut inputs: Vec<NodeId> = self.project.network.nodes().collect();
        inputs.retain(|&node| self.is_free_input(node) && !named.contains(&node));
        let mut text = String::new();
        if inputs.len() > MAX_INPUT_VALUES {
            text += &self.many_inputs(inputs, steady);
        } else if !inputs.is_empty() {
            text += &format!(" Inputs: {}.", self.values(&inputs, steady).join(", "));
        }
        if !outputs.is_empty() {
            let heading = match self.project.outputs().origin {
                OutputsOrigin::AllNodes => "Other nodes",
                OutputsOrigin::Written | OutputsOrigin::Unread => "Outputs",
            };
            let values = listed(self.values(&outputs, steady), MAX_NAMES);
            text += &format!(" {heading}: {values}.");
        }
        text
    }

    fn many_inputs(&self, mut inputs: Vec<NodeId>, steady: &[Option<bool>]) -> String {
        let count = inputs.len();
        inputs.retain(|node| steady[node.index()] == Some(true));
        if inputs.is_empty() {
            return format!(" Inputs: all {count} off.");
        }
        let names = inputs.iter().map(|&node| self.project.network.name(node));
        let names = listed(names, 2 * MAX_NAMES);
        format!(" Inputs on, of {count}: {names}.")
    }

    /// Such as `A=1`, `E2F1=2` and `B oscillating`.
    fn values(&self, nodes: &[NodeId], steady: &[Option<bool>]) -> Vec<String> {
        let mut values = Vec::new();
        for whole in self.project.join_levels(nodes) {
            if let Some(level) = whole.level(|part| steady[part.index()]) {
                values.push(format!("{}={level}", whole.name));
                continue;
            }
            for part in whole.parts {
                let name = self.project.network.name(part);
                values.push(match steady[part.index()] {
                    Some(value) => format!("{name}={}", u8::from(value)),
                    None => format!("{name} oscillating"),
                });
            }
        }
        values
    }

    fn named_nodes(&self) -> Vec<NodeId> {
        let expression = self.check.claim.expression();
        expression.map_or(Vec::new(), |it| it.regulators.to_vec())
    }

    /// The outputs that neither the check nor the list of inputs shows.
    fn other_outputs(&self) -> Vec<NodeId> {
        let named = self.named_nodes();
        let mut outputs = self.project.outputs().nodes;
        outputs.retain(|node| {
            !named.contains(node)
                && !self.check.when.contains_key(node)
                && !self.is_free_input(*node)
        });
        outputs
    }

    fn is_free_input(&self, node: NodeId) -> bool {
        self.project.acts_as_input(node) && !self.check.when.contains_key(&node)
    }
}

fn known(state: &[bool]) -> Vec<Option<bool>> {
    state.iter().copied().map(Some).collect()
}
