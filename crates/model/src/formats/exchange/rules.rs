//! Rewriting formulas into the plain ones that every tool reads.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use crate::syntax::codes::TOO_LARGE;
use crate::text::{Diagnostic, Span, quoted};
use bnet_engine::logic::{Formula, Function, Op, TooLarge};

/// The same function in `!`, `&` and `|`, with no constant unless it is one.
pub fn plain(formula: &Formula) -> Result<Formula, TooLarge> {
    let formula = without_constants(formula);
    if formula
        .0
        .iter()
        .any(|step| matches!(step, Op::Count { .. }))
    {
        return shortened(&formula);
    }
    Ok(formula)
}

/// The error for the rule of `name` when [`plain`] cannot write it out.
pub fn too_large(span: Span, name: &str) -> Diagnostic {
    let name = quoted(name);
    let message = format!("The rule of {name} is too large to write with `!`, `&` and `|` alone.");
    TOO_LARGE.at(span, message)
}

/// A short formula made from the function alone, so variables without effect are gone.
pub fn shortened(formula: &Formula) -> Result<Formula, TooLarge> {
    let (function, variables) = compiled(formula)?;
    let short = function.short_formula()?;
    Ok(renumbered(&short, |variable| variables[variable]))
}

/// The function of a formula, and the formula's variable for each of the function's.
pub(super) fn compiled(formula: &Formula) -> Result<(Function, Vec<usize>), TooLarge> {
    // Compiling needs variables that are numbered from 0 without gaps.
    let variables: IndexSet<usize, FxBuildHasher> = formula.variables().collect();
    let compact = renumbered(formula, |variable| {
        variables
            .get_index_of(&variable)
            .expect("a variable of the formula")
    });
    let compiled = compact.compile()?;
    let order = compiled.order.iter().map(|&variable| variables[variable]);
    Ok((compiled.function, order.collect()))
}

pub fn renumbered(formula: &Formula, new_number: impl Fn(usize) -> usize) -> Formula {
    let mut result = formula.clone();
    renumber(&mut result, new_number);
    result
}

pub(super) fn renumber(formula: &mut Formula, new_number: impl Fn(usize) -> usize) {
    for step in &mut formula.0 {
        if let Op::Var(variable) = step {
            *variable = new_number(*variable as usize) as u32;
        }
    }
}

/// Removes constants, double negations and needless brackets.
pub fn without_constants(formula: &Formula) -> Formula {
    with_known_values(formula, |_| None)
}

/// Puts in the values of the known variables, and then does as [`without_constants`].
pub fn with_known_values(formula: &Formula, known: impl Fn(usize) -> Option<bool>) -> Formula {
    let mut steps: Vec<Op> = Vec::with_capacity(formula.0.len());
    let whole = formula.fold(|step, operands: &mut [Rewritten]| {
        let start = operands.first().map_or(steps.len(), |first| first.start);
        let counts = OperandCounts::of(operands);
        let constant = match step {
            Op::Var(variable) => known(variable as usize),
            _ => counts.value_of(step),
        };
        if constant.is_some() {
            steps.truncate(start);
        } else {
            push_remainder(&mut steps, step, &counts);
        }
        Rewritten { start, constant }
    });
    match whole.constant {
        Some(value) => Formula(vec![Op::Const(value)]),
        None => Formula(steps).flattened(),
    }
}

/// A subformula that has been rewritten.
struct Rewritten {
    /// Where its steps start in the result.
    start: usize,
    /// Its value if it is constant, in which case it has no steps.
    constant: Option<bool>,
}

/// How many operands of a step are always on, always off, and neither.
#[derive(Default)]
struct OperandCounts {
    on: u32,
    off: u32,
    unknown: u32,
}

impl OperandCounts {
    fn of(operands: &[Rewritten]) -> Self {
        let mut counts = Self::default();
        for operand in operands {
            match operand.constant {
                Some(true) => counts.on += 1,
                Some(false) => counts.off += 1,
                None => counts.unknown += 1,
            }
        }
        counts
    }

    /// The value of `step`, if its constant operands decide it.
    fn value_of(&self, step: Op) -> Option<bool> {
        match step {
            Op::Const(value) => Some(value),
            Op::Var(_) => None,
            Op::And(_) if self.off > 0 => Some(false),
            Op::Or(_) if self.on > 0 => Some(true),
            _ if self.unknown > 0 => None,
            Op::And(_) => Some(true),
            Op::Or(_) => Some(false),
            Op::Not => Some(self.off == 1),
            Op::Count {
                at_least, below, ..
            } => Some((at_least..below).contains(&self.on)),
        }
    }
}

/// Writes what is left of a step that is not constant, once its constant operands are gone.
fn push_remainder(steps: &mut Vec<Op>, step: Op, counts: &OperandCounts) {
    match step {
        Op::Not if steps.last() == Some(&Op::Not) => {
            steps.pop();
        }
        Op::And(_) | Op::Or(_) if counts.unknown == 1 => {}
        Op::And(_) => steps.push(Op::And(counts.unknown)),
        Op::Or(_) => steps.push(Op::Or(counts.unknown)),
        Op::Count {
            at_least, below, ..
        } => steps.push(Op::Count {
            operands: counts.unknown,
            at_least: at_least.saturating_sub(counts.on),
            below: below.saturating_sub(counts.on),
        }),
        Op::Not | Op::Var(_) | Op::Const(_) => steps.push(step),
    }
}

/// How deeply the operators are nested. A name alone has depth 0.
pub fn depth(formula: &Formula) -> usize {
    formula.fold(|_, operands: &mut [usize]| operands.iter().max().map_or(0, |deepest| deepest + 1))
}

/// Writes the steps for "`variable` has this value".
pub(super) fn push_literal(steps: &mut Vec<Op>, variable: usize, value: bool) {
    steps.push(Op::Var(variable as u32));
    if !value {
        steps.push(Op::Not);
    }
}
