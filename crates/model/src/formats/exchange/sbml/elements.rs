//! Finding the parts of an SBML document, and reading their attributes.

use crate::formats::exchange::codes::{BAD_SBML, UNSUPPORTED_MODEL};
use crate::formats::exchange::levels::MAX_LEVEL;
use crate::formats::exchange::xml;
use crate::text::{Diagnostic, quoted};

pub type Element<'a> = roxmltree::Node<'a, 'a>;

pub fn inputs(transition: Element<'_>) -> impl Iterator<Item = Element<'_>> {
    xml::members(transition, "listOfInputs", "input")
}

pub fn outputs(transition: Element<'_>) -> impl Iterator<Item = Element<'_>> {
    xml::members(transition, "listOfOutputs", "output")
}

pub fn function_terms(transition: Element<'_>) -> impl Iterator<Item = Element<'_>> {
    xml::members(transition, "listOfFunctionTerms", "functionTerm")
}

pub fn default_terms(transition: Element<'_>) -> impl Iterator<Item = Element<'_>> {
    xml::members(transition, "listOfFunctionTerms", "defaultTerm")
}

/// The `name` attribute, unless it is missing or blank.
pub fn full_name(element: Element<'_>) -> Option<&str> {
    element
        .attribute("name")
        .map(str::trim)
        .filter(|name| !name.is_empty())
}

pub fn required_attribute<'a>(
    element: Element<'a>,
    attribute: &str,
) -> Result<&'a str, Diagnostic> {
    match element.attribute(attribute) {
        Some(value) => Ok(value.trim()),
        None => Err(missing(element, attribute)),
    }
}

/// The level in an attribute, or `None` if the attribute is missing.
pub fn level(element: Element, attribute: &str) -> Result<Option<usize>, Diagnostic> {
    let Some(text) = element.attribute(attribute) else {
        return Ok(None);
    };
    if let Ok(level) = text.trim().parse()
        && level <= MAX_LEVEL
    {
        return Ok(Some(level));
    }
    let message = format!(
        "`{attribute}` is {}, not a level from 0 to {MAX_LEVEL}.",
        quoted(text)
    );
    Err(invalid(element, message))
}

/// The error for an element that breaks the rules of SBML.
pub fn invalid(element: Element, message: impl Into<String>) -> Diagnostic {
    BAD_SBML.at(xml::opening_tag(element), message)
}

/// The error for an element that lacks an attribute or a child.
pub fn missing(element: Element, part: &str) -> Diagnostic {
    invalid(
        element,
        format!("This {} has no `{part}`.", quoted(xml::tag(element))),
    )
}

/// The error for an element that is valid SBML, but has no Boolean meaning that we know.
pub fn unsupported(element: Element, message: impl Into<String>) -> Diagnostic {
    UNSUPPORTED_MODEL.at(xml::opening_tag(element), message)
}
