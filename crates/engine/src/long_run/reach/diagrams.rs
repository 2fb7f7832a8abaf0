//! Sets of states that grow forwards from the start and backwards from the destination.
//!
//! One direction is often a hundred times cheaper than the other, and nothing tells which. So both
//! get the same work, and the first to finish decides.

use super::question::Question;
use super::route::Route;
use crate::long_run::saturation::Saturation;
use crate::long_run::state_sets::{Direction, StateSet, StateSets};
use crate::long_run::stopped::Stopped;
use crate::network::{NodeId, State};

/// What a method has shown so far.
pub(super) enum Progress {
    Found(Route),
    NoPath,
    Undecided,
}

pub(super) struct TwoWaySearch<'a> {
    /// The directions whose sets have not grown too large.
    searches: Vec<OneWaySearch<'a>>,
}

impl<'a> TwoWaySearch<'a> {
    /// No state of the start may be at the destination.
    pub fn new(sets: &'a StateSets<'a>, question: &Question) -> Result<Self, Stopped> {
        let start = sets.of_space(question.start);
        let end = question.destination.as_set(sets)?;
        let searches = vec![
            OneWaySearch::new(sets, end.clone(), start.clone(), Direction::Backwards),
            OneWaySearch::new(sets, start, end, Direction::Forwards),
        ];
        Ok(Self { searches })
    }

    /// Goes on until each direction has done so much work in all.
    pub fn run_until(&mut self, work: usize) -> Result<Progress, Stopped> {
        loop {
            let behind = (0..self.searches.len()).min_by_key(|&it| self.searches[it].work);
            let behind = behind.ok_or(Stopped::Size)?;
            if self.searches[behind].work >= work {
                return Ok(Progress::Undecided);
            }
            match self.searches[behind].grow() {
                Ok(Progress::Undecided) => {}
                Err(Stopped::Size) => {
                    self.searches.remove(behind);
                }
                outcome => return outcome,
            }
        }
    }
}

struct OneWaySearch<'a> {
    sets: &'a StateSets<'a>,
    direction: Direction,
    origin: StateSet,
    other_end: StateSet,
    saturation: Saturation<'a>,
    /// The nodes whose steps have added states, in that order.
    added_by: Vec<NodeId>,
    /// The sum of the sizes of the sets so far.
    work: usize,
}

impl<'a> OneWaySearch<'a> {
    fn new(
        sets: &'a StateSets<'a>,
        origin: StateSet,
        other_end: StateSet,
        direction: Direction,
    ) -> Self {
        Self {
            sets,
            direction,
            saturation: Saturation::new(sets, origin.clone(), direction),
            origin,
            other_end,
            added_by: Vec::new(),
            work: 0,
        }
    }

    fn grow(&mut self) -> Result<Progress, Stopped> {
        let Some(node) = self.saturation.grow()? else {
            return Ok(Progress::NoPath);
        };
        self.added_by.push(node);
        let reached = self.saturation.reached();
        self.work += reached.vertices();
        let met = self.sets.intersection(reached, &self.other_end)?;
        let Some(state) = self.sets.pick(&met) else {
            return Ok(Progress::Undecided);
        };
        let mut states = vec![state];
        self.trace_back(&self.origin, &self.added_by, &mut states)?;
        if self.direction == Direction::Forwards {
            states.reverse();
        }
        Ok(Progress::Found(Route::through(&states)))
    }

    /// Extends `states` until the last is in `set`. It must be among those that `set` grows to by
    /// the steps of `nodes`. Keeping every set on the way would take too much memory, so this
    /// works out the middle one again and treats each half alike.
    fn trace_back(
        &self,
        set: &StateSet,
        nodes: &[NodeId],
        states: &mut Vec<State>,
    ) -> Result<(), Stopped> {
        let last = states.last().expect("there is a state to begin with");
        if self.sets.contains(set, last) {
            return Ok(());
        }
        if let [node] = nodes {
            let mut state = last.clone();
            state[node.index()] = !state[node.index()];
            states.push(state);
            return Ok(());
        }
        let (earlier, later) = nodes.split_at(nodes.len() / 2);
        let mut middle = set.clone();
        for &node in earlier {
            let stepped = self.sets.step(&middle, node, self.direction)?;
            middle = self.sets.union(&middle, &stepped)?;
        }
        self.trace_back(&middle, later, states)?;
        self.trace_back(set, earlier, states)
    }
}
