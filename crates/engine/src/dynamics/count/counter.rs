//! Counting by branching on a node, propagating, splitting what is left into independent parts, and caching those.

use num_bigint::BigUint;
use num_traits::Zero;
use rustc_hash::FxHashMap;

use super::order::Graph;
use super::residuals::{Residual, Residuals};
use crate::budget::{Budget, Interrupted};
use crate::logic::{FALSE, TRUE, Vertex};
use crate::network::{Network, NodeId, Pins, Subspace};

/// In place of a residual: the rule holds whatever else happens.
const SATISFIED: Residual = u32::MAX;
/// In place of a residual: no rule reads the node, so it takes its rule's value and changes no count.
const UNREAD: Residual = u32::MAX - 1;
const WORK_PER_TURN: u64 = 1 << 16;

/// Nodes, in increasing order, whose open rules read one another and nothing else.
type Part = Vec<u32>;
/// Each open rule of a part: its node, the node's value, and its residual.
type Key = Box<[u64]>;

pub struct Counter<'a> {
    network: &'a Network,
    residuals: Residuals,
    /// By node, what is left of its rule.
    rules: Vec<Residual>,
    values: Vec<Option<bool>>,
    /// The nodes given values, and the rules replaced, oldest first.
    assigned: Vec<u32>,
    replaced: Vec<(u32, Residual)>,
    ranks: Vec<u32>,
    /// An explicit stack, since it can be as deep as the network is large.
    frames: Vec<Frame>,
    cache: FxHashMap<Key, BigUint>,
    cache_bytes: usize,
    stack_bytes: usize,
    max_bytes: usize,
    /// By node, the open rules that read it, as of the last split of its part.
    readers: Vec<u32>,
    /// Working space of `split`, by node.
    leaders: Vec<u32>,
    part_numbers: Vec<u32>,
    work: u64,
}

/// A part that is being counted.
#[derive(Default)]
struct Frame {
    part: Part,
    key: Option<Key>,
    node: u32,
    untried: &'static [bool],
    /// The lengths of `assigned` and `replaced` to return to.
    marks: (usize, usize),
    /// The count of the finished branches.
    sum: BigUint,
    /// The current branch: the product for its finished parts, and the parts still to count.
    product: BigUint,
    pending: Vec<Part>,
}

impl<'a> Counter<'a> {
    pub fn new(
        network: &'a Network,
        pins: &Pins,
        matching: &Subspace,
        max_bytes: usize,
        budget: &Budget,
    ) -> Result<Self, Interrupted> {
        let size = network.len();
        let mut residuals = Residuals::new(size);
        let rule = |node| {
            pins.get(&node).map_or_else(
                || residuals.of_rule(network.rule(node)),
                |&value| value.into(),
            )
        };
        let rules = network.nodes().map(rule).collect();
        let mut counter = Self {
            network,
            residuals,
            rules,
            values: vec![None; size],
            assigned: Vec::new(),
            replaced: Vec::new(),
            ranks: Vec::new(),
            frames: Vec::new(),
            cache: FxHashMap::default(),
            cache_bytes: 0,
            stack_bytes: 0,
            max_bytes,
            readers: vec![0; size],
            leaders: vec![0; size],
            part_numbers: vec![0; size],
            work: 0,
        };
        let all: Part = (0..size as u32).collect();
        let mut root = Frame::default();
        if matching
            .iter()
            .all(|(node, &value)| counter.assign(node.index() as u32, value))
            && all.iter().all(|&node| counter.examine(node))
            && counter.propagate(0)
        {
            (root.product, root.pending) = counter.split(&all);
        }
        let mut graph = Graph::new(size);
        for &node in all.iter().filter(|&&node| counter.is_open(node)) {
            budget.check()?;
            let own = counter.values[node as usize].is_none().then_some(node);
            graph.link_all(&[own.as_slice(), counter.support(node)].concat());
        }
        counter.ranks = graph.ranks(budget)?;
        counter.frames.push(root);
        Ok(counter)
    }

    /// A measure of the time spent so far that is the same in every run.
    pub fn work(&self) -> u64 {
        self.work
    }

