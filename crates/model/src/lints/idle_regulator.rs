//! Names in a rule that make no difference to it.

use super::{LONGEST_REWRITTEN, RuleText};
use crate::project::Project;
use crate::text::{Code, Diagnostic, Edit, Severity, listed, quoted};
use bnet_engine::logic::{Builder, Formula, Op};

pub const CONSTANT_RULE: Code = Code {
    name: "constant-rule",
    severity: Severity::Warning,
    explanation: "The rule names regulators, yet has the same value whatever they are. Usually a `!` is misplaced, or \
        `&` and `|` are swapped. If the constant is meant, write `0` or `1`.",
    before: "targets, factors\nRaf, Ras & !Ras\n",
    after: "targets, factors\nRaf, Ras & !Akt\n",
};

pub const IDLE_REGULATOR: Code = Code {
    name: "idle-regulator",
    severity: Severity::Warning,
    explanation: "The rule names a regulator that never changes its value, often because one term absorbs another. The \
        network then has an edge on paper and none in effect. `--fix` removes the name only if it has a rule of its \
        own, since an input that no rule names stops being a node.",
    before: "targets, factors\nRaf, Ras | (Ras & PKC)\n",
    after: "targets, factors\nRaf, Ras | (Src & PKC)\n",
};

pub(super) fn check(rule: &RuleText) -> Option<Diagnostic> {
    let RuleText { text, target, body } = *rule;
    let idle: Vec<usize> = (0..body.names.len())
        .filter(|&variable| body.meaning.effects()[variable].is_none())
        .collect();
    let &first = idle.first()?;
    if let Some(value) = body.meaning.function.as_constant().map(u8::from) {
        let message = format!(
            "The rule of `{target}` is always {value}, whatever its regulators are. Check its operators, or write `{value}`."
        );
        let fix = [Edit::replace(body.span(), value.to_string())];
        return Some(
            CONSTANT_RULE
                .at(body.span(), message)
                .with_safe_fix(format!("Write `{value}`"), fix),
        );
    }
    let is_short = body.formula.0.len() <= LONGEST_REWRITTEN;
    let names = listed(
        idle.iter()
            .map(|&variable| quoted(rule.regulator(variable))),
        6,
    );
    let (verb, them) = if idle.len() == 1 {
        ("has", "it")
    } else {
        ("have", "them")
    };
    let reason = is_short
        .then(|| absorption(rule, body.meaning.order[first]))
        .flatten();
    let reason =
        reason.unwrap_or_else(|| format!("the rule gives the same value with and without {them}"));
    let message = format!(
        "{names} {verb} no effect on `{target}`: {reason}. Check the rule, or remove {them}."
    );
    let warning = IDLE_REGULATOR.at(body.names[body.meaning.order[first]], message);
    Some(match is_short.then(|| body.short_text(text)).flatten() {
        Some(short) => warning.with_safe_fix(
            format!("Rewrite as {}", quoted(&short)),
            [Edit::replace(body.span(), short)],
        ),
        None => warning,
    })
}

/// Finds an operand with the variable that a sibling without it makes redundant.
fn absorption(rule: &RuleText, variable: usize) -> Option<String> {
    let formula = rule.body.formula.flattened();
    let starts = formula.starts();
    let part = |last: usize| Formula(formula.0[starts[last]..=last].to_vec());
    let has_variable =
        |&last: &usize| formula.0[starts[last]..=last].contains(&Op::Var(variable as u32));
    let levels: Vec<u32> = (0..rule.body.names.len() as u32).collect();
    let mut builder = Builder::new(1 << 14);
    for (gate, op) in formula
        .0
        .iter()
        .enumerate()
        .filter(|(_, op)| matches!(op, Op::And(_) | Op::Or(_)))
    {
        let (with, without): (Vec<usize>, Vec<usize>) =
            formula.operands_of(gate, &starts).partition(has_variable);
        for (&absorbed, &sibling) in with
            .iter()
            .flat_map(|with| without.iter().map(move |without| (with, without)))
        {
            let mut pair = [
                builder.formula(&part(sibling), &levels).ok()?,
                builder.formula(&part(absorbed), &levels).ok()?,
            ];
            if pair[0] == builder.gate(&mut pair, matches!(op, Op::And(_))).ok()? {
                let show = |last| {
                    quoted(&part(last).text(|variable| rule.body.names[variable].of(rule.text)))
                };
                return Some(format!("{} absorbs {}", show(sibling), show(absorbed)));
            }
        }
    }
    None
}

/// Removing a name keeps the dynamics only if the node has a rule of its own to keep it in the model.
pub(super) fn distrust_if_a_node_would_go(
    project: &Project,
    line: usize,
    diagnostic: &mut Diagnostic,
) {
    let Some(body) = project.rule_on(line).and_then(|rule| rule.body.as_ref()) else {
        return;
    };
    let idle = body
        .regulators()
        .zip(body.meaning.effects())
        .filter(|(_, effect)| effect.is_none());
    let mut nodes = idle.filter_map(|(name, _)| project.node_at(line, name));
    if [&CONSTANT_RULE, &IDLE_REGULATOR].contains(&diagnostic.code)
        && nodes.any(|node| project.node(node).rule_line.is_none())
    {
        diagnostic.fixes.iter_mut().for_each(|fix| fix.safe = false);
    }
}

#[cfg(test)]
mod tests {
    use crate::lints::testing::{fixed, messages};

    #[test]
    fn it_shows_the_absorbing_term() {
        assert!(
            messages("idle-regulator", "X, C | (A | A & B)")[0]
                .contains("`B` has no effect on `X`: `A` absorbs `A & B`")
        );
        assert!(messages("idle-regulator", "X, (A | B) & A")[0].contains("`A` absorbs `A | B`"));
        assert!(messages("idle-regulator", "X, A & B | A & !B")[0].contains("with and without it"));
    }

    #[test]
    fn a_fix_that_would_drop_a_node_is_not_safe() {
        assert_eq!(
            fixed("idle-regulator", "X, A | A & B\nB, X"),
            ("X, A\nB, X".into(), true)
        );
        assert_eq!(fixed("constant-rule", "X, A | !A"), ("X, 1".into(), false));
        assert!(messages("constant-rule", "X, 1").is_empty());
    }
}
