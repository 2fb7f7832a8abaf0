//! Listing the repairs that are as small as the first, and fit as well.
//!
//! One rule can often be mended in hundreds of ways that hardly differ. A modeller who dislikes a
//! repair wants to see another place to mend. So each set of rules that will do comes once, with
//! its preferred functions, before any set comes again.

use super::encoding::Encoding;
use super::levels::Levels;
use super::optima::Solutions;
use super::problem::{Failure, Fit, Goal};
use super::tie_break::{best_under, preferences};
use crate::budget::Budget;
use crate::completeness::Completeness;
use crate::logic::Function;
use crate::sat::Lit;

/// A solver whose solutions are exactly the optimal repairs.
pub struct Repairs<'a> {
    encoding: Encoding<'a>,
}

/// Literals under which the repairs that are listed already are ruled out.
#[derive(Clone, Copy)]
struct Novelty {
    /// No listed network may come again.
    other_network: Lit,
    /// No listed set of changed rules may come again.
    other_rules: Lit,
}

impl<'a> Repairs<'a> {
    pub(super) fn new(encoding: Encoding<'a>) -> Self {
        Self { encoding }
    }

    /// Up to `limit` repairs, that of `fit` first. When the budget ends, those found so far.
    pub fn enumerate(
        &mut self,
        fit: &Fit,
        limit: usize,
        budget: &Budget,
    ) -> Result<Solutions, Failure> {
        self.encoding.set_budget(budget);
        let mut listed = Solutions::only(&self.encoding.problem.unknowns, fit);
        let novelty = Novelty {
            other_network: self.encoding.solver.fresh(),
            other_rules: self.encoding.solver.fresh(),
        };
        self.exclude(&listed.functions_of(&listed.networks[0]), novelty);
        let preferences = preferences(&mut self.encoding, Goal::FewestChanges).unwrap_or_default();

        let mut assumptions = vec![novelty.other_network, novelty.other_rules];
        while listed.networks.len() < limit {
            let found = match self.encoding.solve(&assumptions) {
                Ok(Some(found)) => found,
                Ok(None) if assumptions.contains(&novelty.other_rules) => {
                    assumptions = vec![novelty.other_network];
                    continue;
                }
                Ok(None) => {
                    listed.completeness = Completeness::Complete;
                    break;
                }
                Err(Failure::Interrupted | Failure::Undecided) => {
                    listed.completeness = budget.cause_of_cut();
                    break;
                }
                Err(failure) => return Err(failure),
            };
            let levels = Levels::new(preferences.clone()).given(&assumptions);
            let (solution, _) = best_under(levels, &mut self.encoding, found)?;
            let functions = self.encoding.functions(&solution)?;
            self.exclude(&functions, novelty);
            listed.insert(functions);
        }
        Ok(listed)
    }

    /// All repairs change equally many rules. So another one leaves some rule of this one as it is
    /// written, or else gives one of them another function.
    fn exclude(&mut self, functions: &[Function], novelty: Novelty) {
        let solver = &mut self.encoding.solver;
        let mut some_rule_differs = vec![!novelty.other_network];
        let mut some_rule_stays = vec![!novelty.other_rules];
        for (rule, function) in self.encoding.rules.iter_mut().zip(functions) {
            if rule.unknown.written.as_ref() != Some(function) {
                some_rule_differs.extend(rule.differing(solver, function));
                some_rule_stays.push(rule.unchanged(solver));
            }
        }
        solver.add(some_rule_differs);
        solver.add(some_rule_stays);
    }
}
