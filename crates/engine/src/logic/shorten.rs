//! From a diagram back to a short formula of `!`, `&` and `|`.
//!
//! Minato and Morreale's recursion gives an irredundant sum of prime products, which is then factored. The result is
//! shortest when no variable needs to appear twice, and merely short otherwise.

use std::collections::BTreeMap;

use super::{Builder, FALSE, Formula, Function, Op, TRUE, TooLarge};

/// A product of literals `(variable, positive)`.
pub type Cube = Vec<(usize, bool)>;

const MAX_VERTICES: usize = 1 << 20;
const MAX_CUBES: usize = 1 << 14;

impl Function {
    /// An irredundant sum of prime products that equals `value` exactly where the function does.
    pub fn cover(&self, value: bool, max_cubes: usize) -> Result<Vec<Cube>, TooLarge> {
        let mut builder = Builder::new(MAX_VERTICES);
        let root = builder.import(self);
        let root = if value { root } else { builder.not(root)? };
        builder.cover(root, root, max_cubes)
    }

    /// Fails when the function and its negation both need very many products.
    pub fn short_formula(&self) -> Result<Formula, TooLarge> {
        let mut writer = Writer {
            builder: Builder::new(MAX_VERTICES),
            ops: Vec::new(),
        };
        let root = writer.builder.import(self);
        writer.diagram(root, true)?;
        Ok(Formula(writer.ops).flattened())
    }
}

impl Builder {
    /// An irredundant sum of prime products that covers `lower` and stays within `upper`.
    pub fn cover(
        &mut self,
        lower: u32,
        upper: u32,
        max_cubes: usize,
    ) -> Result<Vec<Cube>, TooLarge> {
        let mut cubes = Vec::new();
        self.extend_cover(lower, upper, &mut Vec::new(), &mut cubes, max_cubes)?;
        Ok(cubes)
    }

    /// Returns the diagram of the products that it added, less `prefix`.
    fn extend_cover(
        &mut self,
        lower: u32,
        upper: u32,
        prefix: &mut Cube,
        cubes: &mut Vec<Cube>,
        max_cubes: usize,
    ) -> Result<u32, TooLarge> {
        if lower == FALSE {
            return Ok(FALSE);
        }
        if upper == TRUE {
            cubes.push(prefix.clone());
            return if cubes.len() > max_cubes {
                Err(TooLarge)
            } else {
                Ok(TRUE)
            };
        }
        let variable = self.get(lower).variable.min(self.get(upper).variable);
        let (lowers, uppers) = (
            self.cofactors(lower, variable),
            self.cofactors(upper, variable),
        );
        let (mut covered, mut left) = ([FALSE; 2], FALSE);
        for (value, lower, upper, opposite) in [
            (true, lowers.1, uppers.1, uppers.0),
            (false, lowers.0, uppers.0, uppers.1),
        ] {
            let needs_literal = self.choose(opposite, FALSE, lower)?;
            prefix.push((variable as usize, value));
            let done = self.extend_cover(needs_literal, upper, prefix, cubes, max_cubes)?;
            prefix.pop();
            covered[usize::from(value)] = done;
            let undone = self.choose(done, FALSE, lower)?;
            left = self.or(left, undone)?;
        }
        let either = self.and(uppers.0, uppers.1)?;
        let rest = self.extend_cover(left, either, prefix, cubes, max_cubes)?;
        let split = self.vertex(variable, covered[0], covered[1]);
        self.or(split, rest)
    }

    /// The diagram of a sum of products.
    pub fn sum(&mut self, cubes: &[Cube]) -> Result<u32, TooLarge> {
        let mut products = Vec::with_capacity(cubes.len());
        for cube in cubes {
            let mut literals: Vec<u32> = cube
                .iter()
                .map(|&(variable, on)| self.literal(variable as u32, on))
                .collect();
            products.push(self.gate(&mut literals, true)?);
        }
        self.gate(&mut products, false)
    }
}

/// Every method writes its argument when `positive`, and otherwise the negation, by De Morgan's laws.
struct Writer {
    builder: Builder,
    ops: Vec<Op>,
}

