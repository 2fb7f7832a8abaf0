//! `bnet trap-spaces`.

use std::io::Write;

use serde_json::json;

use super::grid::{COLUMNS, Grid, shared_values};
use super::listing::{Form, FormFlag, Limit, Listing, finish, write_data};
use crate::cli::Outcome;
use crate::cli::console::{Console, Timeout};
use crate::cli::exchange::plot::Plot;
use crate::cli::load::Model;
use bnet_engine::dynamics::minimal_trap_spaces;
use bnet_model::text::plural;

/// List the smallest subspaces that no update can leave, fixed points first
#[derive(clap::Args)]
pub struct TrapSpaces {
    #[command(flatten)]
    model: Model,
    #[command(flatten)]
    limit: Limit,
    #[command(flatten)]
    plot: Plot,
    #[command(flatten)]
    timeout: Timeout,
    #[command(flatten)]
    form: FormFlag,
}

impl TrapSpaces {
    pub fn run(self, console: &mut Console) -> Outcome {
        self.plot.plan(console)?;
        let form = self.form.form(console)?;
        let (project, pins) = self.model.load(console)?;
        let (network, budget) = (
            &project.network,
            console.budget(self.timeout, "Trap spaces"),
        );
        let mut listing = Listing::start(
            minimal_trap_spaces(network, &pins, &budget),
            self.limit.of(form),
            &budget,
        )?;
        self.plot
            .save(console, || listing.draw("Minimal trap spaces", network));
        if form != Form::Table {
            return write_data(console, form, "spaces", network, listing);
        }
        let (first, is_complete) = listing.preview(COLUMNS);
        let shared = if is_complete {
            writeln!(
                console,
                "{} (* is a free node)",
                plural(first.len(), "minimal trap space")
            )?;
            shared_values(network, first)
        } else {
            writeln!(console, "Minimal trap spaces (* is a free node)")?;
            vec![None; network.len()]
        };
        let grid = Grid {
            network,
            is_brief: self.limit.is_brief(),
        };
        grid.write_shared(console, &shared)?;
        grid.write(console, ("space", 1), &shared, &mut listing)?;
        finish(console, form, listing.completeness, json!({}))
    }
}
