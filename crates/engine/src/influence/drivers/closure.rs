//! Percolation that can be extended and undone, and that lets a node be known at both values.
//!
//! A real pin overrides its node's rule, so adding one can undo what others force. Here it only adds a value. That
//! makes the closure monotone, and a superset of what the pins really force.

use super::problem::{Problem, listed};
use crate::budget::Budget;
use crate::influence::Pin;
use crate::network::{Network, NodeId};

/// A set of a node's values.
type Values = u8;
const BOTH: Values = 0b11;

fn only(value: bool) -> Values {
    1 << u8::from(value)
}

#[derive(Clone, Copy, Default)]
struct Entry {
    known: Values,
    /// Values that are never derived.
    barred: Values,
    wanted: Values,
    /// Values that [`Closure::core`] has found to complete the target.
    decisive: Values,
    /// Whether the node's rule is applied while the closure is confined to a region.
    inside: bool,
    queued: bool,
}

pub(super) struct Closure<'a> {
    network: &'a Network,
    entries: Vec<Entry>,
    /// What is known, in the order in which it became so.
    trail: Vec<Pin>,
    /// The number of target values not known.
    missing: usize,
    confined: bool,
}

impl<'a> Closure<'a> {
    /// What the kept pins force. The nodes of `overriding` are not pinned, but never take the other value.
    pub fn new(problem: &Problem<'a>, overriding: &[Pin]) -> Self {
        let barred = Entry {
            barred: BOTH,
            ..Entry::default()
        };
        let mut entries = vec![barred; problem.network.len()];
        problem
            .upstream
            .iter()
            .for_each(|node| entries[node.index()].barred = 0);
        listed(problem.target).for_each(|(node, value)| entries[node.index()].wanted = only(value));
        for (node, value) in listed(problem.target)
            .chain(listed(&problem.kept))
            .chain(overriding.iter().copied())
        {
            entries[node.index()].barred |= only(!value);
        }
        let missing = problem.target.len();
        let mut closure = Self {
            network: problem.network,
            entries,
            trail: Vec::new(),
            missing,
            confined: false,
        };
        listed(&problem.kept).for_each(|pin| closure.learn(pin));
        problem
            .upstream
            .iter()
            .for_each(|&node| closure.apply_rule(node));
        closure.spread(0, 0);
        closure
    }

    pub fn is_complete(&self) -> bool {
        self.missing == 0
    }

    pub fn knows(&self, (node, value): Pin) -> bool {
        self.entries[node.index()].known & only(value) != 0
    }

    /// Adds pins and what follows, but stops once the target is complete.
    pub fn add(&mut self, pins: &[Pin]) {
        let mark = self.mark();
        pins.iter().for_each(|&pin| self.learn(pin));
        self.spread(mark, 0);
    }

    pub fn mark(&self) -> usize {
        self.trail.len()
    }

    pub fn undo(&mut self, mark: usize) {
        for (node, value) in self.trail.drain(mark..) {
            let entry = &mut self.entries[node.index()];
            entry.known &= !only(value);
            self.missing += usize::from(entry.wanted == only(value));
        }
    }

    /// Of pins that complete the target, those that later ones do not imply. This takes one pass.
    pub fn sufficient(&mut self, pins: &[Pin]) -> Vec<Pin> {
        let (mark, mut kept) = (self.mark(), Vec::new());
        for &pin in pins.iter().rev() {
            if !self.is_complete() && !self.knows(pin) {
                self.add(&[pin]);
                kept.push(pin);
            }
        }
        self.undo(mark);
        kept
    }

    /// Of pins that complete the target, a part with none to spare. Earlier pins are the first to go.
    ///
    /// Each pin can cost a cascade through the whole network. Out of time, the rest are only [`Self::sufficient`].
    pub fn needed(&mut self, pins: &[Pin], budget: &Budget) -> Vec<Pin> {
        if pins.len() <= 1 || self.is_complete() || budget.check().is_err() {
            return self.sufficient(pins);
        }
        let ((early, late), mark) = (pins.split_at(pins.len() / 2), self.mark());
        self.add(late);
        let mut needed = self.needed(early, budget);
        self.undo(mark);
        self.add(&needed);
        needed.extend(self.needed(late, budget));
        self.undo(mark);
        needed
    }

