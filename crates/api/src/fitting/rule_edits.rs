//! The edits that write fitted rules into a model.

use bnet_engine::checks::Claim;
use bnet_engine::logic::Sign;
use bnet_engine::network::{NodeId, NodeValues, Pins};
use bnet_model::project::Project;
use bnet_model::syntax::tokens;
use bnet_model::text::Edit;

/// Writes rules, and declares as an edge each regulator that only a replaced rule named.
///
/// Without that edge a later fit could not bring the regulator back, and a cross-validation would
/// inherit a choice that was made on all the data. The edge has no sign, because a name in a rule
/// puts no sign on a fit either.
pub fn write_fitted_rules(project: &Project, rules: Vec<(NodeId, String)>) -> Vec<Edit> {
    let network = &project.network;
    let mut edges = Vec::new();
    for (node, expression) in &rules {
        for regulator in dropped_regulators(project, *node, expression) {
            let (source, target) = (network.name(regulator), network.name(*node));
            edges.push(format!("#@ {source} {} {target}", Sign::Unknown.arrow()));
        }
    }
    let mut edits = project.write_rules(rules);
    if !edges.is_empty() {
        edits.push(project.append(edges));
    }
    edits
}

/// The regulators of the written rule that neither the new expression nor a declared edge names.
fn dropped_regulators(project: &Project, node: NodeId, expression: &str) -> Vec<NodeId> {
    let mut dropped = Vec::new();
    if project.body(node).is_none() {
        return dropped;
    }
    let declared = &project.node(node).declared;
    for &regulator in project.network.rule(node).regulators.iter() {
        let name = project.network.name(regulator);
        let is_declared = declared.iter().any(|edge| edge.source == regulator);
        if !is_declared && !tokens(expression).any(|token| token.span.of(expression) == name) {
            dropped.push(regulator);
        }
    }
    dropped
}

/// Gives fitted inputs their values on the `initial` line without a name, which must not name them
/// yet. `None` if there are no such inputs, or if their values could change the verdict of a check.
pub fn write_fitted_inputs(project: &Project, inputs: &NodeValues) -> Option<Edit> {
    if inputs.is_empty() || has_check_from_default_start(project) {
        return None;
    }
    let values = project.network.describe(inputs);
    let Some(initial) = project.initial(None) else {
        return Some(project.append([format!("#@ initial {values}")]));
    };
    let end = project.code_span(initial.line).range().end;
    Some(Edit::insert(end, format!(", {values}")))
}

/// Whether a check on a probability starts as the `initial` line without a name says.
fn has_check_from_default_start(project: &Project) -> bool {
    let values = project
        .initial(None)
        .map(|line| line.values.clone())
        .unwrap_or_default();
    let node_count = project.network.len();
    project.checks.iter().any(|line| {
        let Claim::Probability(claim) = &line.check.claim else {
            return false;
        };
        claim.start == values.probabilities(node_count, &Pins::new())
    })
}
