//! The server over the protocol.

mod client;
#[path = "../common/mod.rs"]
mod common;
mod pages;
mod soak;
mod transcripts;

use client::{Client, full_capabilities, uri};
use common::Folder;
use serde_json::{Value, json};

const CASCADE: &str = "targets, factors\nRas, EGF & !Drug\nERK, Ras\n";
const LINKED: &str = "targets, factors\nRas, EGF\n#@ network \"prior.sif\"\n#@ data \"course.csv\"\n\
    --- prior.sif\nRas 1 NF-kB\n--- course.csv\nTR:EGF,DA:ALL,DV:NF-kB\n1,0,0\n1,5,1\n1,9,1\n0,0,0\n0,5,0\n0,9,0\n";

fn editing_with(example: &str, capabilities: Value) -> (Folder, Client, String) {
    let folder = Folder::with(example);
    let (mut client, model) = (
        Client::start(&folder.path(""), capabilities),
        uri(&folder.path("model.bnet")),
    );
    client.open(&model, &folder.read("model.bnet"));
    (folder, client, model)
}

fn editing(example: &str) -> (Folder, Client, String) {
    editing_with(example, full_capabilities())
}

fn column<'a>(list: &'a Value, pointer: &str) -> Vec<&'a Value> {
    list.as_array()
        .unwrap()
        .iter()
        .map(|item| item.pointer(pointer).unwrap())
        .collect()
}

/// Coin flips for data, which no solver fits soon.
fn hopeless_fit() -> String {
    let mut rng = fastrand::Rng::with_seed(1);
    let edges: String = (0..160)
        .map(|edge| format!("n{} ? n{}\n", rng.usize(..40), edge / 4))
        .collect();
    let header: String = (0..40).map(|node| format!(",DV:n{node}")).collect();
    let mut row = |row: usize| {
        format!(
            "{},{}{}\n",
            row / 8,
            row % 8,
            (0..40)
                .map(|_| format!(",{}", rng.u8(..2)))
                .collect::<String>()
        )
    };
    let rows: String = (0..160).map(&mut row).collect();
    format!(
        "targets, factors\nS, S\n#@ network \"n.sif\"\n#@ data \"d.csv\"\n--- n.sif\nS ? n0\n{edges}--- d.csv\nTR:S,DA:ALL{header}\n{rows}"
    )
}

#[test]
fn verdicts_follow_edits_and_stay_visible_while_a_line_is_broken() {
    let (_folder, mut client, model) = editing_with(
        &format!("{CASCADE}#@ expect no ERK when Drug=1\n"),
        json!({}),
    );
    let verdict = |client: &mut Client| client.ask("inlayHint", &model, "#@")[0]["label"].clone();
    assert_eq!(verdict(&mut client), "✓ holds");
    client.replace(&model, "!", "(");
    client.expect(&model, &["syntax-error"]);
    assert_eq!(verdict(&mut client), "✓ holds (out of date)");
    client.replace(&model, "(", "");
    client.expect(&model, &["failed-check"]);
    assert_eq!(verdict(&mut client), "✗ fails");
    let lenses = client.ask("codeLens", &model, "");
    assert!(lenses.to_string().contains("4 fixed points"), "{lenses}");
    assert!(
        client.heard.iter().all(|message| message["id"].is_null()),
        "a client without abilities is asked nothing"
    );
}

#[test]
fn positions_follow_the_agreed_encoding() {
    for (encoding, start) in [("utf-8", 17), ("utf-16", 14)] {
        let capabilities = json!({"general": {"positionEncodings": [encoding]}});
        let (_folder, mut client, model) = editing_with(
            "targets, factors\nRas, é & 😀 | EGF\nERK, EGF\n",
            capabilities,
        );
        assert_eq!(
            client.ask("definition", &model, "EGF\nE")["range"]["start"],
            json!({"line": 1, "character": start})
        );
        client.replace(&model, "é & 😀 | ", "");
        client.expect(&model, &[]);
    }
}

