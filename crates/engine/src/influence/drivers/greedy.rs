//! The paper's greedy search (Eq. 8 and 9), with percolation deciding when the entropy is zero.

use fastrand::Rng;

use super::closure::Closure;
use super::problem::{Problem, listed};
use super::{DriverError, DriverSet, Guarantee, forcing, is_allowed};
use crate::budget::{Budget, Interrupted};
use crate::dynamics::fixed_points;
use crate::influence::mean_field::mean;
use crate::influence::rank::TIE;
use crate::influence::screen::Screen;
use crate::influence::{MeanField, Pin};
use crate::network::{Network, NodeId, Pins, Subspace};

/// The random sequences of pins that each pick is compared with.
const RANDOM_SEQUENCES: usize = 16;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pick {
    pub pin: Pin,
    /// H(T) with this pick and those before it.
    pub entropy: f64,
    /// The mean H(T) of as many candidates taken at random.
    pub random_entropy: f64,
}

/// Pins any nodes, at either value, until every node is forced or none is left to pin.
pub(super) fn unconstrained(
    network: &Network,
    in_force: &Pins,
    allowed: Option<&[bool]>,
    settings: &MeanField,
    budget: &Budget,
) -> Result<DriverSet, DriverError> {
    let screen = Screen::new(network, settings)?;
    let free = network
        .nodes()
        .filter(|node| is_allowed(allowed, *node) && !in_force.contains_key(node));
    let candidates = free
        .flat_map(|node| [(node, true), (node, false)])
        .collect();
    let mut search = Greedy::new(&screen, in_force, candidates, settings.seed);
    let is_settled = |values: &[Option<bool>]| values.iter().all(Option::is_some);
    let outcome = search.run(&[], is_settled, |_| false, budget);
    let mut pins = search.picked();
    if outcome.is_err() {
        let forced = network.percolate(&search.pins, usize::MAX).values;
        pins.extend(
            search
                .candidates
                .iter()
                .filter(|(node, value)| *value && forced[node.index()].is_none()),
        );
    }
    let values = network
        .percolate(&listed(in_force).chain(pins.clone()).collect(), usize::MAX)
        .values;
    let target: Pins = network
        .nodes()
        .filter_map(|node| Some((node, values[node.index()]?)))
        .collect();
    let set = search.finish(
        &Problem::new(network, in_force, &target, allowed),
        pins,
        outcome,
        budget,
    );
    // The target was not given, so nothing is claimed about it.
    Ok(DriverSet {
        minimum: set.pins.is_empty() && target.len() == network.len(),
        ..set
    })
}

/// Pins nodes at their values in the target or, if that names only some, in a fixed point that agrees with it.
pub(super) fn constrained(
    problem: &Problem,
    settings: &MeanField,
    budget: &Budget,
) -> Result<DriverSet, DriverError> {
    forcing::check_reach(problem)?;
    let network = problem.network;
    let state = if problem.is_closed() {
        let held = problem.with_kept(&Vec::from_iter(listed(problem.target)));
        network
            .nodes()
            .map(|node| held.get(&node) == Some(&true))
            .collect()
    } else {
        fixed_points(
            network,
            &problem.kept,
            &Subspace(problem.target.0.clone()),
            budget,
        )
        .next()
        .ok_or(DriverError::GreedyFailed)??
    };
    let candidates: Vec<Pin> = problem
        .candidates
        .iter()
        .copied()
        .filter(|&(node, value)| state[node.index()] == value)
        .collect();
    let against_rule = |&(node, value): &Pin| network.rule(node).evaluate(&state) != value;
    let required: Vec<Pin> = candidates.iter().copied().filter(against_rule).collect();
    if !problem.is_forced_by(&candidates) {
        return Err(DriverError::GreedyFailed);
    }
    let screen = Screen::new(network, settings)?;
    let mut search = Greedy::new(&screen, &problem.kept, candidates.clone(), settings.seed);
    let is_partial = !problem.is_closed();
    let outcome = search.run(
        &required,
        |values| problem.is_met(values),
        |node| is_partial && problem.is_named(node),
        budget,
    );
    let pins = if outcome.is_ok() {
        search.picked()
    } else {
        candidates
    };
    Ok(search.finish(problem, pins, outcome, budget))
}

struct Greedy<'a> {
    screen: &'a Screen<'a>,
    /// The pins in force and the picks.
    pins: Pins,
    in_force: &'a Pins,
    /// In node order. Those of picked nodes are removed.
    candidates: Vec<Pin>,
    /// Orderings of the candidates, with one value for each node.
    random: Vec<Vec<Pin>>,
    /// Each with the entropy that it left.
    picks: Vec<(Pin, f64)>,
}

impl<'a> Greedy<'a> {
    fn new(screen: &'a Screen<'a>, in_force: &'a Pins, candidates: Vec<Pin>, seed: u64) -> Self {
        let mut rng = Rng::with_seed(seed);
        let sequence = |_| {
            let by_node = candidates.chunk_by(|a, b| a.0 == b.0);
            let mut sequence: Vec<Pin> = by_node
                .map(|pins| pins[rng.u32(..pins.len() as u32) as usize])
                .collect();
            rng.shuffle(&mut sequence);
            sequence
        };
        let random = (0..RANDOM_SEQUENCES).map(sequence).collect();
        Self {
            screen,
            pins: in_force.clone(),
            in_force,
            candidates,
            random,
            picks: Vec::new(),
        }
    }

