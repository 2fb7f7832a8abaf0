//! Finding and renaming nodes.

use std::collections::BTreeSet;
use std::path::Path;

use tower_lsp_server::ls_types::*;

use super::{Context, Server};
use crate::ide::outline::{self, Role, Symbol};
use crate::ide::{Place, Scope, name_at, occurrences, signed_name};
use bnet_engine::budget::Budget;
use bnet_engine::network::NodeId;
use bnet_model::project::{Document, FileKind, Files, Project};
use bnet_model::text::{Source, Span};

const MOST_SYMBOLS: usize = 500;

/// The models that may share a file with this document: the open ones, and those beside it or beside its files.
fn scope(context: &Context) -> Scope {
    let workspace = &context.server.workspace;
    let own = Scope::around(context.document, &[]);
    if own.0.len() == 1 && context.document.project().is_some() {
        return own;
    }
    let folders: BTreeSet<&Path> = own
        .0
        .iter()
        .filter_map(|document| document.source().path.parent())
        .collect();
    let paths = folders
        .into_iter()
        .flat_map(std::fs::read_dir)
        .flatten()
        .flatten()
        .map(|entry| entry.path());
    let unopened = paths.filter(|path| {
        path.extension().is_some_and(|end| end == "bnet") && workspace.buffer(path).is_none()
    });
    let with_directives = unopened
        .filter_map(|path| workspace.read(&path).ok())
        .filter(|source| source.text.contains("#@"));
    let mut others = workspace.models();
    others.extend(with_directives.map(|source| Project::new(source, workspace, None).into()));
    others.retain(|model| model.source.path != context.revision.source.path);
    Scope::around(context.document, &others)
}

pub fn definition(context: &Context, position: Position) -> Option<GotoDefinitionResponse> {
    let offset = context.offset(position);
    let place = match name_at(context.document, offset) {
        Some((name, _)) => scope(context).definition(name)?,
        None => {
            let project = context.document.project()?;
            let path = project
                .written_paths()
                .find(|path| path.touches(Span::at(offset)))?;
            Place {
                source: context.server.workspace.read(&project.resolve(path)).ok()?,
                span: Span::at(0),
            }
        }
    };
    Some(context.location(&place)?.into())
}

pub fn references(
    context: &Context,
    position: Position,
    includes_definition: bool,
) -> Option<Vec<Location>> {
    let (scope, (name, _)) = (
        scope(context),
        name_at(context.document, context.offset(position))?,
    );
    let excluded = scope
        .definition(name)
        .filter(|_| !includes_definition)
        .and_then(|place| context.location(&place));
    let locations = scope
        .references(name)
        .into_iter()
        .filter_map(|place| context.location(&place));
    Some(
        locations
            .filter(|location| Some(location) != excluded.as_ref())
            .collect(),
    )
}

pub fn highlights(context: &Context, position: Position) -> Option<Vec<DocumentHighlight>> {
    let (name, _) = name_at(context.document, context.offset(position))?;
    let node = context
        .document
        .project()
        .and_then(|project| Some(project.node(project.network.find(name)?)));
    let written = node
        .filter(|node| node.rule_line.is_some())
        .map(|node| node.definition);
    let highlight = |(_, span)| DocumentHighlight {
        range: context.range(span),
        kind: Some(if Some(span) == written {
            DocumentHighlightKind::WRITE
        } else {
            DocumentHighlightKind::READ
        }),
    };
    Some(
        occurrences(context.document)
            .filter(|&(found, _)| found == name)
            .map(highlight)
            .collect(),
    )
}

pub fn prepare_rename(context: &Context, position: Position) -> Option<PrepareRenameResponse> {
    let (name, span) = name_at(context.document, context.offset(position))?;
    Some(PrepareRenameResponse::RangeWithPlaceholder {
        range: context.range(span),
        placeholder: name.to_owned(),
    })
}

pub fn rename(
    context: &Context,
    position: Position,
    new: &str,
) -> Option<Result<WorkspaceEdit, String>> {
    let (old, _) = name_at(context.document, context.offset(position))?;
    let changed = || "A file changed in the meantime. Try again.".to_owned();
    Some(
        scope(context)
            .rename(old, new.trim())
            .and_then(|files| context.workspace_edit(&files).ok_or_else(changed)),
    )
}

fn describe(role: Role) -> (SymbolKind, Option<String>) {
    match role {
        Role::Ruled => (SymbolKind::FUNCTION, None),
        Role::Input => (SymbolKind::VARIABLE, Some("input".into())),
        Role::Uncalibrated => (SymbolKind::INTERFACE, Some("uncalibrated".into())),
        Role::State => (SymbolKind::CONSTANT, Some("fixed point".into())),
    }
}