impl Writer {
    fn diagram(&mut self, diagram: u32, positive: bool) -> Result<(), TooLarge> {
        if diagram <= TRUE {
            self.ops.push(Op::Const((diagram == TRUE) == positive));
            return Ok(());
        }
        let negation = self.builder.not(diagram)?;
        let mut best: Option<(Vec<Cube>, bool)> = None;
        let literals = |cubes: &[Cube]| cubes.iter().map(Vec::len).sum::<usize>();
        for (side, positive) in [(diagram, positive), (negation, !positive)] {
            let max_cubes = best.as_ref().map_or(MAX_CUBES, |(cubes, _)| {
                MAX_CUBES.min(64 + 4 * literals(cubes))
            });
            let Ok(cubes) = self.builder.cover(side, side, max_cubes) else {
                continue;
            };
            if let [cube] = cubes.as_slice() {
                self.product(cube, positive);
                return Ok(());
            }
            let parts = independent_parts(&cubes);
            if parts.len() > 1 {
                for part in &parts {
                    let part = self.builder.sum(part)?;
                    self.diagram(part, positive)?;
                }
                self.gate(parts.len(), !positive);
                return Ok(());
            }
            if best
                .as_ref()
                .is_none_or(|(shortest, _)| literals(&cubes) < literals(shortest))
            {
                best = Some((cubes, positive));
            }
        }
        let (cubes, positive) = best.ok_or(TooLarge)?;
        self.factored(cubes, positive)
    }

    /// Takes out the commonest literal again and again: `x & (...) | y & (...) | ...`.
    fn factored(&mut self, mut cubes: Vec<Cube>, positive: bool) -> Result<(), TooLarge> {
        let mut terms = 0;
        loop {
            let mut counts = BTreeMap::new();
            for &literal in cubes.iter().flatten() {
                *counts.entry(literal).or_insert(0) += 1;
            }
            let commonest = counts.into_iter().rev().max_by_key(|&(_, count)| count);
            let Some((literal, 2..)) = commonest else {
                break;
            };
            let mut quotient: Vec<Cube> = cubes
                .extract_if(.., |cube| cube.contains(&literal))
                .collect();
            quotient
                .iter_mut()
                .for_each(|cube| cube.retain(|&other| other != literal));
            self.product(&[literal], positive);
            let quotient = self.builder.sum(&quotient)?;
            self.diagram(quotient, positive)?;
            self.gate(2, positive);
            terms += 1;
        }
        cubes.iter().for_each(|cube| self.product(cube, positive));
        self.gate(terms + cubes.len(), !positive);
        Ok(())
    }

    fn product(&mut self, cube: &[(usize, bool)], positive: bool) {
        for &(variable, on) in cube {
            self.ops.push(Op::Var(variable as u32));
            if on != positive {
                self.ops.push(Op::Not);
            }
        }
        self.gate(cube.len(), positive);
    }

    fn gate(&mut self, operands: usize, conjunction: bool) {
        if operands > 1 {
            self.ops.push(if conjunction {
                Op::And(operands as u32)
            } else {
                Op::Or(operands as u32)
            });
        }
    }
}

/// Groups of cubes that share no variable, in the order of their first variables.
fn independent_parts(cubes: &[Cube]) -> Vec<Vec<Cube>> {
    let count = cubes
        .iter()
        .flatten()
        .map(|&(variable, _)| variable + 1)
        .max()
        .unwrap_or(0);
    let mut leader: Vec<usize> = (0..count).collect();
    fn find(leader: &mut [usize], mut variable: usize) -> usize {
        while leader[variable] != variable {
            leader[variable] = leader[leader[variable]];
            variable = leader[variable];
        }
        variable
    }
    for pair in cubes.iter().flat_map(|cube| cube.windows(2)) {
        let (left, right) = (find(&mut leader, pair[0].0), find(&mut leader, pair[1].0));
        leader[left.max(right)] = left.min(right);
    }
    let mut parts: BTreeMap<usize, Vec<Cube>> = BTreeMap::new();
    for cube in cubes {
        parts
            .entry(find(&mut leader, cube[0].0))
            .or_default()
            .push(cube.clone());
    }
    parts.into_values().collect()
}
