//! A page with what only an editor can add to it: buttons and pictures.
//!
//! Both travel beside the Markdown and never in it, so no text of the user's can make one.

use bnet_api::page::Page;

use super::task::{Button, Outcome, Picture, RowOfPage, Task};

pub struct EditorPage {
    page: Page,
    buttons: Vec<Button>,
    pictures: Vec<Picture>,
}

impl EditorPage {
    /// Adds a button under the title, which runs a task on the page's model.
    pub fn button(&mut self, title: impl Into<String>, task: Task) {
        self.buttons.push(Button {
            title: title.into(),
            task,
            row: None,
        });
    }

    /// Adds a button to a row of a table.
    pub fn row_button(&mut self, row: RowOfPage, title: impl Into<String>, task: Task) {
        self.buttons.push(Button {
            title: title.into(),
            task,
            row: Some(row),
        });
    }

    /// Adds an SVG document below the text.
    pub fn picture(&mut self, title: impl Into<String>, svg: String) {
        let title = title.into();
        self.pictures.push(Picture { title, svg });
    }
}

impl From<Page> for EditorPage {
    fn from(page: Page) -> Self {
        Self {
            page,
            buttons: Vec::new(),
            pictures: Vec::new(),
        }
    }
}

impl From<EditorPage> for Outcome {
    fn from(shown: EditorPage) -> Self {
        let page = shown.page.for_editor();
        Outcome::Page {
            markdown: page.markdown(),
            title: page.title,
            buttons: shown.buttons,
            pictures: shown.pictures,
        }
    }
}

impl From<Page> for Outcome {
    fn from(page: Page) -> Self {
        EditorPage::from(page).into()
    }
}
