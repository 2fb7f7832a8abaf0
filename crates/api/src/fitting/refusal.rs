//! Why a calibration cannot be done, in words that say what would help.

use std::fmt;

use super::{Data, DataTable, Plan, Scope};
use bnet_engine::budget::{Budget, WORK_PER_SECOND};
use bnet_engine::calibration::{Conflict, Failure, MAX_REGULATORS, Remedy, explain};
use bnet_model::project::Project;
use bnet_model::text::{Source, Span, listed, quoted};

/// The most names in one list of a message.
const LISTED: usize = 8;
/// The most work on finding out why no network meets the constraints.
const EXPLANATION_WORK: u64 = 5 * WORK_PER_SECOND;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Refusal {
    OutOfTime,
    /// Every node has a rule, and no written one was asked for.
    NothingUncalibrated,
    /// One of these values of a setting is needed first.
    Choose {
        reason: String,
        setting: &'static str,
        /// Each with what it means.
        choices: Vec<(String, String)>,
    },
    Impossible(String),
}

impl fmt::Display for Refusal {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Refusal::OutOfTime => write!(formatter, "Out of time before any fit was found."),
            Refusal::NothingUncalibrated => write!(formatter, "No node is uncalibrated."),
            Refusal::Choose {
                reason,
                setting,
                choices,
            } => {
                let values = listed(choices.iter().map(|(value, _)| quoted(value)), LISTED);
                write!(formatter, "{reason} Set `{setting}` to one of {values}.")
            }
            Refusal::Impossible(reason) => formatter.write_str(reason),
        }
    }
}

impl Refusal {
    pub(super) fn input(name: &str) -> Self {
        Refusal::Impossible(format!(
            "`{name}` is an input, so it has no rule to fit. Declare an edge into it first."
        ))
    }

    pub(super) fn no_unknown(project: &Project) -> Self {
        match project.network.nodes().all(|node| project.is_input(node)) {
            true => Refusal::Impossible(
                "Every node is an input, so there is no rule to fit. Declare edges first.".into(),
            ),
            false => Refusal::NothingUncalibrated,
        }
    }

    pub fn no_evidence(data: &Data) -> Self {
        Refusal::Impossible(match data.tables.is_empty() {
            true => "There is nothing to fit to: name a MIDAS table on a `#@ data` line or with `--data`.".into(),
            false => "There is nothing to fit to: no time course in the data measures a node of the model.".into(),
        })
    }

    pub(super) fn raw_values(DataTable { source, midas, .. }: &DataTable, cell: Span) -> Self {
        let (line, column) = source.line_and_column(cell.start());
        let place = format!("{}:{line}:{column}", file_name(source));
        let reason = format!(
            "{} at {place} is a raw value, for which no threshold is right by default.",
            quoted(cell.of(&source.text))
        );
        let mut values: Vec<f64> = midas.values.iter().flatten().copied().collect();
        values.sort_by(f64::total_cmp);
        let choices = [
            ("half-max".to_owned(), "half of each column's maximum"),
            ("kmeans".to_owned(), "the best split of each column in two"),
            (
                values.get(values.len() / 2).unwrap_or(&0.5).to_string(),
                "one threshold for all columns, here the median",
            ),
        ];
        Refusal::Choose {
            reason,
            setting: "binarise",
            choices: choices
                .map(|(value, meaning)| (value, meaning.to_owned()))
                .into(),
        }
    }

    pub(super) fn several_cell_lines(DataTable { source, midas, .. }: &DataTable) -> Self {
        let reason = format!("{} holds several cell lines.", file_name(source));
        Self::cell_lines(reason, midas.cell_lines.iter().map(String::as_str))
    }

    pub(super) fn unknown_cell_line<'a>(
        name: &str,
        known: impl IntoIterator<Item = &'a str>,
    ) -> Self {
        Self::cell_lines(
            format!("The data have no cell line {}.", quoted(name)),
            known,
        )
    }

    fn cell_lines<'a>(reason: String, names: impl IntoIterator<Item = &'a str>) -> Self {
        let single = names
            .into_iter()
            .map(|name| (name.to_owned(), "this cell line alone".to_owned()));
        let choices = single
            .chain([(
                "all".to_owned(),
                "one network for all cell lines".to_owned(),
            )])
            .collect();
        Refusal::Choose {
            reason,
            setting: "cell-line",
            choices,
        }
    }
}

