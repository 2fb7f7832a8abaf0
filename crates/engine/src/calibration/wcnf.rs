//! The problem as a file for any MaxSAT solver, in the WCNF format of the 2022 MaxSAT Evaluation.

use std::fmt::Write;

use num_bigint::BigUint;

use super::encoding::{Encoding, Mode};
use super::{Failure, Problem};
use crate::budget::Budget;
use crate::sat::Lit;

/// Each level weighs one more than everything below it. Comments give the weights and the truth tables' variables.
///
/// Hubs and `all`, `no` and count checks get their clauses only as solutions break them. A problem with any is
/// therefore solved first, and the file holds the clauses that its optimum rests on.
pub fn wcnf(problem: &Problem, budget: &Budget) -> Result<String, Failure> {
    let mut encoding = Encoding::new(problem, Mode::Recorded, budget)?;
    encoding.tabulate();
    let objective = encoding.objective();
    let mut text = String::from(
        "c Calibration of a Boolean network. Each level of the cost outweighs all later ones.\n",
    );
    if !encoding.is_complete() {
        super::search::learn_clauses(&mut encoding)?;
        text.push_str(
            "c Hubs and checks have only the clauses that are needed to prove the optimal cost.\n",
        );
    }
    let mut weights = Vec::new();
    objective.iter().rev().fold(BigUint::ZERO, |below, level| {
        let weight = &below + 1u32;
        weights.insert(0, weight.clone());
        below + weight * level.len()
    });
    let list = |literals: &[Lit]| {
        literals
            .iter()
            .map(|literal| format!("{} ", literal.to_ipasir()))
            .collect::<String>()
    };
    let mut line =
        |line: std::fmt::Arguments| writeln!(text, "{line}").expect("writing to a string");
    line(format_args!(
        "c weights {}",
        weights
            .iter()
            .map(BigUint::to_string)
            .collect::<Vec<_>>()
            .join(" ")
    ));
    line(format_args!(
        "c table NODE (REGULATORS): a variable for each row; the first regulator is a row's lowest bit"
    ));
    for (rule, table) in encoding
        .rules
        .iter()
        .filter_map(|rule| Some((rule, rule.table()?)))
    {
        let name = |node| problem.network.name(node);
        let regulators: Vec<&str> = rule
            .unknown
            .regulators
            .iter()
            .map(|&(node, _)| name(node))
            .collect();
        let rows: Vec<Lit> = (0..table.rows.len())
            .map(|row| table.rows[row ^ rule.shape.inhibitors as usize])
            .collect();
        line(format_args!(
            "c table {} ({}): {}",
            name(rule.unknown.node),
            regulators.join(" "),
            list(&rows).trim_end()
        ));
    }
    for clause in encoding.solver.transcript() {
        line(format_args!("h {}0", list(clause)));
    }
    for (level, weight) in objective.iter().zip(&weights) {
        level
            .iter()
            .for_each(|literal| line(format_args!("{weight} {} 0", literal.to_ipasir())));
    }
    Ok(text)
}