#[test]
fn a_model_follows_its_files_on_disk_and_in_buffers() {
    let (folder, mut client, model) = editing(LINKED);
    let prior = uri(&folder.path("prior.sif"));
    client.expect(&model, &["uncalibrated"]);
    folder.write("prior.sif", "Ras NF-kB\n");
    client.expect(&model, &["broken-file"]);
    client.expect(&prior, &["bad-sif-line"]);
    client.open(&prior, "NF-kB 1 Ras\n");
    client.expect(&model, &[]);
    client.notify(
        "textDocument/didClose",
        json!({"textDocument": {"uri": prior}}),
    );
    client.buffers.remove(&prior);
    client.expect(&model, &["broken-file"]);
    folder.write("prior.sif", "Ras -1 NF-kB\n");
    client.expect(&prior, &[]);
}

#[test]
fn an_open_table_is_read_with_its_model_at_hand() {
    let (folder, mut client, _) = editing(
        "targets, factors\nGl, Gli\n#@ data \"d.csv\"\n--- d.csv\nTR:Gli,TR:Gl:Inhibitors,DA:ALL,DV:Gl\n1,0,5,1\n",
    );
    let table = uri(&folder.path("d.csv"));
    client.open(&table, &folder.read("d.csv"));
    client.expect(&table, &[]);
}

#[test]
fn other_tables_and_unsaved_buffers_are_served_as_they_should_be() {
    let (folder, mut client, _) = editing(CASCADE);
    for (uri, text, codes) in [
        (
            uri(&folder.path("sales.csv")),
            "month,total\nMay,x\n",
            &[][..],
        ),
        (
            uri(&folder.path("blot.csv")),
            "DA:ALL,DV:ERK\n5,x\n",
            &["bad-row"],
        ),
        (
            "untitled:Untitled-1".to_owned(),
            "Ras, EGF\n",
            &["missing-header"],
        ),
    ] {
        client.open(&uri, text);
        client.expect(&uri, codes);
    }
    let fix = client.action("untitled:Untitled-1", "Ras", "Add the header");
    client.run(&fix);
    assert!(
        client
            .text("untitled:Untitled-1")
            .starts_with("targets, factors\nRas")
    );
}

#[test]
fn a_rename_from_a_sif_reaches_its_model_and_data() {
    let (folder, mut client, model) =
        editing(&LINKED.replace("#@ data", "#@ pin NF_kB=1\n#@ data"));
    let prior = uri(&folder.path("prior.sif"));
    client.open(&prior, &folder.read("prior.sif"));
    folder.write("closed.bnet", "#@ network \"prior.sif\"\nNF_kB, Ras\n");
    let edit = loop {
        // The model switches from the file to the buffer in its own time, and refuses meanwhile.
        let id = client.begin(
            "textDocument/rename",
            client.about(&prior, client.find(&prior, "NF-kB")),
        );
        if let Some(edit) = client.finish(id).get("result") {
            break edit.clone();
        }
    };
    client.apply(&edit);
    assert_eq!(client.text(&prior), "Ras 1 Renamed\n");
    assert!(folder.read("closed.bnet").ends_with("Renamed, Ras\n"));
    assert!(
        client.text(&model).contains("#@ pin Renamed=1")
            && folder
                .read("course.csv")
                .starts_with("TR:EGF,DA:ALL,DV:Renamed\n")
    );
    let id = client.begin(
        "textDocument/rename",
        client.about(&model, client.find(&model, "Ras")),
    );
    assert!(
        client.finish(id)["error"]["message"]
            .as_str()
            .unwrap()
            .contains("taken")
    );
}

