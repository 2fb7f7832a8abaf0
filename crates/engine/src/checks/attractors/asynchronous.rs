//! Finds a wanted attractor of the asynchronous update, or proves that there is none.
//!
//! Every trap space holds an attractor, so one in which the expression has the wanted value is
//! proof enough. That is one SAT call, and without negative cycles it is the whole search.
//!
//! Any other wanted attractor lies where the expression is undecided. The solver proposes a state
//! there, and a random walk usually shows why it is a false lead: the expression takes the wrong
//! value, or some nodes lock themselves in. The solver learns those steps for all states and inputs
//! at once. Only where a walk shows nothing are the attractors worked out exactly.

use super::Wanted;
use super::candidates::{Candidate, Candidates};
use super::scope::Scope;
use super::support::{needed_regulators, needed_steps, stable_motif, sustaining_nodes};
use crate::budget::{Budget, WORK_PER_SECOND};
use crate::checks::check::{Among, Check, Claim};
use crate::long_run::{
    Attractor, AttractorOptions, StateCounts, Stopped, Subnetwork, Update, Walk, WalkEnd,
    WalkStyle, attractors, closure, descend, space_contains,
};
use crate::network::{Network, NodeId, NodeValues, PartialState, Pins, Rule, State, Subspace};

/// The walks from a candidate, each going on from the last, with their numbers of sweeps. A short
/// walk teaches more, and a long one finds more.
const WALKS: [(WalkStyle, usize); 3] = [
    (WalkStyle::Plain, 4),
    (WalkStyle::OneWay, 32),
    (WalkStyle::OneWay, 256),
];
/// The sweeps of a walk from a sampled start.
const SWEEPS_FROM_START: usize = 32;
/// The most attractors to list in one trap space. The small networks of the tests pass only a low
/// limit.
const MAX_LISTED: usize = if cfg!(test) { 1 } else { 64 };
/// The work for each way of settling a whole trap space at once.
const WORK_PER_TRAP_SPACE: u64 = WORK_PER_SECOND;

/// A state that counts, and from which every attractor that can be reached is of a wanted kind.
pub(super) fn find(
    scope: &Scope,
    kinds: &[Wanted],
    budget: &Budget,
) -> Result<Option<State>, Stopped> {
    for (seed, start) in (0..).zip(scope.sampled_starts()) {
        let mut walk = Walk::new(scope.network(), start, WalkStyle::OneWay, seed);
        walk.run(SWEEPS_FROM_START, budget, |_, _| false)?;
        let trap_space = closure(scope.network(), &walk.state);
        let value = scope.expression.evaluate_partial(&trap_space);
        if kinds.iter().any(|wanted| value == Some(wanted.value())) {
            return Ok(Some(walk.state));
        }
    }
    let mut searches = Vec::new();
    for &wanted in kinds {
        let mut search = Search {
            scope,
            wanted,
            candidates: Candidates::new(scope.network(), budget)?,
            budget,
        };
        if let Some(state) = search.where_decided()? {
            return Ok(Some(state));
        }
        searches.push(search);
    }
    for mut search in searches {
        if let Some(state) = search.where_undecided()? {
            return Ok(Some(state));
        }
    }
    Ok(None)
}

struct Search<'a> {
    scope: &'a Scope,
    wanted: Wanted,
    candidates: Candidates<'a>,
    budget: &'a Budget,
}

/// A path from a candidate.
struct Trail {
    candidate: Candidate,
    flips: Vec<NodeId>,
    end: State,
}

