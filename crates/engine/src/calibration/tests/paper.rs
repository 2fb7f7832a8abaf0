//! The published encoding, as a second opinion: unknown Zhegalkin coefficients, chains of exclusive ors, and one
//! choice among whole successor states for each gap. It shares only the solver and its gates with the real one.

use crate::budget::Budget;
use crate::calibration::Problem;
use crate::logic::Function;
use crate::network::Pins;
use crate::sat::{Lit, Solver, Totalizer};

struct Paper<'a> {
    problem: &'a Problem,
    solver: Solver,
    coefficients: Vec<Vec<Lit>>,
}

/// The least cost and all networks that have it, for a problem with free starts, levels, and no signs or checks.
pub fn optima(problem: &Problem) -> Option<([usize; 4], Vec<Vec<Function>>)> {
    let mut solver = Solver::new(&Budget::unlimited());
    let terms = problem.unknowns.iter().map(|unknown| {
        (0..1 << unknown.regulators.len())
            .map(|_| solver.fresh())
            .collect()
    });
    let mut paper = Paper {
        problem,
        coefficients: terms.collect(),
        solver,
    };
    let mut broken: [Vec<Lit>; 4] = Default::default();
    for condition in &problem.conditions {
        let clamps = condition.clamps();
        let mut state = paper.state(&clamps);
        for (time, sample) in condition.samples.iter().enumerate() {
            if time > 0 {
                let next = paper.state(&clamps);
                paper.reaches(&state, &next, problem.options.max_steps, &clamps);
                state = next;
            }
            broken[condition.level(time)].extend(
                sample
                    .iter()
                    .map(|(node, &on)| Solver::signed(state[node.index()], !on)),
            );
        }
        if problem.options.max_period > 0 {
            paper.reaches(&state, &state, problem.options.max_period, &clamps);
        }
    }
    let Paper {
        mut solver,
        coefficients,
        ..
    } = paper;
    broken[3] = coefficients
        .iter()
        .map(|terms| !solver.implying(terms[1..].iter().copied()))
        .collect();
    if !solver.solve(&[]).unwrap() {
        return None;
    }
    let cost = broken.map(|level| {
        let mut totalizer = Totalizer::new(&level);
        let allows = |&count: &usize| {
            let bound = totalizer.at_most(&mut solver, count);
            solver.solve(&[bound]).unwrap()
        };
        let least = (0..=level.len()).find(allows).unwrap();
        let bound = totalizer.at_most(&mut solver, least);
        solver.add([bound]);
        least
    });
    let mut networks = Vec::new();
    while solver.solve(&[]).unwrap() {
        let solution = solver.assignment();
        let function = |terms: &Vec<Lit>| {
            let value = |row: usize| {
                (0..terms.len())
                    .filter(|&term| term & row == term && solution.value(terms[term]))
                    .count()
                    % 2
                    == 1
            };
            Function::from_table(terms.len().ilog2() as usize, value)
        };
        networks.push(coefficients.iter().map(function).collect());
        solver.add(
            coefficients
                .iter()
                .flatten()
                .map(|&term| Solver::signed(term, !solution.value(term))),
        );
    }
    Some((cost, networks))
}

impl Paper<'_> {
    fn state(&mut self, clamps: &Pins) -> Vec<Lit> {
        self.problem
            .network
            .nodes()
            .map(|node| {
                clamps
                    .get(&node)
                    .map_or_else(|| self.solver.fresh(), |&on| Solver::constant(on))
            })
            .collect()
    }

    fn reaches(&mut self, from: &[Lit], to: &[Lit], updates: usize, clamps: &Pins) {
        let (mut state, mut choices) = (from.to_vec(), Vec::new());
        for _ in 0..updates {
            let mut next: Vec<Lit> = self
                .problem
                .network
                .rules()
                .iter()
                .map(|rule| self.solver.rule(rule, &state))
                .collect();
            for (unknown, terms) in self.problem.unknowns.iter().zip(&self.coefficients) {
                next[unknown.node.index()] =
                    terms
                        .iter()
                        .enumerate()
                        .fold(!Solver::TRUE, |sum, (term, &coefficient)| {
                            let factors = unknown
                                .regulators
                                .iter()
                                .enumerate()
                                .filter(|(bit, _)| term >> bit & 1 == 1);
                            let product = factors.fold(coefficient, |rest, (_, (node, _))| {
                                self.solver.choose(state[node.index()], rest, !Solver::TRUE)
                            });
                            self.solver.xor(sum, product)
                        });
            }
            clamps
                .iter()
                .for_each(|(node, &on)| next[node.index()] = Solver::constant(on));
            let chosen = self.solver.fresh();
            next.iter()
                .zip(to)
                .for_each(|(&next, &to)| self.solver.equal_if(chosen, next, to));
            choices.push(chosen);
            state = next;
        }
        self.solver.add(choices);
    }
}
