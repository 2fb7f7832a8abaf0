//! An answer in words and tables, which each front can show in its own medium.
//!
//! All text in a page is plain, except that backticks mark code, as in our messages.

mod markdown;
mod terminal;

pub use markdown::code;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Page {
    /// Pages that open in an editor have one. A terminal does not show it.
    pub title: String,
    pub blocks: Vec<Block>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Block {
    Heading(String),
    /// Lines that belong together.
    Paragraph(Vec<String>),
    Table(Table),
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Table {
    pub header: Vec<String>,
    pub rows: Vec<Vec<String>>,
    pub layout: Layout,
    /// Lines straight below the table.
    pub footnotes: Vec<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Layout {
    /// Each column is as wide as its text.
    #[default]
    Columns,
    /// A label, then equally wide cells that are set tightly, as for states side by side.
    Grid,
}

impl Page {
    pub fn new() -> Self {
        Self::default()
    }

    pub fn titled(title: impl Into<String>) -> Self {
        Self {
            title: title.into(),
            blocks: Vec::new(),
        }
    }

    pub fn heading(&mut self, text: impl Into<String>) {
        self.blocks.push(Block::Heading(text.into()));
    }

    /// Starts a new paragraph with this line.
    pub fn paragraph(&mut self, line: impl Into<String>) {
        self.blocks.push(Block::Paragraph(vec![line.into()]));
    }

    /// Adds a paragraph of these lines, unless there are none.
    pub fn lines(&mut self, lines: Vec<String>) {
        if !lines.is_empty() {
            self.blocks.push(Block::Paragraph(lines));
        }
    }

    /// Adds a line straight below the last paragraph or table.
    pub fn line(&mut self, line: impl Into<String>) {
        match self.blocks.last_mut() {
            Some(Block::Paragraph(lines)) => lines.push(line.into()),
            Some(Block::Table(table)) => table.footnotes.push(line.into()),
            Some(Block::Heading(_)) | None => self.paragraph(line),
        }
    }

    pub fn table(&mut self, table: Table) {
        self.blocks.push(Block::Table(table));
    }
}

impl Table {
    pub fn new(header: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self {
            header: header.into_iter().map(Into::into).collect(),
            ..Self::default()
        }
    }

    pub fn grid(header: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self {
            layout: Layout::Grid,
            ..Self::new(header)
        }
    }

    pub fn row(&mut self, cells: impl IntoIterator<Item = impl Into<String>>) {
        self.rows.push(cells.into_iter().map(Into::into).collect());
    }
}
