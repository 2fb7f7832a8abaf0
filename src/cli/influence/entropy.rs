//! `bnet entropy`.

use crate::ide::influence::wording::*;
use std::io::Write;
use std::path::PathBuf;

use serde::{Serialize, Serializer};

use super::flags::{MeanFieldFlags, between};
use crate::cli::Outcome;
use crate::cli::console::{Console, Timeout};
use crate::cli::exchange::plot::{Plot, svg_path};
use crate::cli::load::Model;
use bnet_api::pictures::plot;
use bnet_engine::influence::{Comparison, Estimate};
use bnet_engine::network::{Network, NodeId};
use bnet_model::text::plural;

/// Estimate how likely each node is to be on, and how much doubt is left in the network
#[derive(clap::Args)]
pub struct Entropy {
    #[command(flatten)]
    model: Model,
    /// Also simulate, and show the error of the estimate beside the spread of the runs
    #[arg(long)]
    compare: bool,
    /// Runs to simulate for --compare
    #[arg(long, value_name = "N", default_value_t = 100, value_parser = between(2, 1_000_000), requires = "compare")]
    runs: usize,
    #[command(flatten)]
    plot: Plot,
    /// Also draw each node's probability over time into this file
    #[arg(long, value_name = "FILE.svg", value_parser = svg_path, display_order = 701)]
    heat_map: Option<PathBuf>,
    #[command(flatten)]
    timeout: Timeout,
    #[command(flatten)]
    mean_field: MeanFieldFlags,
}

impl Entropy {
    pub fn run(self, console: &mut Console) -> Outcome {
        self.plot.plan(console)?;
        console.plan_output(self.heat_map.as_deref())?;
        let (project, pins) = self.model.load(console)?;
        let (network, settings) = (&project.network, self.mean_field.settings(&project)?);
        let budget = console.budget(self.timeout, "Estimating");
        let estimate = settings.estimate(network, &pins, &budget)?;
        let compare = || settings.compare(network, &pins, &estimate, self.runs, &budget);
        let comparison = self.compare.then(compare).transpose()?;
        let context = format!("{} update, {}", settings.scheme, plural(pins.len(), "pin"));
        self.plot.save(console, || {
            let mut lines = vec![("entropy (bits)", &*estimate.trajectory)];
            lines.extend(
                comparison
                    .iter()
                    .flat_map(|found| [("error", &*found.error), ("baseline", &*found.baseline)]),
            );
            let quantity = if self.compare {
                "mean over the nodes"
            } else {
                "bits per node"
            };
            plot::over_time(&format!("Network entropy ({context})"), quantity, &lines)
        });
        if let Some(path) = &self.heat_map {
            let title = format!("Probability of being on ({context})");
            console.save(
                path,
                plot::heat_map(&title, network.names(), &estimate.probabilities),
            );
        }
        let report = Report {
            network,
            estimate: &estimate,
            comparison: comparison.as_ref(),
        };
        if console.wants_json {
            report.json(console)
        } else {
            report.tables(console)
        }
    }
}

#[derive(Clone, Copy)]
struct Report<'a> {
    network: &'a Network,
    estimate: &'a Estimate,
    comparison: Option<&'a Comparison>,
}

impl Report<'_> {
    fn simulated(self, node: NodeId) -> Option<f64> {
        self.comparison
            .map(|comparison| comparison.simulated[node.index()])
    }

    fn json(self, console: &mut Console) -> Outcome {
        #[derive(Serialize)]
        struct Answer<'a> {
            entropy: f64,
            trajectory: &'a [f64],
            #[serde(skip_serializing_if = "Option::is_none")]
            errors: Option<&'a [f64]>,
            #[serde(skip_serializing_if = "Option::is_none")]
            baselines: Option<&'a [f64]>,
            #[serde(serialize_with = "nodes")]
            nodes: Report<'a>,
        }
        console.json(Answer {
            entropy: self.estimate.entropy(),
            trajectory: &self.estimate.trajectory,
            errors: self.comparison.map(|comparison| &*comparison.error),
            baselines: self.comparison.map(|comparison| &*comparison.baseline),
            nodes: self,
        })
    }

    fn tables(self, console: &mut Console) -> Outcome {
        let Self {
            network,
            estimate,
            comparison,
        } = self;
        writeln!(console, "{}\n", estimate.summary())?;
        let node_row = |node: NodeId| {
            let mut row = vec![
                network.name(node).to_owned(),
                estimate.probability_text(node, 4),
            ];
            row.extend(self.simulated(node).map(|share| format!("{share:.4}")));
            row.extend([
                format!("{:.4}", estimate.node_entropy(node)),
                estimate.sparkline(node),
            ]);
            row.push(estimate.forcing_text(node).unwrap_or_default());
            row
        };
        let simulated = comparison.map(|_| "simulated");
        let header = ["node", "probability"].into_iter().chain(simulated).chain([
            "entropy",
            "over time",
            "",
        ]);
        console.table(header.collect::<Vec<_>>(), network.nodes().map(node_row))?;
        writeln!(console)?;
        let step_row = |(step, entropy): (usize, &f64)| {
            let measures = comparison
                .into_iter()
                .flat_map(|found| [found.error[step], found.baseline[step]]);
            let numbers = [*entropy]
                .into_iter()
                .chain(measures)
                .map(|number| format!("{number:.4}"));
            [step.to_string()]
                .into_iter()
                .chain(numbers)
                .collect::<Vec<_>>()
        };
        let header =
            &["step", "entropy", "error", "baseline"][..if comparison.is_some() { 4 } else { 2 }];
        console.table(header, estimate.trajectory.iter().enumerate().map(step_row))
    }
}

fn nodes<S: Serializer>(report: &Report, serializer: S) -> Result<S::Ok, S::Error> {
    #[derive(Serialize)]
    struct Entry {
        probability: f64,
        entropy: f64,
        forced: Option<u8>,
        #[serde(skip_serializing_if = "Option::is_none")]
        round: Option<usize>,
        #[serde(skip_serializing_if = "Option::is_none")]
        simulated: Option<f64>,
    }
    let entry = |node: NodeId| {
        let (forced, round) = report.estimate.forced[node.index()]
            .map(|forced| (forced.value.into(), forced.round))
            .unzip();
        let (probability, entropy) = (
            report.estimate.probability(node),
            report.estimate.node_entropy(node),
        );
        (
            report.network.name(node),
            Entry {
                probability,
                entropy,
                forced,
                round,
                simulated: report.simulated(node),
            },
        )
    };
    serializer.collect_map(report.network.nodes().map(entry))
}
