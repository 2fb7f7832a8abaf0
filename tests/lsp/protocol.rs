//! The connection: how it ends, what bad messages do, and what a client gets that declares little.

use serde_json::{Value, json};

use crate::client::{Client, items, uri};
use crate::common::Folder;
use crate::fixtures::{CASCADE, LINKED};

#[test]
fn exit_says_whether_shutdown_came_first() {
    let folder = Folder::with(CASCADE);
    let mut orderly = Client::start(&folder.path(""));
    orderly.request("shutdown", Value::Null);
    orderly.notify("exit", Value::Null);
    assert_eq!(orderly.exit_status(), Some(0));

    let mut abrupt = Client::start(&folder.path(""));
    abrupt.notify("exit", Value::Null);
    assert_eq!(abrupt.exit_status(), Some(1));
}

#[test]
fn the_server_ends_with_its_input_even_while_it_waits_for_a_reply() {
    let folder = Folder::with(LINKED);
    let mut client = Client::start(&folder.path(""));
    let model = client.open_file("model.bnet");
    let action = client.action(&model, "prior.sif", "Calibrate");
    client.left_unanswered = Some("workspace/applyEdit");
    client.begin("workspace/executeCommand", action["command"].clone());
    client.next("workspace/applyEdit");
    client.close_input();
    assert_eq!(client.exit_status(), Some(1));
}

#[test]
fn the_server_ends_with_the_process_of_its_editor() {
    let folder = Folder::with(CASCADE);
    // Any process can stand for the editor, so a second server does.
    let editor = Client::start(&folder.path(""));
    let params = json!({"processId": editor.server.id(), "capabilities": {}});
    let mut client = Client::initialize(&folder.path(""), params);
    let model = client.open_file("model.bnet");
    client.expect(&model, &[]);
    drop(editor);
    assert_eq!(client.exit_status(), Some(1));
}

#[test]
fn a_message_that_is_not_json_gets_an_error_and_the_next_is_served() {
    const PARSE_ERROR: i64 = -32700;
    let folder = Folder::with(CASCADE);
    let mut client = Client::start(&folder.path(""));
    client.send_bytes(b"{\"jsonrpc\": \xff");
    let model = client.open_file("model.bnet");
    client.expect(&model, &[]);
    assert_eq!(client.heard[0]["error"]["code"], PARSE_ERROR);
}

#[test]
fn an_invalid_byte_in_a_buffer_shifts_no_column_and_is_never_overwritten() {
    let folder = Folder::with("targets, factors\nA,A # caf\n");
    let capabilities = json!({"general": {"positionEncodings": ["utf-8"]}});
    let mut client = Client::start_with(&folder.path(""), capabilities);
    let model = client.open_file("model.bnet");
    let change = json!({
        "jsonrpc": "2.0",
        "method": "textDocument/didChange",
        "params": {
            "textDocument": {"uri": model, "version": 0},
            "contentChanges": [{"text": "targets, factors\nA,A # caf§\nB, § | A\n"}],
        },
    });
    let change = change.to_string();
    let parts: Vec<&[u8]> = change.split('§').map(str::as_bytes).collect();
    client.send_bytes(&parts.join(&0xe9));

    let references = client.ask("references", &model, "A");
    assert_eq!(
        references[2]["range"]["start"],
        json!({"line": 2, "character": 7})
    );
    for edit in items(&client.ask("formatting", &model, "")) {
        assert!(!edit["newText"].as_str().unwrap().contains("caf"), "{edit}");
    }
}

#[test]
fn a_uri_comes_back_as_the_client_spelt_it() {
    let folder = Folder::with(LINKED);
    for name in ["model.bnet", "prior.sif", "course.csv"] {
        folder.write(format!("[é 1]/{name}"), folder.read(name));
    }
    let mut client =
        Client::start_with(&folder.path(""), json!({"workspace": {"applyEdit": true}}));
    let model = format!("{}[é%201]/model.bnet", uri(&folder.path("")));
    client.open(&model, &folder.read("model.bnet"));
    client.expect(&model, &["uncalibrated"]);
    assert_eq!(client.ask("definition", &model, "Ras")["uri"], model);
    let calibrate = client.action(&model, "prior.sif", "Calibrate");
    client.run(&calibrate);
    assert!(client.text(&model).contains("NF_kB, Ras"));
}

#[test]
fn a_hover_is_markdown_only_for_a_client_that_declares_it() {
    let folder = Folder::with(CASCADE);
    let mut modern = Client::start(&folder.path(""));
    let model = modern.open_file("model.bnet");
    let hover = modern.ask("hover", &model, "EGF")["contents"].take();
    assert_eq!(hover["kind"], "markdown");
    assert!(
        hover["value"]
            .as_str()
            .unwrap()
            .starts_with("**`EGF`** is an input\n\n")
    );

    let mut plain = Client::start_with(&folder.path(""), json!({}));
    plain.open_file("model.bnet");
    let hover = plain.ask("hover", &model, "EGF")["contents"].take();
    assert_eq!(hover["kind"], "plaintext");
    assert!(
        hover["value"]
            .as_str()
            .unwrap()
            .starts_with("EGF is an input\n\n")
    );
}

#[test]
fn a_client_without_action_literals_gets_quick_fixes_as_commands() {
    let folder = Folder::with("Ras, EGF\n");
    let mut client =
        Client::start_with(&folder.path(""), json!({"workspace": {"applyEdit": true}}));
    let model = client.open_file("model.bnet");
    let fix = client.action(&model, "Ras", "Add the header");
    assert_eq!(fix["command"], "bnet.fix");
    client.run(&fix);
    client.run(&fix);
    assert_eq!(client.text(&model), "targets, factors\nRas, EGF\n");
    assert!(client.next_shown().contains("out of date"));
}

#[test]
fn a_client_that_applies_no_edits_is_sent_none() {
    let folder = Folder::with(LINKED);
    let mut client = Client::start_with(&folder.path(""), json!({}));
    let model = client.open_file("model.bnet");
    let calibrate = client.action(&model, "prior.sif", "Calibrate");
    client.run(&calibrate);
    assert!(client.next_shown().contains("does not take edits"));
    assert!(!client.has_heard("workspace/applyEdit"));
}

#[test]
fn text_from_a_file_is_no_link_in_a_message_an_error_or_a_progress() {
    const LINK: &str = "[open](command:example)";
    const NO_LINK: &str = "[open] (command:example)";
    let folder = Folder::with(&format!(
        "targets, factors\nS, S\n#@ S -> X\n#@ data \"d.csv\"\n\
        --- d.csv\nTR:{LINK}:CellLine,TR:b:CellLine,TR:S,DA:ALL,DV:X\n1,0,1,5,1\n0,1,1,5,0\n"
    ));
    let mut client = Client::start(&folder.path(""));
    let model = client.open_file("model.bnet");
    let mut calibrate = client.action(&model, "d.csv", "Calibrate all");
    calibrate["command"]["arguments"][0]["title"] = LINK.into();
    client.run(&calibrate);
    let message = client.next_shown();
    assert!(message.contains(NO_LINK), "{message}");
    assert_eq!(client.next("$/progress")["value"]["title"], NO_LINK);

    let mut params = client.about(&model, client.find(&model, "X"));
    params["newName"] = LINK.into();
    let rename = client.begin("textDocument/rename", params);
    assert!(client.finish(rename)["error"].to_string().contains(NO_LINK));
}
