use std::collections::BTreeSet;

use fastrand::Rng;

use crate::budget::Budget;
use crate::checks::{Among, Check, Claim, Judge, PhenotypeSet, Update, Verdict, judge};
use crate::dynamics::tests::{cancelled, copy, has, random_subspace, rule_of};
use crate::long_run::Stopped;
use crate::long_run::testing::{StateGraph, steady_in};
use crate::network::testing::{all_states, network_of, random_network, random_pins, random_rule};
use crate::network::{Network, NodeId, Pins, Rule, State};

/// Every state and step of a pinned network.
struct Naive {
    network: Network,
    graph: StateGraph,
    update: Update,
    /// All that the possible starts reach.
    reached: BTreeSet<State>,
    /// Those that the check is among.
    attractors: Vec<BTreeSet<State>>,
}

impl Naive {
    fn new(network: &Network, check: &Check) -> Self {
        let mut naive = Self {
            network: network.pinned(&check.when),
            graph: StateGraph::new(network, &check.when),
            update: check.update,
            reached: BTreeSet::new(),
            attractors: Vec::new(),
        };
        let start = check.possible_starts();
        for state in all_states(network.len()) {
            if has(&state, &start) && !naive.reached.contains(&state) {
                naive.reached.extend(naive.reachable(&state));
            }
        }
        if check.update == Update::Asynchronous {
            naive.attractors = naive.graph.attractors();
        } else {
            for state in all_states(network.len()) {
                let later = naive.reachable(&naive.network.step(&state));
                if later.first() == Some(&state) {
                    naive.attractors.push(later);
                }
            }
        }
        naive.attractors.retain(|it| it.is_subset(&naive.reached));
        if check.among == Among::FixedPoints {
            naive.attractors.retain(|it| it.len() == 1);
        }
        naive
    }

    fn reachable(&self, start: &State) -> BTreeSet<State> {
        if self.update == Update::Asynchronous {
            return self.graph.reachable(start);
        }
        let mut run = BTreeSet::new();
        let mut state = start.clone();
        while run.insert(state.clone()) {
            state = self.network.step(&state);
        }
        run
    }

    fn has_step(&self, from: &State, to: &State) -> bool {
        match self.update {
            Update::Asynchronous => self.graph.has_step(from, to),
            Update::Synchronous => self.network.step(from) == *to,
        }
    }

    fn holds(&self, claim: &Claim) -> bool {
        let mut attractors = self.attractors.iter();
        match claim {
            Claim::Some(rule) => attractors.any(|it| !takes(rule, false, it)),
            Claim::No(_) => !attractors.any(|it| breaks(claim, it)),
            Claim::All(_) | Claim::Oscillating(_) => {
                !self.attractors.is_empty() && !attractors.any(|it| breaks(claim, it))
            }
            Claim::AttractorCount(count) => *count == self.attractors.len().into(),
            Claim::Reachable(rule) => takes(rule, true, &self.reached),
            Claim::Unreachable(rule) => !takes(rule, true, &self.reached),
            Claim::Fixed(_) | Claim::Count(_) | Claim::Phenotypes(_) | Claim::Probability(_) => {
                unreachable!("these have their own tests")
            }
        }
    }

    fn assert_evidence_is_true(&self, check: &Check, verdict: &Verdict) {
        let claim = &check.claim;
        match verdict {
            Verdict::BrokenFrom(state) => {
                assert!(self.reached.contains(state));
                let later = self.reachable(state);
                for attractor in self.attractors.iter().filter(|it| it.is_subset(&later)) {
                    assert!(breaks(claim, attractor));
                }
            }
            Verdict::BrokenBy(attractor) => {
                let states = self.reachable(&attractor.state);
                assert!(self.attractors.contains(&states) && breaks(claim, &states));
                assert_eq!(attractor.steady, steady_in(&states));
                assert!(breaks(claim, &BTreeSet::from([attractor.state.clone()])));
            }
            Verdict::Reached(path) => {
                let path = &path.states;
                assert!(has(&path[0], &check.possible_starts()));
                assert!(path.windows(2).all(|it| self.has_step(&it[0], &it[1])));
                assert!(claim.expression().unwrap().evaluate(path.last().unwrap()));
            }
            Verdict::WrongCount {
                count,
                completeness,
            } => assert!(completeness.is_complete() && *count == self.attractors.len().into()),
            _ => {}
        }
    }
}

