//! The pieces of the page. Users' text gets in only through [`text`].

use std::fmt::Write;

use super::Section;
pub use bnet_model::formats::exchange::escaped as text;

const STYLE: &str = include_str!("style.css");
/// A second guard, beside escaping: the browser itself runs and fetches nothing.
const POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'";
const MAX_ROWS: usize = 2000;

pub fn page(title: &str, introduction: &str, sections: &[Section]) -> String {
    let (mut overview, mut parts) = (String::new(), String::new());
    for Section {
        title,
        summary,
        is_flagged,
        body,
    } in sections
    {
        let (id, summary) = (title.to_lowercase().replace(' ', "-"), message(summary));
        let class = if *is_flagged {
            "summary flagged"
        } else {
            "summary"
        };
        _ = writeln!(
            overview,
            r##"<tr><th><a href="#{id}">{title}</a></th><td class="{class}">{summary}</td></tr>"##
        );
        _ = writeln!(
            parts,
            "<section id=\"{id}\">\n<h2>{title}</h2>\n<p class=\"{class}\">{summary}</p>\n{body}</section>"
        );
    }
    let title = text(title);
    format!(
        "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\"/>\n\
         <meta http-equiv=\"Content-Security-Policy\" content=\"{POLICY}\"/>\n\
         <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\"/>\n\
         <title>{title}</title>\n<style>\n{STYLE}</style>\n</head>\n<body>\n<h1>{title}</h1>\n{introduction}\
         <table class=\"overview\">\n{overview}</table>\n{parts}</body>\n</html>\n"
    )
}

/// A long text is cut.
pub fn code(source: &str) -> String {
    const MAX_CHARACTERS: usize = 2000;
    match source.char_indices().nth(MAX_CHARACTERS) {
        Some((end, _)) => format!("<code>{}…</code>", text(&source[..end])),
        None => format!("<code>{}</code>", text(source)),
    }
}

/// One of our messages, which quote in backticks.
pub fn message(message: &str) -> String {
    message
        .split('`')
        .enumerate()
        .map(|(place, part)| {
            if place % 2 == 1 {
                code(part)
            } else {
                text(part)
            }
        })
        .collect()
}

pub fn notes(lines: &[String]) -> String {
    if lines.is_empty() {
        String::new()
    } else {
        format!("<div class=\"notes\">{}</div>\n", text(&lines.join("\n")))
    }
}

pub fn remark(sentences: &str) -> String {
    format!("<p class=\"remark\">{}</p>\n", message(sentences))
}

/// Takes an SVG document. It is scaled down to the width of the page.
pub fn figure(svg: &str) -> String {
    format!(
        "<figure>{}</figure>\n",
        &svg[svg.find("<svg").unwrap_or(0)..]
    )
}

/// The cells are HTML already. Without rows there is no table.
pub fn table<const N: usize>(
    header: [&str; N],
    rows: impl IntoIterator<Item = [String; N]>,
) -> String {
    let mut rows = rows.into_iter();
    let row = |cells: [String; N]| format!("<tr><td>{}</td></tr>\n", cells.join("</td><td>"));
    let shown: String = rows.by_ref().take(MAX_ROWS).map(row).collect();
    if shown.is_empty() {
        return shown;
    }
    let cut = rows
        .next()
        .map(|_| remark(&format!("Only the first {MAX_ROWS} rows are shown.")))
        .unwrap_or_default();
    format!(
        "<table>\n<tr><th>{}</th></tr>\n{shown}</table>\n{cut}",
        header.join("</th><th>")
    )
}
