//! Code actions. A quick fix carries its edit; everything slower is a command that runs a task.

use tower_lsp_server::ls_types::{
    CodeAction, CodeActionKind, CodeActionOrCommand, CodeActionParams, Command,
};

use super::protocol::{ApplyFix, Ask, RunTask};
use super::server::Context;
use crate::ide::actions::offers;
use crate::ide::menu::NamedAction;
use crate::ide::task::Offer;
use bnet_model::fixes;
use bnet_model::project::Project;
use bnet_model::text::{Diagnostic, Fix, Source, Span};

/// Only this many diagnostics get their fixes offered, since a `network` line can have hundreds.
const MOST_DIAGNOSTICS_TO_FIX: usize = 12;

pub fn code_actions(context: &Context, params: &CodeActionParams) -> Vec<CodeActionOrCommand> {
    let all_diagnostics = context.server.workspace.diagnostics(context.revision);
    let selection = context.server.span(&context.revision.source, params.range);
    let mut actions = actions_at(context, selection, &all_diagnostics);
    // Fixing the whole file is offered only to a client that asks by kind, as on saving.
    if let Some(wanted_kinds) = &params.context.only {
        if let Some(action) = fix_all_action(context, &all_diagnostics) {
            actions.push(action);
        }
        actions.retain(|action| is_of_kind(action, wanted_kinds));
    }

    let mut response = Vec::new();
    for action in actions {
        if action.edit.is_none() && action.command.is_none() {
            continue;
        }
        if context.server.abilities().takes_action_literals {
            response.push(action.into());
        } else if let Some(command) = as_command(context, action) {
            response.push(command.into());
        }
    }
    response
}

/// In the order of the menu: single fixes, fixes of all alike, tasks, and ways to silence a lint.
fn actions_at(context: &Context, selection: Span, all: &[Diagnostic]) -> Vec<CodeAction> {
    let near = on_selected_lines(&context.revision.source, selection, all);
    let mut actions = Vec::new();
    let mut one_of_each_code: Vec<&Diagnostic> = Vec::new();
    for diagnostic in near.iter().take(MOST_DIAGNOSTICS_TO_FIX) {
        for fix in &diagnostic.fixes {
            actions.push(fix_action(context, fix, diagnostic));
        }
        if one_of_each_code
            .iter()
            .all(|seen| seen.code != diagnostic.code)
        {
            one_of_each_code.push(diagnostic);
        }
    }
    for diagnostic in &one_of_each_code {
        if let Some(fix) = fixes::all_like(diagnostic, all) {
            actions.push(fix_action(context, &fix, diagnostic));
        }
    }
    for offer in offers(context.document, selection.start(), &near) {
        actions.push(task_action(context, offer));
    }
    if let Some(project) = context.document.project() {
        actions.extend(whole_model_actions(context, project, selection));
        for diagnostic in &one_of_each_code {
            for allowance in fixes::allowances(project, diagnostic) {
                // VS Code lists the actions that name a diagnostic first, and these belong last.
                actions.push(CodeAction {
                    diagnostics: None,
                    ..fix_action(context, &allowance, diagnostic)
                });
            }
        }
    }
    actions
}

/// The diagnostics that touch the selection itself come first.
fn on_selected_lines(source: &Source, selection: Span, all: &[Diagnostic]) -> Vec<Diagnostic> {
    let first_line = source.line_span(source.lines.line_of(selection.start()));
    let last_line = source.line_span(source.lines.line_of(selection.end()));
    let lines = first_line.to(last_line);
    let mut near = Vec::new();
    for diagnostic in all {
        if diagnostic.span.touches(lines) {
            near.push(diagnostic.clone());
        }
    }
    near.sort_by_key(|diagnostic| !diagnostic.span.touches(selection));
    near
}

fn fix_action(context: &Context, fix: &Fix, diagnostic: &Diagnostic) -> CodeAction {
    let revision = context.revision;
    let diagnostic = context
        .server
        .diagnostic(&revision.uri, &revision.source, diagnostic);
    CodeAction {
        title: fix.title.clone(),
        kind: Some(CodeActionKind::QUICKFIX),
        diagnostics: Some(vec![diagnostic]),
        edit: context.own_edit(&fix.edits),
        is_preferred: fix.safe.then_some(true),
        ..Default::default()
    }
}

fn task_action(context: &Context, offer: Offer) -> CodeAction {
    let kind = if offer.is_fix {
        CodeActionKind::QUICKFIX
    } else {
        CodeActionKind::REFACTOR
    };
    let run = RunTask {
        uri: context.revision.uri.clone(),
        version: Some(context.revision.version),
        title: offer.title.clone(),
        task: offer.task,
    };
    CodeAction {
        title: offer.title,
        kind: Some(kind),
        command: Some(run.command()),
        ..Default::default()
    }
}

/// Export and the report stand on the header, for clients that have no commands of their own.
fn whole_model_actions(context: &Context, project: &Project, selection: Span) -> Vec<CodeAction> {
    let line = project.source.lines.line_of(selection.start());
    let has_nothing_to_write = project.has_errors() || project.network.is_empty();
    if context.server.abilities().picks || line != project.first_line() || has_nothing_to_write {
        return Vec::new();
    }
    let mut actions = Vec::new();
    for (title, action) in [
        ("Export the model", NamedAction::Export),
        ("Write the report", NamedAction::Report),
    ] {
        let ask = Ask {
            uri: context.revision.uri.clone(),
            action,
            position: None,
            argument: None,
        };
        actions.push(CodeAction {
            title: title.to_owned(),
            kind: Some(CodeActionKind::REFACTOR),
            command: Some(ask.command(title)),
            ..Default::default()
        });
    }
    actions
}

fn fix_all_action(context: &Context, diagnostics: &[Diagnostic]) -> Option<CodeAction> {
    let edits = fixes::safe_edits(diagnostics);
    if edits.is_empty() {
        return None;
    }
    Some(CodeAction {
        title: "Apply all safe fixes".into(),
        kind: Some(CodeActionKind::SOURCE_FIX_ALL),
        edit: context.own_edit(&edits),
        ..Default::default()
    })
}

/// Kinds form a hierarchy: a client that asks for `source` also wants `source.fixAll`.
fn is_of_kind(action: &CodeAction, wanted_kinds: &[CodeActionKind]) -> bool {
    let Some(kind) = &action.kind else {
        return false;
    };
    wanted_kinds
        .iter()
        .any(|wanted| kind.as_str().starts_with(wanted.as_str()))
}

/// An action for a client that takes only commands. The edit of a quick fix then travels in the
/// command's argument, and goes to the client again once the user has chosen it.
fn as_command(context: &Context, action: CodeAction) -> Option<Command> {
    let Some(edit) = action.edit else {
        return action.command;
    };
    if !context.server.abilities().applies_edits {
        return None;
    }
    let fix = ApplyFix {
        uri: context.revision.uri.clone(),
        version: context.revision.version,
        edit,
    };
    Some(fix.command(&action.title))
}
