//! The functions that one rule can have without changing a solution's runs or cost.
//!
//! Rows of a truth table that no run reads are free. So one solution stands for a whole family of
//! functions for each rule, and those can be listed without the solver.

use fastrand::Rng;
use rustc_hash::FxHashSet;

use super::encoding::Encoding;
use super::partial::{Partial, Point, Shape};
use crate::logic::Function;
use crate::sat::{Assignment, Lit, Solver};

/// The most random changes that are tried on a hub before the solver is asked for more functions.
const HUB_ATTEMPTS: usize = 4096;

pub(super) struct Family {
    /// The place of the rule among the unknowns.
    index: usize,
    /// The function that the solution itself has.
    pub own: Function,
    /// The other members, made one at a time.
    pub others: Box<dyn Iterator<Item = Function>>,
    /// The values that define the family, if `others` lists all of it.
    defining_values: Option<Partial>,
}

/// Whether the unknown at `index` may change wherever no run reads it. Checks without clauses of
/// their own, loops and a bound on the degree depend on the other rows too.
pub(super) fn unread_rows_are_free(encoding: &Encoding, index: usize) -> bool {
    !encoding.can_affect_lazy_check(index)
        && !encoding.can_affect_loops(index)
        && encoding.problem.options.max_degree.is_none()
}

impl Family {
    /// The family of the unknown at `index`, whose function in `solution` is `own`.
    pub fn new(encoding: &Encoding, index: usize, solution: &Assignment, own: Function) -> Self {
        let mut family = Family {
            index,
            own: own.clone(),
            others: Box::new(std::iter::empty()),
            defining_values: None,
        };
        if !unread_rows_are_free(encoding, index) {
            return family;
        }
        let rule = &encoding.rules[index];
        let (read, shape) = (rule.read(solution), rule.shape);
        let candidates: Box<dyn Iterator<Item = Function>> = if rule.table().is_some() {
            let tables = read.extensions(shape);
            family.defining_values = Some(read);
            Box::new(tables.map(move |table| shape.function(&table)))
        } else {
            Box::new(HubVariants::new(shape, own.clone(), read))
        };
        let counts_constants = counts_constants(encoding);
        family.others = Box::new(candidates.filter(move |candidate| {
            let costs_the_same = !counts_constants || is_constant(candidate) == is_constant(&own);
            costs_the_same && *candidate != own
        }));
        family
    }

    /// Literals of which one can be true exactly when the rule is outside this family. If the
    /// family cannot be listed whole, only its own function is excluded.
    pub fn exclusion(self, encoding: &mut Encoding) -> Vec<Lit> {
        let counts_constants = counts_constants(encoding);
        let rule = &mut encoding.rules[self.index];
        let (Some(values), Some(table)) = (self.defining_values, rule.table()) else {
            return rule.differing(&mut encoding.solver, &self.own);
        };
        let mut literals = Vec::new();
        for (row, value) in values.values() {
            literals.push(Solver::signed(table.rows[row as usize], !value));
        }
        if counts_constants {
            // In an optimum, `varies` is false only of a constant rule.
            literals.push(Solver::signed(rule.varies, is_constant(&self.own)));
        }
        literals
    }
}

/// Whether constant rules add to the cost.
fn counts_constants(encoding: &Encoding) -> bool {
    encoding.problem.options.counts_constant_rules()
}

fn is_constant(function: &Function) -> bool {
    function.as_constant().is_some()
}

/// Distinct functions that differ from a hub's function around one random input combination. A hub
/// has too many rows to list its family in order.
struct HubVariants {
    shape: Shape,
    original: Function,
    /// The values that the runs rely on.
    read: Partial,
    attempts_left: usize,
    seen: FxHashSet<Function>,
    rng: Rng,
}

impl HubVariants {
    fn new(shape: Shape, original: Function, read: Partial) -> Self {
        Self {
            shape,
            original,
            read,
            attempts_left: HUB_ATTEMPTS.min(4usize.saturating_pow(shape.arity as u32)),
            seen: FxHashSet::default(),
            rng: Rng::with_seed(1),
        }
    }

    fn keeps_runs(&self, variant: &Function) -> bool {
        let mut values = self.read.values();
        values.all(|(point, value)| self.shape.value(variant, point) == value)
    }
}

impl Iterator for HubVariants {
    type Item = Function;

    fn next(&mut self) -> Option<Function> {
        while self.attempts_left > 0 {
            self.attempts_left -= 1;
            let point: Point = self.rng.u128(..) & self.shape.all();
            let change = Partial::new([(point, !self.shape.value(&self.original, point))]);
            if let Ok(variant) = change.patch(self.shape, &self.original)
                && self.keeps_runs(&variant)
                && self.seen.insert(variant.clone())
            {
                return Some(variant);
            }
        }
        None
    }
}
