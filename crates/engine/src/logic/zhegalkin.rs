//! A function as an exclusive or of products: `A | B` is `A ⊕ B ⊕ A·B`.

use super::{Builder, FALSE, Function, TRUE, TooLarge};

/// The first terms of a Zhegalkin polynomial, lowest degree first.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Polynomial {
    /// Each term is a product of variables; the empty one is 1.
    pub terms: Vec<Vec<usize>>,
    /// The number of terms in the whole polynomial, saturating.
    pub total: u128,
    pub degree: usize,
}

const MAX_VERTICES: usize = 1 << 16;

impl Function {
    /// Works on the diagram, so a polynomial of billions of terms costs no more than its first `max_terms`.
    pub fn zhegalkin(&self, max_terms: usize) -> Result<Polynomial, TooLarge> {
        let mut terms = Terms {
            builder: Builder::new(MAX_VERTICES),
            sets: Vec::new(),
            known: Default::default(),
        };
        let root = terms.builder.import(self);
        let root = terms.expand(root)?;
        let Set { total, highest, .. } = terms.sets[root];
        let mut found = Vec::new();
        for degree in 0..=highest {
            terms.collect(
                root,
                degree,
                &mut Vec::new(),
                &mut found,
                max_terms,
                &mut Default::default(),
            );
        }
        Ok(Polynomial {
            terms: found,
            total,
            degree: highest,
        })
    }
}

impl Polynomial {
    pub fn text<S: AsRef<str>>(&self, name: impl Fn(usize) -> S) -> String {
        let product = |term: &Vec<usize>| match term.as_slice() {
            [] => "1".to_owned(),
            _ => term
                .iter()
                .map(|&variable| name(variable).as_ref().to_owned())
                .collect::<Vec<_>>()
                .join("·"),
        };
        let mut parts: Vec<String> = self.terms.iter().map(product).collect();
        match self.total - self.terms.len() as u128 {
            0 if parts.is_empty() => parts.push("0".to_owned()),
            0 => {}
            _ if self.total == u128::MAX => parts.push("…".to_owned()),
            rest => parts.push(format!("… ({rest} more)")),
        }
        parts.join(" ⊕ ")
    }
}

/// The terms of `f = f0 ⊕ x·(f0 ⊕ f1)`: those without `x`, and those with it.
#[derive(Clone, Copy)]
struct Set {
    split: Option<(usize, usize, usize)>,
    total: u128,
    highest: usize,
}

struct Terms {
    builder: Builder,
    sets: Vec<Set>,
    known: rustc_hash::FxHashMap<u32, usize>,
}

impl Terms {
    fn expand(&mut self, diagram: u32) -> Result<usize, TooLarge> {
        if let Some(&set) = self.known.get(&diagram) {
            return Ok(set);
        }
        let set = if diagram == FALSE || diagram == TRUE {
            Set {
                split: None,
                total: diagram.into(),
                highest: 0,
            }
        } else {
            let vertex = self.builder.get(diagram);
            let difference = self.builder.xor(vertex.low, vertex.high)?;
            let (without, with) = (self.expand(vertex.low)?, self.expand(difference)?);
            Set {
                split: Some((vertex.variable as usize, without, with)),
                total: self.sets[without]
                    .total
                    .saturating_add(self.sets[with].total),
                highest: self.sets[without].highest.max(self.sets[with].highest + 1),
            }
        };
        self.known.insert(diagram, self.sets.len());
        self.sets.push(set);
        Ok(self.sets.len() - 1)
    }

    /// Adds the set's terms of one degree, each after `prefix`. `barren` remembers where there are none.
    fn collect(
        &self,
        set: usize,
        degree: usize,
        prefix: &mut Vec<usize>,
        found: &mut Vec<Vec<usize>>,
        max_terms: usize,
        barren: &mut rustc_hash::FxHashSet<(usize, usize)>,
    ) {
        let before = found.len();
        if before == max_terms || degree > self.sets[set].highest || barren.contains(&(set, degree))
        {
            return;
        }
        match self.sets[set].split {
            None if self.sets[set].total == 1 => found.push(prefix.clone()),
            None => {}
            Some((variable, without, with)) => {
                if degree > 0 {
                    prefix.push(variable);
                    self.collect(with, degree - 1, prefix, found, max_terms, barren);
                    prefix.pop();
                }
                self.collect(without, degree, prefix, found, max_terms, barren);
            }
        }
        if found.len() == before {
            barren.insert((set, degree));
        }
    }
}
