//! The variables of one unknown rule, and the places where it is used.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::hub::{Coefficients, separate_clashes};
use super::table::Table;
use crate::calibration::partial::{Partial, Point, Shape, has, point_of};
use crate::calibration::{Failure, MAX_REGULATORS, Options, Unknown};
use crate::logic::{Effect, Function, TooLarge};
use crate::sat::{Assignment, Lit, Solver};

/// One literal for each bit of a point.
type Inputs = SmallVec<[Lit; 4]>;

/// One evaluation of a rule.
pub struct Use {
    pub inputs: Inputs,
    pub output: Lit,
}

impl Use {
    pub fn point(&self, solution: &Assignment) -> Point {
        point_of(self.inputs.iter().map(|&input| solution.value(input)))
    }
}

pub struct Variables<'a> {
    pub unknown: &'a Unknown,
    pub shape: Shape,
    form: Form,
    uses: Vec<Use>,
    outputs: FxHashMap<Inputs, Lit>,
    is_hub: bool,
    /// The pairs of uses that have been given clauses.
    pairs: usize,
    /// When true, the rule is not constant.
    pub varies: Lit,
    /// When true, the rule is the written one. Made by [`Self::unchanged`].
    unchanged: Option<Lit>,
}

enum Form {
    Table(Table),
    Pairs,
    Polynomial(Coefficients),
}

impl<'a> Variables<'a> {
    pub fn new(
        solver: &mut Solver,
        unknown: &'a Unknown,
        options: &Options,
    ) -> Result<Self, Failure> {
        let (arity, too_many) = (
            unknown.regulators.len(),
            Failure::TooManyRegulators(unknown.node),
        );
        if arity > MAX_REGULATORS {
            return Err(too_many);
        }
        let (shape, is_hub) = (Shape::of(unknown), arity > options.table_regulators);
        let form = match options.max_degree.filter(|&degree| degree < arity) {
            None if arity > options.table_regulators / 2 => Form::Pairs,
            _ if !is_hub => Form::Table(Table::new(solver, shape, options.max_degree)),
            Some(degree) => {
                Form::Polynomial(Coefficients::new(solver, arity, degree).map_err(|_| too_many)?)
            }
            None => Form::Pairs,
        };
        let (uses, outputs) = Default::default();
        let mut rule = Self {
            unknown,
            shape,
            form,
            uses,
            outputs,
            is_hub,
            pairs: 0,
            varies: Solver::TRUE,
            unchanged: None,
        };
        rule.varies = match rule.table() {
            Some(table) => table.varying(solver),
            None => {
                let [top, bottom] = [true, false].map(|value| {
                    let input = |bit| {
                        if has(shape.signed, bit) {
                            Solver::constant(value)
                        } else {
                            solver.fresh()
                        }
                    };
                    let inputs = (0..arity).map(input).collect();
                    rule.at(solver, inputs, None)
                });
                solver.choose(top, !bottom, !Solver::TRUE)
            }
        };
        Ok(rule)
    }

    pub fn table(&self) -> Option<&Table> {
        if let Form::Table(table) = &self.form {
            Some(table)
        } else {
            None
        }
    }

    /// Gives the rule a table, unless it is a hub. A large table costs more than the few clashes that most rules
    /// cause without one, so it is put off until they grow many, or until something asks about its rows.
    pub fn tabulate(&mut self, solver: &mut Solver) {
        if let (Form::Pairs, false) = (&self.form, self.is_hub) {
            let table = Table::new(solver, self.shape, None);
            self.uses
                .iter()
                .for_each(|used| table.connect(solver, &used.inputs, used.output));
            self.form = Form::Table(table);
        }
    }

    /// The table, if the solution has values for it.
    pub fn table_in(&self, solution: &Assignment) -> Option<&Table> {
        self.table().filter(|table| solution.knows(table.rows[0]))
    }

    /// Whether the clauses so far allow only true functions, so that [`Self::refine`] has nothing to do.
    pub fn is_complete(&self) -> bool {
        self.table().is_some()
    }

    /// A literal equal to the rule's value in a state. It is `wish` where that saves a variable.
    pub fn apply(&mut self, solver: &mut Solver, state: &[Lit], wish: Option<Lit>) -> Lit {
        let regulators = self.unknown.regulators.iter().enumerate();
        let inputs = regulators
            .map(|(bit, (node, _))| self.oriented(bit, state[node.index()]))
            .collect();
        self.at(solver, inputs, wish)
    }

    /// Turns a regulator's literal into its bit's, or back.
    fn oriented(&self, bit: usize, literal: Lit) -> Lit {
        Solver::signed(literal, !has(self.shape.inhibitors, bit))
    }

    fn at(&mut self, solver: &mut Solver, inputs: Inputs, wish: Option<Lit>) -> Lit {
        if let Some(&output) = self.outputs.get(&inputs) {
            return output;
        }
        let output = match &self.form {
            Form::Table(table) => table.row_at(&inputs).unwrap_or_else(|| {
                let output = wish.unwrap_or_else(|| solver.fresh());
                table.connect(solver, &inputs, output);
                output
            }),
            Form::Pairs => wish.unwrap_or_else(|| solver.fresh()),
            Form::Polynomial(coefficients) => {
                coefficients.evaluate(solver, |bit| self.oriented(bit, inputs[bit]))
            }
        };
        self.outputs.insert(inputs.clone(), output);
        self.uses.push(Use { inputs, output });
        if let (Some(unchanged), Some(written), Form::Pairs) =
            (self.unchanged, &self.unknown.written, &self.form)
        {
            let agrees = self.agrees(solver, self.uses.len() - 1, written);
            solver.add([!unchanged, agrees]);
        }
        output
    }

