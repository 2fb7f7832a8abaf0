//! The editor's buffers: opening, typing, and applying the server's edits.

use bnet_model::text::{Columns, Edit, LineIndex, Span, apply_edits};
use serde_json::{Value, json};
use tower_lsp_server::ls_types::Uri;

use super::{Client, items, uri};

pub struct Buffer {
    pub version: i64,
    text: String,
}

impl Client {
    /// Opens a file of the root folder, and returns its URI.
    pub fn open_file(&mut self, name: &str) -> String {
        let path = self.root.join(name);
        self.open(&uri(&path), &std::fs::read_to_string(&path).unwrap());
        uri(&path)
    }

    pub fn open(&mut self, uri: &str, text: &str) {
        self.open_as("bnet", uri, text);
    }

    /// Buffers start at version 0, as they do in Neovim.
    pub fn open_as(&mut self, language: &str, uri: &str, text: &str) {
        let buffer = Buffer {
            version: 0,
            text: text.to_owned(),
        };
        self.buffers.insert(uri.to_owned(), buffer);
        let document = json!({"uri": uri, "languageId": language, "version": 0, "text": text});
        self.notify("textDocument/didOpen", json!({"textDocument": document}));
    }

    pub fn close(&mut self, uri: &str) {
        self.buffers.remove(uri);
        let params = json!({"textDocument": {"uri": uri}});
        self.notify("textDocument/didClose", params);
    }

    pub fn text(&self, uri: &str) -> &str {
        &self.buffers[uri].text
    }

    /// The first place at which a buffer has this text.
    pub fn find(&self, uri: &str, needle: &str) -> Span {
        let text = self.text(uri);
        let Some(start) = text.find(needle) else {
            panic!("no {needle:?} in {text:?}");
        };
        Span::new(start, start + needle.len())
    }

    pub fn range(&self, uri: &str, span: Span) -> Value {
        let lines = LineIndex::new(self.text(uri));
        json!({
            "start": position(&lines, span.start(), self.columns),
            "end": position(&lines, span.end(), self.columns),
        })
    }

    /// Types over a span, and tells the server.
    pub fn edit(&mut self, uri: &str, span: Span, text: &str) {
        let range = self.range(uri, span);
        let buffer = self.buffers.get_mut(uri).unwrap();
        buffer.text.replace_range(span.range(), text);
        buffer.version += 1;
        let params = json!({
            "textDocument": {"uri": uri, "version": buffer.version},
            "contentChanges": [{"range": range, "text": text}],
        });
        self.notify("textDocument/didChange", params);
    }

    /// Types over the first `needle`.
    pub fn replace(&mut self, uri: &str, needle: &str, text: &str) {
        self.edit(uri, self.find(uri, needle), text);
    }

    /// Applies a `WorkspaceEdit` in either of its two forms.
    pub fn apply(&mut self, edit: &Value) {
        for change in items(&edit["documentChanges"]) {
            let uri = change["textDocument"]["uri"].as_str().unwrap();
            let version = self.buffers.get(uri).map(|buffer| buffer.version);
            assert_eq!(change["textDocument"]["version"].as_i64(), version, "{uri}");
            self.apply_to_file(uri, &change["edits"]);
        }
        if let Some(edits_by_uri) = edit["changes"].as_object() {
            for (uri, edits) in edits_by_uri {
                self.apply_to_file(uri, edits);
            }
        }
    }

    /// Edits to a file that is not open go to the disk.
    fn apply_to_file(&mut self, uri: &str, edits: &Value) {
        if let Some(buffer) = self.buffers.get(uri) {
            let whole = Span::new(0, buffer.text.len());
            let new_text = edited(&buffer.text, edits, self.columns);
            return self.edit(uri, whole, &new_text);
        }
        let uri: Uri = uri.parse().unwrap();
        let path = uri.to_file_path().unwrap();
        let text = std::fs::read_to_string(&path).unwrap();
        std::fs::write(&path, edited(&text, edits, self.columns)).unwrap();
    }
}

fn edited(text: &str, edits: &Value, columns: Columns) -> String {
    let lines = LineIndex::new(text);
    let mut converted = Vec::new();
    for edit in items(edits) {
        let start = offset(&lines, text, &edit["range"]["start"], columns);
        let end = offset(&lines, text, &edit["range"]["end"], columns);
        let new_text = edit["newText"].as_str().unwrap();
        converted.push(Edit::replace(Span::new(start, end), new_text));
    }
    apply_edits(text, &converted)
}

fn position(lines: &LineIndex, offset: usize, columns: Columns) -> Value {
    let (line, character) = lines.position(offset, columns);
    json!({"line": line, "character": character})
}

fn offset(lines: &LineIndex, text: &str, position: &Value, columns: Columns) -> usize {
    let line = position["line"].as_u64().unwrap() as usize;
    let character = position["character"].as_u64().unwrap() as usize;
    lines.offset(text, line, character, columns)
}
