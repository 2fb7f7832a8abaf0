//! Regulators that both activate and inhibit one node.

use super::written_rule::WrittenRule;
use crate::project::Project;
use crate::text::{Code, Diagnostic, Severity};
use bnet_engine::logic::Direction;

pub const DUAL_REGULATOR: Code = Code {
    name: "dual-regulator",
    severity: Severity::Hint,
    explanation: "A regulator switches its target on in one context and off in another. That \
        happens in cells, but seldom, and a missing `!` has the same look. Declare the edge with \
        `-?` to say that it is meant.",
    before: "targets, factors\nRaf, (Ras & Akt) | (Src & !Akt)\n",
    after: "targets, factors\nRaf, (Ras & !Akt) | (Src & !Akt)\n",
};

/// Reports only the first such regulator of a rule, since the others often have the same cause.
pub(super) fn check(rule: &WrittenRule) -> Option<Diagnostic> {
    let effects = rule.body.meaning.effects();
    let variable = effects
        .iter()
        .position(|effect| effect.raises && effect.lowers)?;
    let source = rule.regulator(variable);
    let target = rule.target;
    let when_on = rule.context_of(variable, Direction::Raises);
    let when_off = rule.context_of(variable, Direction::Lowers);
    let message = format!(
        "`{source}` acts both ways: it switches `{target}` on{when_on}, and off{when_off}. If that \
         is meant, declare `#@ {source} -? {target}`."
    );
    Some(DUAL_REGULATOR.at(rule.body.regulator(variable), message))
}

/// Whether a finding on `line` is this lint's, and its edge is declared. Such an edge either says
/// that both ways are meant, or gets the warning about its sign.
pub(super) fn is_about_a_declared_edge(
    project: &Project,
    line: usize,
    diagnostic: &Diagnostic,
) -> bool {
    if *diagnostic.code != DUAL_REGULATOR {
        return false;
    }
    let Some(target) = project.target_on(line) else {
        return false;
    };
    let source = diagnostic.span.of(&project.source.text);
    let declared = &project.node(target).declared;
    declared
        .iter()
        .any(|edge| project.network.name(edge.source) == source)
}

#[cfg(test)]
mod tests {
    use crate::lints::testing::messages;

    #[test]
    fn it_shows_both_contexts_unless_declared() {
        let rule = "X, A & B | !A & C";
        let expected = "`A` acts both ways: it switches `X` on when B=1, C=0, and off when B=0, \
            C=1. If that is meant, declare `#@ A -? X`.";
        assert_eq!(messages("dual-regulator", rule), [expected]);
        assert!(messages("dual-regulator", &format!("{rule}\n#@ A -? X")).is_empty());
    }
}
