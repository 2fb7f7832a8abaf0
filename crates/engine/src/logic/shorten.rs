//! From a diagram back to a short formula of `!`, `&` and `|`.
//!
//! The function, or its negation, is written as a sum of products, which is then split into
//! independent parts or factored. The result is shortest when no variable needs to appear twice,
//! and merely short otherwise.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::builder::{Builder, TooLarge};
use super::cover::{Cube, MAX_COVER_VERTICES};
use super::formula::{Formula, Gate, Op};
use super::function::Function;
use super::vertex::{FALSE, TRUE};

const MAX_CUBES: usize = 1 << 14;
/// Once the function has a cover, that of its negation is given up at this many cubes, and some
/// more for each literal of the first. A longer one is unlikely to give a shorter formula.
const SECOND_COVER_CUBES: usize = 64;
const SECOND_COVER_CUBES_PER_LITERAL: usize = 4;

impl Function {
    /// Fails when the function and its negation both need very many products.
    pub fn short_formula(&self) -> Result<Formula, TooLarge> {
        let mut writer = FormulaWriter {
            builder: Builder::new(MAX_COVER_VERTICES),
            ops: Vec::new(),
        };
        let root = writer.builder.import(self);
        writer.write_diagram(root, Polarity::Plain)?;
        Ok(Formula(writer.ops).flattened())
    }
}

/// Whether to write something as it is, or its negation. A negation is written by De Morgan's laws,
/// so that `!` stands only before names.
#[derive(Clone, Copy, PartialEq)]
enum Polarity {
    Plain,
    Negated,
}

impl Polarity {
    fn opposite(self) -> Self {
        match self {
            Self::Plain => Self::Negated,
            Self::Negated => Self::Plain,
        }
    }

    fn of_value(self, value: bool) -> bool {
        match self {
            Self::Plain => value,
            Self::Negated => !value,
        }
    }

    fn of_gate(self, gate: Gate) -> Gate {
        match (self, gate) {
            (Self::Plain, _) => gate,
            (Self::Negated, Gate::And) => Gate::Or,
            (Self::Negated, Gate::Or) => Gate::And,
        }
    }
}

/// A sum of products, and how to write it.
struct Cover {
    cubes: Vec<Cube>,
    polarity: Polarity,
}

impl Cover {
    fn literal_count(&self) -> usize {
        self.cubes.iter().map(Vec::len).sum()
    }
}

struct FormulaWriter {
    builder: Builder,
    /// The formula so far. Each `write_` method appends one subformula.
    ops: Vec<Op>,
}

impl FormulaWriter {
    fn write_diagram(&mut self, diagram: u32, polarity: Polarity) -> Result<(), TooLarge> {
        if diagram == FALSE || diagram == TRUE {
            self.ops.push(Op::Const(polarity.of_value(diagram == TRUE)));
            return Ok(());
        }
        let negation = self.builder.not(diagram)?;
        let mut shortest: Option<Cover> = None;
        let mut max_cubes = MAX_CUBES;
        for (covered, polarity) in [(diagram, polarity), (negation, polarity.opposite())] {
            let Ok(cubes) = self.builder.cover(covered, covered, max_cubes) else {
                continue;
            };
            if let [only_cube] = cubes.as_slice() {
                self.write_product(only_cube, polarity);
                return Ok(());
            }
            let parts = independent_parts(&cubes);
            if parts.len() > 1 {
                return self.write_parts(&parts, polarity);
            }
            let cover = Cover { cubes, polarity };
            let literals = cover.literal_count();
            max_cubes =
                max_cubes.min(SECOND_COVER_CUBES + SECOND_COVER_CUBES_PER_LITERAL * literals);
            if shortest
                .as_ref()
                .is_none_or(|other| literals < other.literal_count())
            {
                shortest = Some(cover);
            }
        }
        self.write_factored(shortest.ok_or(TooLarge)?)
    }

    /// Writes the sum of several sums of products, each of which is shortened alone.
    fn write_parts(&mut self, parts: &[Vec<Cube>], polarity: Polarity) -> Result<(), TooLarge> {
        for part in parts {
            let diagram = self.builder.sum(part)?;
            self.write_diagram(diagram, polarity)?;
        }
        self.join_last(parts.len(), polarity.of_gate(Gate::Or));
        Ok(())
    }

    /// Takes out the commonest literal again and again, which gives `x & (...) | y & (...) | ...`.
    fn write_factored(&mut self, cover: Cover) -> Result<(), TooLarge> {
        let Cover {
            mut cubes,
            polarity,
        } = cover;
        let mut factored_terms = 0;
        while let Some(literal) = commonest_repeated_literal(&cubes) {
            let mut quotient: Vec<Cube> = cubes
                .extract_if(.., |cube| cube.contains(&literal))
                .collect();
            for cube in &mut quotient {
                cube.retain(|&other| other != literal);
            }
            self.write_product(&[literal], polarity);
            let quotient = self.builder.sum(&quotient)?;
            self.write_diagram(quotient, polarity)?;
            self.join_last(2, polarity.of_gate(Gate::And));
            factored_terms += 1;
        }
        for cube in &cubes {
            self.write_product(cube, polarity);
        }
        self.join_last(factored_terms + cubes.len(), polarity.of_gate(Gate::Or));
        Ok(())
    }

    fn write_product(&mut self, cube: &[(usize, bool)], polarity: Polarity) {
        for &(variable, value) in cube {
            self.ops.push(Op::Var(variable as u32));
            if !polarity.of_value(value) {
                self.ops.push(Op::Not);
            }
        }
        self.join_last(cube.len(), polarity.of_gate(Gate::And));
    }

    /// Joins the last `count` subformulas into one.
    fn join_last(&mut self, count: usize, gate: Gate) {
        if count > 1 {
            self.ops.push(gate.with_operands(count));
        }
    }
}

/// The literal that most cubes have, if any two share one. A tie goes to the first variable.
fn commonest_repeated_literal(cubes: &[Cube]) -> Option<(usize, bool)> {
    let mut counts = BTreeMap::new();
    for &literal in cubes.iter().flatten() {
        *counts.entry(literal).or_insert(0) += 1;
    }
    let (literal, count) = counts
        .into_iter()
        .min_by_key(|&(_, count)| Reverse(count))?;
    (count > 1).then_some(literal)
}

/// Groups of cubes that share no variable, in the order of their first variables.
fn independent_parts(cubes: &[Cube]) -> Vec<Vec<Cube>> {
    let mut variable_count = 0;
    for &(variable, _) in cubes.iter().flatten() {
        variable_count = variable_count.max(variable + 1);
    }
    // This is a union-find forest, in which each group's root is its first variable.
    let mut parents: Vec<usize> = (0..variable_count).collect();
    for cube in cubes {
        for neighbours in cube.windows(2) {
            let (left, _) = neighbours[0];
            let (right, _) = neighbours[1];
            let left_root = find_root(&mut parents, left);
            let right_root = find_root(&mut parents, right);
            parents[left_root.max(right_root)] = left_root.min(right_root);
        }
    }
    let mut parts: BTreeMap<usize, Vec<Cube>> = BTreeMap::new();
    for cube in cubes {
        let (variable, _) = cube[0];
        let root = find_root(&mut parents, variable);
        parts.entry(root).or_default().push(cube.clone());
    }
    parts.into_values().collect()
}

/// Follows parents to the root, and halves the path on the way so that later calls are quicker.
fn find_root(parents: &mut [usize], mut variable: usize) -> usize {
    while parents[variable] != variable {
        parents[variable] = parents[parents[variable]];
        variable = parents[variable];
    }
    variable
}
