//! Formulas in postfix order. A flat list is safe to build, walk and drop at any depth.

/// One step of a formula. A gate takes the values of the subformulas just before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Op {
    Const(bool),
    Var(u32),
    Not,
    And(u32),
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
}

/// `A & !B` is `[Var(0), Var(1), Not, And(2)]`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Formula(pub Vec<Op>);

impl Formula {
    /// Computes a value for each step from those of its operands, and returns the last.
    pub fn fold<T>(&self, mut step: impl FnMut(Op, &mut [T]) -> T) -> T {
        let mut stack = Vec::new();
        for &op in &self.0 {
            let first = stack.len() - op.operands();
            let value = step(op, &mut stack[first..]);
            stack.truncate(first);
            stack.push(value);
        }
        stack.pop().expect("a formula has at least one step")
    }

    pub fn evaluate(&self, value: impl Fn(usize) -> bool) -> bool {
        self.fold(|op, operands: &mut [bool]| match op {
            Op::Const(constant) => constant,
            Op::Var(variable) => value(variable as usize),
            Op::Not => !operands[0],
            Op::And(_) => operands.iter().all(|&on| on),
            Op::Or(_) => operands.iter().any(|&on| on),
            Op::Count {
                at_least, below, ..
            } => (at_least..below).contains(&(operands.iter().filter(|&&on| on).count() as u32)),
        })
    }

    /// The variables as they are written, with repeats.
    pub fn variables(&self) -> impl DoubleEndedIterator<Item = usize> {
        self.0.iter().filter_map(|op| {
            if let Op::Var(variable) = op {
                Some(*variable as usize)
            } else {
                None
            }
        })
    }

    /// For each step, the index of the first step of its subformula.
    pub fn starts(&self) -> Vec<usize> {
        let mut starts = Vec::with_capacity(self.0.len());
        self.fold(|_, operands: &mut [usize]| {
            let start = operands.first().copied().unwrap_or(starts.len());
            starts.push(start);
            start
        });
        starts
    }

    /// The last steps of the operands of step `gate`, from right to left.
    pub fn operands_of(&self, gate: usize, starts: &[usize]) -> impl Iterator<Item = usize> {
        std::iter::successors(gate.checked_sub(1), |&operand| {
            starts[operand].checked_sub(1)
        })
        .take(self.0[gate].operands())
    }

    /// The same formula with `A & (B & C)` as one gate, and likewise for `|`.
    pub fn flattened(&self) -> Formula {
        let mut kept: Vec<Op> = Vec::with_capacity(self.0.len());
        // Walking backwards meets each gate before its operands: (its place in `kept`, operands still to come).
        let mut open: Vec<(usize, usize)> = Vec::new();
        for &op in self.0.iter().rev() {
            while open.pop_if(|(_, waiting)| *waiting == 0).is_some() {}
            if let Some((parent, waiting)) = open.last_mut() {
                *waiting -= 1;
                if let (Op::And(outer), Op::And(inner)) | (Op::Or(outer), Op::Or(inner)) =
                    (&mut kept[*parent], op)
                {
                    *outer = *outer + inner - 1;
                    *waiting += inner as usize;
                    continue;
                }
            }
            if op.operands() > 0 {
                open.push((kept.len(), op.operands()));
            }
            kept.push(op);
        }
        kept.reverse();
        Formula(kept)
    }

    /// BoolNet text. An `&` inside an `|` gets brackets, as modellers write it.
    pub fn text<S: AsRef<str>>(&self, name: impl Fn(usize) -> S) -> String {
        enum Piece {
            Step { index: usize, bracketed: bool },
            Text(&'static str),
            Number(u32),
        }
        let formula = self.flattened();
        let starts = formula.starts();
        let mut text = String::new();
        let mut pending = vec![Piece::Step {
            index: formula.0.len() - 1,
            bracketed: false,
        }];
        while let Some(piece) = pending.pop() {
            let (index, bracketed) = match piece {
                Piece::Step { index, bracketed } => (index, bracketed),
                Piece::Text(piece) => {
                    text.push_str(piece);
                    continue;
                }
                Piece::Number(number) => {
                    text.push_str(&number.to_string());
                    continue;
                }
            };
            let op = formula.0[index];
            let mut separator = ", ";
            match op {
                Op::Const(true) | Op::And(0) => text.push('1'),
                Op::Const(false) | Op::Or(0) => text.push('0'),
                Op::Var(variable) => text.push_str(name(variable as usize).as_ref()),
                // BoolNet cannot read `!!`.
                Op::Not if formula.0[index - 1] == Op::Not => {
                    pending.push(Piece::Step {
                        index: index - 2,
                        bracketed,
                    });
                    continue;
                }
                Op::Not => text.push('!'),
                Op::And(operands) | Op::Or(operands) => {
                    separator = if matches!(op, Op::And(_)) {
                        " & "
                    } else {
                        " | "
                    };
                    if bracketed && operands > 1 {
                        text.push('(');
                        pending.push(Piece::Text(")"));
                    }
                }
                Op::Count {
                    operands,
                    at_least,
                    below,
                } => {
                    let (function, bound) = match at_least {
                        0 => ("sumlt(", below),
                        _ if below > operands => ("sumgt(", at_least - 1),
                        _ => ("sumis(", at_least),
                    };
                    text.push_str(function);
                    pending.extend([Piece::Text(")"), Piece::Number(bound), Piece::Text(", ")]);
                }
            }
            for (position, operand) in formula.operands_of(index, &starts).enumerate() {
                if position > 0 {
                    pending.push(Piece::Text(separator));
                }
                pending.push(Piece::Step {
                    index: operand,
                    bracketed: !matches!(op, Op::Count { .. }),
                });
            }
        }
        text
    }
}
