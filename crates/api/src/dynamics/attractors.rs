//! The fixed points and cycles of the synchronous update, with their basins.

use std::io::{self, Write};
use std::sync::Arc;

use bnet_engine::budget::Budget;
use bnet_engine::completeness::Completeness;
use bnet_engine::dynamics::{self, Attractor, AttractorOptions, Starts, percentage};
use bnet_engine::network::Names;
use bnet_engine::network::PartialState;
use bnet_model::text::plural;
use num_bigint::BigUint;
use serde::{Serialize, Serializer};

use super::grid::{self, Agreement, COLUMNS, Detail, Grid, PLOT_COLUMNS, space_of};
use super::rows::{NamedRow, write_csv_header, write_csv_values};
use crate::answer::Answer;
use crate::defaults;
use crate::error::Error;
use crate::model::Model;
use crate::page::{Page, Table};
use crate::settings::UpdateOptions;

/// The cycles that a brief page shows step by step.
const BRIEF_CYCLES: usize = 3;

#[derive(Clone, Debug)]
pub struct AttractorsQuestion {
    /// Lists such as `A=1,B=0`, held besides and over the model's own pins.
    pub pin: Vec<String>,
    /// The most attractors to list.
    pub limit: usize,
    /// Random starts for the basins, where the model is too large for exact ones.
    pub samples: u64,
    pub seed: Option<u64>,
}

impl Default for AttractorsQuestion {
    fn default() -> Self {
        Self {
            pin: Vec::new(),
            limit: defaults::DATA_LIMIT,
            samples: defaults::BASIN_SAMPLES,
            seed: None,
        }
    }
}

#[derive(Clone, Debug)]
pub struct Attractors {
    pub names: Arc<Names>,
    /// Largest basin first.
    pub found: Vec<Attractor>,
    /// The starts that the basins are measured on.
    pub starts: Starts,
}

impl Model {
    pub fn attractors(
        &self,
        question: &AttractorsQuestion,
        budget: &Budget,
    ) -> Result<Answer<Attractors>, Error> {
        let setup = self.setup(&question.pin)?;
        let update = self.update_settings(&UpdateOptions {
            seed: question.seed,
            ..UpdateOptions::default()
        });
        let options = AttractorOptions {
            limit: question.limit,
            samples: question.samples,
            seed: update.seed,
        };
        let search = dynamics::attractors(self.network(), &setup.pins, options, budget);
        if search.found.is_empty() && search.completeness == Completeness::Time {
            return Err(Error::out_of_time());
        }
        if search.found.is_empty() && search.completeness == Completeness::Size {
            let reason = "This model's cycles are too long to list. `bnet trap-spaces` shows where they lie.";
            return Err(Error::no_answer(reason).with_caveats(&setup.caveats));
        }
        let attractors = Attractors {
            names: self.network().names().clone(),
            found: search.found,
            starts: search.starts,
        };
        Ok(Answer::so_far(
            attractors,
            search.completeness,
            setup.caveats,
        ))
    }
}

impl Attractors {
    fn is_sampled(&self) -> bool {
        matches!(self.starts, Starts::Sampled { .. })
    }

    /// There is none if no start could be followed to its end.
    fn share(&self, attractor: &Attractor) -> Option<f64> {
        let starts = self.starts.count();
        (starts > 0).then(|| attractor.basin as f64 / starts as f64)
    }

    /// The number of states, or of samples, that some of the starts stand for.
    fn weight(&self, starts: u64) -> BigUint {
        match self.starts {
            Starts::All { ignored, .. } => BigUint::from(starts) << ignored,
            Starts::Sampled { .. } => starts.into(),
        }
    }

    fn basin_table(&self) -> Table {
        let starts = self.starts.count();
        let unit = if self.is_sampled() {
            "sampled starts"
        } else {
            "states"
        };
        let total = format!("of {} {unit}", self.weight(starts));
        let mut table = Table::new(["attractor", "period", "basin", &total]);
        for (index, attractor) in self.found.iter().enumerate() {
            let share = match attractor.basin {
                0 => "-".to_owned(),
                basin => percentage(&basin.into(), &starts.into()),
            };
            table.row([
                (index + 1).to_string(),
                attractor.states.len().to_string(),
                share,
                self.weight(attractor.basin).to_string(),
            ]);
        }
        table
    }

