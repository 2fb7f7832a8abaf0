//! Puts the phenotypes of a network together from those of its unconnected parts.

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex};

use rustc_hash::FxHashMap;

use super::Phenotype;
use super::part::{Listed, fixed_point_phenotypes, list, source_nodes};
use super::residual::{Output, Residual};
use crate::budget::{Budget, WORK_PER_SECOND};
use crate::long_run::reach::Update;
use crate::long_run::stopped::{Stopped, spend};
use crate::long_run::subnetwork::{RulesKey, Subnetwork};
use crate::network::{Network, NodeId, Pins};

/// The most phenotypes of one network, and the most values in all of them together.
const MAX_PHENOTYPES: usize = 1 << 12;
const MAX_VALUES: usize = 1 << 20;
/// A part with more attractors is divided further. The small networks of the tests pass only a low
/// limit.
const FEW_ATTRACTORS: usize = if cfg!(test) { 2 } else { 256 };
/// The most attractors to list where a part cannot be divided.
const MANY_ATTRACTORS: usize = 1 << 18;
/// How often a part may be divided in turn. Each time takes some stack.
const MAX_DEPTH: usize = 200;
/// The work for a part in [`PhenotypeSolver::solve_quickly`].
const QUICK_WORK: u64 = WORK_PER_SECOND / 2;
/// Nothing more is remembered once the diagram vertices and values of the known parts are so many.
const MAX_REMEMBERED_SIZE: usize = 1 << 22;

type Solved = Result<Arc<[Phenotype]>, Stopped>;

/// Remembers the parts that it has solved, for networks that have some in common.
pub(crate) struct PhenotypeSolver {
    update: Update,
    /// What [`Self::solve_quickly`] found. Each entry depends on its part alone, so it does not
    /// matter which thread made it.
    quick: Mutex<Memory>,
    thorough: Mutex<Memory>,
}

#[derive(Default)]
struct Memory {
    parts: FxHashMap<PartKey, Solved>,
    size: usize,
}

#[derive(PartialEq, Eq, Hash)]
struct PartKey {
    rules: RulesKey,
    outputs: Vec<NodeId>,
}

impl PhenotypeSolver {
    pub fn new(update: Update) -> Self {
        Self {
            update,
            quick: Mutex::default(),
            thorough: Mutex::default(),
        }
    }

    pub fn solve(&self, residual: &Residual, budget: &Budget) -> Result<Vec<Phenotype>, Stopped> {
        self.solve_at_depth(residual, 0, budget)
    }

    /// Gives each part a little work of its own, whatever other threads are doing.
    pub fn solve_quickly(
        &self,
        residual: &Residual,
        budget: &Budget,
    ) -> Result<Vec<Phenotype>, Stopped> {
        multiply_parts(residual, |part, outputs| {
            remembered(&self.quick, part, outputs, || {
                let budget = budget.with_separate_work_limit(QUICK_WORK);
                Self::new(self.update).solve_part(part, outputs, 0, &budget)
            })
        })
    }

    fn solve_at_depth(
        &self,
        residual: &Residual,
        depth: usize,
        budget: &Budget,
    ) -> Result<Vec<Phenotype>, Stopped> {
        multiply_parts(residual, |part, outputs| {
            remembered(&self.thorough, part, outputs, || {
                self.solve_part(part, outputs, depth, budget)
            })
        })
    }

    /// A connected network can have billions of attractors, and yet only a few phenotypes.
    fn solve_part(
        &self,
        network: &Network,
        outputs: &[NodeId],
        depth: usize,
        budget: &Budget,
    ) -> Solved {
        let limit = most_phenotypes(outputs.len());
        if let Listed::All(found) = list(network, outputs, self.update, FEW_ATTRACTORS, budget)? {
            return Ok(found.into_iter().collect());
        }
        if self.update == Update::Asynchronous
            && let Some(found) = fixed_point_phenotypes(network, outputs, limit, budget)?
        {
            return Ok(found.into_iter().collect());
        }
        if depth < MAX_DEPTH
            && let Some(cases) = self.stable_states_of_source(network, budget)?
        {
            let mut found = BTreeSet::new();
            for pins in cases {
                let residual = Residual::new(network, &pins, outputs, budget)?;
                found.extend(self.solve_at_depth(&residual, depth + 1, budget)?);
                if found.len() > limit {
                    return Err(Stopped::Size);
                }
            }
            return Ok(found.into_iter().collect());
        }
        match list(network, outputs, self.update, MANY_ATTRACTORS, budget)? {
            Listed::All(found) => Ok(found.into_iter().collect()),
            Listed::TooMany => Err(Stopped::Size),
        }
    }

