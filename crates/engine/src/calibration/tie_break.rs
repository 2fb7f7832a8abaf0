//! Choosing among equally good networks: the nearest to the written rules, then to the default
//! rules where no data bear on them, and then the simplest.

use super::encoding::{Encoding, RuleVariables};
use super::levels::{Levels, Restriction};
use super::options::FitTo;
use super::partial::{Mask, Partial, Point};
use super::problem::{Failure, Fit, Goal, Problem};
use crate::budget::{Interrupted, WORK_PER_SECOND};
use crate::completeness::Completeness;
use crate::logic::Function;
use crate::sat::{Assignment, Lit};

/// The most work on choosing among equally good networks.
const TIE_BREAK_WORK: u64 = 3 * WORK_PER_SECOND;
/// For up to this many wanted rules, the fewest regulators are sought over all optimal runs. For
/// more, they are sought only for the runs of one solution.
const FEW_RULES: usize = 5;
/// The same for steady states, which take far fewer clauses.
const FEW_STEADY_RULES: usize = 200;

/// The optimal solution that best meets the [`preferences`], and whether that search was finished.
/// The encoding must by now allow only optimal solutions, such as `optimum`.
pub(super) fn preferred_solution(
    encoding: &mut Encoding,
    goal: Goal,
    optimum: Assignment,
) -> Result<(Assignment, Completeness), Failure> {
    let Some(preferences) = preferences(encoding, goal) else {
        return Ok((optimum, Completeness::Complete));
    };
    best_under(Levels::new(preferences), encoding, optimum)
}

/// The best solution that a search of these levels finds within its work limit, or else `known`.
pub(super) fn best_under(
    mut levels: Levels,
    encoding: &mut Encoding,
    known: Assignment,
) -> Result<(Assignment, Completeness), Failure> {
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
    Ok((levels.into_best().unwrap_or(known), completeness))
}

/// The soft literals of each preference about the wanted rules, most important first. `None` if
/// they could not tell the optimal solutions apart.
pub(super) fn preferences(encoding: &mut Encoding, goal: Goal) -> Option<Vec<Vec<Lit>>> {
    if encoding.rules.is_empty() {
        return None;
    }
    let constants_are_free = !encoding.problem.options.counts_constant_rules();
    let few_rules = match encoding.problem.options.fit_to {
        FitTo::TimeCourse => FEW_RULES,
        FitTo::SteadyState => FEW_STEADY_RULES,
    };
    let inputs_off = encoding.fitted_inputs_off();
    let in_stable_states = encoding.in_stable_states.clone();
    let solver = &mut encoding.solver;
    let mut wanted: Vec<&mut RuleVariables> = encoding.rules.iter_mut().collect();
    wanted.retain(|rule| rule.unknown.wanted);
    let are_few = wanted.len() <= few_rules;
    let any_is_preferred = wanted.iter().any(|rule| rule.preferred.is_some());
    if !are_few && !any_is_preferred && !constants_are_free && in_stable_states.is_empty() {
        return None;
    }

    for rule in &mut wanted {
        if are_few || rule.preferred.is_some() {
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
    let mut written_edges = Vec::new();
    let mut unchanged_rows = Vec::new();
    let mut default_rules = Vec::new();
    let mut default_edges = Vec::new();
    let mut default_rows = Vec::new();
    for rule in &mut wanted {
        if rule.prefers_default() {
            default_rules.push(rule.as_preferred(solver));
            default_edges.extend(rule.edges_kept(solver));
            default_rows.extend(rule.nearness(solver));
            continue;
        }
        // A check says what must happen, and nothing against any one edge.
        if goal == Goal::FewestChanges {
            written_edges.extend(rule.edges_kept(solver));
        }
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
        written_edges,
        unchanged_rows,
    ]);
    if !default_rules.is_empty() {
        levels.extend([default_edges, default_rules, default_rows]);
    }
    levels.push(ignored_regulators);
    if !inputs_off.is_empty() {
        levels.push(inputs_off);
    }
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
    for (index, (rule, function)) in encoding.rules.iter().zip(&functions).enumerate() {
        // A regulator that the solution does not use might close a loop.
        let mut usable = rule.shape.all();
        if encoding.can_affect_loops(index) {
            usable = function.support().into_iter().map(|bit| 1 << bit).sum();
        }
        let simple = simplest_function(problem, rule, solution, usable);
        simple_functions.push(simple.unwrap_or_else(|| function.clone()));
    }
    // The solution's own rules have been judged already.
    if simple_functions == functions {
        return Ok((encoding.fit(solution, functions), Completeness::Complete));
    }
    let simple_fit = encoding.fit(solution, simple_functions);
    if encoding.may_have_loops() {
        // Where a loop comes to rest can depend on rows that no state of the solution reads.
        let plain_fit = encoding.fit(solution, functions.clone());
        if plain_fit.cost.penalty < simple_fit.cost.penalty {
            return Ok((plain_fit, Completeness::Complete));
        }
    }
    if !encoding.has_lazy_checks() {
        return Ok((simple_fit, Completeness::Complete));
    }
    Ok(match problem.passes_checks(&simple_fit.network, budget) {
        Ok(true) => (simple_fit, Completeness::Complete),
        Ok(false) => (encoding.fit(solution, functions), Completeness::Complete),
        Err(Interrupted) => (encoding.fit(solution, functions), budget.cause_of_cut()),
    })
}

/// A simple function of the `usable` regulators that has the solution's value wherever the runs read the rule. `None` for a
/// rule that should stay near to a preferred one, and for a hub, which is simple already.
fn simplest_function(
    problem: &Problem,
    rule: &RuleVariables,
    solution: &Assignment,
    usable: Mask,
) -> Option<Function> {
    if rule.preferred.is_some() {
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
    let required = required
        .into_iter()
        .map(|(row, value)| (row & usable, value));
    let simple = Partial::new(required).simplest(rule.shape).ok()?;
    problem.allows_degree(&simple).then_some(simple)
}
