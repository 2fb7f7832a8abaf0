//! Hints, lenses and hovers.

use crate::ide::influence::wording::*;
use std::sync::{Arc, OnceLock};

use crate::ide::insight::{Hint, Insight, Lens};
use crate::ide::task::{InfluenceTask, Task};
use bnet_engine::budget::Budget;
use bnet_engine::influence::{self, DriverOptions, Estimate, MeanField, MeanFieldError};
use bnet_engine::network::NodeId;
use bnet_model::project::{CheckLine, Project};

/// With this many runs, chance alone moves a share by 0.016 at most, as a standard deviation.
const HOVER_RUNS: usize = 1024;
/// A simulated probability is shown when it is further than this from the estimate.
const NOTABLE_ERROR: f64 = 0.1;
const PINS_IN_LENS: usize = 8;

fn lens(line: usize, title: String, task: InfluenceTask) -> Lens {
    Lens {
        line,
        title,
        task: Task::Influence(task),
    }
}

/// The network's entropy on the header, and each node's after its rule and in its hover.
pub fn entropy(project: &Arc<Project>, budget: &Budget) -> Insight {
    let (network, settings) = (&project.network, project.mean_field());
    let header = |title| {
        vec![lens(
            project.first_line(),
            title,
            InfluenceTask::ShowInfluence,
        )]
    };
    let estimate = match settings.estimate(network, &project.pins, budget) {
        _ if network.is_empty() => return Insight::default(),
        Ok(estimate) => estimate,
        Err(error) => {
            return Insight {
                lenses: header(format!("Entropy unknown: {error}")),
                ..Insight::default()
            };
        }
    };
    let guesses = uncalibrated_upstream(project);
    let hint = |node: NodeId| {
        let value = estimate.forcing_text(node).unwrap_or_else(|| {
            format!(
                "p {}, {:.2} bits",
                estimate.probability_text(node, 2),
                estimate.node_entropy(node)
            )
        });
        Some(Hint {
            line: project.node(node).rule_line?,
            label: value + &caveat(project, guesses[node.index()]),
        })
    };
    let hints = network.nodes().filter_map(hint).collect();
    let lenses = header(estimate.headline());
    let hovers = Hovers {
        project: project.clone(),
        settings,
        estimate,
        guesses,
        simulated: OnceLock::new(),
    };
    Insight {
        hints,
        lenses,
        hover: Some(Box::new(move |node, budget| Some(hovers.on(node, budget)))),
        ..Insight::default()
    }
}

/// The smallest driver set of each `fixed` line.
pub fn drivers(project: &Arc<Project>, budget: &Budget) -> Insight {
    let network = &project.network;
    let named = |check: &CheckLine| Some((check.line, check.name.clone()?, check.goal()?));
    let goals: Vec<_> = project.checks.iter().filter_map(named).collect();
    let (count, caveat) = (goals.len(), any_caveat(project));
    let lenses = goals
        .into_iter()
        .enumerate()
        .map(|(done, (line, name, goal))| {
            let share = budget.turn_among(count - done);
            let title = match influence::drivers(
                network,
                &project.pins,
                &goal,
                &DriverOptions::default(),
                &share,
            ) {
                Ok(found) => {
                    let scope = match (found.doubt(), found.sets.len()) {
                        (Some(doubt), _) => format!("; {doubt}"),
                        (None, 1) => String::new(),
                        (None, count) => format!("; easiest of {count} fixed points"),
                    };
                    found.smallest().headline(network, &scope, PINS_IN_LENS)
                }
                Err(error) => error.explanation(network, &goal),
            };
            lens(line, title + &caveat, InfluenceTask::PinDrivers(Some(name)))
        });
    Insight {
        lenses: lenses.collect(),
        ..Insight::default()
    }
}

/// By node, an uncalibrated node that can affect it under the pins.
fn uncalibrated_upstream(project: &Project) -> Vec<Option<NodeId>> {
    let mut found = vec![None; project.network.len()];
    let mut pending: Vec<(NodeId, NodeId)> =
        project.uncalibrated().map(|node| (node, node)).collect();
    while let Some((node, source)) = pending.pop() {
        if found[node.index()].is_none() && !project.pins.contains_key(&node) {
            found[node.index()] = Some(source);
            pending.extend(
                project
                    .network
                    .targets(node)
                    .iter()
                    .map(|&target| (target, source)),
            );
        }
    }
    found
}

fn caveat(project: &Project, uncalibrated: Option<NodeId>) -> String {
    uncalibrated
        .map(|node| format!(" ({} is uncalibrated)", project.network.name(node)))
        .unwrap_or_default()
}

pub(super) fn any_caveat(project: &Project) -> String {
    caveat(
        project,
        project
            .uncalibrated()
            .find(|node| !project.pins.contains_key(node)),
    )
}

struct Hovers {
    project: Arc<Project>,
    settings: MeanField,
    estimate: Estimate,
    guesses: Vec<Option<NodeId>>,
    /// By node; filled by the first hover that has the time.
    simulated: OnceLock<Vec<f64>>,
}

impl Hovers {
    fn on(&self, node: NodeId, budget: &Budget) -> String {
        let Self {
            project,
            settings,
            estimate,
            ..
        } = self;
        let (steps, probability) = (estimate.steps(), estimate.probability_text(node, 3));
        let mut lines = vec![
            format!(
                "On with probability **{probability}** at step {steps}, entropy **{:.3}** bits",
                estimate.node_entropy(node)
            ),
            format!("`{}` from step 0 to {steps}", estimate.sparkline(node)),
        ];
        lines.extend(
            estimate
                .forcing_text(node)
                .map(|text| format!("It is {text}.")),
        );
        let entropy_if = |value| {
            settings.entropy_with_pin(&project.network, &project.pins, (node, value), budget)
        };
        if budget.check().is_ok()
            && let Ok(off) = entropy_if(false)
            && let Ok(on) = entropy_if(true)
        {
            let now = estimate.entropy();
            lines.push(format!(
                "Network entropy {now:.3}; with this node pinned to 0, {off:.3}; to 1, {on:.3}"
            ));
        }
        if let Ok(share) = self.simulated(node, budget)
            && (share - estimate.probability(node)).abs() > NOTABLE_ERROR
        {
            lines.push(format!(
                "Simulation gives **{share:.2}** over {HOVER_RUNS} runs. The estimate takes regulators to be independent, \
                 and upstream of this node they are not."
            ));
        }
        let guess = self.guesses[node.index()].map(|guess| project.network.name(guess));
        lines.extend(guess.map(|name| {
            format!("These figures take `{name}`, which is uncalibrated, as an input.")
        }));
        lines.join("\n\n")
    }

    fn simulated(&self, node: NodeId, budget: &Budget) -> Result<f64, MeanFieldError> {
        if let Some(shares) = self.simulated.get() {
            return Ok(shares[node.index()]);
        }
        budget.check()?;
        let Project { network, pins, .. } = &*self.project;
        let comparison =
            self.settings
                .compare(network, pins, &self.estimate, HOVER_RUNS, budget)?;
        Ok(self.simulated.get_or_init(|| comparison.simulated)[node.index()])
    }
}
