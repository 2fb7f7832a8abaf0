//! Rules as CellNOpt's SIF, in which a node is an OR over its gates and plain edges.

use super::model::{ExchangeModel, ExchangeNode};
use super::rules::compiled;
use super::sif::{SifWriter, Ungated, from_sif};
use crate::formats::sif::Sif;
use crate::text::{Diagnostic, Source, listed};
use bnet_engine::logic::{Cube, Formula, TooLarge};

/// A short rule can need any number of gates, as an exclusive or of many nodes does.
const MOST_GATES_OF_A_RULE: usize = 20_000;

/// Reads plain edges as CellNOptR does, even in a file without gates.
pub fn read(source: &Source) -> Result<ExchangeModel, Vec<Diagnostic>> {
    from_sif(source, &Sif::parse(source), Ungated::AnyEdge)
}

pub fn write(model: &ExchangeModel, losses: &mut Vec<String>) -> String {
    let mut too_large = Vec::new();
    let mut products_by_node = Vec::new();
    for node in &model.nodes {
        let products = node.rule.as_ref().map(products).transpose();
        if products.is_err() {
            too_large.push(&node.name);
        }
        products_by_node.push(products.unwrap_or_default());
    }

    // In a SIF without any gate we read an inhibitor as a veto. One gate of a single input changes
    // nothing for CellNOptR, and shows that the edges are alternatives.
    let mut all_products = products_by_node.iter().flatten().flatten();
    let mut needs_a_gate = all_products.all(|product| product.len() < 2);

    let mut writer = SifWriter::new(model, losses);
    let mut gates = GateNames::new(model);
    let mut constants = Vec::new();
    for (target, products) in products_by_node.iter().enumerate() {
        let node = &model.nodes[target];
        let Some(products) = products else {
            writer.add_edges(&node.regulators, target);
            continue;
        };
        if products.iter().all(Vec::is_empty) {
            constants.push(&node.name);
        }
        for product in products {
            match product[..] {
                [] => {}
                [(_, false)] if needs_a_gate && products.len() > 1 => {
                    needs_a_gate = false;
                    writer.add_gate(&gates.next_name(), product, target);
                }
                [literal] => writer.add_edge(literal, target),
                _ => writer.add_gate(&gates.next_name(), product, target),
            }
        }
    }

    if !too_large.is_empty() {
        losses.push(format!(
            "These rules would need too many gates, so only their edges are written: {}.",
            listed(too_large, 8)
        ));
    }
    if !constants.is_empty() {
        losses.push(format!(
            "SIF has no constants, so these nodes become inputs: {}.",
            listed(constants, 8)
        ));
    }
    add_other_losses(model, losses);
    writer.finish()
}

fn add_other_losses(model: &ExchangeModel, losses: &mut Vec<String>) {
    if let Some(names) = model.names_where(ExchangeNode::is_uncalibrated) {
        losses.push(format!(
            "These nodes have no rule yet, and become an OR over their edges: {names}."
        ));
    }
    let has_unused_edge = |node: &ExchangeNode| {
        node.rule.is_some() && node.regulators.iter().any(|edge| !edge.has_effect)
    };
    if let Some(names) = model.names_where(has_unused_edge) {
        losses.push(format!(
            "The edges that these rules do not use are dropped: {names}."
        ));
    }
    losses.push("SIF has no comments, starts or rates, so any are dropped.".to_owned());
}

/// The rule as an OR of these ANDs, each in the order of the nodes.
fn products(rule: &Formula) -> Result<Vec<Cube>, TooLarge> {
    let (function, nodes) = compiled(rule)?;
    let mut products = function.cover(true, MOST_GATES_OF_A_RULE)?;
    for product in &mut products {
        for (variable, _) in product.iter_mut() {
            *variable = nodes[*variable];
        }
        product.sort_unstable();
    }
    products.sort_unstable();
    Ok(products)
}

/// CellNOptR finds the inputs of `and1` by the end of a name, so it would take in those of a node
/// `Ligand1`. Such numbers are skipped.
struct GateNames<'a> {
    last_number: usize,
    skipped_numbers: Vec<&'a str>,
}

impl<'a> GateNames<'a> {
    fn new(model: &'a ExchangeModel) -> Self {
        let mut skipped_numbers = Vec::new();
        for node in &model.nodes {
            if let Some((_, ending)) = node.name.rsplit_once("and") {
                skipped_numbers.push(ending);
            }
        }
        Self {
            last_number: 0,
            skipped_numbers,
        }
    }

    fn next_name(&mut self) -> String {
        loop {
            self.last_number += 1;
            let number = self.last_number.to_string();
            if !self.skipped_numbers.contains(&number.as_str()) {
                return format!("and{number}");
            }
        }
    }
}
