//! Toy problems in the manner of Deman and others: a random network, and its time courses under random treatments.

use std::collections::BTreeSet;

use fastrand::Rng;

use super::Condition;
use super::prediction::simulate;
use crate::budget::{Budget, Interrupted};
use crate::logic::{Formula, Op};
use crate::network::{Names, Network, NodeId, Pins, Rule, Sample};

/// The nodes that may be inhibited, besides the stimuli that may be given.
const INHIBITORS: usize = 2;
/// Starts tried for a run that ends on a short cycle, before another network is drawn.
const STARTS: usize = 32;
/// How often a regulator is drawn from all nodes, not only from those upstream.
const FEEDBACK: f64 = 0.15;

#[derive(Clone, Copy, Debug)]
pub struct Recipe {
    /// Stimuli included.
    pub nodes: usize,
    pub stimuli: usize,
    /// Of each node that is no stimulus.
    pub regulators: usize,
    pub training: usize,
    pub held_out: usize,
    pub times: usize,
    /// The chance that a training value is flipped.
    pub noise: f64,
    /// The share of nodes that are not measured.
    pub hidden: f64,
    pub seed: u64,
}

/// Its runs make 1 or 2 updates in each gap, start anywhere, and end on a cycle of period 1 or 2.
pub struct Toy {
    pub truth: Network,
    pub stimuli: Vec<NodeId>,
    pub inhibitable: Vec<NodeId>,
    pub measured: Vec<NodeId>,
    pub training: Vec<Condition>,
    pub held_out: Vec<Condition>,
}

impl Recipe {
    /// The number of distinct conditions, saturating.
    pub fn possible_conditions(&self) -> usize {
        2usize
            .saturating_pow(self.stimuli as u32)
            .saturating_mul(1 + INHIBITORS.min(self.nodes - self.stimuli))
    }

    /// Needs `1 <= stimuli < nodes`, `1 <= regulators < nodes`, a time point, and enough possible conditions.
    /// Draws networks until one settles in time, which a large one with few time points may never do.
    pub fn generate(&self, budget: &Budget) -> Result<Toy, Interrupted> {
        let mut rng = Rng::with_seed(self.seed);
        loop {
            if let Some(toy) = self.attempt(&mut rng, budget)? {
                return Ok(toy);
            }
        }
    }

    fn attempt(&self, rng: &mut Rng, budget: &Budget) -> Result<Option<Toy>, Interrupted> {
        let name = |index: usize| {
            index
                .checked_sub(self.stimuli)
                .map_or(format!("S{}", index + 1), |inner| format!("N{}", inner + 1))
        };
        let names: Names = (0..self.nodes).map(|index| name(index).into()).collect();
        let rule = |index| {
            if index < self.stimuli {
                Rule::copy_of(NodeId::new(index))
            } else {
                self.rule(index, rng)
            }
        };
        let truth = Network::new(names, (0..self.nodes).map(rule).collect());
        let (stimuli, inner): (Vec<NodeId>, Vec<NodeId>) =
            truth.nodes().partition(|node| node.index() < self.stimuli);
        let mut sample = |count: usize| {
            Vec::from_iter(BTreeSet::from_iter(
                rng.choose_multiple(inner.iter().copied(), count),
            ))
        };
        let inhibitable = sample(INHIBITORS);
        let measured = sample((((1.0 - self.hidden) * inner.len() as f64).round() as usize).max(1));
        let mut toy = Toy {
            truth,
            stimuli,
            inhibitable,
            measured,
            training: Vec::new(),
            held_out: Vec::new(),
        };
        let mut tried = BTreeSet::new();
        while tried.len() < self.training + self.held_out {
            let stimuli = toy.stimuli.iter().map(|&node| (node, rng.bool())).collect();
            let inhibited = toy
                .inhibitable
                .get(rng.usize(..=toy.inhibitable.len()))
                .copied()
                .into_iter()
                .collect();
            let mut condition = Condition {
                stimuli,
                inhibited,
                ..Condition::default()
            };
            if tried.insert(condition.clamps()) {
                let is_training = tried.len() <= self.training;
                let Some(samples) =
                    self.observe(&toy, &condition.clamps(), is_training, rng, budget)?
                else {
                    return Ok(None);
                };
                condition.samples = samples;
                if is_training {
                    &mut toy.training
                } else {
                    &mut toy.held_out
                }
                .push(condition);
            }
        }
        Ok(Some(toy))
    }

    /// A chain of `&` and `|` in which each regulator appears once.
    fn rule(&self, index: usize, rng: &mut Rng) -> Rule {
        let mut regulators: Vec<NodeId> = Vec::new();
        let mut ops = Vec::new();
        while regulators.len() < self.regulators {
            let pool = if rng.f64() < FEEDBACK {
                self.nodes
            } else {
                index
            };
            let source = NodeId::new(rng.usize(..pool));
            if source.index() != index && !regulators.contains(&source) {
                ops.push(Op::Var(regulators.len() as u32));
                ops.extend((rng.u8(..3) == 0).then_some(Op::Not));
                ops.extend(
                    (!regulators.is_empty())
                        .then(|| if rng.bool() { Op::And(2) } else { Op::Or(2) }),
                );
                regulators.push(source);
            }
        }
        let compiled = Formula(ops).compile().expect("a chain has a small diagram");
        Rule::new(
            compiled.order.iter().map(|&at| regulators[at]),
            compiled.function,
        )
    }

    fn observe(
        &self,
        toy: &Toy,
        clamps: &Pins,
        noisy: bool,
        rng: &mut Rng,
        budget: &Budget,
    ) -> Result<Option<Vec<Sample>>, Interrupted> {
        for _ in 0..STARTS {
            budget.check()?;
            let steps: Vec<usize> =
                std::iter::successors(Some(0), |step| Some(step + rng.usize(1..=2)))
                    .take(self.times)
                    .collect();
            let last = steps[self.times - 1];
            let states = simulate(
                &toy.truth,
                (0..self.nodes).map(|_| rng.bool()).collect(),
                clamps,
                last + 2,
            );
            if states[last] == states[last + 2] {
                let mut sample = |step: usize| {
                    let free = toy
                        .measured
                        .iter()
                        .filter(|node| !clamps.contains_key(node));
                    free.map(|&node| {
                        (
                            node,
                            states[step][node.index()] ^ (rng.f64() < self.noise && noisy),
                        )
                    })
                    .collect()
                };
                return Ok(Some(steps.iter().map(|&step| sample(step)).collect()));
            }
        }
        Ok(None)
    }
}
