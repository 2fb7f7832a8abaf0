//! The pages that the client has open, and the banner that marks one as out of date.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};

use tower_lsp_server::ls_types::Uri;

use super::protocol::PageContent;
use crate::ide::task::Task;
use bnet_api::advice::for_editor;
use bnet_engine::budget::Budget;

/// By the id of the page.
pub type OpenPages = HashMap<String, Page>;

pub struct Page {
    pub document: Uri,
    pub task: Task,
    /// What was worked out last, without a banner.
    pub content: PageContent,
    /// The reason that the client now shows in the banner, if the page is out of date.
    pub out_of_date: Option<String>,
    /// For a comparison, the fingerprint of the earlier versions that it was made from.
    pub earlier_versions: Option<u64>,
    /// The budget of the latest update, which is cancelled if the page is closed.
    pub update: Budget,
}

impl Page {
    /// The same document and task always give the same id, which is safe to use in a file name.
    pub fn id(&self) -> String {
        let mut hasher = DefaultHasher::new();
        self.document.hash(&mut hasher);
        format!("{:?}", self.task).hash(&mut hasher);
        format!("{:016x}", hasher.finish())
    }

    /// What the client is to show.
    pub fn shown_content(&self) -> PageContent {
        let mut content = self.content.clone();
        if let Some(reason) = &self.out_of_date {
            content.markdown = format!("{}\n\n{}", banner(reason), content.markdown);
            for button in &mut content.buttons {
                button.command = None;
            }
        }
        content
    }
}

/// A reason can quote the user's files, so it must not start a link, a tag or a new block.
fn banner(reason: &str) -> String {
    let mut banner = String::from("> **This page is out of date.** ");
    for character in for_editor(reason).chars() {
        if matches!(character, '\\' | '[' | '<') {
            banner.push('\\');
        }
        if character.is_control() {
            banner.push(' ');
        } else {
            banner.push(character);
        }
    }
    banner
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_reason_stays_text() {
        assert_eq!(
            banner("No [a](b)\n<img>"),
            "> **This page is out of date.** No \\[a](b) \\<img>"
        );
    }
}