    /// Picks `required`, then the best candidates, until T steps force enough. Nodes that are a last resort go last.
    fn run(
        &mut self,
        required: &[Pin],
        is_enough: impl Fn(&[Option<bool>]) -> bool,
        is_last_resort: impl Fn(NodeId) -> bool,
        budget: &Budget,
    ) -> Result<(), Interrupted> {
        while !self.candidates.is_empty() {
            let candidates: Vec<[Pin; 1]> = match required.get(self.picks.len()) {
                Some(&pin) => vec![[pin]],
                None if is_enough(&self.screen.forced(&self.pins, budget)?) => break,
                None => {
                    let is_last = self
                        .candidates
                        .iter()
                        .all(|&(node, _)| is_last_resort(node));
                    self.candidates
                        .iter()
                        .filter(|(node, _)| is_last || !is_last_resort(*node))
                        .map(|&pin| [pin])
                        .collect()
                }
            };
            let (pin, entropy) = self.best(candidates, budget)?;
            self.picks.push((pin, entropy));
            self.pins.insert(pin.0, pin.1);
            self.candidates.retain(|&(node, _)| node != pin.0);
            budget.report(|| format!("{} pins picked, entropy {entropy:.4}", self.picks.len()));
        }
        Ok(())
    }

    /// The lowest entropy wins. It can fade to nothing with nodes still unforced, so a tie goes to who forces most.
    fn best(
        &self,
        mut candidates: Vec<[Pin; 1]>,
        budget: &Budget,
    ) -> Result<(Pin, f64), Interrupted> {
        let pinned = self.screen.under(&self.pins);
        pinned.arrange(&mut candidates);
        let outcomes = pinned
            .entropies(budget)?
            .outcomes(&candidates, &[], budget)?;
        let lowest = outcomes
            .iter()
            .map(|outcome| outcome.entropy)
            .fold(f64::INFINITY, f64::min);
        let scored = candidates
            .iter()
            .zip(outcomes)
            .map(|(&pins, outcome)| (pins, outcome.entropy));
        let (tied, entropies): (Vec<[Pin; 1]>, Vec<f64>) = scored
            .filter(|&(_, entropy)| entropy <= lowest + TIE)
            .unzip();
        let unforced = if tied.len() > 1 {
            pinned.forcing(budget)?.unforced(&tied, budget)?
        } else {
            vec![0]
        };
        let order = |&place: &usize| (unforced[place], tied[place][0].0, !tied[place][0].1);
        let best = (0..tied.len())
            .min_by_key(order)
            .expect("there is a candidate");
        Ok((tied[best][0], entropies[best]))
    }

    fn picked(&self) -> Vec<Pin> {
        self.picks.iter().map(|&(pin, _)| pin).collect()
    }

    /// The picks beside random ones. This costs less than the picks did, so it need not heed the budget.
    fn compared_with_chance(&self) -> Vec<Pick> {
        if self.picks.is_empty() {
            return Vec::new();
        }
        let prefixes = |count| self.random.iter().map(move |sequence| &sequence[..count]);
        let sets: Vec<&[Pin]> = (1..=self.picks.len()).flat_map(prefixes).collect();
        let (pinned, budget) = (self.screen.under(self.in_force), Budget::unlimited());
        let outcomes = pinned
            .entropies(&budget)
            .and_then(|start| start.outcomes(&sets, &[], &budget));
        let outcomes = outcomes.expect("the budget is unlimited");
        let means = outcomes
            .chunks(RANDOM_SEQUENCES)
            .map(|random| mean(random.iter().map(|outcome| outcome.entropy)));
        self.picks
            .iter()
            .zip(means)
            .map(|(&(pin, entropy), random_entropy)| Pick {
                pin,
                entropy,
                random_entropy,
            })
            .collect()
    }

    /// Drops, in node order, each pin without which T steps still force the target.
    ///
    /// If T steps never did, or time runs out, any number of rounds may be taken instead, which is quick to judge.
    fn finish(
        self,
        problem: &Problem,
        mut pins: Vec<Pin>,
        outcome: Result<(), Interrupted>,
        budget: &Budget,
    ) -> DriverSet {
        pins.sort_by_key(|&(node, _)| (!problem.is_named(node), node));
        let works = |pins: &[Pin]| {
            Ok(problem.is_met(&self.screen.forced(&problem.with_kept(pins), budget)?))
        };
        let pruned = outcome.and_then(|()| works(&pins)).and_then(|in_time| {
            let mut kept = pins.clone();
            for pin in pins.iter().filter(|_| in_time) {
                let rest: Vec<Pin> = kept.iter().copied().filter(|other| other != pin).collect();
                if works(&rest)? {
                    kept = rest;
                }
            }
            Ok(in_time.then_some(kept))
        });
        let cut_short = pruned.is_err();
        let pins = pruned
            .ok()
            .flatten()
            .unwrap_or_else(|| Closure::new(problem, &pins).needed(&pins, budget));
        DriverSet {
            picks: self.compared_with_chance(),
            cut_short,
            ..problem.describe(&pins, Guarantee::Any)
        }
    }
}
