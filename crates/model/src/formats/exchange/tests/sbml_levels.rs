//! Random SBML models with several levels, against a direct evaluation of their conditions.

use super::sbml::{apply, document, transition};
use super::*;

const NAMES: [&str; 3] = ["A", "B", "C"];

/// A level for each of `NAMES`.
type Levels = [usize; 3];

/// MathML, with its value for any levels.
struct Math<T> {
    xml: String,
    value: Box<dyn Fn(Levels) -> T>,
}

impl<T> Math<T> {
    fn new(xml: String, value: impl Fn(Levels) -> T + 'static) -> Self {
        Self {
            xml,
            value: Box::new(value),
        }
    }

    fn at(&self, levels: Levels) -> T {
        (self.value)(levels)
    }
}

/// A MathML operator on two operands, which computes `function`.
fn binary<T: 'static, U: 'static>(
    operator: &str,
    left: Math<T>,
    right: Math<T>,
    function: fn(T, T) -> U,
) -> Math<U> {
    let xml = apply(operator, &format!("{}{}", left.xml, right.xml));
    Math::new(xml, move |levels| {
        function(left.at(levels), right.at(levels))
    })
}

fn number(value: f64) -> Math<f64> {
    Math::new(format!("<cn>{value}</cn>"), move |_| value)
}

fn random_level_or_number(rng: &mut Rng) -> Math<f64> {
    if rng.bool() {
        return number(f64::from(rng.i32(-2..7)) / 2.0);
    }
    let species = rng.usize(..NAMES.len());
    Math::new(format!("<ci> {} </ci>", NAMES[species]), move |levels| {
        levels[species] as f64
    })
}

fn random_sum(rng: &mut Rng) -> Math<f64> {
    let left = random_level_or_number(rng);
    let right = random_level_or_number(rng);
    match rng.usize(..7) {
        0 => binary("minus", left, right, |a, b| a - b),
        1 => {
            let doubled = binary("times", number(2.0), right, |a, b| a * b);
            binary("plus", left, doubled, |a, b| a + b)
        }
        _ => left,
    }
}

fn random_comparison(rng: &mut Rng) -> Math<bool> {
    let left = random_sum(rng);
    let right = random_sum(rng);
    match rng.usize(..6) {
        0 => binary("eq", left, right, |a, b| a == b),
        1 => binary("neq", left, right, |a, b| a != b),
        2 => binary("geq", left, right, |a, b| a >= b),
        3 => binary("gt", left, right, |a, b| a > b),
        4 => binary("leq", left, right, |a, b| a <= b),
        _ => binary("lt", left, right, |a, b| a < b),
    }
}

fn random_condition(rng: &mut Rng, depth: usize) -> Math<bool> {
    if depth == 0 || rng.bool() {
        return random_comparison(rng);
    }
    let left = random_condition(rng, depth - 1);
    let right = random_condition(rng, depth - 1);
    match rng.usize(..5) {
        0 => Math::new(apply("not", &left.xml), move |levels| !left.at(levels)),
        1 => binary("and", left, right, |a, b| a && b),
        2 => binary("or", left, right, |a, b| a || b),
        3 => binary("xor", left, right, |a, b| a != b),
        _ => binary("implies", left, right, |a, b| !a || b),
    }
}

/// The transition of one species, whose value is the level that it sets. Now and then there is no
/// transition, and the species keeps its level.
fn random_transition(rng: &mut Rng, species: usize, highest: usize) -> Math<usize> {
    if rng.usize(..5) == 0 {
        return Math::new(String::new(), move |levels| levels[species]);
    }
    let default = rng.usize(..=highest);
    let mut terms = Vec::new();
    for _ in 0..=highest {
        terms.push((rng.usize(..=highest), random_condition(rng, 2)));
    }
    let written_terms: Vec<_> = terms
        .iter()
        .map(|(level, condition)| (*level, condition.xml.clone()))
        .collect();
    let xml = transition(NAMES[species], default, &written_terms);
    Math::new(xml, move |levels| {
        for (level, condition) in &terms {
            if condition.at(levels) {
                return *level;
            }
        }
        default
    })
}

/// The state of the nodes that stands for these levels.
fn encode(levels: Levels, highest: Levels) -> Vec<bool> {
    let mut state = Vec::new();
    for (level, highest) in levels.into_iter().zip(highest) {
        state.extend((1..=highest).map(|threshold| level >= threshold));
    }
    state
}

/// How many nodes of each species are on.
fn count_nodes_on(state: &[bool], highest: Levels) -> Levels {
    let mut nodes = state.iter();
    highest.map(|count| nodes.by_ref().take(count).filter(|&&is_on| is_on).count())
}

#[test]
fn levels_move_towards_their_targets_and_no_other_state_is_fixed() {
    let mut rng = Rng::with_seed(6);
    for _ in 0..400 {
        let highest = NAMES.map(|_| rng.usize(1..=3));
        let mut attributes = Vec::new();
        let mut targets = Vec::new();
        for (species, name) in NAMES.iter().enumerate() {
            attributes.push(format!("id='{name}' maxLevel='{}'", highest[species]));
            targets.push(random_transition(&mut rng, species, highest[species]));
        }
        let transitions: Vec<String> = targets.iter().map(|target| target.xml.clone()).collect();
        let sbml = document(&attributes, &transitions);
        let network = network(&read(Format::Sbml, &sbml).to_bnet());

        for state in all_states(highest.iter().sum()) {
            let levels = count_nodes_on(&state, highest);
            let has_gap = encode(levels, highest) != state;
            if has_gap {
                assert_ne!(network.step(&state), state, "{sbml}");
                continue;
            }
            let mut next_levels = levels;
            for (level, target) in next_levels.iter_mut().zip(&targets) {
                *level = target.at(levels).clamp(level.saturating_sub(1), *level + 1);
            }
            assert_eq!(network.step(&state), encode(next_levels, highest), "{sbml}");
        }
    }
}
