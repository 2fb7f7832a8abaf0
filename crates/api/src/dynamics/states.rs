//! Lists of fixed points and of minimal trap spaces.

use std::sync::Arc;

use bnet_engine::network::Names;
use bnet_engine::network::PartialState;
use bnet_model::text::plural;
use serde::ser::SerializeMap;
use serde::{Serialize, Serializer};

use super::rows::NamedRow;
use crate::caveat::Caveat;
use crate::defaults;

#[derive(Clone, Debug)]
pub struct StatesQuestion {
    /// Lists such as `A=1,B=0`, held besides and over the model's own pins.
    pub pin: Vec<String>,
    /// Lists such as `A,B`: the nodes to show first, in place of the model's outputs.
    pub outputs: Vec<String>,
    /// The most results to list.
    pub limit: usize,
}

impl Default for StatesQuestion {
    fn default() -> Self {
        Self {
            pin: Vec::new(),
            outputs: Vec::new(),
            limit: defaults::DATA_LIMIT,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StateKind {
    FixedPoint,
    TrapSpace,
}

impl StateKind {
    pub(super) fn noun(self) -> &'static str {
        match self {
            Self::FixedPoint => "fixed point",
            Self::TrapSpace => "minimal trap space",
        }
    }

    pub(super) fn json_key(self) -> &'static str {
        match self {
            Self::FixedPoint => "states",
            Self::TrapSpace => "spaces",
        }
    }
}

#[derive(Clone, Debug)]
pub struct States {
    pub kind: StateKind,
    pub names: Arc<Names>,
    /// Each has a value for every node, except for the free nodes of a trap space.
    pub found: Vec<PartialState>,
}

impl Serialize for States {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut rows = Vec::new();
        for values in &self.found {
            rows.push(NamedRow::new(&self.names, values));
        }
        let mut object = serializer.serialize_map(Some(1))?;
        object.serialize_entry(self.kind.json_key(), &rows)?;
        object.end()
    }
}

/// What a result rests on besides the rules: ` (with 2 pins, ERK uncalibrated)`, or nothing.
pub(super) fn circumstances(pins: usize, caveats: &[Caveat]) -> String {
    let mut parts = Vec::new();
    if pins > 0 {
        parts.push(plural(pins, "pin"));
    }
    parts.extend(caveats.iter().filter_map(Caveat::brief));
    if parts.is_empty() {
        return String::new();
    }
    format!(" (with {})", parts.join(", "))
}
