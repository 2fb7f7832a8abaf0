//! The network as a Graphviz graph: arrows activate, bars inhibit, and circles act with unknown sign.

pub mod graphviz;

use std::fmt::{self, Display, Formatter};

use serde::Deserialize;

use crate::ide::graph::{Colouring, Graph, Node};
use bnet_engine::influence::binary_entropy;
use bnet_engine::logic::Sign;
use bnet_engine::network::Edge;

/// Past this many edges, layers take minutes to arrange, so springs place the nodes instead.
const MOST_LAYERED_EDGES: usize = 600;
/// Past this many edges, the search for fewer crossings is cut short.
const MOST_POLISHED_EDGES: usize = 200;
/// Around a node with more edges, layers run from left to right: names stack better than they line up.
const HUB_EDGES: usize = 10;

/// Displays as DOT.
pub struct Dot<'a> {
    pub graph: &'a Graph<'a>,
    pub colouring: Colouring,
    pub theme: Theme,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Theme {
    #[default]
    Light,
    Dark,
}

/// Blue against amber survives every common colour blindness, and `ink` is readable on every fill.
struct Palette {
    paper: Colour,
    ink: Colour,
    line: Colour,
    inhibition: Colour,
    neutral: Colour,
    off: Colour,
    on: Colour,
    uncertain: Colour,
}

const LIGHT: Palette = Palette {
    paper: Colour(0xffffff),
    ink: Colour(0x1b1f24),
    line: Colour(0x606a75),
    inhibition: Colour(0xc4380f),
    neutral: Colour(0xf1f2f4),
    off: Colour(0x7db8e8),
    on: Colour(0xf9b64b),
    uncertain: Colour(0xbd9ce8),
};

const DARK: Palette = Palette {
    paper: Colour(0x1f1f1f),
    ink: Colour(0xf2f4f6),
    line: Colour(0x9ba4ae),
    inhibition: Colour(0xff8a6b),
    neutral: Colour(0x383b40),
    off: Colour(0x1766ad),
    on: Colour(0xa35f00),
    uncertain: Colour(0x744ab5),
};

impl Display for Dot<'_> {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let Palette {
            paper,
            ink,
            line,
            neutral,
            ..
        } = self.palette();
        writeln!(out, "digraph network {{")?;
        writeln!(
            out,
            "  graph [bgcolor={paper}, pad=0.15, nodesep=0.3, ranksep=0.35, tooltip=\" \"]"
        )?;
        let Graph { edges, centre, .. } = self.graph;
        let spokes = edges
            .iter()
            .filter(|edge| [Some(edge.source), Some(edge.target)].contains(centre))
            .count();
        match edges.len() {
            0..=MOST_POLISHED_EDGES if spokes <= HUB_EDGES => {}
            0..=MOST_POLISHED_EDGES => {
                writeln!(out, "  graph [rankdir=LR, nodesep=0.15, ranksep=0.45]")?
            }
            edges if edges <= MOST_LAYERED_EDGES => {
                writeln!(out, "  graph [rankdir=LR, ranksep=0.8, nslimit=5]")?
            }
            _ => writeln!(
                out,
                "  graph [layout=sfdp, overlap=false, outputorder=edgesfirst]"
            )?,
        }
        writeln!(
            out,
            "  graph [fontname=Helvetica, fontsize=9, fontcolor={line}]"
        )?;
        writeln!(
            out,
            "  node [fontname=Helvetica, fontsize=12, fontcolor={ink}, color={line}, fillcolor={neutral}]"
        )?;
        writeln!(
            out,
            "  node [shape=box, style=\"filled,rounded\", width=0.6, height=0.32, margin=\"0.13,0.04\"]"
        )?;
        writeln!(out, "  edge [color={line}, arrowsize=0.7, penwidth=1.1]")?;
        self.legend(out)?;
        self.graph
            .nodes
            .iter()
            .try_for_each(|node| self.node(out, node))?;
        self.graph
            .edges
            .iter()
            .try_for_each(|edge| self.edge(out, edge))?;
        writeln!(out, "}}")
    }
}

