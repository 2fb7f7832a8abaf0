//! The verdicts of `fixed` and `expect` lines, as hints and diagnostics.

use std::sync::Arc;

use num_bigint::BigUint;

use super::insight::{Hint, Insight};
use bnet_engine::budget::{Budget, Interrupted};
use bnet_engine::dynamics::{Blame, Check, Claim, Judge, Verdict};
use bnet_engine::network::NodeId;
use bnet_model::analysis_codes::{FAILED_CHECK, UNDECIDED_CHECK};
use bnet_model::project::{CheckLine, Project};
use bnet_model::syntax::{ClaimSyntax, Directive};
use bnet_model::text::{Diagnostic, Edit, listed, plural};

/// How many nodes a message names before it says "and 5 more".
const MAX_UNCALIBRATED_NAMES: usize = 3;
const MAX_BLAMED_NAMES: usize = 8;
const MAX_COUNTEREXAMPLE_NAMES: usize = 24;

/// The checks that look for one fixed point.
pub fn searches(project: &Arc<Project>, budget: &Budget) -> Insight {
    let lines = project.checks.iter().filter(|line| !is_count(line));
    judge_lines(project, lines.collect(), budget)
}

/// The checks on the number of fixed points, which can take much longer.
pub fn counts(project: &Arc<Project>, budget: &Budget) -> Insight {
    let lines = project.checks.iter().filter(|line| is_count(line));
    judge_lines(project, lines.collect(), budget)
}

fn is_count(line: &CheckLine) -> bool {
    matches!(line.check.claim, Claim::Count(_))
}

fn judge_lines(project: &Project, lines: Vec<&CheckLine>, budget: &Budget) -> Insight {
    let mut insight = Insight::default();
    if lines.is_empty() {
        return insight;
    }
    let checks: Vec<&Check> = lines.iter().map(|line| &line.check).collect();
    let verdicts = Judge::new(&project.network).judge_all(&checks, budget);
    let uncalibrated = UncalibratedNodes::of(project);
    for (line, verdict) in lines.into_iter().zip(verdicts) {
        let mut label = match verdict {
            Ok(Verdict::Holds) => "✓ holds",
            Ok(_) => "✗ fails",
            Err(Interrupted) => "? unknown",
        }
        .to_owned();
        let mut diagnostic = diagnose(project, line, verdict);

        let doubtful = uncalibrated.affecting(&line.check);
        if !doubtful.is_empty() {
            let names = doubtful.iter().map(|&node| project.network.name(node));
            let names = listed(names, MAX_UNCALIBRATED_NAMES);
            label += &format!(" ({names} uncalibrated)");
            if let Some(diagnostic) = &mut diagnostic {
                diagnostic.message += &format!(" Uncalibrated, so analysed as inputs: {names}.");
            }
        }
        insight.hints.push(Hint {
            line: line.line,
            label,
        });
        insight.diagnostics.extend(diagnostic);
    }
    insight
}

/// The nodes that have no rule yet, and the edges along which their future rules would act.
struct UncalibratedNodes {
    nodes: Vec<NodeId>,
    /// By node, its written and declared regulators. This stays empty if every node has a rule.
    regulators: Vec<Vec<NodeId>>,
}

impl UncalibratedNodes {
    fn of(project: &Project) -> Self {
        let nodes: Vec<NodeId> = project.uncalibrated().collect();
        let mut regulators = Vec::new();
        if !nodes.is_empty() {
            for node in project.network.nodes() {
                let edges = project.regulators(node);
                regulators.push(edges.iter().map(|edge| edge.source).collect());
            }
        }
        Self { nodes, regulators }
    }

    /// Those whose future rules could change the check's verdict.
    fn affecting(&self, check: &Check) -> Vec<NodeId> {
        let mut nodes = self.nodes.clone();
        nodes.retain(|node| !check.when.contains_key(node));
        if nodes.is_empty() || matches!(check.claim, Claim::Count(_)) {
            return nodes;
        }
        let matters = self.reaches_named_node_or_loop(check);
        nodes.retain(|node| matters[node.index()]);
        nodes
    }

