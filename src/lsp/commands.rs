//! Running a task: off the protocol thread, with progress and Cancel, and never onto text that has
//! changed since.

use std::path::Path;
use std::sync::Arc;

use serde::de::DeserializeOwned;
use serde_json::Value;
use tower_lsp_server::jsonrpc::{Error, Result};
use tower_lsp_server::ls_types::{
    ExecuteCommandParams, ProgressToken, ShowDocumentParams, Uri, WorkspaceEdit,
};

use super::pages::page_content;
use super::protocol::{ApplyFix, Pick, RunTask};
use super::revision::Revision;
use super::server::{CancelOnDrop, Server};
use crate::ide::task::{Choice, Outcome};
use bnet_model::project::write_atomically;

const OFFER_OUT_OF_DATE: &str = "This is out of date: the model has changed since.";
const CHANGED_MEANWHILE: &str =
    "The model changed in the meantime, so nothing was applied. Run the action again.";
const APPLY_AFTER_CANCEL: &str = "Cancelled. Apply the best found so far?";

impl Server {
    pub async fn execute(&self, params: ExecuteCommandParams) -> Result<()> {
        let token = params.work_done_progress_params.work_done_token;
        match params.command.as_str() {
            RunTask::COMMAND => self.run_task(only_argument(params.arguments)?, token).await,
            ApplyFix::COMMAND => {
                self.apply_fix(only_argument(params.arguments)?).await;
                Ok(())
            }
            unknown => Err(Error::invalid_params(format!("no command {unknown}"))),
        }
    }

    /// The current revision of a document, if it has the version that an offer was made for.
    fn revision_at(&self, uri: &Uri, version: Option<i32>) -> Option<Arc<Revision>> {
        let revision = self.workspace.revision(uri)?;
        if Some(revision.version) != version {
            return None;
        }
        Some(revision)
    }

    async fn apply_fix(&self, fix: ApplyFix) {
        if self.revision_at(&fix.uri, Some(fix.version)).is_none() {
            return self.warn(OFFER_OUT_OF_DATE).await;
        }
        self.send_edit(fix.edit, None).await;
    }

    async fn run_task(&self, run: RunTask, token: Option<ProgressToken>) -> Result<()> {
        // A table may have changed on disk since it was last looked at.
        self.follow_files().await;
        let Some(revision) = self.revision_at(&run.uri, run.version) else {
            self.warn(OFFER_OUT_OF_DATE).await;
            return Ok(());
        };
        let budget = revision.budget.within(self.time_limits().action());
        let _guard = CancelOnDrop(budget.clone());
        let reporting = self.with_progress(budget.clone(), &run.title, token);
        let task = run.task.clone();
        let outcome = self
            .work_on(revision.clone(), move |context| {
                task.run(context.document, &reporting)
            })
            .await?;
        // It may also have changed during the work.
        self.follow_files().await;
        if revision.is_replaced() {
            self.warn(CHANGED_MEANWHILE).await;
            return Ok(());
        }

        match outcome {
            Outcome::Edits(choices) => {
                let chosen = if budget.is_cancelled() {
                    self.choose_after_cancel(&choices).await
                } else {
                    self.choose(&run.title, &choices).await
                };
                if let Some(choice) = chosen {
                    self.apply_choice(revision, choice.clone()).await?;
                }
            }
            Outcome::Message(message) => self.inform(&message).await,
            Outcome::Refusal(reason) => self.warn(&reason).await,
            Outcome::Page {
                title,
                markdown,
                buttons,
                pictures,
            } => {
                let content = page_content(&revision, markdown, buttons, pictures);
                self.show_page(&run.uri, run.task, title, content).await;
            }
            Outcome::NewFile { .. } if budget.is_cancelled() => {}
            Outcome::NewFile { path, text } => self.create_file(&revision, &path, &text).await,
        }
        Ok(())
    }

    /// The user picks among several choices if the client can ask. Otherwise the best is taken.
    async fn choose<'a>(&self, title: &str, choices: &'a [Choice]) -> Option<&'a Choice> {
        if choices.len() > 1 && self.abilities().picks {
            return self.pick(title, choices).await;
        }
        choices.first()
    }

    /// After Cancel, nothing is written unless the user says so.
    async fn choose_after_cancel<'a>(&self, choices: &'a [Choice]) -> Option<&'a Choice> {
        if self.abilities().picks {
            return self.pick(APPLY_AFTER_CANCEL, choices).await;
        }
        if self.confirm(APPLY_AFTER_CANCEL, "Apply", "Discard").await {
            return choices.first();
        }
        None
    }

    async fn pick<'a>(&self, title: &str, choices: &'a [Choice]) -> Option<&'a Choice> {
        let question = Pick {
            title: title.to_owned(),
            items: choices.iter().map(|choice| choice.title.clone()).collect(),
        };
        let Ok(Some(index)) = self.client.send_request::<Pick>(question).await else {
            return None;
        };
        choices.get(index)
    }

    async fn apply_choice(&self, revision: Arc<Revision>, choice: Choice) -> Result<()> {
        let edits = choice.edits;
        let edit = self
            .work_on(revision.clone(), move |context| context.own_edit(&edits))
            .await?;
        // Neovim applies an edit tagged with version 0 to any text, so the tag is not enough.
        if revision.is_replaced() {
            self.warn(CHANGED_MEANWHILE).await;
        } else if let Some(edit) = edit {
            self.send_edit(edit, choice.message).await;
        } else {
            self.warn("Nothing was applied: a line to be changed is not valid UTF-8.")
                .await;
        }
        Ok(())
    }

    /// Has the client apply an edit, and shows the remark if it does.
    async fn send_edit(&self, edit: WorkspaceEdit, remark: Option<String>) {
        if !self.abilities().applies_edits {
            let reason = "Nothing was applied: this editor does not take edits from a server.";
            return self.warn(reason).await;
        }
        let response = self.client.apply_edit(edit).await;
        if !response.is_ok_and(|response| response.applied) {
            return self.warn("The editor did not apply the edit.").await;
        }
        if let Some(remark) = remark {
            self.inform(&remark).await;
        }
    }

    /// Writes a new file beside the document `origin`, and opens it.
    async fn create_file(&self, origin: &Revision, path: &Path, text: &str) {
        if origin.file.is_none() {
            let reason = "Save this as a file on this machine first. The new file goes beside it.";
            return self.warn(reason).await;
        }
        let name = path.display();
        if path.symlink_metadata().is_ok() || self.workspace.is_open(path) {
            let reason = format!("{name} exists already, and was left as it is.");
            return self.warn(&reason).await;
        }
        if let Err(error) = write_atomically(path, text.as_bytes()) {
            return self.warn(&format!("Cannot write {name}: {error}.")).await;
        }
        if !self.open_in_editor(path).await {
            self.inform(&format!("Created {name}.")).await;
        }
    }

    /// Returns whether the editor now shows the file.
    async fn open_in_editor(&self, path: &Path) -> bool {
        if !self.abilities().shows_documents {
            return false;
        }
        let Some(uri) = Uri::from_file_path(path) else {
            return false;
        };
        let params = ShowDocumentParams {
            uri,
            external: None,
            take_focus: Some(true),
            selection: None,
        };
        self.client.show_document(params).await == Ok(true)
    }
}

fn only_argument<T: DeserializeOwned>(arguments: Vec<Value>) -> Result<T> {
    let argument = arguments.into_iter().next().unwrap_or_default();
    serde_json::from_value(argument).map_err(|error| Error::invalid_params(error.to_string()))
}
