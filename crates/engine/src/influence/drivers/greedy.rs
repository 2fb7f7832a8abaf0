//! The paper's greedy search (Eq. 8 and 9): add the pin that leaves the least entropy, and repeat.
//!
//! The paper stops when the entropy is zero. Rounding can make it zero too early, so this search
//! stops when percolation forces the target within the mean field's number of steps. Each pick
//! tries every candidate, so its cost grows with the square of the network's size.

use fastrand::Rng;

use super::answer::{DriverError, DriverSet, Pick, reason_for_stop};
use super::consequences::Consequences;
use super::forcing::check_target_can_be_forced;
use super::problem::{DriverProblem, known_values};
use super::question::{DriverOptions, Guarantee};
use crate::budget::{Budget, Interrupted};
use crate::completeness::Completeness;
use crate::dynamics::fixed_points;
use crate::influence::mean_field::{MeanField, mean};
use crate::influence::pin::{Pin, entries};
use crate::influence::screen::{Screen, TIE};
use crate::network::{Network, Pins, State, Subspace, Target};

/// The number of random sequences of pins that each pick is compared with.
const RANDOM_SEQUENCES: usize = 16;

/// Pins any nodes, at either value, until every node is forced or none is left to pin.
pub(super) fn without_target(
    network: &Network,
    in_force: &Pins,
    options: &DriverOptions,
    settings: &MeanField,
    budget: &Budget,
) -> Result<DriverSet, DriverError> {
    let screen = Screen::new(network, settings)?;
    let mut candidates = Vec::new();
    for node in network.nodes() {
        for value in [true, false] {
            if options.allows_pin((node, value)) && !in_force.contains_key(&node) {
                candidates.push((node, value));
            }
        }
    }
    let mut search = GreedySearch::new(&screen, in_force, candidates, settings.seed);
    let picking = search.pick_until_all_nodes_are_forced(budget);
    let mut pins = search.picked_pins();
    if picking.is_err() {
        // There is no time to choose, so every node that is still unforced is pinned, to 1 if
        // that is allowed.
        let forced = network.percolate(&search.all_pins, usize::MAX).values;
        for &(node, value) in &search.candidates {
            if value == options.value.unwrap_or(true) && forced[node.index()].is_none() {
                pins.push((node, value));
            }
        }
    }

    // The state that these pins force becomes the target for which spare pins are dropped.
    let all_pins: Pins = entries(in_force).chain(pins.iter().copied()).collect();
    let forced = network.percolate(&all_pins, usize::MAX).values;
    let target = Target(known_values(&forced));
    let problem = DriverProblem::new(network, in_force, &target, options);
    let mut set = search.into_driver_set(&problem, pins, budget);
    // The empty set is the best answer only if it leaves no node unforced.
    set.minimum &= target.len() == network.len();
    Ok(set)
}

/// Pins nodes at their values in one state that agrees with the target.
pub(super) fn to_target(
    problem: &DriverProblem,
    settings: &MeanField,
    budget: &Budget,
) -> Result<DriverSet, DriverError> {
    check_target_can_be_forced(problem)?;
    let network = problem.network;
    let state = state_to_aim_at(problem, budget)?;
    let mut candidates = problem.candidates.clone();
    candidates.retain(|&(node, value)| state[node.index()] == value);
    if !problem.is_forced_by(&candidates) {
        return Err(DriverError::GreedyFailed);
    }
    // Where the state disagrees with a node's rule, only a pin can give the node its value.
    let mut required = candidates.clone();
    required.retain(|&(node, value)| network.rule(node).evaluate(&state) != value);

    let screen = Screen::new(network, settings)?;
    let mut search = GreedySearch::new(&screen, &problem.kept, candidates.clone(), settings.seed);
    let pins = match search.pick_until_target_is_forced(problem, &required, budget) {
        Ok(()) => search.picked_pins(),
        Err(Interrupted) => candidates,
    };
    Ok(search.into_driver_set(problem, pins, budget))
}

