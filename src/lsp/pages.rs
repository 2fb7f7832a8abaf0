//! Pages, such as the fit to the data. An open page follows its model and the model's files, or
//! says that it is out of date.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use tower_lsp_server::ls_types::Uri;
use tower_lsp_server::ls_types::notification::Notification;

use super::Server;
use super::revision::Revision;
use crate::ide::actions::{Outcome, Task};
use bnet_engine::budget::Budget;

/// The pause in typing after which a page is worked out again.
const TYPING_PAUSE: Duration = Duration::from_millis(300);

const SNAPSHOT: &str = "> **Snapshot.** This page does not follow changes to the model or its \
    files. Open it again to bring it up to date.";
const UPDATING: &str = "The model or one of its files has changed. Updating…";
const MODEL_CLOSED: &str = "The model was closed. Open it to bring this page up to date.";

/// The pages that the client has open, by id.
#[derive(Default)]
pub struct Pages(Mutex<HashMap<String, Page>>);

struct Page {
    document: Uri,
    task: Task,
    /// The text that was worked out last, without a banner.
    markdown: String,
    /// The reason that the client now shows in the banner, if the page is out of date.
    banner: Option<String>,
    /// The budget of the latest update, which is cancelled if the page is closed.
    update: Budget,
}

/// The notification `bnet/show`, which opens a page.
#[derive(Serialize, Deserialize)]
struct ShowPage {
    id: String,
    title: String,
    markdown: String,
}

impl Notification for ShowPage {
    type Params = Self;
    const METHOD: &'static str = "bnet/show";
}

/// The notification `bnet/page`, which replaces the text of an open page and never takes focus.
#[derive(Serialize, Deserialize)]
struct UpdatePage {
    id: String,
    markdown: String,
}

impl Notification for UpdatePage {
    type Params = Self;
    const METHOD: &'static str = "bnet/page";
}

/// The parameters of the client's notification `bnet/pageClosed`.
#[derive(Deserialize)]
pub struct PageClosed {
    id: String,
}

impl Server {
    /// Opens the page that `task` has made from the current revision of `document`.
    pub(super) async fn show_page(
        &self,
        document: &Uri,
        task: Task,
        title: String,
        mut markdown: String,
    ) {
        let id = page_id(document, &task);
        if self.abilities().updates_pages {
            let page = Page {
                document: document.clone(),
                task,
                markdown: markdown.clone(),
                banner: None,
                update: Budget::unlimited(),
            };
            if let Some(replaced) = self.pages.0.lock().insert(id.clone(), page) {
                replaced.update.cancel();
            }
        } else {
            markdown = format!("{SNAPSHOT}\n\n{markdown}");
        }
        let page = ShowPage {
            id,
            title,
            markdown,
        };
        self.client.send_notification::<ShowPage>(page).await;
    }

    pub(super) async fn page_closed(&self, params: PageClosed) {
        if let Some(page) = self.pages.0.lock().remove(&params.id) {
            page.update.cancel();
        }
    }

    /// Starts to bring the pages of a document up to date with its new revision.
    pub(super) fn update_pages(&self, revision: &Arc<Revision>) {
        for (id, page) in self.pages.0.lock().iter_mut() {
            if page.document != revision.uri {
                continue;
            }
            page.update = revision.budget.child();
            tokio::spawn(self.clone().update_page(
                id.clone(),
                page.task.clone(),
                revision.clone(),
                page.update.clone(),
            ));
        }
    }

    /// Marks the pages of a closed document, whose files are no longer followed.
    pub(super) async fn mark_pages_of_closed(&self, document: &Uri) {
        let mut ids = Vec::new();
        for (id, page) in self.pages.0.lock().iter() {
            if page.document == *document {
                ids.push(id.clone());
            }
        }
        for id in ids {
            self.mark_out_of_date(&id, MODEL_CLOSED).await;
        }
    }

    /// Marks a page at once, and works it out again unless another edit comes first.
    async fn update_page(self, id: String, task: Task, revision: Arc<Revision>, update: Budget) {
        if update.is_cancelled() {
            return;
        }
        self.mark_out_of_date(&id, UPDATING).await;
        tokio::time::sleep(TYPING_PAUSE).await;
        if update.is_cancelled() {
            return;
        }
        let budget = update.within(self.options.lock().time_limits.action());
        let outcome = self
            .off_thread(move |server| task.run(revision.document(&server.workspace), &budget))
            .await;
        if update.is_cancelled() {
            return;
        }
        let reason = match outcome {
            Ok(Outcome::Page { markdown, .. }) => return self.replace_page(id, markdown).await,
            Ok(Outcome::Message(reason) | Outcome::Refusal(reason)) => reason,
            Ok(_) => "The action no longer gives a page.".to_owned(),
            Err(error) => error.message.into_owned(),
        };
        self.mark_out_of_date(&id, &reason).await;
    }

    async fn replace_page(&self, id: String, markdown: String) {
        if let Some(page) = self.pages.0.lock().get_mut(&id) {
            page.markdown = markdown.clone();
            page.banner = None;
        }
        let update = UpdatePage { id, markdown };
        self.client.send_notification::<UpdatePage>(update).await;
    }

    /// Sends the old text under a banner, unless the client shows that banner already.
    async fn mark_out_of_date(&self, id: &str, reason: &str) {
        let update = {
            let mut pages = self.pages.0.lock();
            let Some(page) = pages.get_mut(id) else {
                return;
            };
            if page.banner.as_deref() == Some(reason) {
                return;
            }
            page.banner = Some(reason.to_owned());
            UpdatePage {
                id: id.to_owned(),
                markdown: format!("{}\n\n{}", banner(reason), page.markdown),
            }
        };
        self.client.send_notification::<UpdatePage>(update).await;
    }
}

/// The same document and task always give the same id, which is safe to use in a file name.
fn page_id(document: &Uri, task: &Task) -> String {
    let mut hasher = DefaultHasher::new();
    document.hash(&mut hasher);
    format!("{task:?}").hash(&mut hasher);
    format!("{:016x}", hasher.finish())
}

/// A reason can quote the user's files, so it must not start a link, a tag or a new block.
fn banner(reason: &str) -> String {
    let mut banner = String::from("> **This page is out of date.** ");
    for character in reason.chars() {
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
