//! Typing in one model, and finding one's way around it.

use serde_json::{Value, json};

use crate::client::{Client, ERROR, items, uri};
use crate::common::Folder;
use crate::fixtures::{CASCADE, LINKED};
use crate::soak;

/// The value at a JSON pointer in each item of a list.
fn each<'a>(list: &'a Value, pointer: &str) -> Vec<&'a Value> {
    let mut values = Vec::new();
    for item in items(list) {
        values.push(item.pointer(pointer).unwrap());
    }
    values
}

fn verdict(client: &mut Client, model: &str) -> Value {
    client.ask("inlayHint", model, "#@")[0]["label"].take()
}

#[test]
fn verdicts_follow_edits_and_stay_visible_while_a_line_is_broken() {
    let folder = Folder::with(&format!("{CASCADE}#@ expect no ERK when Drug=1\n"));
    let mut client = Client::start_with(&folder.path(""), json!({}));
    let model = client.open_file("model.bnet");
    assert_eq!(verdict(&mut client, &model), "✓ holds");

    client.replace(&model, "!", "(");
    client.expect(&model, &["syntax-error"]);
    assert_eq!(verdict(&mut client, &model), "✓ holds (out of date)");

    client.replace(&model, "(", "");
    client.expect(&model, &["failed-check"]);
    assert_eq!(client.codes(&model, ERROR).unwrap(), ["failed-check"]);
    assert_eq!(verdict(&mut client, &model), "✗ fails");

    let lenses = client.ask("codeLens", &model, "");
    assert!(lenses.to_string().contains("4 stable states"), "{lenses}");
    assert!(
        client.heard.iter().all(|message| message["id"].is_null()),
        "a client without abilities is asked nothing"
    );
}

#[test]
fn positions_follow_the_agreed_encoding() {
    let folder = Folder::with("targets, factors\nRas, é & 😀 | EGF\nERK, EGF\n");
    for (encoding, column) in [("utf-8", 17), ("utf-16", 14)] {
        let capabilities = json!({"general": {"positionEncodings": [encoding]}});
        let mut client = Client::start_with(&folder.path(""), capabilities);
        let model = client.open_file("model.bnet");
        let definition = client.ask("definition", &model, "EGF\nE");
        let expected = json!({"line": 1, "character": column});
        assert_eq!(definition["range"]["start"], expected);
        client.replace(&model, "é & 😀 | ", "");
        client.expect(&model, &[]);
    }
}

#[test]
fn an_untitled_model_is_linted_and_fixed() {
    let folder = Folder::with(CASCADE);
    let mut client = Client::start(&folder.path(""));
    let model = "untitled:Untitled-1";
    client.open(model, "Ras, EGF\n");
    client.expect(model, &["missing-header"]);
    let fix = client.action(model, "Ras", "Add the header");
    client.run(&fix);
    assert_eq!(client.text(model), "targets, factors\nRas, EGF\n");
}

#[test]
fn the_structure_can_be_walked() {
    let folder = Folder::with(&format!("{LINKED}--- other.bnet\nRasGAP, Src\n"));
    let mut client = Client::start(&folder.path(""));
    let model = client.open_file("model.bnet");

    let outline = client.ask("documentSymbol", &model, "");
    assert_eq!(each(&outline, "/name"), ["Ras", "EGF", "NF_kB"]);
    let found = client.request("workspace/symbol", json!({"query": "gap"}));
    assert_eq!(each(&found, "/name"), ["RasGAP"]);
    let links = client.ask("documentLink", &model, "");
    assert_eq!(links[1]["target"], uri(&folder.path("course.csv")));

    // `Ras` is a definition on line 1, and five columns on, `EGF` is an input.
    let tokens = client.ask("semanticTokens/full", &model, "");
    assert_eq!(tokens["data"], json!([1, 0, 3, 0, 1, 0, 5, 3, 1, 0]));
    const WRITE: u64 = 3;
    let highlights = client.ask("documentHighlight", &model, "Ras");
    assert_eq!(each(&highlights, "/kind"), [WRITE]);

    let ras = json!({"item": client.ask("prepareCallHierarchy", &model, "Ras")[0]});
    let regulators = client.request("callHierarchy/incomingCalls", ras.clone());
    assert_eq!(each(&regulators, "/from/name"), ["EGF"]);
    let targets = client.request("callHierarchy/outgoingCalls", ras);
    assert_eq!(each(&targets, "/to/name"), ["NF_kB"]);
}

#[test]
fn a_storm_of_edits_leaves_what_a_fresh_open_shows() {
    let text = soak::model(40) + "#@ expect no n7\n#@ expect some n9\n";
    let folder = Folder::with(&text);
    let mut client = Client::start(&folder.path(""));
    let model = client.open_file("model.bnet");
    soak::storm(&mut client, &model, 1000, &mut fastrand::Rng::with_seed(1));
    assert_eq!(client.text(&model), text);

    let mut fresh = Client::start(&folder.path(""));
    fresh.open(&model, &text);
    assert_eq!(
        soak::settled_state(&mut client, &model),
        soak::settled_state(&mut fresh, &model)
    );
}
