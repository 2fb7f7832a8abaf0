//! Evaluates all rules of up to 32 nodes at once, from the bytes of a state.
//!
//! A rule is on where one of its diagram's paths to true is open, and a path is open if each byte
//! of the state allows it. So a table for each byte has the paths that it allows: a word for the
//! first path of every rule, one for the second, and so on.

use crate::logic::TRUE;
use crate::network::{Network, Rule};

/// A state, or a set of nodes, with a bit for each node.
pub type Bits = u32;
pub const BYTES: usize = size_of::<Bits>();
/// So many words fill a processor's vectors.
const WORDS_PER_GROUP: usize = 8;
/// With more paths in a rule, following each flip to its targets is quicker.
const MOST_PATHS: usize = 48;

type Group = [[[Bits; WORDS_PER_GROUP]; 256]; BYTES];

pub struct PathTable {
    groups: Vec<Group>,
    /// The nodes for which the paths to false are listed, since those are fewer.
    negated: Bits,
}

/// The nodes that a path tests, and those of them that it needs on.
#[derive(Clone, Copy, Default)]
struct Path {
    tested: Bits,
    on: Bits,
}

impl PathTable {
    /// `None` if there are too many nodes or paths.
    pub fn new(network: &Network) -> Option<Self> {
        if network.len() > Bits::BITS as usize {
            return None;
        }
        let mut table = Self {
            groups: Vec::new(),
            negated: 0,
        };
        for node in network.nodes() {
            let rule = network.rule(node);
            let count = |ends| rule.function.fold(ends, |_, low: u64, high| low + high);
            let (to_true, to_false) = (count([0, 1]), count([1, 0]));
            if to_true.min(to_false) > MOST_PATHS as u64 {
                return None;
            }
            let end = to_true <= to_false;
            table.negated |= Bits::from(!end) << node.index();
            let mut paths = Vec::new();
            list_paths(rule, rule.function.root(), end, Path::default(), &mut paths);
            for (position, path) in paths.into_iter().enumerate() {
                table.add(1 << node.index(), position, path);
            }
        }
        Some(table)
    }

    fn add(&mut self, node: Bits, position: usize, path: Path) {
        if position / WORDS_PER_GROUP == self.groups.len() {
            self.groups.push([[[0; WORDS_PER_GROUP]; 256]; BYTES]);
        }
        let group = &mut self.groups[position / WORDS_PER_GROUP];
        for (byte, rows) in group.iter_mut().enumerate() {
            let (tested, on) = (path.tested.to_le_bytes()[byte], path.on.to_le_bytes()[byte]);
            for (value, words) in (0..=u8::MAX).zip(rows) {
                words[position % WORDS_PER_GROUP] |= node * Bits::from(value & tested == on);
            }
        }
    }

    /// The nodes that disagree with their rules.
    #[inline]
    pub fn unstable(&self, state: Bits) -> Bits {
        let bytes = state.to_le_bytes().map(usize::from);
        let mut open = [0; WORDS_PER_GROUP];
        for group in &self.groups {
            for (word, open) in open.iter_mut().enumerate() {
                let mut allowed = Bits::MAX;
                for (rows, byte) in group.iter().zip(bytes) {
                    allowed &= rows[byte][word];
                }
                *open |= allowed;
            }
        }
        let has_open_path = open.iter().fold(0, |all, word| all | word);
        has_open_path ^ self.negated ^ state
    }
}

/// Adds the paths from a vertex to the constant `end`, each after the path `so_far`.
fn list_paths(rule: &Rule, vertex: u32, end: bool, so_far: Path, paths: &mut Vec<Path>) {
    if vertex <= TRUE {
        if (vertex == TRUE) == end {
            paths.push(so_far);
        }
        return;
    }
    let vertex = rule.function.vertices()[vertex as usize];
    let node = 1 << rule.regulators[vertex.variable as usize].index();
    let tested = so_far.tested | node;
    list_paths(rule, vertex.low, end, Path { tested, ..so_far }, paths);
    let on = so_far.on | node;
    list_paths(rule, vertex.high, end, Path { tested, on }, paths);
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::network::testing::random_network;

    #[test]
    fn it_agrees_with_evaluating_every_rule() {
        let mut rng = fastrand::Rng::with_seed(1);
        for size in 17..=32 {
            let network = random_network(&mut rng, size, 6);
            let table = PathTable::new(&network).unwrap();
            for _ in 0..200 {
                let bits = rng.u32(..) >> (32 - size);
                let state: Vec<bool> = (0..size).map(|node| (bits >> node) & 1 == 1).collect();
                let mut unstable = 0;
                for (node, next) in network.step(&state).into_iter().enumerate() {
                    unstable |= Bits::from(next != state[node]) << node;
                }
                assert_eq!(table.unstable(bits), unstable);
            }
        }
    }
}
