//! The edges of a graph. One is *active* from its threshold up to the next threshold between the
//! same two components.

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::components::Components;
use super::document::{Element, invalid, parse_level};
use crate::formats::exchange::codes::AMBIGUOUS_MODEL;
use crate::formats::exchange::xml;
use crate::text::Diagnostic;
use bnet_engine::logic::Sign;

pub struct Edge<'a> {
    pub element: Element<'a>,
    pub threshold: usize,
    pub sign: Sign,
}

/// Which edge into a component is meant.
#[derive(Clone, Copy)]
pub struct EdgeName {
    pub source: usize,
    pub threshold: usize,
}

/// The edges into one component.
#[derive(Default)]
pub struct Incoming<'a> {
    /// By the index of the source, in the order of their thresholds.
    pub by_source: IndexMap<usize, Vec<Edge<'a>>, FxBuildHasher>,
    by_id: FxHashMap<String, EdgeName>,
}

/// For each component, the edges into it.
pub fn read<'a>(
    graph: Element<'a>,
    components: &Components,
) -> Result<Vec<Incoming<'a>>, Vec<Diagnostic>> {
    let mut by_target: Vec<Incoming> = Vec::new();
    by_target.resize_with(components.by_id.len(), Incoming::default);
    let mut errors = Vec::new();
    for element in xml::children(graph, "edge") {
        if let Err(error) = read_edge(element, components, &mut by_target) {
            errors.push(error);
        }
    }
    if !errors.is_empty() {
        return Err(errors);
    }
    Ok(by_target)
}

/// An element is one edge, or several if it has `effects="1:positive 2:negative"`.
fn read_edge<'a>(
    element: Element<'a>,
    components: &Components,
    by_target: &mut [Incoming<'a>],
) -> Result<(), Diagnostic> {
    let source = components.named_by(element, "from")?;
    let incoming = &mut by_target[components.named_by(element, "to")?];
    let id = element.attribute("id").unwrap_or_default();
    let Some(effects) = element.attribute("effects") else {
        let threshold = element.attribute("minvalue").unwrap_or("1");
        let sign = element.attribute("sign").unwrap_or_default();
        return incoming.add(id.to_owned(), source, Edge::new(element, threshold, sign)?);
    };
    for effect in effects.split_whitespace() {
        let (threshold, sign) = effect.split_once(':').unwrap_or((effect, ""));
        let edge = Edge::new(element, threshold, sign)?;
        incoming.add(format!("{id}:{threshold}"), source, edge)?;
    }
    Ok(())
}

impl<'a> Edge<'a> {
    fn new(element: Element<'a>, threshold: &str, sign: &str) -> Result<Self, Diagnostic> {
        let threshold = parse_level(element, threshold)?;
        if threshold == 0 {
            return Err(invalid(element, "A threshold must be at least 1."));
        }
        let sign = match sign {
            "positive" => Sign::Activates,
            "negative" => Sign::Inhibits,
            _ => Sign::Unknown,
        };
        Ok(Self {
            element,
            threshold,
            sign,
        })
    }
}

impl<'a> Incoming<'a> {
    fn add(&mut self, id: String, source: usize, edge: Edge<'a>) -> Result<(), Diagnostic> {
        let threshold = edge.threshold;
        let edges = self.by_source.entry(source).or_default();
        match edges.binary_search_by_key(&threshold, |other| other.threshold) {
            Ok(same) => {
                let message = "Another edge joins the same nodes at the same threshold.";
                let other = xml::opening_tag(edges[same].element);
                return Err(invalid(edge.element, message).with_related(other, "the other"));
            }
            Err(place) => edges.insert(place, edge),
        }
        self.by_id.insert(id, EdgeName { source, threshold });
        Ok(())
    }

    /// The edge that a logical parameter lists. GINsim may add a threshold that the id lacks.
    pub fn with_id(&self, id: &str) -> Option<EdgeName> {
        if let Some(&name) = self.by_id.get(id) {
            return Some(name);
        }
        let (stem, _) = id.rsplit_once([':', '#'])?;
        self.by_id.get(stem).copied()
    }

    /// Old files give each edge its highest level. GINsim now ignores that, and so do we.
    pub fn warn_of_ignored_limits(&self, components: &Components, warnings: &mut Vec<Diagnostic>) {
        for (&source, edges) in &self.by_source {
            for (index, edge) in edges.iter().enumerate() {
                let last_level = match edges.get(index + 1) {
                    Some(next) => next.threshold - 1,
                    None => components.by_id[source].nodes.len(),
                };
                let written = edge.element.attribute("maxvalue").unwrap_or_default();
                if written.parse().is_ok_and(|level: usize| level < last_level) {
                    let message = format!(
                        "This edge is read as active up to level {last_level}, as GINsim reads \
                         it, although its `maxvalue` is {written}."
                    );
                    warnings.push(AMBIGUOUS_MODEL.at(xml::opening_tag(edge.element), message));
                }
            }
        }
    }
}
