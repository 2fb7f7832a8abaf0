//! Update schemes: which nodes a step updates, and in what order.
//!
//! A [`Scheme`] is what the user names. A [`Schedule`] is a scheme applied to one network.

use std::fmt;
use std::str::FromStr;

use fastrand::Rng;

use crate::network::{Network, NodeId};

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub enum Scheme {
    /// All nodes at once.
    #[default]
    Synchronous,
    /// One random node per step.
    Asynchronous,
    /// Every node in turn, in one order that the seed picks.
    FixedOrder,
    /// Every node in turn, in a new order at each step.
    RandomOrder,
    /// As many single updates per step as there are nodes, drawn with replacement.
    RandomNodes,
    /// The named blocks in turn, then the remaining nodes as one more. Written `block:A+B/C`.
    Block(Vec<Vec<String>>),
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum SchemeError {
    #[error(
        "`{0}` is not an update scheme; use synchronous, asynchronous, fixed-order, random-order, \
         random-nodes, or blocks such as block:A+B/C"
    )]
    Unknown(String),
    #[error("the update blocks name `{0}`, which is not a node")]
    NoSuchNode(String),
    #[error("the update blocks name `{0}` twice")]
    Repeated(String),
}

impl FromStr for Scheme {
    type Err = SchemeError;

    fn from_str(text: &str) -> Result<Self, SchemeError> {
        match text {
            "synchronous" | "sync" => Ok(Self::Synchronous),
            "asynchronous" | "async" => Ok(Self::Asynchronous),
            "fixed-order" => Ok(Self::FixedOrder),
            "random-order" => Ok(Self::RandomOrder),
            "random-nodes" => Ok(Self::RandomNodes),
            _ => parse_blocks(text).ok_or_else(|| SchemeError::Unknown(text.to_owned())),
        }
    }
}

fn parse_blocks(text: &str) -> Option<Scheme> {
    let mut blocks = Vec::new();
    for block in text.strip_prefix("block:")?.split('/') {
        let names: Vec<String> = block
            .split('+')
            .map(|name| name.trim().to_owned())
            .collect();
        if names.iter().any(String::is_empty) {
            return None;
        }
        blocks.push(names);
    }
    Some(Scheme::Block(blocks))
}

impl fmt::Display for Scheme {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Synchronous => out.write_str("synchronous"),
            Self::Asynchronous => out.write_str("asynchronous"),
            Self::FixedOrder => out.write_str("fixed-order"),
            Self::RandomOrder => out.write_str("random-order"),
            Self::RandomNodes => out.write_str("random-nodes"),
            Self::Block(blocks) => {
                let blocks: Vec<String> = blocks.iter().map(|names| names.join("+")).collect();
                write!(out, "block:{}", blocks.join("/"))
            }
        }
    }
}

impl Scheme {
    /// The scheme on one network. The seed picks the order of [`Scheme::FixedOrder`].
    pub fn schedule(&self, network: &Network, seed: u64) -> Result<Schedule, SchemeError> {
        let mut nodes: Vec<NodeId> = network.nodes().collect();
        let any_nodes = Randomness::AnyNodes {
            network_size: network.len() as u32,
        };
        let schedule = match self {
            Self::Synchronous => Schedule::of_blocks(vec![nodes]),
            Self::Asynchronous => {
                nodes.truncate(1);
                Schedule::one_by_one(nodes, any_nodes)
            }
            Self::FixedOrder => {
                Rng::with_seed(seed).shuffle(&mut nodes);
                Schedule::one_by_one(nodes, Randomness::None)
            }
            Self::RandomOrder => Schedule::one_by_one(nodes, Randomness::Order),
            Self::RandomNodes => Schedule::one_by_one(nodes, any_nodes),
            Self::Block(blocks) => Schedule::of_blocks(resolve_blocks(blocks, network)?),
        };
        Ok(schedule)
    }
}

/// The nodes of each named block, and then all other nodes as a last block.
fn resolve_blocks(
    named_blocks: &[Vec<String>],
    network: &Network,
) -> Result<Vec<Vec<NodeId>>, SchemeError> {
    let mut is_named = vec![false; network.len()];
    let mut blocks = Vec::new();
    for names in named_blocks {
        let mut block = Vec::new();
        for name in names {
            let Some(node) = network.find(name) else {
                return Err(SchemeError::NoSuchNode(name.clone()));
            };
            if is_named[node.index()] {
                return Err(SchemeError::Repeated(name.clone()));
            }
            is_named[node.index()] = true;
            block.push(node);
        }
        blocks.push(block);
    }
    blocks.push(
        network
            .nodes()
            .filter(|node| !is_named[node.index()])
            .collect(),
    );
    Ok(blocks)
}

/// The updates of one step. Call [`Schedule::draw`] before each step.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Schedule {
    order: Vec<NodeId>,
    /// Block `i` is `order[bounds[i]..bounds[i + 1]]`. No block is empty.
    bounds: Vec<usize>,
    randomness: Randomness,
}

/// What is drawn anew for each step.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Randomness {
    None,
    /// The order of the same nodes.
    Order,
    /// The node of each update, from all nodes.
    AnyNodes {
        network_size: u32,
    },
}

impl Schedule {
    fn of_blocks(blocks: Vec<Vec<NodeId>>) -> Self {
        let mut order = Vec::new();
        let mut bounds = vec![0];
        for block in blocks {
            if !block.is_empty() {
                order.extend(block);
                bounds.push(order.len());
            }
        }
        Self {
            order,
            bounds,
            randomness: Randomness::None,
        }
    }

    fn one_by_one(order: Vec<NodeId>, randomness: Randomness) -> Self {
        let bounds = (0..=order.len()).collect();
        Self {
            order,
            bounds,
            randomness,
        }
    }

    /// Whether steps differ. If so, each block has one node.
    pub fn is_random(&self) -> bool {
        self.randomness != Randomness::None
    }

    /// Draws the next step's updates, if they are random.
    pub fn draw(&mut self, rng: &mut Rng) {
        match self.randomness {
            Randomness::None => {}
            Randomness::Order => rng.shuffle(&mut self.order),
            Randomness::AnyNodes { network_size } => {
                for node in &mut self.order {
                    *node = NodeId::new(rng.u32(..network_size) as usize);
                }
            }
        }
    }

    /// The nodes of one block all read the values from before that block.
    pub fn blocks(&self) -> impl ExactSizeIterator<Item = &[NodeId]> {
        self.bounds
            .windows(2)
            .map(|bounds| &self.order[bounds[0]..bounds[1]])
    }

    /// The nodes of all blocks, in turn.
    pub fn order(&self) -> &[NodeId] {
        &self.order
    }
}
