//! How well the model fits its data: the lens on `data` lines, contradicted rules, and data on hover.

use std::sync::Arc;

use crate::ide::insight::{Insight, Lens};
use crate::ide::task::{CalibrationTask, Outcome, Task};
use bnet_api::fitting::{Blame, Contradiction, Data, Plan, Refusal, Scope};
use bnet_engine::budget::Budget;
use bnet_engine::calibration::{Fit, Score};
use bnet_engine::network::{Network, NodeId};
use bnet_model::analysis_codes::{CONTRADICTED_RULE, UNUSABLE_DATA};
use bnet_model::project::Project;
use bnet_model::text::{Diagnostic, Related, listed, plural, quoted};

const LINKED_CELLS: usize = 20;
const HOVER_CONDITIONS: usize = 12;

pub fn fit(project: &Arc<Project>, budget: &Budget) -> Insight {
    let mut insight = Insight::default();
    let Some(first) = project.data.first() else {
        return insight;
    };
    let lens = |line: usize, title: String| Lens {
        line,
        title,
        task: Task::Calibration(CalibrationTask::ShowFit),
    };
    let (plan, Score { fit, optimal }) = match as_written(project, budget) {
        Ok(found) => found,
        Err(refusal) => {
            if let Refusal::Choose {
                setting, choices, ..
            } = &refusal
            {
                let warning = choices.iter().fold(
                    UNUSABLE_DATA.at(first.span, refusal.to_string()),
                    |warning, (value, meaning)| {
                        warning.with_fix(
                            format!("Set {setting}={value}: {meaning}"),
                            [project.write_setting(setting, value)],
                        )
                    },
                );
                insight.diagnostics.push(warning);
            }
            let title = if refusal == Refusal::OutOfTime {
                "Fit unknown"
            } else {
                "No fit: see why"
            };
            insight.lenses.push(lens(first.line, title.to_owned()));
            return insight;
        }
    };
    let fitted = plan
        .problem()
        .unknowns
        .iter()
        .map(|unknown| project.network.name(unknown.node));
    // Runs that are not the best could blame a sound rule.
    let blame = if optimal {
        plan.contradictions(&fit, budget)
    } else {
        Blame::default()
    };
    let remarks = [
        (!optimal).then(|| "best found".to_owned()),
        (!blame.completeness.is_complete()).then(|| "search for wrong rules cut short".to_owned()),
        (fitted.len() > 0).then(|| format!("{} fitted", listed(fitted, 2))),
        plan.lifted_period().map(|_| "max-period lifted".to_owned()),
    ];
    let remarks = remarks.into_iter().flatten().collect::<Vec<_>>().join("; ");
    let remarks = if remarks.is_empty() {
        remarks
    } else {
        format!(" ({remarks})")
    };
    for (table, linked) in project.data.iter().enumerate() {
        let own = || {
            plan.data
                .conditions
                .iter()
                .zip(&fit.runs)
                .zip(&plan.data.courses)
                .filter(|(_, course)| course.table == table)
        };
        let size: usize = own().map(|((condition, _), _)| condition.size()).sum();
        let missed: usize = own()
            .map(|((condition, run), _)| condition.mismatches(run).count())
            .sum();
        insight.lenses.push(lens(
            linked.line,
            format!(
                "Fit: {} of {}{remarks}",
                size - missed,
                plural(size, "measurement")
            ),
        ));
    }
    for (&node, found) in &blame.contradictions {
        insight
            .diagnostics
            .extend(contradicted(&plan, &fit, node, found));
    }
    let (settings, data) = (code(&plan.describe_settings()), plan.data);
    insight.hover = Some(Box::new(move |node, _| {
        let table = comparison(&data, &fit, node, HOVER_CONDITIONS)?;
        Some(format!("**Fit**{remarks}: {table}\n\n{settings}"))
    }));
    insight
}

/// The whole comparison, node by node.
pub fn page(project: &Project, budget: &Budget) -> Result<Outcome, Refusal> {
    let (plan, Score { fit, optimal }) = as_written(project, budget)?;
    let title = format!(
        "The model {}{}",
        plan.describe_fit(&fit),
        if optimal {
            ""
        } else {
            " (best found, not proven)"
        }
    );
    let mut markdown = format!(
        "# {title}\n\nSettings: {}. {}\n",
        code(&plan.describe_settings()),
        plan.lifted_period().unwrap_or_default()
    );
    let network: &Network = &project.network;
    for node in network.nodes() {
        if let Some(table) = comparison(&plan.data, &fit, node, usize::MAX) {
            let remark = if project.is_uncalibrated(node) {
                " (uncalibrated, so fitted)"
            } else {
                ""
            };
            markdown += &format!("\n## `{}`{remark}\n\n{table}\n", network.name(node));
        }
    }
    Ok(Outcome::Page { title, markdown })
}

