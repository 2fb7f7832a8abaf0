//! Links the picture of a network with the text beside it.

use bnet_engine::network::NodeId;
use bnet_model::project::{Document, Project};
use bnet_model::text::Span;

use super::navigation::name_at;

/// The node that a cursor means: the name under it, or else the one whose rule it is in.
pub fn node_at(document: &Document, project: &Project, offset: usize) -> Option<NodeId> {
    if let Some((name, _)) = name_at(document, offset) {
        return project.network.find(name);
    }
    let line = document.project()?.source.lines.line_of(offset);
    project.node_at(line, project.rule_on(line)?.target?)
}

/// Where a click on a node leads: to its rule, or else to its first mention.
pub fn definition(document: &Document, project: &Project, name: &str) -> Option<Span> {
    if let Document::Sif(_, sif) = document {
        return sif.nodes.get(name).copied();
    }
    Some(project.node(project.network.find(name)?).definition)
}
