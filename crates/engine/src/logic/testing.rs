//! Seeded random formulas and functions, for tests.

use fastrand::Rng;

use super::formula::{Formula, Op};
use super::function::Function;

/// A formula over so many variables, with operators nested at most `depth` deep.
pub fn random_formula(rng: &mut Rng, variables: u32, depth: u32) -> Formula {
    let mut ops = Vec::new();
    append_random_subformula(rng, variables, depth, &mut ops);
    Formula(ops)
}

fn append_random_subformula(rng: &mut Rng, variables: u32, depth: u32, ops: &mut Vec<Op>) {
    let operands = rng.u32(2..5);
    let at_least = rng.u32(0..=operands);
    // Below 8 are the steps without operands. They are rare until the depth is used up.
    let kinds = if depth == 0 { 0..8 } else { 6..20 };
    let op = match rng.u32(kinds) {
        0 => Op::Const(rng.bool()),
        1..8 => Op::Var(rng.u32(..variables)),
        8..11 => Op::Not,
        11..15 => Op::And(operands),
        15..19 => Op::Or(operands),
        _ => {
            let at_most = if rng.bool() { at_least } else { operands };
            Op::Count {
                operands,
                at_least,
                below: at_most + 1,
            }
        }
    };
    for _ in 0..op.operands() {
        append_random_subformula(rng, variables, depth - 1, ops);
    }
    ops.push(op);
}

/// A random truth table. The share of true rows is random too, so that some tables are simple.
pub fn random_function(rng: &mut Rng, arity: usize) -> Function {
    let bias = rng.f64();
    let table: Vec<bool> = (0..1 << arity).map(|_| rng.f64() < bias).collect();
    Function::from_table(arity, |row| table[row])
}
