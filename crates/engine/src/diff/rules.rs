//! Whether two rules are the same function, however they are written.

use crate::budget::{Budget, Interrupted};
use crate::long_run::Stopped;
use crate::network::{NodeId, Rule};
use crate::sat::{Lit, Solver};

/// Rules of up to this many regulators are compared row by row, which is quicker than a solver.
const FEW_REGULATORS: usize = 8;

/// The regulators may come in any order, and some may have no effect.
pub(super) fn is_same_function(
    left: &Rule,
    right: &Rule,
    budget: &Budget,
) -> Result<bool, Stopped> {
    if left == right {
        return Ok(true);
    }
    let mut nodes = [left.regulators.as_slice(), &right.regulators].concat();
    nodes.sort_unstable();
    nodes.dedup();
    // Both are now over the places in `nodes`.
    let place = |node| NodeId::new(nodes.partition_point(|&other| other < node));
    let (left, right) = (renumbered(left, place), renumbered(right, place));

    if nodes.len() <= FEW_REGULATORS {
        let mut state = vec![false; nodes.len()];
        for row in 0..1 << nodes.len() {
            for (index, value) in state.iter_mut().enumerate() {
                *value = (row >> index) & 1 == 1;
            }
            if left.evaluate(&state) != right.evaluate(&state) {
                return Ok(false);
            }
        }
        return Ok(true);
    }
    let mut solver = Solver::new(budget);
    let state: Vec<Lit> = nodes.iter().map(|_| solver.fresh()).collect();
    let (left, right) = (solver.rule(&left, &state), solver.rule(&right, &state));
    let differs = solver.xor(left, right);
    match solver.solve(&[differs]) {
        Ok(can_differ) => Ok(!can_differ),
        Err(Interrupted) => Err(Stopped::by(budget)),
    }
}

/// The same function of other nodes. `new_node` must keep distinct nodes apart.
pub(super) fn renumbered(rule: &Rule, new_node: impl Fn(NodeId) -> NodeId) -> Rule {
    let regulators = rule.regulators.iter().map(|&node| new_node(node));
    Rule::new(regulators, rule.function.clone())
}
