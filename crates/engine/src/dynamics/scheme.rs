//! Update schemes: which nodes a step updates, and in what order.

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
        "`{0}` is not an update scheme; use synchronous, asynchronous, fixed-order, random-order, random-nodes, \
         or blocks such as block:A+B/C"
    )]
    Unknown(String),
    #[error("the update blocks name `{0}`, which is not a node")]
    NoSuchNode(String),
    #[error("the update blocks name `{0}` twice")]
    Repeated(String),
}

const NAMED: [(&str, Scheme); 5] = [
    ("synchronous", Scheme::Synchronous),
    ("asynchronous", Scheme::Asynchronous),
    ("fixed-order", Scheme::FixedOrder),
    ("random-order", Scheme::RandomOrder),
    ("random-nodes", Scheme::RandomNodes),
];

impl FromStr for Scheme {
    type Err = SchemeError;

    fn from_str(text: &str) -> Result<Self, SchemeError> {
        let unknown = || SchemeError::Unknown(text.into());
        let Some(blocks) = text.strip_prefix("block:") else {
            let is_meant = |name: &str| name == text || name.strip_suffix("hronous") == Some(text);
            return NAMED
                .into_iter()
                .find(|(name, _)| is_meant(name))
                .map(|(_, scheme)| scheme)
                .ok_or_else(unknown);
        };
        let names = |block: &str| {
            block
                .split('+')
                .map(|name| name.trim().to_owned())
                .collect()
        };
        let blocks: Vec<Vec<String>> = blocks.split('/').map(names).collect();
        if blocks.iter().flatten().any(String::is_empty) {
            Err(unknown())
        } else {
            Ok(Scheme::Block(blocks))
        }
    }
}

impl fmt::Display for Scheme {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        if let Scheme::Block(blocks) = self {
            return write!(
                out,
                "block:{}",
                blocks
                    .iter()
                    .map(|block| block.join("+"))
                    .collect::<Vec<_>>()
                    .join("/")
            );
        }
        NAMED
            .iter()
            .filter(|(_, scheme)| scheme == self)
            .try_for_each(|(name, _)| out.write_str(name))
    }
}

impl Scheme {
    /// The scheme on one network. The seed picks the order of [`Scheme::FixedOrder`].
    pub fn schedule(&self, network: &Network, seed: u64) -> Result<Schedule, SchemeError> {
        let size = network.len();
        let mut order: Vec<NodeId> = network.nodes().collect();
        let mut bounds: Vec<usize> = (0..=size).collect();
        let mut redraw = Redraw::Never;
        match self {
            Scheme::Synchronous => bounds = vec![0, size],
            Scheme::FixedOrder => Rng::with_seed(seed).shuffle(&mut order),
            Scheme::RandomOrder => redraw = Redraw::Shuffle,
            Scheme::RandomNodes => redraw = Redraw::Among(size),
            Scheme::Asynchronous => {
                order.truncate(1);
                bounds.truncate(2);
                redraw = Redraw::Among(size);
            }
            Scheme::Block(blocks) => {
                let mut named = vec![false; size];
                (order, bounds) = (Vec::new(), vec![0]);
                for block in blocks {
                    for name in block {
                        let node = network
                            .find(name)
                            .ok_or_else(|| SchemeError::NoSuchNode(name.clone()))?;
                        if std::mem::replace(&mut named[node.index()], true) {
                            return Err(SchemeError::Repeated(name.clone()));
                        }
                        order.push(node);
                    }
                    bounds.push(order.len());
                }
                order.extend(network.nodes().filter(|node| !named[node.index()]));
                bounds.push(size);
            }
        }
        bounds.dedup();
        Ok(Schedule {
            order,
            bounds,
            redraw,
        })
    }
}

/// The updates of one step. Call [`Schedule::draw`] before each step.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Schedule {
    order: Vec<NodeId>,
    /// Block `i` is `order[bounds[i]..bounds[i + 1]]`.
    bounds: Vec<usize>,
    redraw: Redraw,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Redraw {
    Never,
    Shuffle,
    Among(usize),
}

impl Schedule {
    /// Whether steps differ. If so, each block has one node.
    pub fn is_random(&self) -> bool {
        self.redraw != Redraw::Never
    }

    /// Draws the next step's updates, if they are random.
    pub fn draw(&mut self, rng: &mut Rng) {
        match self.redraw {
            Redraw::Never => {}
            Redraw::Shuffle => rng.shuffle(&mut self.order),
            Redraw::Among(size) => self
                .order
                .fill_with(|| NodeId::new(rng.u32(..size as u32) as usize)),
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
