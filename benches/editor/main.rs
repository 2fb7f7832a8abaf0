//! What the editor waits for, through the protocol: `cargo bench --bench editor [-- MODEL... | soak]`.
//!
//! Without arguments it times generated models of three sizes.

#[expect(dead_code, reason = "the tests use the rest")]
#[path = "../../tests/lsp/client.rs"]
mod client;
#[path = "../../tests/lsp/soak.rs"]
mod soak;

use std::path::Path;
use std::time::{Duration, Instant};

use bnet_model::text::Span;
use client::{Client, full_capabilities};

const REPEATS: usize = 7;
const FEATURES: [&str; 10] = [
    "hover",
    "completion",
    "definition",
    "references",
    "rename",
    "codeAction",
    "inlayHint",
    "semanticTokens/full",
    "documentSymbol",
    "formatting",
];

fn main() {
    let arguments: Vec<String> = std::env::args()
        .skip(1)
        .filter(|argument| argument != "--bench")
        .collect();
    if arguments == ["soak"] {
        return long_soak();
    }
    let generated = [300, 10_000, 100_000]
        .into_iter()
        .filter(|_| arguments.is_empty())
        .map(|size| (format!("{size} nodes"), soak::model(size)));
    let given = arguments.iter().map(|path| {
        (
            Path::new(path).file_stem().unwrap().display().to_string(),
            std::fs::read_to_string(path).unwrap(),
        )
    });
    println!(
        "Median milliseconds.\nmodel\topen\tlints\tverdict\t{}",
        FEATURES.join("\t")
    );
    for (name, text) in generated.chain(given) {
        let times: Vec<String> = measure(&text)
            .iter()
            .map(|time| format!("{:.1}", time.as_secs_f64() * 1e3))
            .collect();
        println!("{name}\t{}", times.join("\t"));
    }
}

fn start(text: &str) -> (Client, String) {
    let folder = std::env::temp_dir();
    let (mut client, uri) = (
        Client::start(&folder, full_capabilities()),
        client::uri(&folder.join("model.bnet")),
    );
    client.open(&uri, text);
    (client, uri)
}

fn time(work: impl FnOnce()) -> Duration {
    let start = Instant::now();
    work();
    start.elapsed()
}

fn median(mut sample: impl FnMut() -> Duration) -> Duration {
    let mut times: Vec<Duration> = (0..REPEATS).map(|_| sample()).collect();
    times.sort();
    times[REPEATS / 2]
}

/// One keystroke in the rule of `Probe` breaks a check that needs a fixed point of the whole model.
fn measure(model: &str) -> Vec<Duration> {
    let node = model
        .lines()
        .rev()
        .filter(|line| !line.starts_with('#'))
        .find_map(|line| line.split_once(','))
        .unwrap()
        .0;
    let text =
        format!("{model}\nProbe,  {node}\n#@ expect no (Probe & !{node}) | (!Probe & {node})\n");
    let began = Instant::now();
    let (mut client, uri) = start(&text);
    client.until(|client| client.codes(&uri, 1).is_some());
    let mut times = vec![began.elapsed()];
    let sign = client.find(&uri, "Probe,  ").end() - 1;
    // A model without fixed points never fails the check, so only its lints are timed.
    let mut can_fail = true;
    for wants_verdict in [false, true] {
        times.push(median(|| {
            for typed in ["!", " "] {
                client.edit(&uri, Span::new(sign, sign + 1), typed);
                let mut hints = std::iter::repeat_with(|| {
                    client
                        .ask("inlayHint", &uri, "#@ expect no (Probe")
                        .to_string()
                });
                let hint =
                    hints.find(|hint| hint.contains("label") && !hint.contains("out of date"));
                can_fail &= typed == " " || hint.is_some_and(|hint| hint.contains("fails"));
            }
            let wanted = usize::from(wants_verdict && can_fail);
            client.edit(&uri, Span::new(sign, sign + 1), "!");
            time(|| {
                client.until(|client| {
                    client
                        .codes(&uri, 1)
                        .is_some_and(|errors| errors.len() >= wanted)
                })
            })
        }));
    }
    soak::settled_state(&mut client, &uri);
    // Each request is about another node, so that none is answered from a cache.
    let rules: Vec<Span> = bnet_model::text::lines(&text)
        .filter(|line| line.of(&text).contains(',') && !line.of(&text).starts_with('#'))
        .skip(1)
        .collect();
    let mut places = rules
        .iter()
        .rev()
        .cycle()
        .step_by(rules.len().div_ceil(REPEATS))
        .map(|rule| Span::at(rule.start()));
    for feature in FEATURES.into_iter().rev() {
        times.insert(
            3,
            median(|| {
                let params = client.about(&uri, places.next().unwrap());
                time(|| drop(client.request(&format!("textDocument/{feature}"), params)))
            }),
        );
    }
    times
}

/// Resident megabytes and CPU ticks, on Linux.
fn usage(client: &Client) -> (u64, u64) {
    let stat = std::fs::read_to_string(format!("/proc/{}/stat", client.server.id())).unwrap();
    let field = |number: usize| {
        stat.split(' ')
            .nth(number - 1)
            .unwrap()
            .parse::<u64>()
            .unwrap()
    };
    (field(24) * 4096 / 1_000_000, field(14) + field(15))
}

fn long_soak() {
    let text = soak::model(2000) + "#@ expect no n7\n#@ expect some n9\n";
    let ((mut client, uri), mut rng) = (start(&text), fastrand::Rng::with_seed(2));
    for round in 1..=10 {
        soak::storm(&mut client, &uri, 1000, &mut rng);
        println!("{} edits: {} MB", 1000 * round, usage(&client).0);
    }
    let state = soak::settled_state(&mut client, &uri);
    std::thread::sleep(Duration::from_secs(5));
    let before = usage(&client).1;
    std::thread::sleep(Duration::from_secs(5));
    println!("CPU ticks in 5 idle seconds: {}", usage(&client).1 - before);
    assert!(
        state == soak::settled_state(&mut start(&text).0, &uri),
        "the end state differs from a fresh open"
    );
    println!("The end state equals a fresh open.");
}
