//! Unit propagation with two watched literals.
//!
//! A clause can force nothing while two of its literals are not false. So it is visited only when
//! one of two chosen literals becomes false, and then looks for another to watch.

use super::{Cdcl, ClauseId, Watch};
use crate::sat::Lit;

impl Cdcl {
    /// Assigns all that the clauses force. Returns a clause that has become false, if any.
    pub(super) fn propagate(&mut self) -> Option<ClauseId> {
        while let Some(&literal) = self.trail.get(self.propagated) {
            self.propagated += 1;
            let conflict = self.visit_watches(!literal);
            if conflict.is_some() {
                return conflict;
            }
        }
        None
    }

    fn visit_watches(&mut self, falsified: Lit) -> Option<ClauseId> {
        let mut watches = std::mem::take(&mut self.watches[falsified.lidx()]);
        self.steps += 1 + watches.len() as u64;
        let mut conflict = None;
        // A watch stays in this list unless it moves to another literal.
        watches.retain_mut(|watch| {
            if self.is_true(watch.blocker) || conflict.is_some() {
                return true;
            }
            if !watch.is_binary && self.try_to_move(falsified, watch) {
                return false;
            }
            // Only the blocker can still make the clause true.
            match self.values[watch.blocker.lidx()] {
                None => self.assign(watch.blocker, watch.clause),
                Some(false) => conflict = Some(watch.clause),
                Some(true) => {}
            }
            true
        });
        self.watches[falsified.lidx()] = watches;
        conflict
    }

    /// Makes the clause's other watched literal the blocker. Unless that is true, looks for a new
    /// literal to watch, and returns whether there was one.
    fn try_to_move(&mut self, falsified: Lit, watch: &mut Watch) -> bool {
        let literals = &mut self.literals[self.clauses[watch.clause as usize].range()];
        if literals[0] == falsified {
            literals.swap(0, 1);
        }
        let other = literals[0];
        watch.blocker = other;
        if self.values[other.lidx()] == Some(true) {
            return false;
        }
        for place in 2..literals.len() {
            let candidate = literals[place];
            if self.values[candidate.lidx()] != Some(false) && candidate != other {
                literals.swap(1, place);
                self.watches[candidate.lidx()].push(*watch);
                return true;
            }
        }
        false
    }
}
