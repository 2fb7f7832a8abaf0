//! A list of states among which every attractor has at least one.
//!
//! Nodes are eliminated, and then every negative cycle is cut by a node that may only move to its
//! resting value. What is left has no negative cycle to sustain a change, so every state can reach
//! a fixed point, by steps that the real network has too. Those fixed points are the candidates.
//! The cut follows Trinh and others' mts-nfvs.

use super::elimination::Elimination;
use super::negative_cycles::cut_negative_cycles;
use super::stopped::Stopped;
use super::subnetwork::without_idle_regulators;
use super::thresholds::Thresholds;
use crate::budget::{Budget, Interrupted};
use crate::dynamics::fixed_points;
use crate::logic::{Builder, FALSE, TRUE};
use crate::network::{Network, NodeId, Pins, Rule, State, Subspace};

pub(super) struct Candidates {
    elimination: Elimination,
    /// The remaining nodes, where those of the cut only move to rest.
    pub resting: Network,
    /// Whether it is proven that the network has no attractors but fixed points.
    pub are_all_fixed_points: bool,
}

impl Candidates {
    /// Every regulator that a rule lists must have an effect.
    pub fn new(
        network: &Network,
        thresholds: Thresholds,
        budget: &Budget,
    ) -> Result<Self, Stopped> {
        let elimination = Elimination::new(network, thresholds.rule_vertices, budget)?;
        let remaining = &elimination.remaining().network;
        let cut = cut_negative_cycles(remaining, budget)?;
        let resting = remaining.with_rules(cut.iter().map(|&node| {
            let rule = remaining.rule(node);
            (node, moving_only_to(usual_value(rule), node, rule))
        }));
        Ok(Self {
            are_all_fixed_points: cut.is_empty() && !elimination.has_lost_oscillations,
            elimination,
            resting,
        })
    }

    /// Lists the candidates lazily, as states of the whole network. Each fixed point is among them.
    pub fn list(&self, budget: &Budget) -> impl Iterator<Item = Result<State, Stopped>> {
        let listing = fixed_points(&self.resting, &Pins::new(), &Subspace::new(), budget);
        listing.map(|found| match found {
            Ok(state) => Ok(self.elimination.whole_state(&state)),
            Err(Interrupted) => Err(Stopped::by(budget)),
        })
    }
}

/// The value that the rule has in most states. Resting there adds the fewest candidates.
fn usual_value(rule: &Rule) -> bool {
    let share_on = rule
        .function
        .fold([0.0, 1.0], |_, low, high| (low + high) / 2.0);
    share_on > 0.5
}

/// The rule of a node that stays at `rest` once it is there, and follows `rule` until then.
fn moving_only_to(rest: bool, node: NodeId, rule: &Rule) -> Rule {
    let mut regulators = rule.regulators.clone();
    let variable = regulators.iter().position(|&it| it == node);
    let variable = variable.unwrap_or(regulators.len());
    if variable == regulators.len() {
        regulators.push(node);
    }
    let mut builder = Builder::unlimited();
    let followed = builder.import(&rule.function);
    let is_at_rest = builder.literal(variable as u32, rest);
    let root = builder
        .choose(is_at_rest, if rest { TRUE } else { FALSE }, followed)
        .expect("the builder has no limit");
    let function = builder.finish(root, regulators.len());
    without_idle_regulators(Rule::new(regulators, function))
}
