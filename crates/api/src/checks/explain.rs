//! Says why a check fails, or why it is unknown.

use bnet_engine::budget::{Budget, WORK_PER_SECOND};
use bnet_engine::checks::{Among, Blame, Check, Claim, Judge, Update, Verdict as Evidence};
use bnet_engine::completeness::Completeness;
use bnet_engine::long_run::{Attractor, Phenotype, Stopped};
use bnet_engine::network::Rule;
use bnet_model::analysis_codes::{FAILED_CHECK, UNDECIDED_CHECK};
use bnet_model::project::{CheckLine, Project};
use bnet_model::syntax::{ClaimSyntax, Directive};
use bnet_model::text::{Diagnostic, Edit, listed, plural};
use num_bigint::BigUint;

use super::effort::Outcome;
use super::probability::why_undecided;
use super::witness::Witness;

/// How many rules a message blames before it says "and 5 more".
const MAX_BLAMED_NAMES: usize = 8;
/// How many phenotypes a message lists before it says "and 5 more".
const MAX_PHENOTYPES: usize = 4;
/// The work for finding out why no attractor is as a `some` check wants it.
const WORK_FOR_REASON: u64 = WORK_PER_SECOND / 20;

/// What to tell the user about a check. One that holds needs no message.
pub(super) fn explain(project: &Project, outcome: Outcome, budget: &Budget) -> Option<Diagnostic> {
    let line = outcome.line;
    let span = project.code_span(line.line);
    let evidence = match (outcome.evidence, &line.check.claim) {
        (Ok(evidence), _) => evidence,
        (Err(Stopped::Work), Claim::Probability(claim)) if outcome.counts.runs > 0 => {
            return Some(UNDECIDED_CHECK.at(span, why_undecided(claim, outcome.counts)));
        }
        (Err(stopped), _) => return Some(UNDECIDED_CHECK.at(span, why_unknown(stopped))),
    };
    let check = &line.check;
    let witness = Witness { project, check };
    let message = match evidence {
        Evidence::Holds => return None,
        Evidence::RuledOut(blame) => {
            return Some(blaming(
                project,
                line,
                "No fixed point is like this:",
                &blame,
            ));
        }
        Evidence::WrongCount {
            count,
            completeness,
        } => return Some(wrong_count(project, line, &count, completeness)),
        Evidence::NeverThroughout => return Some(never_throughout(project, line, budget)),
        Evidence::Counterexample(state) => {
            let fixed_point = Attractor::fixed_point(state);
            format!("This check fails in {}", witness.attractor(&fixed_point))
        }
        Evidence::BrokenBy(attractor) => {
            format!("This check fails in {}", witness.attractor(&attractor))
        }
        Evidence::BrokenFrom(state) => {
            format!("This check fails in {}", witness.attractor_after(&state))
        }
        Evidence::WrongPhenotypes(found) => return Some(wrong_phenotypes(project, line, &found)),
        Evidence::WrongProbability => "This check fails, with 99.9% confidence.".to_owned(),
        Evidence::NoFixedPoint => "There is no fixed point at all, so this check fails.".to_owned(),
        Evidence::NotReached => "No path from this start leads to such a state.".to_owned(),
        Evidence::Reached(path) => format!("Such a state can be reached. {}", witness.path(&path)),
    };
    Some(FAILED_CHECK.at(span, message))
}

fn why_unknown(stopped: Stopped) -> &'static str {
    match stopped {
        Stopped::Time => "The time ran out, so it is unknown whether this check is true.",
        Stopped::Work => {
            "The search reached its work limit, so it is unknown whether this check is true. Pin \
             more inputs after `when`, or give it longer with `--timeout`."
        }
        Stopped::Size => {
            "The search needs too much memory, so it is unknown whether this check is true. Pin \
             more inputs after `when`."
        }
    }
}

