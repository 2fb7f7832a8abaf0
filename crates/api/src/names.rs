//! Turns the names in a question into nodes. `flag` is the option that an error blames.

use std::collections::BTreeMap;

use bnet_engine::network::{NodeId, NodeValues};
use bnet_model::project::WholeNode;
use bnet_model::syntax::LabelKind;
use bnet_model::text::quoted;

use crate::error::Error;
use crate::model::Model;

impl Model {
    pub(crate) fn node(&self, name: &str, flag: &str) -> Result<NodeId, Error> {
        let name = name.trim();
        if let Some(node) = self.network().find(name) {
            return Ok(node);
        }
        Err(self.unknown_node(name, flag))
    }

    /// A Boolean node, or a node with levels.
    pub(crate) fn whole_node(&self, name: &str, flag: &str) -> Result<WholeNode, Error> {
        let name = name.trim();
        let found = self.project().whole_node(name);
        found.ok_or_else(|| self.unknown_node(name, flag))
    }

    fn unknown_node(&self, name: &str, flag: &str) -> Error {
        if let Some(whole) = self.project().whole_node(name) {
            let parts = self.names_of(whole.parts).join(", ");
            return Error::usage(format!(
                "{flag}: `{name}` has levels. Name one of its parts: {parts}."
            ));
        }
        let file = self.project().source.path.display();
        let mut message = format!("{flag}: {} is not a node of {file}.", quoted(name));
        if let Some(similar) = self.project().similar_whole_node(name, 0) {
            message += &format!(" Did you mean `{similar}`?");
        }
        Error::usage(message)
    }

    /// Reads lists such as `A,B`. A node with levels stands for all its parts.
    pub(crate) fn nodes(&self, lists: &[String], flag: &str) -> Result<Vec<NodeId>, Error> {
        let mut nodes = Vec::new();
        for name in items(lists) {
            nodes.extend(self.whole_node(name, flag)?.parts);
        }
        Ok(nodes)
    }

    /// Reads lists such as `A=1,E2F1=2,starved`: values, levels and the names of conditions.
    pub(crate) fn values(&self, lists: &[String], flag: &str) -> Result<NodeValues, Error> {
        let mut values = NodeValues::new();
        for item in items(lists) {
            for (node, value) in self.values_of_item(item, flag)? {
                if values.insert(node, value) == Some(!value) {
                    let name = self.network().name(node);
                    return Err(Error::usage(format!(
                        "{flag}: `{name}` is given both 0 and 1."
                    )));
                }
            }
        }
        Ok(values)
    }

    fn values_of_item(&self, item: &str, flag: &str) -> Result<NodeValues, Error> {
        let project = self.project();
        let name = item.trim();
        if let Some(condition) = project.condition(name) {
            return Ok(condition.pins.0.clone());
        }
        if !item.contains('=') && !project.conditions.is_empty() {
            let problem = project.describe_unknown_label(LabelKind::Condition, name);
            return Err(Error::usage(format!("{flag}: {problem}")));
        }
        let (name, level) = item.split_once('=').unwrap_or((item, ""));
        let Ok(level) = level.trim().parse() else {
            return Err(Error::usage(format!(
                "{flag}: expected NODE=0 or NODE=1, but found {}.",
                quoted(item)
            )));
        };
        let values = self.whole_node(name, flag)?.values_at(level);
        values
            .map_err(|reason| Error::usage(format!("{flag}: found {}, but {reason}", quoted(item))))
    }

    /// Reads lists such as `A=1,B=0.9,E2F1=2`. The name of a condition stands for its values.
    pub(crate) fn probabilities(
        &self,
        lists: &[String],
        flag: &str,
    ) -> Result<Vec<(NodeId, f64)>, Error> {
        let mut probabilities = BTreeMap::new();
        for item in items(lists) {
            for (node, probability) in self.probabilities_of_item(item, flag)? {
                let earlier = probabilities.insert(node, probability);
                if let Some(earlier) = earlier
                    && earlier != probability
                {
                    let name = self.network().name(node);
                    return Err(Error::usage(format!(
                        "{flag}: `{name}` is given both {earlier} and {probability}."
                    )));
                }
            }
        }
        Ok(probabilities.into_iter().collect())
    }

    fn probabilities_of_item(&self, item: &str, flag: &str) -> Result<Vec<(NodeId, f64)>, Error> {
        if let Some(condition) = self.project().condition(item.trim()) {
            let pins = condition.pins.iter();
            return Ok(pins
                .map(|(&node, &value)| (node, f64::from(value)))
                .collect());
        }
        let (name, number) = item.split_once('=').unwrap_or((item, ""));
        let Ok(number) = number.trim().parse() else {
            return Err(Error::usage(format!(
                "{flag}: expected NODE=P with P from 0 to 1, but found {}.",
                quoted(item)
            )));
        };
        let probabilities = self.whole_node(name, flag)?.probabilities_at(number);
        probabilities
            .map_err(|reason| Error::usage(format!("{flag}: found {}, but {reason}", quoted(item))))
    }

    pub(crate) fn names_of(&self, nodes: impl IntoIterator<Item = NodeId>) -> Vec<String> {
        let mut names = Vec::new();
        for node in nodes {
            names.push(self.network().name(node).to_owned());
        }
        names
    }
}

/// Reads a number from 0 to 1.
pub fn probability(text: &str) -> Result<f64, &'static str> {
    match text.trim().parse() {
        Ok(number) if (0.0..=1.0).contains(&number) => Ok(number),
        _ => Err("expected a number from 0 to 1"),
    }
}

/// The items of some comma-separated lists, without empty ones.
pub(crate) fn items(lists: &[String]) -> impl Iterator<Item = &str> {
    let items = lists.iter().flat_map(|list| list.split(','));
    items.filter(|item| !item.trim().is_empty())
}