    /// A literal that says whether a use has the output that `function` would give it.
    fn agrees(&self, solver: &mut Solver, index: usize, function: &Function) -> Lit {
        let Use { inputs, output } = &self.uses[index];
        let expected = solver.function(function, |bit| self.oriented(bit, inputs[bit]));
        !solver.xor(*output, expected)
    }

    /// The written rule, unless it acts against a sign.
    fn lawful_written(&self) -> Option<&'a Function> {
        self.unknown
            .written
            .as_ref()
            .filter(|written| self.shape.offender(written).is_none())
    }

    /// A literal that, when true, keeps the written rule.
    pub fn unchanged(&mut self, solver: &mut Solver) -> Lit {
        if self.lawful_written().is_none() {
            return !Solver::TRUE;
        }
        self.tabulate(solver);
        if let Some(unchanged) = self.unchanged {
            return unchanged;
        }
        let unchanged = solver.fresh();
        for agrees in self.nearness(solver) {
            solver.add([!unchanged, agrees]);
        }
        *self.unchanged.insert(unchanged)
    }

    /// Literals that count the rows, or for a hub the uses or coefficients, in which the rule is as written.
    pub fn nearness(&self, solver: &mut Solver) -> Vec<Lit> {
        let Some(written) = &self.unknown.written else {
            return Vec::new();
        };
        match &self.form {
            Form::Table(table) => table.agreement(written).collect(),
            Form::Pairs => (0..self.uses.len())
                .map(|index| self.agrees(solver, index, written))
                .collect(),
            Form::Polynomial(coefficients) => coefficients.agreement(written),
        }
    }

    /// Literals that count the regulators without a sign that still act only in the direction written.
    pub fn directions_kept(&self, solver: &mut Solver) -> Vec<Lit> {
        let (Some(written), Some(table)) = (&self.unknown.written, self.table()) else {
            return Vec::new();
        };
        let effects = written.effects().into_iter().enumerate();
        let directed = effects.filter(|&(bit, effect)| {
            !has(self.shape.signed, bit) && effect.raises != effect.lowers
        });
        directed
            .map(|(bit, effect)| table.confining(solver, bit, effect))
            .collect()
    }

    /// Literals that count the regulators that the rule ignores.
    pub fn ignored(&self, solver: &mut Solver) -> Vec<Lit> {
        let Some(table) = self.table() else {
            return Vec::new();
        };
        (0..self.shape.arity)
            .map(|bit| table.confining(solver, bit, Effect::default()))
            .collect()
    }

    /// Literals of which one can be true exactly when the rule is not `function`.
    pub fn differing(&mut self, solver: &mut Solver, function: &Function) -> Vec<Lit> {
        self.tabulate(solver);
        if let Some(table) = self.table() {
            return table.agreement(function).map(|agrees| !agrees).collect();
        }
        let somewhere = (0..self.shape.arity).map(|_| solver.fresh()).collect();
        self.at(solver, somewhere, None);
        vec![!self.agrees(solver, self.uses.len() - 1, function)]
    }

    /// The values that the solution's runs and checks rely on. Uses added since then are passed over.
    pub fn read(&self, solution: &Assignment) -> Partial {
        let known = self.uses.iter().filter(|used| {
            used.inputs
                .iter()
                .chain([&used.output])
                .all(|&at| solution.knows(at))
        });
        Partial::new(known.map(|used| (used.point(solution), solution.value(used.output))))
    }

    /// The rule in a solution that [`Self::refine`] accepts.
    pub fn function(&self, solution: &Assignment) -> Result<Function, TooLarge> {
        if let Some(table) = self.table_in(solution) {
            return Ok(self.shape.function(&solution.values(&table.rows)));
        }
        match (&self.form, self.lawful_written()) {
            (Form::Polynomial(terms), _) => terms.function(self.shape.arity, solution),
            (_, Some(written)) => self.read(solution).patch(self.shape, written),
            (_, None) => self.read(solution).simplest(self.shape),
        }
    }

    /// Adds clauses against a solution in which a hub is no lawful function. Returns whether it had to.
    pub fn refine(&mut self, solver: &mut Solver, solution: &Assignment) -> Result<bool, TooLarge> {
        match self.form {
            Form::Table(_) => Ok(false),
            Form::Pairs => {
                let clashes = separate_clashes(solver, self.shape, &self.uses, solution);
                self.pairs += clashes;
                if !self.is_hub
                    && self.pairs * self.shape.arity > self.uses.len() << self.shape.arity
                {
                    self.tabulate(solver);
                }
                Ok(clashes > 0)
            }
            Form::Polynomial(_) => {
                let function = self.function(solution)?;
                let Some(bit) = self.shape.offender(&function) else {
                    return Ok(false);
                };
                let others = function
                    .witness(bit, has(self.shape.inhibitors, bit))
                    .expect("an effect has a witness");
                let point = others
                    .iter()
                    .fold(self.shape.inhibitors, |point, &(at, on)| {
                        point ^ Point::from(on) << at
                    });
                let [low, high] = [false, true].map(|value| {
                    let input =
                        |at| Solver::constant(if at == bit { value } else { has(point, at) });
                    self.at(solver, (0..self.shape.arity).map(input).collect(), None)
                });
                solver.add([!low, high]);
                Ok(true)
            }
        }
    }
}