    /// By node, whether it is left after removing, again and again, the nodes that neither the
    /// check nor a remaining node reads.
    fn reaches_named_node_or_loop(&self, check: &Check) -> Vec<bool> {
        let all_nodes = (0..self.regulators.len()).map(NodeId::new);
        let mut readers = vec![0; self.regulators.len()];
        for node in named_nodes(&check.claim) {
            readers[node.index()] += 1;
        }
        for node in all_nodes.clone() {
            for regulator in self.regulators_in(check, node) {
                readers[regulator.index()] += 1;
            }
        }
        let mut unread: Vec<NodeId> = all_nodes
            .filter(|node| readers[node.index()] == 0)
            .collect();
        while let Some(node) = unread.pop() {
            for &regulator in self.regulators_in(check, node) {
                readers[regulator.index()] -= 1;
                if readers[regulator.index()] == 0 {
                    unread.push(regulator);
                }
            }
        }
        readers.into_iter().map(|count| count > 0).collect()
    }

    /// A node that the check pins has no regulators.
    fn regulators_in(&self, check: &Check, node: NodeId) -> &[NodeId] {
        if check.when.contains_key(&node) {
            return &[];
        }
        &self.regulators[node.index()]
    }
}

/// The nodes that a claim names, in the network's order.
fn named_nodes(claim: &Claim) -> Vec<NodeId> {
    let mut nodes = match claim {
        Claim::Count(_) => Vec::new(),
        Claim::Fixed(values) => values.keys().copied().collect(),
        Claim::Some(expression) | Claim::All(expression) | Claim::No(expression) => {
            expression.regulators.to_vec()
        }
    };
    nodes.sort_unstable();
    nodes
}

/// What to tell the user about a check. One that holds needs no message.
fn diagnose(
    project: &Project,
    line: &CheckLine,
    verdict: Result<Verdict, Interrupted>,
) -> Option<Diagnostic> {
    let span = project.code_span(line.line);
    let Ok(verdict) = verdict else {
        let message = "The time ran out, so it is unknown whether this check is true.";
        return Some(UNDECIDED_CHECK.at(span, message));
    };
    let failure = match verdict {
        Verdict::Holds => return None,
        Verdict::RuledOut(blame) => ruled_out(project, line, &blame),
        Verdict::Counterexample(state) => {
            let values = counterexample(project, &line.check.claim, &state);
            FAILED_CHECK.at(
                span,
                format!("This check fails in a fixed point with {values}."),
            )
        }
        Verdict::NoFixedPoint => FAILED_CHECK.at(
            span,
            "There is no fixed point at all, so `expect all` fails.",
        ),
        Verdict::WrongCount {
            count,
            completeness,
        } => {
            if completeness.is_complete() {
                wrong_count(project, line, &count)
            } else {
                let found = plural(count, "fixed point");
                let message = format!("The model has at least {found}. Counting stopped there.");
                FAILED_CHECK.at(span, message)
            }
        }
    };
    Some(failure)
}

fn ruled_out(project: &Project, line: &CheckLine, blame: &Blame) -> Diagnostic {
    let network = &project.network;
    let names = blame
        .rules
        .iter()
        .map(|&node| format!("`{}`", network.name(node)));
    let names = listed(names, MAX_BLAMED_NAMES);
    let reason = match blame.rules.len() {
        0 if line.check.when.is_empty() => "it contradicts itself".to_owned(),
        0 => "it cannot be true with the values after `when`".to_owned(),
        1 => format!("the rule of {names} rules it out"),
        _ => format!("the rules of {names} together rule it out"),
    };
    let mut message = format!("No fixed point is like this: {reason}.");
    if !blame.completeness.is_complete() {
        message += " Fewer rules may be enough; the search for them was cut short.";
    }
    let mut failure = FAILED_CHECK.at(project.code_span(line.line), message);
    for &node in &blame.rules {
        if let Some(rule_line) = project.node(node).rule_line {
            let label = format!("the rule of `{}`", network.name(node));
            failure = failure.with_related(project.code_span(rule_line), label);
        }
    }
    failure
}

