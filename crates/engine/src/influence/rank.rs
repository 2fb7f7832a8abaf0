//! A screen of every small set of pins: a drug screen, or a knock-out screen.

use smallvec::SmallVec;

use super::Pin;
use super::mean_field::{MeanField, MeanFieldError, mean};
use super::screen::{Outcome, Screen};
use crate::budget::Budget;
use crate::network::{Network, NodeId, Pins};

/// Scores are rounded to multiples of this, so that rounding noise does not decide between equals.
pub(super) const TIE: f64 = 1e-12;
/// The sets held in memory at once, beside those kept.
const SETS_PER_ROUND: usize = 1 << 14;

type Set = SmallVec<[Pin; 3]>;

#[derive(Clone, Debug, PartialEq)]
pub struct RankOptions {
    /// The pins to combine. Those on pinned nodes are skipped, and a set never holds both values of a node.
    pub candidates: Vec<Pin>,
    /// Sets have from one to this many pins.
    pub size: usize,
    /// The values wanted. With none, sets are ranked by entropy.
    pub readouts: Pins,
    /// How many of the best sets to keep.
    pub limit: usize,
}

impl RankOptions {
    /// The one most influential pin among all nodes that are not pinned yet.
    pub fn best_pin(network: &Network, pins: &Pins) -> Self {
        let free = network.nodes().filter(|node| !pins.contains_key(node));
        let candidates = free
            .flat_map(|node| [(node, true), (node, false)])
            .collect();
        Self {
            candidates,
            size: 1,
            readouts: Pins::new(),
            limit: 1,
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Ranking {
    /// With none of the candidates pinned.
    pub baseline: Outcome,
    /// Best first; among equals, the smaller set and then the earlier candidates.
    pub sets: Vec<Ranked>,
    pub tried: usize,
    /// False when time ran out before every set was tried.
    pub complete: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Ranked {
    pub pins: Pins,
    pub outcome: Outcome,
    /// The drop in entropy or, with readouts, the mean rise in the probability of their wanted values.
    pub effect: f64,
}

/// Tries every set. With `n` candidates there are about `n^size / size!` of them.
pub fn rank(
    network: &Network,
    pins: &Pins,
    settings: &MeanField,
    options: &RankOptions,
    budget: &Budget,
) -> Result<Ranking, MeanFieldError> {
    let screen = Screen::new(network, settings)?;
    let pinned = screen.under(pins);
    let base = pinned.entropies(budget)?;
    let candidates: Vec<Pin> = options
        .candidates
        .iter()
        .copied()
        .filter(|(node, _)| !pins.contains_key(node))
        .collect();
    let readouts: Vec<NodeId> = options.readouts.keys().copied().collect();
    let baseline = Outcome {
        entropy: base.entropy,
        readouts: readouts
            .iter()
            .map(|node| base.probabilities[node.index()])
            .collect(),
    };
    let effect = |outcome: &Outcome| {
        let shifts = outcome
            .readouts
            .iter()
            .zip(&baseline.readouts)
            .zip(options.readouts.values());
        let rises = shifts.map(|((after, before), &wanted)| {
            if wanted {
                after - before
            } else {
                before - after
            }
        });
        if readouts.is_empty() {
            baseline.entropy - outcome.entropy
        } else {
            mean(rises)
        }
    };
    let mut sets = (1..=options.size).flat_map(|size| combinations(&candidates, size));
    let (mut best, mut tried) = (Vec::<(i64, Set, Outcome)>::new(), 0);
    let complete = loop {
        let round: Vec<Set> = sets.by_ref().take(SETS_PER_ROUND).collect();
        if round.is_empty() {
            break true;
        }
        let outcomes = match base.outcomes(&round, &readouts, budget) {
            Ok(outcomes) => outcomes,
            Err(interrupted) if tried == 0 => return Err(interrupted.into()),
            Err(_) => break false,
        };
        tried += round.len();
        budget.report(|| format!("{tried} sets tried"));
        let scored = |(set, outcome): (Set, Outcome)| {
            ((-effect(&outcome) / TIE).round() as i64, set, outcome)
        };
        best.extend(round.into_iter().zip(outcomes).map(scored));
        best.sort_by_key(|&(score, ..)| score);
        best.truncate(options.limit);
    };
    let ranked = |(_, set, outcome): (i64, Set, Outcome)| Ranked {
        pins: set.into_iter().collect(),
        effect: effect(&outcome),
        outcome,
    };
    Ok(Ranking {
        sets: best.into_iter().map(ranked).collect(),
        baseline,
        tried,
        complete,
    })
}

/// The sets of `size` candidates on distinct nodes, in lexicographic order.
fn combinations(candidates: &[Pin], size: usize) -> impl Iterator<Item = Set> {
    let first = (size <= candidates.len()).then(|| (0..size).collect::<SmallVec<[usize; 3]>>());
    let indices = std::iter::successors(first, move |indices| {
        let moving = (0..size).rfind(|&place| indices[place] + size - place < candidates.len())?;
        Some(
            indices[..moving]
                .iter()
                .copied()
                .chain(indices[moving] + 1..)
                .take(size)
                .collect(),
        )
    });
    indices
        .map(|indices| {
            indices
                .iter()
                .map(|&index| candidates[index])
                .collect::<Set>()
        })
        .filter(|set| {
            (1..set.len()).all(|place| set[..place].iter().all(|(node, _)| *node != set[place].0))
        })
}
