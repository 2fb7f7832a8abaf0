//! Flags that several commands share.

use bnet_api::MeanFieldOptions;
use bnet_api::UpdateOptions;
use bnet_api::influence::Pinnable;
use bnet_engine::dynamics::Scheme;
use clap::builder::RangedU64ValueParser;

use crate::cli::start::StartFlags;

pub fn between(least: u64, most: u64) -> RangedU64ValueParser<usize> {
    RangedU64ValueParser::new().range(least..=most)
}

pub fn positive() -> RangedU64ValueParser<usize> {
    RangedU64ValueParser::new().range(1..)
}

#[derive(clap::Args)]
#[command(next_help_heading = "Start and update")]
pub struct MeanFieldFlags {
    /// Updates after which probabilities are read [default: 10]
    #[arg(long, value_name = "T", value_parser = between(0, 100_000))]
    steps: Option<usize>,
    /// synchronous (the default), fixed-order, random-order, random-nodes, asynchronous, or blocks as in block:A+B/C
    #[arg(long, value_name = "SCHEME")]
    update: Option<Scheme>,
    #[command(flatten)]
    start: StartFlags,
    /// Schedules to average over under a random scheme [default: 100]
    #[arg(long, value_name = "N", value_parser = between(1, 1_000_000))]
    draws: Option<usize>,
    /// The seed of every random choice [default: 0]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
}

impl From<MeanFieldFlags> for MeanFieldOptions {
    fn from(flags: MeanFieldFlags) -> Self {
        Self {
            update: UpdateOptions {
                steps: flags.steps,
                scheme: flags.update,
                seed: flags.seed,
            },
            start: flags.start.options(),
            draws: flags.draws,
        }
    }
}

#[derive(clap::Args)]
pub struct PinnableFlags {
    /// Pin only these nodes
    #[arg(long, value_name = "A,B")]
    among: Vec<String>,
    /// Never pin these nodes
    #[arg(long, value_name = "A,B")]
    except: Vec<String>,
}

impl From<PinnableFlags> for Pinnable {
    fn from(flags: PinnableFlags) -> Self {
        Self {
            among: flags.among,
            except: flags.except,
        }
    }
}
