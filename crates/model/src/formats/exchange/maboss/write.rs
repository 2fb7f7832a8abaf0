//! From a model to a `.bnd` file, which stands alone, and to its `.cfg` file.

use rustc_hash::FxHashSet;

use crate::formats::exchange::bnet::number_text;
use crate::formats::exchange::model::{ExchangeModel, ExchangeNode};
use crate::formats::exchange::notes::as_comments;
use crate::text::listed;

/// The first line of every `.cfg` file that we write.
pub const CONFIG_MARK: &str = "// Written by bnet.";

/// MaBoSS reads these as keywords, in any letter case.
const KEYWORDS: [&str; 6] = ["node", "not", "and", "or", "xor", "single_expression"];

/// A model has no horizon, so these are only something to start from.
const SETTINGS: &str = "max_time = 100;
time_tick = 1;
sample_count = 10000;
discrete_time = 0;
use_physrandgen = 0;
seed_pseudorandom = 1;
";

pub fn write(model: &ExchangeModel, losses: &mut Vec<String>) -> String {
    let names = names_that_are_no_keywords(model);
    let mut text = comments(&model.notes);
    let mut renamed = Vec::new();
    for (node, name) in model.nodes.iter().zip(&names) {
        if *name != node.name {
            renamed.push(format!("{} becomes {name}", node.name));
        }
        if !text.is_empty() {
            text.push('\n');
        }
        let logic = match &node.rule {
            Some(rule) => rule.text(|source| &names[source]),
            None => name.clone(),
        };
        let (up, down) = (number_text(node.rate.up), number_text(node.rate.down));
        text += &format!(
            "Node {name} {{\n{}  logic = {logic};\n  rate_up = @logic ? {up} : 0;\n  \
             rate_down = @logic ? 0 : {down};\n}}\n",
            comments(&node.notes)
        );
    }
    if !renamed.is_empty() {
        let renamed = listed(renamed, 8);
        losses.push(format!("MaBoSS reserves some names: {renamed}."));
    }
    if let Some(names) = model.names_where(ExchangeNode::is_uncalibrated) {
        losses.push(format!(
            "MaBoSS has no edges without a rule, so these nodes become inputs: {names}."
        ));
    }
    text
}

/// The default start, the outputs and the settings of a run.
pub fn write_config(model: &ExchangeModel) -> String {
    let names = names_that_are_no_keywords(model);
    let mut text = format!("{CONFIG_MARK}\n\n{SETTINGS}\n");
    for (node, name) in model.nodes.iter().zip(&names) {
        let on = node.initial.unwrap_or(0.5);
        let (off, on) = (number_text(1.0 - on), number_text(on));
        text += &format!("[{name}].istate = {off} [0], {on} [1];\n");
    }
    text.push('\n');
    let outputs: FxHashSet<&usize> = model.outputs.iter().collect();
    for (node, name) in names.iter().enumerate() {
        let is_internal = u8::from(!outputs.contains(&node));
        text += &format!("{name}.is_internal = {is_internal};\n");
    }
    text
}

fn comments(notes: &[String]) -> String {
    let mut text = String::new();
    for line in as_comments(notes).lines() {
        text += &line.replacen('#', "//", 1);
        text.push('\n');
    }
    text
}

fn names_that_are_no_keywords(model: &ExchangeModel) -> Vec<String> {
    let taken: FxHashSet<&str> = model.nodes.iter().map(|node| node.name.as_str()).collect();
    let mut names = Vec::new();
    for node in &model.nodes {
        let mut name = node.name.clone();
        if KEYWORDS.iter().any(|word| word.eq_ignore_ascii_case(&name)) {
            while taken.contains(name.as_str()) {
                name.push('_');
            }
        }
        names.push(name);
    }
    names
}
