//! Claims about the whole set of phenotypes.

use std::collections::BTreeSet;

use super::check::{Among, Check, Claim, PhenotypeSet};
use super::count::cycles_reached;
use super::fixed_points::FixedPointJudge;
use super::verdict::Verdict;
use crate::budget::{Budget, Interrupted};
use crate::logic::Builder;
use crate::long_run::{
    AttractorOptions, Phenotype, StateCounts, Stopped, Subnetwork, Update, phenotypes,
    reachable_attractors,
};
use crate::network::{Network, NodeId, Pins, Rule, Subspace};

/// The most attractors that are listed for a check from a start.
const MOST_ATTRACTORS: usize = 1 << 16;

pub(super) fn judge_phenotypes(
    network: &Network,
    check: &Check,
    expected: &PhenotypeSet,
    budget: &Budget,
) -> Result<Verdict, Stopped> {
    let nodes = &expected.nodes;
    let found = match check.among {
        Among::Attractors => phenotypes(network, &check.when, nodes, check.update, budget)?,
        Among::FixedPoints => of_fixed_points(network, &check.when, nodes, budget)?,
        Among::ReachedFrom(_) => reached_from_start(network, check, nodes, budget)?,
    };
    if found == expected.phenotypes {
        return Ok(Verdict::Holds);
    }
    Ok(Verdict::WrongPhenotypes(found))
}

/// Asks again and again for a fixed point whose phenotype is new.
fn of_fixed_points(
    network: &Network,
    pins: &Pins,
    nodes: &[NodeId],
    budget: &Budget,
) -> Result<Vec<Phenotype>, Stopped> {
    let mut judge = FixedPointJudge::new(network);
    let mut known: Vec<Vec<(usize, bool)>> = Vec::new();
    let mut found = Vec::new();
    loop {
        let why_stopped = |Interrupted| Stopped::by(budget);
        let work = known.len() * nodes.len();
        budget.spend(work as u64).map_err(why_stopped)?;
        let mut builder = Builder::unlimited();
        let root = builder.sum(&known).map_err(|_| Stopped::Size)?;
        let is_known = Rule::new(nodes.iter().copied(), builder.finish(root, nodes.len()));
        let all_are_known = Check::of_fixed_points(Claim::All(is_known), pins.clone());
        let verdict = judge.decide(&all_are_known, budget).map_err(why_stopped)?;
        let Verdict::Counterexample(state) = verdict else {
            found.sort();
            return Ok(found);
        };
        let values = nodes.iter().map(|node| state[node.index()]);
        found.push(values.clone().map(Some).collect());
        known.push(values.enumerate().collect());
    }
}

/// Lists the attractors of the part of the network that can affect the nodes.
fn reached_from_start(
    network: &Network,
    check: &Check,
    nodes: &[NodeId],
    budget: &Budget,
) -> Result<Vec<Phenotype>, Stopped> {
    let part = Subnetwork::feeding(&network.pinned(&check.when), nodes.iter().copied());
    let start = Subspace::of(&part.project(&network.partial_state(&check.possible_starts())));
    let mut attractors = Vec::new();
    let completeness = match check.update {
        Update::Synchronous => cycles_reached(
            &part.network,
            &start,
            MOST_ATTRACTORS,
            &mut attractors,
            budget,
        )?,
        Update::Asynchronous => {
            let options = AttractorOptions {
                limit: MOST_ATTRACTORS,
                state_counts: StateCounts::Skip,
            };
            let listed =
                reachable_attractors(&part.network, &Pins::new(), &start, &options, budget);
            attractors = listed.attractors;
            listed.completeness
        }
    };
    if !completeness.is_complete() {
        return Err(Stopped::by_cut(completeness, budget));
    }
    let mut found = BTreeSet::new();
    let mut steady = vec![None; network.len()];
    for attractor in attractors {
        part.write_into(&attractor.steady, &mut steady);
        found.insert(nodes.iter().map(|node| steady[node.index()]).collect());
    }
    Ok(found.into_iter().collect())
}
