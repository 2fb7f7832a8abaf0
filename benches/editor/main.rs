//! What the editor waits for, measured through the protocol.
//!
//! - `cargo bench --bench editor` times generated models of three sizes.
//! - `cargo bench --bench editor -- MODEL...` times the given models.
//! - `cargo bench --bench editor -- soak` watches memory and idle CPU over many edits, on Linux.

#[expect(dead_code, reason = "the tests use the rest")]
#[path = "../../tests/lsp/client/mod.rs"]
mod client;
#[path = "../../tests/lsp/soak.rs"]
mod soak;

use std::path::Path;
use std::time::{Duration, Instant};

use bnet_model::text::Span;
use client::{Client, ERROR};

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
    let mut arguments: Vec<String> = std::env::args().skip(1).collect();
    arguments.retain(|argument| argument != "--bench");
    if arguments == ["soak"] {
        return long_soak();
    }
    println!("Median milliseconds.");
    println!("model\topen\tlints\tverdict\t{}", FEATURES.join("\t"));
    if arguments.is_empty() {
        for size in [300, 10_000, 100_000] {
            print_row(&format!("{size} nodes"), &soak::model(size));
        }
    }
    for path in &arguments {
        let name = Path::new(path).file_stem().unwrap().to_string_lossy();
        print_row(&name, &std::fs::read_to_string(path).unwrap());
    }
}

fn print_row(name: &str, model: &str) {
    let mut row = name.to_owned();
    for time in measure(model) {
        row += &format!("\t{:.1}", time.as_secs_f64() * 1e3);
    }
    println!("{row}");
}

/// A server with one open model.
struct Editor {
    client: Client,
    uri: String,
}

impl Editor {
    fn open(text: &str) -> Self {
        let folder = std::env::temp_dir();
        let uri = client::uri(&folder.join("model.bnet"));
        let mut client = Client::start(&folder);
        client.open(&uri, text);
        Self { client, uri }
    }

    fn wait_for_errors(&mut self, at_least: usize) {
        self.client.until(|client| {
            let errors = client.codes(&self.uri, ERROR);
            errors.is_some_and(|errors| errors.len() >= at_least)
        });
    }

    /// The hint on the check of `Probe`, once it is up to date.
    fn probe_verdict(&mut self) -> String {
        loop {
            let hints = self
                .client
                .ask("inlayHint", &self.uri, "#@ expect no (Probe");
            let hints = hints.to_string();
            if hints.contains("label") && !hints.contains("out of date") {
                return hints;
            }
        }
    }
}

/// The times of one row, in the order of the columns.
fn measure(model: &str) -> Vec<Duration> {
    // `Probe` copies a node, and the check says so. Typing `!` in its rule breaks the check, and
    // seeing that takes a fixed point of the whole model.
    let node = last_target(model);
    let text =
        format!("{model}\nProbe,  {node}\n#@ expect no (Probe & !{node}) | (!Probe & {node})\n");
    let start = Instant::now();
    let mut editor = Editor::open(&text);
    editor.wait_for_errors(0);
    let mut times = vec![start.elapsed()];

    let after_blanks = editor.client.find(&editor.uri, "Probe,  ").end();
    let sign = Span::new(after_blanks - 1, after_blanks);
    times.push(time_keystroke(&mut editor, sign, Awaited::Lints));
    times.push(time_keystroke(&mut editor, sign, Awaited::Verdict));

    soak::settled_state(&mut editor.client, &editor.uri);
    let rules = rule_starts(&text);
    for feature in FEATURES {
        times.push(time_request(&mut editor, feature, &rules));
    }
    times
}

fn is_rule(line: &str) -> bool {
    line.contains(',') && !line.starts_with('#')
}

fn last_target(model: &str) -> &str {
    let rule = model.lines().rfind(|line| is_rule(line)).unwrap();
    rule.split(',').next().unwrap()
}