/// The failure, with a fix that writes the true count into the check.
fn wrong_count(project: &Project, line: &CheckLine, count: &BigUint) -> Diagnostic {
    let message = format!("The model has {}.", plural(count, "fixed point"));
    let failure = FAILED_CHECK.at(project.code_span(line.line), message);
    let Some(Directive::Check {
        claim: ClaimSyntax::Count(written, _),
        ..
    }) = project.lines[line.line].directive()
    else {
        return failure;
    };
    let edit = Edit::replace(project.locate(line.line, *written), count.to_string());
    failure.with_fix(format!("Expect {count}"), [edit])
}

/// The nodes that the claim names, then the inputs, then as many others as fit in a message.
fn counterexample(project: &Project, claim: &Claim, state: &[bool]) -> String {
    let network = &project.network;
    let named = named_nodes(claim);
    let (inputs, others): (Vec<NodeId>, Vec<NodeId>) = network
        .nodes()
        .filter(|node| named.binary_search(node).is_err())
        .partition(|&node| network.is_input(node));
    let mut values = Vec::new();
    for &node in named.iter().chain(&inputs).chain(&others) {
        values.push(format!(
            "{}={}",
            network.name(node),
            u8::from(state[node.index()])
        ));
    }
    listed(values, MAX_COUNTEREXAMPLE_NAMES.max(named.len()))
}

#[cfg(test)]
mod tests {
    use super::*;
    use bnet_model::project::testing::project;

    const CASCADE: &str = "targets, factors\nRas, EGF\nRaf, Ras\nAkt, EGF\n";

    fn judged(lines: &str, budget: &Budget) -> Insight {
        searches(&project(&format!("{CASCADE}{lines}")), budget)
    }

    fn label(lines: &str) -> String {
        judged(lines, &Budget::unlimited()).hints.remove(0).label
    }

    fn failure(lines: &str) -> Diagnostic {
        judged(lines, &Budget::unlimited()).diagnostics.remove(0)
    }

    #[test]
    fn a_failure_names_its_rules_or_shows_a_state() {
        let ruled_out = failure("#@ fixed odd: EGF=1, Raf=0\n");
        let blamed: Vec<&str> = ruled_out
            .related
            .iter()
            .map(|related| related.span.of(CASCADE))
            .collect();
        assert_eq!(blamed, ["Raf, Ras", "Ras, EGF"]);
        assert_eq!(
            failure("#@ expect no Raf\n").message,
            "This check fails in a fixed point with Raf=1, EGF=1, Ras=1, Akt=1."
        );
    }

    #[test]
    fn a_verdict_says_what_it_rests_on() {
        let downstream = "#@ Raf -> MEK\nERK, MEK\n#@ expect some Raf\n";
        assert_eq!(label(downstream), "✓ holds");
        let in_a_loop = "#@ ERK -| MEK\nERK, MEK\n#@ expect some Raf\n";
        assert_eq!(label(in_a_loop), "✓ holds (MEK uncalibrated)");
        let named = "#@ Raf -> MEK\n#@ expect some MEK\n";
        assert_eq!(label(named), "✓ holds (MEK uncalibrated)");
    }

    #[test]
    fn a_check_is_unknown_only_until_it_is_proven_false() {
        let check = "#@ expect some !Raf when EGF=1\n";
        let undecided = judged(check, &Budget::unlimited().with_work_limit(0));
        assert_eq!(undecided.hints[0].label, "? unknown");

        // This budget ends with the solver call that decides the check.
        let unexplained = judged(check, &Budget::unlimited().with_work_limit(1));
        assert_eq!(unexplained.hints[0].label, "✗ fails");
        assert_eq!(
            unexplained.diagnostics[0].message,
            "No fixed point is like this: the rules of `Raf`, `Ras` together rule it out. \
             Fewer rules may be enough; the search for them was cut short."
        );
    }
}
