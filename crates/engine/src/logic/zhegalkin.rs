//! A function as an exclusive or of products: `A | B` is `A ⊕ B ⊕ A·B`.
//!
//! With `f0` and `f1` for `f` at `x = 0` and `x = 1`, `f = f0 ⊕ x·(f0 ⊕ f1)`. So the terms of `f`
//! without `x` are those of `f0`, and the terms with `x` are those of `f0 ⊕ f1`. Equal functions
//! share their set of terms, and so a polynomial of billions of terms can be counted, and its first
//! terms listed, in about the time that it takes to build those diagrams.

use rustc_hash::{FxHashMap, FxHashSet};

use super::builder::{Builder, TooLarge};
use super::function::Function;
use super::vertex::{FALSE, TRUE};

const MAX_VERTICES: usize = 1 << 16;

/// The first terms of a Zhegalkin polynomial, lowest degree first.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Polynomial {
    /// Each term is a product of variables. The empty product is 1.
    pub terms: Vec<Vec<usize>>,
    /// The number of terms in the whole polynomial, or `u128::MAX` if there are more than that.
    pub total: u128,
    pub degree: usize,
}

impl Function {
    /// The function's polynomial, of which at most `max_terms` terms are listed.
    pub fn zhegalkin(&self, max_terms: usize) -> Result<Polynomial, TooLarge> {
        let mut expansion = Expansion {
            builder: Builder::new(MAX_VERTICES),
            sets: Vec::new(),
            set_of_diagram: FxHashMap::default(),
        };
        let diagram = expansion.builder.import(self);
        let root = expansion.expand(diagram)?;
        let all_terms = expansion.sets[root];

        let mut listing = TermListing {
            sets: &expansion.sets,
            prefix: Vec::new(),
            terms: Vec::new(),
            max_terms,
            without_terms: FxHashSet::default(),
        };
        for degree in 0..=all_terms.highest_degree {
            listing.add_terms(root, degree);
        }
        Ok(Polynomial {
            terms: listing.terms,
            total: all_terms.count,
            degree: all_terms.highest_degree,
        })
    }
}

impl Polynomial {
    /// For example `1 ⊕ A ⊕ A·B ⊕ … (2 more)`.
    pub fn text<S: AsRef<str>>(&self, name: impl Fn(usize) -> S) -> String {
        if self.total == 0 {
            return "0".to_owned();
        }
        let mut parts = Vec::new();
        for term in &self.terms {
            let names: Vec<String> = term
                .iter()
                .map(|&variable| name(variable).as_ref().to_owned())
                .collect();
            if names.is_empty() {
                parts.push("1".to_owned());
            } else {
                parts.push(names.join("·"));
            }
        }
        let unlisted = self.total - self.terms.len() as u128;
        if self.total == u128::MAX {
            parts.push("…".to_owned());
        } else if unlisted > 0 {
            parts.push(format!("… ({unlisted} more)"));
        }
        parts.join(" ⊕ ")
    }
}

/// The terms of one function.
#[derive(Clone, Copy)]
struct TermSet {
    /// A constant has no split. Its only possible term is 1.
    split: Option<TermSplit>,
    count: u128,
    highest_degree: usize,
}

/// A set of terms, split by its first variable into two other sets, which are given by index.
#[derive(Clone, Copy)]
struct TermSplit {
    variable: usize,
    without_variable: usize,
    /// Each of these terms is to be multiplied by the variable.
    with_variable: usize,
}

/// Turns diagrams into sets of terms.
struct Expansion {
    builder: Builder,
    sets: Vec<TermSet>,
    set_of_diagram: FxHashMap<u32, usize>,
}

impl Expansion {
    /// The index of the set of a diagram's terms.
    fn expand(&mut self, diagram: u32) -> Result<usize, TooLarge> {
        if let Some(&index) = self.set_of_diagram.get(&diagram) {
            return Ok(index);
        }
        let set = if diagram == FALSE || diagram == TRUE {
            TermSet {
                split: None,
                count: u128::from(diagram == TRUE),
                highest_degree: 0,
            }
        } else {
            self.split_on_first_variable(diagram)?
        };
        let index = self.sets.len();
        self.sets.push(set);
        self.set_of_diagram.insert(diagram, index);
        Ok(index)
    }

    fn split_on_first_variable(&mut self, diagram: u32) -> Result<TermSet, TooLarge> {
        let root = self.builder.get(diagram);
        let difference = self.builder.xor(root.low, root.high)?;
        let split = TermSplit {
            variable: root.variable as usize,
            without_variable: self.expand(root.low)?,
            with_variable: self.expand(difference)?,
        };
        let without = self.sets[split.without_variable];
        let with = self.sets[split.with_variable];
        Ok(TermSet {
            split: Some(split),
            count: without.count.saturating_add(with.count),
            highest_degree: without.highest_degree.max(with.highest_degree + 1),
        })
    }
}

/// Lists the first terms of a set.
struct TermListing<'a> {
    sets: &'a [TermSet],
    /// The variables that the recursion has chosen so far, with which each new term starts.
    prefix: Vec<usize>,
    terms: Vec<Vec<usize>>,
    max_terms: usize,
    /// The pairs of a set and a degree that have been searched in vain.
    without_terms: FxHashSet<(usize, usize)>,
}

impl TermListing<'_> {
    /// Adds the terms of one degree from the set at `index`, until the list is full.
    fn add_terms(&mut self, index: usize, degree: usize) {
        let set = self.sets[index];
        let count_before = self.terms.len();
        if count_before == self.max_terms
            || degree > set.highest_degree
            || self.without_terms.contains(&(index, degree))
        {
            return;
        }
        if let Some(split) = set.split {
            if degree > 0 {
                self.prefix.push(split.variable);
                self.add_terms(split.with_variable, degree - 1);
                self.prefix.pop();
            }
            self.add_terms(split.without_variable, degree);
        } else if set.count == 1 {
            self.terms.push(self.prefix.clone());
        }
        if self.terms.len() == count_before {
            self.without_terms.insert((index, degree));
        }
    }
}
