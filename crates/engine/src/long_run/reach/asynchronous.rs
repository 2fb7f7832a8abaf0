//! The search for an asynchronous path: a short listing, then walks and diagrams in turns.

use fastrand::Rng;

use super::diagrams::{Progress, TwoWaySearch};
use super::question::{Question, random_state_in};
use super::route::{Route, Step};
use super::thresholds::ReachThresholds;
use crate::budget::Budget;
use crate::long_run::explicit::{ExplicitOutcome, search_explicitly};
use crate::long_run::state_sets::StateSets;
use crate::long_run::stopped::Stopped;
use crate::long_run::walk::{Walk, WalkEnd, WalkStyle};

/// The length of most walks. A rare destination is usually met early or not at all.
const SHORT_WALK_SWEEPS: usize = 18;

/// Some route to the destination, or `None` if it is proven that there is none.
pub(super) fn find_route(
    question: &Question,
    thresholds: ReachThresholds,
    budget: &Budget,
) -> Result<Option<Route>, Stopped> {
    if let Some(state) = question.destination.state_within(question.start) {
        return Ok(Some(Route {
            is_shortest: true,
            ..Route::through(&[state])
        }));
    }
    let mut walks = Walks::new(question);
    let mut progress = list_states(question, thresholds.listed_states, budget)?;
    if matches!(progress, Progress::Undecided) {
        progress = walks.run(thresholds.walks, budget)?;
    }
    if matches!(progress, Progress::Undecided) {
        progress = match take_turns(question, &mut walks, thresholds, budget) {
            Err(Stopped::Size) => list_states(question, thresholds.most_listed_states, budget)?,
            outcome => outcome?,
        };
    }
    match progress {
        Progress::Found(route) => Ok(Some(route)),
        Progress::NoPath => Ok(None),
        Progress::Undecided => Err(Stopped::Size),
    }
}

fn list_states(
    question: &Question,
    max_states: usize,
    budget: &Budget,
) -> Result<Progress, Stopped> {
    let Some(starts) = question.start_states(max_states) else {
        return Ok(Progress::Undecided);
    };
    let is_goal = |state: &[bool]| question.destination.is_met_by(state);
    let outcome = search_explicitly(question.network, starts, max_states, budget, is_goal)?;
    Ok(match outcome {
        ExplicitOutcome::Found(states) => Progress::Found(Route {
            is_shortest: true,
            ..Route::through(&states)
        }),
        ExplicitOutcome::Exhausted(_) => Progress::NoPath,
        ExplicitOutcome::TooManyStates => Progress::Undecided,
    })
}

/// Diagrams decide in the end, but walks often find a path long before.
fn take_turns(
    question: &Question,
    walks: &mut Walks,
    thresholds: ReachThresholds,
    budget: &Budget,
) -> Result<Progress, Stopped> {
    let sets = StateSets::new(question.network, budget)?;
    let mut search = TwoWaySearch::new(&sets, question)?;
    let mut work = 0;
    loop {
        work += thresholds.diagram_work;
        let mut progress = search.run_until(work)?;
        if matches!(progress, Progress::Undecided) {
            progress = walks.run(thresholds.walks, budget)?;
        }
        if !matches!(progress, Progress::Undecided) {
            return Ok(progress);
        }
    }
}

/// Random walks, each from a random state of the start.
struct Walks<'a> {
    question: &'a Question<'a>,
    walk: Walk<'a>,
    rng: Rng,
    count: usize,
}

impl<'a> Walks<'a> {
    fn new(question: &'a Question<'a>) -> Self {
        Self {
            question,
            walk: Walk::new(question.network, Vec::new(), WalkStyle::OneWay, 0),
            rng: Rng::with_seed(0),
            count: 0,
        }
    }

    fn run(&mut self, walks: usize, budget: &Budget) -> Result<Progress, Stopped> {
        for _ in 0..walks {
            // Every fourth walk is twice as long, every sixteenth four times, and so on.
            self.count += 1;
            let sweeps = SHORT_WALK_SWEEPS << (self.count.trailing_zeros() / 2);
            let start = random_state_in(self.question.start, &mut self.rng);
            self.walk.state.clone_from(&start);
            let mut steps = Vec::new();
            let end = self.walk.run(sweeps, budget, |node, state| {
                let value = state[node.index()];
                steps.push(Step { node, value });
                self.question.destination.is_met_by(state)
            })?;
            if end == WalkEnd::Arrived {
                return Ok(Progress::Found(Route {
                    start,
                    steps,
                    is_shortest: false,
                }));
            }
        }
        Ok(Progress::Undecided)
    }
}
