//! The fewest pins under which every asynchronous attractor has the target.
//!
//! A set fails when it leaves an attractor with a state that misses the target. Most failures show
//! in a few random walks, which end in a trap space where a node of the target is stuck at the
//! wrong value. The judge of checks decides the other sets exactly.
//!
//! Such a node rests on only a few others. With `A, A | B` and `B, A & C`, the values `A=0, B=0`
//! keep each other whatever `C` does. So every set without `A=1` or `B=1` fails to reach `A=1`.

use std::collections::VecDeque;

use fastrand::Rng;

use super::answer::{DriverError, Obstruction};
use super::constraints::PinConstraint;
use super::hitting_sets::BestSets;
use super::problem::DriverProblem;
use super::refutation::{self, Refuter};
use crate::budget::{Budget, Interrupted, WORK_PER_SECOND};
use crate::checks::{Among, Check, Claim, Judge, Update, Verdict};
use crate::influence::pin::{NodeValue, Pin, entries};
use crate::limits;
use crate::long_run::{Attractor, Subnetwork, Walk, WalkStyle, closure};
use crate::network::{NodeId, PartialState, Pins, Rule, State, Target};

/// The number of recent off-target states from which each new set is tried first.
const REMEMBERED_STATES: usize = 4;
/// The number of random states from which a set is tried before the judge is asked.
const RANDOM_STARTS: usize = 8;
const SWEEPS_PER_WALK: usize = 24;
/// The most wrong nodes of one counterexample whose constraints are compared.
const BLAMED_NODES: usize = 4;

/// Up to `solutions` cheapest sets under which every asynchronous attractor has the target.
pub(super) fn minimum_sets(
    problem: &DriverProblem,
    solutions: usize,
    budget: &Budget,
) -> Result<BestSets, DriverError> {
    let refuter = AsynchronousRefuter {
        problem,
        judge: Judge::new(problem.network),
        recent_states: VecDeque::new(),
    };
    let best = refutation::minimum_sets(problem, refuter, solutions, budget)?;
    let obstruction = Obstruction::OffTargetAsynchronous { not_forced: None };
    best.ok_or(DriverError::Obstructed(obstruction))
}

struct AsynchronousRefuter<'a> {
    problem: &'a DriverProblem<'a>,
    judge: Judge<'a>,
    /// A state of each of the last counterexamples, newest first.
    recent_states: VecDeque<State>,
}

/// States that no step leaves, and in which every attractor misses the target.
struct Counterexample {
    /// Values that all of the states share.
    steady: PartialState,
    /// One of the states. The others are those that it can reach.
    state: State,
    /// Groups of the target's nodes, each of which is enough to show the miss.
    blamed: Vec<Vec<NodeId>>,
}

impl Counterexample {
    /// `state` must miss the target, and must come again from all the states. That is so in an
    /// attractor, and wherever a wrong value is steady.
    fn missing_in(state: State, steady: PartialState, target: &Target, rng: &mut Rng) -> Self {
        let mut wrong_nodes = Vec::new();
        for (node, wanted) in entries(target) {
            if state[node.index()] != wanted {
                wrong_nodes.push(node);
            }
        }
        assert!(!wrong_nodes.is_empty(), "the state misses the target");
        // A node that is stuck usually rests on far fewer nodes than one that oscillates.
        let is_stuck = |node: &NodeId| steady[node.index()].is_some();
        if wrong_nodes.iter().any(is_stuck) {
            wrong_nodes.retain(is_stuck);
        }
        let groups = wrong_nodes.into_iter().map(|node| vec![node]);
        Self {
            steady,
            state,
            blamed: rng.choose_multiple(groups, BLAMED_NODES),
        }
    }
}

impl Refuter for AsynchronousRefuter<'_> {
    const WORK_PER_SET: u64 = WORK_PER_SECOND / 10;

    fn refute(
        &mut self,
        pins: &[Pin],
        rng: &mut Rng,
        budget: &Budget,
    ) -> Result<Option<PinConstraint>, Interrupted> {
        let problem = self.problem;
        budget.spend(4 * problem.network.len() as u64)?;
        if problem.is_forced_by(pins) {
            return Ok(None);
        }
        let held = problem.with_kept(pins);
        let mut counterexamples = self.walk_into_trap_spaces(&held, rng, budget)?;
        if counterexamples.is_empty() {
            counterexamples.extend(self.find_off_target_attractor(&held, rng, budget)?);
        }

        // The fewer pins can break a counterexample, the more sets it rules out.
        let mut strongest: Option<(PinConstraint, &State)> = None;
        for counterexample in &counterexamples {
            for nodes in &counterexample.blamed {
                budget.spend(problem.upstream.len() as u64)?;
                let constraint = constraint_from(problem, &held, &counterexample.steady, nodes);
                if strongest
                    .as_ref()
                    .is_none_or(|(best, _)| constraint.size() < best.size())
                {
                    strongest = Some((constraint, &counterexample.state));
                }
            }
        }
        let Some((constraint, state)) = strongest else {
            return Ok(None);
        };
        self.recent_states.truncate(REMEMBERED_STATES - 1);
        self.recent_states.push_front(state.clone());
        Ok(Some(constraint))
    }
}

