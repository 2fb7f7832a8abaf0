//! Following states until they repeat, 64 at a time.

use fastrand::Rng;

use super::Cycles;
use crate::budget::Interrupted;
use crate::completeness::Completeness;
use crate::dynamics::simulation::LANES;

impl Cycles<'_> {
    /// Adds random starts to the basins, and counts them. It stops after the first batch in which some do not settle.
    pub(super) fn sample(&mut self, count: &mut u64) -> Result<(), Completeness> {
        let mut rng = Rng::with_seed(self.options.seed);
        while *count < self.options.samples {
            self.budget
                .report(|| format!("sampling basins: {count} starts"));
            let lanes = (self.options.samples - *count).min(LANES as u64);
            let (words, unsettled) =
                self.settle(self.core.nodes().map(|_| rng.u64(..)).collect())?;
            for lane in 0..lanes {
                if unsettled >> lane & 1 == 0 {
                    let place =
                        self.record(words.iter().map(|word| word >> lane & 1 == 1).collect())?;
                    self.found[place].basin += 1;
                }
                *count += 1;
            }
            if unsettled != 0 {
                return Err(Completeness::Size);
            }
        }
        Ok(())
    }

    /// Steps until every run is on its cycle, or no longer cycle could be kept. Returns the states, and the runs that
    /// have not repeated. By Brent's method, each is compared with a state saved at steps 2^i.
    pub(super) fn settle(&self, mut words: Vec<u64>) -> Result<(Vec<u64>, u64), Interrupted> {
        let (mut saved, mut next) = (words.clone(), words.clone());
        let mut unsettled = u64::MAX;
        for step in 1..2 * self.max_states {
            self.budget.check()?;
            next.iter_mut()
                .zip(self.core.rules())
                .for_each(|(word, rule)| *word = rule.evaluate_lanes(&words));
            std::mem::swap(&mut words, &mut next);
            unsettled &= words
                .iter()
                .zip(&saved)
                .fold(0, |differing, (now, then)| differing | (now ^ then));
            if unsettled == 0 {
                break;
            }
            if step.is_power_of_two() {
                saved.clone_from(&words);
            }
        }
        Ok((words, unsettled))
    }
}
