//! Requiring an attractor throughout which an expression has the right value.
//!
//! `some` claims that there is one. `all` and `no` imply one in every trap space. The solver
//! chooses a state of it. If that state can reach the wrong value, the updates of the path are
//! added to the clauses: they must end at the right value. Their end lies in the attractor too, so
//! the next path goes on from there. This rules out whole classes of oscillating networks, which
//! differ in too many rows to be refuted one by one.

use super::candidate::Candidate;
use super::variables::{AttractorState, Encoding};
use crate::calibration::problem::Failure;
use crate::checks::{Among, Claim};
use crate::logic::Builder;
use crate::long_run::closure_of_space;
use crate::network::{PartialState, Rule, Subspace};
use crate::sat::{Assignment, Solver};

/// The most such states for all checks together.
const MAX_ATTRACTOR_STATES: usize = 64;

impl Encoding<'_> {
    /// After a `some` check has failed, requires the attractor that it claims.
    pub(super) fn require_attractor_after_starts(
        &mut self,
        candidate: &Candidate,
        solution: &Assignment,
    ) -> Result<(), Failure> {
        let starts = candidate
            .network
            .partial_state(&candidate.check.possible_starts());
        let spaces = [
            self.inputs_and_pins(candidate, &starts),
            feeding_closure(candidate, starts),
        ];
        self.require_attractor_in(candidate, &spaces, solution)
    }

    /// After an attractor with these steady values has broken a check, requires a better one in the
    /// trap spaces around it.
    pub(super) fn require_attractor_beside(
        &mut self,
        candidate: &Candidate,
        steady: &PartialState,
        solution: &Assignment,
    ) -> Result<(), Failure> {
        // Where steady nodes decide the expression, the clauses on their rows are general enough.
        let (Claim::All(expression) | Claim::No(expression)) = &candidate.check.claim else {
            return Ok(());
        };
        if expression.evaluate_partial(steady).is_some() {
            return Ok(());
        }
        let mut spaces = vec![self.inputs_and_pins(candidate, steady)];
        // In another network, the check's start might not reach the smaller trap space.
        if candidate.check.among == Among::Attractors {
            spaces.push(feeding_closure(candidate, steady.clone()));
        }
        self.require_attractor_in(candidate, &spaces, solution)
    }

    /// The values that no choice of the unknown rules can change.
    fn inputs_and_pins(&self, candidate: &Candidate, values: &PartialState) -> PartialState {
        let mut space = vec![None; values.len()];
        for node in candidate.network.nodes() {
            let is_held = self.is_input(node) || candidate.check.when.contains_key(&node);
            if is_held && candidate.is_feeding[node.index()] {
                space[node.index()] = values[node.index()];
            }
        }
        space
    }

    /// Adds one constraint, for the first of these trap spaces in which the solution has no state
    /// yet, or one that can reach the wrong value.
    fn require_attractor_in(
        &mut self,
        candidate: &Candidate,
        spaces: &[PartialState],
        solution: &Assignment,
    ) -> Result<(), Failure> {
        let wrong = match &candidate.check.claim {
            Claim::No(expression) => expression.clone(),
            Claim::Some(expression) | Claim::All(expression) => negated(expression)?,
            _ => return Ok(()),
        };
        for space in spaces {
            let mut known = self.attractor_states.iter();
            let Some(place) =
                known.position(|it| it.check == candidate.index && it.space == *space)
            else {
                return self.add_attractor_state(candidate, space, &wrong);
            };
            let state = self.attractor_states[place].state.clone();
            let nodes = candidate.network.nodes();
            let start: Subspace = nodes.zip(solution.values(&state)).collect();
            let limited = self.budget.with_work_limit(self.judging_work);
            if let Some(path) = candidate.path(start, wrong.clone(), &limited)
                && let Some(end) = self.follow(candidate, &path, state)?
            {
                let is_wrong = self.solver.rule(&wrong, &end);
                let is_required = self.attractor_states[place].is_required;
                self.solver.add([!is_required, !is_wrong]);
                self.attractor_states[place].state = end;
                break;
            }
        }
        Ok(())
    }

    fn add_attractor_state(
        &mut self,
        candidate: &Candidate,
        space: &PartialState,
        wrong: &Rule,
    ) -> Result<(), Failure> {
        if self.attractor_states.len() == MAX_ATTRACTOR_STATES {
            return Ok(());
        }
        let is_required = self.solver.fresh();
        let trapped = candidate.trapped_in(space);
        let mut clause = self.some_row_differs(&trapped, &trapped.needed_nodes())?;
        clause.push(is_required);
        self.add_for_check(candidate, clause);

        let mut state = Vec::new();
        for (&value, &is_feeding) in space.iter().zip(&candidate.is_feeding) {
            state.push(match value {
                None if is_feeding => self.solver.fresh(),
                _ => Solver::constant(value == Some(true)),
            });
        }
        let is_wrong = self.solver.rule(wrong, &state);
        self.solver.add([!is_required, !is_wrong]);
        self.attractor_states.push(AttractorState {
            check: candidate.index,
            space: space.clone(),
            is_required,
            state,
        });
        Ok(())
    }
}

/// The smallest trap space around these values that fixes only nodes which can affect the check.
fn feeding_closure(candidate: &Candidate, mut space: PartialState) -> PartialState {
    for (value, &is_feeding) in space.iter_mut().zip(&candidate.is_feeding) {
        if !is_feeding {
            *value = None;
        }
    }
    closure_of_space(&candidate.network, space)
}

fn negated(expression: &Rule) -> Result<Rule, Failure> {
    let mut builder = Builder::unlimited();
    let root = builder.import(&expression.function);
    let root = builder.not(root)?;
    let function = builder.finish(root, expression.regulators.len());
    Ok(Rule::new(expression.regulators.iter().copied(), function))
}