impl AsynchronousRefuter<'_> {
    /// Some trap spaces that fix a node of the target at the wrong value. Finding none proves
    /// nothing.
    fn walk_into_trap_spaces(
        &self,
        held: &Pins,
        rng: &mut Rng,
        budget: &Budget,
    ) -> Result<Vec<Counterexample>, Interrupted> {
        let core = Subnetwork::spread(self.problem.network, held);
        let (network, target) = (&core.network, self.problem.target);
        let mut walk = Walk::new(network, Vec::new(), WalkStyle::Plain, rng.u64(..));
        let mut found = Vec::new();
        for attempt in 0..self.recent_states.len() + RANDOM_STARTS {
            walk.state = match self.recent_states.get(attempt) {
                Some(state) => core.project(state),
                None => network.nodes().map(|_| rng.bool()).collect(),
            };
            walk.run(SWEEPS_PER_WALK, budget, |_, _| false)?;
            let steady = core.outer_space(&closure(network, &walk.state));
            if entries(target).any(|(node, on)| steady[node.index()] == Some(!on)) {
                let state = core.outer_state(&walk.state);
                found.push(Counterexample::missing_in(state, steady, target, rng));
            }
        }
        Ok(found)
    }

    /// An attractor that misses the target, or `None` if it is proven that there is none.
    fn find_off_target_attractor(
        &mut self,
        held: &Pins,
        rng: &mut Rng,
        budget: &Budget,
    ) -> Result<Option<Counterexample>, Interrupted> {
        let (network, target) = (self.problem.network, self.problem.target);
        let wanted: Vec<NodeValue> = entries(target).collect();
        // A target may be a whole state, which can have more nodes than one rule may read.
        for values in wanted.chunks(limits::REGULATORS) {
            let check = Check {
                claim: Claim::All(Rule::conjunction(values)),
                among: Among::Attractors,
                when: held.clone(),
                update: Update::Asynchronous,
            };
            match self.judge.judge(&check, budget)? {
                Verdict::Holds => {}
                Verdict::BrokenBy(Attractor { state, steady, .. }) => {
                    return Ok(Some(Counterexample::missing_in(state, steady, target, rng)));
                }
                Verdict::BrokenFrom(state) => {
                    // It is not known which node goes wrong, so all are blamed together.
                    return Ok(Some(Counterexample {
                        steady: closure(&network.pinned(held), &state),
                        state,
                        blamed: vec![values.iter().map(|&(node, _)| node).collect()],
                    }));
                }
                other => unreachable!("a claim on all attractors ended as {other:?}"),
            }
        }
        Ok(None)
    }
}

/// Collects the nodes on which the behaviour of the `blamed` ones rests in a counterexample. Under
/// any pins that leave them to do what they do there, some attractor misses the target again.
fn constraint_from(
    problem: &DriverProblem,
    held: &Pins,
    steady: &[Option<bool>],
    blamed: &[NodeId],
) -> PinConstraint {
    let mut constraint = PinConstraint::core(Vec::new());
    let mut is_collected = vec![false; steady.len()];
    for node in blamed {
        is_collected[node.index()] = true;
    }
    let mut pending = blamed.to_vec();
    while let Some(node) = pending.pop() {
        if problem.kept.contains_key(&node) {
            continue;
        }
        let rule = problem.network.rule(node);
        let value = steady[node.index()];
        let regulators: Vec<NodeId>;
        if value.is_some() && rule.evaluate_partial(steady) == value {
            let costs_nothing =
                |it: NodeId| is_collected[it.index()] || problem.kept.contains_key(&it);
            let reasons = rule.reasons(|it| steady[it.index()], costs_nothing);
            regulators = reasons.into_keys().collect();
        } else if let Some(&pinned_at) = held.get(&node) {
            constraint.if_all.push((node, pinned_at));
            continue;
        } else {
            regulators = regulators_that_matter(rule, steady);
        }
        for pinned_at in [true, false] {
            if value != Some(pinned_at) && problem.is_candidate((node, pinned_at)) {
                constraint.then_one_of.push((node, pinned_at));
            }
        }
        for regulator in regulators {
            if !is_collected[regulator.index()] {
                is_collected[regulator.index()] = true;
                pending.push(regulator);
            }
        }
    }
    constraint.if_all.sort_unstable();
    constraint.then_one_of.sort_unstable();
    constraint
}

/// The steady regulators, and the others that still have an effect beside them.
fn regulators_that_matter(rule: &Rule, steady: &[Option<bool>]) -> Vec<NodeId> {
    let known = |variable: usize| steady[rule.regulators[variable].index()];
    let with_effect = rule.function.restricted(known).support();
    let mut regulators = Vec::new();
    for (variable, &regulator) in rule.regulators.iter().enumerate() {
        if known(variable).is_some() || with_effect.contains(&variable) {
            regulators.push(regulator);
        }
    }
    regulators
}
