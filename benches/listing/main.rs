//! Listing up to 1000 fixed points or minimal trap spaces: our small solver against CaDiCaL.
//!
//! `cargo bench --bench listing` compares them on random networks, and
//! `cargo bench --bench listing -- FOLDER` on the `.bnet` files of a folder. Times are user CPU
//! time, which is read from `/proc`, so this needs Linux.

use std::fs;
use std::path::Path;
use std::thread;
use std::time::Duration;

use bnet_engine::budget::Budget;
use bnet_engine::dynamics::comparison::{Listing, Method, list};
use bnet_engine::influence::Family;
use bnet_engine::network::Network;
use bnet_engine::network::testing::tangled_network;
use bnet_model::project::testing::project;
use fastrand::Rng;

/// For each in-degree, sizes up to about the largest that either solver can handle. The two-way
/// networks are those of `bnet generate network`. In the one-way ones, all regulators are random.
const TWO_WAY_SIZES: [(usize, &[usize]); 4] = [
    (2, &[1000, 10_000]),
    (3, &[1000, 3000]),
    (4, &[100, 160]),
    (5, &[50, 70]),
];
const ONE_WAY_SIZES: [(usize, &[usize]); 4] =
    [(2, &[10_000]), (3, &[300, 600]), (4, &[100]), (5, &[60])];
const SEEDS: [u64; 2] = [1, 2];
const LIMIT: usize = 1000;
/// The CPU seconds that a method gets for one network.
const MAX_SECONDS: f64 = 3.0;
const METHODS: [Method; 3] = [Method::SMALL_SOLVER, Method::Cadical, Method::DEFAULT];

fn main() {
    println!("CPU seconds, and in brackets the networks that had no answer in {MAX_SECONDS} s\n");
    println!("| Networks | Listing | Small solver | CaDiCaL | Both |");
    println!("| --- | --- | --- | --- | --- |");
    if let Some(folder) = std::env::args()
        .skip(1)
        .find(|argument| !argument.starts_with('-'))
    {
        let models = read_models(Path::new(&folder));
        compare(&format!("{} models", models.len()), &models);
        return;
    }
    for (in_degree, sizes) in TWO_WAY_SIZES {
        for &size in sizes {
            let family = Family {
                size,
                in_degree,
                bias: 0.5,
            };
            let networks = SEEDS.map(|seed| family.generate(seed).expect("a valid family"));
            compare(
                &format!("two-way, in-degree {in_degree}, {size} nodes"),
                &networks,
            );
        }
    }
    for (in_degree, sizes) in ONE_WAY_SIZES {
        for &size in sizes {
            let networks =
                SEEDS.map(|seed| tangled_network(&mut Rng::with_seed(seed), size, in_degree));
            compare(
                &format!("one-way, in-degree {in_degree}, {size} nodes"),
                &networks,
            );
        }
    }
}

fn read_models(folder: &Path) -> Vec<Network> {
    let mut networks = Vec::new();
    for entry in fs::read_dir(folder).expect("a folder of models") {
        let path = entry.expect("a readable folder").path();
        if path
            .extension()
            .is_some_and(|extension| extension == "bnet")
        {
            let text = fs::read_to_string(path).expect("a readable model");
            networks.push(Network::clone(&project(&text).network));
        }
    }
    networks
}

/// Prints a row for each listing. Stops if two methods disagree on a number of results.
fn compare(title: &str, networks: &[Network]) {
    for listing in [Listing::FixedPoints, Listing::TrapSpaces] {
        let mut row = format!("| {title} | {listing:?} |");
        let mut known_counts = vec![None; networks.len()];
        for method in METHODS {
            let start = cpu_seconds();
            let mut unanswered = 0;
            for (network, known_count) in networks.iter().zip(&mut known_counts) {
                match count_results(network, listing, method) {
                    Some(count) => assert_eq!(*known_count.get_or_insert(count), count),
                    None => unanswered += 1,
                }
            }
            row += &format!(" {:.2} ({unanswered}) |", cpu_seconds() - start);
        }
        println!("{row}");
    }
}

/// The number of results, or `None` if the CPU time ran out.
fn count_results(network: &Network, listing: Listing, method: Method) -> Option<usize> {
    let budget = Budget::unlimited();
    let deadline = cpu_seconds() + MAX_SECONDS;
    thread::scope(|scope| {
        let timer = scope.spawn(|| {
            while !budget.is_cancelled() && cpu_seconds() < deadline {
                thread::park_timeout(Duration::from_millis(50));
            }
            budget.cancel();
        });
        let results = list(network, listing, method, LIMIT, &budget);
        budget.cancel();
        timer.thread().unpark();
        Some(results.ok()?.len())
    })
}

/// The user CPU time of this process.
fn cpu_seconds() -> f64 {
    const TICKS_PER_SECOND: f64 = 100.0;
    let status = fs::read_to_string("/proc/self/stat").expect("Linux");
    // The time is the twelfth field after the program's name, which stands in brackets.
    let (_, fields) = status.rsplit_once(')').expect("the program's name");
    let ticks = fields.split_whitespace().nth(11).expect("the user time");
    ticks.parse::<f64>().expect("a number") / TICKS_PER_SECOND
}
