//! Random problems of four nodes, small enough for brute force.

use fastrand::Rng;

use crate::calibration::{Condition, Fit, Options, Problem, Start, Unknown, Weights};
use crate::checks::{Check, Claim};
use crate::logic::testing::random_function;
use crate::logic::{Function, Sign};
use crate::network::testing::{random_network, random_pins, random_rule};
use crate::network::{Network, NodeId, Sample, Subspace};

pub const NODES: usize = 4;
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
    };
    Problem {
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
        let expression = random_rule(rng, NODES, 2);
        let claim = match rng.u8(..5) {
            0 => Claim::Fixed(Subspace(random_pins(rng, &problem.network, 3).0)),
            1 => Claim::Some(expression),
            2 => Claim::All(expression),
            3 => Claim::No(expression),
            _ => Claim::Count(rng.u32(..4).into()),
        };
        let when = random_pins(rng, &problem.network, 1);
        problem.checks.push(Check::of_fixed_points(claim, when));
    }
    problem.conditions.truncate(rng.usize(..3));
    problem
}

fn random_unknown(rng: &mut Rng, network: &Network, node: NodeId, arity: usize) -> Unknown {
    let mut regulators = Vec::new();
    for source in rng.choose_multiple(network.nodes(), arity) {
        regulators.push((source, SIGNS[rng.usize(..SIGNS.len())]));
    }
    Unknown {
        node,
        regulators,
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
