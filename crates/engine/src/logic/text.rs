//! A formula as BoolNet text.
//!
//! The writer keeps its own stack of what is left to write, since a formula can be nested too
//! deeply for recursion.

use super::formula::{Formula, Op};

impl Formula {
    /// An `&` inside an `|` gets brackets, as modellers write it.
    pub fn text<S: AsRef<str>>(&self, name: impl Fn(usize) -> S) -> String {
        let formula = self.flattened();
        let mut writer = TextWriter {
            starts: formula.starts(),
            pending: vec![Piece::Subformula {
                last_step: formula.0.len() - 1,
                position: Position::Alone,
            }],
            // Room for names of a usual length spares growing the text again and again.
            text: String::with_capacity(8 * formula.0.len()),
            formula,
        };
        while let Some(piece) = writer.pending.pop() {
            match piece {
                Piece::Subformula {
                    last_step,
                    position,
                } => writer.begin_subformula(last_step, position, &name),
                Piece::Text(text) => writer.text.push_str(text),
                Piece::Number(number) => writer.text.push_str(&number.to_string()),
            }
        }
        writer.text
    }
}

/// Something that is still to be written.
enum Piece {
    Subformula {
        last_step: usize,
        position: Position,
    },
    Text(&'static str),
    Number(u32),
}

/// Where a subformula stands, which decides whether a gate needs brackets.
#[derive(Clone, Copy, PartialEq)]
enum Position {
    /// It is the whole formula, or an argument between commas.
    Alone,
    /// It is an operand of `!`, `&` or `|`.
    Operand,
}

struct TextWriter {
    formula: Formula,
    /// See [`Formula::starts`].
    starts: Vec<usize>,
    /// The piece to write next is last.
    pending: Vec<Piece>,
    text: String,
}

impl TextWriter {
    /// Writes what comes before the operands of `step`, and puts the rest on the stack.
    fn begin_subformula<S: AsRef<str>>(
        &mut self,
        step: usize,
        position: Position,
        name: &impl Fn(usize) -> S,
    ) {
        match self.formula.0[step] {
            Op::Const(true) | Op::And(0) => self.text.push('1'),
            Op::Const(false) | Op::Or(0) => self.text.push('0'),
            Op::Var(variable) => self.text.push_str(name(variable as usize).as_ref()),
            // BoolNet cannot read `!!`, so both negations are left out.
            Op::Not if self.formula.0[step - 1] == Op::Not => {
                self.pending.push(Piece::Subformula {
                    last_step: step - 2,
                    position,
                });
            }
            Op::Not => {
                self.text.push('!');
                self.push_operands(step, "", Position::Operand);
            }
            Op::And(_) => self.begin_gate(step, " & ", position),
            Op::Or(_) => self.begin_gate(step, " | ", position),
            Op::Count {
                operands,
                at_least,
                below,
            } => {
                let (opening, bound) = if at_least == 0 {
                    ("sumlt(", below)
                } else if below > operands {
                    ("sumgt(", at_least - 1)
                } else {
                    ("sumis(", at_least)
                };
                self.text.push_str(opening);
                self.pending.push(Piece::Text(")"));
                self.pending.push(Piece::Number(bound));
                self.pending.push(Piece::Text(", "));
                self.push_operands(step, ", ", Position::Alone);
            }
        }
    }

    fn begin_gate(&mut self, step: usize, separator: &'static str, position: Position) {
        if position == Position::Operand && self.formula.0[step].operands() > 1 {
            self.text.push('(');
            self.pending.push(Piece::Text(")"));
        }
        self.push_operands(step, separator, Position::Operand);
    }

    /// The operands go on the stack from right to left, and so are written from left to right.
    fn push_operands(&mut self, step: usize, separator: &'static str, position: Position) {
        for (index, last_step) in self.formula.operands_of(step, &self.starts).enumerate() {
            if index > 0 {
                self.pending.push(Piece::Text(separator));
            }
            self.pending.push(Piece::Subformula {
                last_step,
                position,
            });
        }
    }
}
