//! Turns the names in a question into nodes. `flag` is the option that an error blames.

use bnet_engine::network::{NodeId, NodeValues};
use bnet_model::text::quoted;

use crate::error::Error;
use crate::model::Model;

impl Model {
    pub(crate) fn node(&self, name: &str, flag: &str) -> Result<NodeId, Error> {
        let name = name.trim();
        if let Some(node) = self.network().find(name) {
            return Ok(node);
        }
        let file = self.project().source.path.display();
        let mut message = format!("{flag}: {} is not a node of {file}.", quoted(name));
        if let Some(similar) = self.project().suggestion(name, 0) {
            message += &format!(" Did you mean `{similar}`?");
        }
        Err(Error::usage(message))
    }

    /// Reads lists such as `A,B`.
    pub(crate) fn nodes(&self, lists: &[String], flag: &str) -> Result<Vec<NodeId>, Error> {
        items(lists).map(|name| self.node(name, flag)).collect()
    }

    /// Reads lists such as `A=1,B=0`.
    pub(crate) fn values(&self, lists: &[String], flag: &str) -> Result<NodeValues, Error> {
        let mut values = NodeValues::new();
        for item in items(lists) {
            let (name, value) = match item.split_once('=') {
                Some((name, value)) if value.trim() == "0" => (name, false),
                Some((name, value)) if value.trim() == "1" => (name, true),
                _ => {
                    return Err(Error::usage(format!(
                        "{flag}: expected NODE=0 or NODE=1, but found {}.",
                        quoted(item)
                    )));
                }
            };
            let earlier = values.insert(self.node(name, flag)?, value);
            if earlier == Some(!value) {
                let name = quoted(name.trim());
                return Err(Error::usage(format!(
                    "{flag}: {name} is given both 0 and 1."
                )));
            }
        }
        Ok(values)
    }

    /// Reads lists such as `A=1,B=0.9`.
    pub(crate) fn probabilities(
        &self,
        lists: &[String],
        flag: &str,
    ) -> Result<Vec<(NodeId, f64)>, Error> {
        let mut probabilities = Vec::new();
        for item in items(lists) {
            let (name, value) = item.split_once('=').unwrap_or((item, ""));
            let Ok(value) = probability(value) else {
                return Err(Error::usage(format!(
                    "{flag}: expected NODE=P with P from 0 to 1, but found {}.",
                    quoted(item)
                )));
            };
            probabilities.push((self.node(name, flag)?, value));
        }
        Ok(probabilities)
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
fn items(lists: &[String]) -> impl Iterator<Item = &str> {
    let items = lists.iter().flat_map(|list| list.split(','));
    items.filter(|item| !item.trim().is_empty())
}
