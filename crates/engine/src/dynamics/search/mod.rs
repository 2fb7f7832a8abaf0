//! A small clause-learning solver, made for listing many solutions.
//!
//! CaDiCaL starts each call from an empty assignment and chooses its own phases. This solver steps from one solution
//! to the next by undoing a few decisions, and can be told to decide every variable true, which makes each solution
//! maximal. Listing follows Gebser, Kaufmann, Neumann and Schaub, "Conflict-driven answer set enumeration" (2007).

mod activity;
mod encode;
mod learn;

pub use encode::{Rails, rails_of};

use self::activity::Activity;
use crate::budget::{Budget, Interrupted};
use crate::sat::{Lit, Solver};

const TRUE: Lit = Solver::TRUE;
const NO_REASON: u32 = u32::MAX;

/// A step, such as a visit to one clause, is this many times smaller than a unit of work.
pub const STEPS_PER_UNIT_OF_WORK: u64 = 6;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Phase {
    /// A decision gives a variable the value it last had.
    Saved,
    /// Every decision makes a variable true, so no other solution has a superset of the true variables.
    AlwaysTrue,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Progress {
    Solution,
    Exhausted,
    Paused,
}

pub struct Search {
    phase: Phase,
    /// By literal.
    values: Vec<Option<bool>>,
    /// By literal, the clauses to visit when it becomes false.
    watches: Vec<Vec<Watch>>,
    variables: Vec<Variable>,
    activity: Activity,
    clauses: Vec<Clause>,
    literals: Vec<Lit>,
    trail: Vec<Lit>,
    propagated: usize,
    /// Where each decision stands on the trail.
    decisions: Vec<usize>,
    /// Levels up to this one record which solutions are done, so no backjump may undo them.
    floor: usize,
    exhausted: bool,
    restarts: u64,
    conflicts_since_restart: u64,
    learned: usize,
    max_learned: usize,
    work: u64,
}

#[derive(Clone, Copy, Default)]
struct Variable {
    level: u32,
    reason: u32,
    saved: bool,
    seen: bool,
}

/// The first two literals are watched.
#[derive(Clone, Copy)]
struct Clause {
    start: u32,
    len: u32,
    /// The number of levels in a learned clause; 0 for one that must stay.
    glue: u32,
}

impl Clause {
    fn range(self) -> std::ops::Range<usize> {
        self.start as usize..(self.start + self.len) as usize
    }
}

#[derive(Clone, Copy)]
struct Watch {
    /// Another literal of the clause; while it is true, the clause need not be read.
    blocker: Lit,
    clause: u32,
    binary: bool,
}

impl Search {
    pub fn new(phase: Phase) -> Self {
        let mut search = Self {
            phase,
            values: Vec::new(),
            watches: Vec::new(),
            variables: Vec::new(),
            activity: Activity::default(),
            clauses: Vec::new(),
            literals: Vec::new(),
            trail: Vec::new(),
            propagated: 0,
            decisions: Vec::new(),
            floor: 0,
            exhausted: false,
            restarts: 0,
            conflicts_since_restart: 0,
            learned: 0,
            max_learned: 2000,
            work: 0,
        };
        let truth = search.fresh();
        search.assign(truth, NO_REASON);
        search
    }

    pub fn fresh(&mut self) -> Lit {
        self.values.extend([None; 2]);
        self.watches.extend([Vec::new(), Vec::new()]);
        self.variables.push(Variable::default());
        self.activity.grow();
        Lit::positive(self.variables.len() as u32 - 1)
    }

    /// Adds a clause. The search starts afresh, so this cannot follow [`Search::skip_solution`].
    pub fn add(&mut self, clause: &[Lit]) {
        debug_assert_eq!(self.floor, 0);
        self.backtrack(0);
        if clause.iter().any(|&literal| self.is_true(literal)) {
            return;
        }
        let start = self.literals.len();
        self.literals.extend(
            clause
                .iter()
                .filter(|literal| self.values[literal.lidx()].is_none()),
        );
        // The two watched literals must differ.
        while self.literals.len() > start + 1 && self.literals[start] == self.literals[start + 1] {
            self.literals.swap_remove(start + 1);
        }
        match self.literals[start..] {
            [] => self.exhausted = true,
            [only] => {
                self.literals.pop();
                self.assign(only, NO_REASON);
            }
            _ => _ = self.attach(start, 0),
        }
    }

    /// Under [`Phase::Saved`], the next decision on this variable makes the literal true.
    pub fn prefer(&mut self, literal: Lit) {
        self.variables[literal.vidx()].saved = literal.is_pos();
    }

    pub fn is_true(&self, literal: Lit) -> bool {
        self.values[literal.lidx()] == Some(true)
    }

    /// The number of literals in all clauses.
    pub fn size(&self) -> usize {
        self.literals.len()
    }

    /// A measure of the time spent so far that is the same in every run.
    pub fn work(&self) -> u64 {
        self.work
    }

    /// Whether there is a solution.
    pub fn solve(&mut self, budget: &Budget) -> Result<bool, Interrupted> {
        loop {
            match self.advance(budget)? {
                Progress::Paused => {}
                progress => return Ok(progress == Progress::Solution),
            }
        }
    }

    /// Searches for a short while.
    pub fn advance(&mut self, budget: &Budget) -> Result<Progress, Interrupted> {
        budget.check()?;
        let steps_before = self.work;
        let progress = self.search_briefly();
        // Reading a solution takes about a step for each variable.
        let steps = self.work - steps_before + self.variables.len() as u64;
        budget.count_work(steps.div_ceil(STEPS_PER_UNIT_OF_WORK));
        Ok(progress)
    }

    fn search_briefly(&mut self) -> Progress {
        let pause_at = self.work + (1 << 18);
        while !self.exhausted {
            if let Some(conflict) = self.propagate() {
                self.resolve(conflict);
                self.restart_if_due();
            } else if self.trail.len() == self.variables.len() {
                return Progress::Solution;
            } else if self.work > pause_at {
                return Progress::Paused;
            } else {
                self.decide();
            }
        }
        Progress::Exhausted
    }

    /// Moves past the current solution, using no memory.
    pub fn skip_solution(&mut self) {
        let Some(&start) = self.decisions.last() else {
            self.exhausted = true;
            return;
        };
        let decision = self.trail[start];
        self.floor = self.decisions.len() - 1;
        self.backtrack(self.floor);
        self.assign(!decision, NO_REASON);
    }

    /// Adds a clause of distinct literals that the current solution breaks, and undoes no more than it must.
    pub fn reject(&mut self, clause: &[Lit]) {
        let start = self.literals.len();
        self.literals.extend(
            clause
                .iter()
                .filter(|literal| self.variables[literal.vidx()].level > 0),
        );
        if self.literals.len() < start + 2 {
            self.literals.truncate(start);
            return self.add(clause);
        }
        self.literals[start..]
            .select_nth_unstable_by_key(1, |literal| !self.variables[literal.vidx()].level);
        self.backtrack(self.level(self.literals[start]));
        let conflict = self.attach(start, 0);
        self.resolve(conflict);
    }

    fn level(&self, literal: Lit) -> usize {
        self.variables[literal.vidx()].level as usize
    }

    /// Makes a clause of the literals from `start` on.
    fn attach(&mut self, start: usize, glue: u32) -> u32 {
        self.clauses.push(Clause {
            start: start as u32,
            len: (self.literals.len() - start) as u32,
            glue,
        });
        let clause = self.clauses.len() as u32 - 1;
        let (first, second) = (self.literals[start], self.literals[start + 1]);
        let binary = self.literals.len() == start + 2;
        self.watches[first.lidx()].push(Watch {
            blocker: second,
            clause,
            binary,
        });
        self.watches[second.lidx()].push(Watch {
            blocker: first,
            clause,
            binary,
        });
        clause
    }

    fn assign(&mut self, literal: Lit, reason: u32) {
        self.values[literal.lidx()] = Some(true);
        self.values[(!literal).lidx()] = Some(false);
        let variable = &mut self.variables[literal.vidx()];
        (variable.level, variable.reason) = (self.decisions.len() as u32, reason);
        self.trail.push(literal);
    }

    fn decide(&mut self) {
        let mut candidates = std::iter::from_fn(|| self.activity.pop()).map(Lit::positive);
        let literal = candidates
            .find(|literal| self.values[literal.lidx()].is_none())
            .expect("an open variable");
        let value = self.phase == Phase::AlwaysTrue || self.variables[literal.vidx()].saved;
        self.decisions.push(self.trail.len());
        self.assign(Solver::signed(literal, value), NO_REASON);
    }

    fn backtrack(&mut self, level: usize) {
        let Some(&start) = self.decisions.get(level) else {
            return;
        };
        for literal in self.trail.drain(start..) {
            self.values[literal.lidx()] = None;
            self.values[(!literal).lidx()] = None;
            self.variables[literal.vidx()].saved = literal.is_pos();
            self.activity.insert(literal.vidx32());
        }
        self.decisions.truncate(level);
        self.propagated = start;
    }

    /// Returns a clause that has become false, if any.
    fn propagate(&mut self) -> Option<u32> {
        while let Some(&literal) = self.trail.get(self.propagated) {
            self.propagated += 1;
            let mut watches = std::mem::take(&mut self.watches[(!literal).lidx()]);
            self.work += 1 + watches.len() as u64;
            let mut conflict = None;
            watches.retain_mut(|watch| {
                if self.is_true(watch.blocker) || conflict.is_some() {
                    return true;
                }
                if !watch.binary && self.move_watch(!literal, watch) {
                    return false;
                }
                match self.values[watch.blocker.lidx()] {
                    None => self.assign(watch.blocker, watch.clause),
                    Some(false) => conflict = Some(watch.clause),
                    Some(true) => {}
                }
                true
            });
            self.watches[(!literal).lidx()] = watches;
            if conflict.is_some() {
                return conflict;
            }
        }
        None
    }

    /// Makes the clause's other watched literal the blocker and, unless that is true, looks for a new one to watch.
    fn move_watch(&mut self, falsified: Lit, watch: &mut Watch) -> bool {
        let literals = &mut self.literals[self.clauses[watch.clause as usize].range()];
        if literals[0] == falsified {
            literals.swap(0, 1);
        }
        let other = literals[0];
        watch.blocker = other;
        if self.values[other.lidx()] == Some(true) {
            return false;
        }
        let is_open =
            |&literal: &Lit| self.values[literal.lidx()] != Some(false) && literal != other;
        let Some(found) = literals[2..].iter().position(is_open) else {
            return false;
        };
        literals.swap(1, 2 + found);
        self.watches[literals[1].lidx()].push(*watch);
        true
    }
}