fn rule_starts(text: &str) -> Vec<usize> {
    let mut starts = Vec::new();
    for line in bnet_model::text::lines(text) {
        if is_rule(line.of(text)) {
            starts.push(line.start());
        }
    }
    // The first is the header.
    starts.remove(0);
    starts
}

#[derive(Clone, Copy, PartialEq)]
enum Awaited {
    Lints,
    Verdict,
}

/// The time from typing `!` at `sign` until the diagnostics arrive.
fn time_keystroke(editor: &mut Editor, sign: Span, awaited: Awaited) -> Duration {
    let mut times = Vec::new();
    for _ in 0..REPEATS {
        editor.client.edit(&editor.uri, sign, "!");
        // A model without fixed points never fails the check, so only its lints can be timed.
        let can_fail = editor.probe_verdict().contains("fails");
        editor.client.edit(&editor.uri, sign, " ");
        editor.probe_verdict();

        editor.client.edit(&editor.uri, sign, "!");
        let start = Instant::now();
        if awaited == Awaited::Verdict && can_fail {
            editor.wait_for_errors(1);
        } else {
            editor.wait_for_errors(0);
        }
        times.push(start.elapsed());
    }
    median(times)
}

/// Each repeat asks about another rule, so that none is answered from a cache.
fn time_request(editor: &mut Editor, feature: &str, rule_starts: &[usize]) -> Duration {
    let method = format!("textDocument/{feature}");
    let mut times = Vec::new();
    for repeat in 0..REPEATS {
        let rule_start = rule_starts[repeat * rule_starts.len() / REPEATS];
        let params = editor.client.about(&editor.uri, Span::at(rule_start));
        let start = Instant::now();
        editor.client.request(&method, params);
        times.push(start.elapsed());
    }
    median(times)
}

fn median(mut times: Vec<Duration>) -> Duration {
    times.sort();
    times[times.len() / 2]
}

struct Usage {
    resident_megabytes: u64,
    cpu_ticks: u64,
}

fn usage(editor: &Editor) -> Usage {
    // These are fields 14, 15 and 24 in `man proc_pid_stat`, which counts from 1.
    const USER_TICKS: usize = 13;
    const SYSTEM_TICKS: usize = 14;
    const RESIDENT_PAGES: usize = 23;
    const PAGE_BYTES: u64 = 4096;
    let path = format!("/proc/{}/stat", editor.client.server.id());
    let stat = std::fs::read_to_string(path).unwrap();
    let fields: Vec<&str> = stat.split(' ').collect();
    let number = |index: usize| fields[index].parse::<u64>().unwrap();
    Usage {
        resident_megabytes: number(RESIDENT_PAGES) * PAGE_BYTES / 1_000_000,
        cpu_ticks: number(USER_TICKS) + number(SYSTEM_TICKS),
    }
}

fn long_soak() {
    let text = soak::model(2000) + "#@ expect no n7\n#@ expect some n9\n";
    let mut editor = Editor::open(&text);
    let mut rng = fastrand::Rng::with_seed(2);
    for round in 1..=10 {
        soak::storm(&mut editor.client, &editor.uri, 1000, &mut rng);
        let megabytes = usage(&editor).resident_megabytes;
        println!("{} edits: {megabytes} MB", 1000 * round);
    }
    let state = soak::settled_state(&mut editor.client, &editor.uri);

    // The slow stages get time to end before the idle time is measured.
    std::thread::sleep(Duration::from_secs(5));
    let ticks_before = usage(&editor).cpu_ticks;
    std::thread::sleep(Duration::from_secs(5));
    let idle_ticks = usage(&editor).cpu_ticks - ticks_before;
    println!("CPU ticks in 5 idle seconds: {idle_ticks}");

    let mut fresh = Editor::open(&text);
    let fresh_state = soak::settled_state(&mut fresh.client, &fresh.uri);
    assert!(
        state == fresh_state,
        "the end state differs from a fresh open"
    );
    println!("The end state equals a fresh open.");
}
