//! Runs of a model, step by step.

use std::io::{self, Write};
use std::sync::Arc;

use bnet_engine::budget::{Budget, Interrupted};
use bnet_engine::completeness::Completeness;
use bnet_engine::dynamics::{Schedule, Simulation};
use bnet_engine::network::Names;
use bnet_model::text::plural;
use serde::{Serialize, Serializer};

use super::grid::COLUMNS;
use super::rows::write_csv_header;
use crate::answer::Answer;
use crate::caveat::Caveat;
use crate::error::Error;
use crate::initial::StartOptions;
use crate::model::{Model, Setup};
use crate::page::{Page, Table};
use crate::pictures::plot;
use crate::settings::{UpdateOptions, UpdateSettings};
use crate::{defaults, json};

/// The most steps in a picture.
const PLOT_STEPS: usize = 200;
/// The limit on runs times nodes, each of which takes a bit of memory.
const MOST_BITS: u64 = 1 << 32;

#[derive(Clone, Debug)]
pub struct SimulationQuestion {
    /// Lists such as `A=1,B=0`, held besides and over the model's own pins.
    pub pin: Vec<String>,
    pub start: StartOptions,
    pub runs: u32,
    /// The pins hold through this step only.
    pub release_after: Option<usize>,
    pub update: UpdateOptions,
}

impl Default for SimulationQuestion {
    fn default() -> Self {
        Self {
            pin: Vec::new(),
            start: StartOptions::default(),
            runs: defaults::RUNS,
            release_after: None,
            update: UpdateOptions::default(),
        }
    }
}

#[derive(Clone, Debug, Serialize)]
pub struct Trajectory {
    /// From step 0.
    pub trajectory: Vec<Step>,
    #[serde(flatten)]
    pub method: RunMethod,
}

#[derive(Clone, Debug, Serialize)]
pub struct RunMethod {
    pub runs: u32,
    pub update: String,
    pub seed: u64,
}

/// In JSON, each node has the share of the runs in which it is on.
#[derive(Clone, Debug)]
pub struct Step {
    names: Arc<Names>,
    runs: u32,
    /// By node, the number of runs in which it is on.
    pub counts: Vec<u32>,
}

/// Runs that are ready to start. They can be written out as they go, in constant memory.
pub struct Runs {
    model: Model,
    setup: Setup,
    update: UpdateSettings,
    schedule: Schedule,
    /// By node, the probability of starting on.
    initial: Vec<f64>,
    runs: u32,
    release_after: Option<usize>,
    budget: Budget,
}

impl Model {
    pub fn simulate(
        &self,
        question: &SimulationQuestion,
        budget: &Budget,
    ) -> Result<Answer<Trajectory>, Error> {
        let runs = self.prepare_runs(question, budget)?;
        let trajectory: Vec<Step> = runs.steps().collect();
        let steps = trajectory.len();
        let method = runs.method();
        Ok(runs.answer(Trajectory { trajectory, method }, steps))
    }

    pub fn prepare_runs(
        &self,
        question: &SimulationQuestion,
        budget: &Budget,
    ) -> Result<Runs, Error> {
        let mut setup = self.setup(&question.pin)?;
        let network = self.network();
        if u64::from(question.runs) * network.len() as u64 > MOST_BITS {
            let most = MOST_BITS / network.len() as u64;
            return Err(Error::usage(format!(
                "--runs: at most {most} runs of this model fit in memory."
            )));
        }
        if question.release_after.is_some() && setup.pins.is_empty() {
            return Err(Error::usage("--release-after: there is no pin to release."));
        }
        let start = self.start(&question.start, &setup.pins)?;
        setup.caveats.extend(start.caveats);
        let update = self.update_settings(&question.update);
        let schedule = self.schedule(&update)?;
        budget.check()?;
        Ok(Runs {
            model: self.clone(),
            setup,
            update,
            schedule,
            initial: start.probabilities,
            runs: question.runs,
            release_after: question.release_after,
            budget: budget.clone(),
        })
    }
}

impl Runs {
    pub fn caveats(&self) -> &[Caveat] {
        &self.setup.caveats
    }

    /// Writes the JSON of [`Model::simulate`].
    pub fn write_json(&self, out: &mut impl Write) -> io::Result<()> {
        let mut list = json::List::start(out, "trajectory")?;
        let mut steps = 0;
        for step in self.steps() {
            list.push(&serde_json::to_vec(&step)?)?;
            steps += 1;
        }
        list.finish(&self.answer(self.method(), steps))
    }

