//! Reading XML within limits, and writing text into it.

use roxmltree::{Document, Error, Node, ParsingOptions};

use super::codes::BAD_XML;
use crate::text::{Diagnostic, Source, Span};

pub const DECLARATION: &str = r#"<?xml version="1.0" encoding="UTF-8"?>"#;
/// Elements and stretches of text in one document. A species with a short rule takes about fifty.
const MAX_PARTS: u32 = 10_000_000;

/// Whether XML 1.0 can hold a character at all, escaped or not.
pub fn is_xml_character(character: char) -> bool {
    matches!(character, '\t' | '\n' | '\r' | ' '..='\u{fffd}' | '\u{10000}'..)
}

/// Text for an element or an attribute, of XML or of HTML.
pub fn escaped(text: &str) -> String {
    quick_xml::escape::escape(text.replace(|character| !is_xml_character(character), " "))
        .into_owned()
}

/// Refuses a document type declaration, so no entity is ever expanded or fetched.
pub fn parse(source: &Source) -> Result<Document<'_>, Diagnostic> {
    let text = &source.text;
    let options = ParsingOptions {
        allow_dtd: false,
        nodes_limit: MAX_PARTS,
        ..ParsingOptions::default()
    };
    Document::parse_with_options(text, options).map_err(|error| {
        let (offset, message) = match error {
            Error::DtdDetected => (
                text.find("<!DOCTYPE").unwrap_or(0),
                "A document type declaration is not allowed, since it can define entities."
                    .to_owned(),
            ),
            Error::NodesLimitReached => (
                0,
                format!("An XML file may have at most {MAX_PARTS} elements and texts."),
            ),
            Error::UnexpectedEndOfStream | Error::UnclosedRootNode => (
                text.trim_end().len(),
                "The XML ends too soon. Was the file cut short?".to_owned(),
            ),
            _ => (
                offset_of(text, error.pos()),
                format!("This is not well-formed XML: {error}."),
            ),
        };
        source
            .not_text()
            .unwrap_or_else(|| BAD_XML.at(Span::at(offset), message))
    })
}

fn offset_of(text: &str, position: roxmltree::TextPos) -> usize {
    let start: usize = text
        .split_inclusive('\n')
        .take(position.row as usize - 1)
        .map(str::len)
        .sum();
    text[start..]
        .char_indices()
        .nth(position.col as usize - 1)
        .map_or(text.len(), |(offset, _)| start + offset)
}

/// The name without its namespace: tools differ in which one they use, and in whether attributes get one.
pub fn tag<'a>(element: Node<'a, '_>) -> &'a str {
    element.tag_name().name()
}

pub fn elements<'a, 'i>(parent: Node<'a, 'i>) -> impl Iterator<Item = Node<'a, 'i>> {
    parent.children().filter(Node::is_element)
}

pub fn children<'a, 'i>(
    parent: Node<'a, 'i>,
    name: &'static str,
) -> impl Iterator<Item = Node<'a, 'i>> {
    parent.children().filter(move |&child| tag(child) == name)
}

/// The members of SBML's `listOf...` elements.
pub fn members<'a, 'i>(
    parent: Node<'a, 'i>,
    [list, name]: [&'static str; 2],
) -> impl Iterator<Item = Node<'a, 'i>> {
    children(parent, list).flat_map(move |list| children(list, name))
}

/// An element's opening tag.
pub fn span(element: Node) -> Span {
    let range = element.range();
    let length = element.document().input_text()[range.clone()]
        .find('>')
        .map_or(0, |end| end + 1);
    Span::new(range.start, range.start + length)
}
