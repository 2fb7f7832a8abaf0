//! Counting true literals in unary, with clauses only for the counts that are asked for.

use super::{Lit, Solver};

/// A balanced tree of counters (Bailleux and Boufkhad's totalizer).
pub struct Totalizer {
    /// `outputs[i]` is forced true when more than `i` inputs are true.
    outputs: Vec<Lit>,
    inputs: usize,
    halves: Option<Box<[Totalizer; 2]>>,
}

impl Totalizer {
    pub fn new(inputs: &[Lit]) -> Self {
        if inputs.len() <= 1 {
            return Self {
                outputs: inputs.to_vec(),
                inputs: inputs.len(),
                halves: None,
            };
        }
        let (left, right) = inputs.split_at(inputs.len() / 2);
        Self {
            outputs: Vec::new(),
            inputs: inputs.len(),
            halves: Some(Box::new([Self::new(left), Self::new(right)])),
        }
    }

    /// A literal that, when true, allows at most `count` true inputs.
    pub fn at_most(&mut self, solver: &mut Solver, count: usize) -> Lit {
        self.grow(solver, count + 1);
        self.outputs.get(count).map_or(Solver::TRUE, |&more| !more)
    }

    fn grow(&mut self, solver: &mut Solver, outputs: usize) {
        let Some([left, right]) = self.halves.as_deref_mut() else {
            return;
        };
        left.grow(solver, outputs);
        right.grow(solver, outputs);
        let reached = |half: &Totalizer, count: usize| {
            count
                .checked_sub(1)
                .map_or(Solver::TRUE, |at| half.outputs[at])
        };
        for total in self.outputs.len() + 1..=outputs.min(self.inputs) {
            let output = solver.fresh();
            for count in total.saturating_sub(right.inputs)..=total.min(left.inputs) {
                solver.add([
                    !reached(left, count),
                    !reached(right, total - count),
                    output,
                ]);
            }
            self.outputs.push(output);
        }
    }
}