    /// Candidates of which one must be added before the target is complete, found near its missing value at `seed`.
    ///
    /// The region upstream of `seed` doubles until part of the target stays missing in it even with all around it
    /// known. Then each candidate inside is added, unless it would complete that part; those left out are the core.
    /// Out of time, the untried ones are left out too, which makes it larger but no less true.
    pub fn core(
        &mut self,
        problem: &Problem,
        seed: NodeId,
        rng: &mut fastrand::Rng,
        budget: &Budget,
    ) -> Vec<Pin> {
        let (mark, mut region, mut inside) = (self.mark(), vec![seed], 0);
        self.entries[seed.index()].queued = true;
        self.confined = true;
        let goal = loop {
            inside = self.widen(&mut region, inside);
            let is_missing = |entry: Entry| entry.wanted & !entry.known != 0;
            let goal = self.missing
                - region
                    .iter()
                    .filter(|node| is_missing(self.entries[node.index()]))
                    .count();
            for &node in &region[inside..] {
                self.open(node).for_each(|pin| self.learn(pin));
            }
            if !self.spread(mark, goal) {
                break goal;
            }
            self.undo(mark);
        };
        let mut core: Vec<Pin> = region[..inside]
            .iter()
            .flat_map(|&node| self.open(node))
            .collect();
        core.retain(|&pin| problem.is_candidate(pin));
        // In a random order most trials soon meet a decisive value, so a long chain costs n log n rather than n^2.
        rng.shuffle(&mut core);
        core.retain(|&(node, value)| {
            if budget.check().is_err() {
                return true;
            }
            let mark = self.mark();
            self.learn((node, value));
            let is_decisive = self.spread(mark, goal);
            if is_decisive {
                self.undo(mark);
                self.entries[node.index()].decisive |= only(value);
            }
            is_decisive
        });
        self.undo(mark);
        self.confined = false;
        for node in region {
            let entry = &mut self.entries[node.index()];
            *entry = Entry {
                decisive: 0,
                inside: false,
                queued: false,
                ..*entry
            };
        }
        core.sort_unstable();
        core
    }

    /// Doubles the part of `region` that is inside, queues its open regulators, and returns its new size.
    fn widen(&mut self, region: &mut Vec<NodeId>, mut inside: usize) -> usize {
        let size = (2 * inside).max(1);
        while inside < size.min(region.len()) {
            self.entries[region[inside].index()].inside = true;
            for &source in &self.network.rule(region[inside]).regulators {
                let entry = &mut self.entries[source.index()];
                if entry.known | entry.barred != BOTH && !std::mem::replace(&mut entry.queued, true)
                {
                    region.push(source);
                }
            }
            inside += 1;
        }
        inside
    }

    /// The values of a node that are neither known nor barred.
    fn open(&self, node: NodeId) -> impl Iterator<Item = Pin> + use<> {
        let Entry { known, barred, .. } = self.entries[node.index()];
        [(node, false), (node, true)]
            .into_iter()
            .filter(move |&(_, value)| (known | barred) & only(value) == 0)
    }

    fn learn(&mut self, (node, value): Pin) {
        let entry = &mut self.entries[node.index()];
        if entry.known & only(value) == 0 {
            entry.known |= only(value);
            self.missing -= usize::from(entry.wanted == only(value));
            self.trail.push((node, value));
        }
    }

    /// Follows the trail from `next` on. Returns true, early, once only `goal` target values are or would be missing.
    fn spread(&mut self, mut next: usize, goal: usize) -> bool {
        while self.missing > goal {
            let Some(&(node, value)) = self.trail.get(next) else {
                return false;
            };
            if self.entries[node.index()].decisive & only(value) != 0 {
                break;
            }
            self.network
                .targets(node)
                .iter()
                .for_each(|&target| self.apply_rule(target));
            next += 1;
        }
        true
    }

    fn apply_rule(&mut self, node: NodeId) {
        let entry = self.entries[node.index()];
        if entry.known | entry.barred == BOTH || (self.confined && !entry.inside) {
            return;
        }
        let rule = self.network.rule(node);
        let derived = rule
            .function
            .fold([only(false), only(true)], |variable, low, high| {
                let known = self.entries[rule.regulators[variable].index()].known;
                (low * (known & 1)) | (high * (known >> 1)) | (low & high)
            });
        self.open(node)
            .filter(|&(_, value)| derived & only(value) != 0)
            .for_each(|pin| self.learn(pin));
    }
}
