//! The search for the best network: level by level in one solver, with annealing beside it for when time runs out.

use std::time::Duration;

use super::anneal::anneal;
use super::encoding::{Encoding, Mode, Variables};
use super::partial::{Partial, Point};
use super::{Failure, Fit, Optima, Problem, Weights};
use crate::budget::{Budget, Interrupted};
use crate::dynamics::{Judge, Verdict};
use crate::logic::Function;
use crate::network::Network;
use crate::sat::{Assignment, Lit, MaxSat, Solver};

/// Most problems are proven before annealing has begun.
const ANNEALING_DELAY: Duration = Duration::from_millis(700);
/// What may be spent, past the budget, on the best runs of the network that is returned.
const REFIT_TIME: Duration = Duration::from_millis(300);
/// What may be spent on choosing among equally good networks.
const PREFERENCE_TIME: Duration = Duration::from_secs(3);
/// What may be spent on the hope that no measurement need be missed.
const EXACT_CONFLICTS: usize = 5000;
/// For this few new rules, the fewest regulators are sought over all optimal runs, not only those of one solution.
const FEW_RULES: usize = 5;

pub struct Calibration<'a> {
    pub fit: Fit,
    pub optimal: bool,
    /// No network has a lower [`super::Cost::objective`]. A repair's begins with the number of rules changed.
    pub bound: Vec<usize>,
    /// All the equally good networks, when `fit` is proven to be one and is no repair.
    pub optima: Option<Optima<'a>>,
}

/// The network of least cost; among those, the nearest to the written rules and then the simplest.
pub fn calibrate<'a>(problem: &'a Problem, budget: &Budget) -> Result<Calibration<'a>, Failure> {
    let annealing = budget.child();
    let (proof, annealed) = std::thread::scope(|scope| {
        let helper = scope.spawn(|| {
            std::thread::park_timeout(
                budget
                    .remaining()
                    .map_or(ANNEALING_DELAY, |left| ANNEALING_DELAY.min(left / 8)),
            );
            anneal(problem, usize::MAX, &annealing)
        });
        let proof = prove(problem, false, budget);
        annealing.cancel();
        helper.thread().unpark();
        (proof, helper.join().expect("annealing does not panic"))
    });
    conclude(problem, proof?, annealed)
}

/// The network that meets the constraints with the fewest rules changed; among those, as [`calibrate`].
pub fn repair<'a>(problem: &'a Problem, budget: &Budget) -> Result<Calibration<'a>, Failure> {
    conclude(problem, prove(problem, true, budget)?, None)
}

/// The best runs of one network, under the problem's data and options but not its checks.
pub fn score(problem: &Problem, network: &Network, budget: &Budget) -> Result<Score, Failure> {
    let runs = problem.runs_of(network.clone());
    let groups = problem.options.start.groups(&problem.conditions);
    let (mut found, mut optimal) = (vec![Vec::new(); groups.len()], true);
    let count = groups.iter().max().map_or(0, |last| last + 1);
    // Conditions that share no start are independent, and far easier apart.
    for group in 0..count {
        let members: Vec<usize> = (0..groups.len())
            .filter(|&index| groups[index] == group)
            .collect();
        let conditions = members
            .iter()
            .map(|&index| problem.conditions[index].clone())
            .collect();
        let part = Problem {
            conditions,
            network: network.clone(),
            unknowns: Vec::new(),
            checks: Vec::new(),
            ..runs
        };
        let share = budget.share((count - group).min(4));
        let fit = match prove(&part, false, &share)? {
            Proof::Done(calibration) => calibration.fit,
            Proof::Cut { best, .. } => {
                optimal = false;
                best.ok_or(Failure::Interrupted)?
            }
        };
        members
            .iter()
            .zip(fit.runs)
            .for_each(|(&index, run)| found[index] = run);
    }
    Ok(Score {
        fit: runs.fit(network.clone(), found),
        optimal,
    })
}

#[derive(Clone, Debug)]
pub struct Score {
    pub fit: Fit,
    /// Whether the runs are proven to be the network's best.
    pub optimal: bool,
}

enum Proof<'a> {
    Done(Box<Calibration<'a>>),
    Cut {
        best: Option<Fit>,
        bound: Vec<usize>,
    },
}

fn conclude<'a>(
    problem: &'a Problem,
    proof: Proof<'a>,
    annealed: Option<Fit>,
) -> Result<Calibration<'a>, Failure> {
    let (best, bound) = match proof {
        Proof::Done(calibration) => return Ok(*calibration),
        Proof::Cut { best, bound } => (best, bound),
    };
    let rank = |fit: &Fit| fit.cost.objective(problem.options.weights);
    let fit = annealed
        .into_iter()
        .chain(best)
        .min_by_key(rank)
        .ok_or(Failure::Interrupted)?;
    // A search cut short leaves runs that overstate what its network costs.
    let refitted = score(
        problem,
        &fit.network,
        &Budget::unlimited().within(REFIT_TIME),
    )
    .map(|score| score.fit);
    let fit = refitted
        .ok()
        .filter(|refitted| rank(refitted) < rank(&fit))
        .unwrap_or(fit);
    Ok(Calibration {
        fit,
        optimal: false,
        bound,
        optima: None,
    })
}

