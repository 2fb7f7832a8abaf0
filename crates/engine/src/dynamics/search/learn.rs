//! What the solver does after a conflict: learn a clause, jump back, and now and then restart and forget.

use super::{Clause, NO_REASON, Search};
use crate::sat::Lit;

const CONFLICTS_PER_RESTART: u64 = 100;
/// How far back the search for a literal's redundancy goes, which also bounds its recursion.
const MAX_DEPTH: usize = 64;
/// Learned clauses with at most this many levels are never forgotten.
const KEPT_GLUE: u32 = 2;

impl Search {
    pub(super) fn resolve(&mut self, conflict: u32) {
        if self.decisions.len() == self.floor {
            return self.skip_solution();
        }
        let mut clause = self.analyse(conflict);
        self.activity.decay();
        clause[1..].sort_unstable_by_key(|&literal| !self.level(literal));
        let glue = clause
            .chunk_by(|&left, &right| self.level(left) == self.level(right))
            .count();
        self.backtrack(
            clause
                .get(1)
                .map_or(0, |&literal| self.level(literal))
                .max(self.floor),
        );
        let mut reason = NO_REASON;
        if clause.len() > 1 {
            self.literals.extend(&clause);
            reason = self.attach(self.literals.len() - clause.len(), glue as u32);
            self.learned += 1;
        }
        self.assign(clause[0], reason);
        if self.learned > self.max_learned {
            self.forget();
        }
    }

    /// The clause at the first unique implication point, which stands first in it.
    fn analyse(&mut self, conflict: u32) -> Vec<Lit> {
        let mut clause = vec![super::TRUE];
        let mut marked: Vec<Lit> = Vec::new();
        let (mut reason, mut open, mut at) = (conflict, 0, self.trail.len());
        loop {
            for index in self.clauses[reason as usize].range() {
                let literal = self.literals[index];
                let variable = &mut self.variables[literal.vidx()];
                if variable.level == 0 || std::mem::replace(&mut variable.seen, true) {
                    continue;
                }
                marked.push(literal);
                self.activity.bump(literal.vidx32());
                if variable.level as usize == self.decisions.len() {
                    open += 1;
                } else {
                    clause.push(literal);
                }
            }
            at = self.trail[..at]
                .iter()
                .rposition(|literal| self.variables[literal.vidx()].seen)
                .expect("a cause");
            open -= 1;
            if open == 0 {
                break;
            }
            reason = self.variables[self.trail[at].vidx()].reason;
        }
        clause[0] = !self.trail[at];
        let (asserted, mut steps) = (clause[0], 16 * clause.len() + 256);
        clause.retain(|&literal| {
            literal == asserted || !self.is_implied(literal, 0, &mut steps, &mut marked)
        });
        marked
            .iter()
            .for_each(|literal| self.variables[literal.vidx()].seen = false);
        clause
    }

    /// Whether the literal's reasons all lead back to literals that are seen.
    fn is_implied(
        &mut self,
        literal: Lit,
        depth: usize,
        steps: &mut usize,
        marked: &mut Vec<Lit>,
    ) -> bool {
        let reason = self.variables[literal.vidx()].reason;
        if reason == NO_REASON || depth > MAX_DEPTH || (depth > 0 && *steps == 0) {
            return false;
        }
        *steps = steps.saturating_sub(1);
        for index in self.clauses[reason as usize].range() {
            let cause = self.literals[index];
            let variable = self.variables[cause.vidx()];
            if variable.seen || variable.level == 0 || cause.vidx() == literal.vidx() {
                continue;
            }
            if !self.is_implied(cause, depth + 1, steps, marked) {
                return false;
            }
            self.variables[cause.vidx()].seen = true;
            marked.push(cause);
        }
        true
    }

    pub(super) fn restart_if_due(&mut self) {
        self.conflicts_since_restart += 1;
        if self.conflicts_since_restart >= CONFLICTS_PER_RESTART * luby(self.restarts + 1) {
            (self.restarts, self.conflicts_since_restart) = (self.restarts + 1, 0);
            self.backtrack(self.floor);
        }
    }

    /// Drops the worse half of the learned clauses, and renumbers the rest.
    fn forget(&mut self) {
        let mut dropped = vec![false; self.clauses.len()];
        let mut candidates: Vec<usize> = (0..dropped.len())
            .filter(|&at| self.clauses[at].glue > KEPT_GLUE)
            .collect();
        candidates.sort_by_key(|&at| !self.clauses[at].glue);
        candidates[..candidates.len() / 2]
            .iter()
            .for_each(|&at| dropped[at] = true);
        let reasons = self
            .trail
            .iter()
            .map(|literal| self.variables[literal.vidx()].reason);
        reasons
            .filter(|&reason| reason != NO_REASON)
            .for_each(|reason| dropped[reason as usize] = false);

        let (clauses, literals) = (
            std::mem::take(&mut self.clauses),
            std::mem::take(&mut self.literals),
        );
        self.watches.iter_mut().for_each(Vec::clear);
        let keep = |(clause, dropped): (&Clause, bool)| {
            if dropped {
                return NO_REASON;
            }
            self.literals.extend(&literals[clause.range()]);
            self.attach(self.literals.len() - clause.len as usize, clause.glue)
        };
        let renumbered: Vec<u32> = clauses.iter().zip(dropped).map(keep).collect();
        for literal in &self.trail {
            let reason = &mut self.variables[literal.vidx()].reason;
            *reason = renumbered
                .get(*reason as usize)
                .copied()
                .unwrap_or(NO_REASON);
        }
        self.learned = 0;
        self.max_learned = (self.max_learned + 200).min(50_000);
    }
}

/// 1, 1, 2, 1, 1, 2, 4, ..., from position 1.
fn luby(mut position: u64) -> u64 {
    while !(position + 1).is_power_of_two() {
        position -= (1 << position.ilog2()) - 1;
    }
    position.div_ceil(2)
}
