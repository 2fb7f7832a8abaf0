//! Ways to find the phenotypes of one connected network.

use std::collections::BTreeSet;

use super::Phenotype;
use crate::budget::{Budget, Interrupted};
use crate::completeness::Completeness;
use crate::dynamics;
use crate::long_run::candidates::Candidates;
use crate::long_run::list::{AttractorOptions, attractors};
use crate::long_run::reach::Update;
use crate::long_run::state_count::StateCounts;
use crate::long_run::stopped::Stopped;
use crate::long_run::subnetwork::Subnetwork;
use crate::long_run::thresholds::Thresholds;
use crate::network::{Network, NodeId, Pins, State};
use crate::sat::{Lit, Solver};

/// Random starts before the exact search for synchronous cycles. They only save it some work.
const SAMPLES: u64 = 64;

pub(super) enum Listed {
    All(BTreeSet<Phenotype>),
    /// There are more attractors than the limit.
    TooMany,
}

/// Reads the phenotypes off a list of the attractors.
pub(super) fn list(
    network: &Network,
    outputs: &[NodeId],
    update: Update,
    limit: usize,
    budget: &Budget,
) -> Result<Listed, Stopped> {
    let mut found = BTreeSet::new();
    let completeness = match update {
        Update::Asynchronous => {
            let options = AttractorOptions {
                limit,
                state_counts: StateCounts::Skip,
            };
            let search = attractors(network, &Pins::new(), &options, budget);
            for attractor in &search.attractors {
                let values = outputs.iter().map(|node| attractor.steady[node.index()]);
                found.insert(values.collect());
            }
            search.completeness
        }
        Update::Synchronous => {
            let options = dynamics::AttractorOptions {
                limit,
                samples: SAMPLES,
                seed: 0,
            };
            let search = dynamics::attractors(network, &Pins::new(), options, budget);
            for attractor in &search.found {
                found.insert(phenotype_of_cycle(&attractor.states, outputs));
            }
            search.completeness
        }
    };
    match completeness {
        Completeness::Complete => Ok(Listed::All(found)),
        Completeness::Limit => Ok(Listed::TooMany),
        Completeness::Time => Err(Stopped::Time),
        Completeness::Work => Err(Stopped::Work),
        Completeness::Size => Err(Stopped::Size),
    }
}

fn phenotype_of_cycle(states: &[State], outputs: &[NodeId]) -> Phenotype {
    let mut phenotype = Phenotype::new();
    for node in outputs {
        let first = states[0][node.index()];
        let is_steady = states.iter().all(|state| state[node.index()] == first);
        phenotype.push(is_steady.then_some(first));
    }
    phenotype
}

/// The phenotypes, if it is proven that every asynchronous attractor is a fixed point. Each takes
/// one SAT call, however many fixed points share it.
pub(super) fn fixed_point_phenotypes(
    network: &Network,
    outputs: &[NodeId],
    limit: usize,
    budget: &Budget,
) -> Result<Option<BTreeSet<Phenotype>>, Stopped> {
    if !Candidates::new(network, Thresholds::default(), budget)?.are_all_fixed_points() {
        return Ok(None);
    }
    let mut solver = Solver::new(budget);
    let state: Vec<Lit> = network.nodes().map(|_| solver.fresh()).collect();
    for (rule, &is_on) in network.rules().iter().zip(&state) {
        let next = solver.rule(rule, &state);
        solver.equal_if(Solver::TRUE, is_on, next);
    }
    let mut found = BTreeSet::new();
    while solver
        .solve(&[])
        .map_err(|Interrupted| Stopped::by(budget))?
    {
        if found.len() == limit {
            return Err(Stopped::Size);
        }
        let mut phenotype = Phenotype::new();
        let mut differs = Vec::new();
        for node in outputs {
            let value = solver.value(state[node.index()]);
            phenotype.push(Some(value));
            differs.push(Solver::signed(state[node.index()], !value));
        }
        solver.add(differs);
        found.insert(phenotype);
    }
    Ok(Some(found))
}

/// Nodes that all regulate each other, directly or not, and that no other node regulates.
pub(super) fn source_nodes(network: &Network) -> Subnetwork {
    // No earlier search reached the start of the last one, so whatever feeds it is also fed by it.
    let mut is_reached = vec![false; network.len()];
    let mut last_start = None;
    for start in network.nodes() {
        if is_reached[start.index()] {
            continue;
        }
        last_start = Some(start);
        let mut pending = vec![start];
        while let Some(node) = pending.pop() {
            if !is_reached[node.index()] {
                is_reached[node.index()] = true;
                pending.extend(network.targets(node));
            }
        }
    }
    Subnetwork::feeding(network, last_start)
}
