//! The signed edges that rules may use, and where a treatment can have an effect along them.

use crate::budget::{Budget, Interrupted};
use crate::calibration::problem::Condition;
use crate::logic::{Direction, Effect, Sign};
use crate::network::{Edge, NodeId};

#[derive(Clone, Debug)]
pub struct Prior {
    /// By node, the edges that leave it.
    outgoing: Vec<Vec<Edge>>,
}

/// By node, the ways in which it may differ between two conditions.
pub(super) struct Reach(Vec<Effect>);

impl Reach {
    pub fn contains(&self, node: NodeId, direction: Direction) -> bool {
        match direction {
            Direction::Raises => self.0[node.index()].raises,
            Direction::Lowers => self.0[node.index()].lowers,
        }
    }

    fn insert(&mut self, node: NodeId, direction: Direction) {
        match direction {
            Direction::Raises => self.0[node.index()].raises = true,
            Direction::Lowers => self.0[node.index()].lowers = true,
        }
    }
}

pub(super) fn opposite(direction: Direction) -> Direction {
    match direction {
        Direction::Raises => Direction::Lowers,
        Direction::Lowers => Direction::Raises,
    }
}

impl Prior {
    /// An edge without a sign may act either way.
    pub fn new(node_count: usize, edges: impl IntoIterator<Item = Edge>) -> Self {
        let mut outgoing = vec![Vec::new(); node_count];
        for edge in edges {
            outgoing[edge.source.index()].push(edge);
        }
        Self { outgoing }
    }

    pub(super) fn has_edge(&self, source: NodeId, target: NodeId) -> bool {
        let edges = &self.outgoing[source.index()];
        edges.iter().any(|edge| edge.target == target)
    }

    pub(super) fn edges_into(&self, target: NodeId) -> impl Iterator<Item = &Edge> {
        let edges = self.outgoing.iter().flatten();
        edges.filter(move |edge| edge.target == target)
    }

    /// Follows the edges from the nodes that the two conditions hold differently.
    pub(super) fn reach(
        &self,
        control: &Condition,
        treated: &Condition,
        budget: &Budget,
    ) -> Result<Reach, Interrupted> {
        budget.spend(self.outgoing.len() as u64)?;
        let (before, after) = (control.clamps(), treated.clamps());
        let mut pending = Vec::new();
        for &node in before.keys().chain(after.keys()) {
            // A node that only one of them holds may have either value in the other.
            let (old, new) = (before.get(&node).copied(), after.get(&node).copied());
            if old != Some(true) && new != Some(false) {
                pending.push((node, Direction::Raises));
            }
            if old != Some(false) && new != Some(true) {
                pending.push((node, Direction::Lowers));
            }
        }
        let mut reach = Reach(vec![Effect::default(); self.outgoing.len()]);
        while let Some((node, direction)) = pending.pop() {
            if reach.contains(node, direction) {
                continue;
            }
            reach.insert(node, direction);
            for edge in &self.outgoing[node.index()] {
                if before.contains_key(&edge.target) || after.contains_key(&edge.target) {
                    continue;
                }
                if edge.sign != Sign::Inhibits {
                    pending.push((edge.target, direction));
                }
                if edge.sign != Sign::Activates {
                    pending.push((edge.target, opposite(direction)));
                }
            }
        }
        Ok(reach)
    }
}
