//! Models in the formats of other tools.

pub const CODES: &[&crate::text::Code] = &[];
