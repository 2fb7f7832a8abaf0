//! A page as Markdown, in which users' text stays text.

use super::{Block, Page, Table};

impl Page {
    pub fn markdown(&self) -> String {
        let mut parts = Vec::new();
        if !self.title.is_empty() {
            parts.push(format!("# {}", inline(&self.title)));
        }
        for block in &self.blocks {
            match block {
                Block::Heading(text) => parts.push(format!("## {}", inline(text))),
                Block::Paragraph(lines) => parts.extend(lines.iter().map(|line| inline(line))),
                Block::Table(table) => {
                    parts.push(table_markdown(table));
                    parts.extend(table.footnotes.iter().map(|line| inline(line)));
                }
            }
        }
        parts.join("\n\n") + "\n"
    }
}

/// Users' text as code that cannot end its span or its table cell.
pub fn code(text: &str) -> String {
    let ends_span = |character: char| "`|".contains(character) || character.is_control();
    format!("`{}`", text.replace(ends_span, " "))
}

fn table_markdown(table: &Table) -> String {
    let mut lines = vec![row_markdown(&table.header)];
    lines.push(row_markdown(&vec!["---".to_owned(); table.header.len()]));
    for row in &table.rows {
        lines.push(row_markdown(row));
    }
    lines.join("\n")
}

fn row_markdown(cells: &[String]) -> String {
    let mut line = "|".to_owned();
    for cell in cells {
        // A bar ends a cell even inside backticks.
        line += &format!(" {} |", inline(cell).replace('|', "\\|"));
    }
    line
}

/// Keeps code in backticks as it is, and escapes whatever else Markdown would act on.
fn inline(text: &str) -> String {
    let parts: Vec<&str> = text.split('`').collect();
    let mut markdown = String::new();
    for (index, part) in parts.iter().enumerate() {
        let part = part.replace(char::is_control, " ");
        let is_closed = index + 1 < parts.len();
        if index % 2 == 1 && is_closed && !part.is_empty() {
            markdown += &format!("`{part}`");
            continue;
        }
        for character in part.chars() {
            if "\\_*[]<&~".contains(character) {
                markdown.push('\\');
            }
            markdown.push(character);
        }
    }
    markdown
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn users_text_makes_no_link_emphasis_or_cell() {
        let mut page = Page::titled("NF_kB in `NF_kB`");
        page.paragraph("[a](command:b) <img> `open [c](d)");
        let mut table = Table::new(["rule"]);
        table.row(["`A | B`"]);
        page.table(table);
        insta::assert_snapshot!(page.markdown(), @r"
        # NF\_kB in `NF_kB`

        \[a\](command:b) \<img> open \[c\](d)

        | rule |
        | --- |
        | `A \| B` |
        ");
    }
}
