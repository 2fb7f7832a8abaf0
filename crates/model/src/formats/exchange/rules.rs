//! Rewriting formulas into the plain ones that every tool reads.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use bnet_engine::logic::{Formula, Op, TooLarge};

/// The same function in `!`, `&` and `|`, with no constant unless it is one.
pub fn plain(formula: &Formula) -> Result<Formula, TooLarge> {
    let formula = folded(formula, |_| None);
    if formula.0.iter().any(|op| matches!(op, Op::Count { .. })) {
        shortened(&formula)
    } else {
        Ok(formula)
    }
}

/// A short formula made from the function alone, so names without effect are gone.
pub fn shortened(formula: &Formula) -> Result<Formula, TooLarge> {
    let variables: IndexSet<usize, FxBuildHasher> = formula.variables().collect();
    let compiled = renumbered(formula, |variable| {
        variables.get_index_of(&variable).expect("collected")
    })
    .compile()?;
    Ok(renumbered(
        &compiled.function.short_formula()?,
        |variable| variables[compiled.order[variable]],
    ))
}

pub fn renumbered(formula: &Formula, number: impl Fn(usize) -> usize) -> Formula {
    let renumber = |&op: &Op| {
        if let Op::Var(variable) = op {
            Op::Var(number(variable as usize) as u32)
        } else {
            op
        }
    };
    Formula(formula.0.iter().map(renumber).collect())
}

/// Puts in the known values, and removes constants, double negations and needless brackets.
pub fn folded(formula: &Formula, known: impl Fn(usize) -> Option<bool>) -> Formula {
    let mut ops: Vec<Op> = Vec::with_capacity(formula.0.len());
    // For each subformula: where it starts in `ops`, and its value if it is constant. A constant leaves no steps.
    let (_, constant) = formula.fold(|op, operands: &mut [(usize, Option<bool>)]| {
        let start = operands.first().map_or(ops.len(), |&(start, _)| start);
        let count = |value: Option<bool>| {
            operands.iter().filter(|operand| operand.1 == value).count() as u32
        };
        let (on, off, open) = (count(Some(true)), count(Some(false)), count(None));
        let (constant, step) = match op {
            Op::Const(value) => (Some(value), None),
            Op::Var(variable) => (known(variable as usize), Some(op)),
            Op::Not if open == 0 => (Some(off == 1), None),
            Op::Not => (
                None,
                ops.pop_if(|last| *last == Op::Not).is_none().then_some(op),
            ),
            Op::And(_) if off > 0 || open == 0 => (Some(off == 0), None),
            Op::Or(_) if on > 0 || open == 0 => (Some(on > 0), None),
            Op::And(_) => (None, (open > 1).then_some(Op::And(open))),
            Op::Or(_) => (None, (open > 1).then_some(Op::Or(open))),
            Op::Count {
                at_least, below, ..
            } if open == 0 => (Some((at_least..below).contains(&on)), None),
            Op::Count {
                at_least, below, ..
            } => {
                let [at_least, below] = [at_least, below].map(|bound| bound.saturating_sub(on));
                (
                    None,
                    Some(Op::Count {
                        operands: open,
                        at_least,
                        below,
                    }),
                )
            }
        };
        match constant {
            Some(_) => ops.truncate(start),
            None => ops.extend(step),
        }
        (start, constant)
    });
    constant.map_or_else(
        || Formula(ops).flattened(),
        |value| Formula(vec![Op::Const(value)]),
    )
}

/// The gates open at once, at the most.
pub fn depth(formula: &Formula) -> usize {
    formula.fold(|_, operands: &mut [usize]| operands.iter().max().map_or(0, |deepest| deepest + 1))
}

pub(super) fn literal(variable: usize, positive: bool) -> impl Iterator<Item = Op> {
    [Op::Var(variable as u32)]
        .into_iter()
        .chain((!positive).then_some(Op::Not))
}