fn as_written<'a>(project: &'a Project, budget: &Budget) -> Result<(Plan<'a>, Score), Refusal> {
    let plan = Plan::of(project, Scope::AsWritten)?;
    if plan.data.size() == 0 {
        return Err(Refusal::no_evidence(&plan.data));
    }
    let score = plan.fit(budget)?;
    Ok((plan, score))
}

fn contradicted(plan: &Plan, fit: &Fit, node: NodeId, found: &Contradiction) -> Option<Diagnostic> {
    let (project, name) = (plan.project, plan.project.network.name(node));
    let span = project.locate(project.node(node).rule_line?, project.body(node)?.span());
    let mut message = format!(
        "The rule of `{name}` contradicts {}.",
        plural(found.missed.len(), "measurement")
    );
    if !found.unmeasured.is_empty() {
        let names = listed(
            found
                .unmeasured
                .iter()
                .map(|&node| quoted(project.network.name(node))),
            4,
        );
        message += &format!(" The cause may lie upstream, in what is not measured: {names}.");
    }
    let mut warning = CONTRADICTED_RULE.at(span, message);
    for &(condition, time) in found.missed.iter().take(LINKED_CELLS) {
        let (source, measurement) = plan.data.measurement(condition, time, name)?;
        let course = &plan.data.courses[condition];
        let [model, data] = if fit.runs[condition][time][node.index()] {
            ["on", "off"]
        } else {
            ["off", "on"]
        };
        let message = format!(
            "{}, time {}: measured {data}, but {model} in the model",
            course.label, plan.data.conditions[condition].times[time]
        );
        let related = |&span| Related {
            file: Some(source.path.clone()),
            span,
            message: message.clone(),
        };
        warning
            .related
            .extend(measurement.cells.iter().map(related));
    }
    Some(warning)
}

/// A sentence and a table of one node's measurements beside its fitted values, worst conditions first.
fn comparison(data: &Data, fit: &Fit, node: NodeId, at_most: usize) -> Option<String> {
    let (mut rows, mut size) = (Vec::new(), 0);
    for ((condition, run), course) in data.conditions.iter().zip(&fit.runs).zip(&data.courses) {
        let measured: Vec<Option<bool>> = condition
            .samples
            .iter()
            .map(|sample| sample.get(&node).copied())
            .collect();
        let fitted: Vec<Option<bool>> = run.iter().map(|state| Some(state[node.index()])).collect();
        let count = measured.iter().flatten().count();
        let missed = measured
            .iter()
            .zip(&fitted)
            .filter(|(measured, fitted)| measured.is_some() && measured != fitted)
            .count();
        if count > 0 {
            size += count;
            rows.push((
                missed,
                format!(
                    "| {} | `{}` | `{}` | {missed} |",
                    code(&course.label),
                    digits(&measured),
                    digits(&fitted)
                ),
            ));
        }
    }
    rows.sort_by_key(|&(missed, _)| std::cmp::Reverse(missed));
    let matched = size - rows.iter().map(|(missed, _)| missed).sum::<usize>();
    let mut lines = vec![format!(
        "{matched} of {} matched\n",
        plural(size, "measurement")
    )];
    lines.push("| Condition | Data | Model | Missed |\n| --- | --- | --- | --- |".to_owned());
    let hidden = rows.len().saturating_sub(at_most);
    lines.extend(rows.into_iter().take(at_most).map(|(_, row)| row));
    lines.extend((hidden > 0).then(|| format!("\nand {}", plural(hidden, "more condition"))));
    (size > 0).then(|| lines.join("\n"))
}

/// One character for each time point.
fn digits(values: &[Option<bool>]) -> String {
    values
        .iter()
        .map(|value| value.map_or('·', |on| if on { '1' } else { '0' }))
        .collect()
}

/// Users' text as code that cannot end its span or its cell.
fn code(text: &str) -> String {
    format!(
        "`{}`",
        text.replace(
            |character: char| "`|".contains(character) || character.is_control(),
            " "
        )
    )
}
