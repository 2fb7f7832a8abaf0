//! `A & B & A`.

use std::hash::{BuildHasher, Hash, Hasher};

use rustc_hash::FxBuildHasher;

use super::{LONGEST_REWRITTEN, RuleText};
use crate::text::{Code, Diagnostic, Edit, Severity, quoted};
use bnet_engine::logic::{Formula, Op};

pub const REPEATED_OPERAND: Code = Code {
    name: "repeated-operand",
    severity: Severity::Hint,
    explanation: "The same operand stands twice in one `&` or `|`. That changes nothing, but the second may be a copy \
        that was meant to be edited.",
    before: "targets, factors\nRb, !Cdk4 & !Cdk2 & !Cdk4\n",
    after: "targets, factors\nRb, !Cdk4 & !Cdk2 & !Cdk6\n",
};

pub(super) fn check(&RuleText { text, body, .. }: &RuleText) -> Option<Diagnostic> {
    if body.formula.variables().count() == body.names.len() {
        return None;
    }
    let mut formula = body.formula.flattened();
    let (gate, repeat) = first_repeat(&formula)?;
    let show = |formula: &Formula| formula.text(|variable| body.names[variable].of(text));
    // Flattening keeps the names and constants in order, so they lead back to the text.
    let leaves = |ops: &[Op]| ops.iter().filter(|op| op.operands() == 0).count();
    let mut spans = body
        .formula
        .0
        .iter()
        .zip(&body.spans)
        .filter(|(op, _)| op.operands() == 0)
        .map(|(_, &span)| span);
    let first = spans.nth(leaves(&formula.0[..repeat.start]))?;
    let span = first.to(spans
        .take(leaves(&formula.0[repeat.clone()]) - 1)
        .last()
        .unwrap_or(first));
    if let Op::And(operands) | Op::Or(operands) = &mut formula.0[gate] {
        *operands -= 1;
    }
    let operand = quoted(&show(&Formula(formula.0.drain(repeat).collect())));
    let hint = REPEATED_OPERAND.at(
        span,
        format!("{operand} is repeated. Remove it, or change it to what was meant."),
    );
    // Reprinting a threshold function could make two of its arguments the same text, which then count once.
    let can_print = formula.0.len() <= LONGEST_REWRITTEN
        && !formula.0.iter().any(|op| matches!(op, Op::Count { .. }));
    Some(if can_print {
        hint.with_safe_fix(
            "Remove the repeat",
            [Edit::replace(body.span(), show(&formula))],
        )
    } else {
        hint
    })
}

/// A gate, and the steps of an operand of it that equals an earlier one.
fn first_repeat(formula: &Formula) -> Option<(usize, std::ops::Range<usize>)> {
    let (mut found, mut step) = (None, 0);
    formula.fold(|op, operands: &mut [(u64, usize, usize)]| {
        let start = operands.first().map_or(step, |&(_, start, _)| start);
        let mut hasher = FxBuildHasher.build_hasher();
        op.hash(&mut hasher);
        operands
            .iter()
            .for_each(|&(hash, ..)| hasher.write_u64(hash));
        if found.is_none() && matches!(op, Op::And(_) | Op::Or(_)) {
            operands.sort_unstable();
            let steps = |(_, start, end): (u64, usize, usize)| &formula.0[start..end];
            let pair = operands
                .windows(2)
                .find(|pair| pair[0].0 == pair[1].0 && steps(pair[0]) == steps(pair[1]));
            found = pair.map(|pair| (step, pair[1].1..pair[1].2));
        }
        step += 1;
        (hasher.finish(), start, step)
    });
    found
}

#[cfg(test)]
mod tests {
    use crate::lints::testing::{fixed, messages};

    #[test]
    fn repeats_are_found_through_brackets() {
        assert_eq!(
            fixed("repeated-operand", "X, !A & (B & !A)"),
            ("X, !A & B".into(), true)
        );
        assert_eq!(
            fixed("repeated-operand", "X, A & B | C | A & B").0,
            "X, (A & B) | C"
        );
        assert!(messages("repeated-operand", "X, A & B | A & C").is_empty());
    }
}