impl Dot<'_> {
    fn palette(&self) -> &'static Palette {
        match self.theme {
            Theme::Light => &LIGHT,
            Theme::Dark => &DARK,
        }
    }

    /// The fill for a probability or an entropy, whichever colours the nodes.
    fn shade(&self, value: f64) -> Colour {
        let palette = self.palette();
        match self.colouring {
            Colouring::Probability if value < 0.5 => {
                palette.neutral.mixed(palette.off, 1.0 - 2.0 * value)
            }
            Colouring::Probability => palette.neutral.mixed(palette.on, 2.0 * value - 1.0),
            Colouring::Entropy => palette.neutral.mixed(palette.uncertain, value),
            Colouring::None => palette.neutral,
        }
    }

    fn legend(&self, out: &mut Formatter) -> fmt::Result {
        let (title, step) = match (self.colouring, self.graph.step) {
            (Colouring::Probability, Some(step)) => ("Probability of being on", step),
            (Colouring::Entropy, Some(step)) => ("Entropy in bits", step),
            _ => return Ok(()),
        };
        write!(
            out,
            "  label=<<table border=\"0\" cellspacing=\"0\"><tr><td colspan=\"5\" height=\"12\"></td></tr>"
        )?;
        write!(
            out,
            "<tr><td colspan=\"5\" align=\"left\">{title} at step {step}</td></tr><tr>"
        )?;
        for value in [0.0, 0.25, 0.5, 0.75, 1.0] {
            let (fill, ink) = (self.shade(value), self.palette().ink);
            write!(
                out,
                "<td width=\"32\" bgcolor={fill}><font color={ink}>{value}</font></td>"
            )?;
        }
        writeln!(out, "</tr></table>>")
    }

    fn node(&self, out: &mut Formatter, node: &Node) -> fmt::Result {
        let project = self.graph.project;
        let name = project.network.name(node.id);
        let (mut label, mut tooltip) = (name.to_owned(), name.to_owned());
        write!(out, "  {} [", Quoted(name))?;
        if project.is_input(node.id) {
            write!(out, "style=filled, ")?;
            tooltip += ", an input";
        } else if project.is_uncalibrated(node.id) && self.graph.has_rules {
            write!(out, "style=\"filled,rounded,dashed\", ")?;
            tooltip += ", uncalibrated";
        }
        if let Some(probability) = node.probability {
            let entropy = binary_entropy(probability);
            let value = if self.colouring == Colouring::Entropy {
                entropy
            } else {
                probability
            };
            write!(out, "fillcolor={}, ", self.shade(value))?;
            if node.pin.is_none() {
                tooltip +=
                    &format!(": on with probability {probability:.2}, entropy {entropy:.2} bits");
            }
        }
        if let Some(value) = node.pin.map(u8::from) {
            write!(out, "penwidth=2.5, color={}, ", self.palette().ink)?;
            label += &format!(" = {value}");
            tooltip += &format!(": pinned to {value}");
        }
        if node.hidden_neighbours > 0 {
            label += &format!(" (+{})", node.hidden_neighbours);
        }
        if label != name {
            write!(out, "label={}, ", Quoted(&label))?;
        }
        writeln!(out, "tooltip={}]", Quoted(&tooltip))
    }

    fn edge(&self, out: &mut Formatter, edge: &Edge) -> fmt::Result {
        let project = self.graph.project;
        let [source, target] = [edge.source, edge.target].map(|node| project.network.name(node));
        write!(out, "  {} -> {} [", Quoted(source), Quoted(target))?;
        let (head, verb) = match edge.sign {
            Sign::Activates => (String::new(), "activates"),
            Sign::Inhibits => (
                format!(
                    "arrowhead=tee, arrowsize=0.9, color={}, ",
                    self.palette().inhibition
                ),
                "inhibits",
            ),
            Sign::Unknown => ("arrowhead=odot, ".to_owned(), "regulates"),
        };
        let is_in_rule = !project.is_uncalibrated(edge.target)
            && project
                .network
                .rule(edge.target)
                .regulators
                .contains(&edge.source);
        let style = if is_in_rule || !self.graph.has_rules {
            ""
        } else {
            "style=dashed, "
        };
        writeln!(
            out,
            "{head}{style}tooltip={}]",
            Quoted(&format!("{source} {verb} {target}"))
        )
    }
}

/// Displays as a quoted `#rrggbb`.
#[derive(Clone, Copy)]
struct Colour(u32);

impl Colour {
    fn mixed(self, other: Colour, share: f64) -> Colour {
        let (from, to) = (
            self.0.to_be_bytes().map(f64::from),
            other.0.to_be_bytes().map(f64::from),
        );
        Colour(u32::from_be_bytes(std::array::from_fn(|at| {
            (from[at] + share * (to[at] - from[at])).round() as u8
        })))
    }
}

impl Display for Colour {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        write!(out, "\"#{:06x}\"", self.0)
    }
}

/// Text in which Graphviz finds no keyword, escape sequence or entity.
struct Quoted<'a>(&'a str);

impl Display for Quoted<'_> {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        write!(
            out,
            "\"{}\"",
            self.0
                .replace('\\', r"\\")
                .replace('"', "\\\"")
                .replace('&', "&amp;")
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_cannot_leave_its_quotes() {
        assert_eq!(
            Quoted(r#"a\" [URL="x"] &lt; \N"#).to_string(),
            r#""a\\\" [URL=\"x\"] &amp;lt; \\N""#
        );
    }
}
