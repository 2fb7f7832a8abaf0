//! From walkers that cover every attractor to exactly one state of each.
//!
//! Throughout, each attractor holds a walker or a proven state. A set that no step leaves holds an
//! attractor. So if such a set around a walker holds no other walker and no proven state, the
//! walker lies in an attractor that has not been seen. The set is the walker's closure where that
//! suffices, and otherwise all that the walker can reach.

use rustc_hash::{FxHashMap, FxHashSet};

use super::attractor::Attractor;
use super::closure::{closure, space_contains};
use super::crowd::Crowd;
use super::forward::{Goal, find_reachable};
use super::found::Found;
use super::stopped::{Stopped, spend};
use super::subnetwork::Subnetwork;
use super::thresholds::Thresholds;
use crate::budget::Budget;
use crate::network::{Network, PartialState, State};

/// The length of the first walk between two looks at the closures.
pub(super) const FIRST_SWEEPS: usize = 12;

pub(super) struct Proof<'a> {
    network: &'a Network,
    crowd: Crowd<'a>,
    /// One state of each attractor so far.
    proven: Vec<State>,
    /// Trap spaces whose only attractor is proven.
    solved_spaces: Vec<PartialState>,
    thresholds: Thresholds,
    budget: &'a Budget,
}

impl<'a> Proof<'a> {
    /// `fixed_points` must be all of them, and every other attractor must hold a walker.
    pub fn new(
        network: &'a Network,
        crowd: Crowd<'a>,
        fixed_points: Vec<State>,
        thresholds: Thresholds,
        budget: &'a Budget,
    ) -> Self {
        Self {
            network,
            crowd,
            proven: fixed_points,
            solved_spaces: Vec::new(),
            thresholds,
            budget,
        }
    }

    /// Adds the attractors other than fixed points to `found`, until that is full.
    pub fn run(mut self, found: &mut Found) -> Result<(), Stopped> {
        let mut sweeps = FIRST_SWEEPS.min(self.thresholds.sweeps);
        while !self.crowd.walkers.is_empty() && !found.is_full() {
            self.crowd.thin_out(sweeps, self.budget)?;
            self.prove_by_closures(found)?;
            if sweeps >= self.thresholds.sweeps {
                break;
            }
            sweeps *= 2;
        }
        // A walker that cannot be decided still covers its attractor, so it stays among the goals.
        let mut undecided = Vec::new();
        while !found.is_full()
            && let Some(walker) = self.crowd.walkers.pop()
        {
            match self.reaches_another(&walker, &undecided) {
                Ok(true) => {}
                Ok(false) => self.accept(walker, found)?,
                Err(stopped) => {
                    spend(self.budget, 0)?;
                    found.note(stopped);
                    undecided.push(walker);
                }
            }
        }
        Ok(())
    }

    fn prove_by_closures(&mut self, found: &mut Found) -> Result<(), Stopped> {
        let solved = &self.solved_spaces;
        let walkers = &mut self.crowd.walkers;
        walkers.retain(|walker| !solved.iter().any(|space| space_contains(space, walker)));
        let walkers = std::mem::take(walkers);
        let mut closures = Vec::new();
        for walker in &walkers {
            spend(self.budget, self.network.len())?;
            closures.push(closure(self.network, walker));
        }
        let mut walkers_by_closure: FxHashMap<&PartialState, usize> = FxHashMap::default();
        for space in &closures {
            *walkers_by_closure.entry(space).or_default() += 1;
        }
        let known = self.proven.len();
        for (walker, space) in walkers.iter().zip(&closures) {
            if found.is_full() || walkers_by_closure[space] > 1 {
                self.crowd.walkers.push(walker.clone());
                continue;
            }
            spend(self.budget, (walkers.len() + known) / 4)?;
            let all = walkers.iter().chain(&self.proven[..known]);
            if all.filter(|it| space_contains(space, it)).count() == 1 {
                self.solved_spaces.push(space.clone());
                self.accept(walker.clone(), found)?;
            } else {
                self.crowd.walkers.push(walker.clone());
            }
        }
        Ok(())
    }

    /// Whether a path leads from `walker` to another walker or to a proven state. If so, the walker
    /// is not needed: an attractor that holds it holds that other state too.
    fn reaches_another(&self, walker: &[bool], undecided: &[State]) -> Result<bool, Stopped> {
        let space = closure(self.network, walker);
        let inside = Subnetwork::within(self.network, space.clone());
        let mut goals = FxHashSet::default();
        for other in self
            .crowd
            .walkers
            .iter()
            .chain(&self.proven)
            .chain(undecided)
        {
            if space_contains(&space, other) {
                goals.insert(inside.project(other));
            }
        }
        if goals.is_empty() {
            return Ok(false);
        }
        let reached = find_reachable(
            &inside.network,
            &inside.project(walker),
            &Goal::AnyOf(&goals),
            self.thresholds,
            &self.thresholds.for_one_search(self.budget),
        )?;
        Ok(reached.is_some())
    }

    fn accept(&mut self, state: State, found: &mut Found) -> Result<(), Stopped> {
        self.proven.push(state.clone());
        let budget = self.thresholds.for_one_search(self.budget);
        match Attractor::around(self.network, state, self.thresholds, &budget) {
            Ok(attractor) => found.attractors.push(attractor),
            Err(stopped) => {
                spend(self.budget, 0)?;
                found.note(stopped);
            }
        }
        Ok(())
    }
}
