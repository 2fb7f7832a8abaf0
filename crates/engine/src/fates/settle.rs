//! Follows runs until it is proven what their outputs do in the long run.
//!
//! Every so many turns, each run gets the smallest trap space around its state. If that holds the
//! outputs constant, the run is settled. If runs linger in a trap space, its attractors are worked
//! out, and where there is only one, all runs there are settled. A failed proof only makes the runs
//! go on.

use std::sync::Arc;

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashSet};
use smallvec::SmallVec;

use super::batches::{Random, TURNS_PER_UNIT};
use super::block::{Block, LANES, lanes_in};
use super::cell::Cell;
use super::process::Part;
use super::region::{Region, Regions};
use super::tables::Tables;
use super::tally::{Pattern, Tally};
use crate::budget::{Budget, Interrupted};
use crate::network::{NodeId, PartialState, State};

/// A proof takes about as long as this many turns for each node, so it waits until runs have spent
/// as many in the trap space. Most leave a space sooner, unless it holds a cyclic attractor.
const TURNS_PER_NODE_BEFORE_PROOF: u64 = 64;
/// A batch has this many turns for each run and then some, after which its runs are given up.
/// Proofs count too. A few slow runs can use what the others have left.
const TURNS_PER_RUN: u64 = 20_000;
const TURNS_PER_RUN_AND_NODE: u64 = 50;
const FEWEST_TURNS_PER_BATCH: u64 = 4_000_000;

pub struct Settling<'a> {
    pub part: &'a Part,
    pub tables: &'a Tables,
    pub start: &'a [f64],
    pub regions: &'a Regions,
    pub budget: &'a Budget,
}

/// Two bits for each node: 0 or 1 for a value, 2 for free.
type SpaceKey = SmallVec<[u64; 4]>;

/// A trap space that some run of the batch has been seen in.
#[derive(Default)]
struct Space {
    turns_spent: u64,
    proven: Option<Box<ProvenSpace>>,
}

struct ProvenSpace {
    inside: Part,
    /// For each node inside, its index in the part that the runs have.
    nodes: Vec<usize>,
    region: Arc<Region>,
    /// For each of the region's ends, the runs that have arrived there.
    arrivals: Vec<u64>,
}

/// What one batch has found out so far.
struct Batch {
    tally: Tally,
    spaces: IndexMap<SpaceKey, Space, FxBuildHasher>,
    /// The regions whose proof this batch has paid for, even if another batch made it.
    paid_regions: FxHashSet<u64>,
    turns_left: u64,
}

