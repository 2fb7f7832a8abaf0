//! An open page follows its files, or says that it is out of date.

use serde_json::{Value, json};

use crate::client::{Client, items, usual_capabilities};
use crate::common::Folder;

const FITTED: &str = "targets, factors\nS, S\nX, S\n#@ data \"d.csv\"\n\
    --- d.csv\nTR:S,DA:ALL,DV:X\n0,0,0\n0,5,0\n1,0,0\n1,5,1\n";
const CONTRARY_TABLE: &str = "TR:S,DA:ALL,DV:X\n0,0,0\n0,5,0\n1,0,0\n1,5,0.0\n";

/// Clicks the lens on the `data` line, and returns the parameters of `bnet/show`.
fn open_fit_page(client: &mut Client, model: &str) -> Value {
    loop {
        let lenses = client.ask("codeLens", model, "");
        for lens in items(&lenses) {
            let title = lens["command"]["title"].as_str().unwrap();
            if title.starts_with("Fit:") && !title.contains("out of date") {
                client.run(lens);
                return client.next("bnet/show");
            }
        }
    }
}

fn next_text(client: &mut Client, page: &Value) -> String {
    let update = client.next("bnet/page");
    assert_eq!(update["id"], page["id"]);
    update["markdown"].as_str().unwrap().to_owned()
}

#[test]
fn a_page_follows_its_table_and_its_model() {
    let capabilities = json!({"experimental": {"bnet": {"show": true, "page": true}}});
    let folder = Folder::with(FITTED);
    let mut client = Client::start_with(&folder.path(""), capabilities);
    let model = client.open_file("model.bnet");
    let page = open_fit_page(&mut client, &model);
    let first = page["markdown"].as_str().unwrap();
    assert!(first.starts_with("# The model matches all"), "{first}");

    folder.write("d.csv", CONTRARY_TABLE);
    let marked = next_text(&mut client, &page);
    assert!(marked.starts_with("> **This page is out of date.**"));
    assert!(marked.ends_with(first));
    let fresh = next_text(&mut client, &page);
    assert!(fresh.starts_with("# The model") && !fresh.contains("matches all"));

    client.replace(&model, "X, S", "X, (S");
    assert!(next_text(&mut client, &page).contains("Updating"));
    let stuck = next_text(&mut client, &page);
    assert!(stuck.contains("Fix the error on line 3 of model.bnet") && stuck.ends_with(&fresh));

    client.close(&model);
    assert!(next_text(&mut client, &page).contains("The model was closed"));
    client.open(&model, &folder.read("model.bnet"));
    assert!(next_text(&mut client, &page).contains("Updating"));
    assert_eq!(next_text(&mut client, &page), fresh);

    client.notify("bnet/pageClosed", json!({"id": page["id"]}));
    client.replace(&model, "X, S", "X,  S");
    assert_eq!(open_fit_page(&mut client, &model)["id"], page["id"]);
    assert!(!client.has_heard("bnet/page"));
}

#[test]
fn a_page_that_cannot_be_updated_says_that_it_is_a_snapshot() {
    let capabilities = json!({"experimental": {"bnet": {"show": true}}});
    let folder = Folder::with(FITTED);
    let mut client = Client::start_with(&folder.path(""), capabilities);
    let model = client.open_file("model.bnet");
    let page = open_fit_page(&mut client, &model);
    let text = page["markdown"].as_str().unwrap();
    assert!(text.starts_with("> **Snapshot.**"), "{text}");
}

const GATE: &str = "targets, factors\nA, A\nB, A\n#@ outputs B\n";

fn client_with_pages(folder: &Folder) -> Client {
    let mut capabilities = usual_capabilities();
    capabilities["experimental"] = json!({"bnet": {"show": true, "page": true}});
    Client::start_with(&folder.path(""), capabilities)
}

fn ask(client: &mut Client, model: &str, action: &str) {
    let ask = json!({"uri": model, "action": action});
    client.run(&json!({"command": "bnet.ask", "arguments": [ask]}));
}

#[test]
fn a_button_works_only_on_the_text_that_its_page_was_made_from() {
    let folder = Folder::with(GATE);
    let mut client = client_with_pages(&folder);
    let model = client.open_file("model.bnet");
    ask(&mut client, &model, "phenotypes");
    let old_page = client.next("bnet/show");

    client.replace(&model, "B, A", "B, !A");
    assert_eq!(
        client.next("bnet/page")["buttons"][0]["command"],
        Value::Null
    );
    client.run(&old_page["buttons"][0]);
    assert!(client.next_shown().contains("out of date"));
    assert!(!client.text(&model).contains("expect"));

    let new_page = client.next("bnet/page");
    client.run(&new_page["buttons"][0]);
    assert!(
        client
            .text(&model)
            .contains("#@ expect phenotypes (B=1) when A=0")
    );
}

#[test]
fn a_comparison_follows_the_saved_file_of_a_local_model() {
    let folder = Folder::with(GATE);
    let mut client = client_with_pages(&folder);
    let model = client.open_file("model.bnet");
    ask(&mut client, &model, "compare-saved");
    let page = client.next("bnet/show");
    folder.write("model.bnet", GATE.replace("B, A", "B, !A"));
    assert!(next_text(&mut client, &page).contains("Updating"));
    assert_ne!(next_text(&mut client, &page), page["markdown"]);

    let remote = model.replacen("file://", "scp://elsewhere", 1);
    client.open(&remote, GATE);
    ask(&mut client, &remote, "compare-saved");
    assert!(client.next_shown().contains("no earlier version"));
}
