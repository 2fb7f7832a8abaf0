use fastrand::Rng;

use crate::budget::Budget;
use crate::checks::{Among, Check, Claim, Comparison, ProbabilityClaim, Update, Verdict, judge};
use crate::fates::testing::exact_probabilities;
use crate::fates::{Horizon, Process};
use crate::long_run::Stopped;
use crate::network::testing::{all_states, random_network, random_pins, random_rule};
use crate::network::{Network, NodeId, Pins, Rate, Rates, Subspace};

fn holds(network: &Network, pins: &Pins, claim: ProbabilityClaim) -> Result<bool, Stopped> {
    let check = Check {
        claim: Claim::Probability(claim),
        among: Among::ReachedFrom(Subspace::new()),
        when: pins.clone(),
        update: Update::Asynchronous,
    };
    Ok(judge(network, &check, &Budget::unlimited())? == Verdict::Holds)
}

#[test]
fn verdicts_agree_with_the_master_equation() {
    let mut rng = Rng::with_seed(1);
    for _ in 0..40 {
        let network = random_network(&mut rng, 5, 3);
        let pins = random_pins(&mut rng, &network, 1);
        let expression = random_rule(&mut rng, network.len(), 3);
        let start: Vec<f64> = network.nodes().map(|_| 0.1 + 0.8 * rng.f64()).collect();
        let rates = Rates::from([(NodeId::new(0), Rate { up: 4.0, down: 0.5 })]);
        let process = Process {
            network: &network,
            rates: &rates,
            start: &start,
            pins: &pins,
        };
        let mut exact = 0.0;
        let probabilities = exact_probabilities(&process, Horizon::LongRun);
        for (state, probability) in all_states(network.len()).zip(probabilities) {
            if expression.evaluate(&state) {
                exact += probability;
            }
        }
        for bound in [0.0, exact - 0.05, exact + 0.05, 1.0] {
            if !(0.0..=1.0).contains(&bound) {
                continue;
            }
            for comparison in [Comparison::Above, Comparison::Below] {
                let claim = ProbabilityClaim {
                    expression: expression.clone(),
                    comparison,
                    bound,
                    start: start.clone(),
                    rates: rates.clone(),
                };
                // The master equation is solved to about this precision.
                let expected = match comparison {
                    Comparison::Above => exact > bound + 1e-6,
                    Comparison::Below => exact < bound - 1e-6,
                };
                assert_eq!(
                    holds(&network, &pins, claim),
                    Ok(expected),
                    "{exact} {bound}"
                );
            }
        }
    }
}
