//! Many sets of extra pins at once, as departures from one recorded run.
//!
//! Each set has a lane. A rule is evaluated only while one of its regulators differs from the record in some lane,
//! so the cost follows the reach of the pins rather than the size of the network.

use std::hint::select_unpredictable;

use fearless_simd::Simd;
use smallvec::{SmallVec, smallvec};

use super::Pin;
use super::lanes::Lanes;
use super::program::{Program, Run, Value};
use crate::budget::{Budget, Interrupted};
use crate::network::NodeId;

/// Who reads whom in a program.
pub(super) struct Wiring {
    /// By node, itself and the nodes whose rules test it.
    readers: Vec<SmallVec<[u32; 6]>>,
    /// The nodes that are not pinned, depth first. Pins on neighbours in this order reach much the same nodes, so
    /// they are cheaper to try together.
    pub walk: Vec<NodeId>,
    /// The same nodes by the size of their rules. Updating them in this order makes each loop's end predictable.
    pub by_size: Vec<NodeId>,
}

impl Wiring {
    pub fn new(program: &Program) -> Self {
        let nodes = 0..program.nodes() as u32;
        let mut readers: Vec<SmallVec<[u32; 6]>> =
            nodes.clone().map(|node| smallvec![node]).collect();
        for node in nodes.clone() {
            for source in program.tested_by(node as usize) {
                if source != node as usize && readers[source].last() != Some(&node) {
                    readers[source].push(node);
                }
            }
        }
        let mut is_visited: Vec<bool> = (0..program.nodes())
            .map(|node| program.is_pinned(node))
            .collect();
        let (mut pending, mut walk) = (Vec::from_iter(nodes), Vec::new());
        while let Some(node) = pending.pop() {
            if !std::mem::replace(&mut is_visited[node as usize], true) {
                walk.push(NodeId::new(node as usize));
                pending.extend(&readers[node as usize]);
            }
        }
        let mut by_size = walk.clone();
        by_size.sort_by_key(|node| program.tested_by(node.index()).len());
        Self {
            readers,
            walk,
            by_size,
        }
    }
}

/// Every update of one run.
pub(super) struct Record<V> {
    first: Vec<V>,
    updates: Vec<(NodeId, V)>,
    block_sizes: Vec<u32>,
    pub last: Vec<V>,
}

impl<V: Value> Record<V> {
    pub fn new(mut run: Run<V>, steps: usize, budget: &Budget) -> Result<Self, Interrupted> {
        let (first, mut updates, mut block_sizes) = (run.state.clone(), Vec::new(), Vec::new());
        for _ in 0..steps {
            budget.check()?;
            run.step(|block| {
                updates.extend_from_slice(block);
                block_sizes.extend((!block.is_empty()).then_some(block.len() as u32));
            });
        }
        Ok(Self {
            first,
            updates,
            block_sizes,
            last: run.state,
        })
    }
}

/// The slot of a node that equals the record in every lane.
const AS_RECORDED: u32 = 0;

pub(super) struct Replay<'a, L: Lanes> {
    wiring: &'a Wiring,
    program: &'a Program,
    /// By node, its value in the record at this point, or off while it departs.
    recorded: Vec<L::One>,
    /// By node, where `departures` holds its lanes.
    slots: Vec<u32>,
    /// Two slots per node, so that a block can write one while it reads the other. They follow [`AS_RECORDED`].
    departures: Vec<L>,
    /// By node, the number of departing nodes among itself and its regulators. A held node always departs.
    reasons: Vec<u32>,
    /// By node, the lanes that hold it at 0 and at 1.
    held: Vec<[u64; 2]>,
    /// The updates of this block that need evaluating: their places in it, and then the slots that they went to.
    due: Vec<(u32, u32)>,
    scratch: Vec<L>,
}

impl<'a, L: Lanes> Replay<'a, L> {
    pub fn new(program: &'a Program, wiring: &'a Wiring) -> Self {
        let size = program.nodes();
        Self {
            wiring,
            program,
            recorded: vec![Value::OFF; size],
            slots: vec![AS_RECORDED; size],
            departures: vec![L::ABSENT; 2 * size + 1],
            reasons: vec![0; size],
            held: vec![[0; 2]; size],
            due: vec![(0, 0); size],
            scratch: program.scratch(L::splat(Value::OFF), L::splat(Value::ON)),
        }
    }

