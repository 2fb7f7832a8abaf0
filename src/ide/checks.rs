//! The verdicts of `fixed` and `expect` lines, as hints and diagnostics.

use std::cell::OnceCell;
use std::sync::Arc;

use super::insight::{Hint, Insight};
use bnet_engine::budget::{Budget, Interrupted};
use bnet_engine::dynamics::{Blame, Check, Claim, Judge, Verdict};
use bnet_engine::network::{Edge, NodeId, Subspace};
use bnet_model::analysis_codes::{FAILED_CHECK, UNDECIDED_CHECK};
use bnet_model::project::{CheckLine, Project};
use bnet_model::text::{Diagnostic, Edit, listed, plural};

/// The checks that look for one fixed point.
pub fn searches(project: &Arc<Project>, budget: &Budget) -> Insight {
    judge_all(project, false, budget)
}

/// The checks on the number of fixed points, which can take much longer.
pub fn counts(project: &Arc<Project>, budget: &Budget) -> Insight {
    judge_all(project, true, budget)
}

fn judge_all(project: &Project, counts: bool, budget: &Budget) -> Insight {
    let mut insight = Insight::default();
    let (mut judge, regulators) = (None, OnceCell::new());
    for line in project
        .checks
        .iter()
        .filter(|line| matches!(line.check.claim, Claim::Count(_)) == counts)
    {
        let verdict = judge
            .get_or_insert_with(|| Judge::new(&project.network))
            .judge(&line.check, budget);
        let (label, diagnostic) = match verdict {
            Ok(Verdict::Holds) => ("✓ holds", None),
            Ok(verdict) => ("✗ fails", Some(failure(project, line, verdict))),
            Err(Interrupted) => {
                let message = "The time ran out, so it is unknown whether this check is true.";
                (
                    "? unknown",
                    Some(UNDECIDED_CHECK.at(project.code_span(line.line), message)),
                )
            }
        };
        let unruled = listed(
            uncalibrated_behind(project, &line.check, &regulators)
                .iter()
                .map(|&node| project.network.name(node)),
            3,
        );
        let unruled = Some(unruled).filter(|names| !names.is_empty());
        let caveat = unruled
            .as_ref()
            .map(|names| format!(" ({names} uncalibrated)"))
            .unwrap_or_default();
        insight.hints.push(Hint {
            line: line.line,
            label: format!("{label}{caveat}"),
        });
        insight.diagnostics.extend(diagnostic.map(|mut diagnostic| {
            diagnostic.message.extend(
                unruled.map(|names| format!(" Uncalibrated, so analysed as inputs: {names}.")),
            );
            diagnostic
        }));
    }
    insight
}

/// The uncalibrated nodes whose future rules could change a verdict: those that reach a named node or a loop.
fn uncalibrated_behind(
    project: &Project,
    check: &Check,
    regulators: &OnceCell<Vec<Vec<Edge>>>,
) -> Vec<NodeId> {
    let mut suspects: Vec<NodeId> = project
        .uncalibrated()
        .filter(|node| !check.when.contains_key(node))
        .collect();
    let named: Vec<NodeId> = match &check.claim {
        _ if suspects.is_empty() => return suspects,
        Claim::Count(_) => return suspects,
        Claim::Fixed(values) => values.keys().copied().collect(),
        Claim::Some(expression) | Claim::All(expression) | Claim::No(expression) => {
            expression.regulators.to_vec()
        }
    };
    let regulators = regulators.get_or_init(|| {
        project
            .network
            .nodes()
            .map(|node| project.regulators(node))
            .collect()
    });
    let sources = |node: NodeId| {
        regulators[node.index()]
            .iter()
            .filter(move |_| !check.when.contains_key(&node))
            .map(|edge| edge.source)
    };
    let mut readers = vec![0; project.network.len()];
    project
        .network
        .nodes()
        .flat_map(sources)
        .chain(named)
        .for_each(|source| readers[source.index()] += 1);
    let mut unread: Vec<NodeId> = project
        .network
        .nodes()
        .filter(|node| readers[node.index()] == 0)
        .collect();
    while let Some(node) = unread.pop() {
        for source in sources(node) {
            readers[source.index()] -= 1;
            unread.extend((readers[source.index()] == 0).then_some(source));
        }
    }
    suspects.retain(|node| readers[node.index()] > 0);
    suspects
}