    /// Counts for a short while, and returns the result once there is one. If the stack alone outgrows the memory
    /// allowed, there will never be one.
    pub fn advance(&mut self) -> Option<BigUint> {
        let pause_at = self.work + WORK_PER_TURN;
        while self.work < pause_at && self.stack_bytes <= self.max_bytes {
            let mut frame = self.frames.pop().expect("an unfinished count");
            if let Some(part) = frame.pending.pop().filter(|_| !frame.product.is_zero()) {
                self.frames.push(frame);
                self.enter(part);
                continue;
            }
            frame.sum += std::mem::take(&mut frame.product);
            self.undo(frame.marks);
            if let Some(&value) = frame.untried.split_off_first() {
                if self.assign(frame.node, value) && self.propagate(frame.marks.0) {
                    (frame.product, frame.pending) = self.split(&frame.part);
                }
                self.frames.push(frame);
                continue;
            }
            let Some(parent) = self.frames.last_mut() else {
                return Some(frame.sum);
            };
            parent.product *= &frame.sum;
            self.stack_bytes -= 12 * frame.part.len();
            if let Some(key) = frame.key {
                self.cache_bytes += 8 * key.len() + 128;
                self.cache.insert(key, frame.sum);
            }
            if self.cache_bytes + self.residuals.bytes() > self.max_bytes {
                self.forget();
            }
        }
        self.work = self.work.max(pause_at);
        None
    }

    /// Multiplies the current branch by the part's count if that is known, and otherwise starts to count it.
    fn enter(&mut self, part: Part) {
        self.work += part.len() as u64 + 8 + self.residuals.take_work();
        let describe = |&node: &u32| {
            let value = self.values[node as usize].map_or(2, u64::from);
            u64::from(node) << 34 | value << 32 | u64::from(self.rules[node as usize])
        };
        let key: Key = part
            .iter()
            .filter(|&&node| self.is_open(node))
            .map(describe)
            .collect();
        if let Some(count) = self.cache.get(&key) {
            self.frames.last_mut().expect("a parent").product *= count;
            return;
        }
        let node = match *key {
            // Following a lone rule's own order visits each of its vertices once.
            [only] => self.residuals.top(only as Residual).variable,
            _ => {
                let unset = part
                    .iter()
                    .copied()
                    .filter(|&node| self.values[node as usize].is_none());
                // Only a node that two rules share can split the part. Ranks date from the start, when most rules
                // were still open, so present readers adjust them.
                let score = |&node: &u32| {
                    let readers = self.readers[node as usize];
                    (
                        readers > 1 || self.is_open(node),
                        self.ranks[node as usize] + readers,
                    )
                };
                unset.max_by_key(score).expect("an open rule reads a node")
            }
        };
        self.stack_bytes += 12 * part.len();
        let marks = (self.assigned.len(), self.replaced.len());
        self.frames.push(Frame {
            part,
            key: Some(key),
            node,
            untried: &[false, true],
            marks,
            ..Frame::default()
        });
    }

    fn is_open(&self, node: u32) -> bool {
        self.rules[node as usize] < UNREAD
    }

    fn support(&self, node: u32) -> &[u32] {
        self.residuals.support(self.rules[node as usize])
    }

    /// Like `examine` and `propagate`, returns false on a contradiction.
    fn assign(&mut self, node: u32, value: bool) -> bool {
        assign(&mut self.values, &mut self.assigned, node, value)
    }

    fn replace(&mut self, node: u32, rule: Residual) {
        self.replaced.push((
            node,
            std::mem::replace(&mut self.rules[node as usize], rule),
        ));
    }

    /// Draws the consequences of one open rule.
    fn examine(&mut self, node: u32) -> bool {
        let rule = self.rules[node as usize];
        if rule <= TRUE {
            self.replace(node, SATISFIED);
            return self.assign(node, rule == TRUE);
        }
        if self.residuals.top(rule)
            == (Vertex {
                variable: node,
                low: FALSE,
                high: TRUE,
            })
        {
            self.replace(node, SATISFIED);
            return true;
        }
        self.values[node as usize].is_none_or(|result| {
            let mut demands = self.residuals.demands(rule, result);
            demands.all(|(other, value)| assign(&mut self.values, &mut self.assigned, other, value))
        })
    }

    /// Puts the values from `assigned[next]` on into the rules that read them.
    fn propagate(&mut self, mut next: usize) -> bool {
        while let Some(&node) = self.assigned.get(next) {
            next += 1;
            let value = self.values[node as usize] == Some(true);
            let targets = self.network.targets(NodeId::new(node as usize));
            self.work += 2 + targets.len() as u64;
            for target in targets.iter().map(|target| target.index() as u32) {
                if self.is_open(target) {
                    let rule = self
                        .residuals
                        .restrict(self.rules[target as usize], node, value);
                    self.replace(target, rule);
                    if !self.examine(target) {
                        return false;
                    }
                }
            }
            if self.is_open(node) && !self.examine(node) {
                return false;
            }
        }
        true
    }