/// A refusal can end up in a report that is shared, so it names no folder.
fn file_name(source: &Source) -> std::borrow::Cow<'_, str> {
    source
        .path
        .file_name()
        .unwrap_or_default()
        .to_string_lossy()
}

impl Plan<'_> {
    /// Spends some of the budget on explaining a conflict.
    pub fn refusal(&self, failure: Failure, budget: &Budget) -> Refusal {
        Refusal::Impossible(match failure {
            Failure::Interrupted => return Refusal::OutOfTime,
            Failure::Infeasible => {
                let budget = budget.with_work_limit(EXPLANATION_WORK);
                self.describe_conflict(&explain(self.problem(), &budget))
            }
            Failure::TooLarge => "The problem is too large to hold in memory. \
                Fit fewer nodes or conditions at once, or lower `max-steps`."
                .to_owned(),
            Failure::TooManyRegulators(node) => match self.project.regulators(node).len() {
                count if count > MAX_REGULATORS => format!(
                    "`{}` has {count} regulators, and at most {MAX_REGULATORS} can be fitted.",
                    self.project.network.name(node)
                ),
                count => format!(
                    "`{}` has {count} regulators, which makes too many terms under this `max-degree`. Lower it, or unset it.",
                    self.project.network.name(node)
                ),
            },
        })
    }

    fn describe_conflict(&self, conflict: &Conflict) -> String {
        let project = self.project;
        let check = |&index: &usize| {
            let line = project.checks[index].line;
            format!(
                "{} (line {})",
                quoted(project.code_span(line).of(&project.source.text)),
                line + 1
            )
        };
        let of = |noun: &str, count: usize| format!("{noun}{}", if count == 1 { "" } else { "s" });
        let mut parts = Vec::new();
        if !conflict.checks.is_empty() {
            parts.push(format!(
                "the {} {}",
                of("check", conflict.checks.len()),
                listed(conflict.checks.iter().map(check), LISTED)
            ));
        }
        if !conflict.conditions.is_empty() {
            let labels = listed(
                conflict
                    .conditions
                    .iter()
                    .map(|&index| quoted(&self.data.courses[index].label)),
                LISTED,
            );
            let (noun, period) = (
                of("condition", conflict.conditions.len()),
                self.problem().options.max_period,
            );
            parts.push(format!(
                "ending the {noun} {labels} within max-period={period}"
            ));
        }
        if !conflict.rules.is_empty() {
            let names = listed(
                conflict
                    .rules
                    .iter()
                    .map(|&node| quoted(project.network.name(node))),
                LISTED,
            );
            parts.push(format!(
                "the written {} of {names}",
                of("rule", conflict.rules.len())
            ));
        }
        let mut text = "No network meets the constraints.".to_owned();
        if !parts.is_empty() {
            text += &format!(" In conflict: {}.", parts.join("; "));
        }
        let remedy = |remedy: &Remedy| match remedy {
            Remedy::MaxPeriod(period) => format!("set `max-period={period}`"),
            Remedy::MaxSteps(steps) => format!("set `max-steps={steps}`"),
            Remedy::FreeStart => "set `start=free`".to_owned(),
            Remedy::IgnoreSigns => "set `ignore-signs=true`".to_owned(),
            Remedy::AnyDegree => "unset `max-degree`".to_owned(),
        };
        if !conflict.remedies.is_empty() {
            text += &format!(
                " It would help to {}.",
                conflict
                    .remedies
                    .iter()
                    .map(remedy)
                    .collect::<Vec<_>>()
                    .join(", or to ")
            );
        }
        if !conflict.rules.is_empty() && !matches!(self.scope, Scope::All | Scope::Repair) {
            text += " \"Repair\" (`calibrate --repair`) may change written rules.";
        } else if conflict.remedies.is_empty()
            && !conflict.checks.is_empty()
            && conflict.completeness.is_complete()
        {
            text += " No one setting helps: change a check, or declare more edges.";
        }
        if !conflict.completeness.is_complete() {
            text += " The search for the cause, and for settings that would help, was cut short.";
        }
        text
    }
}
