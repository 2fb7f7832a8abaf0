//! The protocol's methods, each handed on to the module that answers it.

use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Duration;

use serde_json::{Value, json};
use tower_lsp_server::LanguageServer;
use tower_lsp_server::jsonrpc::{Error, ErrorCode, Result};
use tower_lsp_server::ls_types::*;

use super::options::{Abilities, Options};
use super::revision::{Phase, Revision};
use super::workspace::path_of;
use super::{CancelOnDrop, Server, actions, display, navigation};
use bnet_engine::budget::Budget;
use bnet_model::project::FileKind;
use bnet_model::text::{Edit, Source, apply_edits};

/// How long a request waits for fresh results before it shows old ones.
const HOVER_PATIENCE: Duration = Duration::from_millis(100);
const PATIENCE: Duration = Duration::from_millis(600);
/// How long a hover waits for figures that are worked out for its node alone.
const HOVER_WORK: Duration = Duration::from_millis(6);
/// The protocol's code for a request that was understood and refused.
const REQUEST_FAILED: ErrorCode = ErrorCode::ServerError(-32803);

impl Server {
    /// The current revision, once its analysis has reached `phase` or `patience` has run out.
    pub(super) async fn settled(
        &self,
        uri: &Uri,
        phase: Phase,
        patience: Duration,
    ) -> Option<Arc<Revision>> {
        let revision = self.workspace.revision(uri)?;
        revision.wait_for(phase, patience).await;
        Some(revision)
    }

    /// A client that cannot be told to ask again gets one answer, so it is worth waiting for.
    fn patience(&self, asks_again: bool) -> Duration {
        if asks_again {
            PATIENCE
        } else {
            PATIENCE + 3 * self.options.lock().time_limits.background()
        }
    }

    async fn configure(&self, settings: Option<Value>) {
        // Lua cannot tell an empty table from an empty list.
        let Some(settings) = settings.filter(Value::is_object) else {
            return;
        };
        match serde_json::from_value::<Options>(settings) {
            Ok(options) if std::mem::replace(&mut *self.options.lock(), options) != options => {
                self.workspace
                    .revisions()
                    .iter()
                    .for_each(|old| self.advance(old.successor(old.version, old.source.clone())));
            }
            Ok(_) => {}
            Err(error) => {
                self.client
                    .show_message(
                        MessageType::WARNING,
                        format!("bnet ignores its settings: {error}."),
                    )
                    .await
            }
        }
    }
}

impl LanguageServer for Server {
    async fn initialize(&self, params: InitializeParams) -> Result<InitializeResult> {
        let capabilities = self
            .abilities
            .get_or_init(|| Abilities::of(&params))
            .offer();
        *self.workspace.folders.lock() = self.abilities().folders.clone();
        self.configure(params.initialization_options).await;
        let server_info = Some(ServerInfo {
            name: "bnet".into(),
            version: Some(env!("CARGO_PKG_VERSION").into()),
        });
        Ok(InitializeResult {
            capabilities,
            server_info,
            offset_encoding: None,
        })
    }

    async fn initialized(&self, _: InitializedParams) {
        tokio::spawn(self.clone().poll_files());
        if self.abilities().watches_files {
            let (client, method) = (self.client.clone(), "workspace/didChangeWatchedFiles");
            let register_options =
                Some(json!({"watchers": [{"globPattern": "**/*.{sif,csv,tsv}"}]}));
            tokio::spawn(async move {
                client
                    .register_capability(vec![Registration {
                        id: method.into(),
                        method: method.into(),
                        register_options,
                    }])
                    .await
            });
        }
    }

    async fn shutdown(&self) -> Result<()> {
        self.is_shut_down.store(true, Ordering::Relaxed);
        self.workspace
            .revisions()
            .iter()
            .for_each(|revision| self.workspace.close(&revision.uri));
        Ok(())
    }

    async fn did_open(
        &self,
        DidOpenTextDocumentParams {
            text_document: opened,
        }: DidOpenTextDocumentParams,
    ) {
        let path = path_of(&opened.uri);
        let kind = if opened.language_id == "sif" {
            FileKind::Sif
        } else {
            FileKind::of(&path)
        };
        self.advance(Revision::new(
            opened.uri,
            opened.version,
            Source::new(path, opened.text).into(),
            kind,
            Arc::default(),
        ));
    }