/// A failure whose message is `opening` and then the blamed rules, with a link to each.
fn blaming(project: &Project, line: &CheckLine, opening: &str, blame: &Blame) -> Diagnostic {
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
    let mut message = format!("{opening} {reason}.");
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

/// A `some` check fails because its attractor is out of reach, because the expression only
/// oscillates, or because it is never true. Related checks tell which, if they are quick.
fn never_throughout(project: &Project, line: &CheckLine, budget: &Budget) -> Diagnostic {
    const OPENING: &str = "This is true throughout no attractor";
    let failure = |message: String| FAILED_CHECK.at(project.code_span(line.line), message);
    let check = &line.check;
    let Claim::Some(expression) = &check.claim else {
        unreachable!("no other claim fails in this way")
    };
    let budget = budget.with_work_limit(WORK_FOR_REASON);
    let mut judge = Judge::new(&project.network);
    let mut ask = |claim: fn(Rule) -> Claim, among: &Among| {
        let related = Check {
            claim: claim(expression.clone()),
            among: among.clone(),
            ..check.clone()
        };
        judge.judge(&related, &budget)
    };

    let mut opening = OPENING.to_owned();
    if check.among != Among::Attractors {
        opening += " that this start reaches";
        if ask(Claim::Some, &Among::Attractors) == Ok(Evidence::Holds) {
            return failure(format!("{opening}, though other starts reach one."));
        }
    }
    match ask(Claim::No, &check.among) {
        Ok(Evidence::BrokenBy(attractor)) => {
            let attractor = Witness { project, check }.attractor(&attractor);
            failure(format!("{opening}. It comes and goes in {attractor}"))
        }
        Ok(Evidence::Holds) => {
            opening = opening.replace("throughout no", "in no state of any");
            match ask(Claim::Some, &Among::FixedPoints) {
                Ok(Evidence::RuledOut(blame)) => blaming(
                    project,
                    line,
                    &format!("{opening}. In a fixed point,"),
                    &blame,
                ),
                _ => failure(opening + "."),
            }
        }
        _ => failure(opening + "."),
    }
}

/// Names the phenotypes that are lost and gained, with a fix that writes those found.
fn wrong_phenotypes(project: &Project, line: &CheckLine, found: &[Phenotype]) -> Diagnostic {
    let Claim::Phenotypes(expected) = &line.check.claim else {
        unreachable!("no other claim fails in this way")
    };
    let mut sentences = Vec::new();
    for (opening, these, others) in [
        ("Missing", &expected.phenotypes[..], found),
        ("Not expected", found, &expected.phenotypes[..]),
    ] {
        let mut differing = Vec::new();
        for phenotype in these {
            if others.binary_search(phenotype).is_err() {
                let alone = std::slice::from_ref(phenotype);
                differing.push(project.describe_phenotypes(&expected.nodes, alone));
            }
        }
        if !differing.is_empty() {
            sentences.push(format!("{opening}: {}.", listed(differing, MAX_PHENOTYPES)));
        }
    }
    let message = format!("The model has other phenotypes. {}", sentences.join(" "));
    let failure = FAILED_CHECK.at(project.code_span(line.line), message);
    if let Some(Directive::Check {
        claim: ClaimSyntax::Phenotypes(written),
        ..
    }) = project.lines[line.line].directive()
        && !found.is_empty()
    {
        let span = written[0].span.to(written[written.len() - 1].span);
        let text = project.describe_phenotypes(&expected.nodes, found);
        let edit = Edit::replace(project.locate(line.line, span), text);
        return failure.with_fix("Expect the phenotypes that the model has", [edit]);
    }
    failure
}

/// If the true count is known, the failure has a fix that writes it into the check.
fn wrong_count(
    project: &Project,
    line: &CheckLine,
    count: &BigUint,
    completeness: Completeness,
) -> Diagnostic {
    let check = &line.check;
    let (subject, noun) = match (&check.claim, &check.among, check.update) {
        (Claim::Count(_), _, _) | (_, Among::FixedPoints, _) => ("The model has", "fixed point"),
        (_, Among::Attractors, Update::Asynchronous) => ("The model has", "attractor"),
        (_, Among::Attractors, Update::Synchronous) => ("The model has", "synchronous attractor"),
        (_, Among::ReachedFrom(_), _) => ("This start reaches", "attractor"),
    };
    let (span, found) = (project.code_span(line.line), plural(count, noun));
    if !completeness.is_complete() {
        let message = format!("{subject} at least {found}. Counting stopped there.");
        return FAILED_CHECK.at(span, message);
    }
    let failure = FAILED_CHECK.at(span, format!("{subject} {found}."));
    let Some(Directive::Check {
        claim: ClaimSyntax::Count(written, _) | ClaimSyntax::Attractors(written, _),
        ..
    }) = project.lines[line.line].directive()
    else {
        return failure;
    };
    let edit = Edit::replace(project.locate(line.line, *written), count.to_string());
    failure.with_fix(format!("Expect {count}"), [edit])
}
