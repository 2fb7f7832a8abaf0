//! Seeded random formulas and functions, for tests.

use fastrand::Rng;

use super::{Formula, Function, Op};

pub fn random_formula(rng: &mut Rng, variables: u32, depth: u32) -> Formula {
    fn grow(rng: &mut Rng, variables: u32, depth: u32, ops: &mut Vec<Op>) {
        let operands = rng.u32(2..5);
        let at_least = rng.u32(0..=operands);
        let op = match if depth == 0 {
            rng.u32(0..8)
        } else {
            rng.u32(6..20)
        } {
            0 => Op::Const(rng.bool()),
            1..8 => Op::Var(rng.u32(..variables)),
            8..11 => Op::Not,
            11..15 => Op::And(operands),
            15..19 => Op::Or(operands),
            _ => Op::Count {
                operands,
                at_least,
                below: if rng.bool() {
                    at_least + 1
                } else {
                    operands + 1
                },
            },
        };
        (0..op.operands()).for_each(|_| grow(rng, variables, depth - 1, ops));
        ops.push(op);
    }
    let mut ops = Vec::new();
    grow(rng, variables, depth, &mut ops);
    Formula(ops)
}

pub fn random_function(rng: &mut Rng, arity: usize) -> Function {
    let bias = rng.f64();
    let table: Vec<bool> = (0..1 << arity).map(|_| rng.f64() < bias).collect();
    Function::from_table(arity, |row| table[row])
}
