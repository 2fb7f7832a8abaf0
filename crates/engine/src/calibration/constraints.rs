//! Whether rules that did not come from the solver meet the constraints of a problem.

use super::options::FitTo;
use super::partial::{MAX_REGULATORS, Shape};
use super::problem::{Problem, Unknown};
use super::steady::Wiring;
use crate::budget::{Budget, Interrupted};
use crate::checks::{Judge, Verdict};
use crate::logic::Function;
use crate::network::Network;

impl Problem {
    /// Whether the network's rules obey the signs and `max_degree`, use their kept regulators, close
    /// no loop that is forbidden, and pass every check.
    pub fn allows(&self, network: &Network, budget: &Budget) -> Result<bool, Interrupted> {
        for unknown in &self.unknowns {
            if !self.allows_rule(unknown, &network.rule(unknown.node).function) {
                return Ok(false);
            }
        }
        if self.options.fit_to == FitTo::SteadyState && Wiring::of(self).has_new_loop(network) {
            return Ok(false);
        }
        self.passes_checks(network, budget)
    }

    fn allows_rule(&self, unknown: &Unknown, function: &Function) -> bool {
        unknown.regulators.len() <= MAX_REGULATORS
            && Shape::of(unknown).offender(function).is_none()
            && unknown.lost_edges(function) == 0
            && self.allows_degree(function)
    }

    pub(super) fn allows_degree(&self, function: &Function) -> bool {
        let Some(max_degree) = self.options.max_degree else {
            return true;
        };
        let polynomial = function.zhegalkin(0);
        polynomial.is_ok_and(|polynomial| polynomial.degree <= max_degree)
    }

    /// Fails if a check is undecided, even while the budget lasts.
    pub(super) fn passes_checks(
        &self,
        network: &Network,
        budget: &Budget,
    ) -> Result<bool, Interrupted> {
        if self.checks.is_empty() {
            return Ok(true);
        }
        let mut judge = Judge::new(network);
        for check in &self.checks {
            let limited = budget.with_work_limit(self.options.judging_work);
            if judge.prove(check, &limited)? != Verdict::Holds {
                return Ok(false);
            }
        }
        Ok(true)
    }
}
