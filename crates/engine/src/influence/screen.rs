//! Trying many sets of pins: across SIMD lanes, and across cores when there is enough to do.

use fearless_simd::{Level, Simd, dispatch};
use rayon::prelude::*;
use smallvec::SmallVec;

use super::Pin;
use super::lanes::{Lanes, Possible, Probabilities, binary_entropies, binary_entropy, set_bits};
use super::mean_field::{MeanField, MeanFieldError, mean};
use super::program::{Program, Value};
use super::replay::{Record, Replay, Wiring};
use crate::budget::{Budget, Interrupted};
use crate::dynamics::{Schedule, Scheme};
use crate::network::{Network, NodeId, Pins};

/// Vertex evaluations, each of all lanes, from which it pays to wake other threads: about 0.3 ms.
const VERTICES_FOR_THREADS: usize = 1 << 15;
const TASKS_PER_THREAD: usize = 2;

/// What a set of pins leads to at step T.
#[derive(Clone, Debug, PartialEq)]
pub struct Outcome {
    pub entropy: f64,
    /// The probability of each readout being on.
    pub readouts: SmallVec<[f64; 2]>,
}

/// A network under one setting of the mean field.
pub(super) struct Screen<'a> {
    network: &'a Network,
    settings: &'a MeanField,
    schedule: Schedule,
    /// The schedule by which forcing is judged.
    sweeps: Schedule,
}

impl<'a> Screen<'a> {
    pub fn new(network: &'a Network, settings: &'a MeanField) -> Result<Self, MeanFieldError> {
        let schedule = settings.scheme.schedule(network, settings.seed)?;
        settings.check_size(network, settings.draws_of(&schedule))?;
        let sweeps = match settings.scheme {
            // These can skip a node for T steps, and then only its own pin would count as forcing it.
            Scheme::Asynchronous | Scheme::RandomNodes => {
                Scheme::Synchronous.schedule(network, 0)?
            }
            _ => schedule.clone(),
        };
        Ok(Self {
            network,
            settings,
            schedule,
            sweeps,
        })
    }

    /// Compiles the rules under `pins`. The sets tried afterwards must leave those nodes alone.
    pub fn under(&self, pins: &Pins) -> Pinned<'_> {
        let program = Program::new(self.network, pins);
        Pinned {
            screen: self,
            wiring: Wiring::new(&program),
            program,
        }
    }

    /// By node, the value that `pins` force within T steps.
    pub fn forced(&self, pins: &Pins, budget: &Budget) -> Result<Vec<Option<bool>>, Interrupted> {
        budget.check()?;
        match self.sweeps.blocks().len() {
            1 => Ok(self.network.percolate(pins, self.settings.steps).values),
            _ => Ok(self.under(pins).forcing(budget)?.values),
        }
    }
}

pub(super) struct Pinned<'a> {
    screen: &'a Screen<'a>,
    program: Program,
    wiring: Wiring,
}

impl Pinned<'_> {
    /// The mean field, ready for trying more pins.
    pub fn entropies(&self, budget: &Budget) -> Result<Entropies<'_>, Interrupted> {
        let Screen {
            network,
            settings,
            schedule,
            ..
        } = self.screen;
        let records = self.records(schedule, &settings.start(network), budget)?;
        let average = |node| mean(records.iter().map(|record| record.last[node]));
        let probabilities: Vec<f64> = (0..network.len()).map(average).collect();
        let entropies = binary_entropies(&probabilities);
        Ok(Entropies {
            pinned: self,
            entropy: mean(entropies.iter().copied()),
            records,
            probabilities,
            entropies,
        })
    }

    /// What is forced within T steps, ready for trying more pins.
    pub fn forcing(&self, budget: &Budget) -> Result<Forcing<'_>, Interrupted> {
        let records = self.records(
            &self.screen.sweeps,
            &vec![None; self.program.nodes()],
            budget,
        )?;
        let in_every_draw = |node: usize| {
            records[0].last[node]
                .filter(|_| records.iter().all(|record| record.last[node].is_some()))
        };
        Ok(Forcing {
            pinned: self,
            values: (0..self.program.nodes()).map(in_every_draw).collect(),
            records,
        })
    }

    /// Puts single pins into the order in which they are cheapest to try.
    pub fn arrange(&self, sets: &mut [[Pin; 1]]) {
        let mut places = vec![0; self.program.nodes()];
        self.wiring
            .walk
            .iter()
            .enumerate()
            .for_each(|(place, node)| places[node.index()] = place);
        sets.sort_unstable_by_key(|[(node, _)]| places[node.index()]);
    }

    fn records<V: Value>(
        &self,
        schedule: &Schedule,
        start: &[V],
        budget: &Budget,
    ) -> Result<Vec<Record<V>>, Interrupted> {
        let runs = self.screen.settings.runs(&self.program, schedule, start);
        runs.map(|run| {
            Record::new(
                run.in_order(&self.wiring.by_size),
                self.screen.settings.steps,
                budget,
            )
        })
        .collect()
    }

    /// Hands `task` runs of whole batches, and joins the results in order.
    fn share_out<S: Sync, R: Send>(
        &self,
        sets: &[S],
        width: usize,
        task: impl Fn(&[S]) -> Result<Vec<R>, Interrupted> + Sync + Send,
    ) -> Result<Vec<R>, Interrupted> {
        let Screen {
            settings, schedule, ..
        } = self.screen;
        let batches = sets.len().div_ceil(width);
        let work = (self.program.size() * settings.steps * settings.draws_of(schedule))
            .saturating_mul(batches);
        if batches < 2 || work < VERTICES_FOR_THREADS {
            return task(sets);
        }
        // Each task sets up lanes for every node, so there should be few.
        let per_task = width * batches.div_ceil(TASKS_PER_THREAD * rayon::current_num_threads());
        let parts: Vec<Vec<R>> = sets
            .par_chunks(per_task)
            .map(task)
            .collect::<Result<_, _>>()?;
        Ok(parts.into_iter().flatten().collect())
    }
}

