//! GINsim's named states, settings of the inputs and mutants, as `initial` and `condition` lines.
//!
//! One that no line can say is left out, and named. None of them changes the model itself.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;

use super::archive::Archive;
use super::components::{Component, Components};
use super::document::{self, Element};
use crate::formats::exchange::model::ExchangeModel;
use crate::formats::exchange::notes::{FULL_NAME, as_comments};
use crate::formats::exchange::xml;
use crate::syntax::OTHERS;
use crate::text::names::legalised;
use crate::text::{listed, quoted};

/// Values of some nodes. The others are left open.
type Values = BTreeMap<usize, bool>;

pub fn add(model: &mut ExchangeModel, components: &Components, archive: &Archive) {
    let mut writer = LineWriter {
        model,
        components,
        labels: FxHashSet::default(),
        left_out: Vec::new(),
        leaves_levels_open: false,
    };
    for (source, what) in [
        (&archive.states, "named states"),
        (&archive.mutants, "mutants"),
    ] {
        let Some(source) = source else {
            continue;
        };
        let plain_xml = document::without_quirks(source);
        match xml::parse(&plain_xml) {
            Ok(parsed) => {
                for element in parsed.descendants() {
                    writer.add_line(element);
                }
            }
            Err(error) => {
                let loss = format!("The {what} are left out. {}", error.message);
                writer.model.add_loss(loss);
            }
        }
    }

    if !writer.left_out.is_empty() {
        writer.model.add_loss(format!(
            "These named states and mutants are left out, since no `initial` or `condition` line \
             can say them (they change one edge, say, or name an unknown node): {}.",
            listed(&writer.left_out, 8)
        ));
    }
    if writer.leaves_levels_open {
        writer.model.add_loss(
            "Where a named state leaves a node with levels open, each of its parts starts on or \
             off by chance, even in ways that no level has.",
        );
    }
    if archive.has_simulations {
        model.add_loss("GINsim's settings of simulations, such as priority classes, are dropped.");
    }
}

struct LineWriter<'a> {
    model: &'a mut ExchangeModel,
    components: &'a Components<'a>,
    /// The names of the lines so far.
    labels: FxHashSet<String>,
    left_out: Vec<String>,
    leaves_levels_open: bool,
}

impl LineWriter<'_> {
    fn add_line(&mut self, element: Element) {
        let tag = xml::tag(element);
        let values = match tag {
            "initialState" | "input" => self.read_state(element),
            "mutant" => self.read_mutant(element),
            _ => return,
        };
        let name = element.attribute("name").unwrap_or_default().trim();
        let Some(values) = values else {
            self.left_out.push(quoted(name));
            return;
        };
        if values.is_empty() {
            return;
        }

        let label = self.new_label(name, tag);
        let mut notes = document::notes(element);
        if label != name && !name.is_empty() {
            notes.insert(0, format!("{FULL_NAME}{name}"));
        }
        let comments = as_comments(&notes);
        let line = if tag == "initialState" {
            format!("{comments}#@ initial {label}: {}", self.start_list(&values))
        } else {
            // An input keeps its level, so to start it at one is to pin it there.
            format!("{comments}#@ condition {label}: {}", self.pin_list(&values))
        };
        self.model.directives.push(line);
    }

    /// A legal name that no other line has.
    fn new_label(&mut self, name: &str, fallback: &str) -> String {
        let legal = legalised(name);
        let words: Vec<&str> = legal.split('_').filter(|word| !word.is_empty()).collect();
        let mut label = fallback.to_owned();
        if !words.is_empty() {
            label = legalised(&words.join("_")).into_owned();
        }
        while !self.labels.insert(label.clone()) {
            label += &format!("_{}", self.labels.len());
        }
        label
    }

    /// Reads `A;1 B;0;1`, which lists the levels that each component may have.
    fn read_state(&mut self, element: Element) -> Option<Values> {
        let mut values = Values::new();
        for item in element.attribute("value")?.split_whitespace() {
            let mut words = item.split(';');
            let component = self.components.by_id.get(words.next()?)?;
            if xml::tag(element) == "input" && !component.is_input {
                return None;
            }
            let mut levels = Vec::new();
            for word in words {
                levels.push(match word {
                    "m" => component.nodes.len(),
                    _ => word.parse().ok()?,
                });
            }
            levels.sort_unstable();
            levels.dedup();
            let (&lowest, &highest) = (levels.first()?, levels.last()?);
            if highest - lowest != levels.len() - 1 {
                return None;
            }
            confine(&mut values, component, lowest, highest)?;
        }
        Some(values)
    }

    fn read_mutant(&self, element: Element) -> Option<Values> {
        let mut values = Values::new();
        for change in xml::elements(element) {
            if xml::tag(change) == "annotation" {
                continue;
            }
            let condition = change.attribute("condition").unwrap_or_default();
            if xml::tag(change) != "change" || !condition.trim().is_empty() {
                return None;
            }
            let component = self.components.by_id.get(change.attribute("target")?)?;
            let lowest = change.attribute("min")?.parse().ok()?;
            let highest = change.attribute("max")?.parse().ok()?;
            confine(&mut values, component, lowest, highest)?;
        }
        Some(values)
    }

    fn start_list(&mut self, values: &Values) -> String {
        for component in self.components.by_id.values() {
            let open_parts = component
                .nodes
                .clone()
                .filter(|node| !values.contains_key(node));
            self.leaves_levels_open |= open_parts.count() > 1;
        }
        let mut start = vec![None; self.model.nodes.len()];
        for (&node, &is_on) in values {
            start[node] = Some(f64::from(is_on));
        }
        let list = self.model.start_values(&start);
        list.unwrap_or_else(|| format!("{OTHERS}=0.5"))
    }

    fn pin_list(&self, values: &Values) -> String {
        let mut pins = Vec::new();
        for (&node, &is_on) in values {
            pins.push(format!("{}={}", self.model.name(node), u8::from(is_on)));
        }
        pins.join(", ")
    }
}

/// Sets the nodes that keep a component within these levels. Fails if it has no such levels, or if
/// `values` keep it elsewhere.
fn confine(
    values: &mut Values,
    component: &Component,
    lowest: usize,
    highest: usize,
) -> Option<()> {
    if lowest > highest || highest > component.nodes.len() {
        return None;
    }
    for (index, node) in component.nodes.clone().enumerate() {
        let level = index + 1;
        let is_on = level <= lowest;
        if (is_on || level > highest) && values.insert(node, is_on) == Some(!is_on) {
            return None;
        }
    }
    Some(())
}
