//! Which nodes a search for pins may use.

use crate::error::Error;
use crate::model::Model;

/// The nodes that a search may pin, as lists such as `A,B`.
#[derive(Clone, Debug, Default)]
pub struct Pinnable {
    /// Empty allows every node.
    pub among: Vec<String>,
    pub except: Vec<String>,
}

impl Model {
    /// By node, whether it may be pinned.
    pub(super) fn allowed_nodes(&self, pinnable: &Pinnable) -> Result<Vec<bool>, Error> {
        let mut allowed = vec![pinnable.among.is_empty(); self.network().len()];
        for node in self.nodes(&pinnable.among, "--among")? {
            allowed[node.index()] = true;
        }
        for node in self.nodes(&pinnable.except, "--except")? {
            allowed[node.index()] = false;
        }
        Ok(allowed)
    }
}
