//! Flags that several commands share.

use clap::builder::RangedU64ValueParser;

use crate::cli::{Outcome, load};
use bnet_engine::dynamics::Scheme;
use bnet_engine::influence::MeanField;
use bnet_model::project::Project;

pub fn between(least: u64, most: u64) -> RangedU64ValueParser<usize> {
    RangedU64ValueParser::new().range(least..=most)
}

pub fn positive() -> RangedU64ValueParser<usize> {
    RangedU64ValueParser::new().range(1..)
}

#[derive(clap::Args)]
#[command(next_help_heading = "Mean field")]
pub struct MeanFieldFlags {
    /// Updates after which probabilities are read [default: 10]
    #[arg(long, value_name = "T", value_parser = between(0, 100_000))]
    steps: Option<usize>,
    /// synchronous (the default), fixed-order, random-order, random-nodes, asynchronous, or blocks as in block:A+B/C
    #[arg(long, value_name = "SCHEME")]
    update: Option<Scheme>,
    /// Probabilities of starting on, in place of 1/2
    #[arg(long, value_name = "A=0.9,B=0")]
    initial: Vec<String>,
    /// Schedules to average over under a random scheme [default: 100]
    #[arg(long, value_name = "N", value_parser = between(1, 1_000_000))]
    draws: Option<usize>,
    /// The seed of every random choice [default: 0]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
}

impl MeanFieldFlags {
    /// The flags over the model's own settings.
    pub fn settings(self, project: &std::sync::Arc<Project>) -> Outcome<MeanField> {
        let MeanField {
            steps,
            scheme,
            seed,
            draws,
            mut initial,
        } = project.mean_field();
        initial.extend(
            bnet_api::Model::new(project.clone()).probabilities(&self.initial, "--initial")?,
        );
        Ok(MeanField {
            steps: self.steps.unwrap_or(steps),
            scheme: self.update.unwrap_or(scheme),
            seed: self.seed.unwrap_or(seed),
            draws: self.draws.unwrap_or(draws),
            initial,
        })
    }
}

#[derive(clap::Args)]
pub struct Pinnable {
    /// Pin only these nodes
    #[arg(long, value_name = "A,B")]
    pub among: Vec<String>,
    /// Never pin these nodes
    #[arg(long, value_name = "A,B")]
    except: Vec<String>,
}

impl Pinnable {
    /// By node, whether it may be pinned.
    pub fn allowed(&self, project: &Project) -> Outcome<Vec<bool>> {
        let mut allowed = vec![self.among.is_empty(); project.network.len()];
        for (flag, lists, verdict) in [
            ("--among", &self.among, true),
            ("--except", &self.except, false),
        ] {
            for name in items(lists) {
                allowed[load::node(project, name, flag)?.index()] = verdict;
            }
        }
        Ok(allowed)
    }
}

fn items(lists: &[String]) -> impl Iterator<Item = &str> {
    lists
        .iter()
        .flat_map(|list| list.split(','))
        .filter(|item| !item.trim().is_empty())
}
