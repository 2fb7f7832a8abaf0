//! The language server. One thread speaks the protocol and stores text; all other work runs on a pool.
//!
//! Each edit makes a new [`Revision`] and cancels the one before. A request keeps the revision that it arrived at.

mod actions;
mod analysis;
mod commands;
mod convert;
mod display;
mod graph;
mod handlers;
mod navigation;
mod options;
mod pages;
mod revision;
mod workspace;

use std::collections::HashMap;
use std::ops::Deref;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};

use parking_lot::Mutex;
use tower_lsp_server::jsonrpc::{Error, ErrorCode, Result};
use tower_lsp_server::ls_types::{ProgressToken, Uri};
use tower_lsp_server::{Client, LspService};

use bnet_engine::budget::Budget;
use bnet_model::project::Document;
use options::{Abilities, Options};
use pages::Pages;
use revision::Revision;
use workspace::Workspace;

/// With the library's default of four, four long actions would block a hover.
const CONCURRENT_REQUESTS: usize = 64;

/// Serves standard input and output until the client says `exit` or goes away.
pub fn serve() -> ! {
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_time()
        .thread_stack_size(16 << 20)
        .build();
    let runtime = runtime.expect("resources for a runtime");
    let (service, socket) = LspService::build(Server::new)
        .custom_method("window/workDoneProgress/cancel", Server::cancel_progress)
        .custom_method("bnet/graph", Server::graph)
        .custom_method("bnet/pageClosed", Server::page_closed)
        .finish();
    let server = service.inner().clone();
    let transport = tower_lsp_server::Server::new(tokio::io::stdin(), tokio::io::stdout(), socket);
    runtime.block_on(
        transport
            .concurrency_level(CONCURRENT_REQUESTS)
            .serve(service),
    );
    // Dropping the runtime would wait for running solvers.
    std::process::exit(if server.is_shut_down.load(Ordering::Relaxed) {
        0
    } else {
        1
    })
}

#[derive(Clone)]
struct Server(Arc<State>);

struct State {
    client: Client,
    abilities: OnceLock<Abilities>,
    options: Mutex<Options>,
    workspace: Workspace,
    pages: Pages,
    /// The actions that show progress, for the client's Cancel button.
    running: Mutex<HashMap<ProgressToken, Budget>>,
    /// The last hover that may still be at work.
    hovering: Mutex<Option<tokio::task::AbortHandle>>,
    is_shut_down: AtomicBool,
}

impl Deref for Server {
    type Target = State;

    fn deref(&self) -> &State {
        &self.0
    }
}

/// What a request works on.
struct Context<'a> {
    server: &'a Server,
    revision: &'a Revision,
    document: &'a Document,
    /// Ends when the request is cancelled, the text changes or the time for background work is up.
    budget: &'a Budget,
}

/// The library cancels a request by dropping its future, which alone would leave the work running.
struct CancelOnDrop(Budget);

impl Drop for CancelOnDrop {
    fn drop(&mut self) {
        self.0.cancel();
    }
}

impl Server {
    fn new(client: Client) -> Self {
        Self(Arc::new(State {
            client,
            abilities: OnceLock::new(),
            options: Mutex::default(),
            workspace: Workspace::default(),
            pages: Pages::default(),
            running: Mutex::default(),
            hovering: Mutex::default(),
            is_shut_down: AtomicBool::new(false),
        }))
    }

    fn abilities(&self) -> &Abilities {
        self.abilities
            .get()
            .expect("the library lets nothing through before `initialize`")
    }

    /// Runs work off the protocol thread. A panic in it fails this one request.
    async fn off_thread<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Server) -> T + Send + 'static,
    ) -> Result<T> {
        let server = self.clone();
        let outcome = tokio::task::spawn_blocking(move || work(&server)).await;
        outcome.map_err(|panic| Error {
            code: ErrorCode::InternalError,
            message: format!("bnet has a bug: {panic}").into(),
            data: None,
        })
    }

    /// Answers from the current revision of a document, or with nothing if it is not open.
    async fn answer<T: Send + 'static>(
        &self,
        uri: &Uri,
        work: impl FnOnce(&Context) -> Option<T> + Send + 'static,
    ) -> Result<Option<T>> {
        self.answer_from(self.workspace.revision(uri), work).await
    }

    async fn answer_from<T: Send + 'static>(
        &self,
        revision: Option<Arc<Revision>>,
        work: impl FnOnce(&Context) -> Option<T> + Send + 'static,
    ) -> Result<Option<T>> {
        let Some(revision) = revision else {
            return Ok(None);
        };
        let budget = revision
            .budget
            .within(self.options.lock().time_limits.background());
        let _guard = CancelOnDrop(budget.clone());
        self.off_thread(move |server| {
            work(&Context {
                server,
                revision: &revision,
                document: revision.document(&server.workspace),
                budget: &budget,
            })
        })
        .await
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn a_panic_fails_one_request() {
        let (service, _) = LspService::new(Server::new);
        let failed = service
            .inner()
            .off_thread(|_| -> u8 { panic!("on purpose") })
            .await;
        assert_eq!(failed.unwrap_err().code, ErrorCode::InternalError);
        assert_eq!(service.inner().off_thread(|_| 1).await, Ok(1));
    }
}
