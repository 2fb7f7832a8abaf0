//! The order in which the counter branches: the reverse of a min-fill elimination, so that parts split off early.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rustc_hash::FxHashSet;

use crate::budget::{Budget, Interrupted};

/// In a wide rule, a node is linked only to this many before it. Such rules tend to be sums of short products, and
/// linking all their nodes would hide which belong together.
const BAND: usize = 4;
/// Past these, counting by parts is hopeless whatever the order, so the rest is merely sorted by degree.
const MAX_DEGREE: usize = 64;
const MAX_WORK: usize = 1 << 24;

/// Nodes are linked when they meet in a rule.
pub struct Graph {
    neighbours: Vec<FxHashSet<u32>>,
    /// By node, the number of links among its neighbours.
    triangles: Vec<usize>,
    /// By node, the longest chain of eliminated nodes below it.
    heights: Vec<usize>,
    /// Nodes whose cost has changed.
    touched: Vec<u32>,
    is_touched: Vec<bool>,
    work: usize,
}

impl Graph {
    pub fn new(nodes: usize) -> Self {
        Self {
            neighbours: vec![FxHashSet::default(); nodes],
            triangles: vec![0; nodes],
            heights: vec![0; nodes],
            touched: Vec::new(),
            is_touched: vec![false; nodes],
            work: 0,
        }
    }

    pub fn link_all(&mut self, nodes: &[u32]) {
        for (place, &node) in nodes.iter().enumerate() {
            nodes[place.saturating_sub(BAND)..place]
                .iter()
                .for_each(|&earlier| self.link(earlier, node));
        }
    }

    /// By node, a rank. The highest is the first to branch on.
    pub fn ranks(mut self, budget: &Budget) -> Result<Vec<u32>, Interrupted> {
        let mut ranks = vec![0; self.neighbours.len()];
        let mut queue = BinaryHeap::new();
        let mut next_rank = 1;
        while self.work < MAX_WORK {
            budget.check()?;
            while let Some(node) = self.touched.pop() {
                self.is_touched[node as usize] = false;
                queue.push(Reverse((self.cost(node), node)));
            }
            let Some(Reverse((cost, node))) = queue.pop() else {
                break;
            };
            let degree = self.neighbours[node as usize].len();
            if ranks[node as usize] == 0 && cost == self.cost(node) && degree <= MAX_DEGREE {
                ranks[node as usize] = next_rank;
                next_rank += 1;
                self.eliminate(node);
            }
        }
        for (rank, neighbours) in ranks
            .iter_mut()
            .zip(&self.neighbours)
            .filter(|(rank, _)| **rank == 0)
        {
            *rank = next_rank + neighbours.len() as u32;
        }
        Ok(ranks)
    }

    /// The links that eliminating the node would add. Its height counts a little, so that a long chain is halved
    /// again and again instead of being eaten from one end.
    fn cost(&self, node: u32) -> usize {
        let degree = self.neighbours[node as usize].len();
        let fill = degree * degree.saturating_sub(1) / 2 - self.triangles[node as usize];
        4 * fill + self.heights[node as usize]
    }

    fn eliminate(&mut self, node: u32) {
        let clique: Vec<u32> = self.neighbours[node as usize].iter().copied().collect();
        for (place, &neighbour) in clique.iter().enumerate() {
            clique[..place]
                .iter()
                .for_each(|&earlier| self.link(earlier, neighbour));
        }
        for &neighbour in &clique {
            self.touch(neighbour);
            self.neighbours[neighbour as usize].remove(&node);
            self.triangles[neighbour as usize] -= clique.len() - 1;
            self.heights[neighbour as usize] =
                self.heights[neighbour as usize].max(self.heights[node as usize] + 1);
        }
    }

    fn link(&mut self, left: u32, right: u32) {
        if left == right || !self.neighbours[left as usize].insert(right) {
            return;
        }
        self.neighbours[right as usize].insert(left);
        let mut sides = [left, right].map(|node| &self.neighbours[node as usize]);
        sides.sort_by_key(|side| side.len());
        self.work += sides[0].len();
        let mut shared = 0;
        for &common in sides[0].iter().filter(|node| sides[1].contains(node)) {
            shared += 1;
            self.triangles[common as usize] += 1;
            if !std::mem::replace(&mut self.is_touched[common as usize], true) {
                self.touched.push(common);
            }
        }
        for node in [left, right] {
            self.triangles[node as usize] += shared;
            self.touch(node);
        }
    }

    fn touch(&mut self, node: u32) {
        if !std::mem::replace(&mut self.is_touched[node as usize], true) {
            self.touched.push(node);
        }
    }
}
