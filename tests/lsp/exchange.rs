//! Starting a model from another file, exporting one, and its report.

use serde_json::{Value, json};

use crate::client::{Client, ERROR, items, uri};
use crate::common::Folder;

const LINKED: &str = "targets, factors\nA, A\nB, !A\n#@ network \"model.sif\"\n\
    --- model.sif\nA -1 B\nC 1 B\n";
const AEON: &str = "A -> A\nA -| B\n$A: A\n$B: !A\n";

fn execute(client: &mut Client, command: &str, argument: Value) {
    let params = json!({"command": command, "arguments": [argument]});
    client.request("workspace/executeCommand", params);
}

/// Runs an action by its name, and returns what the user is told.
fn ask(client: &mut Client, model: &str, action: &str, argument: Option<&str>) -> String {
    let ask = json!({"uri": model, "action": action, "argument": argument});
    execute(client, "bnet.ask", ask);
    client.next_shown()
}

fn start_from(client: &mut Client, folder: &Folder, name: &str) -> String {
    execute(
        client,
        "bnet.start",
        json!({"uri": uri(&folder.path(name))}),
    );
    client.next_shown()
}

#[test]
fn an_open_import_has_diagnostics_and_starts_a_model_from_its_unsaved_text() {
    let folder = Folder::with(LINKED);
    folder.write("other.aeon", AEON);
    let mut client = Client::start(&folder.path(""));
    let other = uri(&folder.path("other.aeon"));
    client.open_as("plaintext", &other, AEON);
    client.expect(&other, &[]);

    client.replace(&other, "$B: !A", "$B: !(A");
    client.until(|client| {
        client
            .codes(&other, ERROR)
            .is_some_and(|codes| !codes.is_empty())
    });
    let start = client.action(&other, "A", "Start a model");
    client.run(&start);
    let refusal = client.next_shown();
    assert!(
        refusal.starts_with("Fix the error on line 4 of other.aeon"),
        "{refusal}"
    );

    client.replace(&other, "$B: !(A", "$B: !A & B\nB -> B");
    let lenses = client.ask("codeLens", &other, "");
    client.run(&items(&lenses)[0]);
    assert_eq!(client.next_shown(), "Wrote other.bnet.");
    assert!(folder.read("other.bnet").contains("B, !A & B\n"));
}

#[test]
fn a_closed_file_starts_a_model_that_tells_its_losses_and_replaces_nothing() {
    let folder = Folder::with(LINKED);
    folder.write("model.booleannet", "1: A *= A\n2: B *= not A\n");
    let mut client = Client::start(&folder.path(""));
    let before = folder.read("model.bnet");

    let notice = start_from(&mut client, &folder, "model.booleannet");
    assert!(
        notice.starts_with("Wrote model-2.bnet. The ranks"),
        "{notice}"
    );
    assert!(folder.read("model-2.bnet").contains("# - The ranks"));
    assert!(start_from(&mut client, &folder, "model.sif").starts_with("Wrote model-3.bnet."));
    assert!(
        folder
            .read("model-3.bnet")
            .contains("#@ network \"model.sif\"")
    );
    assert_eq!(
        start_from(&mut client, &folder, "model.bnet"),
        "This file is a model already."
    );
    assert_eq!(folder.read("model.bnet"), before);
}

