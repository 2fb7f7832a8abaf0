//! Times `bnet calibrate` on toy problems: `cargo bench --bench calibration`.
//!
//! It prints the first table of `docs/calibration-paper.md`, with the time to prove noisy fits, and
//! then the time to calibrate one node of a large model.

use std::path::Path;
use std::process::Command;
use std::time::Instant;

use serde_json::Value;

/// Nodes, regulators of each, and conditions.
const SHAPES: [[usize; 3]; 6] = [
    [10, 2, 5],
    [15, 2, 5],
    [15, 2, 10],
    [15, 3, 5],
    [15, 3, 10],
    [30, 3, 5],
];
const PUBLISHED: &str = "--start free --weights levels --stimuli clamp";
const REPEATS: usize = 5;

/// The nodes of the models in which one node is calibrated.
const SIZES: [usize; 3] = [100, 1000, 10_000];

fn main() {
    time_toys();
    time_one_node();
}

fn time_one_node() {
    println!(
        "\n| Nodes | `--node n50`: ms | With a check on the last node: ms |\n| --- | --- | --- |"
    );
    for size in SIZES {
        let folder = tempfile::tempdir().expect("a temporary folder");
        write_cascade(folder.path(), size);
        let [alone, checked] = ["--ignore-checks", ""].map(|flag| {
            let command = format!("calibrate model.bnet --data data.csv --node n50 {flag}");
            let (answer, time) = timed(folder.path(), &command);
            assert_eq!(answer["optimal"], true);
            time
        });
        println!("| {size} | {alone:.0} | {checked:.0} |");
    }
}

/// A cascade from 8 inputs, in which each node reads three of the 20 before it and every 50th
/// sustains itself. Four time courses measure `n50`.
fn write_cascade(folder: &Path, size: usize) {
    let mut rng = fastrand::Rng::with_seed(1);
    let mut model = String::from("targets, factors\n");
    for node in 0..size {
        if node < 8 {
            model += &format!("n{node}, n{node}\n");
            continue;
        }
        let sources = rng.choose_multiple(node.saturating_sub(20)..node, 3);
        let negation = if rng.bool() { "!" } else { "" };
        let third = if node % 50 == 0 { node } else { sources[2] };
        model += &format!(
            "n{node}, {negation}n{} & n{} | n{third}\n",
            sources[0], sources[1]
        );
    }
    model += &format!("#@ expect some n{} | !n0\n", size - 1);
    let mut table = String::from("TR:n0,TR:n1,DA:ALL,DV:n50\n");
    for (first, second) in [(0, 0), (1, 0), (0, 1), (1, 1)] {
        for time in 0..4 {
            table += &format!("{first},{second},{time},{first}\n");
        }
    }
    std::fs::write(folder.join("model.bnet"), model).expect("a file");
    std::fs::write(folder.join("data.csv"), table).expect("a file");
}

fn time_toys() {
    println!(
        "| Toy | ms for 1000 | ms for 5000 | Networks found | True network is optimal | Noisy: ms, signs | ms, no signs |"
    );
    println!("| --- | --- | --- | --- | --- | --- | --- |");
    for [nodes, regulators, conditions] in SHAPES {
        let generate = format!(
            "generate problem -o . --nodes {nodes} --regulators {regulators} --conditions {conditions}"
        );
        let calibrate = format!("calibrate network.sif --data data.csv {PUBLISHED}");
        let [clean, noisy] = [(); 2].map(|()| tempfile::tempdir().expect("a temporary folder"));
        let folder = clean.path();
        run(folder, &generate);
        let [(_, thousand), (listed, five_thousand)] = [1000, 5000].map(|count| {
            timed(
                folder,
                &format!("{calibrate} --ignore-signs --solutions {count}"),
            )
        });
        let truth = run(
            folder,
            &format!("calibrate truth.bnet --all --data data.csv {PUBLISHED}"),
        );
        let found = format!(
            "{}{}",
            listed["networks"].as_array().map_or(0, Vec::len),
            if listed["complete"] == true {
                " (all)"
            } else {
                ""
            }
        );
        let is_optimal = if truth["cost_before"] == listed["cost"] {
            "yes"
        } else {
            "no"
        };
        let folder = noisy.path();
        run(folder, &format!("{generate} --noise 0.05 --hidden 0.3"));
        let [signed, free] = ["", "--ignore-signs"].map(|flag| {
            match timed(folder, &format!("{calibrate} {flag} --timeout 10")) {
                (answer, time) if answer["optimal"] == true => format!("{time:.0}"),
                _ => "not proven".to_owned(),
            }
        });
        println!(
            "| {nodes}, {regulators}, {conditions} | {thousand:.0} | {five_thousand:.0} | {found} | {is_optimal} | {signed} | {free} |"
        );
    }
}

fn output(folder: &Path, arguments: &str) -> Vec<u8> {
    let mut command = Command::new(env!("CARGO_BIN_EXE_bnet"));
    let output = command
        .args(arguments.split_whitespace())
        .arg("--json")
        .current_dir(folder)
        .output()
        .expect("bnet runs");
    assert!(
        output.status.success(),
        "{arguments}: {}",
        String::from_utf8_lossy(&output.stderr)
    );
    output.stdout
}

fn run(folder: &Path, arguments: &str) -> Value {
    serde_json::from_slice(&output(folder, arguments)).expect("JSON")
}

/// The answer, and the milliseconds of the quickest run. A slow command runs once.
fn timed(folder: &Path, arguments: &str) -> (Value, f64) {
    let (mut answer, mut least) = (Vec::new(), f64::INFINITY);
    for _ in 0..REPEATS {
        let began = Instant::now();
        answer = output(folder, arguments);
        least = least.min(began.elapsed().as_secs_f64() * 1000.0);
        if least > 1000.0 {
            break;
        }
    }
    (serde_json::from_slice(&answer).expect("JSON"), least)
}
