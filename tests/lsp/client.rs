//! A small editor: it keeps its buffers, applies the server's edits and answers its requests.

use std::collections::HashMap;
use std::io::{BufRead, BufReader, Read, Write};
use std::path::Path;
use std::process::{Child, ChildStdin, Command, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use bnet_model::text::{Columns, Edit, LineIndex, Span, apply_edits};
use serde_json::{Value, json};
use tower_lsp_server::ls_types::Uri;

/// Only a hung server should ever reach this.
const PATIENCE: Duration = Duration::from_secs(120);

pub struct Client {
    pub server: Child,
    input: ChildStdin,
    output: Receiver<Value>,
    columns: Columns,
    last_id: u64,
    /// By URI: version and text.
    pub buffers: HashMap<String, (i64, String)>,
    pub replies: HashMap<u64, Value>,
    /// The last `publishDiagnostics` for each URI.
    pub published: HashMap<String, Value>,
    /// Every other notification and request from the server.
    pub heard: Vec<Value>,
    pub pick: Option<usize>,
}

pub fn uri(path: &Path) -> String {
    Uri::from_file_path(path).unwrap().to_string()
}

pub fn full_capabilities() -> Value {
    json!({
        "workspace": {"applyEdit": true, "workspaceEdit": {"documentChanges": true}, "inlayHint": {"refreshSupport": true}, "codeLens": {"refreshSupport": true}},
        "window": {"workDoneProgress": true},
    })
}

impl Client {
    pub fn start(folder: &Path, capabilities: Value) -> Self {
        let mut server = Command::new(env!("CARGO_BIN_EXE_bnet"))
            .arg("lsp")
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let (input, mut stream) = (
            server.stdin.take().unwrap(),
            BufReader::new(server.stdout.take().unwrap()),
        );
        let (sender, output) = channel();
        std::thread::spawn(move || -> Option<()> {
            loop {
                let mut header = String::new();
                stream.read_line(&mut header).ok()?;
                let mut body = vec![
                    0;
                    2 + header
                        .strip_prefix("Content-Length: ")?
                        .trim()
                        .parse::<usize>()
                        .ok()?
                ];
                stream.read_exact(&mut body).ok()?;
                sender.send(serde_json::from_slice(&body).unwrap()).ok()?;
            }
        });
        let (buffers, replies, published) = Default::default();
        let mut client = Self {
            server,
            input,
            output,
            columns: Columns::Utf16,
            last_id: 0,
            buffers,
            replies,
            published,
            heard: Vec::new(),
            pick: None,
        };
        let offered = client.request(
            "initialize",
            json!({"rootUri": uri(folder), "capabilities": capabilities}),
        );
        if offered["capabilities"]["positionEncoding"] == "utf-8" {
            client.columns = Columns::Bytes;
        }
        client.notify("initialized", json!({}));
        client
    }

    fn send(&mut self, mut message: Value) {
        message["jsonrpc"] = "2.0".into();
        let body = message.to_string();
        self.input
            .write_all(format!("Content-Length: {}\r\n\r\n{body}", body.len()).as_bytes())
            .unwrap();
    }

    pub fn notify(&mut self, method: &str, params: Value) {
        self.send(json!({"method": method, "params": params}));
    }

    pub fn begin(&mut self, method: &str, params: Value) -> u64 {
        self.last_id += 1;
        self.send(json!({"id": self.last_id, "method": method, "params": params}));
        self.last_id
    }

    /// The whole reply, which may hold an error.
    pub fn finish(&mut self, id: u64) -> Value {
        self.until(|client| client.replies.contains_key(&id));
        self.replies.remove(&id).unwrap()
    }

    pub fn request(&mut self, method: &str, params: Value) -> Value {
        let id = self.begin(method, params);
        let mut reply = self.finish(id);
        assert_eq!(reply["error"], Value::Null, "{method}");
        reply["result"].take()
    }

    pub fn until(&mut self, is_done: impl Fn(&Self) -> bool) {
        while !is_done(self) {
            let message = self
                .output
                .recv_timeout(PATIENCE)
                .unwrap_or_else(|error| panic!("{error}; published: {:?}", self.published));
            self.handle(message);
        }
    }

    fn handle(&mut self, message: Value) {
        let params = &message["params"];
        let result = match message["method"].as_str() {
            None => {
                return drop(
                    self.replies
                        .insert(message["id"].as_u64().unwrap(), message),
                );
            }
            Some("textDocument/publishDiagnostics") => {
                let earlier = self
                    .published
                    .insert(params["uri"].as_str().unwrap().to_owned(), params.clone());
                let versions = earlier
                    .and_then(|earlier| earlier["version"].as_i64())
                    .zip(params["version"].as_i64());
                return assert!(
                    versions.is_none_or(|(old, new)| old <= new),
                    "older diagnostics came after newer ones"
                );
            }
            Some("workspace/applyEdit") => {
                self.apply(&params["edit"]);
                json!({"applied": true})
            }
            Some("bnet/pick") => json!(self.pick),
            Some(_) => Value::Null,
        };
        if !message["id"].is_null() {
            self.send(json!({"id": message["id"], "result": result}));
        }
        self.heard.push(message);
    }

    pub fn open(&mut self, uri: &str, text: &str) {
        self.buffers.insert(uri.to_owned(), (0, text.to_owned()));
        self.notify(
            "textDocument/didOpen",
            json!({"textDocument": {"uri": uri, "languageId": "bnet", "version": 0, "text": text}}),
        );
    }

    pub fn close(&mut self, uri: &str) {
        self.buffers.remove(uri);
        let params = json!({"textDocument": {"uri": uri}});
        self.notify("textDocument/didClose", params);
    }

    pub fn has_heard(&self, method: &str) -> bool {
        self.heard.iter().any(|message| message["method"] == method)
    }

    /// Waits for a message from the server, takes it out of `heard`, and returns its parameters.
    pub fn next(&mut self, method: &str) -> Value {
        self.until(|client| client.has_heard(method));
        let index = self
            .heard
            .iter()
            .position(|message| message["method"] == method);
        self.heard.remove(index.unwrap())["params"].take()
    }

    pub fn text(&self, uri: &str) -> &str {
        &self.buffers[uri].1
    }

    pub fn range(&self, uri: &str, span: Span) -> Value {
        let index = LineIndex::new(self.text(uri));
        let [start, end] =
            [span.start(), span.end()].map(|offset| index.position(offset, self.columns));
        json!({"start": {"line": start.0, "character": start.1}, "end": {"line": end.0, "character": end.1}})
    }

    pub fn span(&self, text: &str, range: &Value) -> Span {
        let index = LineIndex::new(text);
        let number = |end: &str, key: &str| range[end][key].as_u64().unwrap() as usize;
        let offset = |end| {
            index.offset(
                text,
                number(end, "line"),
                number(end, "character"),
                self.columns,
            )
        };
        Span::new(offset("start"), offset("end"))
    }

    pub fn find(&self, uri: &str, needle: &str) -> Span {
        let start = self
            .text(uri)
            .find(needle)
            .unwrap_or_else(|| panic!("no {needle:?} in {:?}", self.text(uri)));
        Span::new(start, start + needle.len())
    }

    pub fn edit(&mut self, uri: &str, span: Span, text: &str) {
        let range = self.range(uri, span);
        let (version, buffer) = self.buffers.get_mut(uri).unwrap();
        buffer.replace_range(span.range(), text);
        *version += 1;
        let params = json!({"textDocument": {"uri": uri, "version": *version}, "contentChanges": [{"range": range, "text": text}]});
        self.notify("textDocument/didChange", params);
    }

    pub fn replace(&mut self, uri: &str, needle: &str, text: &str) {
        self.edit(uri, self.find(uri, needle), text);
    }

    /// Parameters that suit every `textDocument/` request about a span.
    pub fn about(&self, uri: &str, span: Span) -> Value {
        let range = self.range(uri, span);
        json!({
            "textDocument": {"uri": uri}, "position": range["start"], "range": range, "newName": "Renamed",
            "context": {"diagnostics": [], "includeDeclaration": true, "triggerKind": 1}, "options": {"tabSize": 4, "insertSpaces": true},
        })
    }

    /// A `textDocument/` request at the first `needle`, or over the whole text if that is empty.
    pub fn ask(&mut self, feature: &str, uri: &str, needle: &str) -> Value {
        let span = if needle.is_empty() {
            Span::new(0, self.text(uri).len())
        } else {
            self.find(uri, needle)
        };
        self.request(&format!("textDocument/{feature}"), self.about(uri, span))
    }

    /// Edits to files that are not open go to the disk.
    pub fn apply(&mut self, edit: &Value) {
        let versioned = edit["documentChanges"].as_array().into_iter().flatten();
        let versioned = versioned.map(|change| {
            (
                change["textDocument"]["uri"].as_str().unwrap(),
                change["textDocument"]["version"].as_i64(),
                &change["edits"],
            )
        });
        let plain = edit["changes"]
            .as_object()
            .into_iter()
            .flatten()
            .map(|(uri, edits)| (uri.as_str(), None, edits));
        for (uri, version, edits) in versioned.chain(plain) {
            let path = uri
                .parse::<Uri>()
                .unwrap()
                .to_file_path()
                .unwrap()
                .into_owned();
            let buffer = self.buffers.get(uri).cloned();
            let text = buffer
                .clone()
                .map_or_else(|| std::fs::read_to_string(&path).unwrap(), |(_, text)| text);
            let convert = |edit: &Value| {
                Edit::replace(
                    self.span(&text, &edit["range"]),
                    edit["newText"].as_str().unwrap(),
                )
            };
            let edited = apply_edits(
                &text,
                &edits
                    .as_array()
                    .unwrap()
                    .iter()
                    .map(convert)
                    .collect::<Vec<_>>(),
            );
            match buffer {
                Some((current, _)) => {
                    assert!(
                        version.is_none_or(|version| version == current),
                        "an edit for another version"
                    );
                    self.edit(uri, Span::new(0, text.len()), &edited);
                }
                None => std::fs::write(path, edited).unwrap(),
            }
        }
    }

    pub fn action(&mut self, uri: &str, needle: &str, title: &str) -> Value {
        let actions = self.ask("codeAction", uri, needle);
        let found = actions
            .as_array()
            .unwrap()
            .iter()
            .find(|action| action["title"].as_str().unwrap().starts_with(title));
        found
            .unwrap_or_else(|| panic!("no {title:?} in {actions}"))
            .clone()
    }

    pub fn run(&mut self, action: &Value) {
        match action.get("edit") {
            Some(edit) => self.apply(edit),
            None => drop(self.request("workspace/executeCommand", action["command"].clone())),
        }
    }

    /// The codes of at least this severity, if they are for the current text.
    pub fn codes(&self, uri: &str, severity: u64) -> Option<Vec<&str>> {
        let version = self.buffers.get(uri).map(|(version, _)| *version);
        let published = self
            .published
            .get(uri)
            .filter(|published| published["version"].as_i64() == version)?;
        let severe = published["diagnostics"]
            .as_array()?
            .iter()
            .filter(|found| found["severity"].as_u64() <= Some(severity));
        severe.map(|found| found["code"].as_str()).collect()
    }

    /// Waits until the errors and warnings are exactly these.
    pub fn expect(&mut self, uri: &str, codes: &[&str]) {
        self.until(|client| client.codes(uri, 2).as_deref() == Some(codes));
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        let _ = self.server.kill();
        let _ = self.server.wait();
    }
}