    /// The attractors of some nodes that no others regulate, if they are a few stable states. Each
    /// attractor of the network has one of them, so they can be pinned in turn.
    fn stable_states_of_source(
        &self,
        network: &Network,
        budget: &Budget,
    ) -> Result<Option<Vec<Pins>>, Stopped> {
        spend(budget, 4 * network.len())?;
        let source = source_nodes(network);
        if source.network.len() == network.len() {
            return Ok(None);
        }
        let nodes: Vec<NodeId> = source.network.nodes().collect();
        let listed = list(&source.network, &nodes, self.update, FEW_ATTRACTORS, budget)?;
        let Listed::All(attractors) = listed else {
            return Ok(None);
        };
        let mut cases = Vec::new();
        for values in attractors {
            let mut pins = Pins::new();
            for (&node, value) in nodes.iter().zip(values) {
                let Some(value) = value else {
                    return Ok(None);
                };
                pins.insert(source.outer_node(node), value);
            }
            cases.push(pins);
        }
        Ok(Some(cases))
    }
}

fn most_phenotypes(outputs: usize) -> usize {
    (MAX_VALUES / outputs.max(1)).clamp(1, MAX_PHENOTYPES)
}

/// Each phenotype of the whole is one phenotype of each part.
fn multiply_parts(
    residual: &Residual,
    solve_part: impl Fn(&Network, &[NodeId]) -> Solved,
) -> Result<Vec<Phenotype>, Stopped> {
    let mut forced = Phenotype::new();
    // By node, its places among the outputs.
    let mut places_of = vec![Vec::new(); residual.network.len()];
    for (place, &output) in residual.outputs.iter().enumerate() {
        match output {
            Output::Forced(value) => forced.push(Some(value)),
            Output::Open(node) => {
                forced.push(None);
                places_of[node.index()].push(place);
            }
        }
    }
    let mut found = vec![forced];
    for part in Subnetwork::unconnected_parts(&residual.network) {
        let (mut outputs, mut places) = (Vec::new(), Vec::new());
        for node in part.network.nodes() {
            for &place in &places_of[part.outer_node(node).index()] {
                outputs.push(node);
                places.push(place);
            }
        }
        let of_part = solve_part(&part.network, &outputs)?;
        let earlier = found.len();
        if earlier * of_part.len() > most_phenotypes(residual.outputs.len()) {
            return Err(Stopped::Size);
        }
        for _ in 1..of_part.len() {
            found.extend_from_within(..earlier);
        }
        for (index, phenotype) in found.iter_mut().enumerate() {
            for (&place, &value) in places.iter().zip(&of_part[index / earlier]) {
                phenotype[place] = value;
            }
        }
    }
    found.sort_unstable();
    Ok(found)
}

/// The lock is not held while a part is solved, so two threads may both solve it.
fn remembered(
    memory: &Mutex<Memory>,
    part: &Network,
    outputs: &[NodeId],
    solve: impl FnOnce() -> Solved,
) -> Solved {
    let key = PartKey {
        rules: RulesKey::of(part),
        outputs: outputs.to_vec(),
    };
    if let Some(known) = memory.lock().expect("no holder panics").parts.get(&key) {
        return known.clone();
    }
    let solved = solve();
    let values = solved.as_ref().map_or(0, |it| it.len() * outputs.len());
    let mut memory = memory.lock().expect("no holder panics");
    if memory.size < MAX_REMEMBERED_SIZE {
        memory.size += key.rules.vertices() + values;
        memory.parts.insert(key, solved.clone());
    }
    solved
}