fn prove<'a>(
    problem: &'a Problem,
    fewest_changes: bool,
    budget: &Budget,
) -> Result<Proof<'a>, Failure> {
    let encode = || match if fewest_changes {
        None
    } else {
        exact(problem, budget)?
    } {
        Some((encoding, solution)) => Ok((encoding, Some(solution))),
        None => Ok((Encoding::new(problem, Mode::Soft, budget)?, None)),
    };
    let (mut encoding, solution) = match encode() {
        Err(Failure::Interrupted) => {
            let bound = super::Cost::default().objective(problem.options.weights);
            return Ok(Proof::Cut { best: None, bound });
        }
        encoding => encoding?,
    };
    let changes = fewest_changes.then(|| {
        for_each_rule(
            &mut encoding,
            false,
            |rule, solver| [rule.unchanged(solver)],
        )
    });
    let mut levels = Levels::new(changes.into_iter().chain(encoding.objective()).collect());
    solution
        .iter()
        .for_each(|solution| levels.offer(|literal| solution.value(literal), || solution.clone()));
    match levels.descend(&mut encoding, true) {
        Ok(true) => {}
        Ok(false) => return Err(Failure::Infeasible),
        Err(Failure::Interrupted) => {
            let best = levels
                .best
                .map(|(_, solution)| simplified(&encoding, &solution, budget))
                .transpose()?;
            return Ok(Proof::Cut {
                best,
                bound: levels.bound,
            });
        }
        Err(failure) => return Err(failure),
    }
    let (_, solution) = levels.best.expect("an optimum is a solution");
    let solution = preferred(&mut encoding, solution)?;
    let fit = simplified(&encoding, &solution, budget)?;
    let optima = (!fewest_changes).then(|| Optima::new(encoding, solution));
    Ok(Proof::Done(Box::new(Calibration {
        fit,
        optimal: true,
        bound: levels.bound,
        optima,
    })))
}

/// Finds the optimum only for the sake of the clauses that it adds. None of them excludes a true solution.
pub(super) fn learn_clauses(encoding: &mut Encoding) -> Result<(), Failure> {
    Levels::new(encoding.objective())
        .descend(encoding, false)
        .map(|_| ())
}

/// The exact encoding and a solution, if a brief search shows that every measurement can be matched.
fn exact<'a>(
    problem: &'a Problem,
    budget: &Budget,
) -> Result<Option<(Encoding<'a>, Assignment)>, Failure> {
    let mut encoding = match Encoding::new(problem, Mode::Exact, budget) {
        Err(Failure::Infeasible) => return Ok(None),
        encoding => encoding?,
    };
    let mut hopes: Vec<Lit> = encoding.rules.iter().map(|rule| rule.varies).collect();
    while let Some(left) = EXACT_CONFLICTS.checked_sub(encoding.solver.conflicts()) {
        match encoding.solver.solve_briefly(&hopes, left as u32)? {
            Some(true) => {
                let solution = encoding.solver.assignment();
                if !encoding.refine(&solution)? {
                    return Ok(Some((encoding, solution)));
                }
            }
            Some(false) if !hopes.is_empty() => hopes.clear(),
            _ => break,
        }
    }
    Ok(None)
}

/// Soft literals by level, most important first, and what is known of their optimum.
struct Levels {
    soft: Vec<Vec<Lit>>,
    bound: Vec<usize>,
    best: Option<(Vec<usize>, Assignment)>,
}

impl Levels {
    fn new(soft: Vec<Vec<Lit>>) -> Self {
        Self {
            bound: vec![0; soft.len()],
            soft,
            best: None,
        }
    }

    /// Minimises each level in turn; for good if `harden`, which suits levels of cost only. Returns whether there is any solution.
    fn descend(&mut self, encoding: &mut Encoding, harden: bool) -> Result<bool, Failure> {
        // Annealing knows nothing of checks, and does not run for a fixed network: have some answer at once.
        if self.best.is_none() && (!encoding.problem.checks.is_empty() || encoding.rules.is_empty())
        {
            let Some(solution) = encoding.solve(&[])? else {
                return Ok(false);
            };
            self.offer(|literal| solution.value(literal), || solution.clone());
        }
        let mut given = if harden {
            encoding.without_mirrors()
        } else {
            Vec::new()
        };
        for level in 0..self.soft.len() {
            let mut search = MaxSat::new(self.soft[level].iter().copied());
            while self.best.as_ref().is_none_or(|(cost, _)| cost[level] > 0) {
                let is_complete = encoding.is_complete();
                let outcome = search.minimize(&mut encoding.solver, &given, |solver| {
                    if is_complete {
                        self.offer(|literal| solver.value(literal), || solver.assignment());
                    }
                });
                self.bound[level] = search.lower_bound();
                if outcome?.is_none() {
                    return Ok(false);
                }
                if is_complete {
                    break;
                }
                let solution = encoding.solver.assignment();
                if !encoding.refine(&solution)? {
                    self.offer(|literal| solution.value(literal), || solution.clone());
                    break;
                }
            }
            if harden {
                search.harden(&mut encoding.solver)
            } else {
                given.extend(search.optimality())
            }
        }
        Ok(true)
    }

