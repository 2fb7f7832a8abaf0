//! Rules as clauses over subspaces, one gate for each vertex of a diagram. A state is a subspace with no free node.

use super::{Search, TRUE};
use crate::logic::Vertex;
use crate::network::Rule;
use crate::sat::Lit;

/// "The node is fixed at 0" and "the node is fixed at 1". They must not both be true; a free node has neither.
pub type Rails = [Lit; 2];

/// The rails of a node that is never free.
pub fn rails_of(on: Lit) -> Rails {
    [!on, on]
}

impl Search {
    /// Makes `result` true exactly when the rule equals `value` all over the subspace. The subspace determines each
    /// variable that this adds, and fixing more nodes can only turn such a variable on.
    pub fn define(&mut self, result: Lit, rule: &Rule, value: bool, space: &[Rails]) {
        let mut holds = if value {
            vec![!TRUE, TRUE]
        } else {
            vec![TRUE, !TRUE]
        };
        let root = rule.function.root() as usize;
        if let Some(&constant) = holds.get(root) {
            return self.equate(result, constant);
        }
        for &Vertex {
            variable,
            low,
            high,
        } in &rule.function.vertices()[2..]
        {
            let [off, on] = space[rule.regulators[variable as usize].index()];
            let (low, high, is_root) = (
                holds[low as usize],
                holds[high as usize],
                holds.len() == root,
            );
            if low.vidx() == TRUE.vidx() && high == !low {
                let rail = if high == TRUE { on } else { off };
                holds.push(rail);
                if is_root {
                    self.equate(result, rail);
                }
                continue;
            }
            let gate = if is_root { result } else { self.fresh() };
            holds.push(gate);
            // The gate is `(on | low) & (off | high)`.
            match (low, high) {
                _ if low == !TRUE => self.conjoin(gate, on, high),
                _ if high == !TRUE => self.conjoin(gate, off, low),
                (TRUE, _) => self.conjoin(!gate, !off, !high),
                (_, TRUE) => self.conjoin(!gate, !on, !low),
                _ => {
                    let forward = [[!gate, on, low], [!gate, off, high], [!gate, low, high]];
                    let backward = [[gate, !on, !high], [gate, !off, !low], [gate, !low, !high]];
                    forward
                        .iter()
                        .chain(&backward)
                        .for_each(|clause| self.add(clause));
                }
            }
        }
    }

    fn conjoin(&mut self, result: Lit, left: Lit, right: Lit) {
        self.add(&[!result, left]);
        self.add(&[!result, right]);
        self.add(&[result, !left, !right]);
    }

    fn equate(&mut self, left: Lit, right: Lit) {
        if left != right {
            self.add(&[!left, right]);
            self.add(&[left, !right]);
        }
    }
}
