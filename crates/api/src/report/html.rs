//! The pieces of the page. Users' text gets in only through [`text`].

use base64::prelude::{BASE64_STANDARD, Engine};
pub use bnet_model::formats::exchange::escaped as text;
use bnet_model::text::listed;
use sha2::{Digest, Sha256};

use super::section::Section;
use crate::page::{Block, Layout, Page};

const STYLE: &str = include_str!("style.css");
const SCRIPT: &str = include_str!("figures.js");
const MOST_ROWS: usize = 2000;
/// A table of more than twice as many rows shows this many, and folds the others away.
const OPEN_ROWS: usize = 10;
/// The same for the items of a list.
const OPEN_ITEMS: usize = 6;
const MOST_ITEMS: usize = 500;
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
    let policy = policy();
    format!(
        "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\"/>\n\
         <meta http-equiv=\"Content-Security-Policy\" content=\"{policy}\"/>\n\
         <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\"/>\n\
         <title>{title}</title>\n<style>\n{STYLE}</style>\n</head>\n\
         <body>\n<h1>{title}</h1>\n{introduction}\
         <table class=\"overview\">\n{overview}</table>\n{parts}\
         <script>{SCRIPT}</script>\n</body>\n</html>\n"
    )
}

/// A second guard, beside escaping: the browser fetches nothing, and runs no script but ours.
fn policy() -> String {
    let hash = BASE64_STANDARD.encode(Sha256::digest(SCRIPT));
    format!("default-src 'none'; style-src 'unsafe-inline'; script-src 'sha256-{hash}'")
}

/// `summary` is plain text, and `body` is HTML.
pub fn folded(summary: &str, body: &str) -> String {
    let summary = text(summary);
    format!("<details><summary>{summary}</summary>{body}</details>\n")
}

/// Names or pins, of which a long list shows the first few until it is unfolded.
pub fn list(items: &[String]) -> String {
    let as_code = |items: &[String]| format!("<code>{}</code>", text(&listed(items, MOST_ITEMS)));
    if items.len() <= 2 * OPEN_ITEMS {
        return as_code(items);
    }
    let (open, others) = items.split_at(OPEN_ITEMS);
    as_code(open) + &folded(&format!("and {} more", others.len()), &as_code(others))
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

/// Takes an SVG document. The script gives it pan and zoom.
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
                html += &folded_table(shown.layout, &shown.header, &rows);
                &shown.footnotes
            }
        };
        for line in lines {
            html += &remark(line);
        }
    }
    html
}

/// A table of texts. The cells are HTML already. Without rows there is no table.
pub fn table<const N: usize>(header: [&str; N], rows: &[[String; N]]) -> String {
    folded_table(Layout::Columns, &header.map(str::to_owned), rows)
}

fn folded_table(layout: Layout, header: &[String], rows: &[impl AsRef<[String]>]) -> String {
    if rows.is_empty() {
        return String::new();
    }
    if rows.len() <= 2 * OPEN_ROWS {
        return whole_table(layout, header, rows);
    }
    let (open, others) = rows[..rows.len().min(MOST_ROWS)].split_at(OPEN_ROWS);
    let mut html = whole_table(layout, header, open);
    let summary = format!("{} more rows", others.len());
    html += &folded(&summary, &whole_table(layout, header, others));
    if rows.len() > MOST_ROWS {
        html += &remark(&format!("Only the first {MOST_ROWS} rows are shown."));
    }
    html
}

fn whole_table(layout: Layout, header: &[String], rows: &[impl AsRef<[String]>]) -> String {
    // On a narrow screen a grid scrolls sideways, and each row of another table becomes a list.
    let class = match layout {
        Layout::Columns => "records",
        Layout::Grid => "grid",
    };
    let mut html = format!("<div class=\"table {class}\"><table>\n<tr>");
    for name in header {
        html += &format!("<th>{}</th>", message(name));
    }
    html += "</tr>\n";
    for cells in rows {
        html += "<tr>";
        for (index, cell) in cells.as_ref().iter().enumerate() {
            html += &match (layout, header.get(index)) {
                (Layout::Columns, Some(name)) if !name.is_empty() => {
                    let name = text(&name.replace('`', ""));
                    format!("<td data-column=\"{name}\">{cell}</td>")
                }
                _ => format!("<td>{cell}</td>"),
            };
        }
        html += "</tr>\n";
    }
    html + "</table></div>\n"
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn long_tables_and_lists_fold_and_lose_nothing() {
        let names: Vec<String> = (0..30).map(|index| format!("n{index}")).collect();
        let rows: Vec<[String; 1]> = names.iter().map(|name| [name.clone()]).collect();
        for (html, first_folded) in [(table(["node"], &rows), 10), (list(&names), 6)] {
            let (open, others) = html.split_once("<details>").unwrap();
            for (index, name) in names.iter().enumerate() {
                let part = if index < first_folded { open } else { others };
                assert!(part.split(['<', '>', ',', ' ']).any(|word| word == name));
            }
        }
        assert!(!table(["node"], &rows[..20]).contains("<details>"));
    }
}
