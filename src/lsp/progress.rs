//! The progress of a long action, and its Cancel button.

use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use tokio::sync::watch;
use tower_lsp_server::ls_types::{ProgressToken, WorkDoneProgressCancelParams};

use super::server::Server;
use bnet_engine::budget::Budget;

/// A solver can report far more often than anyone can read.
const REPORT_INTERVAL: Duration = Duration::from_millis(100);

/// Which side has made the token of a progress.
#[derive(PartialEq)]
enum TokenFrom {
    Client,
    Server,
}

impl Server {
    /// Returns a budget whose reports the client shows, with a Cancel button, until its last clone
    /// is dropped.
    pub fn with_progress(
        &self,
        budget: Budget,
        title: &str,
        client_token: Option<ProgressToken>,
    ) -> Budget {
        let (token, origin) = match client_token {
            Some(token) => (token, TokenFrom::Client),
            None if self.abilities().shows_progress => (new_token(), TokenFrom::Server),
            None => return budget,
        };
        self.running_actions
            .lock()
            .insert(token.clone(), budget.clone());
        let (sender, reports) = watch::channel(String::new());
        let server = self.clone();
        let title = title.to_owned();
        tokio::spawn(async move {
            server.show_progress(&token, origin, title, reports).await;
            server.running_actions.lock().remove(&token);
        });
        budget.with_listener(move |message| {
            sender.send_replace(message.to_owned());
        })
    }

    async fn show_progress(
        &self,
        token: &ProgressToken,
        origin: TokenFrom,
        title: String,
        mut reports: watch::Receiver<String>,
    ) {
        if origin == TokenFrom::Server {
            let created = self.client.create_work_done_progress(token.clone()).await;
            if created.is_err() {
                return;
            }
        }
        let progress = self.client.progress(token.clone(), title);
        let progress = progress.with_cancel_button().begin().await;
        while reports.changed().await.is_ok() {
            let message = reports.borrow_and_update().clone();
            progress.report_with_message(message, None).await;
            tokio::time::sleep(REPORT_INTERVAL).await;
        }
        progress.finish().await;
    }

    /// Handles the Cancel button. The task then ends with the best that it has found.
    pub async fn cancel_progress(&self, params: WorkDoneProgressCancelParams) {
        if let Some(budget) = self.running_actions.lock().get(&params.token) {
            budget.cancel();
        }
    }
}

fn new_token() -> ProgressToken {
    static NEXT_NUMBER: AtomicU64 = AtomicU64::new(0);
    let number = NEXT_NUMBER.fetch_add(1, Ordering::Relaxed);
    ProgressToken::String(format!("bnet/{number}"))
}