/// The target itself if it gives every node that matters a value, and otherwise the first fixed
/// point that agrees with it.
fn state_to_aim_at(problem: &DriverProblem, budget: &Budget) -> Result<State, DriverError> {
    if problem.has_free_nodes() {
        let matching = Subspace(problem.target.0.clone());
        return match fixed_points(problem.network, &problem.kept, &matching, budget).next() {
            Some(state) => Ok(state?),
            None => Err(DriverError::GreedyFailed),
        };
    }
    let mut state = vec![false; problem.network.len()];
    for (node, value) in entries(&problem.kept).chain(entries(problem.target)) {
        state[node.index()] = value;
    }
    Ok(state)
}

struct GreedySearch<'a> {
    screen: &'a Screen<'a>,
    in_force: &'a Pins,
    /// The pins in force and the picks.
    all_pins: Pins,
    /// The pins on nodes that have not been picked, in node order.
    candidates: Vec<Pin>,
    /// Random orders of the candidates, each with one value for each node.
    random_sequences: Vec<Vec<Pin>>,
    picks: Vec<ScoredPin>,
}

#[derive(Clone, Copy)]
struct ScoredPin {
    pin: Pin,
    /// The entropy that is left once the pin is added.
    entropy: f64,
}

impl<'a> GreedySearch<'a> {
    fn new(screen: &'a Screen<'a>, in_force: &'a Pins, candidates: Vec<Pin>, seed: u64) -> Self {
        let mut rng = Rng::with_seed(seed);
        let mut random_sequences = Vec::new();
        for _ in 0..RANDOM_SEQUENCES {
            let mut sequence = Vec::new();
            for pins_of_node in candidates.chunk_by(|(node, _), (next, _)| node == next) {
                let choice = rng.u32(..pins_of_node.len() as u32);
                sequence.push(pins_of_node[choice as usize]);
            }
            rng.shuffle(&mut sequence);
            random_sequences.push(sequence);
        }
        Self {
            screen,
            in_force,
            all_pins: in_force.clone(),
            candidates,
            random_sequences,
            picks: Vec::new(),
        }
    }

    fn pick_until_all_nodes_are_forced(&mut self, budget: &Budget) -> Result<(), Interrupted> {
        while !self.candidates.is_empty() {
            let forced = self.screen.forced_values(&self.all_pins, budget)?;
            if !forced.contains(&None) {
                break;
            }
            self.pick_best_of(self.candidates.clone(), budget)?;
        }
        Ok(())
    }

    fn pick_until_target_is_forced(
        &mut self,
        problem: &DriverProblem,
        required: &[Pin],
        budget: &Budget,
    ) -> Result<(), Interrupted> {
        for &pin in required {
            self.pick_best_of(vec![pin], budget)?;
        }
        while !self.candidates.is_empty() {
            if problem.is_met_by(&self.screen.forced_values(&self.all_pins, budget)?) {
                break;
            }
            // The target's own nodes are pinned only when no other candidate is left.
            let mut choices = self.candidates.clone();
            choices.retain(|&(node, _)| !problem.is_in_target(node));
            if choices.is_empty() {
                choices = self.candidates.clone();
            }
            self.pick_best_of(choices, budget)?;
        }
        Ok(())
    }

    fn pick_best_of(&mut self, choices: Vec<Pin>, budget: &Budget) -> Result<(), Interrupted> {
        let best = self.best_of(choices, budget)?;
        let (picked_node, value) = best.pin;
        self.picks.push(best);
        self.all_pins.insert(picked_node, value);
        self.candidates.retain(|&(node, _)| node != picked_node);
        let count = self.picks.len();
        budget.report(|| format!("{count} pins picked, entropy {:.4}", best.entropy));
        Ok(())
    }