pub(super) struct Entropies<'a> {
    pinned: &'a Pinned<'a>,
    records: Vec<Record<f64>>,
    entropies: Vec<f64>,
    /// By node, at step T.
    pub probabilities: Vec<f64>,
    pub entropy: f64,
}

impl Entropies<'_> {
    /// The outcome of adding each set. No result depends on its neighbours in `sets` or on the number of threads.
    pub fn outcomes(
        &self,
        sets: &[impl AsRef<[Pin]> + Sync],
        readouts: &[NodeId],
        budget: &Budget,
    ) -> Result<Vec<Outcome>, Interrupted> {
        self.pinned.share_out(
            sets,
            Probabilities::WIDTH,
            |sets| dispatch!(Level::new(), simd => self.evaluate(simd, sets, readouts, budget)),
        )
    }

    #[inline(always)]
    fn evaluate(
        &self,
        simd: impl Simd,
        sets: &[impl AsRef<[Pin]>],
        readouts: &[NodeId],
        budget: &Budget,
    ) -> Result<Vec<Outcome>, Interrupted> {
        let (size, is_random) = (self.probabilities.len(), self.records.len() > 1);
        let mut replay = Replay::<Probabilities>::new(&self.pinned.program, &self.pinned.wiring);
        let mut means = vec![Probabilities::splat(0.0); if is_random { size } else { 0 }];
        let mut outcomes = Vec::with_capacity(sets.len());
        for batch in sets.chunks(Probabilities::WIDTH) {
            means.fill(Probabilities::splat(0.0));
            for record in &self.records {
                budget.check()?;
                replay.run(simd, record, batch);
                for (node, sum) in means.iter_mut().enumerate() {
                    let lanes = replay
                        .departure(node)
                        .copied()
                        .unwrap_or(Probabilities::splat(record.last[node]));
                    sum.0
                        .iter_mut()
                        .zip(&lanes.0)
                        .for_each(|(sum, lane)| *sum += lane);
                }
            }
            means
                .iter_mut()
                .flat_map(|sum| &mut sum.0)
                .for_each(|sum| *sum /= self.records.len() as f64);
            let changed = |node: usize| {
                if is_random {
                    Some(&means[node])
                } else {
                    replay.departure(node)
                }
            };
            let mut change = Probabilities::splat(0.0);
            for (node, before) in self.entropies.iter().enumerate() {
                if let Some(lanes) = changed(node) {
                    for (change, &probability) in change.0.iter_mut().zip(&lanes.0) {
                        *change += binary_entropy(probability) - before;
                    }
                }
            }
            outcomes.extend((0..batch.len()).map(|lane| {
                let probability = |node: usize| {
                    changed(node).map_or(self.probabilities[node], |lanes| lanes.0[lane])
                };
                Outcome {
                    entropy: (self.entropy + change.0[lane] / size as f64).max(0.0),
                    readouts: readouts
                        .iter()
                        .map(|node| probability(node.index()))
                        .collect(),
                }
            }));
        }
        Ok(outcomes)
    }
}

pub(super) struct Forcing<'a> {
    pinned: &'a Pinned<'a>,
    records: Vec<Record<Option<bool>>>,
    /// By node, at step T.
    pub values: Vec<Option<bool>>,
}

impl Forcing<'_> {
    /// For each set, the number of nodes that are not forced within T steps once it is added.
    pub fn unforced(
        &self,
        sets: &[impl AsRef<[Pin]> + Sync],
        budget: &Budget,
    ) -> Result<Vec<usize>, Interrupted> {
        let before = self.values.iter().filter(|value| value.is_none()).count();
        self.pinned.share_out(sets, Possible::WIDTH, |sets| {
            let mut replay = Replay::<Possible>::new(&self.pinned.program, &self.pinned.wiring);
            let mut counts = Vec::with_capacity(sets.len());
            for batch in sets.chunks(Possible::WIDTH) {
                let mut unknown = vec![0; self.values.len()];
                for record in &self.records {
                    budget.check()?;
                    dispatch!(Level::new(), simd => replay.run(simd, record, batch));
                    for (node, lanes) in unknown.iter_mut().enumerate() {
                        *lanes |= replay
                            .departure(node)
                            .copied()
                            .unwrap_or(Possible::splat(record.last[node]))
                            .unknown();
                    }
                }
                let mut lanes = [before; Possible::WIDTH];
                for (&unknown, value) in unknown.iter().zip(&self.values) {
                    match value {
                        None => set_bits(!unknown).for_each(|lane| lanes[lane] -= 1),
                        Some(_) => set_bits(unknown).for_each(|lane| lanes[lane] += 1),
                    }
                }
                counts.extend(&lanes[..batch.len()]);
            }
            Ok(counts)
        })
    }
}
