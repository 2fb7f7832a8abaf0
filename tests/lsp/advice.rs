//! Nothing that an editor shows sends the user to a command line.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::client::{Client, items, usual_capabilities};
use crate::common::Folder;

/// Each leads to messages that name a flag in a terminal: long lists, conflicts and refusals.
const MODELS: [&str; 3] = [
    "targets, factors\nA, !B\nB, !A\nC, A & D\nE, E\nF, F\nG, G\nH, H\nI, I\nJ, J\n\
     #@ outputs C\n#@ condition dry: D=0\n#@ initial calm: A=1\n#@ score growth: C\n\
     #@ fixed never: A=1, B=1\n#@ fixed on: C=1\n#@ expect all C from calm\n\
     #@ expect P(C) > 0.9\n#@ expect reachable A from calm\n#@ rate A: up=2\n#@ keep A\n",
    "targets, factors\nA, B\nB, A\nC, !C\nD, D\nE, E\nF, F\nG, G\n#@ set update=synchronous\n\
     #@ fixed on: A=1\n#@ expect oscillating A\n#@ pin D=1\n",
    "targets, factors\nS, S\n#@ S -> X\n#@ data \"d.csv\"\n--- d.csv\n\
     TR:a:CellLine,TR:b:CellLine,TR:S,DA:ALL,DV:X\n1,0,1,0,0\n1,0,1,5,1\n0,1,0,0,0\n0,1,0,5,1\n",
];

fn add_strings(value: &Value, strings: &mut BTreeSet<String>) {
    match value {
        Value::String(text) => {
            strings.insert(text.clone());
        }
        Value::Array(items) => {
            for item in items {
                add_strings(item, strings);
            }
        }
        Value::Object(fields) => {
            for field in fields.values() {
                add_strings(field, strings);
            }
        }
        _ => {}
    }
}

fn names_flag_or_command(line: &str) -> bool {
    let mut after_dashes = line.split("--").skip(1);
    after_dashes.any(|rest| rest.starts_with(char::is_alphabetic))
        || line.contains("`bnet ")
        || line.contains("‘bnet ")
}

/// Everything that the server says when each word is hovered, and each lens and action is run.
fn everything_said(example: &str, seconds: f64) -> BTreeSet<String> {
    let folder = Folder::with(example);
    let mut capabilities = usual_capabilities();
    capabilities["experimental"] = json!({"bnet": {"show": true, "pick": true, "status": true}});
    capabilities["workspace"]["applyEdit"] = false.into();
    // A client that cannot refresh is answered only once the analysis has ended.
    capabilities["workspace"]["codeLens"] = Value::Null;
    let options = json!({"timeLimits": {"background": seconds, "action": seconds}});
    let params = json!({"capabilities": capabilities, "initializationOptions": options});
    let mut client = Client::initialize(&folder.path(""), params);
    let model = client.open_file("model.bnet");
    let text = client.text(&model).to_owned();

    let mut answers = vec![client.ask("codeLens", &model, "")];
    let mut runnable = items(&answers[0]).to_vec();
    for line in text.lines() {
        runnable.extend_from_slice(items(&client.ask("codeAction", &model, line)));
    }
    for word in BTreeSet::from_iter(text.split_whitespace()) {
        answers.push(client.ask("hover", &model, word));
        answers.push(client.ask("completion", &model, word));
    }
    answers.push(client.ask("inlayHint", &model, ""));
    answers.push(
        client.request("bnet/graph", json!({"textDocument": {"uri": model}}))["summary"].take(),
    );
    let mut done = BTreeSet::new();
    for action in &runnable {
        if action["command"].is_object() && done.insert(action["command"].to_string()) {
            client.run(action);
        }
    }

    let mut said = BTreeSet::new();
    for message in answers
        .iter()
        .chain(&client.heard)
        .chain(client.published.values())
    {
        add_strings(message, &mut said);
    }
    said
}

#[test]
fn no_message_names_a_flag_or_a_command() {
    let mut said = BTreeSet::new();
    for example in MODELS {
        for seconds in [0.0, 60.0] {
            said.append(&mut everything_said(example, seconds));
        }
    }
    let lines = said.iter().flat_map(|text| text.lines());
    let offending: Vec<&str> = lines.filter(|line| names_flag_or_command(line)).collect();
    assert_eq!(offending, [""; 0]);
    // In a terminal, this sentence names a flag.
    let reworded = "`#@ set update=asynchronous` lists its own attractors";
    assert!(said.iter().any(|text| text.contains(reworded)));
}
