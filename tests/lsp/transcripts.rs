//! What the editor shows on a model, and what each of its actions says and writes.
//!
//! After a change that is meant, `INSTA_UPDATE=always cargo test --test lsp transcripts` rewrites
//! the snapshots. Read their diff before you commit it.

use std::collections::BTreeSet;
use std::fmt::Write;

use serde_json::{Value, json};

use crate::client::{Client, uri};
use crate::common::Folder;

struct Editor {
    _folder: Folder,
    client: Client,
    model: String,
    text: String,
    shown: String,
}

fn string(value: &Value) -> &str {
    value.as_str().unwrap()
}

impl Editor {
    /// The client cannot be told to ask again, so the server answers only once its work is done.
    fn open(example: &str) -> Self {
        let folder = Folder::with(example);
        let capabilities = json!({
            "workspace": {"applyEdit": true},
            "textDocument": {
                "hover": {"contentFormat": ["markdown"]},
                "codeAction": {"codeActionLiteralSupport": {"codeActionKind": {"valueSet": []}}},
            },
            "experimental": {"bnet": {"pick": true, "show": true, "page": true}},
        });
        let mut client = Client::start_with(&folder.path(""), capabilities);
        client.answers.insert("bnet/pick", json!(0));
        let settings = json!({"settings": {"bnet": {"timeLimits": {"background": 100}}}});
        client.notify("workspace/didChangeConfiguration", settings);
        let (model, text) = (uri(&folder.path("model.bnet")), folder.read("model.bnet"));
        client.open(&model, &text);
        Self {
            _folder: folder,
            client,
            model,
            text,
            shown: String::new(),
        }
    }

    fn ask(&mut self, feature: &str, needle: &str) -> Vec<Value> {
        let reply = self.client.ask(feature, &self.model, needle);
        reply.as_array().unwrap().clone()
    }

    fn show_model(&mut self) {
        let lenses = self.ask("codeLens", "");
        let hints = self.ask("inlayHint", "");
        let diagnostics = self.client.published[&self.model]["diagnostics"].clone();
        for (number, line) in self.text.lines().enumerate() {
            writeln!(self.shown, "{line}").unwrap();
            for lens in &lenses {
                if lens["range"]["start"]["line"] == number {
                    writeln!(
                        self.shown,
                        "    lens: {}",
                        string(&lens["command"]["title"])
                    )
                    .unwrap();
                }
            }
            for hint in &hints {
                if hint["position"]["line"] == number {
                    writeln!(self.shown, "    hint: {}", string(&hint["label"])).unwrap();
                }
            }
            for found in diagnostics.as_array().unwrap() {
                if found["range"]["start"]["line"] == number {
                    let (code, message) = (string(&found["code"]), string(&found["message"]));
                    writeln!(self.shown, "    {code}: {message}").unwrap();
                }
            }
        }
    }

    fn show_hover(&mut self, needle: &str) {
        // The first hover may go out before its slower figures are known.
        for _ in 0..10_000 {
            let hover = self.client.ask("hover", &self.model, needle);
            let text = string(&hover["contents"]["value"]);
            if !text.contains("Hover again") {
                writeln!(self.shown, "\n=== hover on {needle}\n{text}").unwrap();
                return;
            }
        }
        panic!("the hover on {needle} never became whole");
    }

    /// Runs the command of each lens, and each action that is offered at these places.
    fn show_actions(&mut self, needles: &[&str]) {
        let mut seen = BTreeSet::new();
        for needle in [&[""], needles].concat() {
            for index in 0.. {
                let lenses = self.ask("codeLens", "");
                let offered = match needle {
                    "" => lenses,
                    _ => self.ask("codeAction", needle),
                };
                let Some(action) = offered.get(index) else {
                    break;
                };
                let title = &action["command"]["title"];
                if title.is_string() && seen.insert(title.to_string()) {
                    writeln!(self.shown, "\n=== {}", string(title)).unwrap();
                    self.show_outcome(action);
                }
            }
        }
    }

    fn show_outcome(&mut self, action: &Value) {
        self.client.heard.clear();
        self.client.run(action);
        // Messages can follow the reply to the command, but not that to a later request.
        self.ask("documentLink", "");
        for message in &self.client.heard {
            let params = &message["params"];
            match string(&message["method"]) {
                "bnet/pick" => writeln!(self.shown, "pick: {}", params["items"]).unwrap(),
                "bnet/show" => self.shown += string(&params["markdown"]),
                "window/showMessage" => {
                    writeln!(self.shown, "message: {}", string(&params["message"])).unwrap();
                }
                _ => {}
            }
        }
        let edited = self.client.text(&self.model).to_owned();
        if edited == self.text {
            return;
        }
        for (sign, lines, others) in [('-', &self.text, &edited), ('+', &edited, &self.text)] {
            for line in lines.lines() {
                if !others.lines().any(|other| other == line) {
                    writeln!(self.shown, "{sign} {line}").unwrap();
                }
            }
        }
        self.client.replace(&self.model, &edited, &self.text);
    }
}

fn transcript(example: &str, hovers: &[&str], actions: &[&str]) -> String {
    let mut editor = Editor::open(example);
    editor.show_model();
    for needle in hovers {
        editor.show_hover(needle);
    }
    editor.show_actions(actions);
    editor.shown
}

#[test]
fn a_switch_with_checks() {
    let model = "targets, factors
Signal, Signal
Growth, Signal & !Cell_arrest
Cell_arrest, !Growth | (Signal & !Growth)
#@ fixed growing: Growth=1
#@ fixed either: Signal=1
#@ fixed impossible: Growth=1, Cell_arrest=1
#@ expect all Growth when Signal=1
#@ expect 2 fixed points
";
    let actions = ["targets", "Cell_arrest,", "growing", "either", "impossible"];
    insta::assert_snapshot!(transcript(model, &["Signal", "Growth", "expect"], &actions));
}

#[test]
fn a_pinned_clock() {
    let model = "targets, factors
Light, Light
Per, Light & !Cry
Cry, Per
#@ pin Light=1
#@ fixed dark: Light=0
";
    insta::assert_snapshot!(transcript(model, &["Light", "Per"], &["Light=1", "dark"]));
}

#[test]
fn a_draft_with_data() {
    let model = "targets, factors
A, A
B, B
Wrong, !A
Growth, Out
#@ A -> Out
#@ B -> Out
#@ data \"data.csv\"
#@ expect no Growth when A=0, B=0
#@ fixed growing: Growth=1
--- data.csv
TR:A,TR:B,DA:ALL,DV:Out,DV:Wrong
0,0,0,0,0
0,0,5,0,0
1,1,0,0,0
1,1,5,1,1
";
    let actions = ["targets", "Out\n#@ B", "!A", "growing"];
    insta::assert_snapshot!(transcript(model, &["Out", "Wrong", "Growth"], &actions));
}
