//! Actions that take time or write something: their progress, Cancel, and what they may change.

use serde_json::{Value, json};

use crate::client::{Client, usual_capabilities};
use crate::common::Folder;
use crate::fixtures::{CASCADE, LINKED};

const QUESTION: &str = "window/showMessageRequest";

/// A model whose data are coin flips, so that no solver soon proves a fit to be the best.
fn hopeless_fit() -> Folder {
    const NODES: usize = 40;
    let mut rng = fastrand::Rng::with_seed(1);
    let mut edges = String::from("S ? n0\n");
    let mut table = String::from("TR:S,DA:ALL");
    for node in 0..NODES {
        for _ in 0..4 {
            edges += &format!("n{} ? n{node}\n", rng.usize(..NODES));
        }
        table += &format!(",DV:n{node}");
    }
    for dose in 0..20 {
        for time in 0..8 {
            table += &format!("\n{dose},{time}");
            for _ in 0..NODES {
                table += &format!(",{}", rng.u8(..2));
            }
        }
    }
    Folder::with(&format!(
        "targets, factors\nS, S\n#@ network \"n.sif\"\n#@ data \"d.csv\"\n\
        --- n.sif\n{edges}--- d.csv\n{table}\n"
    ))
}

struct Running {
    request: u64,
    progress_token: Value,
}

/// Starts "Calibrate all", and waits until it reports a first fit.
fn begin_calibration(client: &mut Client, model: &str) -> Running {
    let action = client.action(model, "d.csv", "Calibrate all");
    client.heard.clear();
    let request = client.begin("workspace/executeCommand", action["command"].clone());
    loop {
        let mut progress = client.next("$/progress");
        let report = progress["value"]["message"].as_str().unwrap_or_default();
        if report.starts_with("best so far") {
            return Running {
                request,
                progress_token: progress["token"].take(),
            };
        }
    }
}

fn press_cancel(client: &mut Client, running: Running) {
    let params = json!({"token": running.progress_token});
    client.notify("window/workDoneProgress/cancel", params);
    client.finish(running.request);
}

#[test]
fn an_action_shows_progress_and_is_refused_on_other_text() {
    let folder = Folder::with(LINKED);
    let mut client = Client::start(&folder.path(""));
    let model = client.open_file("model.bnet");
    let outdated = client.action(&model, "prior.sif", "Calibrate");
    client.replace(&model, "Ras, EGF", "Ras,  EGF");
    client.run(&outdated);
    assert!(!client.text(&model).contains("NF_kB,"));

    let current = client.action(&model, "prior.sif", "Calibrate");
    client.run(&current);
    let text = client.text(&model);
    assert!(text.contains("Ras,  EGF\nNF_kB, Ras\n"), "{text}");
    while client.next("$/progress")["value"]["kind"] != "end" {}
}

#[test]
fn long_work_blocks_no_hover_and_ends_at_an_edit() {
    let folder = hopeless_fit();
    let mut client = Client::start(&folder.path(""));
    let model = client.open_file("model.bnet");
    let running = begin_calibration(&mut client, &model);
    assert!(
        client
            .ask("hover", &model, "S, S")
            .to_string()
            .contains("input")
    );
    client.replace(&model, "S, S", "S, S ");
    client.finish(running.request);
    assert!(client.next_shown().contains("nothing was applied"));
    assert!(!client.text(&model).contains("n0,"));
}

#[test]
fn after_cancel_the_best_so_far_is_written_only_if_the_user_agrees() {
    let folder = hopeless_fit();
    let mut client = Client::start(&folder.path(""));
    let model = client.open_file("model.bnet");
    for answer in [json!(null), json!({"title": "Discard"})] {
        client.answers.insert(QUESTION, answer);
        let running = begin_calibration(&mut client, &model);
        press_cancel(&mut client, running);
        assert!(client.has_heard(QUESTION));
        assert_eq!(client.text(&model), folder.read("model.bnet"));
    }
    client.answers.insert(QUESTION, json!({"title": "Apply"}));
    let running = begin_calibration(&mut client, &model);
    press_cancel(&mut client, running);
    assert!(client.text(&model).contains("n0,"));
}

#[test]
fn after_cancel_a_client_that_can_pick_is_asked_that_way() {
    let folder = hopeless_fit();
    let mut capabilities = usual_capabilities();
    capabilities["experimental"] = json!({"bnet": {"pick": true}});
    let mut client = Client::start_with(&folder.path(""), capabilities);
    let model = client.open_file("model.bnet");
    let running = begin_calibration(&mut client, &model);
    press_cancel(&mut client, running);
    assert!(client.has_heard("bnet/pick"));
    assert_eq!(client.text(&model), folder.read("model.bnet"));
}

#[test]
fn a_model_is_started_only_beside_a_network_on_this_machine() {
    let folder = Folder::with(&format!("{CASCADE}--- prior.sif\nA 1 B\n"));
    let mut client = Client::start(&folder.path(""));
    let untitled = "untitled:Untitled-1";
    client.open_as("sif", untitled, "A 1 B\n");
    let start = client.action(untitled, "A", "Start a model");
    client.run(&start);
    assert!(client.next_shown().starts_with("Save this as a file"));
    assert!(!folder.path("Untitled-1.bnet").exists());

    let prior = client.open_file("prior.sif");
    let start = client.action(&prior, "A", "Start a model");
    client.run(&start);
    assert!(
        folder
            .read("prior.bnet")
            .contains("#@ network \"prior.sif\"")
    );
}
