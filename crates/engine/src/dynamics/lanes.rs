//! Evaluating a rule in many states at once. A word holds one node's values in 64 states, and the
//! bit of each state is called its lane.

use crate::network::{Rule, State};

/// The states that share a word.
pub const LANES: usize = u64::BITS as usize;

/// The word with this value in every lane.
pub fn in_all_lanes(value: bool) -> u64 {
    if value { u64::MAX } else { 0 }
}

/// The state in one lane, given a word for each node.
pub fn state_in_lane(words: &[u64], lane: usize) -> State {
    words.iter().map(|word| (word >> lane) & 1 == 1).collect()
}

/// Each bit is 1 with the given probability. Every lane compares a random number with it, digit by
/// binary digit, and half of the undecided lanes are decided at each.
pub fn random_word(mut probability: f64, mut random_bits: impl FnMut() -> u64) -> u64 {
    if probability >= 1.0 {
        return u64::MAX;
    }
    let mut word = 0;
    let mut undecided = u64::MAX;
    while undecided != 0 && probability > 0.0 {
        let differs = undecided & random_bits();
        probability *= 2.0;
        if probability >= 1.0 {
            probability -= 1.0;
            word |= differs;
        }
        undecided &= !differs;
    }
    word
}

impl Rule {
    /// The rule's value in each of 64 states, given a word for each node.
    pub fn evaluate_lanes(&self, words: &[u64]) -> u64 {
        let (one_word_each, _) = words.as_chunks::<1>();
        self.evaluate_words(one_word_each)[0]
    }

    /// Likewise, with several words for each node.
    pub(super) fn evaluate_words<const WIDTH: usize>(
        &self,
        words: &[[u64; WIDTH]],
    ) -> [u64; WIDTH] {
        let constants = [[0; WIDTH], [u64::MAX; WIDTH]];
        self.function.fold(constants, |variable, low, high| {
            let is_on = &words[self.regulators[variable].index()];
            std::array::from_fn(|word| (is_on[word] & high[word]) | (!is_on[word] & low[word]))
        })
    }
}
