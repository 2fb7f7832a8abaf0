//! Random problems of four nodes, small enough for brute force.

use fastrand::Rng;

use crate::calibration::{Condition, Fit, Options, Problem, Start, Unknown, Weights};
use crate::checks::{Among, Check, Claim, Update};
use crate::logic::testing::random_function;
use crate::logic::{Function, Sign};
use crate::network::testing::{random_network, random_pins, random_rule};
use crate::network::{Network, NodeId, Sample, Subspace};

pub const NODES: usize = 4;
pub const KINDS_OF_CLAIM: usize = 9;
/// The choices for the number of regulators of each unknown.
const ARITIES: [&[usize]; 4] = [&[2, 2], &[3], &[3, 1], &[1, 2, 1]];
const SIGNS: [Sign; 3] = [Sign::Activates, Sign::Inhibits, Sign::Unknown];

/// The same problems each time. Every third has checks.
pub fn problems(count: usize) -> impl Iterator<Item = Problem> {
    let mut rng = Rng::with_seed(1);
    (0..count).map(move |case| {
        if case % 3 == 0 {
            random_problem_with_checks(&mut rng)
        } else {
            random_problem(&mut rng)
        }
    })
}

pub fn random_problem(rng: &mut Rng) -> Problem {
    let network = random_network(rng, NODES, 2);
    let mut unknowns = Vec::new();
    for (index, &arity) in ARITIES[rng.usize(..ARITIES.len())].iter().enumerate() {
        unknowns.push(random_unknown(rng, &network, NodeId::new(index), arity));
    }
    let mut conditions: Vec<Condition> = (0..3).map(|_| random_condition(rng, &network)).collect();
    conditions.truncate(rng.usize(1..=4));
    let options = Options {
        max_steps: rng.usize(1..=3),
        max_period: rng.usize(..=4),
        max_degree: (rng.u8(..4) == 0).then(|| rng.usize(..3)),
        start: Start::ALL[rng.usize(..3)],
        weights: Weights::ALL[rng.usize(..2)],
        table_regulators: rng.usize(1..=4),
        ..Options::PUBLISHED
    };
    Problem {
        initial: Default::default(),
        network,
        unknowns,
        conditions,
        checks: Vec::new(),
        options,
    }
}

pub fn random_problem_with_checks(rng: &mut Rng) -> Problem {
    let mut problem = random_problem(rng);
    for _ in 0..rng.usize(1..=2) {
        let kind = rng.usize(..KINDS_OF_CLAIM);
        problem
            .checks
            .push(random_check(rng, &problem.network, kind));
    }
    problem.conditions.truncate(rng.usize(..3));
    problem
}

/// A check of one of the [`KINDS_OF_CLAIM`], with any scope, pins and update.
pub fn random_check(rng: &mut Rng, network: &Network, kind: usize) -> Check {
    let expression = random_rule(rng, NODES, 2);
    let claim = match kind {
        0 => Claim::Fixed(Subspace(random_pins(rng, network, 3).0)),
        1 => Claim::Count(rng.u32(..4).into()),
        2 => Claim::Some(expression),
        3 => Claim::All(expression),
        4 => Claim::No(expression),
        5 => Claim::Oscillating(expression),
        6 => Claim::AttractorCount(rng.u32(..4).into()),
        7 => Claim::Reachable(expression),
        _ => Claim::Unreachable(expression),
    };
    let start = Among::ReachedFrom(Subspace(random_pins(rng, network, 8).0));
    let among = match rng.u8(..6) {
        _ if matches!(claim, Claim::Reachable(_) | Claim::Unreachable(_)) => start,
        0 => Among::FixedPoints,
        1 | 2 => start,
        _ => Among::Attractors,
    };
    let update = match rng.u8(..3) {
        0 => Update::Synchronous,
        _ => Update::Asynchronous,
    };
    Check {
        claim,
        among,
        when: random_pins(rng, network, 1),
        update,
    }
}

fn random_unknown(rng: &mut Rng, network: &Network, node: NodeId, arity: usize) -> Unknown {
    let mut regulators = Vec::new();
    for source in rng.choose_multiple(network.nodes(), arity) {
        regulators.push((source, SIGNS[rng.usize(..SIGNS.len())]));
    }
    Unknown {
        node,
        regulators,
        kept: Vec::new(),
        written: rng.bool().then(|| random_function(rng, arity)),
        wanted: true,
    }
}

fn random_condition(rng: &mut Rng, network: &Network) -> Condition {
    let mut condition = Condition {
        stimuli: random_pins(rng, network, 1),
        ..Condition::default()
    };
    if rng.u8(..4) == 0 {
        condition.inhibited.insert(NodeId::new(rng.usize(..NODES)));
    }
    let clamps = condition.clamps();
    for _ in 0..rng.usize(1..=4) {
        let mut sample = Sample(random_pins(rng, network, 5).0);
        sample.retain(|node, _| !clamps.contains_key(node));
        condition.samples.push(sample);
    }
    condition
}

/// The function that a fit gives each unknown.
pub fn functions_of(problem: &Problem, fit: &Fit) -> Vec<Function> {
    let mut functions = Vec::new();
    for unknown in &problem.unknowns {
        functions.push(Function::clone(&fit.network.rule(unknown.node).function));
    }
    functions
}
