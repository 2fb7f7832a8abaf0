//! The actions "Calibrate X", "Calibrate all", "Recalibrate all" and "Repair".

use std::sync::Arc;

use super::fit::page;
use crate::ide::task::{CalibrationTask, Choice, Cursor, Offer, Outcome, Task};
use bnet_api::fitting::{Fitted, Plan, Refusal, Scope, open_combinations};
use bnet_engine::budget::{Budget, WORK_PER_SECOND};
use bnet_engine::calibration::{Calibration, Decision, Unknown};
use bnet_engine::logic::Function;
use bnet_model::analysis_codes::CONTRADICTED_RULE;
use bnet_model::project::Project;
use bnet_model::text::plural;

/// The most work on listing the rules of one node that fit equally well.
const ALTERNATIVES_WORK: u64 = WORK_PER_SECOND;
const COUNTED_ALTERNATIVES: usize = 50;
const OFFERED_ALTERNATIVES: usize = 8;

pub fn offers(cursor: &Cursor) -> Vec<Offer> {
    let project = cursor.project;
    let has = |code: &str| {
        cursor
            .diagnostics
            .iter()
            .any(|diagnostic| diagnostic.code.name == code)
    };
    let offer = |title: String, task: CalibrationTask, is_fix: bool| Offer {
        title,
        task: Task::Calibration(task),
        is_fix,
    };
    let has_evidence = !project.data.is_empty() || !project.checks.is_empty();
    let span = project.source.line_span(cursor.line);
    let is_declared_here = |&node: &_| {
        project
            .node(node)
            .declared
            .iter()
            .any(|edge| edge.span.touches(span))
    };
    let under_cursor = cursor
        .node
        .filter(|&node| project.is_uncalibrated(node) || (has_evidence && !project.is_input(node)));
    let declared_here = project
        .uncalibrated()
        .filter(is_declared_here)
        .filter(|&node| Some(node) != under_cursor);
    let mut offers = Vec::new();
    for node in under_cursor
        .into_iter()
        .chain(declared_here.take(OFFERED_ALTERNATIVES))
    {
        let name = project.network.name(node);
        let is_fix = if project.is_uncalibrated(node) {
            is_declared_here(&node)
        } else {
            has(CONTRADICTED_RULE.name)
        };
        offers.push(offer(
            format!("Calibrate {name}"),
            CalibrationTask::Node(name.to_owned()),
            is_fix,
        ));
    }
    if has("failed-check") {
        offers.push(offer(
            "Repair: change the fewest rules so that every check holds".to_owned(),
            CalibrationTask::Repair,
            true,
        ));
    }
    let is_about_all = project.header == Some(cursor.line)
        || project.data.iter().any(|table| table.line == cursor.line)
        || project.priors.iter().any(|prior| prior.line == cursor.line);
    let uncalibrated = project.uncalibrated().count();
    if uncalibrated > 0 && (is_about_all || !offers.is_empty()) {
        let title = format!(
            "Calibrate all ({})",
            plural(uncalibrated, "uncalibrated node")
        );
        offers.push(offer(
            title,
            CalibrationTask::Uncalibrated,
            has("uncalibrated"),
        ));
    }
    let is_written = |node| project.body(node).is_some() && !project.is_input(node);
    if has_evidence
        && (is_about_all || has(CONTRADICTED_RULE.name))
        && project.network.nodes().any(is_written)
    {
        offers.push(offer(
            "Recalibrate all, written rules too".to_owned(),
            CalibrationTask::All,
            false,
        ));
    }
    offers
}

impl CalibrationTask {
    pub fn run(&self, project: &Arc<Project>, budget: &Budget) -> Outcome {
        self.try_run(project, budget)
            .unwrap_or_else(|refusal| match refusal {
                Refusal::NothingUncalibrated => Outcome::Message(format!(
                    "{refusal} \"Recalibrate all\" refits the written rules."
                )),
                refusal => Outcome::Refusal(refusal.to_string()),
            })
    }

