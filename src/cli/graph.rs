//! `bnet graph`.

use std::io::Write;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use clap::{Subcommand, ValueEnum};
use serde_json::json;

use super::console::{Console, Timeout};
use super::{Failure, Outcome, interrupt, load};
use crate::ide::graph::{Colouring, Graph, Neighbourhood, READABLE_NODES};
use crate::render::dot::graphviz::{self, Format, GraphvizError};
use crate::render::dot::{Dot, Theme};
use bnet_engine::influence::MeanFieldError;

#[derive(Subcommand)]
pub enum Command {
    /// Draw the network: DOT, or SVG, PNG or PDF through Graphviz
    Graph(Arguments),
}

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    model: load::Model,
    /// A .dot, .gv, .svg, .png or .pdf file to write; without it, DOT goes to standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// What the nodes' colours show
    #[arg(
        long,
        alias = "color",
        value_name = "BY",
        default_value = "probability"
    )]
    colour: Colour,
    /// Draw on a dark background
    #[arg(long)]
    dark: bool,
    /// Draw only the neighbourhood of this node, unless the whole model fits --max-nodes
    #[arg(long, value_name = "NODE")]
    around: Option<String>,
    /// The most nodes in that neighbourhood
    #[arg(long, value_name = "N", requires = "around", default_value_t = NonZeroUsize::new(READABLE_NODES).expect("not 0"))]
    max_nodes: NonZeroUsize,
    #[command(flatten)]
    timeout: Timeout,
}

#[derive(Clone, Copy, ValueEnum)]
enum Colour {
    Probability,
    Entropy,
    None,
}

impl Command {
    pub fn run(self, console: &mut Console) -> Outcome {
        let Self::Graph(Arguments {
            model,
            output,
            colour,
            dark,
            around,
            max_nodes,
            timeout,
        }) = self;
        let format = output.as_deref().map(picture_format).transpose()?.flatten();
        let (project, pins) = model.load(console)?;
        console.plan_output(output.as_deref())?;
        let centre = around
            .map(|name| load::node(&project, &name, "--around"))
            .transpose()?;
        let budget = console.budget(timeout, "Drawing");
        let colouring = match colour {
            Colour::Probability => Colouring::Probability,
            Colour::Entropy => Colouring::Entropy,
            Colour::None => Colouring::None,
        };
        let estimate =
            colouring
                .estimate(&project, &pins, &budget)
                .map_err(|error| match error {
                    MeanFieldError::Interrupted(_) => Failure::OutOfTime,
                    _ => Failure::NoAnswer(format!(
                        "Cannot colour the nodes: {error}. `--colour none` needs no mean field."
                    )),
                })?;
        let part = centre.map(|centre| Neighbourhood {
            centre,
            max_nodes: max_nodes.get(),
        });
        let graph = Graph::new(&project, &pins, estimate.as_ref(), part);
        let dot = Dot {
            graph: &graph,
            colouring,
            theme: if dark { Theme::Dark } else { Theme::Light },
        }
        .to_string();
        match (&output, format) {
            (Some(path), Some(format)) => {
                console.save(path, graphviz::draw(&dot, format, &budget)?);
            }
            (Some(path), None) => {
                console.save(path, &dot);
            }
            (None, _) if !console.wants_json => console.write_all(dot.as_bytes())?,
            (None, _) => {}
        }
        if console.wants_json {
            console.json(
                json!({"dot": dot, "nodes": graph.nodes.len(), "edges": graph.edges.len()}),
            )?;
        }
        Ok(())
    }
}

/// `None` for DOT itself.
fn picture_format(path: &Path) -> Outcome<Option<Format>> {
    match path
        .extension()
        .unwrap_or_default()
        .to_ascii_lowercase()
        .to_str()
    {
        Some("dot" | "gv") => Ok(None),
        Some("svg") => Ok(Some(Format::Svg)),
        Some("png") => Ok(Some(Format::Png)),
        Some("pdf") => Ok(Some(Format::Pdf)),
        _ => Err(Failure::Usage(format!(
            "{} must end in .dot, .gv, .svg, .png or .pdf.",
            path.display()
        ))),
    }
}

impl From<GraphvizError> for Failure {
    fn from(error: GraphvizError) -> Self {
        match error {
            GraphvizError::Interrupted(_) => Self::OutOfTime,
            // Ctrl-C at a terminal reaches `dot` too.
            _ if interrupt::was_interrupted() => Self::OutOfTime,
            GraphvizError::Missing => {
                Self::Usage(format!("{error} A .dot file can be written without it."))
            }
            _ => Self::Usage(error.to_string()),
        }
    }
}
