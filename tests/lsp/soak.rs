//! Random edits, requests and cancellations, after which the server must agree with a fresh one.

use bnet_model::text::Span;
use fastrand::Rng;
use serde_json::{Value, json};

use super::client::Client;

const FEATURES: [&str; 15] = [
    "hover",
    "inlayHint",
    "codeLens",
    "codeAction",
    "completion",
    "definition",
    "references",
    "documentHighlight",
    "documentSymbol",
    "semanticTokens/full",
    "formatting",
    "rename",
    "prepareRename",
    "prepareCallHierarchy",
    "documentLink",
];
const TYPED: [&str; 16] = [
    "!",
    " & n1",
    " | n2",
    "(",
    ")",
    ",",
    "\n",
    "\r\n",
    "#",
    "é😀",
    "n3",
    " and ",
    "#@ pin n1=1\n",
    "#@ expect some n2\n",
    "#@ n1 -| n4\n",
    "",
];

/// Each node reads three of the nodes just before it or, now and then, any node, so the model has loops and stays easy.
pub fn model(size: usize) -> String {
    let mut rng = Rng::with_seed(size as u64);
    let mut text = String::from("targets, factors\nn0, n0\n");
    for node in 1..size {
        let [first, second] = [(); 2].map(|()| node - rng.usize(1..=node.min(12)));
        let third = rng.usize(
            ..if node % 10 == 0 {
                size.min(node + 20)
            } else {
                node
            },
        );
        text += &format!(
            "n{node}, {}n{first} & (n{second} | n{third})\n",
            if rng.bool() { "!" } else { "" }
        );
    }
    text
}

pub fn storm(client: &mut Client, uri: &str, edits: usize, rng: &mut Rng) {
    let (mut pending, mut undo) = (Vec::new(), Vec::<(Span, String)>::new());
    for _ in 0..edits {
        let text = client.text(uri);
        // No editor puts its cursor inside a character or a CRLF.
        let boundary = |offset: usize| {
            text[..text.floor_char_boundary(offset)]
                .trim_end_matches('\r')
                .len()
        };
        let start = boundary(rng.usize(..=text.len()));
        let span = Span::new(start, boundary(start + rng.usize(..4)).max(start));
        // Undoing most edits brings the model back to states without errors, in which the analyses run.
        match undo.pop_if(|_| rng.u8(..3) > 0) {
            Some((span, old)) => client.edit(uri, span, &old),
            None => {
                let typed = *rng.choice(&TYPED).unwrap();
                undo.push((
                    Span::new(start, start + typed.len()),
                    span.of(text).to_owned(),
                ));
                client.edit(uri, span, typed);
            }
        }
        let cursor = Span::at(client.text(uri).floor_char_boundary(start));
        let id = client.begin(
            &format!("textDocument/{}", rng.choice(FEATURES).unwrap()),
            client.about(uri, cursor),
        );
        if rng.u8(..4) == 0 {
            client.notify("$/cancelRequest", json!({"id": id}));
        }
        pending.push(id);
        if rng.u8(..4) == 0 {
            pending
                .drain(..)
                .for_each(|id| assert_no_panic(client.finish(id)));
            client.heard.clear();
        }
    }
    pending
        .into_iter()
        .for_each(|id| assert_no_panic(client.finish(id)));
    undo.into_iter()
        .rev()
        .for_each(|(span, old)| client.edit(uri, span, &old));
}

fn assert_no_panic(reply: Value) {
    let (cancelled, refused) = (-32800, -32803);
    assert!(
        reply["error"]["code"]
            .as_i64()
            .is_none_or(|code| code == cancelled || code == refused),
        "{reply}"
    );
}

/// Diagnostics, hints and lenses, once none is out of date. The model must have no errors but failed checks.
pub fn settled_state(client: &mut Client, uri: &str) -> Value {
    loop {
        let lenses = client.ask("codeLens", uri, "");
        let titles: Vec<&Value> = lenses
            .as_array()
            .unwrap()
            .iter()
            .map(|lens| &lens["command"]["title"])
            .collect();
        let shown = json!([titles, client.ask("inlayHint", uri, "")]);
        if titles.len() >= 2
            && !shown.to_string().contains("out of date")
            && client.codes(uri, 4).is_some()
        {
            return json!([shown, client.published[uri]["diagnostics"]]);
        }
    }
}
