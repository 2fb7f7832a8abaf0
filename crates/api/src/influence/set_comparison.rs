//! What tells several driver sets apart. Large sets share most of their pins, so in the order of
//! the nodes they would all begin alike.

use std::collections::HashMap;

use bnet_engine::influence::Pin;
use bnet_engine::network::NodeValues;

use super::driver_set::DriverSet;

pub(crate) struct SetComparison {
    set_count: usize,
    sets_with_pin: HashMap<Pin, usize>,
}

impl SetComparison {
    pub fn of<'a>(sets: impl IntoIterator<Item = &'a DriverSet>) -> Self {
        let mut comparison = Self {
            set_count: 0,
            sets_with_pin: HashMap::new(),
        };
        for set in sets {
            comparison.set_count += 1;
            for (&node, &value) in &set.found.pins {
                *comparison.sets_with_pin.entry((node, value)).or_default() += 1;
            }
        }
        comparison
    }

    /// The pins that every set has. A single set shares nothing.
    pub fn shared(&self) -> NodeValues {
        let mut shared = NodeValues::new();
        for (&(node, value), &count) in &self.sets_with_pin {
            if self.set_count > 1 && count == self.set_count {
                shared.insert(node, value);
            }
        }
        shared
    }

    /// The pins of one of the sets as `A=1`, from the rarest to those that every set has.
    pub fn rarest_first(&self, set: &DriverSet) -> Vec<String> {
        let mut pins = Vec::new();
        for (&node, &value) in &set.found.pins {
            pins.push((node, value));
        }
        pins.sort_by_key(|pin| self.sets_with_pin.get(pin));
        pins.into_iter().map(|pin| set.pin_text(pin)).collect()
    }
}
