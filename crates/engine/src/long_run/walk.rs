//! Seeded random paths. What a walk reaches is reachable; a walk that fails proves nothing.

use fastrand::Rng;

use super::closure::is_fixed_point;
use super::stopped::{Stopped, spend};
use crate::budget::Budget;
use crate::network::{Network, NodeId, Rule, State};

/// A one-way walk draws new restrictions after this many sweeps.
const SWEEPS_PER_DRAW: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WalkStyle {
    /// Each sweep offers a step to most nodes, in random order.
    Plain,
    /// For a few sweeps at a time, a random share of the nodes may only rise, only fall, or not
    /// change. This finds states that need some nodes to wait for long.
    OneWay,
}

/// Why [`Walk::run`] returned.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WalkEnd {
    /// The caller asked to stop.
    Arrived,
    FixedPoint,
    OutOfSweeps,
}

/// One path through the states of a network.
pub struct Walk<'a> {
    network: &'a Network,
    /// Where the walk is. It may be set, to start again with fresh random choices.
    pub state: State,
    sweeps: Sweeps,
}

impl<'a> Walk<'a> {
    pub fn new(network: &'a Network, start: State, style: WalkStyle, seed: u64) -> Self {
        Self {
            network,
            state: start,
            sweeps: Sweeps::new(network, style, seed),
        }
    }

    /// Walks on for at most `sweeps`, each of which offers every node at most one step. After each
    /// step, `has_arrived` gets the node that changed and the new state, and may end the walk.
    pub fn run(
        &mut self,
        sweeps: usize,
        budget: &Budget,
        mut has_arrived: impl FnMut(NodeId, &[bool]) -> bool,
    ) -> Result<WalkEnd, Stopped> {
        for _ in 0..sweeps {
            spend(budget, self.network.len() / 4 + 1)?;
            let mut has_moved = false;
            for offer in self.sweeps.next_sweep() {
                let value = self.state[offer.node.index()];
                let may_change = if value {
                    offer.may_fall
                } else {
                    offer.may_rise
                };
                if may_change && self.network.rule(offer.node).evaluate(&self.state) != value {
                    self.state[offer.node.index()] = !value;
                    has_moved = true;
                    if has_arrived(offer.node, &self.state) {
                        return Ok(WalkEnd::Arrived);
                    }
                }
            }
            if !has_moved && is_fixed_point(self.network, &self.state) {
                return Ok(WalkEnd::FixedPoint);
            }
        }
        Ok(WalkEnd::OutOfSweeps)
    }
}

/// The value of a rule in 64 states at once. `word_of` has a node's value in each, as one bit.
pub(super) fn evaluate_in_each_bit(rule: &Rule, word_of: impl Fn(NodeId) -> u64) -> u64 {
    rule.function.fold([0, u64::MAX], |variable, low, high| {
        let regulator = word_of(rule.regulators[variable]);
        (regulator & high) | (!regulator & low)
    })
}

/// A node's turn in a sweep. It takes the value of its rule if that is a change it may make.
#[derive(Clone, Copy)]
pub(super) struct Offer {
    pub node: NodeId,
    pub may_rise: bool,
    pub may_fall: bool,
}

/// The random choices of a walk, which do not depend on its state.
pub(super) struct Sweeps {
    rng: Rng,
    style: WalkStyle,
    offers: Vec<Offer>,
    count: usize,
}

impl Sweeps {
    pub fn new(network: &Network, style: WalkStyle, seed: u64) -> Self {
        let offers = network.nodes().map(|node| Offer {
            node,
            may_rise: true,
            may_fall: true,
        });
        Self {
            rng: Rng::with_seed(seed),
            style,
            offers: offers.collect(),
            count: 0,
        }
    }

    pub fn next_sweep(&mut self) -> &[Offer] {
        if self.style == WalkStyle::OneWay && self.count.is_multiple_of(SWEEPS_PER_DRAW) {
            self.draw_restrictions();
        }
        self.count += 1;
        self.rng.shuffle(&mut self.offers);
        // If every node had its turn in every sweep, none could change twice while another waits.
        let skipped = self.rng.usize(..=self.offers.len().div_ceil(8));
        &self.offers[skipped..]
    }

    fn draw_restrictions(&mut self) {
        let restricted_share = self.rng.f32();
        for offer in &mut self.offers {
            if self.rng.f32() < restricted_share {
                let choice = self.rng.u8(..3);
                offer.may_rise = choice == 0;
                offer.may_fall = choice == 1;
            } else {
                offer.may_rise = true;
                offer.may_fall = true;
            }
        }
    }
}
