//! What the server tells the client that it can do.

use tower_lsp_server::ls_types::*;

use super::display;
use super::protocol::{ApplyFix, Ask, RunTask, StartModel};
use bnet_model::text::Columns;

pub fn server_capabilities(columns: Columns) -> ServerCapabilities {
    let position_encoding = if columns == Columns::Bytes {
        PositionEncodingKind::UTF8
    } else {
        PositionEncodingKind::UTF16
    };
    let text_sync = TextDocumentSyncOptions {
        open_close: Some(true),
        change: Some(TextDocumentSyncKind::INCREMENTAL),
        ..Default::default()
    };
    let completion = CompletionOptions {
        trigger_characters: Some(vec!["=".into()]),
        ..Default::default()
    };
    let code_actions = CodeActionOptions {
        code_action_kinds: Some(vec![
            CodeActionKind::QUICKFIX,
            CodeActionKind::REFACTOR,
            CodeActionKind::SOURCE_FIX_ALL,
        ]),
        ..Default::default()
    };
    let lenses = CodeLensOptions {
        resolve_provider: None,
    };
    let rename = RenameOptions {
        prepare_provider: Some(true),
        work_done_progress_options: Default::default(),
    };
    let links = DocumentLinkOptions {
        resolve_provider: None,
        work_done_progress_options: Default::default(),
    };
    let commands = ExecuteCommandOptions {
        commands: vec![
            RunTask::COMMAND.into(),
            ApplyFix::COMMAND.into(),
            Ask::COMMAND.into(),
            StartModel::COMMAND.into(),
        ],
        ..Default::default()
    };
    let tokens = SemanticTokensOptions {
        legend: display::token_legend(),
        range: Some(true),
        full: Some(SemanticTokensFullOptions::Bool(true)),
        ..Default::default()
    };
    let workspace = WorkspaceServerCapabilities {
        workspace_folders: Some(WorkspaceFoldersServerCapabilities {
            supported: Some(true),
            change_notifications: Some(OneOf::Left(true)),
        }),
        file_operations: None,
    };
    ServerCapabilities {
        position_encoding: Some(position_encoding),
        text_document_sync: Some(text_sync.into()),
        hover_provider: Some(true.into()),
        completion_provider: Some(completion),
        definition_provider: Some(OneOf::Left(true)),
        references_provider: Some(OneOf::Left(true)),
        document_highlight_provider: Some(OneOf::Left(true)),
        document_symbol_provider: Some(OneOf::Left(true)),
        workspace_symbol_provider: Some(OneOf::Left(true)),
        code_action_provider: Some(code_actions.into()),
        code_lens_provider: Some(lenses),
        document_formatting_provider: Some(OneOf::Left(true)),
        rename_provider: Some(OneOf::Right(rename)),
        document_link_provider: Some(links),
        execute_command_provider: Some(commands),
        call_hierarchy_provider: Some(true.into()),
        semantic_tokens_provider: Some(tokens.into()),
        inlay_hint_provider: Some(OneOf::Left(true)),
        workspace: Some(workspace),
        ..Default::default()
    }
}