    async fn did_change(&self, params: DidChangeTextDocumentParams) {
        let Some(old) = self.workspace.revision(&params.text_document.uri) else {
            return;
        };
        let source =
            params
                .content_changes
                .into_iter()
                .fold(old.source.clone(), |source, change| {
                    let text = match change.range {
                        Some(range) => apply_edits(
                            &source.text,
                            &[Edit::replace(self.span(&source, range), change.text)],
                        ),
                        None => change.text,
                    };
                    Source::new(&source.path, text).into()
                });
        self.advance(old.successor(params.text_document.version, source));
    }

    async fn did_close(&self, params: DidCloseTextDocumentParams) {
        self.workspace.close(&params.text_document.uri);
        self.mark_pages_of_closed(&params.text_document.uri).await;
        self.client
            .publish_diagnostics(params.text_document.uri, Vec::new(), None)
            .await;
        self.follow_files().await;
        self.publish_unopened().await;
    }

    async fn did_change_watched_files(&self, _: DidChangeWatchedFilesParams) {
        self.follow_files().await;
    }

    async fn did_change_configuration(&self, params: DidChangeConfigurationParams) {
        self.configure(params.settings.get("bnet").cloned()).await;
    }

    async fn hover(
        &self,
        HoverParams {
            text_document_position_params: at,
            ..
        }: HoverParams,
    ) -> Result<Option<Hover>> {
        let revision = self
            .settled(
                &at.text_document.uri,
                Phase::QuickStagesDone,
                HOVER_PATIENCE,
            )
            .await;
        let (server, same) = (self.clone(), revision.clone());
        // It runs on if the quick answer goes out first, so that the next hover on this node has everything.
        let full = tokio::spawn(async move {
            server
                .answer_from(same, move |context| {
                    display::hover(context, at.position, false)
                })
                .await
        });
        // A pointer that sweeps over many nodes must not leave a job behind for each.
        self.hovering
            .lock()
            .replace(full.abort_handle())
            .iter()
            .for_each(|earlier| earlier.abort());
        match tokio::time::timeout(HOVER_WORK, full).await {
            Ok(Ok(answer)) => answer,
            _ => {
                self.answer_from(revision, move |context| {
                    display::hover(context, at.position, true)
                })
                .await
            }
        }
    }

    async fn inlay_hint(&self, params: InlayHintParams) -> Result<Option<Vec<InlayHint>>> {
        let patience = self.patience(self.abilities().refreshes_hints);
        let revision = self
            .settled(&params.text_document.uri, Phase::QuickStagesDone, patience)
            .await;
        self.answer_from(revision, move |context| {
            display::hints(context, params.range)
        })
        .await
    }

    async fn code_lens(&self, params: CodeLensParams) -> Result<Option<Vec<CodeLens>>> {
        let revision = self
            .settled(
                &params.text_document.uri,
                Phase::Done,
                self.patience(self.abilities().refreshes_lenses),
            )
            .await;
        self.answer_from(revision, display::lenses).await
    }

    async fn semantic_tokens_full(
        &self,
        params: SemanticTokensParams,
    ) -> Result<Option<SemanticTokensResult>> {
        self.answer(&params.text_document.uri, |context| {
            display::tokens(context, None).map(Into::into)
        })
        .await
    }

    async fn semantic_tokens_range(
        &self,
        params: SemanticTokensRangeParams,
    ) -> Result<Option<SemanticTokensRangeResult>> {
        self.answer(&params.text_document.uri, move |context| {
            display::tokens(context, Some(params.range)).map(Into::into)
        })
        .await
    }

    async fn completion(
        &self,
        CompletionParams {
            text_document_position: at,
            ..
        }: CompletionParams,
    ) -> Result<Option<CompletionResponse>> {
        self.answer(&at.text_document.uri, move |context| {
            display::completions(context, at.position)
        })
        .await
    }

    async fn formatting(&self, params: DocumentFormattingParams) -> Result<Option<Vec<TextEdit>>> {
        self.answer(&params.text_document.uri, display::formatting)
            .await
    }

    async fn document_link(&self, params: DocumentLinkParams) -> Result<Option<Vec<DocumentLink>>> {
        self.answer(&params.text_document.uri, display::links).await
    }

