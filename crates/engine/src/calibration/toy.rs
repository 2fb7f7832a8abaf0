//! Toy problems in the manner of Deman and others: a random network, and its time courses under
//! random treatments.

use std::collections::BTreeSet;

use fastrand::Rng;

use super::prediction::simulation::simulate;
use super::problem::Condition;
use crate::budget::{Budget, Interrupted};
use crate::logic::{Formula, Op};
use crate::network::{Names, Network, NodeId, Pins, Rule, Sample, State};

/// The number of nodes that may be inhibited.
const INHIBITORS: usize = 2;
/// The starts that are tried for a run that ends on a short cycle, before another network is drawn.
const STARTS: usize = 32;
/// How often a regulator is drawn from all nodes, and not only from those upstream.
const FEEDBACK: f64 = 0.15;

/// The sizes of a toy, and the seed that decides the rest.
#[derive(Clone, Copy, Debug)]
pub struct Recipe {
    /// All nodes, the stimuli among them.
    pub nodes: usize,
    pub stimuli: usize,
    /// The regulators of each node that is no stimulus.
    pub regulators: usize,
    /// The number of training conditions.
    pub training: usize,
    /// The number of held-out conditions.
    pub held_out: usize,
    /// The time points of each condition.
    pub times: usize,
    /// The chance that a training value is flipped.
    pub noise: f64,
    /// The share of nodes that are not measured.
    pub hidden: f64,
    pub seed: u64,
}

/// A network and its data. Each run starts anywhere, makes 1 or 2 updates in each gap, and ends on
/// a cycle of period 1 or 2.
pub struct Toy {
    pub truth: Network,
    pub stimuli: Vec<NodeId>,
    pub inhibitable: Vec<NodeId>,
    pub measured: Vec<NodeId>,
    pub training: Vec<Condition>,
    pub held_out: Vec<Condition>,
}

impl Recipe {
    /// The number of distinct conditions, or `usize::MAX` if there are more.
    pub fn possible_conditions(&self) -> usize {
        let mixtures = 2usize.saturating_pow(self.stimuli as u32);
        let inhibitors = INHIBITORS.min(self.nodes - self.stimuli);
        mixtures.saturating_mul(1 + inhibitors)
    }

    /// Draws networks until one settles in time, which a large one with few time points may never
    /// do. It needs `1 <= stimuli < nodes`, `1 <= regulators < nodes`, a time point, and enough
    /// possible conditions.
    pub fn generate(&self, budget: &Budget) -> Result<Toy, Interrupted> {
        let mut rng = Rng::with_seed(self.seed);
        loop {
            if let Some(toy) = self.random_toy(&mut rng, budget)? {
                return Ok(toy);
            }
        }
    }

    /// Returns `None` if the network that it draws does not settle under some condition.
    fn random_toy(&self, rng: &mut Rng, budget: &Budget) -> Result<Option<Toy>, Interrupted> {
        let truth = self.random_network(rng);
        let stimuli: Vec<NodeId> = truth.nodes().take(self.stimuli).collect();
        let regulated: Vec<NodeId> = truth.nodes().skip(self.stimuli).collect();
        let measured_count = ((1.0 - self.hidden) * regulated.len() as f64).round() as usize;
        let mut toy = Toy {
            truth,
            stimuli,
            inhibitable: random_subset(&regulated, INHIBITORS, rng),
            measured: random_subset(&regulated, measured_count.max(1), rng),
            training: Vec::new(),
            held_out: Vec::new(),
        };
        let mut tried = BTreeSet::new();
        while tried.len() < self.training + self.held_out {
            let mut condition = toy.random_treatments(rng);
            let clamps = condition.clamps();
            if !tried.insert(clamps.clone()) {
                continue;
            }
            let Some(run) = self.settling_run(&toy.truth, &clamps, rng, budget)? else {
                return Ok(None);
            };
            if toy.training.len() < self.training {
                condition.samples = toy.measure(&run, &clamps, self.noise, rng);
                toy.training.push(condition);
            } else {
                condition.samples = toy.measure(&run, &clamps, 0.0, rng);
                toy.held_out.push(condition);
            }
        }
        Ok(Some(toy))
    }

