//! For each node, a table that says whether it disagrees with its rule.
//!
//! A cell keeps each node's place in its table. The bits of a place are the node's regulators, then
//! its own value, then whether it is queued. So a flip changes one bit in the place of each target,
//! and no rule is evaluated.

use crate::logic::{Function, TRUE};
use crate::network::{Network, Rate, Rule};

/// The bit of a place that is set while the node is in the queue.
pub const QUEUED: u32 = 1;
/// The bit of a place that is the node's own value.
pub const ON: u32 = 2;
/// The entries for one row of a truth table, by the two bits above. An entry is 1 if the node
/// should be added to the queue.
type Row = [u8; 4];
const RULE_IS_ON: Row = [1, 0, 0, 0];
const RULE_IS_OFF: Row = [0, 0, 1, 0];
const RULE_IS_UNKNOWN: Row = [1, 0, 1, 0];

/// A rule with more regulators gets no table. Its node is queued whenever a regulator flips, and
/// the rule is evaluated only when the node's turn comes.
const MAX_TABLE_REGULATORS: usize = 12;
/// Nor does any rule once the tables have so many rows, which take 16 MB.
const MAX_ROWS: usize = 1 << 22;
/// Targets come in groups of this size, since a loop of varying length is mispredicted.
pub const GROUP: usize = 4;

pub struct Tables {
    pub entries: Vec<u8>,
    /// By node, its place when all nodes are off. The nodes that pad groups of targets follow.
    pub first_places: Vec<u32>,
    pub nodes: Vec<Node>,
    pub more_targets: Vec<[Target; GROUP]>,
    /// All targets without padding, each with its regulator.
    pub edges: Vec<(u32, Target)>,
    pub rules: Vec<Rule>,
    pub rates: Vec<Rate>,
}

pub struct Node {
    pub targets: [Target; GROUP],
    /// A range of [`Tables::more_targets`].
    pub more_targets: std::ops::Range<u32>,
    pub has_table: bool,
}

#[derive(Clone, Copy)]
pub struct Target {
    pub node: u32,
    /// The bit of the target's place that the regulator sets.
    pub bit: u32,
}

impl Tables {
    pub fn new(network: &Network, rates: &[Rate]) -> Self {
        let size = network.len();
        // The padding nodes share the first row, which never queues them.
        let mut rows: Vec<Row> = vec![[0; 4]];
        let mut first_places = vec![0; size + GROUP];
        let mut have_tables = Vec::with_capacity(size);
        let mut targets: Vec<Vec<Target>> = vec![Vec::new(); size];
        for node in network.nodes() {
            let rule = network.rule(node);
            let arity = rule.regulators.len();
            let has_table = arity <= MAX_TABLE_REGULATORS && rows.len() < MAX_ROWS;
            have_tables.push(has_table);
            let row_count = if has_table { 1 << arity } else { 1 };
            // A table starts at a multiple of its length, so that bits can be flipped in a place.
            let first_row = rows.len().next_multiple_of(row_count);
            rows.resize(first_row + row_count, RULE_IS_UNKNOWN);
            first_places[node.index()] = (first_row * size_of::<Row>()) as u32;
            if has_table {
                fill(
                    &mut rows[first_row..],
                    &rule.function,
                    rule.function.root(),
                    0,
                );
            }
            for (variable, regulator) in rule.regulators.iter().enumerate() {
                let bit = if has_table {
                    ON << (arity - variable)
                } else {
                    0
                };
                let node = node.index() as u32;
                targets[regulator.index()].push(Target { node, bit });
            }
        }

        let mut tables = Self {
            entries: rows.into_flattened(),
            first_places,
            nodes: Vec::with_capacity(size),
            more_targets: Vec::new(),
            edges: Vec::new(),
            rules: network.rules().to_vec(),
            rates: rates.to_vec(),
        };
        for (targets, has_table) in targets.into_iter().zip(have_tables) {
            tables.add_node(targets, has_table);
        }
        tables
    }

    fn add_node(&mut self, mut targets: Vec<Target>, has_table: bool) {
        let regulator = self.nodes.len();
        for &target in &targets {
            self.edges.push((regulator as u32, target));
        }
        while targets.is_empty() || !targets.len().is_multiple_of(GROUP) {
            let node = (self.rules.len() + targets.len() % GROUP) as u32;
            targets.push(Target { node, bit: 0 });
        }
        let (groups, _) = targets.as_chunks::<GROUP>();
        let first = self.more_targets.len() as u32;
        self.more_targets.extend(&groups[1..]);
        self.nodes.push(Node {
            targets: groups[0],
            more_targets: first..self.more_targets.len() as u32,
            has_table,
        });
    }
}

/// Writes the truth table of a diagram over the variables from `variable` on. That one is the
/// highest bit of a row.
fn fill(rows: &mut [Row], function: &Function, diagram: u32, variable: u32) {
    if diagram <= TRUE {
        rows.fill(if diagram == TRUE {
            RULE_IS_ON
        } else {
            RULE_IS_OFF
        });
        return;
    }
    let vertex = function.vertices()[diagram as usize];
    let (low, high) = rows.split_at_mut(rows.len() / 2);
    if vertex.variable == variable {
        fill(low, function, vertex.low, variable + 1);
        fill(high, function, vertex.high, variable + 1);
    } else {
        fill(low, function, diagram, variable + 1);
        high.copy_from_slice(low);
    }
}
