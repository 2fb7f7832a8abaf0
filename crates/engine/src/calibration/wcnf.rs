//! The problem as a file for any MaxSAT solver, in the WCNF format of the 2022 MaxSAT Evaluation.

use num_bigint::BigUint;

use super::encoding::{Encoding, Mode};
use super::levels::{Levels, Restriction};
use super::problem::{Failure, Problem};
use crate::budget::Budget;
use crate::sat::Lit;

pub struct Wcnf {
    /// Its comments give the weights of the levels and the variables of the truth tables.
    pub text: String,
    /// Whether every solution of the file is a solution of the problem.
    pub is_exact: bool,
}

/// The file for a problem.
///
/// Hubs and most checks get their clauses only as solutions break them. A problem with any is
/// therefore solved first, and the file holds the clauses that its optimum rests on. Such a file
/// has the right optimal cost, but a solution of it may fail a check; [`Wcnf::is_exact`] says so.
pub fn wcnf(problem: &Problem, budget: &Budget) -> Result<Wcnf, Failure> {
    let mut encoding = Encoding::new(problem, Mode::Recorded, budget)?;
    encoding.tabulate();
    let objective = encoding.objective();
    let mut text = String::from(
        "c Calibration of a Boolean network. Each level of the cost outweighs all later ones.\n",
    );
    let is_exact = encoding.is_complete();
    if !is_exact {
        // The restriction is temporary, so no clause that this adds excludes a true solution.
        Levels::new(objective.clone()).minimize(&mut encoding, Restriction::Temporary)?;
        encoding.ensure_nothing_was_skipped()?;
        text += "c Hubs and checks have only the clauses that are needed to prove the optimal cost.\n\
            c A solution of this file may fail a check, or give a hub no function.\n";
    }

    let weights = level_weights(&objective);
    let weight_texts: Vec<String> = weights.iter().map(BigUint::to_string).collect();
    text += &format!("c weights {}\n", weight_texts.join(" "));
    text += &table_comments(&encoding);
    for clause in encoding.solver.transcript() {
        text += &format!("h {}0\n", numbers(clause));
    }
    for (level, weight) in objective.iter().zip(&weight_texts) {
        for literal in level {
            text += &format!("{weight} {} 0\n", literal.to_ipasir());
        }
    }
    Ok(Wcnf { text, is_exact })
}

/// Each level weighs one more than all later levels together.
fn level_weights(objective: &[Vec<Lit>]) -> Vec<BigUint> {
    let mut weights = Vec::new();
    let mut later_levels = BigUint::ZERO;
    for level in objective.iter().rev() {
        let weight = &later_levels + 1u32;
        later_levels += &weight * level.len();
        weights.push(weight);
    }
    weights.reverse();
    weights
}

/// The comment lines that say which variable stands for which row of which truth table.
fn table_comments(encoding: &Encoding) -> String {
    let network = &encoding.problem.network;
    let mut text = String::from(
        "c table NODE (REGULATORS): a variable for each row; \
        the first regulator is a row's lowest bit\n",
    );
    for rule in &encoding.rules {
        let Some(table) = rule.table() else {
            continue;
        };
        let mut regulators = Vec::new();
        for &(node, _) in &rule.unknown.regulators {
            regulators.push(network.name(node));
        }
        // The table is indexed with its inhibitors negated, which the file undoes.
        let mut rows = Vec::new();
        for row in 0..table.rows.len() {
            rows.push(table.rows[row ^ rule.shape.inhibitors as usize]);
        }
        text += &format!(
            "c table {} ({}): {}\n",
            network.name(rule.unknown.node),
            regulators.join(" "),
            numbers(&rows).trim_end()
        );
    }
    text
}

/// The literals as numbers, each followed by a space.
fn numbers(literals: &[Lit]) -> String {
    let mut text = String::new();
    for literal in literals {
        text += &literal.to_ipasir().to_string();
        text.push(' ');
    }
    text
}
