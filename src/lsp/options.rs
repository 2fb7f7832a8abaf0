//! What the client can do, what the user has set, and what we offer in return.

use std::path::PathBuf;
use std::time::Duration;

use serde::Deserialize;
use serde_json::Value;
use tower_lsp_server::ls_types::*;

use super::{commands, display};
use bnet_model::text::Columns;

pub struct Abilities {
    pub columns: Columns,
    pub folders: Vec<PathBuf>,
    pub refreshes_hints: bool,
    pub refreshes_lenses: bool,
    pub refreshes_tokens: bool,
    pub takes_versioned_edits: bool,
    pub takes_snippets: bool,
    pub nests_symbols: bool,
    pub watches_files: bool,
    pub shows_progress: bool,
    pub shows_documents: bool,
    /// Our own extensions: `bnet/pick`, `bnet/show` and `bnet/status`.
    pub picks: bool,
    pub shows_pages: bool,
    pub updates_pages: bool,
    pub shows_status: bool,
}

impl Abilities {
    pub fn of(params: &InitializeParams) -> Self {
        let capabilities = serde_json::to_value(&params.capabilities).unwrap_or_default();
        let has = |path: &str| capabilities.pointer(path) == Some(&Value::Bool(true));
        let encodings = params
            .capabilities
            .general
            .as_ref()
            .and_then(|general| general.position_encodings.as_ref());
        let takes_bytes =
            encodings.is_some_and(|encodings| encodings.contains(&PositionEncodingKind::UTF8));
        #[expect(deprecated, reason = "some clients send only `rootUri`")]
        let folders = params
            .workspace_folders
            .iter()
            .flatten()
            .map(|folder| &folder.uri)
            .chain(&params.root_uri);
        let mut folders: Vec<PathBuf> = folders
            .filter_map(|uri| Some(uri.to_file_path()?.into_owned()))
            .collect();
        folders.sort();
        folders.dedup();
        Self {
            columns: if takes_bytes {
                Columns::Bytes
            } else {
                Columns::Utf16
            },
            folders,
            refreshes_hints: has("/workspace/inlayHint/refreshSupport"),
            refreshes_lenses: has("/workspace/codeLens/refreshSupport"),
            refreshes_tokens: has("/workspace/semanticTokens/refreshSupport"),
            takes_versioned_edits: has("/workspace/workspaceEdit/documentChanges"),
            takes_snippets: has("/textDocument/completion/completionItem/snippetSupport"),
            nests_symbols: has("/textDocument/documentSymbol/hierarchicalDocumentSymbolSupport"),
            watches_files: has("/workspace/didChangeWatchedFiles/dynamicRegistration"),
            shows_progress: has("/window/workDoneProgress"),
            shows_documents: has("/window/showDocument/support"),
            picks: has("/experimental/bnet/pick"),
            shows_pages: has("/experimental/bnet/show"),
            updates_pages: has("/experimental/bnet/page"),
            shows_status: has("/experimental/bnet/status"),
        }
    }

    pub fn offer(&self) -> ServerCapabilities {
        let sync = TextDocumentSyncOptions {
            open_close: Some(true),
            change: Some(TextDocumentSyncKind::INCREMENTAL),
            ..Default::default()
        };
        let action_kinds = vec![
            CodeActionKind::QUICKFIX,
            CodeActionKind::REFACTOR,
            CodeActionKind::SOURCE_FIX_ALL,
        ];
        let tokens = SemanticTokensOptions {
            legend: display::legend(),
            range: Some(true),
            full: Some(SemanticTokensFullOptions::Bool(true)),
            ..Default::default()
        };
        ServerCapabilities {
            position_encoding: Some(if self.columns == Columns::Bytes {
                PositionEncodingKind::UTF8
            } else {
                PositionEncodingKind::UTF16
            }),
            text_document_sync: Some(sync.into()),
            hover_provider: Some(true.into()),
            completion_provider: Some(CompletionOptions {
                trigger_characters: Some(vec!["=".into()]),
                ..Default::default()
            }),
            definition_provider: Some(OneOf::Left(true)),
            references_provider: Some(OneOf::Left(true)),
            document_highlight_provider: Some(OneOf::Left(true)),
            document_symbol_provider: Some(OneOf::Left(true)),
            workspace_symbol_provider: Some(OneOf::Left(true)),
            code_action_provider: Some(
                CodeActionOptions {
                    code_action_kinds: Some(action_kinds),
                    ..Default::default()
                }
                .into(),
            ),
            code_lens_provider: Some(CodeLensOptions {
                resolve_provider: None,
            }),
            document_formatting_provider: Some(OneOf::Left(true)),
            rename_provider: Some(OneOf::Right(RenameOptions {
                prepare_provider: Some(true),
                work_done_progress_options: Default::default(),
            })),
            document_link_provider: Some(DocumentLinkOptions {
                resolve_provider: None,
                work_done_progress_options: Default::default(),
            }),
            execute_command_provider: Some(ExecuteCommandOptions {
                commands: vec![commands::RUN.into()],
                ..Default::default()
            }),
            call_hierarchy_provider: Some(true.into()),
            semantic_tokens_provider: Some(tokens.into()),
            inlay_hint_provider: Some(OneOf::Left(true)),
            ..Default::default()
        }
    }
}

#[derive(Clone, Copy, Default, Deserialize, PartialEq)]
#[serde(default, rename_all = "camelCase")]
pub struct Options {
    pub hints: Hints,
    pub time_limits: TimeLimits,
}

#[derive(Clone, Copy, Deserialize, PartialEq)]
#[serde(default)]
pub struct Hints {
    pub rules: bool,
    pub checks: bool,
}

/// In seconds.
#[derive(Clone, Copy, Deserialize, PartialEq)]
#[serde(default)]
pub struct TimeLimits {
    background: f64,
    action: f64,
}

impl Default for Hints {
    fn default() -> Self {
        Self {
            rules: true,
            checks: true,
        }
    }
}

impl Default for TimeLimits {
    fn default() -> Self {
        Self {
            background: 2.0,
            action: 60.0,
        }
    }
}

impl TimeLimits {
    const LONGEST: f64 = 1e6;

    /// For each stage of the analysis that follows an edit.
    pub fn background(self) -> Duration {
        Duration::from_secs_f64(self.background.clamp(0.0, Self::LONGEST))
    }

    pub fn action(self) -> Duration {
        Duration::from_secs_f64(self.action.clamp(0.0, Self::LONGEST))
    }
}
