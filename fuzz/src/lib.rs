//! What must hold for any input, whatever its format.

use std::sync::Arc;

use bnet::ide::{self, RelatedDocuments, Results, completion};
use bnet_engine::budget::Budget;
use bnet_model::findings::lint;
use bnet_model::fixes;
use bnet_model::project::{Document, FileKind, FileType, Memory, Project};
use bnet_model::syntax;
use bnet_model::text::{Source, Span, apply_edits};

fn no_files() -> Memory {
    Memory(Vec::new())
}

/// Panics unless the span lies in the text, between characters.
fn assert_in_text(span: Span, source: &Source) {
    assert!(source.text.get(span.range()).is_some(), "{span:?}");
}

/// Reads the bytes as a file of this name, and uses the editor's features on it. Every span must
/// lie in the text, and nothing may panic.
pub fn read(name: &str, bytes: &[u8]) -> Document {
    let source = Arc::new(Source::decode(name, bytes));
    let document = Document::new(
        source.clone(),
        FileKind::of(&source.path),
        &no_files(),
        None,
    );
    for diagnostic in &lint(&document)[0].diagnostics {
        assert_in_text(diagnostic.span, &source);
        for fix in &diagnostic.fixes {
            apply_edits(&source.text, &fix.edits);
        }
    }
    let cursor = source.text.floor_char_boundary(source.text.len() / 2);
    ide::hover(&document, cursor, &Results::default(), &Budget::unlimited());
    if let Some((name, _)) = ide::name_at(&document, cursor) {
        drop(RelatedDocuments::of(&document, &[]).rename(name, "Renamed"));
    }
    if let Some(project) = document.project() {
        completion::complete(project, cursor);
    }
    document
}

/// Formatting and the safe fixes must keep a sound model's nodes, rules and pins.
pub fn model(bytes: &[u8]) {
    let Document::Model(project) = read("model.bnet", bytes) else {
        return;
    };
    let edits = syntax::format(&project.source, &project.lines);
    let formatted = Source::new("model.bnet", apply_edits(&project.source.text, &edits));
    let formatted = Project::new(formatted.into(), &no_files(), None);
    let fixed = fixes::fix_safely(project.clone(), &no_files());
    if !project.has_errors() {
        assert_same_model(&project, &formatted);
        assert_same_model(&project, &fixed);
    }
}

/// Compares the rules by one step from each of 64 states. The nodes may be in another order.
fn assert_same_model(original: &Project, rewritten: &Project) {
    let (old, new) = (&original.network, &rewritten.network);
    assert!(!rewritten.has_errors());
    assert_eq!(old.len(), new.len());
    assert_eq!(original.pins.len(), rewritten.pins.len());

    let old_indices: Vec<usize> = new
        .nodes()
        .map(|node| old.find(new.name(node)).unwrap().index())
        .collect();
    let in_new_order =
        |state: &[bool]| -> Vec<bool> { old_indices.iter().map(|&index| state[index]).collect() };
    for bits in 0..64 {
        let state: Vec<bool> = (0..old.len())
            .map(|node| (bits >> (node % 6)) & 1 == 1)
            .collect();
        assert_eq!(
            in_new_order(&old.step(&state)),
            new.step(&in_new_order(&state))
        );
    }
}

/// Another tool's model must either be refused with a place, or become a model whose only error
/// can be its size.
pub fn imported(name: &str, bytes: &[u8]) {
    import(Source::decode(name, bytes), None);
}

/// A form feed parts the `.bnd` file from the `.cfg` file.
pub fn maboss(bytes: &[u8]) {
    let mut parts = bytes.splitn(2, |&byte| byte == b'\x0c');
    let network = Source::decode("model.bnd", parts.next().unwrap_or_default());
    import(
        network,
        parts.next().map(|part| Source::decode("model.cfg", part)),
    );
}

fn import(source: Source, companion: Option<Source>) {
    let format = FileType::of(&source).imported_format().unwrap();
    match format.read(&Arc::new(source), companion.map(Arc::new).as_ref()) {
        Ok(model) => {
            let converted = Source::new("model.bnet", model.to_bnet());
            for diagnostic in Project::new(converted.into(), &no_files(), None).diagnostics {
                let is_too_large = *diagnostic.code == syntax::codes::TOO_LARGE;
                assert!(!diagnostic.is_error() || is_too_large, "{diagnostic:?}");
            }
        }
        Err(files) => {
            for file in files {
                for error in file.errors {
                    assert_in_text(error.span, &file.source);
                }
            }
        }
    }
}
