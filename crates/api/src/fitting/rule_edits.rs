//! The edits that write fitted rules into a model.

use bnet_engine::logic::Sign;
use bnet_engine::network::NodeId;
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