#[test]
fn an_export_asks_before_it_replaces_a_file_and_never_replaces_an_input() {
    let folder = Folder::with(LINKED);
    let mut client = Client::start(&folder.path(""));
    let model = client.open_file("model.bnet");
    let prior = folder.read("model.sif");
    let question = "window/showMessageRequest";
    client.answers.insert(question, json!({"title": "Replace"}));
    assert!(ask(&mut client, &model, "export", Some("sif")).starts_with("Wrote model-2.sif."));
    assert_eq!(folder.read("model.sif"), prior);
    assert!(!client.has_heard(question));

    folder.write("model.sbml", "mine");
    client
        .answers
        .insert(question, json!({"title": "Keep both"}));
    assert!(ask(&mut client, &model, "export", Some("sbml")).starts_with("Wrote model-2.sbml."));
    assert_eq!(folder.read("model.sbml"), "mine");
    client.answers.insert(question, json!({"title": "Replace"}));
    assert!(ask(&mut client, &model, "export", Some("sbml")).starts_with("Wrote model.sbml."));
    assert_eq!(folder.read("model.sbml"), folder.read("model-2.sbml"));

    assert!(ask(&mut client, &model, "export", Some("pdf")).contains("Choose among"));
    client.answers.insert(question, json!({"title": "aeon"}));
    let export = client.action(&model, "targets", "Export");
    client.run(&export);
    assert!(client.next_shown().starts_with("Wrote model.aeon."));
}

#[test]
fn a_report_replaces_only_an_earlier_report() {
    let folder = Folder::with(LINKED);
    let mut client = Client::start(&folder.path(""));
    let model = client.open_file("model.bnet");
    assert_eq!(
        ask(&mut client, &model, "report", None),
        "Wrote model.html."
    );
    assert_eq!(
        ask(&mut client, &model, "report", None),
        "Wrote model.html."
    );
    folder.write("model.html", "mine");
    assert_eq!(
        ask(&mut client, &model, "report", None),
        "Wrote model-2.html."
    );
    assert_eq!(folder.read("model.html"), "mine");
}

#[test]
fn an_error_in_a_linked_file_is_named_in_the_refusal() {
    let folder = Folder::with(&format!("{LINKED}A B\n"));
    let mut client = Client::start(&folder.path(""));
    let model = client.open_file("model.bnet");
    let expected = "Fix the error on line 3 of model.sif first.";
    assert!(ask(&mut client, &model, "report", None).starts_with(expected));
    let old_lens = json!({"uri": model, "title": "", "task": {"exchange": "report"}});
    execute(&mut client, "bnet.run", old_lens);
    assert!(client.next_shown().starts_with(expected));
}

#[test]
fn a_node_that_only_the_sif_names_leads_into_the_sif() {
    let folder = Folder::with(LINKED);
    let mut client = Client::start(&folder.path(""));
    let model = client.open_file("model.bnet");
    let view = client.request("bnet/graph", json!({"textDocument": {"uri": model}}));
    let node = |name: &str| {
        items(&view["nodes"])
            .iter()
            .find(|node| node["name"] == name)
            .unwrap()
    };
    assert_eq!(node("B")["uri"], model);
    assert_eq!(node("C")["uri"], uri(&folder.path("model.sif")));
    assert_eq!(
        node("C")["range"]["start"],
        json!({"line": 1, "character": 0})
    );
}

#[test]
fn every_format_on_offer_is_written_and_maboss_keeps_its_two_files_together() {
    let folder = Folder::with("targets, factors\nA, A\nB, !A\n#@ initial A=1\n");
    folder.write("model.cfg", "mine");
    let mut client = Client::start(&folder.path(""));
    let model = client.open_file("model.bnet");
    let notice = ask(&mut client, &model, "export", Some("maboss"));
    assert!(
        notice.starts_with("Wrote model-2.bnd and model-2.cfg."),
        "{notice}"
    );
    assert_eq!(folder.read("model.cfg"), "mine");
    start_from(&mut client, &folder, "model-2.bnd");
    assert!(folder.read("model-2.bnet").contains("#@ initial A=1"));

    let question = "window/showMessageRequest";
    execute(
        &mut client,
        "bnet.ask",
        json!({"uri": model, "action": "export"}),
    );
    let offered = client.next(question);
    client
        .answers
        .insert(question, json!({"title": "Keep both"}));
    for format in items(&offered["actions"]) {
        let notice = ask(&mut client, &model, "export", format["title"].as_str());
        assert!(notice.starts_with("Wrote model"), "{notice}");
    }
}