#[expect(deprecated, reason = "the field must still be given")]
fn flat_symbol(server: &Server, uri: &Uri, source: &Source, symbol: &Symbol) -> SymbolInformation {
    let location = Location::new(uri.clone(), server.range(source, symbol.extent));
    SymbolInformation {
        name: symbol.name.into(),
        kind: describe(symbol.role).0,
        tags: None,
        deprecated: None,
        location,
        container_name: None,
    }
}

pub fn document_symbols(context: &Context) -> Option<DocumentSymbolResponse> {
    let (symbols, revision) = (outline::symbols(context.document), context.revision);
    if !context.server.abilities().nests_symbols {
        let flat = symbols
            .iter()
            .map(|symbol| flat_symbol(context.server, &revision.uri, &revision.source, symbol));
        return Some(DocumentSymbolResponse::Flat(flat.collect()));
    }
    #[expect(deprecated, reason = "the field must still be given")]
    let nested = symbols.iter().map(|symbol| {
        let ((kind, detail), range, selection_range) = (
            describe(symbol.role),
            context.range(symbol.extent),
            context.range(symbol.span),
        );
        DocumentSymbol {
            name: symbol.name.into(),
            detail,
            kind,
            tags: None,
            deprecated: None,
            range,
            selection_range,
            children: None,
        }
    });
    Some(DocumentSymbolResponse::Nested(nested.collect()))
}

/// From the open documents, then from the models and SIFs in the workspace's folders.
pub fn workspace_symbols(server: &Server, query: &str, budget: &Budget) -> Vec<SymbolInformation> {
    let (workspace, query) = (&server.workspace, query.to_ascii_lowercase());
    let open = workspace
        .revisions()
        .into_iter()
        .map(|revision| (revision.uri.clone(), revision.document(workspace).clone()));
    let paths = server
        .abilities()
        .folders
        .iter()
        .flat_map(|folder| FileKind::find_in(folder).flatten());
    let unopened = paths
        .take_while(|_| budget.check().is_ok())
        .filter(|path| FileKind::of(path) != FileKind::Midas && workspace.buffer(path).is_none());
    let candidates = unopened
        .filter_map(|path| workspace.read(&path).ok())
        .filter(|source| source.text.to_ascii_lowercase().contains(&query));
    let parsed = candidates.filter_map(|source| {
        Some((
            server.uri_of(&source)?,
            Document::new(source.clone(), FileKind::of(&source.path), workspace, None),
        ))
    });
    let matches = |(uri, document): (Uri, Document)| -> Vec<SymbolInformation> {
        let symbols = outline::symbols(&document)
            .into_iter()
            .filter(|symbol| symbol.name.to_ascii_lowercase().contains(&query));
        symbols
            .take(MOST_SYMBOLS)
            .map(|symbol| flat_symbol(server, &uri, document.source(), &symbol))
            .collect()
    };
    open.chain(parsed)
        .flat_map(matches)
        .take(MOST_SYMBOLS)
        .collect()
}

fn hierarchy_item(
    context: &Context,
    project: &Project,
    node: NodeId,
    detail: Option<String>,
) -> CallHierarchyItem {
    let symbol = outline::node_symbol(project, node);
    let (kind, role) = describe(symbol.role);
    CallHierarchyItem {
        name: symbol.name.into(),
        kind,
        tags: None,
        detail: detail.or(role),
        uri: context.revision.uri.clone(),
        range: context.range(symbol.extent),
        selection_range: context.range(symbol.span),
        data: None,
    }
}

pub fn prepare_hierarchy(context: &Context, position: Position) -> Option<Vec<CallHierarchyItem>> {
    let project = context.document.project()?;
    let node = project
        .network
        .find(name_at(context.document, context.offset(position))?.0)?;
    Some(vec![hierarchy_item(context, project, node, None)])
}

/// Incoming calls are a node's regulators and outgoing ones its targets, as the arrows of the network run.
pub fn neighbours(
    context: &Context,
    name: &str,
    upstream: bool,
) -> Option<impl Iterator<Item = (CallHierarchyItem, Vec<Range>)> + use<>> {
    let project = context.document.project()?;
    let convert = |neighbour: outline::Neighbour| {
        let detail = signed_name(project.network.name(neighbour.node), neighbour.sign);
        (
            hierarchy_item(context, project, neighbour.node, Some(detail)),
            neighbour
                .sites
                .into_iter()
                .map(|site| context.range(site))
                .collect(),
        )
    };
    Some(
        outline::neighbours(project, project.network.find(name)?, upstream)
            .into_iter()
            .map(convert)
            .collect::<Vec<_>>()
            .into_iter(),
    )
}
