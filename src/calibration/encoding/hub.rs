//! An unknown rule with too many regulators for a table.
//!
//! Some function explains a set of uses exactly when any two with different outputs differ in an input (in the right
//! direction, if it has a sign). That takes clauses for pairs of uses, not for rows; most pairs never clash, so each
//! is added only once a solution has broken it. Under a bound on the degree, the rule is its few coefficients instead.

use rustc_hash::FxHashSet;

use super::unknown::Use;
use crate::calibration::partial::{MAX_VERTICES, Point, Shape, bits, has};
use crate::logic::{Builder, FALSE, Function, TooLarge};
use crate::sat::{Assignment, Lit, Solver};

const MAX_TERMS: usize = 10_000;

/// Demands a reason for each clash of two uses in the solution. Returns whether there was one.
pub fn separate_clashes(solver: &mut Solver, shape: Shape, uses: &[Use], solution: &Assignment) -> bool {
    let seen = uses.iter().map(|used| (used, used.point(solution)));
    let (on, off): (Vec<_>, Vec<_>) = seen.partition(|(used, _)| solution.value(used.output));
    let mut clashed = false;
    // One clash for each use keeps a round linear, and rules out this solution just as well as all would.
    for (value, uses, others) in [(true, &on, &off), (false, &off, &on)] {
        for (index, this) in uses.iter().enumerate() {
            let (before, after) = others.split_at(index % others.len().max(1));
            let mut pairs = after.iter().chain(before).map(|other| if value { (this, other) } else { (other, this) });
            if let Some((on, off)) = pairs.find(|(on, off)| shape.separating(on.1, off.1) == 0) {
                separate(solver, shape, on.0, off.0);
                clashed = true;
            }
        }
    }
    clashed
}

/// Lets the first use be true and the second false only if some input accounts for it.
fn separate(solver: &mut Solver, shape: Shape, on: &Use, off: &Use) {
    let mut clause = vec![!on.output, off.output];
    for (bit, (&high, &low)) in on.inputs.iter().zip(&off.inputs).enumerate().filter(|(_, (high, low))| high != low) {
        clause.push(if has(shape.signed, bit) {
            solver.choose(high, !low, !Solver::TRUE)
        } else {
            solver.xor(high, low)
        });
    }
    solver.add(clause);
}

/// A Zhegalkin polynomial of bounded degree with unknown coefficients.
pub struct Coefficients(Vec<(Point, Lit)>);

impl Coefficients {
    pub fn new(solver: &mut Solver, arity: usize, degree: usize) -> Result<Self, TooLarge> {
        let mut terms: Vec<Point> = vec![0];
        for bit in 0..arity {
            let short = terms.iter().filter(|term| (term.count_ones() as usize) < degree);
            terms.extend(short.map(|term| term | 1 << bit).collect::<Vec<_>>());
            if terms.len() > MAX_TERMS {
                return Err(TooLarge);
            }
        }
        Ok(Self(terms.into_iter().map(|term| (term, solver.fresh())).collect()))
    }

    /// A literal equal to the polynomial's value.
    pub fn evaluate(&self, solver: &mut Solver, input: impl Fn(usize) -> Lit) -> Lit {
        self.0.iter().fold(!Solver::TRUE, |sum, &(term, coefficient)| {
            let product = bits(term).fold(coefficient, |rest, bit| solver.choose(input(bit), rest, !Solver::TRUE));
            solver.xor(sum, product)
        })
    }

    /// For each coefficient, the literal that says it is as in `function`; and a false one if that has other terms.
    pub fn agreement(&self, function: &Function) -> Vec<Lit> {
        let Ok(polynomial) = function.zhegalkin(MAX_TERMS + 1) else { return vec![!Solver::TRUE] };
        let as_point = |term: &Vec<usize>| term.iter().fold(0, |point: Point, bit| point | 1 << bit);
        let mut terms: FxHashSet<Point> = polynomial.terms.iter().map(as_point).collect();
        let mut agreement: Vec<Lit> = self.0.iter().map(|(term, on)| Solver::signed(*on, terms.remove(term))).collect();
        agreement.push(Solver::constant(terms.is_empty()));
        agreement
    }

    pub fn function(&self, arity: usize, solution: &Assignment) -> Result<Function, TooLarge> {
        let (mut builder, mut root) = (Builder::new(MAX_VERTICES), FALSE);
        for &(term, _) in self.0.iter().filter(|&&(_, coefficient)| solution.value(coefficient)) {
            let product = builder.sum(&[bits(term).map(|bit| (bit, true)).collect()])?;
            root = builder.xor(root, product)?;
        }
        Ok(builder.finish(root, arity))
    }
}
