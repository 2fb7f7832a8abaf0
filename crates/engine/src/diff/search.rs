//! Looks for inputs under which the phenotypes differ, where there are too many to try them all.
//!
//! Random inputs find a difference that is common. Two checks then try to prove that there is none.
//! Last comes a search that is exact, and may take exponential time: it pins one input after
//! another, nearest to the change first, until the same network is left of both versions.

use std::collections::VecDeque;

use fastrand::Rng;
use rustc_hash::FxHashSet;

use super::proofs::Attempt;
use super::versions::{Difference, Residuals, Versions};
use crate::budget::{Budget, WORK_PER_SECOND};
use crate::completeness::Completeness;
use crate::long_run::{PhenotypeSolver, ResidualKey, Stopped};
use crate::network::{NodeId, Pins};

/// The random combinations of inputs that are tried. The tests must get past them.
const SAMPLES: usize = if cfg!(test) { 1 } else { 64 };
/// The work for the samples, and for each of the proofs.
const WORK_PER_STEP: u64 = 3 * WORK_PER_SECOND;
/// The work after which the exact search ends, if the user set no deadline.
const WORK_WITHOUT_DEADLINE: u64 = 20 * WORK_PER_SECOND;
/// No further pair of networks is remembered once those so far have so many nodes.
const MAX_REMEMBERED_NODES: usize = 1 << 21;

/// An input, with the pins for each value that it can have, from the lowest. These all name the
/// same nodes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Input {
    pub choices: Vec<Pins>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Differences {
    /// Each pins all inputs. They are examples, and there may be many more.
    pub found: Vec<Difference>,
    /// Complete if some were found, or if it is proven that there are none.
    pub completeness: Completeness,
}

impl Versions {
    /// At most `limit` combinations of the inputs under which the phenotypes differ. Each input
    /// must keep its value in both versions.
    pub fn search(
        &self,
        pins: &Pins,
        inputs: &[Input],
        outputs: &[NodeId],
        limit: usize,
        budget: &Budget,
    ) -> Differences {
        let mut search = Search::new(self, inputs, outputs);
        let outcome = search.run(pins, limit, budget);
        search.simplify(&budget.with_work_limit(WORK_PER_STEP));
        let completeness = match outcome {
            Err(stopped) if search.found.is_empty() => stopped.completeness(),
            _ => Completeness::Complete,
        };
        search
            .found
            .sort_by(|left, right| left.pins.cmp(&right.pins));
        Differences {
            found: search.found,
            completeness,
        }
    }
}

pub(super) struct Search<'a> {
    versions: &'a Versions,
    inputs: &'a [Input],
    outputs: &'a [NodeId],
    /// By node, the place in `inputs` of the one that it belongs to.
    input_of: Vec<Option<usize>>,
    before: PhenotypeSolver,
    after: PhenotypeSolver,
    pub found: Vec<Difference>,
}

impl<'a> Search<'a> {
    pub fn new(versions: &'a Versions, inputs: &'a [Input], outputs: &'a [NodeId]) -> Self {
        let mut input_of = vec![None; versions.after.network.len()];
        for (place, input) in inputs.iter().enumerate() {
            for node in input.choices[0].keys() {
                input_of[node.index()] = Some(place);
            }
        }
        Self {
            versions,
            inputs,
            outputs,
            input_of,
            before: PhenotypeSolver::new(versions.before.update),
            after: PhenotypeSolver::new(versions.after.update),
            found: Vec::new(),
        }
    }

    /// Succeeds once there is a difference, or a proof that there is none.
    fn run(&mut self, pins: &Pins, limit: usize, budget: &Budget) -> Result<(), Stopped> {
        let versions = self.versions;
        if versions.residuals(pins, self.outputs, budget)?.are_same {
            return Ok(());
        }
        self.sample(pins, limit, &budget.with_work_limit(WORK_PER_STEP));
        for prove in [
            Versions::prove_same_attractors,
            Versions::prove_same_outputs,
        ] {
            if !self.found.is_empty() || versions.before.update != versions.after.update {
                break;
            }
            let briefly = budget.with_work_limit(WORK_PER_STEP);
            match prove(versions, pins, self.outputs, &briefly) {
                Attempt::Proven => return Ok(()),
                Attempt::FailedIn(state) => {
                    let row = self.with_inputs_of(&state, pins);
                    self.found.extend(self.try_quickly(&row, &briefly));
                }
                Attempt::Undecided => {}
            }
        }
        if !self.found.is_empty() {
            return Ok(());
        }
        match budget.remaining() {
            Some(_) => self.branch(pins, budget),
            None => self.branch(pins, &budget.with_work_limit(WORK_WITHOUT_DEADLINE)),
        }
    }

