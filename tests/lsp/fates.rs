//! From the fates of a start to a screen of knock-outs, and on to a pin.

use serde_json::{Value, json};

use crate::client::{Client, items};
use crate::common::Folder;

const MODEL: &str = "targets, factors\nStress, Stress\nGuard, Guard\nDeath, Stress & !Guard\n\
    #@ outputs Death\n#@ initial Stress=1, Guard=1\n#@ initial bare: Stress=1, Guard=0\n";

fn start(folder: &Folder) -> Client {
    let capabilities = json!({
        "workspace": {"applyEdit": true, "workspaceEdit": {"documentChanges": true}},
        "experimental": {"bnet": {"show": true, "page": true}},
    });
    Client::start_with(&folder.path(""), capabilities)
}

/// Waits for an up-to-date lens with this title on a line.
fn lens(client: &mut Client, model: &str, line: usize, title: &str) -> Value {
    loop {
        let lenses = client.ask("codeLens", model, "");
        for lens in items(&lenses) {
            let shown = lens["command"]["title"].as_str().unwrap();
            if lens["range"]["start"]["line"] == line && !shown.contains("out of date") {
                assert_eq!(shown, title);
                return lens.clone();
            }
        }
    }
}

#[test]
fn the_lens_of_a_start_opens_its_fates() {
    let folder = Folder::with(MODEL);
    let mut client = start(&folder);
    let model = client.open_file("model.bnet");
    let title = "Fates: Death 100% (async long run; 1024 runs)";
    let bare = lens(&mut client, &model, 6, title);
    client.run(&bare);
    let page = client.next("bnet/show");
    let text = page["markdown"].as_str().unwrap();
    assert!(
        text.starts_with("# Fates in the long run, from `bare`"),
        "{text}"
    );
    assert!(text.contains("| Death | 1 |"), "{text}");
    assert_eq!(items(&page["pictures"]).len(), 1);
}

#[test]
fn a_row_of_a_screen_pins_its_knock_out_and_the_fates_follow() {
    let folder = Folder::with(MODEL);
    let mut client = start(&folder);
    let model = client.open_file("model.bnet");
    lens(
        &mut client,
        &model,
        5,
        "Fates: all off 100% (async long run; 1024 runs)",
    );
    let screen = client.action(&model, "Death", "Screen knock-outs for Death");
    client.run(&screen);
    let page = client.next("bnet/show");
    let text = page["markdown"].as_str().unwrap();
    let (raising, lowering) = text.split_once("## Lowering").unwrap();
    assert!(raising.contains("| Guard=0 | +1.0000"), "{text}");
    assert!(lowering.contains("None of the single knock-outs"), "{text}");

    let [button] = items(&page["buttons"]) else {
        panic!("{page}")
    };
    assert_eq!(button["place"], json!({"table": 0, "row": 1}));
    client.run(button);
    assert_eq!(client.text(&model), format!("{MODEL}#@ pin Guard=0\n"));
    lens(
        &mut client,
        &model,
        5,
        "Fates: Death 100% (async long run; 1024 runs)",
    );
}
