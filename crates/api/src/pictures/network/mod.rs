//! The picture of a network: what it shows, its DOT text, and Graphviz to lay that out.

mod dot;
mod graph;
mod graphviz;
mod neighbourhood;
mod palette;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use bnet_engine::budget::Budget;
use serde::{Serialize, Serializer};

use crate::fates::{ChancesQuestion, RunOptions};
use crate::influence::Probabilities;
use crate::model::Setup;
use crate::{Answer, Error, Model, StartOptions, defaults};
use dot::Dot;
use graph::Graph;
pub use graphviz::{GraphvizError, PictureFormat};
use neighbourhood::Neighbourhood;
pub use palette::{Colouring, Theme};

#[derive(Clone, Debug, Default)]
pub struct NetworkQuestion {
    /// Lists such as `A=1,B=0`.
    pub pin: Vec<String>,
    /// The start of the runs behind the colours.
    pub start: StartOptions,
    pub runs: RunOptions,
    /// What those runs give, if the caller has made them already.
    pub probabilities: Option<Arc<Probabilities>>,
    pub colouring: Colouring,
    pub theme: Theme,
    /// Draw only the neighbourhood of this node, unless the whole model fits `max_nodes`.
    pub around: Option<String>,
    pub max_nodes: Option<usize>,
    pub without_colours: WithoutColours,
}

/// What to do when the colours cannot be computed, as for a model with errors.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum WithoutColours {
    #[default]
    Refuse,
    /// The edges are worth seeing anyway. The summary says why the colours are missing.
    Draw,
}

#[derive(Clone, Debug, Serialize)]
pub struct NetworkPicture {
    pub dot: String,
    /// The nodes that are shown, in the model's order. The JSON has their number.
    #[serde(serialize_with = "count")]
    pub nodes: Vec<String>,
    pub edges: usize,
    /// Such as `11 nodes, 11 edges`, or `12 of 321 nodes, around Ras`.
    #[serde(skip)]
    pub summary: String,
}

fn count<S: Serializer>(names: &[String], serializer: S) -> Result<S::Ok, S::Error> {
    names.len().serialize(serializer)
}

impl Model {
    pub fn draw_network(
        &self,
        question: &NetworkQuestion,
        budget: &Budget,
    ) -> Result<Answer<NetworkPicture>, Error> {
        let may_lack_colours = question.without_colours == WithoutColours::Draw;
        let Setup { pins, mut caveats } = if may_lack_colours {
            self.setup_despite_errors(&question.pin)?
        } else {
            self.setup(&question.pin)?
        };
        let neighbourhood = self.neighbourhood(question)?;

        let mut probabilities = None;
        let mut remark = String::new();
        if self.project().has_errors() {
            // Broken rules would give wrong colours.
            remark = "; the model has errors".to_owned();
        } else if question.colouring != Colouring::None && graph::has_rules(self.project()) {
            probabilities = question.probabilities.clone();
            if probabilities.is_none() {
                let answer = self.node_probabilities(&question.chances(), budget)?;
                caveats = answer.caveats;
                probabilities = Some(Arc::new(answer.value));
            }
            if probabilities.take_if(|found| !found.has_runs()).is_some() {
                if !may_lack_colours {
                    return Err(Error::out_of_time().with_caveats(&caveats));
                }
                remark = "; no colours: time ran out".to_owned();
            }
        }

        let graph = Graph::new(
            self.project(),
            &pins,
            probabilities.as_deref(),
            neighbourhood,
        );
        let dot = Dot {
            graph: &graph,
            colouring: question.colouring,
            palette: question.theme.palette(),
        };
        let picture = NetworkPicture {
            dot: dot.to_string(),
            nodes: self.names_of(graph.nodes.iter().map(|node| node.id)),
            edges: graph.edges.len(),
            summary: graph.summary() + &remark,
        };
        Ok(Answer::whole(picture, caveats))
    }

    fn neighbourhood(&self, question: &NetworkQuestion) -> Result<Option<Neighbourhood>, Error> {
        let Some(name) = &question.around else {
            return Ok(None);
        };
        Ok(Some(Neighbourhood {
            centre: self.node(name, "--around")?,
            max_nodes: question.max_nodes.unwrap_or(defaults::READABLE_NODES),
        }))
    }
}

impl NetworkQuestion {
    fn chances(&self) -> ChancesQuestion {
        ChancesQuestion {
            pin: self.pin.clone(),
            start: self.start.clone(),
            runs: self.runs,
        }
    }
}

impl NetworkPicture {
    /// The content of a file. Every format but DOT needs Graphviz.
    pub fn render(&self, format: PictureFormat, budget: &Budget) -> Result<Vec<u8>, GraphvizError> {
        graphviz::render(&self.dot, format, budget)
    }
}
