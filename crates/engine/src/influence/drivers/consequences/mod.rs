//! What follows from a set of pins: percolation that can be extended and undone.
//!
//! A real pin overrides its node's rule, so adding one can undo what others force. Here a pin only
//! adds a value, and a node may be known at both values. So more pins always give more
//! consequences, and these include all that the pins really force. Pins whose consequences miss the
//! target therefore fail, and so does every subset of them.
//!
//! Adding or undoing pins takes time in proportion to the part of the network that they reach.

mod cores;

use super::problem::DriverProblem;
use crate::budget::Budget;
use crate::influence::pin::{NodeValue, Pin, entries};
use crate::network::{Network, NodeId};

/// A set of one node's values. Bit 0 stands for off, and bit 1 for on.
type ValueSet = u8;
const NEITHER: ValueSet = 0b00;
const BOTH: ValueSet = 0b11;

fn only(value: bool) -> ValueSet {
    1 << u8::from(value)
}

#[derive(Clone, Copy, Default)]
struct NodeFacts {
    known: ValueSet,
    /// The values that are never derived from the node's rule.
    barred: ValueSet,
    /// The node's value in the target, if it has one.
    wanted: ValueSet,
    /// The values that are in the core being built. See [`Consequences::find_core`].
    in_core: ValueSet,
    /// Whether the node is in the region in which a core is sought.
    is_in_region: bool,
    /// Whether the node is in that region or on its border.
    is_listed: bool,
}

impl NodeFacts {
    /// The values that are neither known nor barred.
    fn open(self) -> ValueSet {
        BOTH & !(self.known | self.barred)
    }
}

pub(super) struct Consequences<'a> {
    network: &'a Network,
    /// By node.
    facts: Vec<NodeFacts>,
    /// The known values, in the order in which they became known.
    trail: Vec<NodeValue>,
    /// The number of target values that are not known.
    missing: usize,
    /// While a core is sought, only the rules in its region are applied.
    is_confined_to_region: bool,
    /// The rules evaluated since [`Self::take_work`] was last called.
    work: u64,
}

/// A point to which [`Consequences::undo_to`] can return: the length of the trail at that time.
#[derive(Clone, Copy)]
pub(super) struct Checkpoint(usize);

impl<'a> Consequences<'a> {
    /// The consequences of the kept pins.
    pub fn new(problem: &DriverProblem<'a>) -> Self {
        Self::with_overrides(problem, &[])
    }

    /// Like [`Self::new`], but the nodes of `overriding` never take the other value. Those pins
    /// are not added.
    pub fn with_overrides(problem: &DriverProblem<'a>, overriding: &[Pin]) -> Self {
        // Nodes that cannot affect the target are left out, by barring both of their values.
        let left_out = NodeFacts {
            barred: BOTH,
            ..NodeFacts::default()
        };
        let mut facts = vec![left_out; problem.network.len()];
        for node in &problem.upstream {
            facts[node.index()].barred = NEITHER;
        }
        for (node, value) in entries(problem.target) {
            facts[node.index()].wanted = only(value);
            facts[node.index()].barred |= only(!value);
        }
        for (node, value) in entries(&problem.kept).chain(overriding.iter().copied()) {
            facts[node.index()].barred |= only(!value);
        }

        let mut consequences = Self {
            network: problem.network,
            facts,
            trail: Vec::new(),
            missing: problem.target.len(),
            is_confined_to_region: false,
            work: 0,
        };
        for pin in entries(&problem.kept) {
            consequences.record(pin);
        }
        for &node in &problem.upstream {
            consequences.apply_rule(node);
        }
        consequences.propagate(Checkpoint(0), 0);
        consequences
    }

    pub fn include_target(&self) -> bool {
        self.missing == 0
    }

    pub fn include(&self, (node, value): NodeValue) -> bool {
        self.facts[node.index()].known & only(value) != NEITHER
    }

    /// Adds pins and what follows from them, but stops once the whole target is known.
    pub fn add(&mut self, pins: &[Pin]) {
        let start = self.checkpoint();
        for &pin in pins {
            self.record(pin);
        }
        self.propagate(start, 0);
    }

