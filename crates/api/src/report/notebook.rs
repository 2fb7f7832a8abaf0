//! An answer as a piece of HTML that stands in another page, such as a notebook.

use base64::prelude::{BASE64_STANDARD, Engine};

use super::html;
use crate::page::Page;

/// The picture is an SVG document. As an image it can neither run a script nor restyle the page.
pub fn view(page: &Page, picture: Option<&str>) -> String {
    let mut view = html::blocks(page);
    if let Some(svg) = picture {
        let data = BASE64_STANDARD.encode(svg);
        view += &format!(
            "<img alt=\"Picture of the answer\" style=\"max-width: 100%\" \
             src=\"data:image/svg+xml;base64,{data}\"/>\n"
        );
    }
    format!("<div style=\"overflow-x: auto\">\n{view}</div>\n")
}