impl Search<'_> {
    /// Searches the trap spaces in which the expression has the wanted value throughout.
    fn where_decided(&mut self) -> Result<Option<State>, Stopped> {
        let expression = &self.scope.expression;
        let is_decided = self.candidates.is_constant(expression, self.wanted.value());
        while let Some(Candidate { trap_space, .. }) = self.candidates.next(&[is_decided])? {
            let region = self.widened(&trap_space, &self.deciding_nodes(&trap_space));
            if let Some(state) = self.scope.enter(&region, self.budget)? {
                return Ok(Some(state));
            }
            self.candidates.exclude(&region, &NodeValues::new());
        }
        Ok(None)
    }

    fn where_undecided(&mut self) -> Result<Option<State>, Stopped> {
        let expression = &self.scope.expression;
        self.candidates.require_undecided(expression);
        if let Wanted::Throughout(value) = self.wanted {
            self.candidates.require_after(&[], expression, value);
        }
        let mut seed = 0;
        while let Some(candidate) = self.candidates.next(&[])? {
            seed += 1;
            let mut trail = Trail {
                end: candidate.state.clone(),
                flips: Vec::new(),
                candidate,
            };
            if !self.refute_by_walking(&mut trail, seed)?
                && let Some(state) = self.examine_exactly(&trail)?
            {
                return Ok(Some(state));
            }
        }
        Ok(None)
    }

    /// Walks on from the end of the trail. Returns whether that has ruled out its candidate.
    fn refute_by_walking(&mut self, trail: &mut Trail, seed: u64) -> Result<bool, Stopped> {
        let (network, expression) = (self.scope.network(), &self.scope.expression);
        for (style, sweeps) in WALKS {
            let mut walk = Walk::new(network, trail.end.clone(), style, seed);
            let end = walk.run(sweeps, self.budget, |node, state| {
                trail.flips.push(node);
                matches!(self.wanted, Wanted::Throughout(it) if expression.evaluate(state) != it)
            })?;
            trail.end = walk.state;
            if end == WalkEnd::Arrived {
                let steady = &trail.candidate.trap_space;
                let goals = needed_regulators(
                    expression,
                    |node| Some(trail.end[node.index()]),
                    |node| steady[node.index()].is_some(),
                );
                let steps = needed_steps(network, &trail.flips, &trail.end, &goals, steady);
                self.candidates
                    .require_after(&steps, expression, self.wanted.value());
                return Ok(true);
            }
            let trap_space = closure(network, &trail.end);
            if expression.evaluate_partial(&trap_space).is_some() {
                self.learn_motifs(trail, &trap_space, &self.deciding_nodes(&trap_space));
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Works out the attractors of the nodes that feed the expression, in the trap space where the
    /// trail ends. If none is wanted and counts, the trail's candidate is ruled out.
    fn examine_exactly(&mut self, trail: &Trail) -> Result<Option<State>, Stopped> {
        let network = self.scope.network();
        let trap_space = closure(network, &trail.end);
        let free = Subnetwork::within(network, trap_space.clone());
        let expression = free.inner_rule(&self.scope.expression);
        let feeding = Subnetwork::feeding(&free.network, expression.regulators.iter().copied());
        let expression = feeding.inner_rule(&expression);
        let moving_nodes: Vec<NodeId> = (feeding.network.nodes())
            .map(|node| free.outer_node(feeding.outer_node(node)))
            .collect();
        let surroundings = self.surroundings(&trap_space, &moving_nodes);
        let trap = self.widened(&trap_space, &surroundings);

        if self.are_all_wanted(&feeding.network, &expression)
            && let Some(state) = self.scope.enter(&trap, self.budget)?
        {
            return Ok(Some(state));
        }
        let options = AttractorOptions {
            limit: MAX_LISTED,
            state_counts: StateCounts::Skip,
        };
        let briefly = self.budget.with_work_limit(WORK_PER_TRAP_SPACE);
        let listing = attractors(&feeding.network, &Pins::new(), &options, &briefly);
        let mut examined = listing.attractors;
        let mut covered_states = NodeValues::new();
        if !listing.completeness.is_complete() {
            let end = feeding.project(&free.project(&trail.end));
            examined = vec![descend(&feeding.network, &end, self.budget)?];
            // A candidate outside the trap is ruled out by its way in.
            let is_inside = space_contains(&network.partial_state(&trap), &trail.candidate.state);
            let covered = if is_inside {
                &trail.candidate.state
            } else {
                &trail.end
            };
            covered_states = values_in(covered, &moving_nodes);
        }
        let is_alone = listing.completeness.is_complete() && examined.len() == 1;
        for attractor in examined {
            if !self.is_wanted(&attractor, &feeding, &expression)? {
                continue;
            }
            let mut region = trap.clone();
            if !is_alone {
                region.extend(moving_nodes.iter().copied().zip(attractor.state));
            }
            if let Some(state) = self.scope.enter(&region, self.budget)? {
                return Ok(Some(state));
            }
        }
        let trap_nodes: Vec<NodeId> = trap.keys().copied().collect();
        self.learn_motifs(trail, &trap_space, &trap_nodes);
        self.candidates.exclude(&trap, &covered_states);
        Ok(None)
    }

    /// Whether it is proven that each attractor of `part` has the wanted value in some state. That
    /// only takes a path out of each state with the other value, so it can succeed where the
    /// attractors are far too large to work out.
    fn are_all_wanted(&self, part: &Network, expression: &Rule) -> bool {
        let Wanted::Somewhere(value) = self.wanted else {
            return false;
        };
        let check = Check {
            claim: Claim::Some(expression.clone()),
            among: Among::Attractors,
            when: Pins::new(),
            update: Update::Asynchronous,
        };
        let briefly = self.budget.with_work_limit(WORK_PER_TRAP_SPACE);
        let exception = Scope::new(part, &check, expression, &briefly)
            .and_then(|scope| find(&scope, &[Wanted::Throughout(!value)], &briefly));
        exception == Ok(None)
    }

    fn is_wanted(
        &self,
        attractor: &Attractor,
        part: &Subnetwork,
        expression: &Rule,
    ) -> Result<bool, Stopped> {
        let state_where =
            |value| attractor.state_where(&part.network, expression, value, self.budget);
        Ok(match self.wanted {
            Wanted::Somewhere(value) => state_where(value)?.is_some(),
            Wanted::Throughout(value) => state_where(!value)?.is_none(),
        })
    }

    /// Teaches the solver how the trail locks in the `goals`, which `trap_space` fixes. That rules
    /// out the trail's candidate, unless its own trap space fixes them already.
    fn learn_motifs(&mut self, trail: &Trail, trap_space: &[Option<bool>], goals: &[NodeId]) {
        let network = self.scope.network();
        let mut locked: PartialState = trail.candidate.trap_space.clone();
        while space_contains(&locked, &trail.candidate.state)
            && let Some(&goal) = goals.iter().find(|node| locked[node.index()].is_none())
        {
            self.budget.count_work(4 * network.len() as u64);
            let nodes = stable_motif(network, trap_space, goal, &locked);
            let motif = values_in(&trail.end, &nodes);
            let mut state = trail.candidate.state.clone();
            let mut taken = 0;
            while motif.iter().any(|(node, &on)| state[node.index()] != on) {
                state[trail.flips[taken].index()] ^= true;
                taken += 1;
            }
            let steps = needed_steps(network, &trail.flips[..taken], &state, &nodes, &locked);
            self.candidates.learn_motif(&steps, &motif);

            let mut values = Pins(motif);
            values.extend(Subspace::of(&locked));
            locked = network.percolate(&values, usize::MAX).values;
        }
    }

    /// Fixed nodes that give the expression all that the trap space tells it.
    fn deciding_nodes(&self, trap_space: &[Option<bool>]) -> Vec<NodeId> {
        let expression = &self.scope.expression;
        needed_regulators(expression, |node| trap_space[node.index()], |_| false)
    }

    /// Fixed nodes that do the same for the expression and for the rules of the `moving_nodes`.
    fn surroundings(&self, trap_space: &[Option<bool>], moving_nodes: &[NodeId]) -> Vec<NodeId> {
        let mut nodes = self.deciding_nodes(trap_space);
        for &node in moving_nodes {
            let needed = needed_regulators(
                self.scope.network().rule(node),
                |it| trap_space[it.index()],
                |it| nodes.contains(&it),
            );
            nodes.extend(needed);
        }
        nodes
    }

    /// A trap space around the given one that still fixes the `goals`, and little else.
    fn widened(&self, trap_space: &[Option<bool>], goals: &[NodeId]) -> Subspace {
        let network = self.scope.network();
        let nodes = sustaining_nodes(network, trap_space, goals, &vec![None; network.len()]);
        let mut widened = Subspace::new();
        for node in nodes {
            widened.insert(node, trap_space[node.index()] == Some(true));
        }
        widened
    }
}

fn values_in(state: &[bool], nodes: &[NodeId]) -> NodeValues {
    let values = nodes.iter().map(|&node| (node, state[node.index()]));
    values.collect()
}
