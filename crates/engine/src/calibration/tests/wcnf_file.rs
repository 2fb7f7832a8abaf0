//! The WCNF file, read back and solved without the rest of calibration.

use std::collections::BTreeMap;

use super::random::problems;
use crate::budget::Budget;
use crate::calibration::{calibrate, wcnf};
use crate::sat::{Lit, MaxSat, Solver};

#[test]
fn the_wcnf_file_has_the_same_optimum() {
    for problem in problems(60) {
        let text = wcnf(&problem, &Budget::unlimited()).unwrap().text;
        let Ok(found) = calibrate(&problem, &Budget::unlimited()) else {
            assert_eq!(least_weight(&text), None);
            continue;
        };
        let mut expected = 0;
        for (weight, count) in level_weights(&text).into_iter().zip(found.bound) {
            expected += weight * count as u64;
        }
        assert_eq!(least_weight(&text), Some(expected));
    }
}

fn level_weights(text: &str) -> Vec<u64> {
    let mut lines = text.lines();
    let weights = lines.find_map(|line| line.strip_prefix("c weights "));
    let words = weights.unwrap().split(' ');
    words.map(|word| word.parse().unwrap()).collect()
}

/// The least weight of false soft clauses, if the hard ones can be met. Each soft clause must be
/// one literal, and each weight must outweigh all lower ones together.
fn least_weight(text: &str) -> Option<u64> {
    let mut solver = Solver::new(&Budget::unlimited());
    let mut variables = Vec::new();
    let mut soft: BTreeMap<u64, Vec<Lit>> = BTreeMap::new();
    for line in text.lines().filter(|line| !line.starts_with('c')) {
        let mut words = line.strip_suffix(" 0").unwrap().split(' ');
        let weight = words.next().unwrap();
        let mut clause = Vec::new();
        for word in words {
            let number: i32 = word.parse().unwrap();
            let variable = number.unsigned_abs() as usize;
            while variables.len() < variable {
                variables.push(solver.fresh());
            }
            clause.push(Solver::signed(variables[variable - 1], number > 0));
        }
        if weight == "h" {
            solver.add(clause);
        } else {
            let level = soft.entry(weight.parse().unwrap()).or_default();
            level.extend(clause);
        }
    }

    if !solver.solve(&[]).unwrap() {
        return None;
    }
    let mut total = 0;
    for (weight, level) in soft.into_iter().rev() {
        let mut search = MaxSat::new(level);
        let count = search.minimize(&mut solver, &[], |_| {}).unwrap()?;
        total += weight * count as u64;
        search.harden(&mut solver);
    }
    Some(total)
}
