//! Following states until they repeat, 64 at a time.

use fastrand::Rng;

use super::{Cut, Cycles};
use crate::dynamics::simulation::LANES;

/// Runs that have not repeated after this many steps are given up.
const MAX_STEPS: usize = 1 << 21;

impl Cycles<'_> {
    /// Adds random starts to the basins, and counts those that were followed to their end.
    pub(super) fn sample(&mut self, count: &mut u64) -> Result<(), Cut> {
        let mut rng = Rng::with_seed(self.options.seed);
        while *count < self.options.samples {
            self.budget.report(|| format!("sampling basins: {count} starts"));
            let lanes = (self.options.samples - *count).min(LANES as u64);
            let words = self.settle(self.core.nodes().map(|_| rng.u64(..)).collect())?;
            for lane in 0..lanes {
                let place = self.record(words.iter().map(|word| word >> lane & 1 == 1).collect())?;
                self.found[place].basin += 1;
                *count += 1;
            }
        }
        Ok(())
    }

    /// Steps until every run is on its cycle. By Brent's method, each is compared with a state saved at steps 2^i.
    pub(super) fn settle(&self, mut words: Vec<u64>) -> Result<Vec<u64>, Cut> {
        let (mut saved, mut next) = (words.clone(), words.clone());
        let mut unsettled = u64::MAX;
        for step in 1..MAX_STEPS {
            self.budget.check()?;
            next.iter_mut().zip(self.core.rules()).for_each(|(word, rule)| *word = rule.evaluate_lanes(&words));
            std::mem::swap(&mut words, &mut next);
            unsettled &= words.iter().zip(&saved).fold(0, |differing, (now, then)| differing | (now ^ then));
            if unsettled == 0 {
                return Ok(words);
            }
            if step.is_power_of_two() {
                saved.clone_from(&words);
            }
        }
        Err(Cut::Size)
    }
}
