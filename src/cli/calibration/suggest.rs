//! `bnet suggest`.

use std::io::Write;
use std::num::NonZeroUsize;

use serde_json::json;

use super::inputs::{Inputs, settings_json};
use crate::cli::console::{Console, Values};
use crate::cli::{Failure, Outcome, load};
use bnet_api::fitting::{Refusal, Scope};
use bnet_engine::budget::{Budget, WORK_PER_SECOND};
use bnet_engine::calibration::{Calibration, Condition, Suggestion, suggest};
use bnet_engine::completeness::Completeness;
use bnet_engine::network::{Network, NodeId};
use bnet_model::text::{listed, plural};

/// The most optimal networks that are compared.
const COMMITTEE: usize = 64;
/// The most work on drawing those networks.
const COMMITTEE_WORK: u64 = 20 * WORK_PER_SECOND;
/// The work, past the timeout, on comparing the networks that were drawn by then.
const LATE_COMPARISON_WORK: u64 = WORK_PER_SECOND / 2;

/// Name the untried conditions on which the optimal networks disagree most
#[derive(clap::Args)]
pub struct Suggest {
    #[command(flatten)]
    inputs: Inputs,
    /// Nodes that could be inhibited, besides those that the data inhibit
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    inhibit: Vec<String>,
    /// Show at most this many conditions
    #[arg(long, value_name = "N", default_value = "5")]
    limit: NonZeroUsize,
}

impl Suggest {
    pub fn run(self, console: &mut Console) -> Outcome {
        let project = self.inputs.project()?;
        let network = &project.network;
        let inhibitable: Vec<NodeId> = self
            .inhibit
            .iter()
            .map(|name| load::node(&project, name, "--inhibit"))
            .collect::<Outcome<_>>()?;
        let scope = match self.inputs.scope(&project)? {
            Scope::Uncalibrated if project.uncalibrated().next().is_none() => Scope::All,
            scope => scope,
        };
        let plan = self.inputs.plan(&project, scope, console)?;
        if plan.data.size() == 0 {
            return Err(Refusal::no_evidence(&plan.data).into());
        }
        let budget = self
            .inputs
            .budget(console, "Comparing the optimal networks");
        let Calibration {
            fit,
            optima: Some(mut optima),
            ..
        } = plan.calibrate(&budget)?.calibration
        else {
            console.note("note: the optimum was not proven in time; `--weights levels` is usually proven far sooner");
            return Err(Failure::OutOfTime);
        };
        plan.lifted_period()
            .iter()
            .for_each(|sentence| console.note(format_args!("note: {sentence}")));
        let drawn = optima
            .committee(&fit, COMMITTEE, &budget.with_work_limit(COMMITTEE_WORK))
            .map_err(|failure| plan.refusal(failure, &budget))?;
        let (committee, is_all) = (drawn.fits, drawn.completeness.is_complete());
        if committee.len() == 1 && !is_all {
            return Err(Failure::OutOfTime);
        }
        let budget = match budget.check() {
            Ok(()) => budget,
            Err(_) => Budget::unlimited().with_work_limit(LATE_COMPARISON_WORK),
        };
        let mut found = suggest(plan.problem(), &committee, &inhibitable, &budget)?;
        let is_cut = |part| matches!(part, Completeness::Time | Completeness::Work);
        let is_cut_short = is_cut(drawn.completeness) || is_cut(found.completeness);
        if is_cut_short {
            console.note("note: the search was cut short, so fewer networks or conditions were compared than usual");
        }
        found.ranked.truncate(self.limit.get());
        let names = |nodes: &mut dyn Iterator<Item = &NodeId>| {
            nodes.map(|&node| network.name(node)).collect::<Vec<_>>()
        };
        if console.wants_json {
            let entry = |Suggestion {
                             condition,
                             disagreement,
                             nodes,
                         }: &Suggestion| {
                let stimuli = Values(
                    network,
                    condition.stimuli.iter().map(|(&node, &on)| (node, on)),
                );
                let (inhibitors, nodes) = (
                    names(&mut condition.inhibited.iter()),
                    names(&mut nodes.iter()),
                );
                json!({"stimuli": stimuli, "inhibitors": inhibitors, "disagreement": disagreement, "nodes": nodes})
            };
            return console.json(json!({
                "suggestions": found.ranked.iter().map(entry).collect::<Vec<_>>(),
                "networks": committee.len(),
                "all_networks": is_all,
                "conditions": found.compared,
                "all_conditions": found.completeness.is_complete(),
                "cut_short": is_cut_short,
                "settings": settings_json(&plan),
            }));
        }
        let extent = |is_all: bool, count: usize, noun: &str| {
            format!(
                "{}{}",
                if is_all { "all " } else { "a sample of " },
                plural(count, noun)
            )
        };
        let (networks, conditions) = (
            extent(is_all, committee.len(), "optimal network"),
            extent(
                found.completeness.is_complete(),
                found.compared,
                "untried condition",
            ),
        );
        if committee.len() == 1 {
            writeln!(
                console,
                "Only one network is optimal: the data already decide every rule."
            )?;
        } else if found.ranked.is_empty() {
            writeln!(
                console,
                "Under {conditions}, {networks} give the same measurements."
            )?;
            writeln!(
                console,
                "Further inhibitors (`--inhibit`) or measured nodes may tell them apart."
            )?;
        } else {
            let row = |Suggestion {
                           condition,
                           disagreement,
                           nodes,
                       }: &Suggestion| {
                [
                    label(network, condition),
                    format!("{disagreement:.2}"),
                    listed(names(&mut nodes.iter()), 6),
                ]
            };
            console.table(
                ["condition", "disagreement", "measure"],
                found.ranked.iter().map(row),
            )?;
            writeln!(console, "\nCompared {networks} under {conditions}.")?;
            writeln!(
                console,
                "Disagreement is the mean number of measurements in which two of them differ."
            )?;
        }
        Ok(writeln!(console, "Settings: {}", plan.describe_settings())?)
    }
}

fn label(network: &Network, condition: &Condition) -> String {
    let stimuli = condition
        .stimuli
        .iter()
        .filter(|&(_, &on)| on)
        .map(|(&node, _)| network.name(node).to_owned());
    let names: Vec<String> = stimuli
        .chain(
            condition
                .inhibited
                .iter()
                .map(|&node| format!("{}i", network.name(node))),
        )
        .collect();
    if names.is_empty() {
        "untreated".to_owned()
    } else {
        names.join(" + ")
    }
}
