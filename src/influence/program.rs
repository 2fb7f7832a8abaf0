//! All rules as one flat list of decision-diagram vertices, and the one loop that evaluates them.

use fastrand::Rng;

use crate::dynamics::Schedule;
use crate::logic::Vertex;
use crate::network::{Network, NodeId, Pins};

/// What a node can hold: a probability, a three-valued truth, or many of either side by side.
pub(super) trait Value: Copy + PartialEq + Send + Sync {
    const OFF: Self;
    const ON: Self;

    /// The value of "if `test` then `high` else `low`", for a test independent of both branches.
    fn choose(test: &Self, low: &Self, high: &Self) -> Self;

    fn of(value: bool) -> Self {
        if value { Self::ON } else { Self::OFF }
    }
}

impl Value for f64 {
    const OFF: Self = 0.0;
    const ON: Self = 1.0;

    /// Not fused, so that every processor gives the same bits.
    #[inline(always)]
    fn choose(test: &Self, low: &Self, high: &Self) -> Self {
        low + test * (high - low)
    }
}

impl Value for Option<bool> {
    const OFF: Self = Some(false);
    const ON: Self = Some(true);

    #[inline(always)]
    fn choose(test: &Self, low: &Self, high: &Self) -> Self {
        match test {
            Some(true) => *high,
            Some(false) => *low,
            None => low.filter(|_| low == high),
        }
    }
}

pub(super) struct Program {
    /// Variables are node indices. Children are numbered within their rule, from the two constants on.
    vertices: Vec<Vertex>,
    /// Node `i` has `vertices[bounds[i]..bounds[i + 1]]`, which end with its root.
    bounds: Vec<usize>,
    largest_rule: usize,
}

impl Program {
    pub fn new(network: &Network) -> Self {
        let mut program = Self { vertices: Vec::new(), bounds: vec![0], largest_rule: 1 };
        for (node, rule) in network.rules().iter().enumerate() {
            let inner = &rule.function.vertices()[2..];
            let global = |vertex: &Vertex| rule.regulators[vertex.variable as usize].index() as u32;
            program.vertices.extend(inner.iter().map(|vertex| Vertex { variable: global(vertex), ..*vertex }));
            if inner.is_empty() {
                let constant = rule.function.root();
                program.vertices.push(Vertex { variable: node as u32, low: constant, high: constant });
            }
            program.bounds.push(program.vertices.len());
            program.largest_rule = program.largest_rule.max(inner.len());
        }
        program
    }

    pub fn size(&self) -> usize {
        self.vertices.len()
    }

    /// Working space for [`Self::evaluate`].
    pub fn scratch<V: Value>(&self) -> Vec<V> {
        let mut scratch = vec![V::OFF; 2 + self.largest_rule];
        scratch[1] = V::ON;
        scratch
    }

    /// The rule of `node`, given the value of each node by index. On probabilities this is the paper's Eq. 2.
    #[inline(always)]
    pub fn evaluate<V: Value>(&self, node: usize, read: impl Fn(usize) -> V, scratch: &mut [V]) -> V {
        let mut value = V::OFF;
        for (index, vertex) in self.vertices[self.bounds[node]..self.bounds[node + 1]].iter().enumerate() {
            let (low, high) = (&scratch[vertex.low as usize], &scratch[vertex.high as usize]);
            value = V::choose(&read(vertex.variable as usize), low, high);
            scratch[index + 2] = value;
        }
        value
    }
}

/// One value per node, stepped along a schedule.
pub(super) struct Run<'a, V> {
    pub state: Vec<V>,
    program: &'a Program,
    schedule: Schedule,
    rng: Rng,
    pinned: Vec<bool>,
    scratch: Vec<V>,
    block: Vec<(NodeId, V)>,
}

impl<'a, V: Value> Run<'a, V> {
    pub fn new(program: &'a Program, schedule: &Schedule, rng: Rng, mut state: Vec<V>, pins: &Pins) -> Self {
        let mut pinned = vec![false; state.len()];
        for (node, &value) in pins {
            (state[node.index()], pinned[node.index()]) = (V::of(value), true);
        }
        Self { state, program, schedule: schedule.clone(), rng, pinned, scratch: program.scratch(), block: Vec::new() }
    }

    /// `updated` sees the new values of each block in turn.
    pub fn step(&mut self, mut updated: impl FnMut(&[(NodeId, V)])) {
        self.schedule.draw(&mut self.rng);
        for nodes in self.schedule.blocks() {
            self.block.clear();
            for &node in nodes.iter().filter(|node| !self.pinned[node.index()]) {
                let value = self.program.evaluate(node.index(), |source| self.state[source], &mut self.scratch);
                self.block.push((node, value));
            }
            self.block.iter().for_each(|&(node, value)| self.state[node.index()] = value);
            updated(&self.block);
        }
    }
}
