//! SBML Level 3 with the qualitative models package: Chaouiya and others, BMC Syst. Biol. 7, 135 (2013).

mod levels;
mod math;
mod notes;
mod read;
mod species;
mod write;

pub use read::read;
pub use write::write;

use super::codes::BAD_SBML;
use super::xml;
use crate::text::{Diagnostic, quoted};

type Element<'a> = roxmltree::Node<'a, 'a>;

const INPUTS: [&str; 2] = ["listOfInputs", "input"];
const OUTPUTS: [&str; 2] = ["listOfOutputs", "output"];
const TERMS: [&str; 2] = ["listOfFunctionTerms", "functionTerm"];
const DEFAULT_TERMS: [&str; 2] = ["listOfFunctionTerms", "defaultTerm"];

fn bad(element: Element, message: impl Into<String>) -> Diagnostic {
    BAD_SBML.at(xml::span(element), message)
}

fn missing(element: Element, attribute: &str) -> Diagnostic {
    bad(
        element,
        format!("This {} has no `{attribute}`.", quoted(xml::tag(element))),
    )
}

fn required<'a>(element: Element<'a>, attribute: &str) -> Result<&'a str, Diagnostic> {
    element
        .attribute(attribute)
        .map(str::trim)
        .ok_or_else(|| missing(element, attribute))
}

fn level(element: Element, attribute: &str) -> Result<Option<usize>, Diagnostic> {
    let parse = |text: &str| {
        let most = species::MAX_LEVEL;
        let error = || {
            bad(
                element,
                format!(
                    "`{attribute}` is {}, not a level from 0 to {most}.",
                    quoted(text)
                ),
            )
        };
        text.trim()
            .parse()
            .ok()
            .filter(|&level| level <= most)
            .ok_or_else(error)
    };
    element.attribute(attribute).map(parse).transpose()
}