    fn offer(&mut self, value: impl Fn(Lit) -> bool, solution: impl FnOnce() -> Assignment) {
        let count = |level: &Vec<Lit>| level.iter().filter(|&&literal| !value(literal)).count();
        let cost: Vec<usize> = self.soft.iter().map(count).collect();
        if self.best.as_ref().is_none_or(|(best, _)| cost < *best) {
            self.best = Some((cost, solution()));
        }
    }
}

fn for_each_rule<L: IntoIterator<Item = Lit>>(
    encoding: &mut Encoding,
    only_wanted: bool,
    literals: impl Fn(&mut Variables, &mut Solver) -> L,
) -> Vec<Lit> {
    let rules = encoding
        .rules
        .iter_mut()
        .filter(|rule| rule.unknown.wanted || !only_wanted);
    rules
        .flat_map(|rule| literals(rule, &mut encoding.solver))
        .collect()
}

/// The optimal solution whose wanted rules are nearest to the written ones, and then have the fewest regulators.
fn preferred(encoding: &mut Encoding, optimal: Assignment) -> Result<Assignment, Failure> {
    let wanted = || {
        encoding
            .problem
            .unknowns
            .iter()
            .filter(|unknown| unknown.wanted)
    };
    let (are_few, any_written) = (
        wanted().count() <= FEW_RULES,
        wanted().any(|unknown| unknown.written.is_some()),
    );
    let constants_are_free = encoding.problem.options.weights == Weights::Equal;
    if encoding.rules.is_empty() || !(are_few || any_written || constants_are_free) {
        return Ok(optimal);
    }
    let asked = encoding
        .rules
        .iter_mut()
        .filter(|rule| rule.unknown.wanted && (are_few || rule.unknown.written.is_some()));
    asked.for_each(|rule| rule.tabulate(&mut encoding.solver));
    let mut levels = Levels::new(vec![
        for_each_rule(encoding, true, |rule, solver| [rule.unchanged(solver)]),
        for_each_rule(encoding, true, |rule, _| [rule.varies]),
        for_each_rule(encoding, true, |rule, solver| rule.directions_kept(solver)),
        for_each_rule(encoding, true, |rule, solver| rule.nearness(solver)),
        for_each_rule(encoding, true, |rule, solver| {
            if are_few {
                rule.ignored(solver)
            } else {
                Vec::new()
            }
        }),
    ]);
    let budget = encoding.budget.clone();
    encoding.set_budget(&budget.within(PREFERENCE_TIME));
    let outcome = levels.descend(encoding, false);
    encoding.set_budget(&budget);
    match outcome {
        Ok(_) | Err(Failure::Interrupted) => {
            Ok(levels.best.map_or(optimal, |(_, solution)| solution))
        }
        Err(failure) => Err(failure),
    }
}

/// The solution's fit, with each new rule as simple as its runs allow.
fn simplified(encoding: &Encoding, solution: &Assignment, budget: &Budget) -> Result<Fit, Failure> {
    let functions = encoding.functions(solution)?;
    let simplify = |(rule, function): (&Variables, &Function)| {
        let Some(table) = rule
            .table_in(solution)
            .filter(|_| rule.unknown.written.is_none())
        else {
            return function.clone();
        };
        let mut read = rule.read(solution);
        // A rule that varies must go on varying: the best witnesses are the extreme rows.
        let rows =
            || (0..table.rows.len()).map(|row| (row as Point, solution.value(table.rows[row])));
        let witnesses = [
            rows().rfind(|&(_, on)| on && read.on.is_empty()),
            rows().find(|&(_, on)| !on && read.off.is_empty()),
        ];
        read = Partial::new(read.values().chain(witnesses.into_iter().flatten()));
        let simple = read
            .simplest(rule.shape)
            .ok()
            .filter(|simple| encoding.problem.allows_degree(simple));
        simple.unwrap_or_else(|| function.clone())
    };
    let fit = encoding.fit(
        solution,
        encoding
            .rules
            .iter()
            .zip(&functions)
            .map(simplify)
            .collect(),
    );
    if encoding.has_lazy_checks()
        && encoding.problem.passes_checks(&fit.network, budget) != Ok(true)
    {
        return Ok(encoding.fit(solution, functions));
    }
    Ok(fit)
}

impl Problem {
    pub(super) fn allows_degree(&self, function: &Function) -> bool {
        let within = |degree| {
            function
                .zhegalkin(0)
                .is_ok_and(|polynomial| polynomial.degree <= degree)
        };
        self.options.max_degree.is_none_or(within)
    }

    pub fn passes_checks(&self, network: &Network, budget: &Budget) -> Result<bool, Interrupted> {
        let mut judge = Judge::new(network);
        self.checks.iter().try_fold(true, |so_far, check| {
            Ok(so_far && judge.judge(check, budget)? == Verdict::Holds)
        })
    }
}
