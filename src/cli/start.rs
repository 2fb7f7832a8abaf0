//! The flags that say how cells start.

use bnet_api::{StartOptions, probability};

#[derive(clap::Args, Clone, Default)]
pub struct StartFlags {
    /// Start as the `#@ initial` line of this name says
    #[arg(long, value_name = "NAME")]
    from: Option<String>,
    /// Starting values, or probabilities of starting on, over those of the `#@ initial` line
    #[arg(long, value_name = "A=1,B=0.2")]
    initial: Vec<String>,
    /// The same for all other nodes [default: as on that line, or 0.5]
    #[arg(long, value_name = "P", value_parser = probability)]
    others: Option<f64>,
}

impl StartFlags {
    pub fn options(&self) -> StartOptions {
        StartOptions {
            from: self.from.clone(),
            initial: self.initial.clone(),
            others: self.others,
        }
    }
}