fn takes(expression: &Rule, value: bool, states: &BTreeSet<State>) -> bool {
    states.iter().any(|it| expression.evaluate(it) == value)
}

fn breaks(claim: &Claim, attractor: &BTreeSet<State>) -> bool {
    match claim {
        Claim::All(rule) => takes(rule, false, attractor),
        Claim::No(rule) => takes(rule, true, attractor),
        Claim::Oscillating(rule) => !takes(rule, false, attractor) || !takes(rule, true, attractor),
        _ => false,
    }
}

const KINDS: usize = 7;

fn claim_of_kind(rng: &mut Rng, network: &Network, kind: usize) -> Claim {
    let expression = random_rule(rng, network.len(), 3);
    match kind {
        0 => Claim::All(expression),
        1 => Claim::No(expression),
        2 => Claim::Some(expression),
        3 => Claim::Oscillating(expression),
        4 => Claim::AttractorCount(rng.u32(1..4).into()),
        5 => Claim::Reachable(expression),
        _ => Claim::Unreachable(expression),
    }
}

/// A check with a random scope and pins. Its claim is there to be replaced.
fn random_setting(rng: &mut Rng, network: &Network, update: Update) -> Check {
    let among = match rng.u32(..8) {
        0 => Among::FixedPoints,
        1..4 => Among::Attractors,
        4..6 => Among::ReachedFrom(random_subspace(rng, network, 2)),
        _ => Among::ReachedFrom(random_subspace(rng, network, 3 * network.len())),
    };
    Check {
        claim: Claim::AttractorCount(0u8.into()),
        among,
        when: random_pins(rng, network, 1),
        update,
    }
}

fn assert_verdicts_are_true(update: Update, seed: u64) {
    let mut rng = Rng::with_seed(seed);
    let budget = Budget::unlimited();
    let (mut held, mut failed) = ([0; KINDS], [0; KINDS]);
    for _ in 0..400 {
        let (size, max_regulators) = (rng.usize(3..=8), rng.usize(2..=4));
        let network = random_network(&mut rng, size, max_regulators);
        let mut check = random_setting(&mut rng, &network, update);
        let naive = Naive::new(&network, &check);
        let mut judge = Judge::new(&network);
        for kind in (0..KINDS).chain(0..4).chain(0..4) {
            check.claim = claim_of_kind(&mut rng, &network, kind);
            let mut verdict = judge.prove(&check, &budget).unwrap();
            let holds = verdict == Verdict::Holds;
            assert_eq!(holds, naive.holds(&check.claim), "{check:?} of {network:?}");
            naive.assert_evidence_is_true(&check, &verdict);
            judge.explain(&check, &mut verdict, &budget);
            assert!(!matches!(verdict, Verdict::BrokenFrom(_)));
            naive.assert_evidence_is_true(&check, &verdict);
            if holds {
                held[kind] += 1;
            } else {
                failed[kind] += 1;
            }
        }
    }
    assert!(held.iter().chain(&failed).all(|&count| count > 20));
}

#[test]
fn asynchronous_verdicts_agree_with_the_state_graph() {
    assert_verdicts_are_true(Update::Asynchronous, 1);
}

#[test]
fn synchronous_verdicts_agree_with_the_state_graph() {
    assert_verdicts_are_true(Update::Synchronous, 2);
}

