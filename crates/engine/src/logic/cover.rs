//! Between diagrams and sums of products.
//!
//! Minato and Morreale's recursion gives an irredundant sum of prime products: no product, and no
//! literal in one, can be left out. Its time follows the number of products, which is small for
//! most rules but exponential for some with small diagrams, such as an exclusive or.

use super::builder::{Builder, TooLarge};
use super::formula::Gate;
use super::function::Function;
use super::vertex::{FALSE, TRUE};

/// A product of literals, each a variable with the value that it must have.
pub type Cube = Vec<(usize, bool)>;

/// The most vertices to make while finding the covers of one function.
pub(super) const MAX_COVER_VERTICES: usize = 1 << 20;

impl Function {
    /// An irredundant sum of prime products that is true exactly where the function has `value`.
    pub fn cover(&self, value: bool, max_cubes: usize) -> Result<Vec<Cube>, TooLarge> {
        let mut builder = Builder::new(MAX_COVER_VERTICES);
        let mut root = builder.import(self);
        if !value {
            root = builder.not(root)?;
        }
        builder.cover(root, root, max_cubes)
    }
}

impl Builder {
    /// An irredundant sum of prime products that is true wherever `required` is, and only where
    /// `allowed` is.
    pub fn cover(
        &mut self,
        required: u32,
        allowed: u32,
        max_cubes: usize,
    ) -> Result<Vec<Cube>, TooLarge> {
        let mut search = CoverSearch {
            builder: self,
            prefix: Vec::new(),
            cubes: Vec::new(),
            max_cubes,
        };
        search.add_cubes(required, allowed)?;
        Ok(search.cubes)
    }

    /// The diagram of a sum of products.
    pub fn sum(&mut self, cubes: &[Cube]) -> Result<u32, TooLarge> {
        let mut products = Vec::with_capacity(cubes.len());
        let mut literals = Vec::new();
        for cube in cubes {
            literals.clear();
            for &(variable, value) in cube {
                literals.push(self.literal(variable as u32, value));
            }
            products.push(self.gate(&mut literals, Gate::And)?);
        }
        self.gate(&mut products, Gate::Or)
    }
}

struct CoverSearch<'a> {
    builder: &'a mut Builder,
    /// The literals that the recursion has chosen so far, with which each new cube starts.
    prefix: Cube,
    cubes: Vec<Cube>,
    max_cubes: usize,
}

impl CoverSearch<'_> {
    /// Adds cubes that cover `required` within `allowed`. Returns the diagram of what they cover,
    /// without the prefix.
    fn add_cubes(&mut self, required: u32, allowed: u32) -> Result<u32, TooLarge> {
        if required == FALSE {
            return Ok(FALSE);
        }
        if allowed == TRUE {
            if self.cubes.len() == self.max_cubes {
                return Err(TooLarge);
            }
            self.cubes.push(self.prefix.clone());
            return Ok(TRUE);
        }
        let first_required = self.builder.get(required).variable;
        let variable = first_required.min(self.builder.get(allowed).variable);
        let (required_low, required_high) = self.builder.cofactors(required, variable);
        let (allowed_low, allowed_high) = self.builder.cofactors(allowed, variable);

        // What is required on one side of the variable and not allowed on the other can only be
        // covered by cubes that have the variable's literal.
        let only_high = self.builder.difference(required_high, allowed_low)?;
        let covered_high = self.add_cubes_with(variable, true, only_high, allowed_high)?;
        let left_high = self.builder.difference(required_high, covered_high)?;

        let only_low = self.builder.difference(required_low, allowed_high)?;
        let covered_low = self.add_cubes_with(variable, false, only_low, allowed_low)?;
        let left_low = self.builder.difference(required_low, covered_low)?;

        // What is left is covered by cubes without the variable.
        let left = self.builder.or(left_high, left_low)?;
        let allowed_on_both_sides = self.builder.and(allowed_low, allowed_high)?;
        let covered_without = self.add_cubes(left, allowed_on_both_sides)?;

        let covered_with = self.builder.vertex(variable, covered_low, covered_high);
        self.builder.or(covered_with, covered_without)
    }

    /// Like [`Self::add_cubes`], with one more literal in the prefix.
    fn add_cubes_with(
        &mut self,
        variable: u32,
        value: bool,
        required: u32,
        allowed: u32,
    ) -> Result<u32, TooLarge> {
        self.prefix.push((variable as usize, value));
        let covered = self.add_cubes(required, allowed);
        self.prefix.pop();
        covered
    }
}
