use fastrand::Rng;

use super::testing::{random_formula, random_function};
use super::*;

fn functions() -> impl Iterator<Item = Function> {
    let mut rng = Rng::with_seed(1);
    (0..600).map(move |case| match case % 2 {
        0 => random_function(&mut rng, case % 7),
        _ => random_formula(&mut rng, 6, 3).compile().unwrap().function,
    })
}

fn at(function: &Function, row: usize) -> bool {
    function.evaluate(|variable| row >> variable & 1 == 1)
}

#[test]
fn compiling_and_flattening_keep_the_truth_table() {
    let mut rng = Rng::with_seed(2);
    for _ in 0..500 {
        let formula = random_formula(&mut rng, 6, 4);
        let Compiled { function, order } = formula.compile().unwrap();
        for row in 0..64 {
            let value = |variable: usize| row >> variable & 1 == 1;
            assert_eq!(
                function.evaluate(|level| value(order[level])),
                formula.evaluate(value)
            );
            assert_eq!(formula.flattened().evaluate(value), formula.evaluate(value));
        }
        assert_eq!(
            function,
            Function::from_table(order.len(), |row| at(&function, row))
        );
    }
}

#[test]
fn partial_evaluation_agrees_with_all_completions() {
    let mut rng = Rng::with_seed(3);
    for function in functions() {
        let (known, values) = (rng.usize(..64), rng.usize(..64));
        let value =
            |variable: usize| (known >> variable & 1 == 1).then_some(values >> variable & 1 == 1);
        let results: Vec<bool> = (0..64)
            .map(|row| at(&function, row & !known | values & known))
            .collect();
        let expected = results
            .iter()
            .all(|&result| result == results[0])
            .then_some(results[0]);
        assert_eq!(function.evaluate_partial(value), expected);
        assert_eq!(
            function.restricted(value),
            Function::from_table(function.arity(), |row| results[row])
        );
    }
}

#[test]
fn effects_and_witnesses_agree_with_the_table() {
    for function in functions() {
        for (variable, effect) in function.effects().into_iter().enumerate() {
            let bit = 1 << variable;
            for (raises, found) in [(true, effect.raises), (false, effect.lowers)] {
                let moves = |row: usize| {
                    at(&function, row | bit) == raises && at(&function, row & !bit) != raises
                };
                assert_eq!(found, (0..64).any(moves));
                let witness = function.witness(variable, raises);
                assert_eq!(witness.is_some(), found);
                if let Some(values) = witness {
                    let matches = |row: &usize| {
                        values
                            .iter()
                            .all(|&(other, on)| (row >> other & 1 == 1) == on)
                    };
                    assert!((0..64).filter(matches).all(moves));
                }
            }
        }
    }
}

#[test]
fn short_formulas_and_polynomials_keep_the_truth_table() {
    for function in functions() {
        let (formula, polynomial) = (
            function.short_formula().unwrap(),
            function.zhegalkin(64).unwrap(),
        );
        assert_eq!(polynomial.total, polynomial.terms.len() as u128);
        assert!(polynomial.terms.is_sorted_by_key(Vec::len));
        for row in 0..64 {
            let value = |variable: usize| row >> variable & 1 == 1;
            assert_eq!(formula.evaluate(value), at(&function, row));
            let true_terms = polynomial
                .terms
                .iter()
                .filter(|term| term.iter().all(|&variable| value(variable)));
            assert_eq!(true_terms.count() % 2 == 1, at(&function, row));
        }
    }
}

#[test]
fn a_function_that_needs_each_variable_once_is_written_so() {
    let name = |variable: usize| ["A", "B", "C", "D", "E"][variable];
    let function = Function::from_table(5, |row| (row & 3 != 0 && row & 12 != 4) || row & 16 == 0);
    assert_eq!(
        function.short_formula().unwrap().text(name),
        "((A | B) & (!C | D)) | !E"
    );
    assert_eq!(
        Function::from_table(2, |row| row != 0)
            .zhegalkin(2)
            .unwrap()
            .text(name),
        "A ⊕ B ⊕ … (1 more)"
    );
}

#[test]
fn a_bad_first_order_is_replaced() {
    let mut ops: Vec<Op> = (0..40).map(Op::Var).chain([Op::Or(40)]).collect();
    ops.extend((0..40).flat_map(|pair| [Op::Var(pair), Op::Var(40 + pair), Op::And(2)]));
    ops.extend([Op::Or(40), Op::And(2)]);
    assert_eq!(
        Formula(ops).compile().unwrap().function.vertices().len(),
        82
    );
}

#[test]
fn the_widest_rule_fits_on_a_thread_stack() {
    let width = crate::limits::REGULATORS as u32;
    let formula = Formula(
        (0..width)
            .map(Op::Var)
            .chain([Op::Or(width), Op::Not])
            .collect(),
    );
    let function = formula.compile().unwrap().function;
    assert!(
        function
            .effects()
            .iter()
            .all(|effect| effect.sign() == Sign::Inhibits)
    );
    assert_eq!(
        function.short_formula().unwrap().variables().count(),
        width as usize
    );
    assert_eq!(
        function.zhegalkin(3).unwrap().terms,
        [vec![], vec![0], vec![1]]
    );
}