fn failure(project: &Project, line: &CheckLine, verdict: Verdict) -> Diagnostic {
    let (network, span) = (&project.network, project.code_span(line.line));
    match verdict {
        Verdict::RuledOut(Blame { rules, .. }) => {
            let names = listed(
                rules
                    .iter()
                    .map(|&node| format!("`{}`", network.name(node))),
                8,
            );
            let reason = match rules.len() {
                0 if line.check.when.is_empty() => "it contradicts itself".to_owned(),
                0 => "it cannot be true with the values after `when`".to_owned(),
                1 => format!("the rule of {names} rules it out"),
                _ => format!("the rules of {names} together rule it out"),
            };
            let lines = rules
                .iter()
                .filter_map(|&node| Some((network.name(node), project.node(node).rule_line?)));
            lines.fold(
                FAILED_CHECK.at(span, format!("No fixed point is like this: {reason}.")),
                |error, (name, line)| {
                    error.with_related(project.code_span(line), format!("the rule of `{name}`"))
                },
            )
        }
        Verdict::Counterexample(state) => {
            let message = format!(
                "This check fails in a fixed point with {}.",
                counterexample(project, line, &state)
            );
            FAILED_CHECK.at(span, message)
        }
        Verdict::NoFixedPoint => FAILED_CHECK.at(
            span,
            "There is no fixed point at all, so `expect all` fails.",
        ),
        Verdict::WrongCount(count) => {
            let error = FAILED_CHECK.at(
                span,
                format!("The model has {}.", plural(&count, "fixed point")),
            );
            match project.lines[line.line].directive() {
                Some(bnet_model::syntax::Directive::Check {
                    claim: bnet_model::syntax::ClaimSyntax::Count(written, _),
                    ..
                }) => error.with_fix(
                    format!("Expect {count}"),
                    [Edit::replace(
                        project.locate(line.line, *written),
                        count.to_string(),
                    )],
                ),
                _ => error,
            }
        }
        Verdict::Holds => unreachable!("only failures are explained"),
    }
}

/// The nodes that the check names, then the inputs, then as many others as fit in a message.
fn counterexample(project: &Project, line: &CheckLine, state: &[bool]) -> String {
    const MOST_NODES: usize = 24;
    let network = &project.network;
    let named: Subspace = match &line.check.claim {
        Claim::All(expression) | Claim::No(expression) => expression
            .regulators
            .iter()
            .map(|&node| (node, state[node.index()]))
            .collect(),
        _ => Subspace::new(),
    };
    let mut others: Vec<NodeId> = network
        .nodes()
        .filter(|node| !named.contains_key(node))
        .collect();
    others.sort_by_key(|&node| !network.rule(node).is_copy_of(node));
    let values = named
        .keys()
        .chain(&others)
        .map(|&node| format!("{}={}", network.name(node), u8::from(state[node.index()])));
    listed(values, MOST_NODES.max(named.len()))
}

#[cfg(test)]
mod tests {
    use super::*;
    use bnet_model::project::testing::project;

    const CASCADE: &str = "targets, factors\nRas, EGF\nRaf, Ras\nAkt, EGF\n";

    fn judged(lines: &str, budget: &Budget) -> (String, Option<Diagnostic>) {
        let mut insight = searches(&project(&format!("{CASCADE}{lines}")), budget);
        (insight.hints.remove(0).label, insight.diagnostics.pop())
    }

    #[test]
    fn a_failure_names_its_rules_or_shows_a_state() {
        let ruled_out = judged("#@ fixed odd: EGF=1, Raf=0\n", &Budget::unlimited())
            .1
            .unwrap();
        let mut blamed: Vec<&str> = ruled_out
            .related
            .iter()
            .map(|related| related.span.of(CASCADE))
            .collect();
        blamed.sort_unstable();
        assert_eq!(blamed, ["Raf, Ras", "Ras, EGF"]);
        let shown = judged("#@ expect no Raf\n", &Budget::unlimited())
            .1
            .unwrap();
        assert_eq!(
            shown.message,
            "This check fails in a fixed point with Raf=1, EGF=1, Ras=1, Akt=1."
        );
    }

    #[test]
    fn a_verdict_says_what_it_rests_on() {
        assert_eq!(
            judged(
                "#@ Raf -> MEK\nERK, MEK\n#@ expect some Raf\n",
                &Budget::unlimited()
            )
            .0,
            "✓ holds"
        );
        let in_a_loop = "#@ ERK -| MEK\nERK, MEK\n#@ expect some Raf\n";
        assert_eq!(
            judged(in_a_loop, &Budget::unlimited()).0,
            "✓ holds (MEK uncalibrated)"
        );
        assert_eq!(
            judged("#@ Raf -> MEK\n#@ expect some MEK\n", &Budget::unlimited()).0,
            "✓ holds (MEK uncalibrated)"
        );
        assert_eq!(
            judged(
                "#@ expect some Raf\n",
                &Budget::unlimited().within(std::time::Duration::ZERO)
            )
            .0,
            "? unknown"
        );
    }
}
