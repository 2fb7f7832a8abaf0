//! All rules as one flat list of decision-diagram vertices, and the one loop that evaluates them.

use fastrand::Rng;

use crate::dynamics::Schedule;
use crate::logic::{FALSE, TRUE, Vertex};
use crate::network::{Network, NodeId, Pins, Rule};

/// What a node can hold: a probability, or a three-valued truth.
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
    /// By node. A pinned node has no vertices, and no vertex tests it.
    pinned: Vec<Option<bool>>,
}

impl Program {
    pub fn new(network: &Network, pins: &Pins) -> Self {
        let mut pinned = vec![None; network.len()];
        pins.iter()
            .for_each(|(node, &value)| pinned[node.index()] = Some(value));
        let mut program = Self {
            vertices: Vec::new(),
            bounds: vec![0],
            largest_rule: 0,
            pinned,
        };
        let mut numbers = Vec::new();
        for (node, rule) in network.rules().iter().enumerate() {
            if program.pinned[node].is_none() {
                program.add(rule, &mut numbers);
            }
            program.largest_rule = program
                .largest_rule
                .max(program.vertices.len() - program.bounds[node]);
            program.bounds.push(program.vertices.len());
        }
        program
    }

    /// Appends the vertices of the next node's rule that still matter under the pins.
    fn add(&mut self, rule: &Rule, numbers: &mut Vec<u32>) {
        const UNREACHED: u32 = u32::MAX;
        let (vertices, root) = (rule.function.vertices(), rule.function.root() as usize);
        let tested = |vertex: Vertex| rule.regulators[vertex.variable as usize].index();
        numbers.clear();
        numbers.resize(vertices.len(), UNREACHED);
        numbers[root] = 0;
        for (place, &vertex) in vertices.iter().enumerate().skip(2).rev() {
            for (child, value) in [(vertex.low, false), (vertex.high, true)] {
                if numbers[place] != UNREACHED && self.pinned[tested(vertex)] != Some(!value) {
                    numbers[child as usize] = 0;
                }
            }
        }
        numbers[..2].copy_from_slice(&[FALSE, TRUE]);
        let start = self.vertices.len();
        for (place, &vertex) in vertices.iter().enumerate().skip(2) {
            let (low, high) = (numbers[vertex.low as usize], numbers[vertex.high as usize]);
            numbers[place] = match self.pinned[tested(vertex)] {
                _ if numbers[place] == UNREACHED => continue,
                Some(true) => high,
                Some(false) => low,
                None if low == high => low,
                None => {
                    self.vertices.push(Vertex {
                        variable: tested(vertex) as u32,
                        low,
                        high,
                    });
                    (self.vertices.len() - start + 1) as u32
                }
            };
        }
        if let constant @ (FALSE | TRUE) = numbers[root] {
            self.vertices.push(Vertex {
                variable: self.bounds.len() as u32 - 1,
                low: constant,
                high: constant,
            });
        }
    }

    pub fn nodes(&self) -> usize {
        self.pinned.len()
    }

    pub fn is_pinned(&self, node: usize) -> bool {
        self.pinned[node].is_some()
    }

    /// The nodes that a rule tests, with repeats.
    pub fn tested_by(&self, node: usize) -> impl ExactSizeIterator<Item = usize> {
        self.vertices[self.bounds[node]..self.bounds[node + 1]]
            .iter()
            .map(|vertex| vertex.variable as usize)
    }

    pub fn size(&self) -> usize {
        self.vertices.len()
    }

    /// Working space for [`Self::evaluate`].
    pub fn scratch<V: Copy>(&self, off: V, on: V) -> Vec<V> {
        let mut scratch = vec![off; 2 + self.largest_rule];
        scratch[1] = on;
        scratch
    }

    /// The rule of `node`, given `choose(tested node, low, high)`. On probabilities this is the paper's Eq. 2.
    #[inline(always)]
    pub fn evaluate<'s, V>(
        &self,
        node: usize,
        scratch: &'s mut [V],
        choose: impl Fn(usize, &V, &V) -> V,
    ) -> &'s V {
        let vertices = &self.vertices[self.bounds[node]..self.bounds[node + 1]];
        for (
            index,
            &Vertex {
                variable,
                low,
                high,
            },
        ) in vertices.iter().enumerate()
        {
            scratch[index + 2] = choose(
                variable as usize,
                &scratch[low as usize],
                &scratch[high as usize],
            );
        }
        &scratch[vertices.len() + 1]
    }
}

/// One value per node, stepped along a schedule.
pub(super) struct Run<'a, V> {
    pub state: Vec<V>,
    program: &'a Program,
    schedule: Schedule,
    rng: Rng,
    /// What a synchronous step updates, in the order that suits the processor.
    order: Option<&'a [NodeId]>,
    scratch: Vec<V>,
    block: Vec<(NodeId, V)>,
}

impl<'a, V: Value> Run<'a, V> {
    pub fn new(program: &'a Program, schedule: &Schedule, rng: Rng, start: &[V]) -> Self {
        let state = start
            .iter()
            .zip(&program.pinned)
            .map(|(&value, pin)| pin.map_or(value, V::of))
            .collect();
        let (schedule, scratch) = (schedule.clone(), program.scratch(V::OFF, V::ON));
        Self {
            state,
            program,
            schedule,
            rng,
            order: None,
            scratch,
            block: Vec::new(),
        }
    }

    pub fn in_order(self, order: &'a [NodeId]) -> Self {
        Self {
            order: Some(order),
            ..self
        }
    }

    /// `updated` sees the new values of each block in turn.
    pub fn step(&mut self, mut updated: impl FnMut(&[(NodeId, V)])) {
        self.schedule.draw(&mut self.rng);
        for nodes in self.schedule.blocks() {
            self.block.clear();
            let nodes = self
                .order
                .filter(|_| nodes.len() == self.state.len())
                .unwrap_or(nodes);
            for &node in nodes
                .iter()
                .filter(|node| !self.program.is_pinned(node.index()))
            {
                let choose =
                    |tested: usize, low: &V, high: &V| V::choose(&self.state[tested], low, high);
                self.block.push((
                    node,
                    *self
                        .program
                        .evaluate(node.index(), &mut self.scratch, choose),
                ));
            }
            self.block
                .iter()
                .for_each(|&(node, value)| self.state[node.index()] = value);
            updated(&self.block);
        }
    }
}