    fn try_run(&self, project: &Project, budget: &Budget) -> Result<Outcome, Refusal> {
        let scope = match self {
            CalibrationTask::Node(name) => {
                let missing = || Refusal::Impossible(format!("`{name}` is no longer a node."));
                Scope::Nodes(vec![project.network.find(name).ok_or_else(missing)?])
            }
            CalibrationTask::Uncalibrated => Scope::Uncalibrated,
            CalibrationTask::All => Scope::All,
            CalibrationTask::Repair => Scope::Repair,
            CalibrationTask::ShowFit => return page(project, budget),
        };
        let plan = Plan::of(project, scope)?;
        let mut fitted = plan.calibrate(budget)?;
        let message = summary(&plan, &fitted);
        let changes = plan.changes(&fitted.calibration.fit)?;
        if changes.is_empty() {
            return Ok(Outcome::Message(message));
        }
        if let [(index, unknown)] = plan.wanted().collect::<Vec<_>>()[..] {
            return alternatives(&plan, &mut fitted, index, unknown, budget).map(Outcome::Edits);
        }
        let title = format!("Write {}", plural(changes.len(), "rule"));
        Ok(Outcome::Edits(vec![Choice {
            title,
            edits: project.write_rules(changes),
            message: Some(message),
        }]))
    }
}

fn summary(plan: &Plan, fitted: &Fitted) -> String {
    let mut sentences = vec![plan.verdict(fitted)];
    sentences.extend(plan.lifted_period());
    sentences.push(format!("Settings: {}.", plan.describe_settings()));
    sentences.join(" ")
}

/// The rules of one node that fit equally well: the preferred one, then the shortest.
fn alternatives(
    plan: &Plan,
    fitted: &mut Fitted,
    index: usize,
    unknown: &Unknown,
    budget: &Budget,
) -> Result<Vec<Choice>, Refusal> {
    let network = &plan.project.network;
    let Calibration { fit, optima, .. } = &mut fitted.calibration;
    let decision = optima.as_mut().and_then(|optima| {
        optima
            .decide(
                fit,
                index,
                COUNTED_ALTERNATIVES,
                &budget.with_work_limit(ALTERNATIVES_WORK),
            )
            .ok()
    });
    let remark = match &decision {
        None if optima.is_some() => {
            " The search for other rules that fit as well was cut short.".to_owned()
        }
        None => String::new(),
        Some(Decision { alternatives, .. }) if alternatives.len() == 1 => {
            " No other rule fits as well.".to_owned()
        }
        Some(Decision {
            alternatives,
            complete,
            open,
        }) => {
            let (count, more) = (alternatives.len(), if *complete { "" } else { " or more" });
            format!(
                " {count}{more} rules fit equally well; no experiment settles {}.",
                open_combinations(network, unknown, open)
            )
        }
    };
    let own = || vec![Function::clone(&fit.network.rule(unknown.node).function)];
    let functions = decision.map_or_else(own, |decision| decision.alternatives);
    let mut rules = Vec::new();
    for function in functions {
        rules.push((plan.expression(unknown, &function)?, function));
    }
    rules[1..].sort_by_key(|(expression, _)| {
        (expression.matches(['&', '|']).count(), expression.clone())
    });
    let mut choices = Vec::new();
    for (expression, function) in rules.into_iter().take(OFFERED_ALTERNATIVES) {
        // While other nodes stay uncalibrated, equally good rules can differ in the checks they pass.
        let with_rule = network.with_rules([(unknown.node, unknown.rule(function))]);
        fitted.saved_checks = plan.judge_saved_model(&with_rule, budget);
        choices.push(Choice {
            title: format!("{}, {expression}", network.name(unknown.node)),
            edits: plan.project.write_rules([(unknown.node, expression)]),
            message: Some(summary(plan, fitted) + &remark),
        });
    }
    Ok(choices)
}
