//! Code actions: quick fixes carry their edits, and everything else a command.

use tower_lsp_server::ls_types::{
    CodeAction, CodeActionKind, CodeActionOrCommand, CodeActionParams,
};

use super::Context;
use super::commands::Arguments;
use crate::ide::actions::offers;
use bnet_model::fixes;
use bnet_model::text::{Diagnostic, Fix};

/// A `network` line can hold hundreds of findings.
const MOST_FIXED: usize = 12;

pub fn at(context: &Context, params: CodeActionParams) -> Option<Vec<CodeActionOrCommand>> {
    let Context {
        server,
        revision,
        document,
        ..
    } = *context;
    let (source, all) = (&revision.source, revision.diagnostics(&server.workspace));
    let selection = server.span(source, params.range);
    let [first, last] = [selection.start(), selection.end()]
        .map(|offset| source.line_span(source.lines.line_of(offset)));
    let mut near: Vec<Diagnostic> = all
        .iter()
        .filter(|found| found.span.touches(first.to(last)))
        .cloned()
        .collect();
    near.sort_by_key(|found| !found.span.touches(selection));

    let fix = |fix: &Fix, diagnostic: &Diagnostic| CodeAction {
        title: fix.title.clone(),
        kind: Some(CodeActionKind::QUICKFIX),
        diagnostics: Some(vec![server.diagnostic(&revision.uri, source, diagnostic)]),
        edit: context.own_edit(&fix.edits),
        is_preferred: fix.safe.then_some(true),
        ..Default::default()
    };
    let fixable = || near.iter().take(MOST_FIXED);
    let mut actions: Vec<CodeAction> = fixable()
        .flat_map(|found| found.fixes.iter().map(|each| fix(each, found)))
        .collect();
    let mut codes = Vec::new();
    let one_of_each_code: Vec<&Diagnostic> = fixable()
        .filter(|found| {
            let is_new = !codes.contains(&found.code);
            codes.push(found.code);
            is_new
        })
        .collect();
    actions.extend(
        one_of_each_code
            .iter()
            .filter_map(|found| Some(fix(&fixes::all_like(found, &all)?, found))),
    );
    actions.extend(
        offers(document, selection.start(), &near)
            .into_iter()
            .map(|offer| CodeAction {
                title: offer.title.clone(),
                kind: Some(if offer.is_fix {
                    CodeActionKind::QUICKFIX
                } else {
                    CodeActionKind::REFACTOR
                }),
                command: Some(
                    Arguments {
                        uri: revision.uri.clone(),
                        version: Some(revision.version),
                        title: offer.title,
                        task: offer.task,
                    }
                    .into(),
                ),
                ..Default::default()
            }),
    );
    for (project, found) in one_of_each_code
        .iter()
        .filter_map(|found| Some((document.project()?, found)))
    {
        actions.extend(
            fixes::allowances(project, found)
                .iter()
                .map(|allowance| fix(allowance, found)),
        );
    }
    if let Some(wanted) = params.context.only {
        let edits = fixes::safe_edits(&all);
        actions.extend((!edits.is_empty()).then(|| CodeAction {
            title: "Apply all safe fixes".into(),
            kind: Some(CodeActionKind::SOURCE_FIX_ALL),
            edit: context.own_edit(&edits),
            ..Default::default()
        }));
        let is_wanted = |kind: &CodeActionKind| {
            wanted
                .iter()
                .any(|prefix| kind.as_str().starts_with(prefix.as_str()))
        };
        actions.retain(|action| action.kind.as_ref().is_some_and(is_wanted));
    }
    Some(actions.into_iter().map(CodeActionOrCommand::from).collect())
}
