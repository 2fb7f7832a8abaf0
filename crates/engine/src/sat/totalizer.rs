//! Counting true literals in unary, with clauses only for the counts that are asked for.

use rustsat::types::Lit;

use super::solver::Solver;

/// A balanced tree of counters (Bailleux and Boufkhad's totalizer).
pub struct Totalizer {
    /// `outputs[i]` is forced true when more than `i` inputs are true.
    outputs: Vec<Lit>,
    input_count: usize,
    /// A counter of at most one input has no halves: that input is its output.
    halves: Option<Box<Halves>>,
}

struct Halves {
    left: Totalizer,
    right: Totalizer,
}

impl Totalizer {
    pub fn new(inputs: &[Lit]) -> Self {
        if inputs.len() <= 1 {
            return Self {
                outputs: inputs.to_vec(),
                input_count: inputs.len(),
                halves: None,
            };
        }
        let (left, right) = inputs.split_at(inputs.len() / 2);
        let halves = Halves {
            left: Self::new(left),
            right: Self::new(right),
        };
        Self {
            outputs: Vec::new(),
            input_count: inputs.len(),
            halves: Some(Box::new(halves)),
        }
    }

    /// A literal that, when true, allows at most `count` true inputs.
    pub fn at_most(&mut self, solver: &mut Solver, count: usize) -> Lit {
        self.add_outputs(solver, count + 1);
        match self.outputs.get(count) {
            Some(&more_than_count) => !more_than_count,
            None => Solver::TRUE,
        }
    }

    /// Adds the outputs, and their clauses, that are missing for counting up to `highest`.
    fn add_outputs(&mut self, solver: &mut Solver, highest: usize) {
        let Some(Halves { left, right }) = self.halves.as_deref_mut() else {
            return;
        };
        left.add_outputs(solver, highest);
        right.add_outputs(solver, highest);
        for total in self.outputs.len() + 1..=highest.min(self.input_count) {
            let output = solver.fresh();
            // Each way to split the total between the halves forces the output.
            let fewest_left = total.saturating_sub(right.input_count);
            for on_left in fewest_left..=total.min(left.input_count) {
                let on_right = total - on_left;
                solver.add([!left.at_least(on_left), !right.at_least(on_right), output]);
            }
            self.outputs.push(output);
        }
    }

    /// The literal that is forced true when at least `count` inputs are. It must exist already.
    fn at_least(&self, count: usize) -> Lit {
        if count == 0 {
            Solver::TRUE
        } else {
            self.outputs[count - 1]
        }
    }
}
