//! The `bnet/graph` request: the network view of a model or SIF.

use serde::{Deserialize, Serialize};
use tower_lsp_server::jsonrpc::Result;
use tower_lsp_server::ls_types::{Position, Range, TextDocumentIdentifier};

use super::{Context, Server};
use crate::ide::graph::{self, Colouring, Graph, Neighbourhood, READABLE_NODES};
use crate::render::dot::{Dot, Theme};
use bnet_model::project::{Document, Memory, Project};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Params {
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
pub(super) struct View {
    dot: String,
    summary: String,
    nodes: Vec<Node>,
    focus: Option<String>,
    has_errors: bool,
}

#[derive(Serialize)]
struct Node {
    name: String,
    range: Range,
}

impl Server {
    pub(super) async fn graph(&self, params: Params) -> Result<Option<View>> {
        self.answer(&params.text_document.uri.clone(), move |context| {
            view(context, &params)
        })
        .await
    }
}

fn view(context: &Context, params: &Params) -> Option<View> {
    let &Params {
        position,
        colouring,
        theme,
        ..
    } = params;
    let project = match context.document {
        Document::Model(project) => project,
        Document::Sif(source, _) => {
            &Project::from_sif(&source.path, &Memory(vec![source.clone()])).into()
        }
        Document::Midas(..) => return None,
    };
    let (network, has_errors) = (&project.network, project.has_errors());
    let at_cursor = position
        .and_then(|position| graph::node_at(context.document, project, context.offset(position)));
    let focus = at_cursor.or_else(|| network.find(params.around.as_ref()?));
    let max_nodes = params.max_nodes.unwrap_or(READABLE_NODES);
    let part = focus
        .or(network.nodes().next())
        .map(|centre| Neighbourhood { centre, max_nodes });
    // Broken rules would give wrong colours. Without colours, or the time for them, the edges are still worth seeing.
    let estimate = if has_errors {
        Ok(None)
    } else {
        colouring.estimate(project, &project.pins, context.budget)
    };
    let graph = Graph::new(
        project,
        &project.pins,
        estimate.as_ref().ok().and_then(Option::as_ref),
        part,
    );
    let remark = match estimate {
        Err(error) => format!("; no colours: {error}"),
        Ok(_) if has_errors => "; the model has errors".to_owned(),
        Ok(_) => String::new(),
    };
    let node = |node: &graph::Node| Node {
        name: network.name(node.id).to_owned(),
        range: context.range(graph::definition(context.document, project, node.id)),
    };
    Some(View {
        dot: Dot {
            graph: &graph,
            colouring,
            theme,
        }
        .to_string(),
        summary: graph.summary() + &remark,
        nodes: graph.nodes.iter().map(node).collect(),
        focus: focus.map(|node| network.name(node).to_owned()),
        has_errors,
    })
}
