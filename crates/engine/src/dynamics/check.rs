//! Claims about the fixed points, judged by SAT.
//!
//! Each rule binds its node only under an assumption of its own. One solver therefore serves every check of a model,
//! whatever it pins, and a failure comes with the rules to blame.

use num_bigint::BigUint;
use rustc_hash::FxHashSet;

use super::count_fixed_points;
use crate::budget::{Budget, Interrupted};
use crate::completeness::Completeness;
use crate::network::{Network, NodeId, Pins, Rule, State, Subspace};
use crate::sat::{Lit, Solver};

#[derive(Clone, Debug, PartialEq)]
pub struct Check {
    pub claim: Claim,
    /// The claim is about the network with these nodes pinned.
    pub when: Pins,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Claim {
    /// Some fixed point has these values.
    Fixed(Subspace),
    Some(Rule),
    /// There is a fixed point, and each one satisfies the expression.
    All(Rule),
    No(Rule),
    Count(BigUint),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Verdict {
    Holds,
    /// No fixed point is as a `Fixed` or `Some` claim wants it.
    RuledOut(Blame),
    /// A fixed point that breaks an `All` or `No` claim.
    Counterexample(State),
    /// An `All` claim has no fixed point to speak of.
    NoFixedPoint,
    /// The true number of fixed points.
    WrongCount(BigUint),
}

/// Why no fixed point is as a claim wants it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Blame {
    /// No wanted state satisfies all of these rules. They come nearest first. There are none when
    /// the claim contradicts itself or its pins.
    pub rules: Vec<NodeId>,
    /// If complete, none of the rules can be left out. Otherwise some may be needless.
    pub completeness: Completeness,
}

/// Judges one check. For several, a [`Judge`] encodes the network only once.
pub fn judge(network: &Network, check: &Check, budget: &Budget) -> Result<Verdict, Interrupted> {
    Judge::new(network).judge(check, budget)
}

/// Judges any number of checks on one network. It stays usable after an interruption.
pub struct Judge<'a> {
    network: &'a Network,
    solver: Solver,
    state: Vec<Lit>,
    /// By node, the assumption that enforces its rule; made when first needed.
    guards: Vec<Option<Lit>>,
}

/// A search for a fixed point with some property.
struct Query<'a> {
    when: &'a Pins,
    /// The pins and the property.
    assumptions: Vec<Lit>,
    /// The nodes that the property reads.
    named: Vec<NodeId>,
}

impl<'a> Judge<'a> {
    pub fn new(network: &'a Network) -> Self {
        // On published models, simplifying the clauses first takes longer than solving them.
        let mut solver = Solver::with_options(&Budget::unlimited(), &[("preprocesslight", 0)]);
        let state = network.nodes().map(|_| solver.fresh()).collect();
        Self {
            network,
            solver,
            state,
            guards: vec![None; network.len()],
        }
    }

    pub fn judge(&mut self, check: &Check, budget: &Budget) -> Result<Verdict, Interrupted> {
        self.solver.set_budget(budget);
        let when = &check.when;
        match &check.claim {
            Claim::Fixed(values) => self.demand(&self.having(values, when)),
            Claim::Some(expression) => {
                let query = self.satisfying(expression, true, when);
                self.demand(&query)
            }
            Claim::No(expression) => self.forbid(expression, true, when),
            Claim::All(expression) => match self.forbid(expression, false, when)? {
                Verdict::Holds if !self.exists(&self.having(&Subspace::new(), when))? => {
                    Ok(Verdict::NoFixedPoint)
                }
                verdict => Ok(verdict),
            },
            Claim::Count(expected) => {
                let count = count_fixed_points(self.network, when, &Subspace::new(), budget)?;
                Ok(if count == *expected {
                    Verdict::Holds
                } else {
                    Verdict::WrongCount(count)
                })
            }
        }
    }

