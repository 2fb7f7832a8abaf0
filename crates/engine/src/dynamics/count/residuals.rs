//! What is left of rules once some nodes have values. Such a remainder is called a residual.
//!
//! Equal diagrams get one number, so that residuals compare as numbers. Each way of putting in one
//! more value is worked out only once.

use std::ops::Range;

use rustc_hash::FxHashMap;

use crate::logic::{Builder, FALSE, TRUE, Vertex};
use crate::network::Rule;

/// A residual's number. 0 and 1 are the constants, as in a diagram.
pub type Residual = u32;

/// In place of a residual that has not been worked out yet.
const UNKNOWN: Residual = u32::MAX;

/// Roughly the memory that each of these takes, with its share of the hash tables.
const BYTES_PER_VERTEX: usize = 48;
const BYTES_PER_RESIDUAL: usize = 64;
const BYTES_PER_SUPPORT_NODE: usize = 12;

pub struct Residuals {
    /// Its variables are nodes. Each rule keeps its own order of them, which is safe since diagrams
    /// are never combined.
    builder: Builder,
    by_root: FxHashMap<u32, Residual>,
    /// By residual.
    entries: Vec<Entry>,
    /// The nodes that each residual depends on, one residual after another.
    supports: Vec<u32>,
    /// Beside each node in `supports`, and by that node's value, the residual that is then left.
    restrictions: Vec<[Residual; 2]>,
    /// The vertices of the diagram that was walked last.
    walked: Vec<u32>,
    /// By vertex, its place in `walked`. To spare clearing this, an entry counts only if that place
    /// does hold the vertex.
    walked_places: Vec<u32>,
    /// By node, its place in the newest support. An entry counts only likewise.
    support_places: Vec<u32>,
    steps: u64,
}

struct Entry {
    root: u32,
    /// A range of [`Residuals::supports`].
    support: Range<u32>,
    required: RequiredValues,
}

/// The values of nodes without which a diagram cannot give a result. Bit `2i + b` says that the
/// `i`th node of the support must be `b`. A result that cannot be reached requires everything.
#[derive(Clone, Copy, Default)]
struct RequiredValues {
    for_false: u128,
    for_true: u128,
}

impl RequiredValues {
    const OF_FALSE: Self = Self {
        for_false: 0,
        for_true: u128::MAX,
    };
    const OF_TRUE: Self = Self {
        for_false: u128::MAX,
        for_true: 0,
    };

    /// A vertex requires what both ways through it require. `place` is that of its node.
    fn of_vertex(place: u32, low: Self, high: Self) -> Self {
        let is_off = 1u128.unbounded_shl(2 * place);
        let is_on = is_off << 1;
        Self {
            for_false: (low.for_false | is_off) & (high.for_false | is_on),
            for_true: (low.for_true | is_off) & (high.for_true | is_on),
        }
    }
}

impl Residuals {
    pub fn new(nodes: usize) -> Self {
        let mut residuals = Self {
            builder: Builder::unlimited(),
            by_root: FxHashMap::default(),
            entries: Vec::new(),
            supports: Vec::new(),
            restrictions: Vec::new(),
            walked: Vec::new(),
            walked_places: vec![FALSE, TRUE],
            support_places: vec![0; nodes],
            steps: 0,
        };
        for root in [FALSE, TRUE] {
            residuals.by_root.insert(root, root);
            residuals.entries.push(Entry {
                root,
                support: 0..0,
                required: RequiredValues::default(),
            });
        }
        residuals
    }

    /// The whole rule as a residual.
    pub fn of_rule(&mut self, rule: &Rule) -> Residual {
        let root = rule.function.fold([FALSE, TRUE], |variable, low, high| {
            let node = rule.regulators[variable].index() as u32;
            self.builder.vertex(node, low, high)
        });
        self.of_root(root)
    }