    /// The stimuli `S1`, `S2` and so on come first, and then the regulated nodes `N1`, `N2`...
    fn random_network(&self, rng: &mut Rng) -> Network {
        let mut names = Vec::new();
        let mut rules = Vec::new();
        for index in 0..self.stimuli {
            names.push(format!("S{}", index + 1));
            rules.push(Rule::copy_of(NodeId::new(index)));
        }
        for index in self.stimuli..self.nodes {
            names.push(format!("N{}", index - self.stimuli + 1));
            rules.push(self.random_rule(index, rng));
        }
        let names: Names = names.into_iter().map(Into::into).collect();
        Network::new(names, rules)
    }

    /// A chain of `&` and `|` in which each regulator appears once, and one in three is negated.
    fn random_rule(&self, target: usize, rng: &mut Rng) -> Rule {
        let mut regulators: Vec<NodeId> = Vec::new();
        let mut postfix = Vec::new();
        while regulators.len() < self.regulators {
            let candidates = if rng.f64() < FEEDBACK {
                self.nodes
            } else {
                target
            };
            let regulator = NodeId::new(rng.usize(..candidates));
            if regulator.index() == target || regulators.contains(&regulator) {
                continue;
            }
            postfix.push(Op::Var(regulators.len() as u32));
            if rng.u8(..3) == 0 {
                postfix.push(Op::Not);
            }
            if !regulators.is_empty() {
                postfix.push(if rng.bool() { Op::And(2) } else { Op::Or(2) });
            }
            regulators.push(regulator);
        }
        let compiled = Formula(postfix)
            .compile()
            .expect("a chain has a small diagram");
        let ordered = compiled.order.iter().map(|&place| regulators[place]);
        Rule::new(ordered, compiled.function)
    }

    /// The state at each time point of a random run that ends on a short cycle, if one is found.
    fn settling_run(
        &self,
        network: &Network,
        clamps: &Pins,
        rng: &mut Rng,
        budget: &Budget,
    ) -> Result<Option<Vec<State>>, Interrupted> {
        for _ in 0..STARTS {
            budget.check()?;
            let mut steps = Vec::new();
            let mut step = 0;
            for _ in 0..self.times {
                steps.push(step);
                step += rng.usize(1..=2);
            }
            let last = steps[self.times - 1];
            let start = (0..self.nodes).map(|_| rng.bool()).collect();
            let states = simulate(network, start, clamps, last + 2);
            if states[last] == states[last + 2] {
                let run = steps.iter().map(|&step| states[step].clone());
                return Ok(Some(run.collect()));
            }
        }
        Ok(None)
    }
}

impl Toy {
    /// A condition without samples: any mixture of the stimuli, and one inhibitor or none.
    fn random_treatments(&self, rng: &mut Rng) -> Condition {
        let mut condition = Condition::default();
        for &node in &self.stimuli {
            condition.stimuli.insert(node, rng.bool());
        }
        let choice = rng.usize(..=self.inhibitable.len());
        if let Some(&node) = self.inhibitable.get(choice) {
            condition.inhibited.insert(node);
        }
        condition
    }

    /// The values of the measured nodes that are not clamped, each flipped with the chance `noise`.
    fn measure(&self, run: &[State], clamps: &Pins, noise: f64, rng: &mut Rng) -> Vec<Sample> {
        let mut samples = Vec::new();
        for state in run {
            let mut sample = Sample::new();
            for &node in &self.measured {
                if !clamps.contains_key(&node) {
                    let is_flipped = rng.f64() < noise;
                    sample.insert(node, state[node.index()] != is_flipped);
                }
            }
            samples.push(sample);
        }
        samples
    }
}

/// At most `count` of the nodes, in their order.
fn random_subset(nodes: &[NodeId], count: usize, rng: &mut Rng) -> Vec<NodeId> {
    let mut chosen = rng.choose_multiple(nodes.iter().copied(), count);
    chosen.sort();
    chosen
}
