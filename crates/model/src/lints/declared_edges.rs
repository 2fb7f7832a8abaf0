//! Rules against the edges that the model declares.

use super::circumstances;
use crate::project::{Declared, Project};
use crate::syntax::{Expression, Kind, tokens};
use crate::text::{Code, Diagnostic, Edit, Severity, Span, listed};
use bnet_engine::logic::Sign;
use bnet_engine::network::NodeId;

pub const UNCALIBRATED: Code = Code {
    name: "uncalibrated",
    severity: Severity::Warning,
    explanation: "The node has incoming edges and no rule. Until it gets one, by hand or from the action \"Calibrate\", it \
        is analysed as an input.",
    before: "targets, factors\nRaf, Ras\n#@ Raf -> MEK\n",
    after: "targets, factors\nRaf, Ras\n#@ Raf -> MEK\nMEK, Raf\n",
};

pub const WRONG_SIGN: Code = Code {
    name: "wrong-sign",
    severity: Severity::Warning,
    explanation: "An edge is declared to activate or inhibit, and the rule does the opposite in some context, which the \
        message gives. The function is judged, not how many `!` stand before the name.",
    before: "targets, factors\n#@ Akt -| Raf\nRaf, Ras & Akt\n",
    after: "targets, factors\n#@ Akt -| Raf\nRaf, Ras & !Akt\n",
};

pub const IGNORED_EDGE: Code = Code {
    name: "ignored-edge",
    severity: Severity::Info,
    explanation: "An edge is declared, and the rule of its target does not depend on its source. After calibration this \
        means that the data did not need the edge; in a rule written by hand it may have been forgotten.",
    before: "targets, factors\n#@ Akt -| Raf\nRaf, Ras\n",
    after: "targets, factors\n#@ Akt -| Raf\nRaf, Ras & !Akt\n",
};

pub(super) fn check(project: &Project, found: &mut Vec<Diagnostic>) {
    for node in project
        .network
        .nodes()
        .filter(|&node| !project.node(node).declared.is_empty())
    {
        match (project.node(node).rule_line, project.body(node)) {
            (None, _) => found.push(uncalibrated(project, node)),
            (Some(line), Some(body)) => compare(project, node, line, body, found),
            (Some(_), None) => {}
        }
    }
}

fn uncalibrated(project: &Project, node: NodeId) -> Diagnostic {
    let name = project.network.name(node);
    let message = format!(
        "`{name}` is uncalibrated: it has regulators but no rule, so it acts as an input. Write a rule, or calibrate it."
    );
    UNCALIBRATED.at(project.node(node).declared[0].span, message)
}

fn compare(
    project: &Project,
    node: NodeId,
    line: usize,
    body: &Expression,
    found: &mut Vec<Diagnostic>,
) {
    let (network, regulators) = (&project.network, &project.network.rule(node).regulators);
    let target = network.name(node);
    let mut ignored = Vec::new();
    for edge in &project.node(node).declared {
        let variable = regulators.iter().position(|&source| source == edge.source);
        let Some(variable) =
            variable.filter(|&variable| !body.meaning.effects()[variable].is_none())
        else {
            ignored.push(edge);
            continue;
        };
        let (raises, verb, result) = match (edge.sign, body.meaning.effects()[variable]) {
            (Sign::Activates, effect) if effect.lowers => (false, "activate", "off"),
            (Sign::Inhibits, effect) if effect.raises => (true, "inhibit", "on"),
            _ => continue,
        };
        let witness = body
            .meaning
            .function
            .witness(variable, raises)
            .unwrap_or_default();
        let (source, context) = (
            network.name(edge.source),
            circumstances(&witness, |other| network.name(regulators[other])),
        );
        let message = format!(
            "`{source}` is declared to {verb} `{target}`, but switching it on turns `{target}` {result}{context}. Correct the rule or the edge."
        );
        let mut warning = WRONG_SIGN
            .at(
                project.locate(line, body.names[body.meaning.order[variable]]),
                message,
            )
            .with_related(edge.span, "the edge is declared here");
        if let Some(span) = arrow(project, edge) {
            let arrow = body.meaning.effects()[variable].sign().arrow();
            warning = warning.with_fix(
                format!("Declare `{source} {arrow} {target}` instead"),
                [Edit::replace(span, arrow)],
            );
        }
        found.push(warning);
    }
    if ignored.is_empty() {
        return;
    }
    let sources = listed(
        ignored
            .iter()
            .map(|edge| format!("`{}`", network.name(edge.source))),
        6,
    );
    let (edges, them) = if ignored.len() == 1 {
        ("edge", "it")
    } else {
        ("edges", "them")
    };
    let message = format!(
        "The rule of `{target}` ignores the declared {edges} from {sources}. Use {them} in the rule, or remove {them}."
    );
    let mut note = IGNORED_EDGE
        .at(project.node(node).definition, message)
        .with_related(ignored[0].span, "declared here");
    if ignored.iter().all(|edge| arrow(project, edge).is_some()) {
        let removals = ignored
            .iter()
            .map(|edge| project.remove_line(project.source.lines.line_of(edge.span.start())));
        note = note.with_fix(format!("Remove the {edges}"), removals.collect::<Vec<_>>());
    }
    found.push(note);
}

/// The arrow of an edge that has a line of its own.
fn arrow(project: &Project, edge: &Declared) -> Option<Span> {
    let line = project.source.lines.line_of(edge.span.start());
    tokens(project.source.line(line))
        .find(|token| token.kind == Kind::Arrow)
        .map(|token| project.locate(line, token.span))
}

#[cfg(test)]
mod tests {
    use crate::lints::testing::{fixed, messages};

    #[test]
    fn signs_are_judged_on_the_function_with_a_witness() {
        assert!(messages("wrong-sign", "X, !(!A & B)\n#@ A -> X").is_empty());
        let against = "X, !(!A & B)\n#@ A -| X";
        assert!(messages("wrong-sign", against)[0].contains("turns `X` on when B=1"));
        assert_eq!(
            fixed("wrong-sign", against),
            ("X, !(!A & B)\n#@ A -> X".into(), false)
        );
    }

    #[test]
    fn an_ignored_edge_can_be_removed_without_its_comment() {
        assert_eq!(
            fixed("ignored-edge", "X, A\n#@ B -> X # Doe 2001").0,
            "X, A\n# Doe 2001"
        );
    }
}