    /// Copies a residual from another store.
    pub fn copy_from(&mut self, other: &mut Residuals, residual: Residual) -> Residual {
        if residual <= TRUE {
            return residual;
        }
        other.walk(other.entries[residual as usize].root);
        let root = other.fold_walked([FALSE, TRUE], |_, _, vertex, low, high| {
            self.builder.vertex(vertex.variable, low, high)
        });
        self.of_root(root)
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

    /// Nodes with the values without which the residual cannot equal `result`. Only the first 64
    /// nodes of its support are looked at.
    pub fn required_values(
        &self,
        residual: Residual,
        result: bool,
    ) -> impl Iterator<Item = (u32, bool)> {
        let support = self.support(residual);
        let required = self.entries[residual as usize].required;
        let mut bits = if result {
            required.for_true
        } else {
            required.for_false
        };
        std::iter::from_fn(move || {
            if bits == 0 {
                return None;
            }
            let lowest_bit = bits.trailing_zeros() as usize;
            bits &= bits - 1;
            Some((support[lowest_bit / 2], lowest_bit % 2 == 1))
        })
    }

    /// What is left of the residual once the node has this value.
    pub fn restrict(&mut self, residual: Residual, node: u32, value: bool) -> Residual {
        let Some(place) = self
            .support(residual)
            .iter()
            .position(|&other| other == node)
        else {
            return residual;
        };
        let entry = &self.entries[residual as usize];
        let index = entry.support.start as usize + place;
        if self.restrictions[index][usize::from(value)] == UNKNOWN {
            let root = self.restrict_diagram(entry.root, node, value);
            self.restrictions[index][usize::from(value)] = self.of_root(root);
        }
        self.restrictions[index][usize::from(value)]
    }

    /// An estimate of the memory in use.
    pub fn bytes(&self) -> usize {
        BYTES_PER_VERTEX * self.walked_places.len()
            + BYTES_PER_RESIDUAL * self.entries.len()
            + BYTES_PER_SUPPORT_NODE * self.supports.len()
    }

    /// The vertices visited since the last call.
    pub fn take_steps(&mut self) -> u64 {
        std::mem::take(&mut self.steps)
    }

    fn restrict_diagram(&mut self, root: u32, node: u32, value: bool) -> u32 {
        let top = self.builder.get(root);
        if top.variable == node {
            return if value { top.high } else { top.low };
        }
        self.walk(root);
        self.fold_walked([FALSE, TRUE], |store, number, vertex, low, high| {
            if vertex.variable == node {
                return if value { high } else { low };
            }
            if low == vertex.low && high == vertex.high {
                // Nothing below has changed, which spares a look-up.
                return number;
            }
            store.builder.vertex(vertex.variable, low, high)
        })
    }

    /// The residual of a diagram. It is added if it is new.
    fn of_root(&mut self, root: u32) -> Residual {
        if let Some(&known) = self.by_root.get(&root) {
            return known;
        }
        self.walk(root);
        let support = self.push_support_of_walked();
        let constants = [RequiredValues::OF_FALSE, RequiredValues::OF_TRUE];
        let required = self.fold_walked(constants, |store, _, vertex, low, high| {
            RequiredValues::of_vertex(store.support_places[vertex.variable as usize], low, high)
        });
        self.restrictions.resize(self.supports.len(), [UNKNOWN; 2]);
        let residual = self.entries.len() as Residual;
        self.entries.push(Entry {
            root,
            support,
            required,
        });
        self.by_root.insert(root, residual);
        residual
    }

    /// Adds the distinct nodes of the last walk to `supports`, and returns where they stand.
    fn push_support_of_walked(&mut self) -> Range<u32> {
        let start = self.supports.len();
        for &number in self.walked[2..].iter().rev() {
            let node = self.builder.get(number).variable;
            let place = &mut self.support_places[node as usize];
            if self.supports.get(start + *place as usize) != Some(&node) {
                *place = (self.supports.len() - start) as u32;
                self.supports.push(node);
            }
        }
        start as u32..self.supports.len() as u32
    }

    /// Computes a value for each vertex of the last walk, and returns the root's. `step` gets this
    /// store, the vertex's number, the vertex, and the values of its low and its high branch.
    fn fold_walked<T: Copy>(
        &mut self,
        constants: [T; 2],
        mut step: impl FnMut(&mut Self, u32, Vertex, T, T) -> T,
    ) -> T {
        let mut values = Vec::with_capacity(self.walked.len());
        values.extend(constants);
        for place in 2..self.walked.len() {
            let number = self.walked[place];
            let vertex = self.builder.get(number);
            let low = values[self.walked_places[vertex.low as usize] as usize];
            let high = values[self.walked_places[vertex.high as usize] as usize];
            values.push(step(self, number, vertex, low, high));
        }
        values[values.len() - 1]
    }

    /// Lists the two constants and then the vertices from `root` down, each after its branches.
    /// The root must not be a constant.
    fn walk(&mut self, root: u32) {
        // A vertex has a higher number than its branches, so this makes room for all.
        if self.walked_places.len() <= root as usize {
            self.walked_places.resize(root as usize + 1, 0);
        }
        self.walked.clear();
        self.walked.extend([FALSE, TRUE]);
        self.visit(root);
        self.steps += self.walked.len() as u64;
    }

    fn visit(&mut self, number: u32) {
        let place = self.walked_places[number as usize] as usize;
        if self.walked.get(place) == Some(&number) {
            return;
        }
        let vertex = self.builder.get(number);
        self.visit(vertex.low);
        self.visit(vertex.high);
        self.walked_places[number as usize] = self.walked.len() as u32;
        self.walked.push(number);
    }
}
