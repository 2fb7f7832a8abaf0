//! Data and runs in the form that plots take.

use crate::network::State;
use crate::project::fitting::Data;
use crate::render::plot::Course;

impl<'a> Course<'a> {
    /// One for each condition, given its run.
    pub fn all(data: &'a Data, runs: &'a [Vec<State>]) -> Vec<Self> {
        let conditions = data.conditions.iter().zip(&data.courses).zip(runs);
        conditions
            .map(|((condition, course), run)| Self {
                label: course.label.clone(),
                times: &course.times,
                samples: &condition.samples,
                run,
            })
            .collect()
    }
}
