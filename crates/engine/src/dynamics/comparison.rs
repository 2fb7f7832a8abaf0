//! The listings by each solver alone and by both, for the benchmark and tests that compare them.

use super::encoding::NodeLiterals;
use super::fixed_points::{FixedPointSearch, until_interrupted};
use super::search::HAND_OVER_CONFLICTS;
use super::trap_spaces::{TrapSpaceListing, disjoint_from, feedback_nodes};
use crate::budget::{Budget, Interrupted};
use crate::network::{Network, PartialState, Pins, Subspace};
use crate::sat::{Lit, Solver};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Listing {
    FixedPoints,
    TrapSpaces,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Method {
    /// CaDiCaL as it is commonly used, with a clause that blocks each result.
    Cadical,
    /// The small solver, which hands over to CaDiCaL after so many conflicts.
    HandOverAfter(u64),
}

impl Method {
    pub const SMALL_SOLVER: Self = Self::HandOverAfter(u64::MAX);
    pub const DEFAULT: Self = Self::HandOverAfter(HAND_OVER_CONFLICTS);
}

/// The first results, up to a limit.
pub fn list(
    network: &Network,
    listing: Listing,
    method: Method,
    limit: usize,
    budget: &Budget,
) -> Result<Vec<PartialState>, Interrupted> {
    match (method, listing) {
        (Method::Cadical, _) => {
            let mut found = Vec::new();
            list_by_cadical(network, Listing::FixedPoints, limit, budget, &mut found)?;
            if listing == Listing::TrapSpaces && found.len() < limit {
                list_by_cadical(network, Listing::TrapSpaces, limit, budget, &mut found)?;
            }
            Ok(found)
        }
        (Method::HandOverAfter(conflicts), Listing::FixedPoints) => {
            let mut search =
                FixedPointSearch::new(network, &Pins::new(), &Subspace::new(), conflicts);
            let mut found = Vec::new();
            for state in until_interrupted(|| search.next(budget)).take(limit) {
                found.push(state?.into_iter().map(Some).collect());
            }
            Ok(found)
        }
        (Method::HandOverAfter(conflicts), Listing::TrapSpaces) => {
            let mut search = TrapSpaceListing::new(network.clone(), conflicts);
            until_interrupted(|| search.next(budget))
                .take(limit)
                .collect()
        }
    }
}

/// Adds to `found` the results that are disjoint from those in it.
fn list_by_cadical(
    network: &Network,
    listing: Listing,
    limit: usize,
    budget: &Budget,
    found: &mut Vec<PartialState>,
) -> Result<(), Interrupted> {
    // These two shortcuts cost more than they gain when there are many calls.
    let mut solver = Solver::with_options(budget, &[("preprocesslight", 0), ("lucky", 0)]);
    let nodes = match listing {
        Listing::FixedPoints => encode_fixed_points(&mut solver, network),
        Listing::TrapSpaces => encode_trap_spaces(&mut solver, network),
    };
    let feedback = feedback_nodes(network);
    for space in found.iter() {
        solver.add(disjoint_from(space, &nodes, &feedback));
    }
    while found.len() < limit && solver.solve(&[])? {
        let space = shrink(&mut solver, &nodes)?;
        solver.add(disjoint_from(&space, &nodes, &feedback));
        found.push(space);
    }
    Ok(())
}

fn encode_fixed_points(solver: &mut Solver, network: &Network) -> Vec<NodeLiterals> {
    let state: Vec<Lit> = network.nodes().map(|_| solver.fresh()).collect();
    for (rule, &is_on) in network.rules().iter().zip(&state) {
        let rule_value = solver.rule(rule, &state);
        solver.equal_if(Solver::TRUE, is_on, rule_value);
    }
    state.into_iter().map(NodeLiterals::never_free).collect()
}

/// A node may be fixed only at a value that its rule has all over the subspace.
fn encode_trap_spaces(solver: &mut Solver, network: &Network) -> Vec<NodeLiterals> {
    let mut nodes = Vec::new();
    for _ in network.nodes() {
        nodes.push(NodeLiterals {
            off: solver.fresh(),
            on: solver.fresh(),
        });
    }
    for (rule, node) in network.rules().iter().zip(&nodes) {
        solver.add([!node.off, !node.on]);
        // Fixing as much as possible at once leaves `shrink` less to do.
        solver.prefer(node.off);
        solver.prefer(node.on);
        for value in [false, true] {
            let constants = [Solver::constant(!value), Solver::constant(value)];
            let has_value = rule.function.fold(constants, |variable, low, high| {
                let regulator = nodes[rule.regulators[variable].index()];
                let gate = solver.implying([regulator.on, low]);
                solver.add([!gate, regulator.off, high]);
                solver.add([!gate, low, high]);
                solver.prefer(gate);
                gate
            });
            solver.add([!node.fixed_at(value), has_value]);
        }
    }
    nodes
}

/// Starting from the solution just found, fixes more nodes until no more can be fixed.
fn shrink(solver: &mut Solver, nodes: &[NodeLiterals]) -> Result<PartialState, Interrupted> {
    loop {
        let mut space = Vec::new();
        let mut assumptions = Vec::new();
        let mut ways_to_fix_more = Vec::new();
        for node in nodes {
            let value = [false, true]
                .into_iter()
                .find(|&value| solver.value(node.fixed_at(value)));
            match value {
                Some(value) => assumptions.push(node.fixed_at(value)),
                None => ways_to_fix_more.extend([node.off, node.on]),
            }
            space.push(value);
        }
        if ways_to_fix_more.is_empty() {
            return Ok(space);
        }
        assumptions.push(solver.implying(ways_to_fix_more));
        if !solver.solve(&assumptions)? {
            return Ok(space);
        }
    }
}
