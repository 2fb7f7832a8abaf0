//! Choosing among equally good networks: the nearest to the written rules, and then the simplest.

use super::encoding::{Encoding, RuleVariables};
use super::levels::{Levels, Restriction};
use super::options::Weights;
use super::partial::{Partial, Point};
use super::problem::{Failure, Fit, Problem};
use crate::budget::{Interrupted, WORK_PER_SECOND};
use crate::completeness::Completeness;
use crate::logic::Function;
use crate::sat::{Assignment, Lit};

/// The most work on choosing among equally good networks.
const TIE_BREAK_WORK: u64 = 3 * WORK_PER_SECOND;
/// For up to this many wanted rules, the fewest regulators are sought over all optimal runs. For
/// more, they are sought only for the runs of one solution.
const FEW_RULES: usize = 5;

/// The optimal solution that best meets the [`preferences`], and whether that search was finished.
/// The encoding must by now allow only optimal solutions, such as `optimum`.
pub(super) fn preferred_solution(
    encoding: &mut Encoding,
    optimum: Assignment,
) -> Result<(Assignment, Completeness), Failure> {
    let Some(preferences) = preferences(encoding) else {
        return Ok((optimum, Completeness::Complete));
    };
    let mut levels = Levels::new(preferences);
    let whole_budget = encoding.budget.clone();
    let limited_budget = whole_budget.with_work_limit(TIE_BREAK_WORK);
    encoding.set_budget(&limited_budget);
    let outcome = levels.minimize(encoding, Restriction::Temporary);
    encoding.set_budget(&whole_budget);
    let completeness = match outcome {
        Ok(()) => Completeness::Complete,
        Err(Failure::Interrupted) => limited_budget.cause_of_cut(),
        Err(failure) => return Err(failure),
    };
    Ok((levels.into_best().unwrap_or(optimum), completeness))
}

/// The soft literals of each preference about the wanted rules, most important first. `None` if
/// they could not tell the optimal solutions apart.
fn preferences(encoding: &mut Encoding) -> Option<Vec<Vec<Lit>>> {
    if encoding.rules.is_empty() {
        return None;
    }
    let constants_are_free = encoding.problem.options.weights == Weights::Equal;
    let in_stable_states = encoding.in_stable_states.clone();
    let solver = &mut encoding.solver;
    let mut wanted: Vec<&mut RuleVariables> = encoding.rules.iter_mut().collect();
    wanted.retain(|rule| rule.unknown.wanted);
    let are_few = wanted.len() <= FEW_RULES;
    let any_is_written = wanted.iter().any(|rule| rule.unknown.written.is_some());
    if !are_few && !any_is_written && !constants_are_free && in_stable_states.is_empty() {
        return None;
    }

    for rule in &mut wanted {
        if are_few || rule.unknown.written.is_some() {
            rule.tabulate(solver);
        }
    }
    let mut unchanged_rules = Vec::new();
    let mut varying_rules = Vec::new();
    for rule in &mut wanted {
        unchanged_rules.push(rule.unchanged(solver));
        varying_rules.push(rule.varies);
    }
    let mut kept_directions = Vec::new();
    for rule in &wanted {
        kept_directions.extend(rule.directions_kept(solver));
    }
    let mut unchanged_rows = Vec::new();
    for rule in &wanted {
        unchanged_rows.extend(rule.nearness(solver));
    }
    let mut ignored_regulators = Vec::new();
    if are_few {
        for rule in &wanted {
            ignored_regulators.extend(rule.ignored(solver));
        }
    }
    let mut levels = vec![unchanged_rules];
    if !in_stable_states.is_empty() {
        levels.push(in_stable_states);
    }
    levels.extend([
        varying_rules,
        kept_directions,
        unchanged_rows,
        ignored_regulators,
    ]);
    Some(levels)
}

/// The solution's fit, with each new rule as simple as its runs allow. The rules stay as the solver
/// left them if the simple ones fail a check, or if the budget ends before that is known.
pub(super) fn simplified_fit(
    encoding: &Encoding,
    solution: &Assignment,
) -> Result<(Fit, Completeness), Failure> {
    let (problem, budget) = (encoding.problem, &encoding.budget);
    let functions = encoding.functions(solution)?;
    let mut simple_functions = Vec::new();
    for (rule, function) in encoding.rules.iter().zip(&functions) {
        let simple = simplest_function(problem, rule, solution);
        simple_functions.push(simple.unwrap_or_else(|| function.clone()));
    }
    let simple_fit = encoding.fit(solution, simple_functions);
    if !encoding.has_lazy_checks() {
        return Ok((simple_fit, Completeness::Complete));
    }
    Ok(match problem.passes_checks(&simple_fit.network, budget) {
        Ok(true) => (simple_fit, Completeness::Complete),
        Ok(false) => (encoding.fit(solution, functions), Completeness::Complete),
        Err(Interrupted) => (encoding.fit(solution, functions), budget.cause_of_cut()),
    })
}

/// A simple function that has the solution's value wherever the runs read the rule. `None` for a
/// written rule, which should stay near to what it was, and for a hub, which is simple already.
fn simplest_function(
    problem: &Problem,
    rule: &RuleVariables,
    solution: &Assignment,
) -> Option<Function> {
    if rule.unknown.written.is_some() {
        return None;
    }
    let table = solution.values(&rule.table_in(solution)?.rows);
    let read = rule.read(solution);
    let mut required: Vec<(Point, bool)> = read.values().collect();
    // A rule that varies must go on varying, so it needs one true row and one false row. The
    // highest true row and the lowest false row constrain it least.
    if read.on.is_empty()
        && let Some(row) = table.iter().rposition(|&value| value)
    {
        required.push((row as Point, true));
    }
    if read.off.is_empty()
        && let Some(row) = table.iter().position(|&value| !value)
    {
        required.push((row as Point, false));
    }
    let simple = Partial::new(required).simplest(rule.shape).ok()?;
    problem.allows_degree(&simple).then_some(simple)
}
