//! Running a task: off the protocol thread, with progress and Cancel, and never onto text that has changed since.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tokio::sync::watch;
use tower_lsp_server::jsonrpc::{Error, Result};
use tower_lsp_server::ls_types::request::Request;
use tower_lsp_server::ls_types::*;

use super::revision::Revision;
use super::{CancelOnDrop, Server};
use crate::ide::actions::{Choice, Outcome, Task};
use bnet_engine::budget::Budget;
use bnet_model::project::write_atomically;

pub const RUN: &str = "bnet.run";

const CHANGED: &str =
    "The model changed in the meantime, so nothing was applied. Run the action again.";
const REPORT_INTERVAL: Duration = Duration::from_millis(100);

#[derive(Serialize, Deserialize)]
pub struct Arguments {
    pub uri: Uri,
    /// The version that the task was offered for; `None` on a lens that is out of date.
    pub version: Option<i32>,
    pub title: String,
    pub task: Task,
}

impl From<Arguments> for Command {
    fn from(arguments: Arguments) -> Self {
        Command::new(
            arguments.title.clone(),
            RUN.into(),
            Some(vec![json!(arguments)]),
        )
    }
}

enum Pick {}

impl Request for Pick {
    type Params = Value;
    type Result = Option<usize>;
    const METHOD: &'static str = "bnet/pick";
}

impl Server {
    pub(super) async fn execute(&self, params: ExecuteCommandParams) -> Result<()> {
        let argument = params
            .arguments
            .into_iter()
            .next()
            .filter(|_| params.command == RUN)
            .unwrap_or_default();
        let Arguments {
            uri,
            version,
            title,
            task,
        } = serde_json::from_value(argument)
            .map_err(|error| Error::invalid_params(error.to_string()))?;
        self.follow_files().await;
        let Some(revision) = self
            .workspace
            .revision(&uri)
            .filter(|revision| Some(revision.version) == version)
        else {
            self.client
                .show_message(
                    MessageType::WARNING,
                    "This is out of date: the model has changed since.",
                )
                .await;
            return Ok(());
        };
        let budget = revision
            .budget
            .within(self.options.lock().time_limits.action());
        let guard = CancelOnDrop(budget.clone());
        let budget = self.with_progress(
            budget,
            &title,
            params.work_done_progress_params.work_done_token,
        );
        let analysed = revision.clone();
        let running = task.clone();
        let outcome = self
            .off_thread(move |server| running.run(analysed.document(&server.workspace), &budget))
            .await?;
        let told = match outcome {
            _ if revision.budget.is_cancelled() => Err(CHANGED.to_owned()),
            Outcome::Edits(choices) if guard.0.is_cancelled() => {
                self.apply(
                    &revision,
                    "Cancelled. Apply the best found so far?",
                    choices,
                    true,
                )
                .await
            }
            Outcome::Edits(choices) => self.apply(&revision, &title, choices, false).await,
            Outcome::Message(message) => Ok(Some(message)),
            Outcome::Refusal(reason) => Err(reason),
            Outcome::Page { title, markdown } if self.abilities().shows_pages => {
                self.show_page(&uri, task, title, markdown).await;
                Ok(None)
            }
            Outcome::Page { title, .. } => Ok(Some(title)),
            Outcome::NewFile { path, text } => self.create(&path, &text).await,
        };
        match told {
            Ok(None) => {}
            Ok(Some(message)) => self.client.show_message(MessageType::INFO, message).await,
            Err(reason) => self.client.show_message(MessageType::WARNING, reason).await,
        }
        Ok(())
    }

    /// What to tell the user: perhaps a remark, or else why nothing was applied.
    async fn apply(
        &self,
        revision: &Arc<Revision>,
        title: &str,
        choices: Vec<Choice>,
        needs_consent: bool,
    ) -> std::result::Result<Option<String>, String> {
        let picked = match (needs_consent || choices.len() > 1) && self.abilities().picks {
            true => {
                let items: Vec<&str> = choices.iter().map(|choice| choice.title.as_str()).collect();
                self.client
                    .send_request::<Pick>(json!({"title": title, "items": items}))
                    .await
                    .ok()
                    .flatten()
            }
            false => Some(0),
        };
        let Some(Choice { edits, message, .. }) =
            picked.and_then(|index| choices.into_iter().nth(index))
        else {
            return Ok(None);
        };
        let edit = self
            .answer_from(Some(revision.clone()), move |context| {
                context.own_edit(&edits)
            })
            .await;
        // Neovim applies an edit tagged with version 0 to any text, so the tag alone is not enough.
        let edit = edit
            .ok()
            .flatten()
            .filter(|_| !revision.budget.is_cancelled())
            .ok_or(CHANGED)?;
        match self.client.apply_edit(edit).await {
            Ok(response) if response.applied => Ok(message),
            _ => Err("The editor did not apply the edit.".to_owned()),
        }
    }

    async fn create(
        &self,
        path: &std::path::Path,
        text: &str,
    ) -> std::result::Result<Option<String>, String> {
        if path.symlink_metadata().is_ok() || self.workspace.buffer(path).is_some() {
            return Err(format!(
                "{} exists already, and was left as it is.",
                path.display()
            ));
        }
        write_atomically(path, text.as_bytes())
            .map_err(|error| format!("Cannot write {}: {error}.", path.display()))?;
        if let Some(uri) = Uri::from_file_path(path).filter(|_| self.abilities().shows_documents) {
            let shown = ShowDocumentParams {
                uri,
                external: None,
                take_focus: Some(true),
                selection: None,
            };
            if self.client.show_document(shown).await == Ok(true) {
                return Ok(None);
            }
        }
        Ok(Some(format!("Created {}.", path.display())))
    }

    /// Shows the budget's reports, and a Cancel button, until its last clone is dropped.
    fn with_progress(&self, budget: Budget, title: &str, given: Option<ProgressToken>) -> Budget {
        static NEXT_TOKEN: AtomicU64 = AtomicU64::new(0);
        if !self.abilities().shows_progress && given.is_none() {
            return budget;
        }
        let (sender, mut reports) = watch::channel(String::new());
        let (server, title, cancellable) = (self.clone(), title.to_owned(), budget.clone());
        tokio::spawn(async move {
            let token = given.clone().unwrap_or_else(|| {
                ProgressToken::String(format!(
                    "bnet/{}",
                    NEXT_TOKEN.fetch_add(1, Ordering::Relaxed)
                ))
            });
            if given.is_none()
                && server
                    .client
                    .create_work_done_progress(token.clone())
                    .await
                    .is_err()
            {
                return;
            }
            server.running.lock().insert(token.clone(), cancellable);
            let progress = server
                .client
                .progress(token.clone(), title)
                .with_cancel_button()
                .begin()
                .await;
            while reports.changed().await.is_ok() {
                let message = reports.borrow_and_update().clone();
                progress.report_with_message(message, None).await;
                tokio::time::sleep(REPORT_INTERVAL).await;
            }
            server.running.lock().remove(&token);
            progress.finish().await;
        });
        budget.with_listener(move |message| _ = sender.send_replace(message.to_owned()))
    }

    /// The task then ends with the best that it has found.
    pub(super) async fn cancel_progress(&self, params: WorkDoneProgressCancelParams) {
        if let Some(budget) = self.running.lock().get(&params.token) {
            budget.cancel();
        }
    }
}
