//! Where a node is named: in a model, and in the files that belong with it.

use std::sync::Arc;

use bnet_model::project::{Document, Project};
use bnet_model::text::{Source, Span};

#[derive(Clone, Debug)]
pub struct Place {
    pub source: Arc<Source>,
    pub span: Span,
}

/// Every node name in a document, mapped where the format maps names.
pub fn occurrences(document: &Document) -> Box<dyn Iterator<Item = (&str, Span)> + '_> {
    match document {
        Document::Model(project) => {
            Box::new((0..project.lines.len()).flat_map(|line| project.names_on_line(line)))
        }
        Document::Sif(_, sif) => Box::new(
            sif.mentions
                .iter()
                .map(|&(node, span)| (sif.name(node), span)),
        ),
        Document::Midas(_, midas) => Box::new(
            midas
                .columns()
                .map(|column| (column.name.as_str(), column.span)),
        ),
    }
}

pub fn name_at(document: &Document, offset: usize) -> Option<(&str, Span)> {
    let is_here = |(_, span): &(&str, Span)| span.touches(Span::at(offset));
    match document {
        Document::Model(project) => project
            .names_on_line(project.source.lines.line_of(offset))
            .find(is_here),
        _ => occurrences(document).find(is_here),
    }
}

/// Documents in which a name means the same node.
pub struct Scope(pub Vec<Document>);

impl Scope {
    /// A document, the files that it names, and those of `models` that share a file with them.
    pub fn around(document: &Document, models: &[Arc<Project>]) -> Self {
        let mut scope = Self(Vec::new());
        scope.add(document);
        let shares_a_file = |scope: &Self, model: &Project| {
            !scope.has(&model.source) && model.findings().any(|(source, _)| scope.has(source))
        };
        while let Some(model) = models.iter().find(|model| shares_a_file(&scope, model)) {
            scope.add(&Document::Model(model.clone()));
        }
        scope
    }

    fn has(&self, source: &Source) -> bool {
        self.0
            .iter()
            .any(|document| document.source().path == source.path)
    }

    fn add(&mut self, document: &Document) {
        self.0.push(document.clone());
        let Some(project) = document.project() else {
            return;
        };
        let priors = project
            .priors
            .iter()
            .map(|prior| Document::Sif(prior.source.clone(), prior.content.clone()));
        for linked in priors.chain(
            project
                .data
                .iter()
                .map(|data| Document::Midas(data.source.clone(), data.content.clone())),
        ) {
            // A model's reading of a table wins, since it knows which names end in `i`.
            match self
                .0
                .iter_mut()
                .find(|known| known.source().path == linked.source().path)
            {
                Some(known) if known.project().is_some() => {}
                Some(known) => *known = linked,
                None => self.0.push(linked),
            }
        }
    }

    pub fn references(&self, name: &str) -> Vec<Place> {
        let mut places = Vec::new();
        for document in &self.0 {
            let spans = occurrences(document).filter(|&(found, _)| found == name);
            places.extend(spans.map(|(_, span)| Place {
                source: document.source().clone(),
                span,
            }));
        }
        places
    }

    /// The node's rule; without one, the first edge line into it, or else its first mention.
    pub fn definition(&self, name: &str) -> Option<Place> {
        let in_model = self
            .0
            .iter()
            .filter_map(Document::project)
            .find_map(|project| {
                let node = project.node(project.network.find(name)?);
                let edges = node
                    .declared
                    .iter()
                    .map(|edge| edge.span)
                    .filter(|_| node.rule_line.is_none());
                let span = edges
                    .chain([node.definition])
                    .find(|span| span.of(&project.source.text) == name)?;
                Some(Place {
                    source: project.source.clone(),
                    span,
                })
            });
        let in_sif = || {
            self.0.iter().find_map(|document| match document {
                Document::Sif(source, sif) => Some(Place {
                    source: source.clone(),
                    span: *sif.nodes.get(name)?,
                }),
                _ => None,
            })
        };
        in_model.or_else(in_sif)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ide::testing::with_cursor;

    const FILES: &str = "#@ network \"n.sif\"\n#@ data \"d.csv\"\n--- n.sif\nIL-2 1 JAK\n--- d.csv\nTR:IL-2i,DA:ALL,DV:JAK\n1,5,1\n";

    fn show(place: &Place) -> String {
        let line = place.source.line_and_column(place.span.start()).0;
        format!(
            "{}:{line}:{}",
            place.source.path.display(),
            place.span.of(&place.source.text)
        )
    }

    #[test]
    fn a_name_is_followed_through_broken_lines_and_other_files() {
        let (document, offset) = with_cursor(&format!(
            "X, (IL_2$0 &\n# IL_2\n#@ set update=block:X/IL_2+JAK\n{FILES}"
        ));
        let (scope, name) = (
            Scope::around(&document, &[]),
            name_at(&document, offset).unwrap().0,
        );
        let found: Vec<String> = scope.references(name).iter().map(show).collect();
        assert_eq!(
            found,
            [
                "model.bnet:1:IL_2",
                "model.bnet:3:IL_2",
                "n.sif:1:IL-2",
                "d.csv:1:IL-2"
            ]
        );
        assert_eq!(show(&scope.definition("JAK").unwrap()), "n.sif:1:JAK");
    }
}