    /// Runs the record again with at most `L::WIDTH` sets of pins, none on a node that the program pins.
    #[inline(always)]
    pub fn run(&mut self, simd: impl Simd, record: &Record<L::One>, sets: &[impl AsRef<[Pin]>]) {
        self.start(record, sets);
        let mut updates = &record.updates[..];
        for &size in &record.block_sizes {
            let block;
            (block, updates) = updates.split_at(size as usize);
            let count = list_due(block, &self.reasons, &mut self.due);
            for turn in 0..count {
                let (node, recorded) = block[self.due[turn].0 as usize];
                self.due[turn].1 = self.update(simd, node, recorded);
            }
            let recorded = &mut self.recorded[..];
            block
                .iter()
                .for_each(|&(node, value)| recorded[node.index()] = value);
            for turn in 0..count {
                let (place, slot) = self.due[turn];
                self.place(block[place as usize].0, slot);
            }
        }
        sets.iter()
            .flat_map(AsRef::as_ref)
            .for_each(|(node, _)| self.held[node.index()] = [0; 2]);
    }

    /// The lanes of a node, if any differs from the record.
    #[inline(always)]
    pub fn departure(&self, node: usize) -> Option<&L> {
        (self.slots[node] != AS_RECORDED).then(|| &self.departures[self.slots[node] as usize])
    }

    fn start(&mut self, record: &Record<L::One>, sets: &[impl AsRef<[Pin]>]) {
        self.recorded.copy_from_slice(&record.first);
        self.slots.fill(AS_RECORDED);
        self.reasons.fill(0);
        for (lane, set) in sets.iter().enumerate() {
            set.as_ref().iter().for_each(|&(node, value)| {
                self.held[node.index()][usize::from(value)] |= 1 << lane
            });
        }
        for &(node, _) in sets.iter().flat_map(AsRef::as_ref) {
            let index = node.index();
            if self.slots[index] == AS_RECORDED {
                let slot = 2 * index + 1;
                self.departures[slot] = L::splat(record.first[index]);
                self.departures[slot].hold(self.held[index][0], self.held[index][1]);
                self.place(node, slot as u32);
            }
        }
    }

    /// Evaluates a rule, and returns the slot of the result.
    #[inline(always)]
    fn update(&mut self, simd: impl Simd, node: NodeId, recorded: L::One) -> u32 {
        let index = node.index();
        let (slots, departures, record) =
            (&self.slots[..], &self.departures[..], &self.recorded[..]);
        let value = self.program.evaluate(
            index,
            &mut self.scratch,
            #[inline(always)]
            |tested, low, high| {
                L::choose(
                    simd,
                    &departures[slots[tested] as usize],
                    record[tested],
                    low,
                    high,
                )
            },
        );
        let spare = 2 * index + 1 + (self.slots[index] as usize & 1);
        let [off, on] = self.held[index];
        self.departures[spare] = *value;
        let departs = (off | on != 0) | !value.all_equal(simd, recorded);
        if off | on != 0 {
            self.departures[spare].hold(off, on);
        }
        select_unpredictable(departs, spare as u32, AS_RECORDED)
    }

    #[inline(always)]
    fn place(&mut self, node: NodeId, slot: u32) {
        let before = std::mem::replace(&mut self.slots[node.index()], slot);
        let recorded = &mut self.recorded[node.index()];
        *recorded = select_unpredictable(slot == AS_RECORDED, *recorded, Value::OFF);
        let change = i32::from(before == AS_RECORDED) - i32::from(slot == AS_RECORDED);
        if change != 0 {
            for &reader in self.wiring.readers[node.index()].as_slice() {
                self.reasons[reader as usize] =
                    self.reasons[reader as usize].wrapping_add_signed(change);
            }
        }
    }
}

/// Lists the places of the updates that need evaluating, without a branch on each, and returns their number.
fn list_due<V>(block: &[(NodeId, V)], reasons: &[u32], due: &mut [(u32, u32)]) -> usize {
    let mut count = 0;
    for (place, (node, _)) in (0..).zip(block) {
        due[count].0 = place;
        count += usize::from(reasons[node.index()] > 0);
    }
    count
}
