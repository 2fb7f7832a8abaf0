//! Fitted functions as the text of rules.

use bnet_engine::calibration::Unknown;
use bnet_engine::logic::Function;
use bnet_engine::network::{Edge, Network, NodeId};
use bnet_model::project::Project;
use bnet_model::text::listed;

use super::refusal::Refusal;

const POLYNOMIAL_TERMS: usize = 8;
const LISTED_COMBINATIONS: usize = 4;
const MAX_COMBINATIONS: usize = 1024;

/// Whether a table of rules has a column for their Zhegalkin polynomials. JSON always has them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Polynomials {
    #[default]
    Hidden,
    Shown,
}

/// A function of an unknown's regulators. The written function keeps the user's own text.
pub fn expression(
    project: &Project,
    unknown: &Unknown,
    function: &Function,
) -> Result<String, Refusal> {
    if unknown.written.as_ref() == Some(function) {
        return Ok(written_expression(project, unknown.node).to_owned());
    }
    formula(&project.network, unknown, function)
}

/// A short formula for a function of an unknown's regulators.
pub fn formula(
    network: &Network,
    unknown: &Unknown,
    function: &Function,
) -> Result<String, Refusal> {
    let Ok(formula) = function.short_formula() else {
        let name = network.name(unknown.node);
        return Err(Refusal::Impossible(format!(
            "The fitted rule of `{name}` is too long to write."
        )));
    };
    Ok(formula.text(|variable| regulator_name(network, unknown, variable)))
}

/// `A -> B`, as an edge line has it.
pub fn edge_text(network: &Network, edge: Edge) -> String {
    let (source, target) = (network.name(edge.source), network.name(edge.target));
    format!("{source} {} {target}", edge.sign.arrow())
}

/// A node without a rule keeps its value, so its expression is its name.
pub fn written_expression(project: &Project, node: NodeId) -> &str {
    if let Some(line) = project.node(node).rule_line
        && let Some(body) = project.body(node)
    {
        return body.span().of(project.source.line(line));
    }
    project.network.name(node)
}

/// The first terms of a fitted function's Zhegalkin polynomial.
pub fn polynomial(network: &Network, unknown: &Unknown, function: &Function) -> Option<String> {
    let polynomial = function.zhegalkin(POLYNOMIAL_TERMS).ok()?;
    Some(polynomial.text(|variable| regulator_name(network, unknown, variable)))
}

/// The input combinations at which `open` is true, as in `A=1 B=0, C=1`. A regulator that is left
/// out may have either value.
pub fn open_combinations(network: &Network, unknown: &Unknown, open: &Function) -> String {
    let Ok(cubes) = open.cover(true, MAX_COMBINATIONS) else {
        return "too many to list".to_owned();
    };
    let mut combinations = Vec::new();
    for cube in cubes.iter() {
        let mut values = Vec::new();
        for &(variable, is_on) in cube {
            let name = regulator_name(network, unknown, variable);
            values.push(format!("{name}={}", u8::from(is_on)));
        }
        if values.is_empty() {
            combinations.push("all".to_owned());
        } else {
            combinations.push(values.join(" "));
        }
    }
    listed(combinations, LISTED_COMBINATIONS)
}

fn regulator_name<'a>(network: &'a Network, unknown: &Unknown, variable: usize) -> &'a str {
    let (regulator, _sign) = unknown.regulators[variable];
    network.name(regulator)
}