    pub fn checkpoint(&self) -> Checkpoint {
        Checkpoint(self.trail.len())
    }

    pub fn undo_to(&mut self, checkpoint: Checkpoint) {
        for (node, value) in self.trail.drain(checkpoint.0..) {
            let facts = &mut self.facts[node.index()];
            facts.known &= !only(value);
            self.missing += usize::from(facts.wanted == only(value));
        }
    }

    /// Out of pins that give the target, those that do not follow from later ones. This takes only
    /// one pass, but may leave pins to spare.
    pub fn without_implied_pins(&mut self, pins: &[Pin]) -> Vec<Pin> {
        let start = self.checkpoint();
        let mut kept = Vec::new();
        for &pin in pins.iter().rev() {
            if !self.include_target() && !self.include(pin) {
                self.add(&[pin]);
                kept.push(pin);
            }
        }
        self.undo_to(start);
        kept
    }

    /// Out of pins that give the target, a part with none to spare. Earlier pins go first.
    ///
    /// Each pin can cost a cascade through the whole network. So once the budget has ended, the
    /// rest are only thinned out by [`Self::without_implied_pins`].
    pub fn without_spare_pins(&mut self, pins: &[Pin], budget: &Budget) -> Vec<Pin> {
        if pins.len() <= 1 || self.include_target() || budget.spend(self.take_work()).is_err() {
            return self.without_implied_pins(pins);
        }
        let start = self.checkpoint();
        let (early, late) = pins.split_at(pins.len() / 2);

        self.add(late);
        let mut needed = self.without_spare_pins(early, budget);
        self.undo_to(start);

        self.add(&needed);
        needed.extend(self.without_spare_pins(late, budget));
        self.undo_to(start);
        needed
    }

    /// The work that has not been counted against a budget yet.
    fn take_work(&mut self) -> u64 {
        std::mem::take(&mut self.work)
    }

    /// Makes a value known, without following its consequences.
    fn record(&mut self, (node, value): NodeValue) {
        let facts = &mut self.facts[node.index()];
        if facts.known & only(value) == NEITHER {
            facts.known |= only(value);
            self.missing -= usize::from(facts.wanted == only(value));
            self.trail.push((node, value));
        }
    }

    #[inline(always)]
    fn record_all(&mut self, node: NodeId, values: ValueSet) {
        if values & only(false) != NEITHER {
            self.record((node, false));
        }
        if values & only(true) != NEITHER {
            self.record((node, true));
        }
    }

    /// Follows the consequences of the values recorded since `start`. Returns true, and stops
    /// there, as soon as it is clear that at most `allowed_missing` target values stay missing.
    fn propagate(&mut self, start: Checkpoint, allowed_missing: usize) -> bool {
        let mut next = start.0;
        while self.missing > allowed_missing {
            let Some(&(node, value)) = self.trail.get(next) else {
                return false;
            };
            // A value of the core has already been followed, and found to be enough.
            if self.facts[node.index()].in_core & only(value) != NEITHER {
                return true;
            }
            for &regulated in self.network.targets(node) {
                self.apply_rule(regulated);
            }
            next += 1;
        }
        true
    }

    /// Records each value that the node's rule takes whatever its unknown regulators are.
    fn apply_rule(&mut self, node: NodeId) {
        let facts = self.facts[node.index()];
        if facts.open() == NEITHER || (self.is_confined_to_region && !facts.is_in_region) {
            return;
        }
        self.work += 1;
        let rule = self.network.rule(node);
        let constants = [only(false), only(true)];
        let derived = rule.function.fold(constants, |variable, low, high| {
            let known = self.facts[rule.regulators[variable].index()].known;
            // Multiplying by a bit keeps or drops a branch without a jump.
            let if_known_off = low * (known & 1);
            let if_known_on = high * (known >> 1);
            let either_way = low & high;
            if_known_off | if_known_on | either_way
        });
        self.record_all(node, derived & facts.open());
    }
}
