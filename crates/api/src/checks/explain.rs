//! Says why a check fails, or why it is unknown.

use bnet_engine::checks::{Blame, Claim, Verdict as Evidence};
use bnet_engine::long_run::Stopped;
use bnet_engine::network::NodeId;
use bnet_model::analysis_codes::{FAILED_CHECK, UNDECIDED_CHECK};
use bnet_model::project::{CheckLine, Project};
use bnet_model::syntax::{ClaimSyntax, Directive};
use bnet_model::text::{Diagnostic, Edit, listed, plural};
use num_bigint::BigUint;

use super::uncalibrated::named_nodes;

/// How many rules a message blames before it says "and 5 more".
const MAX_BLAMED_NAMES: usize = 8;
/// How many values of a counterexample a message shows.
const MAX_COUNTEREXAMPLE_NAMES: usize = 24;

/// What to tell the user about a check. One that holds needs no message.
pub(super) fn explain(
    project: &Project,
    line: &CheckLine,
    evidence: Result<Evidence, Stopped>,
) -> Option<Diagnostic> {
    let span = project.code_span(line.line);
    let Ok(evidence) = evidence else {
        let message = "The time ran out, so it is unknown whether this check is true.";
        return Some(UNDECIDED_CHECK.at(span, message));
    };
    let failure = match evidence {
        Evidence::Holds => return None,
        Evidence::RuledOut(blame) => ruled_out(project, line, &blame),
        Evidence::Counterexample(state) => {
            let values = counterexample(project, &line.check.claim, &state);
            FAILED_CHECK.at(
                span,
                format!("This check fails in a fixed point with {values}."),
            )
        }
        Evidence::NoFixedPoint => FAILED_CHECK.at(
            span,
            "There is no fixed point at all, so `expect all` fails.",
        ),
        Evidence::BrokenBy(_)
        | Evidence::BrokenFrom(_)
        | Evidence::NeverThroughout
        | Evidence::NotReached
        | Evidence::Reached(_) => FAILED_CHECK.at(span, "This check fails."),
        Evidence::WrongCount {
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
