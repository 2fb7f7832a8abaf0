//! Formulas in postfix order. A flat list is safe to build, walk and drop at any depth of nesting,
//! where a tree would overflow the stack.

/// One step of a formula. An operator takes the values of the subformulas just before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Op {
    Const(bool),
    Var(u32),
    Not,
    /// The conjunction of this many operands.
    And(u32),
    /// The disjunction of this many operands.
    Or(u32),
    /// True when the number of true operands lies in `at_least..below`.
    Count {
        operands: u32,
        at_least: u32,
        below: u32,
    },
}

impl Op {
    pub fn operands(self) -> usize {
        match self {
            Op::Const(_) | Op::Var(_) => 0,
            Op::Not => 1,
            Op::And(operands) | Op::Or(operands) | Op::Count { operands, .. } => operands as usize,
        }
    }

    /// Which gate this step is, if it is one.
    pub fn gate(self) -> Option<Gate> {
        match self {
            Op::And(_) => Some(Gate::And),
            Op::Or(_) => Some(Gate::Or),
            _ => None,
        }
    }
}

/// The two operators that join any number of operands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Gate {
    And,
    Or,
}

impl Gate {
    pub(super) fn with_operands(self, count: usize) -> Op {
        match self {
            Gate::And => Op::And(count as u32),
            Gate::Or => Op::Or(count as u32),
        }
    }
}

/// `A & !B` is `[Var(0), Var(1), Not, And(2)]`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Formula(pub Vec<Op>);

impl Formula {
    /// Computes a value for each step from those of its operands, and returns the last.
    pub fn fold<T>(&self, mut step: impl FnMut(Op, &mut [T]) -> T) -> T {
        let mut stack = Vec::new();
        for &op in &self.0 {
            let first_operand = stack.len() - op.operands();
            let value = step(op, &mut stack[first_operand..]);
            stack.truncate(first_operand);
            stack.push(value);
        }
        stack.pop().expect("a formula has at least one step")
    }

    pub fn evaluate(&self, value: impl Fn(usize) -> bool) -> bool {
        self.fold(|op, operands: &mut [bool]| match op {
            Op::Const(constant) => constant,
            Op::Var(variable) => value(variable as usize),
            Op::Not => !operands[0],
            Op::And(_) => !operands.contains(&false),
            Op::Or(_) => operands.contains(&true),
            Op::Count {
                at_least, below, ..
            } => {
                let true_operands = operands.iter().filter(|&&is_true| is_true).count();
                (at_least..below).contains(&(true_operands as u32))
            }
        })
    }

    /// The variables as they are written, with repeats.
    pub fn variables(&self) -> impl DoubleEndedIterator<Item = usize> {
        self.0.iter().filter_map(|op| match op {
            Op::Var(variable) => Some(*variable as usize),
            _ => None,
        })
    }

    /// For each step, the index of the first step of its subformula.
    pub fn starts(&self) -> Vec<usize> {
        let mut starts: Vec<usize> = Vec::with_capacity(self.0.len());
        for (index, op) in self.0.iter().enumerate() {
            // Each operand ends just before the start of the next.
            let mut start = index;
            for _ in 0..op.operands() {
                start = starts[start - 1];
            }
            starts.push(start);
        }
        starts
    }

    /// The last steps of the operands of one step, from right to left, given [`Self::starts`].
    pub fn operands_of(&self, step: usize, starts: &[usize]) -> impl Iterator<Item = usize> {
        let last_operand = step.checked_sub(1);
        std::iter::successors(last_operand, |&operand| starts[operand].checked_sub(1))
            .take(self.0[step].operands())
    }

    /// The same formula with `A & (B & C)` as one gate, and likewise for `|`.
    pub fn flattened(&self) -> Formula {
        /// An operator whose operands have not all been met yet.
        struct OpenOperator {
            index_in_reversed: usize,
            operands_to_come: usize,
        }

        // Walking backwards meets each operator before its operands.
        let mut reversed: Vec<Op> = Vec::with_capacity(self.0.len());
        let mut open: Vec<OpenOperator> = Vec::new();
        for &op in self.0.iter().rev() {
            while open.last().is_some_and(|last| last.operands_to_come == 0) {
                open.pop();
            }
            if let Some(parent) = open.last_mut() {
                parent.operands_to_come -= 1;
                let parent_op = &mut reversed[parent.index_in_reversed];
                if let Some(gate) = op.gate()
                    && parent_op.gate() == Some(gate)
                {
                    // The parent takes this gate's operands in place of the gate.
                    *parent_op = gate.with_operands(parent_op.operands() + op.operands() - 1);
                    parent.operands_to_come += op.operands();
                    continue;
                }
            }
            if op.operands() > 0 {
                open.push(OpenOperator {
                    index_in_reversed: reversed.len(),
                    operands_to_come: op.operands(),
                });
            }
            reversed.push(op);
        }
        reversed.reverse();
        Formula(reversed)
    }
}
