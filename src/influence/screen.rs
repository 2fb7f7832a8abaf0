//! Trying many sets of pins: across SIMD lanes, and across cores when there is enough to do.

use rayon::prelude::*;
use smallvec::SmallVec;

use super::Pin;
use super::lanes::{Lanes, Possible, Probabilities, binary_entropies, binary_entropy, set_bits, vectorized};
use super::mean_field::{MeanField, MeanFieldError, mean};
use super::program::{Program, Value};
use super::replay::{Record, Replay};
use crate::budget::{Budget, Interrupted};
use crate::dynamics::{Schedule, Scheme};
use crate::network::{Network, NodeId, Pins};

/// Vertex evaluations, each of all lanes, that are worth a task on another thread: about a millisecond.
const VERTICES_PER_TASK: usize = 1 << 19;

/// What a set of pins leads to at step T.
#[derive(Clone, Debug, PartialEq)]
pub struct Outcome {
    pub entropy: f64,
    /// The probability of each readout being on.
    pub readouts: SmallVec<[f64; 2]>,
}

/// A network compiled for one setting of the mean field.
pub(super) struct Screen<'a> {
    network: &'a Network,
    settings: &'a MeanField,
    program: Program,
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
            Scheme::Asynchronous | Scheme::RandomNodes => Scheme::Synchronous.schedule(network, 0)?,
            _ => schedule.clone(),
        };
        Ok(Self { network, settings, program: Program::new(network), schedule, sweeps })
    }

    /// The mean field under `pins`, ready for trying more.
    pub fn entropies(&self, pins: &Pins, budget: &Budget) -> Result<Entropies<'_>, Interrupted> {
        let records = self.records(&self.schedule, &self.settings.start(self.network), pins, budget)?;
        let average = |node| mean(records.iter().map(|record| record.last[node]));
        let probabilities: Vec<f64> = (0..self.network.len()).map(average).collect();
        let entropies = binary_entropies(&probabilities);
        Ok(Entropies { screen: self, entropy: mean(entropies.iter().copied()), records, probabilities, entropies })
    }

    /// What `pins` force within T steps, ready for trying more.
    pub fn forcing(&self, pins: &Pins, budget: &Budget) -> Result<Forcing<'_>, Interrupted> {
        let records = self.records(&self.sweeps, &vec![None; self.network.len()], pins, budget)?;
        let in_every_draw =
            |node: usize| records[0].last[node].filter(|_| records.iter().all(|r| r.last[node].is_some()));
        Ok(Forcing { screen: self, values: (0..self.network.len()).map(in_every_draw).collect(), records })
    }

    /// By node, its place in a depth-first walk that stops at pins. Pins that are close in this order reach much the
    /// same nodes, so they are cheaper to try together.
    pub fn places(&self, pins: &Pins) -> Vec<usize> {
        let mut places = vec![0; self.network.len()];
        pins.keys().for_each(|node| places[node.index()] = usize::MAX);
        let (mut pending, mut visited) = (Vec::from_iter(self.network.nodes()), 0);
        while let Some(node) = pending.pop() {
            if places[node.index()] == 0 {
                visited += 1;
                places[node.index()] = visited;
                pending.extend(self.network.targets(node));
            }
        }
        places
    }

    fn records<V: Value>(
        &self,
        schedule: &Schedule,
        start: &[V],
        pins: &Pins,
        budget: &Budget,
    ) -> Result<Vec<Record<V>>, Interrupted> {
        let runs = self.settings.runs(&self.program, schedule, start, pins);
        runs.map(|run| Record::new(run, self.settings.steps, budget)).collect()
    }

    /// Hands `task` runs of whole batches, and joins the results in order.
    fn share_out<S: Sync, R: Send>(
        &self,
        sets: &[S],
        width: usize,
        task: impl Fn(&[S]) -> Result<Vec<R>, Interrupted> + Sync + Send,
    ) -> Result<Vec<R>, Interrupted> {
        let per_batch = self.program.size() * self.settings.steps * self.settings.draws_of(&self.schedule);
        // A task sets up lanes for every node, which takes about as long as a batch.
        let per_task = width * VERTICES_PER_TASK.div_ceil(per_batch.max(1)).max(8);
        if sets.len() <= per_task {
            return task(sets);
        }
        let parts: Vec<Vec<R>> = sets.par_chunks(per_task).map(task).collect::<Result<_, _>>()?;
        Ok(parts.into_iter().flatten().collect())
    }
}

