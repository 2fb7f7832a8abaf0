//! Many sets of extra pins at once, as departures from one recorded run.
//!
//! Each set has a lane. A rule is evaluated only while one of its regulators differs from the record in some lane,
//! so the cost follows the reach of the pins rather than the size of the network.

use super::Pin;
use super::lanes::Lanes;
use super::program::{Program, Run, Value};
use crate::budget::{Budget, Interrupted};
use crate::network::{Network, NodeId};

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
        Ok(Self { first, updates, block_sizes, last: run.state })
    }
}

/// The slot of a node that equals the record in every lane.
const AS_RECORDED: u32 = u32::MAX;

pub(super) struct Replay<'a, L: Lanes> {
    network: &'a Network,
    program: &'a Program,
    /// By node, its value in the record at this point.
    recorded: Vec<L::One>,
    /// By node, where `departures` holds its lanes.
    slots: Vec<u32>,
    /// Two slots per node, so that a block can write one while it reads the other.
    departures: Vec<L>,
    /// By node, the number of departing nodes among itself and its regulators. A held node always departs.
    reasons: Vec<u32>,
    /// By node, the lanes that hold it at 0 and at 1.
    held: Vec<[u64; 2]>,
    moves: Vec<(NodeId, u32)>,
    scratch: Vec<L>,
}

impl<'a, L: Lanes> Replay<'a, L> {
    pub fn new(network: &'a Network, program: &'a Program) -> Self {
        let size = network.len();
        Self {
            network,
            program,
            recorded: vec![Value::OFF; size],
            slots: vec![AS_RECORDED; size],
            departures: vec![L::OFF; 2 * size],
            reasons: vec![0; size],
            held: vec![[0; 2]; size],
            moves: Vec::new(),
            scratch: program.scratch(),
        }
    }

    /// Runs the record again with at most `L::WIDTH` sets of pins, which win over the record's own.
    #[inline(always)]
    pub fn run(&mut self, record: &Record<L::One>, sets: &[impl AsRef<[Pin]>]) {
        self.start(record, sets);
        let mut updates = &record.updates[..];
        for &size in &record.block_sizes {
            let block;
            (block, updates) = updates.split_at(size as usize);
            for &(node, recorded) in block {
                if self.reasons[node.index()] > 0 {
                    self.update(node, recorded);
                }
            }
            for &(node, recorded) in block {
                self.recorded[node.index()] = recorded;
            }
            while let Some((node, slot)) = self.moves.pop() {
                self.place(node, slot);
            }
        }
        sets.iter().flat_map(AsRef::as_ref).for_each(|(node, _)| self.held[node.index()] = [0; 2]);
    }

    /// The lanes of a node, if any differs from the record.
    #[inline(always)]
    pub fn departure(&self, node: usize) -> Option<&L> {
        self.departures.get(self.slots[node] as usize)
    }

    fn start(&mut self, record: &Record<L::One>, sets: &[impl AsRef<[Pin]>]) {
        self.recorded.copy_from_slice(&record.first);
        self.slots.fill(AS_RECORDED);
        self.reasons.fill(0);
        for (lane, set) in sets.iter().enumerate() {
            set.as_ref().iter().for_each(|&(node, value)| self.held[node.index()][usize::from(value)] |= 1 << lane);
        }
        for &(node, _) in sets.iter().flat_map(AsRef::as_ref) {
            let index = node.index();
            if self.slots[index] == AS_RECORDED {
                self.departures[2 * index] = L::splat(record.first[index]);
                self.departures[2 * index].hold(self.held[index][0], self.held[index][1]);
                self.place(node, 2 * index as u32);
            }
        }
    }

    #[inline(always)]
    fn update(&mut self, node: NodeId, recorded: L::One) {
        let index = node.index();
        let (slots, departures, record) = (&self.slots[..], &self.departures[..], &self.recorded[..]);
        let value = self.program.evaluate(
            index,
            #[inline(always)]
            |source| match departures.get(slots[source] as usize) {
                Some(lanes) => *lanes,
                None => L::splat(record[source]),
            },
            &mut self.scratch,
        );
        let spare = 2 * index + usize::from(self.slots[index] as usize == 2 * index);
        let [off, on] = self.held[index];
        self.departures[spare] = value;
        let departs = off | on != 0 || !value.all_equal(recorded);
        if off | on != 0 {
            self.departures[spare].hold(off, on);
        }
        self.moves.push((node, if departs { spare as u32 } else { AS_RECORDED }));
    }

    #[inline(always)]
    fn place(&mut self, node: NodeId, slot: u32) {
        let before = std::mem::replace(&mut self.slots[node.index()], slot);
        let change = i32::from(before == AS_RECORDED) - i32::from(slot == AS_RECORDED);
        if change != 0 {
            for reader in self.network.targets(node).iter().chain([&node]) {
                self.reasons[reader.index()] = self.reasons[reader.index()].wrapping_add_signed(change);
            }
        }
    }
}
