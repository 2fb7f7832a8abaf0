//! What the client has declared that it can do.

use serde_json::Value;
use tower_lsp_server::ls_types::ClientCapabilities;

use bnet_model::text::Columns;

pub struct Abilities {
    /// The unit in which positions count columns.
    pub columns: Columns,
    pub refreshes_hints: bool,
    pub refreshes_lenses: bool,
    pub refreshes_tokens: bool,
    pub applies_edits: bool,
    pub takes_versioned_edits: bool,
    /// Without this, a code action can only be a command.
    pub takes_action_literals: bool,
    pub takes_markdown_hovers: bool,
    pub takes_snippets: bool,
    pub nests_symbols: bool,
    pub watches_files: bool,
    pub shows_progress: bool,
    pub shows_documents: bool,
    /// Whether it declares messages with buttons. Many clients have them without saying so.
    pub shows_questions: bool,
    /// A client that declares our extensions promises to send us every open file that an open
    /// model links, whatever its extension is.
    pub sends_linked_files: bool,
    /// `bnet/pick`.
    pub picks: bool,
    /// `bnet/show`.
    pub shows_pages: bool,
    /// `bnet/page`.
    pub updates_pages: bool,
    /// `bnet/status`.
    pub shows_status: bool,
}

impl Abilities {
    pub fn of(capabilities: &ClientCapabilities) -> Self {
        let declared = Declared(serde_json::to_value(capabilities).unwrap_or_default());
        let columns = if declared.lists("/general/positionEncodings", "utf-8") {
            Columns::Bytes
        } else {
            Columns::Utf16
        };
        Self {
            columns,
            refreshes_hints: declared.has("/workspace/inlayHint/refreshSupport"),
            refreshes_lenses: declared.has("/workspace/codeLens/refreshSupport"),
            refreshes_tokens: declared.has("/workspace/semanticTokens/refreshSupport"),
            applies_edits: declared.has("/workspace/applyEdit"),
            takes_versioned_edits: declared.has("/workspace/workspaceEdit/documentChanges"),
            takes_action_literals: declared
                .has("/textDocument/codeAction/codeActionLiteralSupport"),
            takes_markdown_hovers: declared.lists("/textDocument/hover/contentFormat", "markdown"),
            takes_snippets: declared.has("/textDocument/completion/completionItem/snippetSupport"),
            nests_symbols: declared
                .has("/textDocument/documentSymbol/hierarchicalDocumentSymbolSupport"),
            watches_files: declared.has("/workspace/didChangeWatchedFiles/dynamicRegistration"),
            shows_progress: declared.has("/window/workDoneProgress"),
            shows_documents: declared.has("/window/showDocument/support"),
            shows_questions: declared.has("/window/showMessage"),
            sends_linked_files: declared.has("/experimental/bnet"),
            picks: declared.has("/experimental/bnet/pick"),
            shows_pages: declared.has("/experimental/bnet/show"),
            updates_pages: declared.has("/experimental/bnet/page"),
            shows_status: declared.has("/experimental/bnet/status"),
        }
    }
}

/// The capabilities as JSON, in which a path is shorter to follow than the nested options.
struct Declared(Value);

impl Declared {
    /// A capability is declared by `true`, or by an object with its details.
    fn has(&self, path: &str) -> bool {
        matches!(
            self.0.pointer(path),
            Some(Value::Bool(true) | Value::Object(_))
        )
    }

    fn lists(&self, path: &str, wanted: &str) -> bool {
        let Some(Value::Array(items)) = self.0.pointer(path) else {
            return false;
        };
        items.iter().any(|item| item == wanted)
    }
}
