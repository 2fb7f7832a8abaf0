//! The search for the best network: a proof by MaxSAT, with annealing beside it in case the budget
//! ends first.

use std::thread;

use super::anneal::anneal;
use super::problem::{Failure, Fit, Goal, Problem};
use super::proof::{Calibration, Proof, prove};
use super::score::score;
use crate::budget::{Budget, StopReason, WORK_PER_SECOND};

/// The work that the proof does alone. Most problems are proven by then, and never use a second
/// core.
const WORK_BEFORE_ANNEALING: u64 = WORK_PER_SECOND / 2;
/// Annealing starts in any case once the user's timeout is used up to one part in this many.
const TIMEOUT_PARTS: u32 = 8;
/// The work, past the end of the budget, on finding the best runs of an unproven network.
const RESCORING_WORK: u64 = WORK_PER_SECOND / 4;

/// The network of least cost; among those, the nearest to the written rules and then the simplest.
///
/// Annealing has no influence on the proof, and its result is used only if the proof is cut short.
pub fn calibrate<'a>(problem: &'a Problem, budget: &Budget) -> Result<Calibration<'a>, Failure> {
    let annealing_budget = match budget.work_left() {
        Some(work) => budget.with_separate_work_limit(work),
        None => budget.child(),
    };
    let (proof, annealed) = thread::scope(|scope| {
        let annealer = scope.spawn(|| {
            match budget.remaining() {
                Some(time) => thread::park_timeout(time / TIMEOUT_PARTS),
                None => thread::park(),
            }
            anneal(problem, usize::MAX, &annealing_budget)
        });
        let sleeping = annealer.thread().clone();
        let proof_budget = budget.notifying_after(WORK_BEFORE_ANNEALING, move || sleeping.unpark());
        let proof = prove(problem, Goal::BestFit, &proof_budget);

        // Under a work limit, annealing uses up its own work, so that its result does not depend
        // on which thread was faster.
        let is_out_of_work = budget.stop_reason() == Some(StopReason::WorkLimit);
        if !(is_out_of_work && matches!(proof, Ok(Proof::Unfinished { .. }))) {
            annealing_budget.cancel();
        }
        annealer.thread().unpark();
        (proof, annealer.join().expect("annealing does not panic"))
    });
    best_result(problem, proof?, annealed, budget)
}

/// The network that meets the constraints with the fewest rules changed; among those, as
/// [`calibrate`].
pub fn repair<'a>(problem: &'a Problem, budget: &Budget) -> Result<Calibration<'a>, Failure> {
    let proof = prove(problem, Goal::FewestChanges, budget)?;
    best_result(problem, proof, None, budget)
}

/// The proven optimum, or else the best network that either search has found.
fn best_result<'a>(
    problem: &'a Problem,
    proof: Proof<'a>,
    annealed: Option<Fit>,
    budget: &Budget,
) -> Result<Calibration<'a>, Failure> {
    let (best, bound) = match proof {
        Proof::Finished(calibration) => return Ok(*calibration),
        Proof::Unfinished { best, bound } => (best, bound),
    };
    let objective = |fit: &Fit| fit.cost.objective(problem.options.weights);
    let candidates = [annealed, best].into_iter().flatten();
    let mut fit = candidates
        .min_by_key(objective)
        .ok_or(Failure::Interrupted)?;

    // A search that was cut short leaves runs that overstate what its network costs.
    let rescoring_budget = Budget::unlimited().with_work_limit(RESCORING_WORK);
    if let Ok(rescored) = score(problem, &fit.network, &rescoring_budget)
        && objective(&rescored.fit) < objective(&fit)
    {
        fit = rescored.fit;
    }
    // The search did not get as far as choosing among equal fits.
    let rescoring_budget = Budget::unlimited().with_work_limit(RESCORING_WORK);
    if let Some(network) = problem.with_default_rules(&fit.network)
        && problem.allows(&network, &rescoring_budget) == Ok(true)
        && let Ok(rescored) = score(problem, &network, &rescoring_budget)
        && objective(&rescored.fit) <= objective(&fit)
    {
        fit = rescored.fit;
    }
    Ok(Calibration {
        fit,
        optimal: false,
        bound,
        tie_break: budget.cause_of_cut(),
        has_skipped_networks: false,
        optima: None,
        repairs: None,
    })
}
