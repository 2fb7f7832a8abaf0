//! The published encoding, as a second opinion: unknown Zhegalkin coefficients, chains of exclusive
//! ors, and one choice among whole successor states for each gap. It shares only the solver and its
//! gates with the real one.

use crate::budget::Budget;
use crate::calibration::{Condition, Problem, Unknown};
use crate::logic::Function;
use crate::network::Pins;
use crate::sat::{Assignment, Lit, Solver, Totalizer};

struct PublishedEncoding<'a> {
    problem: &'a Problem,
    solver: Solver,
    /// By unknown and term. The bits of a term's number are the regulators in its product.
    coefficients: Vec<Vec<Lit>>,
    /// For each level of the cost, the literals that cost 1 when true.
    penalties: [Vec<Lit>; 4],
}

/// The least cost by level and all networks that have it, for a problem with free starts, levels,
/// and no signs or checks. Only the unknowns count as constant rules.
pub fn optima(problem: &Problem) -> Option<([usize; 4], Vec<Vec<Function>>)> {
    let mut encoding = PublishedEncoding::new(problem);
    if !encoding.solver.solve(&[]).unwrap() {
        return None;
    }
    let cost = [0, 1, 2, 3].map(|level| encoding.minimise(level));
    Some((cost, encoding.all_networks()))
}

impl<'a> PublishedEncoding<'a> {
    fn new(problem: &'a Problem) -> Self {
        let mut solver = Solver::new(&Budget::unlimited());
        let mut coefficients = Vec::new();
        let mut is_constant = Vec::new();
        for unknown in &problem.unknowns {
            let count = 1 << unknown.regulators.len();
            let terms: Vec<Lit> = (0..count).map(|_| solver.fresh()).collect();
            is_constant.push(!solver.implying(terms[1..].iter().copied()));
            coefficients.push(terms);
        }
        let mut encoding = Self {
            problem,
            solver,
            coefficients,
            penalties: [Vec::new(), Vec::new(), Vec::new(), is_constant],
        };
        for condition in &problem.conditions {
            encoding.add_run(condition);
        }
        encoding
    }

    fn add_run(&mut self, condition: &Condition) {
        let options = self.problem.options;
        let clamps = condition.clamps();
        let mut state = self.fresh_state(&clamps);
        for (time, sample) in condition.samples.iter().enumerate() {
            if time > 0 {
                let next = self.fresh_state(&clamps);
                self.require_path(&state, &next, options.max_steps, &clamps);
                state = next;
            }
            for (node, &value) in sample {
                let is_missed = Solver::signed(state[node.index()], !value);
                self.penalties[condition.level(time)].push(is_missed);
            }
        }
        if options.max_period > 0 {
            self.require_path(&state, &state, options.max_period, &clamps);
        }
    }

    fn fresh_state(&mut self, clamps: &Pins) -> Vec<Lit> {
        let nodes = self.problem.network.nodes();
        let mut state: Vec<Lit> = nodes.map(|_| self.solver.fresh()).collect();
        clamp(&mut state, clamps);
        state
    }

    /// Makes one state lead to another in 1 to `updates` updates.
    fn require_path(&mut self, from: &[Lit], to: &[Lit], updates: usize, clamps: &Pins) {
        let mut state = from.to_vec();
        let mut choices = Vec::new();
        for _ in 0..updates {
            state = self.step(&state, clamps);
            let is_chosen = self.solver.fresh();
            for (&value, &wanted) in state.iter().zip(to) {
                self.solver.equal_if(is_chosen, value, wanted);
            }
            choices.push(is_chosen);
        }
        self.solver.add(choices);
    }

    fn step(&mut self, state: &[Lit], clamps: &Pins) -> Vec<Lit> {
        let mut next = Vec::new();
        for rule in self.problem.network.rules() {
            next.push(self.solver.rule(rule, state));
        }
        for (unknown, terms) in self.problem.unknowns.iter().zip(&self.coefficients) {
            next[unknown.node.index()] = polynomial_value(&mut self.solver, unknown, terms, state);
        }
        clamp(&mut next, clamps);
        next
    }

    /// Finds the least cost at one level by trying each in turn, and holds the solver to it.
    fn minimise(&mut self, level: usize) -> usize {
        let mut totalizer = Totalizer::new(&self.penalties[level]);
        let mut cost = 0;
        loop {
            let bound = totalizer.at_most(&mut self.solver, cost);
            if self.solver.solve(&[bound]).unwrap() {
                self.solver.add([bound]);
                return cost;
            }
            cost += 1;
        }
    }

    /// Lists the networks by forbidding the coefficients of each one found.
    fn all_networks(&mut self) -> Vec<Vec<Function>> {
        let mut networks = Vec::new();
        while self.solver.solve(&[]).unwrap() {
            let solution = self.solver.assignment();
            let mut functions = Vec::new();
            let mut some_term_differs = Vec::new();
            for terms in &self.coefficients {
                functions.push(function(terms, &solution));
                for &term in terms {
                    some_term_differs.push(Solver::signed(term, !solution.value(term)));
                }
            }
            networks.push(functions);
            self.solver.add(some_term_differs);
        }
        networks
    }
}

fn clamp(state: &mut [Lit], clamps: &Pins) {
    for (node, &value) in clamps {
        state[node.index()] = Solver::constant(value);
    }
}

/// A literal equal to the value of an unknown's polynomial in a state.
fn polynomial_value(solver: &mut Solver, unknown: &Unknown, terms: &[Lit], state: &[Lit]) -> Lit {
    let mut sum = Solver::constant(false);
    for (term, &coefficient) in terms.iter().enumerate() {
        let mut product = coefficient;
        for (bit, (regulator, _)) in unknown.regulators.iter().enumerate() {
            if term >> bit & 1 == 1 {
                product = solver.choose(state[regulator.index()], product, Solver::constant(false));
            }
        }
        sum = solver.xor(sum, product);
    }
    sum
}

/// The function with these coefficients: true where an odd number of its products are.
fn function(terms: &[Lit], solution: &Assignment) -> Function {
    Function::from_table(terms.len().ilog2() as usize, |row| {
        let is_true = |&term: &usize| term & row == term && solution.value(terms[term]);
        (0..terms.len()).filter(is_true).count() % 2 == 1
    })
}