pub(super) struct Entropies<'a> {
    screen: &'a Screen<'a>,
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
        self.screen.share_out(sets, Probabilities::WIDTH, |sets| {
            vectorized(
                #[inline(always)]
                || self.evaluate(sets, readouts, budget),
            )
        })
    }

    #[inline(always)]
    fn evaluate(
        &self,
        sets: &[impl AsRef<[Pin]>],
        readouts: &[NodeId],
        budget: &Budget,
    ) -> Result<Vec<Outcome>, Interrupted> {
        let size = self.probabilities.len();
        let mut replay = Replay::<Probabilities>::new(self.screen.network, &self.screen.program);
        // By node, the departures from the records summed over the draws, and whether there were any.
        let (mut shifts, mut moved) = (vec![Probabilities::OFF; size], vec![false; size]);
        let draws = self.records.len() as f64;
        let mut outcomes = Vec::with_capacity(sets.len());
        for batch in sets.chunks(Probabilities::WIDTH) {
            for record in &self.records {
                budget.check()?;
                replay.run(record, batch);
                for (node, shift) in shifts.iter_mut().enumerate() {
                    if let Some(lanes) = replay.departure(node) {
                        *shift = Probabilities::from_fn(|lane| shift.0[lane] + (lanes.0[lane] - record.last[node]));
                        moved[node] = true;
                    }
                }
            }
            let first = outcomes.len();
            let probability = |node: usize, shift: f64| (self.probabilities[node] + shift / draws).clamp(0.0, 1.0);
            outcomes.extend((0..batch.len()).map(|lane| Outcome {
                entropy: 0.0,
                readouts: readouts.iter().map(|node| probability(node.index(), shifts[node.index()].0[lane])).collect(),
            }));
            let mut change = Probabilities::OFF;
            for (node, shift) in shifts.iter_mut().enumerate() {
                if std::mem::take(&mut moved[node]) {
                    let (before, base) = (self.entropies[node], self.probabilities[node]);
                    for (change, shift) in change.0.iter_mut().zip(&mut shift.0) {
                        *change += binary_entropy((base + std::mem::take(shift) / draws).clamp(0.0, 1.0)) - before;
                    }
                }
            }
            for (outcome, change) in outcomes[first..].iter_mut().zip(change.0) {
                outcome.entropy = (self.entropy + change / size.max(1) as f64).max(0.0);
            }
        }
        Ok(outcomes)
    }
}

pub(super) struct Forcing<'a> {
    screen: &'a Screen<'a>,
    records: Vec<Record<Option<bool>>>,
    /// By node, at step T.
    pub values: Vec<Option<bool>>,
}

impl Forcing<'_> {
    /// For each set, the number of nodes that are not forced within T steps once it is added.
    pub fn unforced(&self, sets: &[impl AsRef<[Pin]> + Sync], budget: &Budget) -> Result<Vec<usize>, Interrupted> {
        let before = self.values.iter().filter(|value| value.is_none()).count();
        self.screen.share_out(sets, Possible::WIDTH, |sets| {
            let mut replay = Replay::<Possible>::new(self.screen.network, &self.screen.program);
            let mut counts = Vec::with_capacity(sets.len());
            for batch in sets.chunks(Possible::WIDTH) {
                let mut unknown = vec![0; self.values.len()];
                for record in &self.records {
                    budget.check()?;
                    replay.run(record, batch);
                    for (node, lanes) in unknown.iter_mut().enumerate() {
                        *lanes |=
                            replay.departure(node).copied().unwrap_or(Possible::splat(record.last[node])).unknown();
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
