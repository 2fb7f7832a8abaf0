//! The `bnet/graph` request: the picture of a model's or a SIF's network.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use tower_lsp_server::jsonrpc::Result;
use tower_lsp_server::ls_types::{Position, Range, TextDocumentIdentifier};

use super::server::{Context, Server};
use crate::ide::graph::{self, Colouring, Graph, Neighbourhood, READABLE_NODES};
use crate::render::dot::{Dot, Theme};
use bnet_engine::network::NodeId;
use bnet_model::project::{Document, Memory, Project};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct NetworkViewParams {
    text_document: TextDocumentIdentifier,
    position: Option<Position>,
    /// The node to stay with while the position names none.
    around: Option<String>,
    max_nodes: Option<usize>,
    #[serde(default)]
    colouring: Colouring,
    #[serde(default)]
    theme: Theme,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct NetworkView {
    dot: String,
    summary: String,
    nodes: Vec<ClickableNode>,
    focus: Option<String>,
    has_errors: bool,
}

#[derive(Serialize)]
struct ClickableNode {
    name: String,
    /// Where a click on the node leads.
    range: Range,
}

impl Server {
    pub async fn network_view(&self, params: NetworkViewParams) -> Result<Option<NetworkView>> {
        let uri = params.text_document.uri.clone();
        self.answer(&uri, move |context| draw(context, &params))
            .await
    }
}

fn draw(context: &Context, params: &NetworkViewParams) -> Option<NetworkView> {
    let project = project_to_draw(context.document)?;
    let network = &project.network;
    let focus = node_in_focus(context, &project, params);
    let centre = focus.or(network.nodes().next());
    let max_nodes = params.max_nodes.unwrap_or(READABLE_NODES);
    let neighbourhood = centre.map(|centre| Neighbourhood { centre, max_nodes });

    // Broken rules would give wrong colours. The edges are worth seeing without colours too.
    let colouring = params.colouring;
    let has_errors = project.has_errors();
    let mut estimate = None;
    let mut remark = String::new();
    if has_errors {
        remark = "; the model has errors".to_owned();
    } else {
        match colouring.estimate(&project, &project.pins, context.budget) {
            Ok(found) => estimate = found,
            Err(error) => remark = format!("; no colours: {error}"),
        }
    }

    let graph = Graph::new(&project, &project.pins, estimate.as_ref(), neighbourhood);
    let mut nodes = Vec::new();
    for node in &graph.nodes {
        nodes.push(ClickableNode {
            name: network.name(node.id).to_owned(),
            range: context.range(graph::definition(context.document, &project, node.id)),
        });
    }
    let dot = Dot {
        graph: &graph,
        colouring,
        theme: params.theme,
    };
    Some(NetworkView {
        dot: dot.to_string(),
        summary: graph.summary() + &remark,
        nodes,
        focus: focus.map(|node| network.name(node).to_owned()),
        has_errors,
    })
}

/// A SIF is drawn as a model that names it and has no rules.
fn project_to_draw(document: &Document) -> Option<Arc<Project>> {
    match document {
        Document::Model(project) => Some(project.clone()),
        Document::Sif(source, _) => {
            let files = Memory(vec![source.clone()]);
            Some(Project::from_sif(&source.path, &files).into())
        }
        Document::Midas(..) => None,
    }
}

fn node_in_focus(
    context: &Context,
    project: &Project,
    params: &NetworkViewParams,
) -> Option<NodeId> {
    if let Some(position) = params.position
        && let Some(node) = graph::node_at(context.document, project, context.offset(position))
    {
        return Some(node);
    }
    project.network.find(params.around.as_ref()?)
}