#[test]
fn the_structure_can_be_walked() {
    let (folder, mut client, model) = editing(&format!("{LINKED}--- other.bnet\nRasGAP, Src\n"));
    assert_eq!(
        column(&client.ask("documentSymbol", &model, ""), "/name"),
        ["Ras", "EGF", "NF_kB"]
    );
    assert_eq!(
        column(
            &client.request("workspace/symbol", json!({"query": "gap"})),
            "/name"
        ),
        ["RasGAP"]
    );
    assert_eq!(
        client.ask("documentLink", &model, "")[1]["target"],
        uri(&folder.path("course.csv"))
    );
    assert_eq!(
        client.ask("semanticTokens/full", &model, "")["data"],
        json!([1, 0, 3, 0, 1, 0, 5, 3, 1, 0])
    );
    assert_eq!(
        column(&client.ask("documentHighlight", &model, "Ras"), "/kind"),
        [3]
    );
    let item = json!({"item": client.ask("prepareCallHierarchy", &model, "Ras")[0]});
    assert_eq!(
        column(
            &client.request("callHierarchy/incomingCalls", item.clone()),
            "/from/name"
        ),
        ["EGF"]
    );
    assert_eq!(
        column(
            &client.request("callHierarchy/outgoingCalls", item),
            "/to/name"
        ),
        ["NF_kB"]
    );
}

#[test]
fn an_action_shows_progress_and_is_refused_on_other_text() {
    let (_folder, mut client, model) = editing(LINKED);
    let outdated = client.action(&model, "prior.sif", "Calibrate");
    client.replace(&model, "Ras, EGF", "Ras,  EGF");
    client.run(&outdated);
    assert!(!client.text(&model).contains("NF_kB,"));
    let current = client.action(&model, "prior.sif", "Calibrate");
    client.run(&current);
    assert!(
        client.text(&model).contains("Ras,  EGF\nNF_kB, Ras\n"),
        "{}",
        client.text(&model)
    );
    client.until(|client| {
        client
            .heard
            .iter()
            .any(|message| message["params"]["value"]["kind"] == "end")
    });
}

#[test]
fn long_work_ends_at_an_edit_or_at_cancel_and_changes_nothing_unasked() {
    let mut capabilities = full_capabilities();
    capabilities["experimental"] = json!({"bnet": {"pick": true}});
    let (_folder, mut client, model) = editing_with(&hopeless_fit(), capabilities);
    for by_edit in [true, false] {
        let action = client.action(&model, "d.csv", "Calibrate all");
        client.heard.clear();
        let running = client.begin("workspace/executeCommand", action["command"].clone());
        let begun = |client: &Client| {
            client
                .heard
                .iter()
                .find(|message| message["params"]["value"]["kind"] == "begin")
                .cloned()
        };
        client.until(|client| begun(client).is_some());
        assert!(
            client
                .ask("hover", &model, "S, S")
                .to_string()
                .contains("input")
        );
        match by_edit {
            true => client.replace(&model, "S, S", "S, S "),
            false => client.notify(
                "window/workDoneProgress/cancel",
                json!({"token": begun(&client).unwrap()["params"]["token"]}),
            ),
        }
        client.finish(running);
        assert!(!client.text(&model).contains("n0,"));
    }
}

#[test]
fn a_storm_of_edits_leaves_what_a_fresh_open_shows() {
    let text = soak::model(40) + "#@ expect no n7\n#@ expect some n9\n";
    let (folder, mut client, model) = editing(&text);
    soak::storm(&mut client, &model, 1000, &mut fastrand::Rng::with_seed(1));
    assert_eq!(client.text(&model), text);
    let mut fresh = Client::start(&folder.path(""), full_capabilities());
    fresh.open(&model, &text);
    assert_eq!(
        soak::settled_state(&mut client, &model),
        soak::settled_state(&mut fresh, &model)
    );
}

#[test]
fn exit_says_whether_shutdown_came_first() {
    for (shuts_down, status) in [(true, 0), (false, 1)] {
        let (_folder, mut client, _) = editing(CASCADE);
        if shuts_down {
            client.request("shutdown", Value::Null);
        }
        client.notify("exit", Value::Null);
        assert_eq!(client.server.wait().unwrap().code(), Some(status));
    }
}
