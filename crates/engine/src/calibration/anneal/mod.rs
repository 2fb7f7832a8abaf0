//! Simulated annealing over rules and starts: it proves nothing, but on noisy data it finds far better networks than
//! an unfinished MaxSAT search does.

mod runs;
mod sums;

use fastrand::Rng;

use super::partial::Shape;
use super::{Fit, Problem, Weights};
use crate::budget::Budget;
use crate::network::NodeId;
use runs::{Runs, Tally};
use sums::Sum;

/// Moves between two looks at the budget, and between two alignments of the runs with the time points.
const BATCH: usize = 256;
/// Moves for each unknown in the first cooling. Each later one is longer, so that any budget sees some through.
const FIRST_COOLING: usize = 400;
const LONGEST_COOLING: usize = 400 << 7;
const COLDEST: f64 = 0.1;

/// The best fit found in so many coolings or before the budget ends, if any meets the constraints.
pub(super) fn anneal(problem: &Problem, coolings: usize, budget: &Budget) -> Option<Fit> {
    budget.check().ok()?;
    let mut search = Annealing::new(problem)?;
    let mut best: Option<Fit> = None;
    let rank = |fit: &Fit| fit.cost.objective(problem.options.weights);
    let lengths = std::iter::successors(Some(FIRST_COOLING), |length| {
        Some((length * 2).min(LONGEST_COOLING))
    });
    for length in lengths.take(coolings) {
        let batches = (length * problem.unknowns.len()).div_ceil(BATCH);
        let found = search
            .cool(batches, budget)
            .and_then(|state| state.fit(problem));
        if let Some(fit) =
            found.filter(|fit| best.as_ref().is_none_or(|best| rank(fit) < rank(best)))
            && (problem.checks.is_empty()
                || problem.passes_checks(&fit.network, budget) == Ok(true))
        {
            budget.report(|| format!("best so far: {} mismatches", fit.cost.mismatches()));
            best = Some(fit);
        }
        if budget.check().is_err() {
            break;
        }
    }
    best
}

struct Annealing<'a> {
    problem: &'a Problem,
    shapes: Vec<Shape>,
    runs: Runs<'a>,
    rng: Rng,
    /// The energy of a mismatch at the last time point, the first and between; and of a constant rule.
    weights: [f64; 4],
    /// The energy of a literal in a rule. Where constants are free, one must save a mismatch, or it fits only noise.
    literal: f64,
    literals: usize,
    constants: usize,
}

/// A copy of the search's state.
struct Snapshot {
    rank: [usize; 5],
    sums: Vec<Sum>,
    states: runs::Frozen,
}

impl<'a> Annealing<'a> {
    fn new(problem: &'a Problem) -> Option<Self> {
        let fits = problem
            .unknowns
            .iter()
            .all(|unknown| unknown.regulators.len() <= super::MAX_REGULATORS);
        if !fits || problem.unknowns.is_empty() || problem.conditions.is_empty() {
            return None;
        }
        let (weights, literal) = match problem.options.weights {
            Weights::Levels => ([12.0, 4.0, 1.0, 0.7], 0.3),
            Weights::Equal => ([1.0, 1.0, 1.0, 0.0], 1.0),
        };
        let (shapes, runs) = (
            problem.unknowns.iter().map(Shape::of).collect(),
            Runs::new(problem)?,
        );
        Some(Self {
            problem,
            shapes,
            runs,
            rng: Rng::with_seed(1),
            weights,
            literal,
            literals: 0,
            constants: problem.unknowns.len(),
        })
    }

    /// One descent from hot to cold. Returns the best state on the way in which every run settles.
    fn cool(&mut self, batches: usize, budget: &Budget) -> Option<Snapshot> {
        let hottest = self.weights[0].sqrt() * (self.problem.conditions.len() as f64).sqrt() * 0.6;
        let mut best: Option<Snapshot> = None;
        for batch in 0..=batches {
            let rank = self.rank();
            if self.runs.total.unsettled == 0 && best.as_ref().is_none_or(|best| rank < best.rank) {
                best = Some(Snapshot {
                    rank,
                    sums: self.runs.sums.clone(),
                    states: self.runs.freeze(),
                });
            }
            if batch == batches || budget.check().is_err() {
                break;
            }
            let temperature = hottest * (COLDEST / hottest).powf(batch as f64 / batches as f64);
            (0..BATCH).for_each(|_| self.try_move(temperature));
            self.runs.align(&self.weights);
        }
        best
    }

    fn rank(&self) -> [usize; 5] {
        let [last, first, between] = self.runs.total.mismatches.map(|count| count as usize);
        match self.problem.options.weights {
            Weights::Levels => [last, first, between, self.constants, self.literals],
            Weights::Equal => [last + first + between, self.literals, 0, 0, 0],
        }
    }

    fn try_move(&mut self, temperature: f64) {
        // The most by which the energy may rise.
        let allowance = -temperature * (1.0 - self.rng.f64()).ln();
        let before = self.runs.total;
        if self.rng.u8(..5) == 0 {
            let (node, group) = (
                NodeId::new(self.rng.usize(..self.problem.network.len())),
                self.rng.usize(..self.runs.groups()),
            );
            self.runs.flip_start(node, group);
            return self.runs.settle(self.rise(before) <= allowance);
        }
        let index = self.rng.usize(..self.shapes.len());
        let (old, shape) = (&self.runs.sums[index], self.shapes[index]);
        let new = old.mutated(shape, &mut self.rng);
        if new == *old {
            return;
        }
        let literals = self.literals + new.literals() - old.literals();
        let constants =
            self.constants + usize::from(new.is_constant()) - usize::from(old.is_constant());
        self.runs.replace(index, new);
        let rise = self.rise(before)
            + self.literal * (literals as f64 - self.literals as f64)
            + self.weights[3] * (constants as f64 - self.constants as f64);
        let is_allowed = |sum: &Sum| {
            sum.function(shape.arity)
                .is_ok_and(|function| self.problem.allows_degree(&function))
        };
        let accepted = rise <= allowance
            && (self.problem.options.max_degree.is_none() || is_allowed(&self.runs.sums[index]));
        self.runs.settle(accepted);
        if accepted {
            (self.literals, self.constants) = (literals, constants);
        }
    }

    fn rise(&self, before: Tally) -> f64 {
        self.runs.total.energy(&self.weights) - before.energy(&self.weights)
    }
}

impl Snapshot {
    fn fit(self, problem: &Problem) -> Option<Fit> {
        let function =
            |(sum, unknown): (&Sum, &super::Unknown)| sum.function(unknown.regulators.len()).ok();
        let functions: Vec<_> = self
            .sums
            .iter()
            .zip(&problem.unknowns)
            .map(function)
            .collect::<Option<_>>()?;
        Some(problem.fit(problem.network_with(functions), self.states.runs()))
    }
}
