//! An unknown rule as one variable for each row of its truth table.
//!
//! The table is the Moebius transform of the rule's Zhegalkin coefficients, so the two say the same; but a row is
//! tied to an output by two clauses, where a polynomial needs a chain of exclusive ors.

use smallvec::SmallVec;

use crate::calibration::partial::{Point, Shape, bits, has, point_of, subsets};
use crate::logic::{Effect, Function};
use crate::sat::{Lit, Solver};

pub struct Table {
    shape: Shape,
    /// By point.
    pub rows: Vec<Lit>,
}

impl Table {
    pub fn new(solver: &mut Solver, shape: Shape, max_degree: Option<usize>) -> Self {
        let table = Self {
            shape,
            rows: (0..1 << shape.arity).map(|_| solver.fresh()).collect(),
        };
        for (low, high) in bits(shape.signed).flat_map(|bit| table.neighbours(bit)) {
            solver.add([!table.rows[low], table.rows[high]]);
        }
        if let Some(degree) = max_degree.filter(|&degree| degree < shape.arity) {
            // Negating a regulator changes coefficients but not the degree, so inhibitors need no care.
            let mut coefficients = table.rows.clone();
            for (low, high) in (0..shape.arity).flat_map(|bit| table.neighbours(bit)) {
                coefficients[high] = solver.xor(coefficients[low], coefficients[high]);
            }
            for term in (0..coefficients.len()).filter(|term| term.count_ones() as usize > degree) {
                solver.add([!coefficients[term]]);
            }
        }
        table
    }

    /// The pairs of rows that differ in one bit alone.
    fn neighbours(&self, bit: usize) -> impl Iterator<Item = (usize, usize)> + use<> {
        (0..self.rows.len())
            .filter(move |row| row >> bit & 1 == 0)
            .map(move |row| (row, row | 1 << bit))
    }

    /// The row that constant inputs select.
    pub fn row_at(&self, inputs: &[Lit]) -> Option<Lit> {
        let known = inputs
            .iter()
            .all(|&input| Solver::as_constant(input).is_some());
        known.then(|| {
            self.rows[point_of(inputs.iter().map(|&input| input == Solver::TRUE)) as usize]
        })
    }

    /// Makes `output` the rule's value at `inputs`.
    pub fn connect(&self, solver: &mut Solver, inputs: &[Lit], output: Lit) {
        let on = point_of(inputs.iter().map(|&input| input == Solver::TRUE));
        let open = point_of(
            inputs
                .iter()
                .map(|&input| Solver::as_constant(input).is_none()),
        );
        let mut clause: SmallVec<[Lit; 16]> = SmallVec::new();
        for value in [true, false]
            .into_iter()
            .filter(|&value| output != Solver::constant(value))
        {
            for row in subsets(open).map(|subset| subset | on) {
                // A true row makes the rule true at all points above it, and a false one false below.
                let read: Point = open & (!self.shape.signed | if value { row } else { !row });
                clause.extend(bits(read).map(|bit| Solver::signed(inputs[bit], !has(row, bit))));
                clause.extend([
                    Solver::signed(self.rows[row as usize], !value),
                    Solver::signed(output, value),
                ]);
                solver.add(clause.drain(..));
            }
        }
    }

    /// A literal that, when true, makes the rule take both values.
    pub fn varying(&self, solver: &mut Solver) -> Lit {
        let unsigned = || subsets(self.shape.all() & !self.shape.signed);
        let varies =
            solver.implying(unsigned().map(|row| self.rows[(row | self.shape.signed) as usize]));
        solver.add(
            unsigned()
                .map(|row| !self.rows[row as usize])
                .chain([!varies]),
        );
        varies
    }

    /// For each row, the literal that says it is as in `function`.
    pub fn agreement(&self, function: &Function) -> impl Iterator<Item = Lit> {
        let agrees =
            |(row, &literal)| Solver::signed(literal, self.shape.value(function, row as Point));
        self.rows.iter().enumerate().map(agrees)
    }

    /// A literal that, when true, lets setting this bit have no effect but the one allowed.
    pub fn confining(&self, solver: &mut Solver, bit: usize, allowed: Effect) -> Lit {
        let confined = solver.fresh();
        for (low, high) in self.neighbours(bit) {
            for (from, to, is_allowed) in [(low, high, allowed.lowers), (high, low, allowed.raises)]
            {
                if !is_allowed {
                    solver.add([!confined, !self.rows[from], self.rows[to]]);
                }
            }
        }
        confined
    }
}
