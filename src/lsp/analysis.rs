//! What follows each edit: lints at once, then the stages in order, each published as it ends.

use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use serde_json::{Value, json};
use tokio::time::{Instant, sleep, timeout_at};
use tower_lsp_server::ls_types::notification::Notification;

use super::Server;
use super::revision::{Phase, Revision};
use crate::ide::insight::STAGES;
use bnet_model::project::Project;

/// How long lints wait for new verdicts while a check is failing, so that its error does not blink at each keystroke.
const VERDICT_GRACE: Duration = Duration::from_millis(30);
/// The pause in typing after which the slow stages start.
const PAUSE: Duration = Duration::from_millis(120);
/// Clients watch only the workspace, and Neovim on Linux not even that.
const POLL_INTERVAL: Duration = Duration::from_secs(1);

enum Status {}

impl Notification for Status {
    type Params = Value;
    const METHOD: &'static str = "bnet/status";
}

impl Server {
    /// Makes `revision` the current one, before any `await` could let a later edit overtake it.
    pub(super) fn advance(&self, revision: Arc<Revision>) {
        self.workspace.store(revision.clone());
        self.update_pages(&revision);
        let server = self.clone();
        tokio::spawn(async move {
            server.analyse(&revision).await;
            revision.phase.send_replace(Phase::Done);
        });
    }

    /// `None` when the revision was replaced, or its reading panicked.
    async fn analyse(&self, revision: &Arc<Revision>) -> Option<()> {
        let turn = revision.history.turn.lock().await;
        revision.budget.check().ok()?;
        let read = self.answer_from(Some(revision.clone()), |context| {
            context.revision.findings(&context.server.workspace);
            Some(context.document.project().cloned())
        });
        let project = read.await.ok()??;
        drop(turn);
        let mut deadline = revision
            .results()
            .had_failed_checks()
            .then(|| Instant::now() + VERDICT_GRACE);
        if deadline.is_none() {
            self.publish(revision).await?;
        }
        self.publish_unopened().await;
        let Some(project) = project else {
            return self.follow_files().await;
        };
        self.run_stages(revision, &project, true, &mut deadline)
            .await?;
        if deadline.take().is_some() {
            self.publish(revision).await?;
        }
        revision.phase.send_replace(Phase::QuickStagesDone);
        self.refresh(revision, &project, true);
        if !project.has_errors() {
            sleep(PAUSE).await;
            self.run_stages(revision, &project, false, &mut deadline)
                .await?;
        }
        Some(())
    }

    /// `deadline` is when the lints must go out if they have not yet.
    async fn run_stages(
        &self,
        revision: &Arc<Revision>,
        project: &Arc<Project>,
        quick: bool,
        deadline: &mut Option<Instant>,
    ) -> Option<()> {
        for (index, stage) in STAGES
            .iter()
            .enumerate()
            .filter(|(_, stage)| stage.is_quick == quick && stage.applies_to(project))
        {
            revision.budget.check().ok()?;
            let analysed = project.clone();
            let mut job = pin!(
                self.answer_from(Some(revision.clone()), move |context| Some((stage
                    .producer)(
                    &analysed,
                    context.budget
                )))
            );
            let outcome = match timeout_at(
                deadline.unwrap_or_else(|| Instant::now() + VERDICT_GRACE),
                &mut job,
            )
            .await
            {
                Ok(outcome) => outcome,
                Err(_) => {
                    if deadline.take().is_some() {
                        self.publish(revision).await?;
                    }
                    // The hints of earlier stages need not wait for a slow one.
                    if quick && index > 0 {
                        self.refresh(revision, project, true);
                    }
                    job.await
                }
            };
            revision.budget.check().ok()?;
            // A stage that panicked shows nothing, and the others go on.
            let insight = outcome.ok().flatten().unwrap_or_default();
            let (has_diagnostics, has_hints) =
                (!insight.diagnostics.is_empty(), !insight.hints.is_empty());
            revision
                .history
                .results
                .lock()
                .set(index, project.clone(), insight);
            if has_diagnostics {
                *deadline = None;
                self.publish(revision).await?;
            }
            if !quick {
                self.refresh(revision, project, has_hints);
            }
        }
        Some(())
    }

    async fn publish(&self, revision: &Arc<Revision>) -> Option<()> {
        let converted = self.answer_from(Some(revision.clone()), |context| {
            let diagnostics = context.revision.diagnostics(&context.server.workspace);
            Some(context.server.diagnostics(
                &context.revision.uri,
                &context.revision.source,
                &diagnostics,
            ))
        });
        let diagnostics = converted.await.ok()??;
        revision.budget.check().ok()?;
        self.client
            .publish_diagnostics(revision.uri.clone(), diagnostics, Some(revision.version))
            .await;
        Some(())
    }

    pub(super) async fn publish_unopened(&self) {
        for file in self.workspace.unopened_changes() {
            if let Some(uri) = self.uri_of(&file.source) {
                let diagnostics = self.diagnostics(&uri, &file.source, &file.diagnostics);
                self.client
                    .publish_diagnostics(uri, diagnostics, None)
                    .await;
            }
        }
    }

    /// Asks the client to fetch lenses, and perhaps hints, again. Awaiting its reply here could deadlock.
    fn refresh(&self, revision: &Revision, project: &Project, hints: bool) {
        let status = self.abilities().shows_status.then(|| {
            let (text, is_out_of_date) = revision.results().summary(project);
            json!({"uri": revision.uri, "text": text, "outOfDate": is_out_of_date})
        });
        let server = self.clone();
        tokio::spawn(async move {
            let (client, abilities) = (&server.client, server.abilities());
            if let Some(status) = status {
                client.send_notification::<Status>(status).await;
            }
            // A client that declines will ask in its own time.
            tokio::join!(
                async {
                    hints && abilities.refreshes_hints && client.inlay_hint_refresh().await.is_ok()
                },
                async { abilities.refreshes_lenses && client.code_lens_refresh().await.is_ok() },
            );
        });
    }

    /// Reads again each model whose SIF or data files have changed, in a buffer or on disk.
    pub(super) async fn follow_files(&self) -> Option<()> {
        let outdated = self.off_thread(|server| {
            let workspace = &server.workspace;
            let mut revisions = workspace.revisions();
            revisions.retain(|revision| {
                revision
                    .document(workspace)
                    .project()
                    .is_some_and(|project| !project.is_current(workspace))
            });
            revisions
        });
        for revision in outdated
            .await
            .ok()?
            .into_iter()
            .filter(|revision| !revision.budget.is_cancelled())
        {
            self.advance(revision.successor(revision.version, revision.source.clone()));
            if self.abilities().refreshes_tokens {
                let client = self.client.clone();
                tokio::spawn(async move { client.semantic_tokens_refresh().await });
            }
        }
        Some(())
    }

    pub(super) async fn poll_files(self) {
        loop {
            sleep(POLL_INTERVAL).await;
            if self
                .workspace
                .revisions()
                .iter()
                .any(|revision| revision.names_files())
            {
                self.follow_files().await;
            }
        }
    }
}
