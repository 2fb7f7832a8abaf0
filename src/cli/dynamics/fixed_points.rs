//! `bnet fixed-points`.

use std::io::Write;
use std::time::Duration;

use indexmap::IndexMap;
use serde_json::json;

use super::grid::{COLUMNS, Grid, shared_values};
use super::listing::{Form, FormFlag, Limit, Listing, finish, write_data};
use crate::cli::Outcome;
use crate::cli::console::{Console, Timeout};
use crate::cli::exchange::plot::Plot;
use crate::cli::load::Model;
use bnet_engine::budget::{Budget, Interrupted};
use bnet_engine::dynamics::{
    common_values, count_fixed_points, counts_by_node, fixed_points, percentage, share,
};
use bnet_engine::network::{Network, Pins, State, Subspace};
use bnet_model::text::plural;

/// What the count, and the search for nodes that never vary, may each add to a table.
const SUMMARY_TIME: Duration = Duration::from_secs(2);

/// List or count the states that no update changes
#[derive(clap::Args)]
pub struct FixedPoints {
    #[command(flatten)]
    model: Model,
    #[command(flatten)]
    limit: Limit,
    /// Print their exact number, without listing them
    #[arg(long, conflicts_with_all = ["limit", "plot"])]
    count: bool,
    /// Count them, and for each node those in which it is on
    #[arg(long, conflicts_with_all = ["limit", "plot"])]
    shares: bool,
    #[command(flatten)]
    plot: Plot,
    #[command(flatten)]
    timeout: Timeout,
    #[command(flatten)]
    form: FormFlag,
}

impl FixedPoints {
    pub fn run(self, console: &mut Console) -> Outcome {
        self.plot.plan(console)?;
        let form = self.form.form(console)?;
        let (project, pins) = self.model.load(console)?;
        let (network, budget) = (
            &project.network,
            console.budget(self.timeout, "Fixed points"),
        );
        if self.shares {
            return write_shares(console, form, network, &pins, &budget);
        }
        if self.count {
            let count = count_fixed_points(network, &pins, &Subspace::new(), &budget)?.to_string();
            return match form {
                Form::Json => console.json(json!({"count": count})),
                Form::Csv => Ok(writeln!(console, "count\n{count}")?),
                Form::Table => Ok(writeln!(console, "{count}")?),
            };
        }
        let states = fixed_points(network, &pins, &Subspace::new(), &budget);
        let mut listing = Listing::start(states, self.limit.of(form), &budget)?;
        self.plot
            .save(console, || listing.draw("Fixed points", network));
        match form {
            Form::Table => summarise(
                console,
                Grid {
                    network,
                    is_brief: self.limit.is_brief(),
                },
                &pins,
                listing,
                &budget,
            ),
            _ => write_data(console, form, "states", network, listing),
        }
    }
}

fn summarise(
    console: &mut Console,
    grid: Grid,
    pins: &Pins,
    mut listing: Listing<State>,
    budget: &Budget,
) -> Outcome {
    let network = grid.network;
    let (first, is_complete) = listing.preview(COLUMNS);
    let (count, shared) = if is_complete {
        (Ok(first.len().into()), shared_values(network, first))
    } else {
        let count = count_fixed_points(
            network,
            pins,
            &Subspace::new(),
            &budget.within(SUMMARY_TIME),
        );
        let common = common_values(network, pins, &budget.within(SUMMARY_TIME))
            .ok()
            .flatten()
            .unwrap_or_default();
        (
            count,
            network
                .nodes()
                .map(|node| common.get(&node).map(|&value| Some(value)))
                .collect(),
        )
    };
    match count {
        Ok(_) if first.is_empty() && is_complete => {
            writeln!(
                console,
                "No fixed point. `bnet trap-spaces` shows where the network settles instead."
            )?;
        }
        Ok(count) => writeln!(console, "{}", plural(count, "fixed point"))?,
        Err(Interrupted) => {
            writeln!(
                console,
                "At least {}; --count takes the time to count them",
                plural(first.len(), "fixed point")
            )?;
        }
    }
    grid.write_shared(console, &shared)?;
    grid.write(console, ("state", 1), &shared, &mut listing)?;
    finish(console, Form::Table, listing.completeness, json!({}))
}

fn write_shares(
    console: &mut Console,
    form: Form,
    network: &Network,
    pins: &Pins,
    budget: &Budget,
) -> Outcome {
    let total = count_fixed_points(network, pins, &Subspace::new(), budget)?;
    // Without fixed points there is nothing to take a share of.
    let counts = if total.bits() == 0 {
        Vec::new()
    } else {
        counts_by_node(network, pins, &total, budget)?
    };
    let mut rows = network
        .nodes()
        .zip(&counts)
        .map(|(node, count)| (network.name(node), count, share(count, &total)));
    match form {
        Form::Json => {
            let nodes = rows.map(|(name, count, share)| {
                (name, json!({"on": count.to_string(), "share": share}))
            });
            console.json(
                json!({"count": total.to_string(), "nodes": nodes.collect::<IndexMap<_, _>>()}),
            )
        }
        Form::Csv => {
            writeln!(console, "node,on,of,share")?;
            Ok(rows.try_for_each(|(name, count, share)| {
                writeln!(console, "{name},{count},{total},{share}")
            })?)
        }
        Form::Table if counts.is_empty() => {
            Ok(writeln!(console, "{}", plural(&total, "fixed point"))?)
        }
        Form::Table => {
            writeln!(console, "{}\n", plural(&total, "fixed point"))?;
            let row = |(name, count, _): (&str, _, _)| {
                [
                    name.to_owned(),
                    percentage(count, &total),
                    format!("{count}"),
                ]
            };
            console.table(["node", "share", "on in"], rows.map(row))
        }
    }
}
