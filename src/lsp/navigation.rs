//! From a node's name to its rule, and to the other places that name it.

use tower_lsp_server::ls_types::{DocumentHighlight, DocumentHighlightKind, Location, Position};

use super::server::Context;
use super::sharing::related_documents_nearby;
use crate::ide::{Place, label_at, name_at, spans_of};
use bnet_model::project::Document;
use bnet_model::text::Span;

/// The rule of the node at a position, or the start of the file that a path there names.
pub fn definition(context: &Context, position: Position) -> Option<Location> {
    let offset = context.offset(position);
    if let Some(label) = label_at(context.document, offset) {
        return Some(location_in_document(context, label.definition()?));
    }
    let place = match name_at(context.document, offset) {
        Some((name, _)) => related_documents_nearby(context).definition(name)?,
        None => linked_file_at(context, offset)?,
    };
    context.location(&place)
}

fn location_in_document(context: &Context, span: Span) -> Location {
    Location::new(context.revision.uri.clone(), context.range(span))
}

fn linked_file_at(context: &Context, offset: usize) -> Option<Place> {
    let project = context.document.project()?;
    let mut paths = project.written_paths();
    let written = paths.find(|path| path.touches(Span::at(offset)))?;
    let files = context.revision.reachable(&context.server.workspace);
    Some(Place {
        source: files.read(&project.resolve(written)).ok()?,
        span: Span::at(0),
    })
}

/// Whether the definition of a node counts among its references.
#[derive(Clone, Copy, PartialEq)]
pub enum Definition {
    Included,
    Excluded,
}

pub fn references(
    context: &Context,
    position: Position,
    definition: Definition,
) -> Option<Vec<Location>> {
    if let Some(label) = label_at(context.document, context.offset(position)) {
        let mut locations = Vec::new();
        for found in label.occurrences() {
            if !found.is_definition || definition == Definition::Included {
                locations.push(location_in_document(context, found.span));
            }
        }
        return Some(locations);
    }
    let (name, _) = name_at(context.document, context.offset(position))?;
    let related = related_documents_nearby(context);
    let mut excluded = None;
    if definition == Definition::Excluded
        && let Some(place) = related.definition(name)
    {
        excluded = context.location(&place);
    }
    let mut locations = Vec::new();
    for place in related.references(name) {
        if let Some(location) = context.location(&place)
            && excluded.as_ref() != Some(&location)
        {
            locations.push(location);
        }
    }
    Some(locations)
}

/// Every mention of a name in this document. The head of a node's rule counts as writing to it, and
/// so does the line that defines a condition or a start.
pub fn highlights(context: &Context, position: Position) -> Option<Vec<DocumentHighlight>> {
    let offset = context.offset(position);
    let (spans, definition) = if let Some(label) = label_at(context.document, offset) {
        let spans = label.occurrences().iter().map(|found| found.span).collect();
        (spans, label.definition())
    } else {
        let (name, _) = name_at(context.document, offset)?;
        (
            spans_of(context.document, name),
            rule_head(context.document, name),
        )
    };
    let mut highlights = Vec::new();
    for span in spans {
        let kind = if Some(span) == definition {
            DocumentHighlightKind::WRITE
        } else {
            DocumentHighlightKind::READ
        };
        highlights.push(DocumentHighlight {
            range: context.range(span),
            kind: Some(kind),
        });
    }
    Some(highlights)
}

/// Where a node's name stands before the comma of its rule, if it has one.
fn rule_head(document: &Document, name: &str) -> Option<Span> {
    let project = document.project()?;
    let node = project.node(project.network.find(name)?);
    node.rule_line?;
    Some(node.definition)
}
