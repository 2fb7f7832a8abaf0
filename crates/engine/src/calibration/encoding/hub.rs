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

/// Keeps a round linear in the number of uses. Any one clash rules out the solution.
const CLASHES_PER_USE: usize = 32;
const MAX_TERMS: usize = 10_000;

/// Demands a reason for each clash of two uses in the solution. Returns how many there were.
pub fn separate_clashes(
    solver: &mut Solver,
    shape: Shape,
    uses: &[Use],
    solution: &Assignment,
) -> usize {
    let seen = uses.iter().map(|used| (used, used.point(solution)));
    let (on, off): (Vec<_>, Vec<_>) = seen.partition(|(used, _)| solution.value(used.output));
    let (mut taken, mut clashes) = (vec![0; off.len()], 0);
    for &(high, point) in &on {
        let mut own = 0;
        for (&(low, _), taken) in off
            .iter()
            .zip(&mut taken)
            .filter(|((_, other), _)| shape.separating(point, *other) == 0)
        {
            if own.min(*taken) < CLASHES_PER_USE {
                separate(solver, shape, high, low);
                (own, *taken, clashes) = (own + 1, *taken + 1, clashes + 1);
            }
        }
    }
    clashes
}

/// Lets the first use be true and the second false only if some input accounts for it.
fn separate(solver: &mut Solver, shape: Shape, on: &Use, off: &Use) {
    let mut reasons = Vec::new();
    for (bit, (&high, &low)) in on
        .inputs
        .iter()
        .zip(&off.inputs)
        .enumerate()
        .filter(|(_, (high, low))| high != low)
    {
        let is_signed = has(shape.signed, bit);
        reasons.push(
            match (
                Solver::as_constant(high).or(Solver::as_constant(low)),
                is_signed,
            ) {
                (Some(_), true) if high == Solver::TRUE => !low,
                (Some(_), true) => solver.choose(!low, high, !Solver::TRUE),
                (Some(_), false) => solver.xor(high, low),
                (None, _) => {
                    let [first, second] = if is_signed {
                        [!Solver::TRUE; 2]
                    } else {
                        [low, !high]
                    };
                    let reason = solver.implying([high, first]);
                    solver.add([!reason, !low, second]);
                    reason
                }
            },
        );
    }
    solver.add(
        [!on.output, off.output]
            .into_iter()
            .chain(reasons.iter().copied()),
    );
    if shape.signed == 0 {
        solver.add([on.output, !off.output].into_iter().chain(reasons));
    }
}

/// A Zhegalkin polynomial of bounded degree with unknown coefficients.
pub struct Coefficients(Vec<(Point, Lit)>);

impl Coefficients {
    pub fn new(solver: &mut Solver, arity: usize, degree: usize) -> Result<Self, TooLarge> {
        let mut terms: Vec<Point> = vec![0];
        for bit in 0..arity {
            let short = terms
                .iter()
                .filter(|term| (term.count_ones() as usize) < degree);
            terms.extend(short.map(|term| term | 1 << bit).collect::<Vec<_>>());
            if terms.len() > MAX_TERMS {
                return Err(TooLarge);
            }
        }
        Ok(Self(
            terms
                .into_iter()
                .map(|term| (term, solver.fresh()))
                .collect(),
        ))
    }

    /// A literal equal to the polynomial's value.
    pub fn evaluate(&self, solver: &mut Solver, input: impl Fn(usize) -> Lit) -> Lit {
        self.0
            .iter()
            .fold(!Solver::TRUE, |sum, &(term, coefficient)| {
                let product = bits(term).fold(coefficient, |rest, bit| {
                    solver.choose(input(bit), rest, !Solver::TRUE)
                });
                solver.xor(sum, product)
            })
    }

    /// For each coefficient, the literal that says it is as in `function`; and a false one if that has other terms.
    pub fn agreement(&self, function: &Function) -> Vec<Lit> {
        let Ok(polynomial) = function.zhegalkin(MAX_TERMS + 1) else {
            return vec![!Solver::TRUE];
        };
        let as_point =
            |term: &Vec<usize>| term.iter().fold(0, |point: Point, bit| point | 1 << bit);
        let mut terms: FxHashSet<Point> = polynomial.terms.iter().map(as_point).collect();
        let mut agreement: Vec<Lit> = self
            .0
            .iter()
            .map(|(term, on)| Solver::signed(*on, terms.remove(term)))
            .collect();
        agreement.push(Solver::constant(terms.is_empty()));
        agreement
    }

    pub fn function(&self, arity: usize, solution: &Assignment) -> Result<Function, TooLarge> {
        let (mut builder, mut root) = (Builder::new(MAX_VERTICES), FALSE);
        for &(term, _) in self
            .0
            .iter()
            .filter(|&&(_, coefficient)| solution.value(coefficient))
        {
            let product = builder.sum(&[bits(term).map(|bit| (bit, true)).collect()])?;
            root = builder.xor(root, product)?;
        }
        Ok(builder.finish(root, arity))
    }
}