    /// CSV is plain data, so the caller has to say it if steps are missing.
    pub fn write_csv(&self, out: &mut impl Write) -> io::Result<Answer<()>> {
        write_csv_header(out, &["step"], self.model.network().names())?;
        let mut steps = 0;
        for step in self.steps() {
            write!(out, "{steps}")?;
            for share in step.shares() {
                write!(out, ",{share}")?;
            }
            writeln!(out)?;
            out.flush()?;
            steps += 1;
        }
        Ok(self.answer((), steps))
    }

    /// Writes tables of a few steps at a time.
    pub fn write_tables(&self, out: &mut impl Write) -> io::Result<()> {
        let (meaning, columns) = match self.runs {
            1 => ("", COLUMNS),
            _ => (": the share in which each node is on", COLUMNS / 2),
        };
        writeln!(out, "{}{meaning}", self.title())?;
        let mut steps = self.steps().fuse();
        let mut written = 0;
        loop {
            // There is one column more than a round number, for step 0.
            let block: Vec<Step> = steps.by_ref().take(columns + 1).collect();
            if block.is_empty() {
                break;
            }
            let mut page = Page::new();
            page.table(self.table(written, &block));
            page.write_as_continuation(out)?;
            written += block.len();
        }
        let mut page = Page::new();
        self.answer((), written).add_shortfall(&mut page);
        page.write_as_continuation(out)
    }

    /// The first steps as an SVG heat map. They are run anew, with the same result.
    pub fn picture(&self) -> String {
        let mut steps = Vec::new();
        for step in self.steps().take(PLOT_STEPS + 1) {
            let counts = step.counts.iter();
            steps.push(
                counts
                    .map(|&on| f64::from(on) / f64::from(self.runs))
                    .collect(),
            );
        }
        let mut title = self.title();
        if steps.len() <= self.update.steps {
            title += ", first steps";
        }
        plot::heat_map(&title, self.model.network().names(), &steps)
    }

    /// From step 0 to the last, or until the budget ends.
    fn steps(&self) -> impl Iterator<Item = Step> {
        let network = self.model.network();
        let simulation = Simulation {
            network,
            pins: &self.setup.pins,
            release_after: self.release_after,
            initial: &self.initial,
            schedule: &self.schedule,
            runs: self.runs as usize,
            seed: self.update.seed,
        };
        let last = self.update.steps;
        let numbered = (0..=last).zip(simulation.steps(&self.budget));
        numbered.map_while(move |(number, counts)| {
            self.budget.report(|| format!("step {number} of {last}"));
            match counts {
                Ok(counts) => Some(Step {
                    names: network.names().clone(),
                    runs: self.runs,
                    counts,
                }),
                Err(Interrupted) => None,
            }
        })
    }

    fn table(&self, first_step: usize, steps: &[Step]) -> Table {
        let mut table = Table::grid(["step"]);
        for number in first_step..first_step + steps.len() {
            table.header.push(number.to_string());
        }
        for (index, name) in self.model.network().names().iter().enumerate() {
            let mut row = vec![name.to_string()];
            for step in steps {
                row.push(match step.counts[index] {
                    0 => "0".to_owned(),
                    on if on == self.runs => "1".to_owned(),
                    on => format!("{:.2}", f64::from(on) / f64::from(self.runs)),
                });
            }
            table.row(row);
        }
        table
    }

    fn title(&self) -> String {
        let UpdateSettings { scheme, seed, .. } = &self.update;
        format!("{} ({scheme}, seed {seed})", plural(self.runs, "run"))
    }

    fn method(&self) -> RunMethod {
        RunMethod {
            runs: self.runs,
            update: self.update.scheme.to_string(),
            seed: self.update.seed,
        }
    }

    /// `steps` is how many were run, step 0 among them.
    fn answer<T>(&self, value: T, steps: usize) -> Answer<T> {
        let completeness = if steps > self.update.steps {
            Completeness::Complete
        } else {
            Completeness::Time
        };
        Answer::so_far(value, completeness, self.setup.caveats.clone())
    }
}

impl Step {
    /// A single run has whole values, as states do elsewhere.
    fn shares(&self) -> impl Iterator<Item = serde_json::Value> {
        self.counts.iter().map(|&on| match self.runs {
            1 => on.into(),
            runs => (f64::from(on) / f64::from(runs)).into(),
        })
    }
}

impl Serialize for Step {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let names = self.names.iter().map(|name| &**name);
        serializer.collect_map(names.zip(self.shares()))
    }
}
