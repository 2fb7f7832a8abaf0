//! GINsim's XML: its quirks, attributes and annotations.

use crate::formats::exchange::codes::BAD_GINML;
use crate::formats::exchange::levels::MAX_LEVEL;
use crate::formats::exchange::notes::wrapped;
use crate::formats::exchange::xml;
use crate::text::{Diagnostic, Source, quoted};

pub type Element<'a> = roxmltree::Node<'a, 'a>;

/// The text as plain XML, with everything at the same offset.
///
/// GINsim names a document type, which is blanked and never fetched. One that defines entities
/// stays, so that the parser refuses it. GINsim also uses the prefix `xlink` without declaring it.
pub fn without_quirks(source: &Source) -> Source {
    let mut text = source.text.clone();
    if let Some(start) = text.find("<!DOCTYPE")
        && let Some(length) = text[start..].find(['>', '['])
        && text[start + length..].starts_with('>')
    {
        let declaration = start..start + length + 1;
        text.replace_range(declaration.clone(), &" ".repeat(declaration.len()));
    }
    if !text.contains("xmlns:xlink") {
        text = text.replace("xlink:", "xlink_");
    }
    Source::new(&source.path, text)
}

/// The error for an element that GINsim would not have written.
pub fn invalid(element: Element, message: impl Into<String>) -> Diagnostic {
    BAD_GINML.at(xml::opening_tag(element), message)
}

pub fn required<'a>(element: Element<'a>, attribute: &str) -> Result<&'a str, Diagnostic> {
    element.attribute(attribute).ok_or_else(|| {
        let tag = quoted(xml::tag(element));
        invalid(element, format!("This {tag} has no `{attribute}`."))
    })
}

/// Reads `text`, which stands in `element`, as a level.
pub fn parse_level(element: Element, text: &str) -> Result<usize, Diagnostic> {
    match text.trim().parse() {
        Ok(level) if level <= MAX_LEVEL => Ok(level),
        _ => {
            let message = format!("{} is not a level from 0 to {MAX_LEVEL}.", quoted(text));
            Err(invalid(element, message))
        }
    }
}

pub fn required_level(element: Element, attribute: &str) -> Result<usize, Diagnostic> {
    parse_level(element, required(element, attribute)?)
}

/// The comment and the links of an element, as lines of text.
pub fn notes(owner: Element) -> Vec<String> {
    let mut lines = Vec::new();
    for comment in xml::members(owner, "annotation", "comment") {
        for paragraph in comment.text().unwrap_or_default().lines() {
            lines.extend(wrapped(paragraph));
        }
    }
    let mut links = Vec::new();
    for list in xml::members(owner, "annotation", "linklist") {
        for link in xml::children(list, "link") {
            links.extend(link.attribute("href").or(link.attribute("xlink_href")));
        }
    }
    if !links.is_empty() {
        lines.extend(wrapped(&format!("Links: {}", links.join(" "))));
    }
    lines
}
