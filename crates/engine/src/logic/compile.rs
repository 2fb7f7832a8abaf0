//! From a formula to its diagram.

use std::cmp::Reverse;

use super::{Builder, FALSE, Formula, Function, Op, TRUE, TooLarge};
use crate::limits;

/// A formula's function, over its variables in an order that keeps the diagram small.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Compiled {
    pub function: Function,
    /// Variable `i` of the function is variable `order[i]` of the formula.
    pub order: Vec<usize>,
}

impl Formula {
    /// Orders variables by first appearance or, where that blows up, by last appearance.
    pub fn compile(&self) -> Result<Compiled, TooLarge> {
        let formula = self.flattened();
        let count = formula.variables().max().map_or(0, |last| last + 1);
        if count > limits::REGULATORS {
            return Err(TooLarge);
        }
        let modest = limits::DIAGRAM_VERTICES.min((1 << 15) + 4 * formula.0.len());
        for max_vertices in [modest, limits::DIAGRAM_VERTICES] {
            for by_last in [false, true] {
                let order = formula.appearance_order(count, by_last);
                let mut levels = vec![0; count];
                for (level, &variable) in order.iter().enumerate() {
                    levels[variable] = level as u32;
                }
                let mut builder = Builder::new(max_vertices);
                if let Ok(root) = builder.formula(&formula, &levels) {
                    return Ok(Compiled {
                        function: builder.finish(root, order.len()),
                        order,
                    });
                }
            }
        }
        Err(TooLarge)
    }

    fn appearance_order(&self, count: usize, by_last: bool) -> Vec<usize> {
        let mut seen = vec![false; count];
        let is_new = |&variable: &usize| !std::mem::replace(&mut seen[variable], true);
        if !by_last {
            return self.variables().filter(is_new).collect();
        }
        let mut order: Vec<usize> = self.variables().rev().filter(is_new).collect();
        order.reverse();
        order
    }
}

impl Builder {
    /// The diagram of a formula whose variable `i` stands at `levels[i]`.
    pub fn formula(&mut self, formula: &Formula, levels: &[u32]) -> Result<u32, TooLarge> {
        let mut stack: Vec<u32> = Vec::new();
        let mut ops = formula.0.iter().copied().peekable();
        while let Some(op) = ops.next() {
            let first = stack.len() - op.operands();
            let operands = &mut stack[first..];
            let diagram = match op {
                Op::Const(value) => value.into(),
                Op::Var(variable) => self.literal(
                    levels[variable as usize],
                    ops.next_if_eq(&Op::Not).is_none(),
                ),
                Op::Not => self.not(operands[0])?,
                Op::And(_) => self.gate(operands, true)?,
                Op::Or(_) => self.gate(operands, false)?,
                Op::Count {
                    at_least, below, ..
                } => self.count(operands, at_least..below)?,
            };
            stack.truncate(first);
            stack.push(diagram);
        }
        Ok(stack[0])
    }

    /// The conjunction or disjunction of all operands, which it overwrites.
    pub fn gate(&mut self, operands: &mut [u32], conjunction: bool) -> Result<u32, TooLarge> {
        let neutral = u32::from(conjunction);
        let join = if conjunction { Self::and } else { Self::or };
        if operands
            .iter()
            .all(|&operand| self.get(operand).low.max(self.get(operand).high) <= TRUE)
        {
            // Literals joined from the last variable upwards add one vertex each.
            operands.sort_unstable_by_key(|&operand| Reverse(self.get(operand).variable));
            return operands.iter().try_fold(neutral, |rest, &literal| {
                let top = self.get(literal);
                if top.variable >= self.get(rest).variable {
                    return join(self, literal, rest);
                }
                let [low, high] =
                    [top.low, top.high].map(|branch| if branch == neutral { rest } else { branch });
                Ok(self.vertex(top.variable, low, high))
            });
        }
        // Joining in pairs keeps most intermediate diagrams small, where a running total is rebuilt for each term.
        let mut width = operands.len();
        while width > 1 {
            for pair in 0..width.div_ceil(2) {
                let right = if 2 * pair + 1 < width {
                    operands[2 * pair + 1]
                } else {
                    neutral
                };
                operands[pair] = join(self, operands[2 * pair], right)?;
            }
            width = width.div_ceil(2);
        }
        Ok(operands[0])
    }

    fn count(&mut self, operands: &[u32], wanted: std::ops::Range<u32>) -> Result<u32, TooLarge> {
        // `given[n]` is the result over the operands still to come when `n` earlier ones are true.
        let mut given: Vec<u32> = (0..=operands.len() as u32)
            .map(|n| if wanted.contains(&n) { TRUE } else { FALSE })
            .collect();
        for (earlier, &operand) in operands.iter().enumerate().rev() {
            for n in 0..=earlier {
                given[n] = self.choose(operand, given[n + 1], given[n])?;
            }
        }
        Ok(given[0])
    }
}
