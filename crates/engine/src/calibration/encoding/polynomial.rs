//! An unknown rule as the coefficients of its Zhegalkin polynomial, an exclusive or of products.
//!
//! Under a bound on the degree there are few products, even for a rule with many regulators.

use rustc_hash::FxHashSet;

use crate::calibration::partial::{MAX_VERTICES, Point, bits};
use crate::logic::{Builder, FALSE, Function, TooLarge};
use crate::sat::{Assignment, Lit, Solver};

/// The most terms of one polynomial.
const MAX_TERMS: usize = 10_000;

/// Every product up to some degree, each with a variable for its coefficient.
pub struct Coefficients {
    terms: Vec<Term>,
}

struct Term {
    /// A bit for each regulator in the product.
    regulators: Point,
    /// True when the polynomial has this product.
    coefficient: Lit,
}

impl Coefficients {
    pub fn new(solver: &mut Solver, arity: usize, degree: usize) -> Result<Self, TooLarge> {
        let mut products: Vec<Point> = vec![0];
        for bit in 0..arity {
            for index in 0..products.len() {
                if (products[index].count_ones() as usize) < degree {
                    products.push(products[index] | 1 << bit);
                }
            }
            if products.len() > MAX_TERMS {
                return Err(TooLarge);
            }
        }
        let mut terms = Vec::new();
        for regulators in products {
            terms.push(Term {
                regulators,
                coefficient: solver.fresh(),
            });
        }
        Ok(Self { terms })
    }

    /// A literal equal to the polynomial's value, given the literal of each regulator.
    pub fn evaluate(&self, solver: &mut Solver, regulator: impl Fn(usize) -> Lit) -> Lit {
        let mut sum = Solver::constant(false);
        for term in &self.terms {
            let mut product = term.coefficient;
            for bit in bits(term.regulators) {
                product = solver.choose(regulator(bit), product, Solver::constant(false));
            }
            sum = solver.xor(sum, product);
        }
        sum
    }

    /// For each coefficient, the literal which says that it is as in `function`. The last literal
    /// is false if that function has terms of a higher degree.
    pub fn agreement(&self, function: &Function) -> Vec<Lit> {
        let Ok(polynomial) = function.zhegalkin(MAX_TERMS + 1) else {
            return vec![Solver::constant(false)];
        };
        let mut unmatched: FxHashSet<Point> = FxHashSet::default();
        for product in &polynomial.terms {
            let mut regulators: Point = 0;
            for bit in product {
                regulators |= 1 << bit;
            }
            unmatched.insert(regulators);
        }
        let mut agreement = Vec::new();
        for term in &self.terms {
            let is_in_function = unmatched.remove(&term.regulators);
            agreement.push(Solver::signed(term.coefficient, is_in_function));
        }
        agreement.push(Solver::constant(unmatched.is_empty()));
        agreement
    }

    /// The function that the coefficients stand for in a solution.
    pub fn function(&self, arity: usize, solution: &Assignment) -> Result<Function, TooLarge> {
        let mut builder = Builder::new(MAX_VERTICES);
        let mut sum = FALSE;
        for term in &self.terms {
            if solution.value(term.coefficient) {
                let cube = bits(term.regulators).map(|bit| (bit, true)).collect();
                let product = builder.sum(&[cube])?;
                sum = builder.xor(sum, product)?;
            }
        }
        Ok(builder.finish(sum, arity))
    }
}
