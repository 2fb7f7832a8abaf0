//! What must hold for any input, whatever its format.

use std::sync::Arc;

use bnet::ide::{self, Results, Scope, completion};
use bnet_engine::budget::Budget;
use bnet_model::fixes;
use bnet_model::project::{Document, FileKind, Memory, Project, import};
use bnet_model::syntax;
use bnet_model::text::{Source, apply_edits};

/// Reads the bytes as a file of this name. Every span must lie in the text, and every fix must apply.
pub fn read(name: &str, bytes: &[u8]) -> Document {
    let source = Arc::new(Source::decode(name, bytes));
    let document = Document::new(
        source.clone(),
        FileKind::of(&source.path),
        &Memory(Vec::new()),
        None,
    );
    for diagnostic in &bnet_model::findings::lint(&document)[0].diagnostics {
        diagnostic.span.of(&source.text);
        diagnostic
            .fixes
            .iter()
            .for_each(|fix| drop(apply_edits(&source.text, &fix.edits)));
    }
    let cursor = source.text.floor_char_boundary(source.text.len() / 2);
    ide::hover(&document, cursor, &Results::default(), &Budget::unlimited());
    if let Some((name, _)) = ide::name_at(&document, cursor) {
        drop(Scope::around(&document, &[]).rename(name, "Renamed"));
    }
    if let Some(project) = document.project() {
        completion::complete(project, cursor);
    }
    document
}

/// Formatting and the safe fixes must keep a sound model's nodes, rules and pins.
pub fn model(bytes: &[u8]) {
    let (Document::Model(project), files) = (read("model.bnet", bytes), Memory(Vec::new())) else {
        return;
    };
    let formatted = apply_edits(
        &project.source.text,
        &syntax::format(&project.source, &project.lines),
    );
    let formatted = Arc::new(Project::new(
        Source::new("model.bnet", formatted).into(),
        &files,
        None,
    ));
    let fixed = fixes::fix_safely(project.clone(), &files);
    for rewritten in [formatted, fixed].iter().filter(|_| !project.has_errors()) {
        let (old, new) = (&project.network, &rewritten.network);
        assert!(
            !rewritten.has_errors()
                && old.len() == new.len()
                && project.pins.len() == rewritten.pins.len()
        );
        let places: Vec<usize> = new
            .nodes()
            .map(|node| old.find(new.name(node)).unwrap().index())
            .collect();
        let reordered =
            |state: &[bool]| places.iter().map(|&place| state[place]).collect::<Vec<_>>();
        for bits in 0..64 {
            let state: Vec<bool> = (0..old.len())
                .map(|node| bits >> (node % 6) & 1 == 1)
                .collect();
            assert_eq!(reordered(&old.step(&state)), new.step(&reordered(&state)));
        }
    }
}

/// Another tool's model must be refused with a place, or become a model whose only fault can be its size.
pub fn imported(name: &str, bytes: &[u8]) {
    let source = Arc::new(Source::decode(name, bytes));
    match import::as_model(&source) {
        Ok(model) => {
            let found = Project::new(model, &Memory(Vec::new()), None).diagnostics;
            assert!(
                found
                    .iter()
                    .all(|found| !found.is_error() || *found.code == syntax::codes::TOO_LARGE),
                "{found:?}"
            );
        }
        Err(errors) => errors
            .iter()
            .for_each(|error| _ = error.span.of(&source.text)),
    }
}
