//! The states that every rule leaves as they are.

use num_bigint::BigUint;

use crate::budget::{Budget, Interrupted};
use crate::network::{Network, Pins, State};
use crate::sat::{Lit, Solver};

/// Lists the fixed points lazily. `pins` replace rules, while `matching` only filters. An error is the last item.
pub fn fixed_points(
    network: &Network,
    pins: &Pins,
    matching: &Pins,
    budget: &Budget,
) -> impl Iterator<Item = Result<State, Interrupted>> + use<> {
    let mut solver = Solver::new(budget);
    let state: Vec<Lit> = network.nodes().map(|_| solver.fresh()).collect();
    for (rule, &literal) in network.pinned(pins).rules().iter().zip(&state) {
        let value = solver.rule(rule, &state);
        solver.equal_if(Solver::TRUE, literal, value);
    }
    matching.iter().for_each(|(node, &value)| solver.add([Solver::signed(state[node.index()], value)]));
    let mut interrupted = false;
    std::iter::from_fn(move || match solver.solve(&[]) {
        Ok(true) => {
            let found: State = state.iter().map(|&literal| solver.value(literal)).collect();
            solver.add(state.iter().zip(&found).map(|(&literal, &value)| Solver::signed(literal, !value)));
            Some(Ok(found))
        }
        Ok(false) => None,
        Err(error) => (!std::mem::replace(&mut interrupted, true)).then_some(Err(error)),
    })
}

/// The number of states that [`fixed_points`] lists.
pub fn count_fixed_points(
    network: &Network,
    pins: &Pins,
    matching: &Pins,
    budget: &Budget,
) -> Result<BigUint, Interrupted> {
    fixed_points(network, pins, matching, budget).try_fold(BigUint::ZERO, |count, state| state.map(|_| count + 1u32))
}
