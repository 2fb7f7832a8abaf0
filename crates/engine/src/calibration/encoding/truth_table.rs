//! An unknown rule as one variable for each row of its truth table.
//!
//! The table is the Moebius transform of the rule's Zhegalkin coefficients, so the two say the
//! same. But a row is tied to an output by two clauses, where a polynomial needs a chain of
//! exclusive ors.

use smallvec::SmallVec;

use crate::calibration::partial::{Point, Shape, bits, has, point_of, subsets};
use crate::logic::{Effect, Function};
use crate::sat::{Lit, Solver};

pub struct TruthTable {
    shape: Shape,
    /// The rule's value at each [`Point`].
    pub rows: Vec<Lit>,
}

impl TruthTable {
    /// A table that obeys the signs of `shape`, and the bound on the degree.
    pub fn new(solver: &mut Solver, shape: Shape, max_degree: Option<usize>) -> Self {
        let table = Self {
            shape,
            rows: (0..1 << shape.arity).map(|_| solver.fresh()).collect(),
        };
        for bit in bits(shape.signed) {
            for (low, high) in table.neighbours(bit) {
                solver.add([!table.rows[low], table.rows[high]]);
            }
        }
        if let Some(degree) = max_degree
            && degree < shape.arity
        {
            table.bound_degree(solver, degree);
        }
        table
    }

    /// Derives the Zhegalkin coefficients from the rows, and forbids those of longer products.
    /// Negating a regulator changes coefficients but not the degree, so inhibitors need no care.
    fn bound_degree(&self, solver: &mut Solver, degree: usize) {
        let mut coefficients = self.rows.clone();
        for bit in 0..self.shape.arity {
            for (low, high) in self.neighbours(bit) {
                coefficients[high] = solver.xor(coefficients[low], coefficients[high]);
            }
        }
        for (product, coefficient) in coefficients.into_iter().enumerate() {
            if product.count_ones() as usize > degree {
                solver.add([!coefficient]);
            }
        }
    }

    /// The pairs of rows that differ in this bit alone, the row without it first.
    fn neighbours(&self, bit: usize) -> impl Iterator<Item = (usize, usize)> + use<> {
        (0..self.rows.len())
            .filter(move |row| row >> bit & 1 == 0)
            .map(move |row| (row, row | 1 << bit))
    }

    /// The row that these inputs select, if they are all constants.
    pub fn row_at(&self, inputs: &[Lit]) -> Option<Lit> {
        let mut row = 0;
        for (bit, &input) in inputs.iter().enumerate() {
            if Solver::as_constant(input)? {
                row |= 1 << bit;
            }
        }
        Some(self.rows[row])
    }

    /// Makes `output` the rule's value at `inputs`. For each row that the constant inputs allow and
    /// each value, a clause says: if the inputs select this row and it has that value, so has the
    /// output.
    pub fn connect(&self, solver: &mut Solver, inputs: &[Lit], output: Lit) {
        let always_on = point_of(inputs.iter().map(|&input| input == Solver::TRUE));
        let is_variable = |&input: &Lit| Solver::as_constant(input).is_none();
        let variable = point_of(inputs.iter().map(is_variable));
        let mut clause: SmallVec<[Lit; 16]> = SmallVec::new();
        for value in [true, false] {
            if output == Solver::constant(value) {
                continue;
            }
            for subset in subsets(variable) {
                let row = subset | always_on;
                // Along the signed inputs, a true row makes all rows above it true, and a false
                // row all below it false. So of those inputs the clause needs only the ones that
                // have `value` in this row.
                let at_value: Point = if value { row } else { !row };
                let needed = variable & (!self.shape.signed | at_value);
                for bit in bits(needed) {
                    clause.push(Solver::signed(inputs[bit], !has(row, bit)));
                }
                clause.push(Solver::signed(self.rows[row as usize], !value));
                clause.push(Solver::signed(output, value));
                solver.add(clause.drain(..));
            }
        }
    }

    /// A literal that, when true, makes the rule take both values. It is enough to look for a true
    /// row where all signed bits are set, and for a false row where none is.
    pub fn varying(&self, solver: &mut Solver) -> Lit {
        let mut some_row_is_true = Vec::new();
        let mut some_row_is_false = Vec::new();
        for row in subsets(self.shape.all() & !self.shape.signed) {
            some_row_is_true.push(self.rows[(row | self.shape.signed) as usize]);
            some_row_is_false.push(!self.rows[row as usize]);
        }
        let varies = solver.implying(some_row_is_true);
        some_row_is_false.push(!varies);
        solver.add(some_row_is_false);
        varies
    }

    /// For each row, the literal which says that it is as in `function`.
    pub fn agreement(&self, function: &Function) -> impl Iterator<Item = Lit> {
        self.rows.iter().enumerate().map(|(row, &literal)| {
            Solver::signed(literal, self.shape.value(function, row as Point))
        })
    }

    /// A literal that, when true, makes switching this regulator on have at least this effect.
    pub fn having_effect(&self, solver: &mut Solver, bit: usize, effect: Effect) -> Lit {
        let has_effect = solver.fresh();
        for (is_needed, value) in [(effect.raises, true), (effect.lowers, false)] {
            if !is_needed {
                continue;
            }
            let value_with_bit = value != has(self.shape.inhibitors, bit);
            let mut clause = vec![!has_effect];
            for (low, high) in self.neighbours(bit) {
                let shows_it = solver.implying([Solver::signed(self.rows[high], value_with_bit)]);
                solver.add([!shows_it, Solver::signed(self.rows[low], !value_with_bit)]);
                clause.push(shows_it);
            }
            solver.add(clause);
        }
        has_effect
    }

    /// A literal that, when true, lets setting this bit have no effect but the one allowed.
    pub fn limiting_effect(&self, solver: &mut Solver, bit: usize, allowed: Effect) -> Lit {
        let is_limited = solver.fresh();
        for (low, high) in self.neighbours(bit) {
            if !allowed.lowers {
                solver.add([!is_limited, !self.rows[low], self.rows[high]]);
            }
            if !allowed.raises {
                solver.add([!is_limited, !self.rows[high], self.rows[low]]);
            }
        }
        is_limited
    }
}