#[test]
fn phenotypes_agree_with_the_state_graph_in_every_scope() {
    let mut rng = Rng::with_seed(4);
    let budget = Budget::unlimited();
    for round in 0..300 {
        let network = random_network(&mut rng, 6, 3);
        let update = [Update::Asynchronous, Update::Synchronous][round % 2];
        let mut check = random_setting(&mut rng, &network, update);
        let mut nodes = rng.choose_multiple(network.nodes(), 3);
        nodes.sort();
        let mut found = BTreeSet::new();
        for states in Naive::new(&network, &check).attractors {
            let steady = steady_in(&states);
            found.insert(Vec::from_iter(nodes.iter().map(|it| steady[it.index()])));
        }
        let found = Vec::from_iter(found);
        let mut verdict_on = |phenotypes: &[_]| {
            check.claim = Claim::Phenotypes(PhenotypeSet {
                nodes: nodes.clone(),
                phenotypes: phenotypes.to_vec(),
            });
            judge(&network, &check, &budget).unwrap()
        };
        assert_eq!(verdict_on(&found), Verdict::Holds, "{network:?}");
        if let Some((_, fewer)) = found.split_first() {
            assert_eq!(verdict_on(fewer), Verdict::WrongPhenotypes(found.clone()));
        }
    }
}

#[test]
fn a_check_that_is_cut_short_is_right_or_unknown() {
    let mut rng = Rng::with_seed(3);
    let mut unknown = 0;
    for round in 0..200 {
        let network = random_network(&mut rng, 6, 3);
        let update = [Update::Asynchronous, Update::Synchronous][round % 2];
        let mut check = random_setting(&mut rng, &network, update);
        check.claim = claim_of_kind(&mut rng, &network, round % KINDS);
        let holds = Naive::new(&network, &check).holds(&check.claim);
        for work in [0, 100, 200, 400, 800, 1600] {
            match judge(&network, &check, &Budget::unlimited().with_work_limit(work)) {
                Ok(verdict) => assert_eq!(verdict == Verdict::Holds, holds),
                Err(stopped) => {
                    assert_eq!(stopped, Stopped::Work);
                    unknown += 1;
                }
            }
        }
    }
    assert!(unknown > 200);
}

fn among_attractors(claim: Claim, update: Update) -> Check {
    Check {
        claim,
        among: Among::Attractors,
        when: Pins::new(),
        update,
    }
}

#[test]
fn a_cancelled_check_is_unknown() {
    let network = network_of([rule_of(&[0], |row| row == 0)]);
    let check = among_attractors(Claim::No(copy(0)), Update::Asynchronous);
    assert_eq!(judge(&network, &check, &cancelled()), Err(Stopped::Time));
}

/// Node 0 blinks, and each of 60 inputs decides whether the next link of a chain copies or negates
/// the one before it. So the last link oscillates under each of the 2^60 combinations.
#[test]
fn free_inputs_are_not_tried_one_combination_at_a_time() {
    let mut rules = vec![rule_of(&[0], |row| row == 0)];
    for _ in 0..60 {
        let input = rules.len();
        rules.push(copy(input));
        rules.push(rule_of(&[input - 1, input], |row| row == 1 || row == 2));
    }
    let last = Rule::copy_of(NodeId::new(rules.len() - 1));
    let network = network_of(rules);
    let budget = Budget::unlimited().with_work_limit(20_000_000);
    let oscillating = among_attractors(Claim::Oscillating(last), Update::Asynchronous);
    assert_eq!(judge(&network, &oscillating, &budget), Ok(Verdict::Holds));
}

/// A ring of three inhibitions passes through six states, and never has all its nodes on. No trap
/// space shows that.
#[test]
fn an_attractor_need_not_fill_its_trap_space() {
    let network = network_of([2, 0, 1].map(|before| rule_of(&[before], |row| row == 0)));
    let verdict = |claim| {
        let check = among_attractors(claim, Update::Asynchronous);
        judge(&network, &check, &Budget::unlimited()).unwrap()
    };
    let all_on = rule_of(&[0, 1, 2], |row| row == 7);
    let some_off = rule_of(&[0, 1, 2], |row| row != 7);
    assert_eq!(verdict(Claim::No(all_on)), Verdict::Holds);
    assert_eq!(verdict(Claim::Some(some_off.clone())), Verdict::Holds);
    assert_ne!(verdict(Claim::Oscillating(some_off)), Verdict::Holds);
}
