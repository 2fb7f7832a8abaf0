//! Gates and rules as clauses. A rule is encoded vertex by vertex, because a small decision diagram
//! can have millions of paths.

use rustsat::types::Lit;

use super::solver::Solver;
use crate::logic::Function;
use crate::network::Rule;

impl Solver {
    /// A literal equal to the function of `input(variable)`.
    pub fn function(&mut self, function: &Function, input: impl Fn(usize) -> Lit) -> Lit {
        function.fold([!Self::TRUE, Self::TRUE], |variable, low, high| {
            self.choose(input(variable), high, low)
        })
    }

    /// A literal equal to the rule's value in `state`, which has a literal for each node.
    pub fn rule(&mut self, rule: &Rule, state: &[Lit]) -> Lit {
        self.function(&rule.function, |variable| {
            state[rule.regulators[variable].index()]
        })
    }

    /// A literal equal to "if `test` then `then` else `otherwise`".
    pub fn choose(&mut self, test: Lit, then: Lit, otherwise: Lit) -> Lit {
        if let Some(known) = Self::as_constant(test) {
            return if known { then } else { otherwise };
        }
        if then == otherwise {
            return then;
        }
        if Self::as_constant(then).is_some() && Self::as_constant(otherwise).is_some() {
            return Self::signed(test, then == Self::TRUE);
        }
        let result = self.fresh();
        self.imply_from_choice(test, then, otherwise, result);
        self.imply_from_choice(test, !then, !otherwise, !result);
        result
    }

    /// Makes `result` true whenever the branch that `test` chooses is true.
    fn imply_from_choice(&mut self, test: Lit, then: Lit, otherwise: Lit, result: Lit) {
        // Where one branch is always true, the other implies the result whatever the test says.
        if otherwise == Self::TRUE {
            self.add([!then, result]);
        } else {
            self.add([!test, !then, result]);
        }
        if then == Self::TRUE {
            self.add([!otherwise, result]);
        } else {
            self.add([test, !otherwise, result]);
        }
    }

    /// A literal that is true when exactly one of the two is.
    pub fn xor(&mut self, left: Lit, right: Lit) -> Lit {
        match Self::as_constant(right) {
            Some(value) => Self::signed(left, !value),
            None => self.choose(left, !right, right),
        }
    }

    /// A literal that, when true, makes the clause hold.
    pub fn implying(&mut self, clause: impl IntoIterator<Item = Lit>) -> Lit {
        let guard = self.fresh();
        self.add(clause.into_iter().chain([!guard]));
        guard
    }

    /// Makes two literals equal whenever `guard` is true.
    pub fn equal_if(&mut self, guard: Lit, left: Lit, right: Lit) {
        if left != right {
            self.add([!guard, !left, right]);
            self.add([!guard, left, !right]);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::budget::Budget;
    use crate::logic::testing::random_function;

    #[test]
    fn the_literal_has_the_function_s_value_and_no_other() {
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..100 {
            let function = random_function(&mut rng, 4);
            let mut solver = Solver::new(&Budget::unlimited());
            let inputs = [(); 4].map(|()| solver.fresh());
            let output = solver.function(&function, |variable| inputs[variable]);
            for row in 0..16 {
                let on = |variable: usize| (row >> variable) & 1 == 1;
                let mut assumed: Vec<Lit> = (0..4)
                    .map(|index| Solver::signed(inputs[index], on(index)))
                    .collect();
                assert_eq!(solver.solve(&assumed), Ok(true));
                assert_eq!(solver.value(output), function.evaluate(on));
                assumed.push(Solver::signed(output, !function.evaluate(on)));
                assert_eq!(solver.solve(&assumed), Ok(false));
                for literal in solver.core() {
                    assert!(assumed.contains(&literal));
                }
            }
        }
    }
}
