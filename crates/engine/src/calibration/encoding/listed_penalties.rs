//! The penalty of a fit to steady states as a list, when there are few networks to choose from.
//!
//! Unrolling runs through feedback makes hard clauses. With one or two small rules to fit, it is
//! far quicker to simulate every choice, and to tell the solver only what each costs.

use std::collections::{BTreeMap, BTreeSet};

use super::variables::Encoding;
use crate::calibration::partial::Partial;
use crate::calibration::problem::Failure;
use crate::calibration::steady::Wiring;
use crate::network::{NodeId, NodeValues, Rule};
use crate::sat::{Lit, Solver};

/// The most choices of rules and inputs that are simulated. Tests pass this with small problems.
const MAX_CHOICES: usize = if cfg!(test) { 20 } else { 1024 };
/// Simulating one node under one condition counts for so many units of work.
const WORK_PER_NODE: usize = 2;

/// One way to choose the rules and inputs that feed a measured node.
#[derive(Clone, Default)]
struct Choice {
    rules: Vec<(NodeId, Rule)>,
    inputs: NodeValues,
    /// One of these is true exactly when a solution makes another choice.
    differences: Vec<Lit>,
}

impl Encoding<'_> {
    /// Adds the penalty of every choice, unless there are too many. Returns whether it did.
    pub(super) fn add_listed_penalties(&mut self, wiring: &Wiring) -> Result<bool, Failure> {
        let Some(choices) = self.all_choices(wiring) else {
            return Ok(false);
        };
        let problem = self.problem;
        let work = WORK_PER_NODE * wiring.possible.order.len() * problem.conditions.len();
        let mut penalties = Vec::new();
        for choice in &choices {
            self.budget.spend(work as u64)?;
            let network = problem.network.with_rules(choice.rules.clone());
            let cost = problem.steady_fit(network, &choice.inputs).cost;
            penalties.push(cost.penalty.expect("steady states have a penalty"));
        }

        // Each penalty that occurs gets a literal that is false when the cost is that or more. It
        // weighs what that penalty adds to the next lower one.
        let mut is_below = BTreeMap::new();
        let mut lower_penalty = 0;
        let mut is_below_lower = Solver::constant(false);
        for penalty in penalties.iter().copied().collect::<BTreeSet<usize>>() {
            let literal = self.solver.fresh();
            self.solver.add([!is_below_lower, literal]);
            let copies = std::iter::repeat_n(literal, penalty - lower_penalty);
            self.resting.matches.extend(copies);
            is_below.insert(penalty, literal);
            (lower_penalty, is_below_lower) = (penalty, literal);
        }
        for (mut choice, penalty) in choices.into_iter().zip(penalties) {
            choice.differences.push(!is_below[&penalty]);
            self.solver.add(choice.differences);
        }
        for node in &wiring.possible.order {
            self.resting.affects_loops[node.index()] = true;
        }
        Ok(true)
    }

    /// `None` if there are more than [`MAX_CHOICES`], or if a rule is a hub.
    fn all_choices(&mut self, wiring: &Wiring) -> Option<Vec<Choice>> {
        let mut choices = vec![Choice::default()];
        for &node in &wiring.possible.order {
            let mut longer_choices = Vec::new();
            if let Some(&is_on) = self.resting.inputs.get(&node) {
                for value in [false, true] {
                    for mut choice in choices.clone() {
                        choice.inputs.insert(node, value);
                        choice.differences.push(Solver::signed(is_on, !value));
                        longer_choices.push(choice);
                    }
                }
            } else if let Some(index) = self.rule_of_node[node.index()] {
                let rule = &mut self.rules[index];
                rule.tabulate(&mut self.solver);
                let table = rule.table()?;
                let tables = Partial::default().extensions(rule.shape);
                for rows in tables.take(MAX_CHOICES / choices.len() + 1) {
                    let function = rule.shape.function(&rows);
                    for mut choice in choices.clone() {
                        let agreement = table.agreement(&function);
                        choice.differences.extend(agreement.map(|agrees| !agrees));
                        choice
                            .rules
                            .push((node, rule.unknown.rule(function.clone())));
                        longer_choices.push(choice);
                    }
                }
            } else {
                continue;
            }
            if longer_choices.len() > MAX_CHOICES {
                return None;
            }
            choices = longer_choices;
        }
        Some(choices)
    }
}
