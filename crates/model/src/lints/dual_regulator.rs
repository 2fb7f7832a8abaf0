//! Regulators that both activate and inhibit one node.

use super::{RuleText, circumstances};
use crate::project::Project;
use crate::text::{Code, Diagnostic, Severity};

pub const DUAL_REGULATOR: Code = Code {
    name: "dual-regulator",
    severity: Severity::Hint,
    explanation: "A regulator switches its target on in one context and off in another. That happens in cells, but seldom, \
        and a missing `!` has the same look. Declare the edge with `-?` to say that it is meant.",
    before: "targets, factors\nRaf, (Ras & Akt) | (Src & !Akt)\n",
    after: "targets, factors\nRaf, (Ras & !Akt) | (Src & !Akt)\n",
};

/// Only the first such regulator of a rule: where there is one, there are often several with the same cause.
pub(super) fn check(rule: &RuleText) -> Option<Diagnostic> {
    let meaning = &rule.body.meaning;
    let variable = meaning
        .effects()
        .iter()
        .position(|effect| effect.raises && effect.lowers)?;
    let [raises, lowers] = [true, false].map(|raises| {
        circumstances(
            &meaning
                .function
                .witness(variable, raises)
                .unwrap_or_default(),
            |other| rule.regulator(other),
        )
    });
    let (source, target) = (rule.regulator(variable), rule.target);
    let message = format!(
        "`{source}` acts both ways: it switches `{target}` on{raises}, and off{lowers}. If that is meant, declare `#@ {source} -? {target}`."
    );
    Some(DUAL_REGULATOR.at(rule.body.names[meaning.order[variable]], message))
}

/// A declared edge either says that both ways are meant, or gets the warning about its sign.
pub(super) fn is_declared(project: &Project, line: usize, diagnostic: &Diagnostic) -> bool {
    let target = project
        .rule_on(line)
        .and_then(|rule| project.node_at(line, rule.target?));
    let mut declared = target
        .into_iter()
        .flat_map(|target| &project.node(target).declared);
    *diagnostic.code == DUAL_REGULATOR
        && declared.any(|edge| {
            project.network.name(edge.source) == diagnostic.span.of(&project.source.text)
        })
}

#[cfg(test)]
mod tests {
    use crate::lints::testing::messages;

    #[test]
    fn it_shows_both_contexts_unless_declared() {
        let rule = "X, A & B | !A & C";
        assert!(
            messages("dual-regulator", rule)[0]
                .contains("switches `X` on when B=1, C=0, and off when B=0, C=1")
        );
        assert!(messages("dual-regulator", &format!("{rule}\n#@ A -? X")).is_empty());
    }
}
