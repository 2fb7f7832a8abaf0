//! What the editor draws in and over the text: hovers, hints, lenses, colours and completions.

use std::ops::RangeInclusive;
use std::time::Duration;

use tower_lsp_server::ls_types::*;

use super::Context;
use super::commands::Arguments;
use crate::ide;
use crate::ide::completion::{Item, ItemKind, complete};
use crate::ide::outline::{Role, highlights};
use bnet_model::syntax;
use bnet_model::text::Span;

pub fn hover(context: &Context, position: Position, is_hasty: bool) -> Option<Hover> {
    let budget = context.budget.within(if is_hasty {
        Duration::ZERO
    } else {
        Duration::MAX
    });
    let (span, mut value) = ide::hover(
        context.document,
        context.offset(position),
        &context.revision.results(),
        &budget,
    )?;
    if is_hasty {
        value.push_str("\n\n*More is being worked out. Hover again to see it.*");
    }
    Some(Hover {
        contents: HoverContents::Markup(MarkupContent {
            kind: MarkupKind::Markdown,
            value,
        }),
        range: Some(context.range(span)),
    })
}

fn lines_of(context: &Context, range: Option<Range>) -> RangeInclusive<usize> {
    let last = context.revision.source.lines.spans().len() - 1;
    range.map_or(0..=last, |range| {
        range.start.line as usize..=last.min(range.end.line as usize)
    })
}

pub fn hints(context: &Context, range: Range) -> Option<Vec<InlayHint>> {
    let (project, wanted) = (
        context.document.project()?,
        context.server.options.lock().hints,
    );
    let is_wanted = |stage: &ide::insight::Stage| {
        if stage.judges_checks {
            wanted.checks
        } else {
            wanted.rules
        }
    };
    let hints =
        context
            .revision
            .results()
            .hints(project, lines_of(context, Some(range)), is_wanted);
    let convert = |hint: ide::insight::Hint| InlayHint {
        position: context
            .server
            .position(&project.source, project.source.line_span(hint.line).end()),
        label: hint.label.into(),
        kind: None,
        text_edits: None,
        tooltip: None,
        padding_left: Some(true),
        padding_right: None,
        data: None,
    };
    Some(hints.into_iter().map(convert).collect())
}

pub fn lenses(context: &Context) -> Option<Vec<CodeLens>> {
    let (project, revision) = (context.document.project()?, context.revision);
    let convert = |(lens, is_fresh): (ide::insight::Lens, bool)| {
        let arguments = Arguments {
            uri: revision.uri.clone(),
            version: is_fresh.then_some(revision.version),
            title: lens.title,
            task: lens.task,
        };
        CodeLens {
            range: context.range(project.code_span(lens.line)),
            command: Some(arguments.into()),
            data: None,
        }
    };
    Some(
        revision
            .results()
            .lenses(project)
            .into_iter()
            .map(convert)
            .collect(),
    )
}

/// Standard names, so that every theme colours them: an input is a parameter, and a pinned node is read-only.
pub fn legend() -> SemanticTokensLegend {
    SemanticTokensLegend {
        token_types: vec![SemanticTokenType::VARIABLE, SemanticTokenType::PARAMETER],
        token_modifiers: vec![
            SemanticTokenModifier::DECLARATION,
            SemanticTokenModifier::READONLY,
            SemanticTokenModifier::ABSTRACT,
        ],
    }
}

pub fn tokens(context: &Context, range: Option<Range>) -> Option<SemanticTokens> {
    let project = context.document.project()?;
    let mut previous = Position::default();
    let convert = |name: ide::outline::Highlight| {
        let start = context.server.position(&project.source, name.span.start());
        let last = std::mem::replace(&mut previous, start);
        let modifiers = [
            name.is_definition,
            name.is_pinned,
            name.role == Role::Uncalibrated,
        ];
        SemanticToken {
            delta_line: start.line - last.line,
            delta_start: start.character
                - if start.line == last.line {
                    last.character
                } else {
                    0
                },
            length: name.span.range().len() as u32,
            token_type: u32::from(name.role == Role::Input),
            token_modifiers_bitset: modifiers
                .iter()
                .enumerate()
                .map(|(bit, &is_set)| u32::from(is_set) << bit)
                .sum(),
        }
    };
    Some(SemanticTokens {
        result_id: None,
        data: highlights(project, lines_of(context, range))
            .map(convert)
            .collect(),
    })
}

pub fn completions(context: &Context, position: Position) -> Option<CompletionResponse> {
    let completions = complete(context.document.project()?, context.offset(position));
    let replaced = context.range(completions.replaced);
    let mut items = Vec::new();
    for item in &completions.items {
        if item.snippet.is_none() || context.server.abilities().takes_snippets {
            items.push(completion_item(item, replaced));
        }
    }
    // The word as typed heads the list, so the client must ask again after each key.
    let is_incomplete = true;
    Some(
        CompletionList {
            is_incomplete,
            items,
        }
        .into(),
    )
}

fn completion_item(item: &Item, replaced: Range) -> CompletionItem {
    let new_text = item.snippet.unwrap_or(item.label).to_owned();
    CompletionItem {
        label: item.label.to_owned(),
        kind: Some(match item.kind {
            ItemKind::Node => CompletionItemKind::VARIABLE,
            ItemKind::Keyword => CompletionItemKind::KEYWORD,
            ItemKind::Setting => CompletionItemKind::PROPERTY,
            ItemKind::Value => CompletionItemKind::VALUE,
            ItemKind::Snippet => CompletionItemKind::SNIPPET,
            ItemKind::Text => CompletionItemKind::TEXT,
        }),
        detail: (!item.detail.is_empty()).then(|| item.detail.to_owned()),
        preselect: item.is_as_typed.then_some(true),
        // Clients sort the other items by their labels, and `!` comes before every name.
        sort_text: item.is_as_typed.then(|| "!".to_owned()),
        insert_text_format: item.snippet.map(|_| InsertTextFormat::SNIPPET),
        text_edit: Some(TextEdit::new(replaced, new_text).into()),
        ..Default::default()
    }
}

pub fn formatting(context: &Context) -> Option<Vec<TextEdit>> {
    let project = context.document.project()?;
    Some(context.server.text_edits(
        &project.source,
        &syntax::format(&project.source, &project.lines),
    ))
}

pub fn links(context: &Context) -> Option<Vec<DocumentLink>> {
    let project = context.document.project()?;
    let link = |span: Span| DocumentLink {
        range: context.range(span),
        target: Uri::from_file_path(path_clean::clean(project.resolve(span))),
        tooltip: None,
        data: None,
    };
    Some(
        project
            .written_paths()
            .map(link)
            .filter(|link| link.target.is_some())
            .collect(),
    )
}