    fn having<'q>(&self, values: &Subspace, when: &'q Pins) -> Query<'q> {
        let literal =
            |(node, &value): (&NodeId, &bool)| Solver::signed(self.state[node.index()], value);
        let assumptions = when.iter().chain(values).map(literal).collect();
        Query {
            when,
            assumptions,
            named: values.keys().copied().collect(),
        }
    }

    fn satisfying<'q>(&mut self, expression: &Rule, value: bool, when: &'q Pins) -> Query<'q> {
        let mut query = self.having(&Subspace::new(), when);
        query.assumptions.push(Solver::signed(
            self.solver.rule(expression, &self.state),
            value,
        ));
        query.named.extend(&expression.regulators);
        query
    }

    fn demand(&mut self, query: &Query) -> Result<Verdict, Interrupted> {
        Ok(if self.exists(query)? {
            Verdict::Holds
        } else {
            Verdict::RuledOut(self.blame(query))
        })
    }

    fn forbid(
        &mut self,
        expression: &Rule,
        value: bool,
        when: &Pins,
    ) -> Result<Verdict, Interrupted> {
        let query = self.satisfying(expression, value, when);
        Ok(if self.exists(&query)? {
            Verdict::Counterexample(self.solution())
        } else {
            Verdict::Holds
        })
    }

    fn exists(&mut self, query: &Query) -> Result<bool, Interrupted> {
        let rules: Vec<NodeId> = self
            .network
            .nodes()
            .filter(|node| !query.when.contains_key(node))
            .collect();
        self.solve(query, &rules)
    }

    fn solution(&self) -> State {
        self.state
            .iter()
            .map(|&literal| self.solver.value(literal))
            .collect()
    }

    /// Whether some state has the property and satisfies these rules.
    fn solve(&mut self, query: &Query, rules: &[NodeId]) -> Result<bool, Interrupted> {
        let mut assumptions = query.assumptions.clone();
        assumptions.extend(rules.iter().map(|&node| self.guard(node)));
        self.solver.solve(&assumptions)
    }

    fn guard(&mut self, node: NodeId) -> Lit {
        *self.guards[node.index()].get_or_insert_with(|| {
            let value = self.solver.rule(self.network.rule(node), &self.state);
            let guard = self.solver.fresh();
            self.solver.equal_if(guard, self.state[node.index()], value);
            guard
        })
    }

    /// Those of `rules` that the last failure used.
    fn used(&mut self, rules: &[NodeId]) -> Vec<NodeId> {
        let core: FxHashSet<Lit> = self.solver.core().into_iter().collect();
        rules
            .iter()
            .copied()
            .filter(|&node| core.contains(&self.guard(node)))
            .collect()
    }

    /// The rules to blame for the query that has just failed. An interruption cannot undo that
    /// failure: it only leaves more rules than are needed.
    fn blame(&mut self, query: &Query) -> Blame {
        let nearest = self.nearest_first(query);
        let mut rules = self.used(&nearest);
        let completeness = match self.minimise(query, &nearest, &mut rules) {
            Ok(()) => Completeness::Complete,
            Err(interrupted) => interrupted.into(),
        };
        Blame {
            rules,
            completeness,
        }
    }

    /// Makes `rules` a minimal set under which the query fails. It fails under them at every step.
    fn minimise(
        &mut self,
        query: &Query,
        nearest: &[NodeId],
        rules: &mut Vec<NodeId>,
    ) -> Result<(), Interrupted> {
        let mut taken = 1.min(nearest.len());
        while self.solve(query, &nearest[..taken])? {
            taken = nearest.len().min(2 * taken);
        }
        *rules = self.used(&nearest[..taken]);
        let mut needed = FxHashSet::default();
        while let Some(place) = rules.iter().rposition(|node| !needed.contains(node)) {
            let mut others = rules.clone();
            let node = others.remove(place);
            if self.solve(query, &others)? {
                self.mark_needed(node, query, rules, &mut needed);
            } else {
                *rules = self.used(&others);
            }
        }
        Ok(())
    }

    /// The solution just found breaks the rule of `first` alone, so that rule is needed. Where flipping one node mends
    /// it and breaks exactly one other, that one is needed too. This spares a solver call for each link of a cascade.
    fn mark_needed(
        &self,
        first: NodeId,
        query: &Query,
        rules: &[NodeId],
        needed: &mut FxHashSet<NodeId>,
    ) {
        let network = self.network;
        let rules: FxHashSet<NodeId> = rules.iter().copied().collect();
        let held: FxHashSet<NodeId> = query
            .named
            .iter()
            .chain(query.when.keys())
            .copied()
            .collect();
        let mut state = self.solution();
        let flips = |node: NodeId| network.rule(node).regulators.iter().copied().chain([node]);
        needed.insert(first);
        // Each entry has the flip that led to a broken rule, and the flips still to try on that rule.
        let mut path = vec![(None::<NodeId>, flips(first))];
        while let Some((entered_by, untried)) = path.last_mut() {
            let Some(flipped) = untried.find(|node| !held.contains(node)) else {
                entered_by
                    .iter()
                    .for_each(|node| state[node.index()] ^= true);
                path.pop();
                continue;
            };
            state[flipped.index()] ^= true;
            let is_broken = |node: &NodeId| {
                rules.contains(node) && network.rule(*node).evaluate(&state) != state[node.index()]
            };
            let touched = network
                .targets(flipped)
                .iter()
                .copied()
                .filter(|&node| node != flipped)
                .chain([flipped]);
            let mut broken = touched.filter(is_broken);
            match (broken.next(), broken.next()) {
                (Some(only), None) if needed.insert(only) => {
                    path.push((Some(flipped), flips(only)))
                }
                _ => state[flipped.index()] ^= true,
            }
        }
    }

    /// The unpinned nodes: first those named and their regulators by distance, then the others.
    fn nearest_first(&self, query: &Query) -> Vec<NodeId> {
        let mut seen = vec![false; self.network.len()];
        query.when.keys().for_each(|node| seen[node.index()] = true);
        let mut is_new = |node: &NodeId| !std::mem::replace(&mut seen[node.index()], true);
        let mut order: Vec<NodeId> = query.named.iter().copied().filter(&mut is_new).collect();
        let mut next = 0;
        while let Some(&node) = order.get(next) {
            order.extend(
                self.network
                    .rule(node)
                    .regulators
                    .iter()
                    .copied()
                    .filter(&mut is_new),
            );
            next += 1;
        }
        order.extend(self.network.nodes().filter(is_new));
        order
    }
}