impl Settling<'_> {
    pub fn run_batch(&self, runs: usize, random: &mut Random) -> Result<Tally, Interrupted> {
        let size = self.part.network.len() as u64;
        let allowed_turns = runs as u64 * (TURNS_PER_RUN + TURNS_PER_RUN_AND_NODE * size);
        let mut batch = Batch {
            tally: Tally::default(),
            spaces: IndexMap::default(),
            paid_regions: FxHashSet::default(),
            turns_left: allowed_turns.max(FEWEST_TURNS_PER_BATCH),
        };
        let mut blocks = Block::random_starts(runs, self.start, random);
        let mut turns = 0;
        loop {
            for block in &mut blocks {
                self.remove_settled(block, turns, &mut batch)?;
            }
            let running: u32 = blocks.iter().map(|block| block.used.count_ones()).sum();
            // Looking at a run costs about a turn for each node, so slow runs get longer stretches.
            turns = (size + 16).max(turns + turns / 2);
            if running == 0 || u64::from(running) * turns > batch.turns_left {
                break;
            }
            blocks = self.take_turns(&blocks, turns, &mut batch, random)?;
        }
        self.give_up(&blocks, &mut batch.tally, random)?;
        for space in batch.spaces.values() {
            let Some(proven) = &space.proven else {
                continue;
            };
            for (end, &runs) in proven.region.ends.iter().zip(&proven.arrivals) {
                let outputs = &proven.inside.outputs;
                end.sample(runs, outputs, &mut batch.tally, random, self.budget)?;
            }
        }
        Ok(batch.tally)
    }

    /// Moves each run on. Those that stop are counted, and the others are packed into new blocks.
    fn take_turns(
        &self,
        blocks: &[Block],
        turns: u64,
        batch: &mut Batch,
        random: &mut Random,
    ) -> Result<Vec<Block>, Interrupted> {
        let size = self.part.network.len();
        let mut cell = Cell::new(self.tables);
        let mut later: Vec<Block> = Vec::new();
        let mut running = 0;
        for block in blocks {
            for lane in lanes_in(block.used) {
                cell.start_at(|node| block.is_on(node, lane));
                cell.take_turns(turns, random);
                if cell.has_stopped() {
                    let pattern = Pattern::of(&self.part.outputs, |node| cell.is_on(node));
                    batch.tally.add(pattern, 1);
                    continue;
                }
                if running % LANES == 0 {
                    later.push(Block::empty(size));
                }
                later[running / LANES].insert((running % LANES) as u32, cell.values());
                running += 1;
            }
            let taken = std::mem::take(&mut cell.turns);
            batch.turns_left = batch.turns_left.saturating_sub(taken);
            self.budget.spend(taken / TURNS_PER_UNIT + size as u64)?;
        }
        Ok(later)
    }

    /// `turns` is how many each run has taken since it was last looked at.
    fn remove_settled(
        &self,
        block: &mut Block,
        turns: u64,
        batch: &mut Batch,
    ) -> Result<(), Interrupted> {
        let free = block.free_nodes(&self.part.network);
        let open = self.part.lanes_with_free_output(&free);
        let outputs = &self.part.outputs;
        batch.tally.add_lanes(outputs, block, block.used & !open);
        block.used = open;
        // Few runs are near their end after their first stretch.
        if turns < 2 * free.len() as u64 {
            return Ok(());
        }

        let turns_before_proof = TURNS_PER_NODE_BEFORE_PROOF * free.len() as u64;
        for lane in lanes_in(open) {
            let space = batch.spaces.entry(key_of(block, &free, lane)).or_default();
            space.turns_spent += turns;
            if space.proven.is_none()
                && space.turns_spent >= turns_before_proof
                && batch.turns_left > 0
            {
                let proven = self.prove(space_of(block, &free, lane))?;
                let mut cost = turns_before_proof;
                if batch.paid_regions.insert(proven.region.fingerprint) {
                    cost += proven.region.work * TURNS_PER_UNIT;
                }
                batch.turns_left = batch.turns_left.saturating_sub(cost);
                self.budget.spend(cost / TURNS_PER_UNIT)?;
                space.proven = Some(Box::new(proven));
            }
            let Some(proven) = &mut space.proven else {
                continue;
            };
            let state = || -> State {
                let nodes = proven.nodes.iter();
                nodes.map(|&node| block.is_on(node, lane)).collect()
            };
            if let Some(end) = proven.region.end_of(state) {
                proven.arrivals[end] += 1;
                block.used &= !(1 << lane);
            }
        }
        Ok(())
    }

    fn prove(&self, space: PartialState) -> Result<ProvenSpace, Interrupted> {
        let inside = self.part.within(space);
        let region = self.regions.region(&inside, self.budget)?;
        let position_of = |node: &NodeId| self.part.whole_nodes.partition_point(|it| it < node);
        Ok(ProvenSpace {
            nodes: inside.whole_nodes.iter().map(position_of).collect(),
            arrivals: vec![0; region.ends.len()],
            inside,
            region,
        })
    }

    /// Counts the runs as they are a while later. A state after so many turns would favour those in
    /// which flips are frequent, and one after so much time does not.
    fn give_up(
        &self,
        blocks: &[Block],
        tally: &mut Tally,
        random: &mut Random,
    ) -> Result<(), Interrupted> {
        let turns = TURNS_PER_RUN / 16;
        let mut cell = Cell::new(self.tables);
        for block in blocks {
            for lane in lanes_in(block.used) {
                cell.start_at(|node| block.is_on(node, lane));
                let mut time = 0.0;
                for _ in 0..turns {
                    if !cell.has_stopped() {
                        time += cell.take_timed_turn(random).0;
                    }
                }
                cell.pass_time(time, 16 * turns, random);
                tally.add(Pattern::of(&self.part.outputs, |node| cell.is_on(node)), 1);
                tally.unsettled += u64::from(!cell.has_stopped());
            }
            let taken = std::mem::take(&mut cell.turns);
            self.budget.spend(taken / TURNS_PER_UNIT)?;
        }
        Ok(())
    }
}

fn key_of(block: &Block, free: &[u64], lane: u32) -> SpaceKey {
    let mut key = SpaceKey::new();
    for (words, free) in block.words.chunks(32).zip(free.chunks(32)) {
        let mut part = 0;
        for (word, free) in words.iter().zip(free) {
            let value = ((word & !free) >> lane) & 1;
            let is_free = (free >> lane) & 1;
            part = (part << 2) | (is_free << 1) | value;
        }
        key.push(part);
    }
    key
}

fn space_of(block: &Block, free: &[u64], lane: u32) -> PartialState {
    let mut space = Vec::new();
    for (node, free) in free.iter().enumerate() {
        let is_held = (free >> lane) & 1 == 0;
        space.push(is_held.then(|| block.is_on(node, lane)));
    }
    space
}
