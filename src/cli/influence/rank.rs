//! `bnet rank`.

use std::io::Write;

use serde_json::{Value, json};

use super::flags::{MeanFieldFlags, Pinnable, between, positive};
use super::state;
use crate::cli::console::{Console, Timeout};
use crate::cli::exchange::plot::Plot;
use crate::cli::load::{self, Model};
use crate::cli::{Failure, Outcome};
use bnet_api::pictures::plot;
use bnet_engine::influence::{self, RankOptions, Ranked, Ranking};
use bnet_engine::network::{Network, Target};
use bnet_model::text::plural;

/// Rank single pins, pairs or triples by the drop in entropy or by their effect on readouts
#[derive(clap::Args)]
pub struct Rank {
    #[command(flatten)]
    model: Model,
    /// Try every set of up to this many pins: 1, 2 or 3
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = between(1, 3))]
    size: usize,
    /// Pin only to this value: 0 for knock-outs, 1 for drugs [default: both]
    #[arg(long, value_name = "0|1", value_parser = between(0, 1))]
    value: Option<usize>,
    /// Rank by the rise in the probability of these values; their nodes are pinned only if --among names them
    #[arg(long, value_name = "A=1,B=0")]
    readout: Vec<String>,
    #[command(flatten)]
    pinnable: Pinnable,
    /// Show this many of the best sets
    #[arg(long, value_name = "N", default_value_t = 20, value_parser = positive())]
    limit: usize,
    #[command(flatten)]
    plot: Plot,
    #[command(flatten)]
    timeout: Timeout,
    #[command(flatten)]
    mean_field: MeanFieldFlags,
}

impl Rank {
    pub fn run(self, console: &mut Console) -> Outcome {
        self.plot.plan(console)?;
        let (project, pins) = self.model.load(console)?;
        let (network, settings) = (&project.network, self.mean_field.settings(&project)?);
        let readouts = Target(load::values(&project, &self.readout.join(","), "--readout")?.0);
        let allowed = self.pinnable.allowed(&project)?;
        let mut candidates = RankOptions::best_pin(network, &pins).candidates;
        candidates.retain(|(node, value)| {
            let is_spared = self.pinnable.among.is_empty() && readouts.contains_key(node);
            allowed[node.index()]
                && !is_spared
                && self.value.is_none_or(|only| only == usize::from(*value))
        });
        if candidates.is_empty() {
            return Err(Failure::NoAnswer(
                "There is nothing to rank: each node is pinned already or left out.".into(),
            ));
        }
        let options = RankOptions {
            candidates,
            size: self.size,
            readouts,
            limit: self.limit,
        };
        let ranking = influence::rank(
            network,
            &pins,
            &settings,
            &options,
            &console.budget(self.timeout, "Ranking"),
        )?;
        if !ranking.completeness.is_complete() {
            console.note(format_args!(
                "note: out of time; these are the best of the first {} sets",
                ranking.tried
            ));
        }
        self.plot.save(console, || {
            let bars: Vec<_> = ranking
                .sets
                .iter()
                .map(|set| (network.describe(&set.pins), set.effect))
                .collect();
            let title = format!(
                "Most influential pins ({} update, step {})",
                settings.scheme, settings.steps
            );
            plot::ranking(&title, &measure(network, &options.readouts), &bars)
        });
        let report = if console.wants_json { json } else { table };
        report(network, &options.readouts, &ranking, console)
    }
}

fn measure(network: &Network, readouts: &Target) -> String {
    match readouts.is_empty() {
        true => "the drop in entropy".to_owned(),
        false => format!(
            "the mean rise in the probability of {}",
            network.describe(readouts)
        ),
    }
}

fn json(network: &Network, readouts: &Target, ranking: &Ranking, console: &mut Console) -> Outcome {
    let probabilities = |outcome: &influence::FinalEstimate| -> Value {
        readouts
            .keys()
            .map(|&node| network.name(node))
            .zip(outcome.readouts.iter().copied())
            .collect()
    };
    let entry = |Ranked {
                     pins,
                     estimate: outcome,
                     effect,
                 }: &Ranked| json!({"pins": state(network, pins), "effect": effect, "entropy": outcome.entropy, "readouts": probabilities(outcome)});
    console.json(json!({
        "baseline": {"entropy": ranking.baseline.entropy, "readouts": probabilities(&ranking.baseline)},
        "sets": ranking.sets.iter().map(entry).collect::<Vec<_>>(),
        "tried": ranking.tried,
        "complete": ranking.completeness.is_complete(),
    }))
}

fn table(
    network: &Network,
    readouts: &Target,
    ranking: &Ranking,
    console: &mut Console,
) -> Outcome {
    let measure = measure(network, readouts);
    writeln!(
        console,
        "{} tried. The effect is {measure}.\n",
        plural(ranking.tried, "set")
    )?;
    let row = |pins: String, effect: String, outcome: &influence::FinalEstimate| -> Vec<String> {
        let numbers = [&outcome.entropy]
            .into_iter()
            .chain(&outcome.readouts)
            .map(|number| format!("{number:.4}"));
        [pins, effect].into_iter().chain(numbers).collect()
    };
    // Adding zero turns a rounded -0 into 0.
    let effect = |set: &Ranked| format!("{:+.4}", (set.effect * 1e4).round() / 1e4 + 0.0);
    let rows = ranking
        .sets
        .iter()
        .map(|set| row(network.describe(&set.pins), effect(set), &set.estimate));
    let probabilities = readouts
        .keys()
        .map(|&node| format!("P({}=1)", network.name(node)));
    let header: Vec<String> = ["pins", "effect", "entropy"]
        .map(str::to_owned)
        .into_iter()
        .chain(probabilities)
        .collect();
    console.table(
        header,
        [row("(none)".into(), String::new(), &ranking.baseline)]
            .into_iter()
            .chain(rows),
    )
}
