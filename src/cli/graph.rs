//! `bnet graph`.

use std::io::Write;
use std::num::NonZeroUsize;
use std::path::PathBuf;

use bnet_api::fates::RunOptions;
use bnet_api::page::Page;
use bnet_api::pictures::network::{Colouring, NetworkQuestion, PictureFormat, Theme};
use bnet_api::{Error, defaults};
use clap::{Subcommand, ValueEnum};

use super::console::{Console, Timeout};
use super::embedded::Kept;
use super::failure::CommandResult;
use super::load::ModelFlags;
use super::start::StartFlags;

const DEFAULT_MAX_NODES: NonZeroUsize = NonZeroUsize::new(defaults::READABLE_NODES).unwrap();

#[derive(Subcommand)]
pub enum Command {
    /// Draw the network: DOT, or SVG, PNG or PDF through Graphviz
    Graph(Arguments),
}

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    model: ModelFlags,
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
    #[command(flatten)]
    start: StartFlags,
    /// Colour by the runs at this time; a node takes about 1 to flip [default: the long run]
    #[arg(long, value_name = "T")]
    time: Option<f64>,
    /// Draw on a dark background
    #[arg(long)]
    dark: bool,
    /// Draw only the neighbourhood of this node, unless the whole model fits --max-nodes
    #[arg(long, value_name = "NODE")]
    around: Option<String>,
    /// The most nodes in that neighbourhood
    #[arg(long, value_name = "N", requires = "around", default_value_t = DEFAULT_MAX_NODES)]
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
    pub fn run(self, console: &mut Console) -> CommandResult {
        // Graphviz must end with this command.
        crate::cli::interrupt::listen();
        let Self::Graph(arguments) = self;
        arguments.run(console)
    }
}

impl Arguments {
    fn run(self, console: &mut Console) -> CommandResult {
        let output = self.output.as_deref();
        let format = output.map_or(Ok(PictureFormat::Dot), PictureFormat::of)?;
        let model = self.model.open(console)?;
        console.plan_output(output)?;
        let budget = console.budget(self.timeout, "Drawing");
        let answer = model.draw_network(&self.question(), &budget)?;
        let content = answer
            .value
            .render(format, &budget)
            .map_err(|error| Error::from(error).with_caveats(&answer.caveats))?;

        if console.is_embedded() {
            if let Some(path) = output {
                console.save(path, content);
            }
            let kept = Kept::new(answer, |_| Page::new()).with_slow_picture(|answer, budget| {
                let svg = answer.value.render(PictureFormat::Svg, budget)?;
                Ok(String::from_utf8_lossy(&svg).into_owned())
            });
            return console.keep(kept);
        }
        console.caveats(&answer.caveats);
        if let Some(path) = output {
            console.save(path, content);
        } else if !console.wants_json {
            console.write_all(&content)?;
        }
        if console.wants_json {
            console.json(&answer)?;
        }
        Ok(())
    }

    fn question(&self) -> NetworkQuestion {
        NetworkQuestion {
            pin: self.model.pin.clone(),
            start: self.start.options(),
            runs: RunOptions {
                time: self.time,
                ..RunOptions::default()
            },
            colouring: match self.colour {
                Colour::Probability => Colouring::Probability,
                Colour::Entropy => Colouring::Entropy,
                Colour::None => Colouring::None,
            },
            theme: if self.dark { Theme::Dark } else { Theme::Light },
            around: self.around.clone(),
            max_nodes: Some(self.max_nodes.get()),
            ..NetworkQuestion::default()
        }
    }
}
