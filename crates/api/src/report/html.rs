//! The pieces of the page. Users' text gets in only through [`text`].

use std::borrow::Borrow;

pub use bnet_model::formats::exchange::escaped as text;

use super::section::Section;
use crate::page::{Block, Page};

const STYLE: &str = include_str!("style.css");
/// A second guard, beside escaping: the browser itself runs and fetches nothing.
const POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'";
const MOST_ROWS: usize = 2000;
const MOST_CODE_CHARACTERS: usize = 2000;

pub fn page(title: &str, introduction: &str, sections: &[Section]) -> String {
    let mut overview = String::new();
    let mut parts = String::new();
    for section in sections {
        let Section { title, body, .. } = section;
        let id = title.to_lowercase().replace(' ', "-");
        let summary = message(&section.summary);
        let class = if section.is_flagged {
            "summary flagged"
        } else {
            "summary"
        };
        overview += &format!(
            "<tr><th><a href=\"#{id}\">{title}</a></th><td class=\"{class}\">{summary}</td></tr>\n"
        );
        parts += &format!(
            "<section id=\"{id}\">\n<h2>{title}</h2>\n<p class=\"{class}\">{summary}</p>\n\
             {body}</section>\n"
        );
    }
    let title = text(title);
    format!(
        "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\"/>\n\
         <meta http-equiv=\"Content-Security-Policy\" content=\"{POLICY}\"/>\n\
         <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\"/>\n\
         <title>{title}</title>\n<style>\n{STYLE}</style>\n</head>\n\
         <body>\n<h1>{title}</h1>\n{introduction}\
         <table class=\"overview\">\n{overview}</table>\n{parts}</body>\n</html>\n"
    )
}

/// A long text is cut.
pub fn code(source: &str) -> String {
    match source.char_indices().nth(MOST_CODE_CHARACTERS) {
        Some((end, _)) => format!("<code>{}…</code>", text(&source[..end])),
        None => format!("<code>{}</code>", text(source)),
    }
}

/// One of our messages, which quote in backticks.
pub fn message(message: &str) -> String {
    let mut html = String::new();
    for (index, part) in message.split('`').enumerate() {
        html += &if index % 2 == 1 {
            code(part)
        } else {
            text(part)
        };
    }
    html
}

/// The user's comments.
pub fn notes(lines: &[String]) -> String {
    if lines.is_empty() {
        return String::new();
    }
    format!("<div class=\"notes\">{}</div>\n", text(&lines.join("\n")))
}

pub fn remark(sentences: &str) -> String {
    format!("<p class=\"remark\">{}</p>\n", message(sentences))
}

pub fn caveat(sentences: &str) -> String {
    format!("<p class=\"caveat\">{}</p>\n", message(sentences))
}

/// Takes an SVG document. It is scaled down to the width of the page.
pub fn figure(svg: &str) -> String {
    let start = svg.find("<svg").unwrap_or(0);
    format!("<figure>{}</figure>\n", &svg[start..])
}

/// The paragraphs and tables of an answer, without its title.
pub fn blocks(page: &Page) -> String {
    let mut html = String::new();
    for block in &page.blocks {
        let lines = match block {
            Block::Heading(heading) => {
                html += &format!("<h3>{}</h3>\n", message(heading));
                continue;
            }
            Block::Paragraph(lines) => lines,
            Block::Table(shown) => {
                let cells =
                    |row: &Vec<String>| Vec::from_iter(row.iter().map(|cell| message(cell)));
                let rows: Vec<Vec<String>> = shown.rows.iter().map(cells).collect();
                html += &table(cells(&shown.header), &rows);
                &shown.footnotes
            }
        };
        for line in lines {
            html += &remark(line);
        }
    }
    html
}

/// The cells are HTML already. Without rows there is no table.
pub fn table<H: Borrow<str>>(header: impl AsRef<[H]>, rows: &[impl AsRef<[String]>]) -> String {
    if rows.is_empty() {
        return String::new();
    }
    let mut html = format!(
        "<table>\n<tr><th>{}</th></tr>\n",
        header.as_ref().join("</th><th>")
    );
    for cells in rows.iter().take(MOST_ROWS) {
        html += &format!("<tr><td>{}</td></tr>\n", cells.as_ref().join("</td><td>"));
    }
    html += "</table>\n";
    if rows.len() > MOST_ROWS {
        html += &remark(&format!("Only the first {MOST_ROWS} rows are shown."));
    }
    html
}
