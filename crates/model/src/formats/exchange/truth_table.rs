//! Truth tables as rows of bits, which are far quicker to fill and to cover than diagrams.
//!
//! The cover is the irredundant sum of prime products of Minato and Morreale.

use super::rules::{push_literal, without_constants};
use bnet_engine::logic::{Formula, Op};

/// The most variables of a table, which then takes 512 bytes.
pub const MAX_VARIABLES: usize = 12;

/// One word holds the table of this many variables.
const VARIABLES_IN_WORD: usize = 6;

/// For each of the first variables, the bits of a word at which it is on.
const IS_ON: [u64; VARIABLES_IN_WORD] = [
    0xaaaa_aaaa_aaaa_aaaa,
    0xcccc_cccc_cccc_cccc,
    0xf0f0_f0f0_f0f0_f0f0,
    0xff00_ff00_ff00_ff00,
    0xffff_0000_ffff_0000,
    0xffff_ffff_0000_0000,
];

/// Bit `i` is the value for the state that spells `i`, with variable 0 as the lowest digit. A table
/// of fewer variables than a word holds does not depend on the others.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct TruthTable(Vec<u64>);

impl TruthTable {
    /// False everywhere.
    pub fn new(variables: usize) -> Self {
        Self(vec![0; 1 << variables.saturating_sub(VARIABLES_IN_WORD)])
    }

    /// Makes the table true wherever the variables have these values. `None` stands for both.
    pub fn add_row(&mut self, values: impl Iterator<Item = Option<bool>>) {
        let mut bits = u64::MAX;
        // The later variables are the digits of a word's index.
        let (mut fixed_digits, mut digits) = (0, 0);
        for (variable, value) in values.enumerate() {
            match (value, IS_ON.get(variable)) {
                (None, _) => {}
                (Some(true), Some(is_on)) => bits &= is_on,
                (Some(false), Some(is_on)) => bits &= !is_on,
                (Some(value), None) => {
                    fixed_digits |= 1 << (variable - VARIABLES_IN_WORD);
                    digits |= usize::from(value) << (variable - VARIABLES_IN_WORD);
                }
            }
        }
        for (index, word) in self.0.iter_mut().enumerate() {
            if index & fixed_digits == digits {
                *word |= bits;
            }
        }
    }

    pub fn overlaps(&self, other: &Self) -> bool {
        self.0
            .iter()
            .zip(&other.0)
            .any(|(own, other)| own & other != 0)
    }

    pub fn sum_of_products(&self) -> Formula {
        let mut cover = Cover::default();
        cover.add_words(&self.0, &self.0);
        cover.steps.push(Op::Or(cover.product_count));
        without_constants(&Formula(cover.steps))
    }
}

#[derive(Default)]
struct Cover {
    /// The literals that the recursion has chosen so far, from the last variable down.
    chosen: Vec<(usize, bool)>,
    steps: Vec<Op>,
    product_count: u32,
}

impl Cover {
    /// Adds products that cover `required` within `allowed`, and returns what they cover. What only
    /// one half of the table allows needs the last variable's literal, and the rest does not.
    fn add_words(&mut self, required: &[u64], allowed: &[u64]) -> Vec<u64> {
        if let ([required], [allowed]) = (required, allowed) {
            return vec![self.add_word(*required, *allowed, VARIABLES_IN_WORD)];
        }
        let half = required.len() / 2;
        let variable = VARIABLES_IN_WORD + half.ilog2() as usize;
        let (required_off, required_on) = required.split_at(half);
        let (allowed_off, allowed_on) = allowed.split_at(half);

        self.chosen.push((variable, true));
        let covered_on = self.add_words(&without(required_on, allowed_off), allowed_on);
        self.chosen.pop();
        self.chosen.push((variable, false));
        let covered_off = self.add_words(&without(required_off, allowed_on), allowed_off);
        self.chosen.pop();

        let (mut left, mut allowed_in_both) = (Vec::new(), Vec::new());
        for index in 0..half {
            let left_off = required_off[index] & !covered_off[index];
            left.push(left_off | (required_on[index] & !covered_on[index]));
            allowed_in_both.push(allowed_off[index] & allowed_on[index]);
        }
        let covered_in_both = self.add_words(&left, &allowed_in_both);
        let mut covered = [covered_off, covered_on].concat();
        for (index, word) in covered.iter_mut().enumerate() {
            *word |= covered_in_both[index % half];
        }
        covered
    }

    /// The same within one word, which depends on only this many `variables`.
    fn add_word(&mut self, required: u64, allowed: u64, variables: usize) -> u64 {
        if required == 0 {
            return 0;
        }
        if allowed == u64::MAX {
            for &(variable, value) in self.chosen.iter().rev() {
                push_literal(&mut self.steps, variable, value);
            }
            self.steps.push(Op::And(self.chosen.len() as u32));
            self.product_count += 1;
            return u64::MAX;
        }
        let variable = variables - 1;
        let (required_off, required_on) = halves(required, variable);
        let (allowed_off, allowed_on) = halves(allowed, variable);

        self.chosen.push((variable, true));
        let covered_on = self.add_word(required_on & !allowed_off, allowed_on, variable);
        self.chosen.pop();
        self.chosen.push((variable, false));
        let covered_off = self.add_word(required_off & !allowed_on, allowed_off, variable);
        self.chosen.pop();

        let left = (required_off & !covered_off) | (required_on & !covered_on);
        let covered_in_both = self.add_word(left, allowed_off & allowed_on, variable);
        (covered_off & !IS_ON[variable]) | (covered_on & IS_ON[variable]) | covered_in_both
    }
}

fn without(words: &[u64], removed: &[u64]) -> Vec<u64> {
    words
        .iter()
        .zip(removed)
        .map(|(word, removed)| word & !removed)
        .collect()
}

/// The word with `variable` off, and with it on.
fn halves(word: u64, variable: usize) -> (u64, u64) {
    let (off, on) = (word & !IS_ON[variable], word & IS_ON[variable]);
    let distance = 1 << variable;
    (off | (off << distance), on | (on >> distance))
}