    fn sample(&mut self, pins: &Pins, limit: usize, budget: &Budget) {
        let mut rng = Rng::with_seed(0);
        for _ in 0..SAMPLES {
            // Some samples have few inputs on, and some have most, since a long conjunction of
            // inputs is almost never true when each is a coin toss.
            let share_on = rng.f64();
            let mut row = pins.clone();
            for input in self.inputs {
                let mut choice = 0;
                if input.choices.len() > 1 && rng.f64() < share_on {
                    choice = rng.usize(1..input.choices.len());
                }
                row.extend(&input.choices[choice]);
            }
            if self.found.iter().all(|known| known.pins != row) {
                self.found.extend(self.try_quickly(&row, budget));
            }
            if self.found.len() >= limit || budget.check().is_err() {
                return;
            }
        }
    }

    /// The difference under these pins, if there is one and it is easy to see.
    fn try_quickly(&self, row: &Pins, budget: &Budget) -> Option<Difference> {
        let left = self.versions.residuals(row, self.outputs, budget).ok()?;
        if left.are_same {
            return None;
        }
        // A solver remembers a failure, and the exact search must be free to try harder.
        let before = PhenotypeSolver::new(self.versions.before.update).solve(&left.before, budget);
        let after = PhenotypeSolver::new(self.versions.after.update).solve(&left.after, budget);
        Difference::between(row, before.ok()?, after.ok()?)
    }

    /// Turns off each input that an example can do without, and drops the repeats that result.
    fn simplify(&mut self, budget: &Budget) {
        for mut example in std::mem::take(&mut self.found) {
            for input in self.inputs {
                let mut simpler = example.pins.clone();
                simpler.extend(&input.choices[0]);
                if simpler != example.pins
                    && let Some(difference) = self.try_quickly(&simpler, budget)
                {
                    example = difference;
                }
            }
            if !self.found.contains(&example) {
                self.found.push(example);
            }
        }
    }

    /// Adds the inputs that `pins` leave free, with their values in a state where they have one.
    fn with_inputs_of(&self, state: &[bool], pins: &Pins) -> Pins {
        let mut row = pins.clone();
        for input in self.inputs {
            if input.choices[0].keys().all(|node| pins.contains_key(node)) {
                continue;
            }
            let mut choices = input.choices.iter();
            let matching =
                choices.find(|choice| choice.iter().all(|(node, &on)| state[node.index()] == on));
            row.extend(matching.unwrap_or(&input.choices[0]));
        }
        row
    }

    /// The exact search, which ends at the first difference.
    pub fn branch(&mut self, pins: &Pins, budget: &Budget) -> Result<(), Stopped> {
        let mut outcome = Ok(());
        let mut seen: FxHashSet<(ResidualKey, ResidualKey)> = FxHashSet::default();
        let mut remembered_nodes = 0;
        let mut pending = vec![pins.clone()];
        while let Some(pins) = pending.pop() {
            let left = self.versions.residuals(&pins, self.outputs, budget)?;
            let key = (left.before.key(), left.after.key());
            if left.are_same || seen.contains(&key) {
                continue;
            }
            if remembered_nodes < MAX_REMEMBERED_NODES {
                remembered_nodes += 1 + left.before.network.len() + left.after.network.len();
                seen.insert(key);
            }
            if let Some(input) = self.next_input(&left) {
                for choice in input.choices.iter().rev() {
                    let mut narrower = pins.clone();
                    narrower.extend(choice);
                    pending.push(narrower);
                }
                continue;
            }
            // The inputs that are still free act on no output, so any values will do for them.
            let row = self.with_inputs_of(&vec![false; self.input_of.len()], &pins);
            let before = self.before.solve(&left.before, budget);
            match (before, self.after.solve(&left.after, budget)) {
                (Ok(before), Ok(after)) => {
                    self.found.extend(Difference::between(&row, before, after));
                }
                (Err(stopped), _) | (_, Err(stopped)) => outcome = Err(stopped),
            }
            if !self.found.is_empty() {
                return Ok(());
            }
        }
        outcome
    }

    /// The free input that is nearest upstream of a changed rule, or else of an output.
    fn next_input(&self, left: &Residuals) -> Option<&'a Input> {
        let mut is_seen = vec![false; self.input_of.len()];
        for starts in [&self.versions.changed, self.outputs] {
            let mut pending: VecDeque<NodeId> = starts.iter().copied().collect();
            while let Some(node) = pending.pop_front() {
                if std::mem::replace(&mut is_seen[node.index()], true) {
                    continue;
                }
                for residual in [&left.before, &left.after] {
                    let Some(inner) = residual.node_for(node) else {
                        continue;
                    };
                    if let Some(place) = self.input_of[node.index()] {
                        return Some(&self.inputs[place]);
                    }
                    for regulator in &residual.network.rule(inner).regulators {
                        pending.push_back(residual.whole_nodes[regulator.index()]);
                    }
                }
            }
        }
        None
    }
}
