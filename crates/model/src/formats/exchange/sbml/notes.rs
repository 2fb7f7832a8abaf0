//! Notes are XHTML in SBML, and lines of plain text here.

use super::{Element, xml};
use crate::formats::exchange::listing::wrapped;

const BLOCKS: [&str; 16] = [
    "p",
    "div",
    "br",
    "li",
    "tr",
    "dt",
    "dd",
    "h1",
    "h2",
    "h3",
    "h4",
    "h5",
    "h6",
    "title",
    "table",
    "blockquote",
];

/// The notes of an element. Preformatted text keeps its lines, and other text is wrapped.
pub fn read(owner: Element) -> Vec<String> {
    let (mut lines, mut paragraph) = (Vec::new(), String::new());
    let mut flush = |paragraph: &mut String, verbatim: Option<Element>| {
        let text = without_markup(std::mem::take(paragraph));
        lines.extend(text.split("\n\n").flat_map(wrapped));
        let parts = verbatim
            .iter()
            .flat_map(Element::descendants)
            .filter(Element::is_text);
        lines.extend(
            parts
                .filter_map(|part| part.text())
                .collect::<String>()
                .lines()
                .map(str::to_owned),
        );
    };
    // `None` stands for the end of a block.
    let mut pending: Vec<Option<Element>> = xml::children(owner, "notes").map(Some).collect();
    while let Some(next) = pending.pop() {
        match next.map(|part| (part, xml::tag(part))) {
            None => flush(&mut paragraph, None),
            Some((part, _)) if part.is_text() => paragraph += part.text().unwrap_or_default(),
            Some((_, "style" | "script")) => {}
            Some((part, "pre")) => flush(&mut paragraph, Some(part)),
            Some((part, tag)) => {
                if BLOCKS.contains(&tag) {
                    flush(&mut paragraph, None);
                    pending.push(None);
                }
                paragraph.extend(matches!(tag, "td" | "th").then_some(' '));
                pending.extend(part.children().rev().map(Some));
            }
        }
    }
    flush(&mut paragraph, None);
    lines
}

/// Cell Collective escapes the HTML of its notes, so that the tags arrive as text.
fn without_markup(text: String) -> String {
    let text = text.replace("\\r\\n", " ");
    if ![
        "</div>", "</span>", "</a>", "</p>", "</i>", "</font>", "<br", "&nbsp;",
    ]
    .iter()
    .any(|sign| text.contains(sign))
    {
        return text;
    }
    let mut pieces = text.split('<');
    let mut plain = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let name = piece
            .trim_start_matches('/')
            .split([' ', '/', '>'])
            .next()
            .unwrap_or_default();
        match piece
            .split_once('>')
            .filter(|_| name.starts_with(|first: char| first.is_ascii_lowercase()))
        {
            Some((_, rest)) => {
                plain.extend([if BLOCKS.contains(&name) { "\n\n" } else { "" }, rest])
            }
            None => plain.extend(["<", piece]),
        }
    }
    let plain = plain.replace("&nbsp;", " ");
    quick_xml::escape::unescape(&plain).map_or_else(|_| plain.clone(), Into::into)
}

/// A `notes` element on a line of its own, or nothing.
pub fn write(indent: &str, lines: &[&str]) -> String {
    if lines.iter().all(|line| line.is_empty()) {
        return String::new();
    }
    let text = xml::escaped(&lines.join("\n"));
    format!(
        "{indent}<notes><body xmlns=\"http://www.w3.org/1999/xhtml\"><pre>{text}</pre></body></notes>\n"
    )
}
