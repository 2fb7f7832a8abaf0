//! Notes are XHTML in SBML, and lines of plain text here.

use super::elements::Element;
use crate::formats::exchange::notes::wrapped;
use crate::formats::exchange::xml;

/// The HTML elements that start and end a paragraph.
const BLOCK_TAGS: [&str; 16] = [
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

/// Text that has one of these is taken to be escaped HTML.
const SIGNS_OF_HTML: [&str; 8] = [
    "</div>", "</span>", "</a>", "</p>", "</i>", "</font>", "<br", "&nbsp;",
];

/// The notes of an element. Preformatted text keeps its lines, and other text is wrapped.
pub fn read(owner: Element) -> Vec<String> {
    enum Pending<'a> {
        Part(Element<'a>),
        EndOfBlock,
    }
    let mut lines = Vec::new();
    let mut paragraph = String::new();
    // A stack takes the place of recursion, since the file decides how deep its notes nest.
    let mut pending: Vec<Pending> = xml::children(owner, "notes").map(Pending::Part).collect();
    while let Some(next) = pending.pop() {
        let Pending::Part(part) = next else {
            end_paragraph(&mut paragraph, &mut lines);
            continue;
        };
        if part.is_text() {
            paragraph += part.text().unwrap_or_default();
            continue;
        }
        match xml::tag(part) {
            "style" | "script" => continue,
            "pre" => {
                end_paragraph(&mut paragraph, &mut lines);
                lines.extend(all_text(part).lines().map(str::to_owned));
                continue;
            }
            "td" | "th" => paragraph.push(' '),
            tag if BLOCK_TAGS.contains(&tag) => {
                end_paragraph(&mut paragraph, &mut lines);
                pending.push(Pending::EndOfBlock);
            }
            _ => {}
        }
        pending.extend(part.children().rev().map(Pending::Part));
    }
    end_paragraph(&mut paragraph, &mut lines);
    lines
}

fn all_text(element: Element) -> String {
    let texts = element.descendants().filter(Element::is_text);
    texts.filter_map(|text| text.text()).collect()
}

/// Moves the text of `paragraph` to `lines`. A blank line in it starts another paragraph.
fn end_paragraph(paragraph: &mut String, lines: &mut Vec<String>) {
    // Cell Collective escapes its notes, so that line ends and tags arrive as text.
    let mut text = paragraph.replace("\\r\\n", " ");
    if SIGNS_OF_HTML.iter().any(|sign| text.contains(sign)) {
        text = without_html(&text);
    }
    for part in text.split("\n\n") {
        lines.extend(wrapped(part));
    }
    paragraph.clear();
}

/// Removes tags and replaces entities. The tag of a block leaves a blank line.
fn without_html(html: &str) -> String {
    let mut pieces = html.split('<');
    let mut plain = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let tag = piece
            .trim_start_matches('/')
            .split([' ', '/', '>'])
            .next()
            .unwrap_or_default();
        if tag.starts_with(|first: char| first.is_ascii_lowercase())
            && let Some((_, after_tag)) = piece.split_once('>')
        {
            if BLOCK_TAGS.contains(&tag) {
                plain += "\n\n";
            }
            plain += after_tag;
        } else {
            // This `<` is only a less-than sign.
            plain += "<";
            plain += piece;
        }
    }
    let plain = plain.replace("&nbsp;", " ");
    match quick_xml::escape::unescape(&plain) {
        Ok(unescaped) => unescaped.into_owned(),
        Err(_) => plain,
    }
}

/// The `notes` element for these lines, or `None` if they are all empty.
pub fn element(lines: &[&str]) -> Option<String> {
    if lines.iter().all(|line| line.is_empty()) {
        return None;
    }
    let text = xml::escaped(&lines.join("\n"));
    Some(format!(
        r#"<notes><body xmlns="http://www.w3.org/1999/xhtml"><pre>{text}</pre></body></notes>"#
    ))
}
