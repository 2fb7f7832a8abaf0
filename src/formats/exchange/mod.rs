//! Models in the formats of other tools.

pub const CODES: &[&crate::text::Code] = &[];

/// Whether XML 1.0 can hold a character at all, escaped or not.
pub fn is_xml_character(character: char) -> bool {
    matches!(character, '\t' | '\n' | '\r' | ' '..='\u{fffd}' | '\u{10000}'..)
}
