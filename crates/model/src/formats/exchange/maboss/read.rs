//! From a `.bnd` file and its `.cfg` file to a model.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::config::{self, Config};
use super::expression::Step;
use super::network::{self, Declarations};
use super::rule::{Refusal, Scope};
use crate::formats::exchange::FileErrors;
use crate::formats::exchange::bnet::number_text;
use crate::formats::exchange::codes::{AMBIGUOUS_MODEL, BAD_MABOSS, UNSUPPORTED_MODEL};
use crate::formats::exchange::model::{ExchangeModel, ExchangeNode};
use crate::formats::exchange::rules::too_large;
use crate::formats::spellings::report_collisions;
use crate::text::{Diagnostic, Source, Span, names, quoted};
use bnet_engine::logic::Op;

/// Where MaBoSS stops unless it is told otherwise.
const DEFAULT_MAX_TIME: f64 = 1000.0;

pub fn read(
    source: &Arc<Source>,
    config_source: Option<&Arc<Source>>,
) -> Result<ExchangeModel, Vec<FileErrors>> {
    for file in [Some(source), config_source].into_iter().flatten() {
        if let Some(error) = file.not_text() {
            return Err(FileErrors::only_in(file, vec![error]));
        }
    }
    let in_network = |errors| FileErrors::only_in(source, errors);
    let declarations = network::parse(&source.text).map_err(in_network)?;
    let mut config = None;
    if let Some(file) = config_source {
        let parsed = config::parse(&file.text, &declarations);
        config = Some(parsed.map_err(|errors| FileErrors::only_in(file, errors))?);
    }
    let errors = unknown_names(&source.text, &declarations, config.as_ref());
    if !errors.is_empty() {
        return Err(in_network(errors));
    }

    let no_config = Config::default();
    let scope = Scope {
        declarations: &declarations,
        parameters: &config.as_ref().unwrap_or(&no_config).parameters,
    };
    let mut model = ExchangeModel {
        notes: declarations.notes.clone(),
        nodes: read_nodes(&source.text, scope).map_err(in_network)?,
        warnings: miscased_attributes(&source.text, &declarations),
        ..ExchangeModel::default()
    };
    match &config {
        Some(config) => apply_config(&mut model, config),
        None => model.add_loss(
            "There is no .cfg file of the same name, so every node starts at random; `--config` \
             names another.",
        ),
    }
    Ok(model)
}

/// An error at the first use of each node, parameter and attribute that does not exist.
fn unknown_names(
    text: &str,
    declarations: &Declarations,
    config: Option<&Config>,
) -> Vec<Diagnostic> {
    let mut errors = Vec::new();
    let mut reported = FxHashSet::default();
    for declaration in declarations.by_name.values() {
        for &step in declaration.attributes.values().flatten() {
            // Without a .cfg file, one error stands for all parameters.
            let (name, key, problem) = match (step, config) {
                (Step::Name(name), _) if !declarations.by_name.contains_key(name) => {
                    (name, name, "is not declared as a node")
                }
                (Step::Alias(name), _) if !declaration.attributes.contains_key(name) => {
                    (name, name, "is no attribute of this node")
                }
                (Step::Parameter(name), Some(config)) if !config.parameters.contains_key(name) => {
                    (name, name, "has no value in the .cfg file")
                }
                (Step::Parameter(name), None) => (
                    name,
                    "$",
                    "has no value, since there is no .cfg file of the same name; `--config` \
                     names another",
                ),
                _ => continue,
            };
            if reported.insert(key) {
                let message = format!("{} {problem}.", quoted(name));
                errors.push(BAD_MABOSS.at(Span::within(text, name), message));
            }
        }
    }
    errors
}

/// To MaBoSS, `Logic` or `RATE_UP` is a local definition like any other, which seldom is meant.
fn miscased_attributes(text: &str, declarations: &Declarations) -> Vec<Diagnostic> {
    let mut warnings = Vec::new();
    for declaration in declarations.by_name.values() {
        for &name in declaration.attributes.keys() {
            for proper_name in ["logic", "rate_up", "rate_down"] {
                if name != proper_name && name.eq_ignore_ascii_case(proper_name) {
                    let message = format!(
                        "`{name}` is not taken for `{proper_name}`, since MaBoSS knows that in \
                         lower case only."
                    );
                    warnings.push(AMBIGUOUS_MODEL.at(Span::within(text, name), message));
                }
            }
        }
    }
    warnings
}

fn read_nodes(text: &str, scope: Scope) -> Result<Vec<ExchangeNode>, Vec<Diagnostic>> {
    let by_name = &scope.declarations.by_name;
    let mut errors = Vec::new();
    report_collisions(text, by_name.keys().copied(), &mut errors);
    let mut nodes = Vec::with_capacity(by_name.len());
    for (index, (spelling, declaration)) in by_name.iter().enumerate() {
        let span = declaration.span;
        let name = names::legalised(spelling).into_owned();
        let mut node = ExchangeNode::named(name, spelling);
        node.span = Some(span);
        node.notes.extend(declaration.notes.iter().cloned());
        match scope.behaviour(index) {
            // A node that only copies itself is an input, and an input has no rule.
            Ok(behaviour) if behaviour.rule.0 == [Op::Var(index as u32)] => {}
            Ok(behaviour) => {
                node.rule = Some(behaviour.rule);
                node.rate = behaviour.rate;
            }
            Err(refusal) => errors.push(describe(refusal, spelling, span)),
        }
        nodes.push(node);
    }
    if !errors.is_empty() {
        return Err(errors);
    }
    Ok(nodes)
}

fn describe(refusal: Refusal, node: &str, span: Span) -> Diagnostic {
    let name = quoted(node);
    match refusal {
        Refusal::TooLarge => too_large(span, node),
        Refusal::Circular(attribute) => {
            let attribute = quoted(attribute);
            let message = format!("The attribute {attribute} of {name} depends on itself.");
            BAD_MABOSS.at(span, message)
        }
        Refusal::NoRate { attribute, value } => {
            let value = number_text(value);
            let message = format!(
                "The `{attribute}` of {name} can be {value}, but a rate is finite and not negative."
            );
            BAD_MABOSS.at(span, message)
        }
        Refusal::Varies {
            attribute,
            first,
            second,
        } => {
            let (first, second) = (number_text(first), number_text(second));
            let message = format!(
                "The `{attribute}` of {name} is {first} in some states and {second} in others. A \
                 node can have only one rate up and one down, besides 0."
            );
            UNSUPPORTED_MODEL.at(span, message)
        }
    }
}

fn apply_config(model: &mut ExchangeModel, config: &Config) {
    for (index, node) in model.nodes.iter_mut().enumerate() {
        node.initial = config.initial.get(&index).copied();
        if !config.internal.contains(&index) {
            model.outputs.push(index);
        }
    }
    model.mention_started_inputs();
    let time = number_text(config.max_time.unwrap_or(DEFAULT_MAX_TIME));
    model.notes.push(format!("MaBoSS's max_time: {time}"));
    model.add_loss(format!(
        "MaBoSS stops at time {time}, whereas fates are about the long run; `--time {time}` asks \
         for the same moment."
    ));
}
