//! Why no network meets the constraints, and which setting would help.

use super::encoding::{Constraint, Encoding, Mode};
use super::{Failure, Problem, Start};
use crate::budget::Budget;
use crate::logic::Sign;
use crate::network::NodeId;
use crate::sat::Lit;

const SHRINKING_EFFORT: u32 = 1_000_000;
/// Longer cycles are tried up to this length, before the demand is lifted altogether.
const LONGEST_PERIOD: usize = 12;
const MOST_STEPS: usize = 8;

/// Constraints that cannot all be met.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Conflict {
    pub checks: Vec<usize>,
    /// These must end on a cycle within `max_period`.
    pub conditions: Vec<usize>,
    /// These rules were to be kept.
    pub rules: Vec<NodeId>,
    /// Each of these alone would end the conflict.
    pub remedies: Vec<Remedy>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Remedy {
    MaxPeriod(usize),
    MaxSteps(usize),
    FreeStart,
    IgnoreSigns,
    AnyDegree,
}

/// For a problem known to have no solution. What time does not allow to be found out is left out.
pub fn explain(problem: &Problem, budget: &Budget) -> Conflict {
    let mut conflict = Conflict::default();
    for constraint in blame(problem, budget).unwrap_or_default() {
        match constraint {
            Constraint::Check(index) => conflict.checks.push(index),
            Constraint::Settles(index) => conflict.conditions.push(index),
            Constraint::Kept(node) => conflict.rules.push(node),
        }
    }
    let helps = |remedy: &Remedy| {
        let eased = remedy.applied(problem);
        Encoding::new(&eased, Mode::Soft, budget)
            .and_then(|mut eased| eased.solve(&[]))
            .is_ok_and(|found| found.is_some())
    };
    let options = problem.options;
    if options.max_period > 0 && helps(&Remedy::MaxPeriod(0)) {
        let longer = (options.max_period + 1..=LONGEST_PERIOD)
            .map(Remedy::MaxPeriod)
            .find(helps);
        conflict
            .remedies
            .push(longer.unwrap_or(Remedy::MaxPeriod(0)));
        if options.start != Start::Free {
            conflict.remedies.extend(
                (options.max_steps + 1..=MOST_STEPS)
                    .map(Remedy::MaxSteps)
                    .find(helps),
            );
            conflict
                .remedies
                .extend(Some(Remedy::FreeStart).filter(helps));
        }
    }
    if !problem.unknowns.is_empty() {
        conflict
            .remedies
            .extend(Some(Remedy::IgnoreSigns).filter(helps));
        conflict
            .remedies
            .extend(options.max_degree.map(|_| Remedy::AnyDegree).filter(helps));
    }
    conflict
}

fn blame(problem: &Problem, budget: &Budget) -> Result<Vec<Constraint>, Failure> {
    let mut encoding = Encoding::new(problem, Mode::Guarded, budget)?;
    let mut guards: Vec<(Constraint, Lit)> = Vec::new();
    // A counterexample can bring guards of its own.
    loop {
        guards.clear();
        guards.extend(
            encoding
                .guards
                .iter()
                .map(|(&constraint, &guard)| (constraint, guard)),
        );
        guards.sort_unstable();
        if !encoding
            .solver
            .solve(&guards.iter().map(|&(_, guard)| guard).collect::<Vec<_>>())?
        {
            break;
        }
        let refined = encoding.refine(&encoding.solver.assignment())?;
        assert!(
            refined,
            "a problem without a solution has none under guards"
        );
    }
    let core = encoding.solver.core();
    let core = encoding.solver.shrink(&[], core, SHRINKING_EFFORT)?;
    Ok(guards
        .into_iter()
        .filter(|(_, guard)| core.contains(guard))
        .map(|(constraint, _)| constraint)
        .collect())
}

impl Remedy {
    pub(super) fn applied(self, problem: &Problem) -> Problem {
        let mut eased = problem.clone();
        match self {
            Remedy::MaxPeriod(period) => eased.options.max_period = period,
            Remedy::MaxSteps(steps) => eased.options.max_steps = steps,
            Remedy::FreeStart => eased.options.start = Start::Free,
            Remedy::AnyDegree => eased.options.max_degree = None,
            Remedy::IgnoreSigns => {
                let regulators = eased
                    .unknowns
                    .iter_mut()
                    .flat_map(|unknown| &mut unknown.regulators);
                regulators.for_each(|(_, sign)| *sign = Sign::Unknown);
            }
        }
        eased
    }
}