    fn undo(&mut self, (assigned, replaced): (usize, usize)) {
        self.assigned
            .drain(assigned..)
            .for_each(|node| self.values[node as usize] = None);
        self.replaced
            .drain(replaced..)
            .rev()
            .for_each(|(node, rule)| self.rules[node as usize] = rule);
    }

    /// Returns the number of ways to set the nodes that no rule binds any more, and the remaining parts.
    fn split(&mut self, nodes: &[u32]) -> (BigUint, Vec<Part>) {
        self.drop_unread(nodes);
        nodes
            .iter()
            .for_each(|&node| self.leaders[node as usize] = node);
        for &node in nodes
            .iter()
            .filter(|&&node| self.rules[node as usize] < UNREAD)
        {
            let mut own = leader(&mut self.leaders, node);
            for &other in self.residuals.support(self.rules[node as usize]) {
                let other = leader(&mut self.leaders, other);
                self.leaders[own.max(other) as usize] = own.min(other);
                own = own.min(other);
            }
        }
        let (mut free, mut parts) = (0usize, Vec::<Part>::new());
        for &node in nodes {
            let index = node as usize;
            if self.is_open(node) || self.readers[index] > 0 {
                // A leader is the first node of its part.
                let first = leader(&mut self.leaders, node);
                if first == node {
                    self.part_numbers[index] = parts.len() as u32;
                    parts.push(Vec::with_capacity(nodes.len().min(16)));
                }
                parts[self.part_numbers[first as usize] as usize].push(node);
            } else if self.values[index].is_none() && self.rules[index] == SATISFIED {
                free += 1;
            }
        }
        // Small parts are counted first, since one with no solution spares all the others.
        parts.sort_by_key(|part| !part.len());
        (BigUint::from(1u32) << free, parts)
    }

    /// Drops the rule of each unset node that nothing reads, and leaves the number of readers in `readers`.
    fn drop_unread(&mut self, nodes: &[u32]) {
        nodes
            .iter()
            .for_each(|&node| self.readers[node as usize] = 0);
        for &node in nodes
            .iter()
            .filter(|&&node| self.rules[node as usize] < UNREAD)
        {
            let support = self.residuals.support(self.rules[node as usize]);
            support
                .iter()
                .for_each(|&other| self.readers[other as usize] += 1);
            self.work += 1 + support.len() as u64;
        }
        let mut unread: Vec<u32> = nodes
            .iter()
            .copied()
            .filter(|&node| self.readers[node as usize] == 0)
            .collect();
        while let Some(node) = unread.pop() {
            if self.is_open(node) && self.values[node as usize].is_none() {
                for &other in self.residuals.support(self.rules[node as usize]) {
                    self.readers[other as usize] -= 1;
                    if self.readers[other as usize] == 0 {
                        unread.push(other);
                    }
                }
                self.replace(node, UNREAD);
            }
        }
    }

    /// Empties the cache, and keeps only the residuals still in use.
    fn forget(&mut self) {
        (self.cache, self.cache_bytes) = (FxHashMap::default(), 0);
        self.frames.iter_mut().for_each(|frame| frame.key = None);
        let mut old = std::mem::replace(&mut self.residuals, Residuals::new(self.rules.len()));
        for rule in self
            .rules
            .iter_mut()
            .chain(self.replaced.iter_mut().map(|(_, rule)| rule))
        {
            if *rule < UNREAD {
                *rule = self.residuals.adopt(&mut old, *rule);
            }
        }
    }
}

fn assign(values: &mut [Option<bool>], assigned: &mut Vec<u32>, node: u32, value: bool) -> bool {
    let known = values[node as usize].get_or_insert_with(|| {
        assigned.push(node);
        value
    });
    *known == value
}

/// The representative of a node's set in a union-find forest.
fn leader(leaders: &mut [u32], mut node: u32) -> u32 {
    while leaders[node as usize] != node {
        leaders[node as usize] = leaders[leaders[node as usize] as usize];
        node = leaders[node as usize];
    }
    node
}
