//! The network as a Graphviz graph: arrows activate, bars inhibit, and circles act with unknown
//! sign.

use std::fmt::{self, Display, Formatter};

use bnet_engine::influence::binary_entropy;
use bnet_engine::logic::Sign;
use bnet_engine::network::Edge;

use super::graph::{Graph, ShownNode};
use super::palette::{Colouring, Palette};

/// Past this many edges, layers take minutes to arrange, so springs place the nodes instead.
const MOST_LAYERED_EDGES: usize = 600;
/// Past this many nodes, layers are mostly empty space: 100 nodes take ten times the area that
/// springs need.
const MOST_LAYERED_NODES: usize = 60;
/// Past this many nodes, only the springs that are made for large graphs are quick enough.
const MOST_PLAIN_SPRING_NODES: usize = 400;
/// Past this many edges, the search for fewer crossings is cut short.
const MOST_POLISHED_EDGES: usize = 200;
/// Around a node with more edges, layers run from left to right, since names stack better than
/// they line up.
const HUB_EDGES: usize = 10;

/// Displays as DOT.
pub(super) struct Dot<'a> {
    pub graph: &'a Graph<'a>,
    pub colouring: Colouring,
    pub palette: &'a Palette,
}

impl Display for Dot<'_> {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        writeln!(out, "digraph network {{")?;
        self.write_style(out)?;
        self.write_legend(out)?;
        for node in &self.graph.nodes {
            self.write_node(out, node)?;
        }
        for edge in &self.graph.edges {
            self.write_edge(out, edge)?;
        }
        writeln!(out, "}}")
    }
}