    /// Each cycle step by step, with only the nodes that change in it.
    fn add_cycles(&self, page: &mut Page, detail: Detail) {
        let (most_cycles, most_steps) = match detail {
            Detail::Brief => (BRIEF_CYCLES, COLUMNS),
            Detail::Full => (usize::MAX, usize::MAX),
        };
        let mut cycles = 0;
        for (index, attractor) in self.found.iter().enumerate() {
            let period = attractor.states.len();
            if period == 1 {
                continue;
            }
            cycles += 1;
            if cycles > most_cycles {
                continue;
            }
            let mut heading = format!("The nodes that oscillate (*) in attractor {}", index + 1);
            if period > most_steps {
                heading += &format!(", in the first {most_steps} of {period} steps");
            }
            page.paragraph(heading + ":");
            let steps: Vec<PartialState> = attractor
                .states
                .iter()
                .map(|state| space_of(state))
                .collect();
            let grid = Grid {
                names: &self.names,
                agreements: &grid::agreements(self.names.len(), &steps),
                heading: "step",
                detail,
            };
            grid.add_tables(page, 0, &steps[..period.min(most_steps)]);
        }
        if cycles > most_cycles {
            let more = plural(cycles - most_cycles, "more cycle");
            page.paragraph(format!("({more}; --limit N shows each step by step)"));
        }
    }
}

/// The values that never change in an attractor. The nodes that oscillate are free.
fn steady_values(attractor: &Attractor) -> PartialState {
    let mut steady = space_of(&attractor.states[0]);
    for state in &attractor.states[1..] {
        for (known, &value) in steady.iter_mut().zip(state) {
            if *known != Some(value) {
                *known = None;
            }
        }
    }
    steady
}

impl Answer<Attractors> {
    /// The basins, then all attractors side by side, then each cycle step by step.
    pub fn page(&self, detail: Detail) -> Page {
        let Attractors { names, found, .. } = &self.value;
        let extent = if self.is_complete() { "" } else { "At least " };
        let count = plural(found.len(), "attractor");
        let mut page = Page::new();
        page.paragraph(format!("{extent}{count} of the synchronous update"));
        page.table(self.value.basin_table());

        let columns: Vec<PartialState> = found.iter().map(steady_values).collect();
        let mut agreements = grid::agreements(names.len(), &columns);
        for agreement in &mut agreements {
            // "Always" needs every attractor, and a node that oscillates keeps its row.
            if !self.is_complete() || *agreement == Agreement::Always(None) {
                *agreement = Agreement::Varies;
            }
        }
        let grid = Grid {
            names,
            agreements: &agreements,
            heading: "attractor",
            detail,
        };
        page.lines(grid.agreed_lines());
        if found.len() > 1 {
            grid.add_tables(&mut page, 1, &columns);
        }
        self.value.add_cycles(&mut page, detail);
        self.add_shortfall(&mut page);
        page
    }

    pub fn write_csv(&self, out: &mut impl Write) -> io::Result<()> {
        let attractors = &self.value;
        let basin = if attractors.is_sampled() {
            "sampled basin"
        } else {
            "basin"
        };
        write_csv_header(out, &["attractor", basin, "step"], &attractors.names)?;
        for (index, attractor) in attractors.found.iter().enumerate() {
            let share = attractors.share(attractor);
            let share = share.map(|share| share.to_string()).unwrap_or_default();
            for (step, state) in attractor.states.iter().enumerate() {
                write!(out, "{},{share},{step},", index + 1)?;
                write_csv_values(out, state)?;
            }
        }
        Ok(())
    }

    /// As SVG. A fixed point is labelled `2`, and the steps of a cycle `3.0`, `3.1` and so on.
    pub fn picture(&self) -> String {
        let mut columns = Vec::new();
        let mut total = 0;
        for (index, attractor) in self.value.found.iter().enumerate() {
            total += attractor.states.len();
            let room = PLOT_COLUMNS - columns.len();
            for (step, state) in attractor.states.iter().take(room).enumerate() {
                let label = match attractor.states.len() {
                    1 => format!("{}", index + 1),
                    _ => format!("{}.{step}", index + 1),
                };
                columns.push((label, space_of(state)));
            }
        }
        let total = self.is_complete().then_some(total);
        grid::picture("Synchronous attractors", &self.value.names, &columns, total)
    }
}

impl Serialize for Attractors {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Object<'a> {
            attractors: Vec<Vec<NamedRow<'a, bool>>>,
            basins: Vec<Basin>,
            sampled: bool,
        }
        #[derive(Serialize)]
        #[serde(untagged)]
        enum Basin {
            Exact { share: Option<f64>, states: String },
            Sampled { share: Option<f64>, samples: u64 },
        }

        let mut object = Object {
            attractors: Vec::new(),
            basins: Vec::new(),
            sampled: self.is_sampled(),
        };
        for attractor in &self.found {
            let states = attractor.states.iter();
            let rows = states.map(|state| NamedRow::new(&self.names, state));
            object.attractors.push(rows.collect());
            let share = self.share(attractor);
            object.basins.push(match self.starts {
                Starts::All { .. } => Basin::Exact {
                    share,
                    states: self.weight(attractor.basin).to_string(),
                },
                Starts::Sampled { .. } => Basin::Sampled {
                    share,
                    samples: attractor.basin,
                },
            });
        }
        object.serialize(serializer)
    }
}