    /// The lowest entropy wins. Entropy can fade to nothing with nodes still unforced, so a tie
    /// goes to the pin that forces most nodes, then to the first node, and then to the value 1.
    fn best_of(&self, mut choices: Vec<Pin>, budget: &Budget) -> Result<ScoredPin, Interrupted> {
        let context = self.screen.with_pins(&self.all_pins);
        context.sort_for_batching(&mut choices);
        let sets: Vec<[Pin; 1]> = choices.iter().map(|&pin| [pin]).collect();
        let estimates = context
            .entropy_baseline(budget)?
            .estimate_each(&sets, &[], budget)?;

        let mut lowest = f64::INFINITY;
        for estimate in &estimates {
            lowest = lowest.min(estimate.entropy);
        }
        let mut tied = Vec::new();
        for (&pin, estimate) in choices.iter().zip(&estimates) {
            let entropy = estimate.entropy;
            if entropy <= lowest + TIE {
                tied.push(ScoredPin { pin, entropy });
            }
        }
        if tied.len() == 1 {
            return Ok(tied[0]);
        }

        let sets: Vec<[Pin; 1]> = tied.iter().map(|choice| [choice.pin]).collect();
        let unforced_counts = context
            .forcing_baseline(budget)?
            .count_unforced(&sets, budget)?;
        let (best, _) = tied
            .into_iter()
            .zip(unforced_counts)
            .min_by_key(|&(choice, unforced)| {
                let (node, value) = choice.pin;
                (unforced, node, !value)
            })
            .expect("there is a choice");
        Ok(best)
    }

    fn picked_pins(&self) -> Vec<Pin> {
        self.picks.iter().map(|pick| pick.pin).collect()
    }

    /// Drops the pins that can be spared, in node order but with those on the target first. If the
    /// budget has ended, whether now or while picking, the set is marked as cut short.
    fn into_driver_set(
        self,
        problem: &DriverProblem,
        mut pins: Vec<Pin>,
        budget: &Budget,
    ) -> DriverSet {
        pins.sort_by_key(|&(node, _)| (!problem.is_in_target(node), node));
        let mut completeness = Completeness::Complete;
        let needed = match self.needed_within_steps(problem, &pins, budget) {
            Ok(Some(needed)) => needed,
            // Without a limit on the number of rounds, a pin is much quicker to judge.
            Ok(None) | Err(Interrupted) => {
                let needed =
                    Consequences::with_overrides(problem, &pins).without_spare_pins(&pins, budget);
                if budget.check().is_err() {
                    completeness = reason_for_stop(budget);
                }
                needed
            }
        };
        DriverSet {
            picks: self.picks_beside_random_pins(),
            completeness,
            ..problem.driver_set(&needed, Guarantee::Forcing)
        }
    }

    /// Drops each pin without which the target is still forced within the mean field's steps.
    /// Returns `None` if not even all the pins do that.
    fn needed_within_steps(
        &self,
        problem: &DriverProblem,
        pins: &[Pin],
        budget: &Budget,
    ) -> Result<Option<Vec<Pin>>, Interrupted> {
        if !self.forces_within_steps(problem, pins, budget)? {
            return Ok(None);
        }
        let mut needed = pins.to_vec();
        for pin in pins {
            let mut others = needed.clone();
            others.retain(|other| other != pin);
            if self.forces_within_steps(problem, &others, budget)? {
                needed = others;
            }
        }
        Ok(Some(needed))
    }

    fn forces_within_steps(
        &self,
        problem: &DriverProblem,
        pins: &[Pin],
        budget: &Budget,
    ) -> Result<bool, Interrupted> {
        let forced = self
            .screen
            .forced_values(&problem.with_kept(pins), budget)?;
        Ok(problem.is_met_by(&forced))
    }

    /// Compares each pick with as many random pins. This costs less than the picks did, so it is
    /// done even when the budget has ended.
    fn picks_beside_random_pins(&self) -> Vec<Pick> {
        if self.picks.is_empty() {
            return Vec::new();
        }
        let mut random_sets: Vec<&[Pin]> = Vec::new();
        for count in 1..=self.picks.len() {
            for sequence in &self.random_sequences {
                random_sets.push(&sequence[..count]);
            }
        }
        let budget = Budget::unlimited();
        let estimates = self
            .screen
            .with_pins(self.in_force)
            .entropy_baseline(&budget)
            .and_then(|baseline| baseline.estimate_each(&random_sets, &[], &budget))
            .expect("the budget is unlimited");

        let mut picks = Vec::new();
        for (pick, random) in self.picks.iter().zip(estimates.chunks(RANDOM_SEQUENCES)) {
            picks.push(Pick {
                pin: pick.pin,
                entropy: pick.entropy,
                random_entropy: mean(random.iter().map(|estimate| estimate.entropy)),
            });
        }
        picks
    }
}