impl Dot<'_> {
    fn write_style(&self, out: &mut Formatter) -> fmt::Result {
        let Palette {
            paper,
            ink,
            line,
            neutral,
            ..
        } = self.palette;
        writeln!(
            out,
            "  graph [bgcolor={paper}, pad=0.15, nodesep=0.3, ranksep=0.35, tooltip=\" \"]"
        )?;
        if let Some(layout) = self.layout() {
            writeln!(out, "  graph [{layout}]")?;
        }
        writeln!(
            out,
            "  graph [fontname=Helvetica, fontsize=9, fontcolor={line}]"
        )?;
        writeln!(
            out,
            "  node [fontname=Helvetica, fontsize=12, fontcolor={ink}, color={line}, \
            fillcolor={neutral}]"
        )?;
        writeln!(
            out,
            "  node [shape=box, style=\"filled,rounded\", width=0.6, height=0.32, \
            margin=\"0.13,0.04\"]"
        )?;
        writeln!(out, "  edge [color={line}, arrowsize=0.7, penwidth=1.1]")
    }

    /// The attributes for a graph that the default layout does not suit.
    fn layout(&self) -> Option<&'static str> {
        let edges = &self.graph.edges;
        let nodes = self.graph.nodes.len();
        if edges.len() > MOST_LAYERED_EDGES || nodes > MOST_PLAIN_SPRING_NODES {
            return Some("layout=sfdp, overlap=false, outputorder=edgesfirst");
        }
        if nodes > MOST_LAYERED_NODES {
            return Some("layout=neato, overlap=false, sep=\"+8\", outputorder=edgesfirst");
        }
        if edges.len() > MOST_POLISHED_EDGES {
            return Some("rankdir=LR, ranksep=0.8, nslimit=5");
        }
        let centre = self.graph.centre?;
        let edges_at_centre = edges
            .iter()
            .filter(|edge| edge.source == centre || edge.target == centre)
            .count();
        (edges_at_centre > HUB_EDGES).then_some("rankdir=LR, nodesep=0.15, ranksep=0.45")
    }

    fn write_legend(&self, out: &mut Formatter) -> fmt::Result {
        let Some(probabilities) = self.graph.probabilities else {
            return Ok(());
        };
        let title = match self.colouring {
            Colouring::Probability => "Probability of being on",
            Colouring::Entropy => "Entropy in bits",
            Colouring::None => return Ok(()),
        };
        let when = probabilities.when().unwrap_or_default();
        let method = probabilities.method().unwrap_or_default();
        write!(
            out,
            "  label=<<table border=\"0\" cellspacing=\"0\">\
            <tr><td colspan=\"5\" height=\"12\"></td></tr>\
            <tr><td colspan=\"5\" align=\"left\">{title} {when}</td></tr>\
            <tr><td colspan=\"5\" align=\"left\">{method}</td></tr><tr>"
        )?;
        let ink = self.palette.ink;
        for value in [0.0, 0.25, 0.5, 0.75, 1.0] {
            let fill = self.palette.fill(self.colouring, value);
            write!(
                out,
                "<td width=\"32\" bgcolor={fill}><font color={ink}>{value}</font></td>"
            )?;
        }
        writeln!(out, "</tr></table>>")
    }

    fn write_node(&self, out: &mut Formatter, node: &ShownNode) -> fmt::Result {
        let project = self.graph.project;
        let name = project.network.name(node.id);
        let mut label = name.to_owned();
        let mut tooltip = name.to_owned();
        write!(out, "  {} [", Quoted(name))?;
        if project.is_input(node.id) {
            write!(out, "style=filled, ")?;
            tooltip += ", an input";
        } else if project.is_uncalibrated(node.id) && self.graph.has_rules {
            write!(out, "style=\"filled,rounded,dashed\", ")?;
            tooltip += ", uncalibrated";
        }
        if let Some(probabilities) = self.graph.probabilities
            && let Some(probability) = probabilities.of(node.id)
        {
            let entropy = binary_entropy(probability);
            let value = match self.colouring {
                Colouring::Entropy => entropy,
                Colouring::Probability | Colouring::None => probability,
            };
            let fill = self.palette.fill(self.colouring, value);
            write!(out, "fillcolor={fill}, ")?;
            if node.pin.is_none() {
                tooltip += &match probabilities.certainty(node.id) {
                    Some(certainty) => format!(": {certainty}"),
                    None => {
                        let share = probabilities.share_with_error(node.id).unwrap_or_default();
                        format!(": on with probability {share}, entropy {entropy:.2} bits")
                    }
                };
            }
        }
        if let Some(value) = node.pin.map(u8::from) {
            write!(out, "penwidth=2.5, color={}, ", self.palette.ink)?;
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

    fn write_edge(&self, out: &mut Formatter, edge: &Edge) -> fmt::Result {
        let network = &self.graph.project.network;
        let (source, target) = (network.name(edge.source), network.name(edge.target));
        write!(out, "  {} -> {} [", Quoted(source), Quoted(target))?;
        let verb = match edge.sign {
            Sign::Activates => "activates",
            Sign::Inhibits => {
                let colour = self.palette.inhibition;
                write!(out, "arrowhead=tee, arrowsize=0.9, color={colour}, ")?;
                "inhibits"
            }
            Sign::Unknown => {
                write!(out, "arrowhead=odot, ")?;
                "regulates"
            }
        };
        if self.graph.has_rules && !self.is_in_rule(edge) {
            write!(out, "style=dashed, ")?;
        }
        let tooltip = format!("{source} {verb} {target}");
        writeln!(out, "tooltip={}]", Quoted(&tooltip))
    }

    /// Whether the target's rule names the source. Any other edge is only declared.
    fn is_in_rule(&self, edge: &Edge) -> bool {
        let project = self.graph.project;
        let regulators = &project.network.rule(edge.target).regulators;
        !project.is_uncalibrated(edge.target) && regulators.contains(&edge.source)
    }
}

/// Text in which Graphviz finds no keyword, escape sequence or entity.
struct Quoted<'a>(&'a str);

impl Display for Quoted<'_> {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let escaped = self
            .0
            .replace('\\', r"\\")
            .replace('"', "\\\"")
            .replace('&', "&amp;");
        write!(out, "\"{escaped}\"")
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
