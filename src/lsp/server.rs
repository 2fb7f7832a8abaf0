//! The server's state, and how work gets off the protocol thread.

use std::collections::HashMap;
use std::ops::Deref;
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, OnceLock};

use parking_lot::Mutex;
use tokio::task::AbortHandle;
use tower_lsp_server::Client;
use tower_lsp_server::jsonrpc::{Error, ErrorCode, Result};
use tower_lsp_server::ls_types::{MessageActionItem, MessageType, ProgressToken, Uri};

use super::abilities::Abilities;
use super::imported::ImportedBuffers;
use super::open_pages::OpenPages;
use super::options::{Options, TimeLimits};
use super::revision::Revision;
use super::workspace::Workspace;
use bnet_api::advice::for_editor;
use bnet_engine::budget::Budget;
use bnet_model::project::Document;

/// A handle on the state, which is cheap to clone into a task.
#[derive(Clone)]
pub struct Server(Arc<State>);

pub struct State {
    pub client: Client,
    pub abilities: OnceLock<Abilities>,
    pub options: Mutex<Options>,
    pub workspace: Workspace,
    pub imported: Mutex<ImportedBuffers>,
    pub pages: Mutex<OpenPages>,
    /// The budget of each action that shows progress, for the client's Cancel button.
    pub running_actions: Mutex<HashMap<ProgressToken, Budget>>,
    /// The work on the latest hover, which may go on after a first answer.
    pub latest_hover: Mutex<Option<AbortHandle>>,
    pub is_shut_down: AtomicBool,
}

impl Deref for Server {
    type Target = State;

    fn deref(&self) -> &State {
        &self.0
    }
}

/// What a request works on.
pub struct Context<'a> {
    pub server: &'a Server,
    pub revision: &'a Revision,
    pub document: &'a Document,
    /// It ends when the request is cancelled, the text changes, or the time for background work
    /// is up.
    pub budget: &'a Budget,
}

/// The library cancels a request by dropping its future, which alone would leave the work running.
pub struct CancelOnDrop(pub Budget);

impl Drop for CancelOnDrop {
    fn drop(&mut self) {
        self.0.cancel();
    }
}

impl Server {
    pub fn new(client: Client) -> Self {
        Self(Arc::new(State {
            client,
            abilities: OnceLock::new(),
            options: Mutex::default(),
            workspace: Workspace::default(),
            imported: Mutex::default(),
            pages: Mutex::default(),
            running_actions: Mutex::default(),
            latest_hover: Mutex::default(),
            is_shut_down: AtomicBool::new(false),
        }))
    }

    pub fn abilities(&self) -> &Abilities {
        self.abilities
            .get()
            .expect("the library lets nothing through before `initialize`")
    }

    pub fn time_limits(&self) -> TimeLimits {
        self.options.lock().time_limits
    }

    /// Runs work off the protocol thread. A panic in it fails this one request.
    pub async fn off_thread<T: Send + 'static>(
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
    pub async fn answer<T: Send + 'static>(
        &self,
        uri: &Uri,
        work: impl FnOnce(&Context) -> Option<T> + Send + 'static,
    ) -> Result<Option<T>> {
        let Some(revision) = self.workspace.revision(uri) else {
            return Ok(None);
        };
        self.work_on(revision, work).await
    }

    /// Parses a revision and works on it, both off the protocol thread.
    pub async fn work_on<T: Send + 'static>(
        &self,
        revision: Arc<Revision>,
        work: impl FnOnce(&Context) -> T + Send + 'static,
    ) -> Result<T> {
        let budget = revision.budget.within(self.time_limits().background());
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

    pub async fn inform(&self, message: &str) {
        self.client
            .show_message(MessageType::INFO, notice(message))
            .await;
    }

    pub async fn warn(&self, message: &str) {
        self.client
            .show_message(MessageType::WARNING, notice(message))
            .await;
    }

    /// Whether the user presses the button `yes`. A client that cannot ask counts as a no.
    pub async fn confirm(&self, question: &str, yes: &str, no: &str) -> bool {
        self.ask_with_buttons(question, &[yes, no]).await == Some(yes)
    }

    /// The title of the button that the user presses, if any.
    pub async fn ask_with_buttons<'a>(
        &self,
        question: &str,
        titles: &[&'a str],
    ) -> Option<&'a str> {
        let mut buttons = Vec::new();
        for &title in titles {
            buttons.push(MessageActionItem {
                title: title.to_owned(),
                properties: HashMap::new(),
            });
        }
        let answer = self
            .client
            .show_message_request(MessageType::WARNING, notice(question), Some(buttons))
            .await;
        let pressed = answer.ok()??;
        titles.iter().copied().find(|&title| title == pressed.title)
    }
}

/// A message as an editor's notification shows it, which is plain text. Code gets quotation marks.
fn notice(message: &str) -> String {
    let mut notice = String::new();
    for (index, part) in for_editor(message).split('`').enumerate() {
        let is_code = index % 2 == 1;
        if is_code {
            notice += &format!("‘{part}’");
        } else {
            notice += part;
        }
    }
    notice
}