    async fn code_action(&self, params: CodeActionParams) -> Result<Option<CodeActionResponse>> {
        let revision = self
            .settled(
                &params.text_document.uri,
                Phase::QuickStagesDone,
                HOVER_PATIENCE,
            )
            .await;
        self.answer_from(revision, |context| actions::at(context, params))
            .await
    }

    async fn execute_command(&self, params: ExecuteCommandParams) -> Result<Option<Value>> {
        self.execute(params).await.map(|()| None)
    }

    async fn goto_definition(
        &self,
        params: GotoDefinitionParams,
    ) -> Result<Option<GotoDefinitionResponse>> {
        let at = params.text_document_position_params;
        self.answer(&at.text_document.uri, move |context| {
            navigation::definition(context, at.position)
        })
        .await
    }

    async fn references(&self, params: ReferenceParams) -> Result<Option<Vec<Location>>> {
        let (at, includes_definition) = (
            params.text_document_position,
            params.context.include_declaration,
        );
        self.answer(&at.text_document.uri, move |context| {
            navigation::references(context, at.position, includes_definition)
        })
        .await
    }

    async fn document_highlight(
        &self,
        params: DocumentHighlightParams,
    ) -> Result<Option<Vec<DocumentHighlight>>> {
        let at = params.text_document_position_params;
        self.answer(&at.text_document.uri, move |context| {
            navigation::highlights(context, at.position)
        })
        .await
    }

    async fn prepare_rename(
        &self,
        at: TextDocumentPositionParams,
    ) -> Result<Option<PrepareRenameResponse>> {
        self.answer(&at.text_document.uri, move |context| {
            navigation::prepare_rename(context, at.position)
        })
        .await
    }

    async fn rename(
        &self,
        RenameParams {
            text_document_position: at,
            new_name,
            ..
        }: RenameParams,
    ) -> Result<Option<WorkspaceEdit>> {
        let outcome = self
            .answer(&at.text_document.uri, move |context| {
                navigation::rename(context, at.position, &new_name)
            })
            .await?;
        outcome.transpose().map_err(|reason| Error {
            code: REQUEST_FAILED,
            message: reason.into(),
            data: None,
        })
    }

    async fn document_symbol(
        &self,
        params: DocumentSymbolParams,
    ) -> Result<Option<DocumentSymbolResponse>> {
        self.answer(&params.text_document.uri, navigation::document_symbols)
            .await
    }

    async fn symbol(
        &self,
        params: WorkspaceSymbolParams,
    ) -> Result<Option<WorkspaceSymbolResponse>> {
        let budget = Budget::unlimited().within(self.options.lock().time_limits.background());
        let _guard = CancelOnDrop(budget.clone());
        self.off_thread(move |server| {
            Some(WorkspaceSymbolResponse::Flat(
                navigation::workspace_symbols(server, &params.query, &budget),
            ))
        })
        .await
    }

    async fn prepare_call_hierarchy(
        &self,
        params: CallHierarchyPrepareParams,
    ) -> Result<Option<Vec<CallHierarchyItem>>> {
        let at = params.text_document_position_params;
        self.answer(&at.text_document.uri, move |context| {
            navigation::prepare_hierarchy(context, at.position)
        })
        .await
    }

    async fn incoming_calls(
        &self,
        params: CallHierarchyIncomingCallsParams,
    ) -> Result<Option<Vec<CallHierarchyIncomingCall>>> {
        let call = |(from, from_ranges)| CallHierarchyIncomingCall { from, from_ranges };
        let CallHierarchyItem { uri, name, .. } = params.item;
        self.answer(&uri, move |context| {
            Some(
                navigation::neighbours(context, &name, true)?
                    .map(call)
                    .collect(),
            )
        })
        .await
    }

    async fn outgoing_calls(
        &self,
        params: CallHierarchyOutgoingCallsParams,
    ) -> Result<Option<Vec<CallHierarchyOutgoingCall>>> {
        let call = |(to, from_ranges)| CallHierarchyOutgoingCall { to, from_ranges };
        let CallHierarchyItem { uri, name, .. } = params.item;
        self.answer(&uri, move |context| {
            Some(
                navigation::neighbours(context, &name, false)?
                    .map(call)
                    .collect(),
            )
        })
        .await
    }
}
