//! Tells which arguments of `maj`, `sumgt`, `sumlt` and `sumis` BoolNet takes for repeats.
//!
//! It compares their trees. So brackets do not count, two negations cancel, and `all(A, B)` is
//! `A & B`, but `B & A` is another argument. Each distinct tree gets a number, which makes a
//! comparison cheap however deeply the calls are nested.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::calls::Builtin;
use bnet_engine::logic::Op;

/// An operand. Two are equal just if their trees are.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Tree {
    number: usize,
    is_negated: bool,
}

#[derive(PartialEq, Eq, Hash)]
enum Root {
    Step(Op),
    /// Two calls can make the same step, as `maj(A, B, C)` and `sumgt(A, B, C, 1)` do.
    Threshold(Builtin, Option<u32>),
}

/// Follows the steps of a formula as they are written.
#[derive(Default)]
pub(super) struct ArgumentTrees {
    known: IndexSet<(Root, Vec<Tree>), FxBuildHasher>,
    /// The operands that no operator has taken yet.
    operands: Vec<Tree>,
}

impl ArgumentTrees {
    pub fn add_step(&mut self, step: Op) {
        if step == Op::Not {
            let last = self.operands.last_mut().expect("an operand");
            last.is_negated = !last.is_negated;
            return;
        }
        let operands = self.take_operands(step);
        self.add(Root::Step(step), operands);
    }

    /// Adds the step that ends a call.
    pub fn add_call(&mut self, builtin: Builtin, bound: Option<u32>, step: Op) {
        // BoolNet drops repeats from `all` and `any` too, which matters only to their trees.
        let distinct: IndexSet<Tree, FxBuildHasher> =
            self.take_operands(step).into_iter().collect();
        let root = match builtin {
            Builtin::All => Root::Step(Op::And(distinct.len() as u32)),
            Builtin::Any => Root::Step(Op::Or(distinct.len() as u32)),
            _ => Root::Threshold(builtin, bound),
        };
        self.add(root, distinct.into_iter().collect());
    }

    /// The operand that was finished last.
    pub fn last(&self) -> Tree {
        self.operands[self.operands.len() - 1]
    }

    pub fn drop_last(&mut self) {
        self.operands.pop();
    }

    fn take_operands(&mut self, step: Op) -> Vec<Tree> {
        let first = self.operands.len() - step.operands();
        self.operands.split_off(first)
    }

    fn add(&mut self, root: Root, operands: Vec<Tree>) {
        let (number, _) = self.known.insert_full((root, operands));
        self.operands.push(Tree {
            number,
            is_negated: false,
        });
    }
}
