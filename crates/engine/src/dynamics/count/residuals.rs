//! What is left of rules once some nodes have values. Equal diagrams get one number, and each step is remembered.

use std::ops::Range;

use rustc_hash::FxHashMap;

use crate::logic::{Builder, FALSE, TRUE, Vertex};
use crate::network::Rule;

/// Residuals 0 and 1 are the constants, as in a diagram.
pub type Residual = u32;

const UNKNOWN: u32 = u32::MAX;

pub struct Residuals {
    /// Its variables are nodes. Each rule keeps its own order, which is safe since diagrams are never combined.
    builder: Builder,
    by_root: FxHashMap<u32, Residual>,
    entries: Vec<Entry>,
    supports: Vec<u32>,
    /// Beside each node in `supports`, the residuals with that node at 0 and at 1.
    cofactors: Vec<[Residual; 2]>,
    /// By vertex, its place in `walked`; stale unless that place holds the vertex.
    places: Vec<u32>,
    walked: Vec<u32>,
    /// By node, its place in the newest support; stale likewise.
    support_places: Vec<u32>,
    work: u64,
}

struct Entry {
    root: u32,
    support: Range<u32>,
    /// For results 0 and 1, the values that they demand: bit `2i + b` says that the `i`th node must be `b`.
    demands: [u128; 2],
}

impl Residuals {
    pub fn new(nodes: usize) -> Self {
        Self {
            builder: Builder::unlimited(),
            by_root: [(FALSE, FALSE), (TRUE, TRUE)].into_iter().collect(),
            entries: [FALSE, TRUE]
                .map(|root| Entry {
                    root,
                    support: 0..0,
                    demands: [0; 2],
                })
                .into(),
            supports: Vec::new(),
            cofactors: Vec::new(),
            places: vec![FALSE, TRUE],
            walked: Vec::new(),
            support_places: vec![0; nodes],
            work: 0,
        }
    }

    pub fn of_rule(&mut self, rule: &Rule) -> Residual {
        let vertex = |variable: usize, low, high| {
            self.builder
                .vertex(rule.regulators[variable].index() as u32, low, high)
        };
        let root = rule.function.fold([FALSE, TRUE], vertex);
        self.intern(root)
    }

    /// Copies a residual from another store.
    pub fn adopt(&mut self, other: &mut Residuals, residual: Residual) -> Residual {
        if residual <= TRUE {
            return residual;
        }
        other.walk(other.entries[residual as usize].root);
        let root = other.fold([FALSE, TRUE], |_, _, vertex, low, high| {
            self.builder.vertex(vertex.variable, low, high)
        });
        self.intern(root)
    }

    /// The nodes that the residual depends on, roughly from the top of its diagram down.
    pub fn support(&self, residual: Residual) -> &[u32] {
        let Range { start, end } = self.entries[residual as usize].support;
        &self.supports[start as usize..end as usize]
    }

    /// The node that the diagram tests first, and its branches.
    pub fn top(&self, residual: Residual) -> Vertex {
        self.builder.get(self.entries[residual as usize].root)
    }

    /// Values of nodes without which the residual cannot equal `result`. Only its first 64 nodes are looked at.
    pub fn demands(&self, residual: Residual, result: bool) -> impl Iterator<Item = (u32, bool)> {
        let (support, mut bits) = (
            self.support(residual),
            self.entries[residual as usize].demands[usize::from(result)],
        );
        std::iter::from_fn(move || {
            let bit = (bits != 0).then(|| bits.trailing_zeros() as usize)?;
            bits &= bits - 1;
            Some((support[bit / 2], bit % 2 == 1))
        })
    }

    pub fn restrict(&mut self, residual: Residual, node: u32, value: bool) -> Residual {
        let Some(place) = self
            .support(residual)
            .iter()
            .position(|&other| other == node)
        else {
            return residual;
        };
        let entry = &self.entries[residual as usize];
        let slot = entry.support.start as usize + place;
        if self.cofactors[slot][usize::from(value)] == UNKNOWN {
            let root = self.cofactor(entry.root, node, value);
            self.cofactors[slot][usize::from(value)] = self.intern(root);
        }
        self.cofactors[slot][usize::from(value)]
    }

    pub fn bytes(&self) -> usize {
        48 * self.places.len() + 64 * self.entries.len() + 12 * self.supports.len()
    }

    /// The vertices visited since the last call.
    pub fn take_work(&mut self) -> u64 {
        std::mem::take(&mut self.work)
    }

    fn cofactor(&mut self, root: u32, node: u32, value: bool) -> u32 {
        let (low, high) = self.builder.cofactors(root, node);
        if low != high {
            return if value { high } else { low };
        }
        self.walk(root);
        self.fold([FALSE, TRUE], |store, at, vertex, low, high| {
            match vertex.variable == node {
                true if value => high,
                true => low,
                false if (low, high) == (vertex.low, vertex.high) => at,
                false => store.builder.vertex(vertex.variable, low, high),
            }
        })
    }

    fn intern(&mut self, root: u32) -> Residual {
        if let Some(&known) = self.by_root.get(&root) {
            return known;
        }
        self.walk(root);
        let start = self.supports.len();
        for node in self.walked[2..]
            .iter()
            .rev()
            .map(|&at| self.builder.get(at).variable)
        {
            let place = &mut self.support_places[node as usize];
            if self.supports.get(start + *place as usize) != Some(&node) {
                *place = (self.supports.len() - start) as u32;
                self.supports.push(node);
            }
        }
        // A result that cannot be reached demands everything.
        let demands = self.fold(
            [[0, u128::MAX], [u128::MAX, 0]],
            |store, _, vertex, low, high| {
                let off = 1u128.unbounded_shl(2 * store.support_places[vertex.variable as usize]);
                [0, 1].map(|result| (low[result] | off) & (high[result] | off << 1))
            },
        );
        self.cofactors.resize(self.supports.len(), [UNKNOWN; 2]);
        self.entries.push(Entry {
            root,
            support: start as u32..self.supports.len() as u32,
            demands,
        });
        let residual = self.entries.len() as Residual - 1;
        self.by_root.insert(root, residual);
        residual
    }

    /// Computes a value for each vertex of the last walk from those of its branches, and returns the root's.
    fn fold<T: Copy>(
        &mut self,
        constants: [T; 2],
        mut step: impl FnMut(&mut Self, u32, Vertex, T, T) -> T,
    ) -> T {
        let mut values = Vec::with_capacity(self.walked.len());
        values.extend(constants);
        for place in 2..self.walked.len() {
            let at = self.walked[place];
            let vertex = self.builder.get(at);
            let [low, high] = [vertex.low, vertex.high]
                .map(|branch| values[self.places[branch as usize] as usize]);
            values.push(step(self, at, vertex, low, high));
        }
        values[values.len() - 1]
    }

    /// Lists the constants and then the vertices under `root`, which is not a constant, each after its branches.
    fn walk(&mut self, root: u32) {
        // A vertex has a higher number than its branches.
        self.places
            .resize(self.places.len().max(root as usize + 1), 0);
        self.walked.clear();
        self.walked.extend([FALSE, TRUE]);
        self.visit(root);
        self.work += self.walked.len() as u64;
    }

    fn visit(&mut self, at: u32) {
        if self.walked.get(self.places[at as usize] as usize) != Some(&at) {
            let Vertex { low, high, .. } = self.builder.get(at);
            self.visit(low);
            self.visit(high);
            self.places[at as usize] = self.walked.len() as u32;
            self.walked.push(at);
        }
    }
}
