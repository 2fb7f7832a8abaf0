//! The commands on entropies, rankings and driver sets.

mod common;

use common::Folder;
use serde_json::{Value, json};

const GATE: &str = "targets, factors\nOut, A & B\nA, In\nB, !Drug\n";
const SWITCH: &str = "targets, factors\nA, !B\nB, !A\nC, A & In\n#@ fixed on: C=1\n";

fn sizes(answer: &Value) -> Vec<usize> {
    answer["sets"]
        .as_array()
        .unwrap()
        .iter()
        .map(|set| set["pins"].as_object().unwrap().len())
        .collect()
}

#[test]
fn entropy_follows_pins_initial_probabilities_and_settings() {
    let folder = Folder::with(&format!("{GATE}#@ set steps=1\n#@ pin Drug=1\n"));
    let out =
        |flags: &str| folder.json(&format!("entropy model.bnet {flags}"))["nodes"]["Out"].clone();
    assert_eq!(
        (
            &out("")["probability"],
            &out("")["forced"],
            &out("")["round"]
        ),
        (&json!(0.25), &json!(0), &json!(2))
    );
    assert_eq!(out("--steps 2")["probability"], 0.0);
    assert_eq!(
        out("--steps 2 --pin Drug=0 --initial In=0.75")["probability"],
        0.75
    );
    assert_eq!(out("--update block:B/Out")["probability"], 0.0);
    assert_eq!(
        folder.json("entropy model.bnet")["trajectory"]
            .as_array()
            .unwrap()
            .len(),
        2
    );
}

#[test]
fn a_seed_fixes_a_random_scheme() {
    let folder = Folder::with("");
    let run = |seed| {
        folder.json(&format!(
            "entropy $EXAMPLES/yeast.bnet --update random-order --compare --seed {seed}"
        ))
    };
    assert!(run(1) == run(1) && run(1)["entropy"] != run(2)["entropy"]);
}

#[test]
fn comparing_shows_where_the_estimate_is_wrong() {
    let answer =
        Folder::with("A, In\nB, !In\nC, A & B\n").json("entropy model.bnet --compare --runs 2000");
    assert_eq!(
        (
            &answer["nodes"]["C"]["probability"],
            &answer["nodes"]["C"]["simulated"]
        ),
        (&json!(0.25), &json!(0.0))
    );
    assert!((answer["errors"][10].as_f64().unwrap() - 0.25 * 0.25 / 4.0).abs() < 0.001);
    assert!((answer["baselines"][10].as_f64().unwrap() - 3.0 * 0.25 / 4.0).abs() < 0.001);
}

#[test]
fn the_estimate_comes_with_simulated_runs_unasked() {
    let folder = Folder::with("A, In\nB, !In\nC, A & B\nD, 1\n");
    let csv = folder.run("entropy model.bnet --csv").stdout;
    let lines: Vec<&str> = csv.lines().collect();
    assert_eq!(lines[0], "node,estimate,entropy,simulated,forced");
    assert!(
        lines[3].starts_with("C,0.25,0.81") && lines[3].ends_with(",0,"),
        "{csv}"
    );
    assert_eq!(lines[4], "D,1,0,1,1");
}

#[test]
fn a_probability_that_only_rounds_to_one_is_not_shown_as_one() {
    let folder = Folder::with("A, A | B\nB, A | B\n");
    let text = folder.run("entropy model.bnet").stdout;
    assert!(
        text.contains(">0.9999") && text.contains("0 of 2 nodes forced"),
        "{text}"
    );
    assert_eq!(
        sizes(&folder.json("drivers model.bnet --method greedy")),
        [1]
    );
}

#[test]
fn the_published_models_have_their_known_minima() {
    let folder = Folder::with("");
    for (model, count, forcing, synchronous) in [("drosophila", 10, 37, 34), ("yeast", 11, 65, 55)]
    {
        for (guarantee, total) in [("any", forcing), ("sync", synchronous)] {
            let answer = folder.json(&format!(
                "drivers $EXAMPLES/{model}.bnet --guarantee {guarantee}"
            ));
            assert_eq!(
                (sizes(&answer).len(), sizes(&answer).iter().sum::<usize>()),
                (count, total)
            );
            assert!(
                answer["complete"] == true
                    && answer["sets"]
                        .as_array()
                        .unwrap()
                        .iter()
                        .all(|set| set["minimum"] == true)
            );
        }
    }
    let greedy = folder.json("drivers $EXAMPLES/drosophila.bnet --method greedy");
    assert_eq!(
        greedy["sets"][0]["pins"],
        json!({"SLP": 0, "nWG": 1, "nHH": 1})
    );
}

#[test]
fn a_phenotype_is_forced_from_upstream_if_it_can_be() {
    let folder = Folder::with(GATE);
    let pins = |flags: &str| -> Vec<Value> {
        let answer = folder.json(&format!("drivers model.bnet --solutions 9 {flags}"));
        answer["sets"]
            .as_array()
            .unwrap()
            .iter()
            .map(|set| set["pins"].clone())
            .collect()
    };
    assert_eq!(
        pins("--to Out=0"),
        [
            json!({"A": 0}),
            json!({"B": 0}),
            json!({"In": 0}),
            json!({"Drug": 1})
        ]
    );
    assert_eq!(
        pins("--to Out=1 --except A,B"),
        [json!({"In": 1, "Drug": 0})]
    );
    assert_eq!(pins("--to Out=1 --among A,Out"), [json!({"Out": 1})]);
    assert_eq!(pins("--to Out=1 --among In --pin B=1"), [json!({"In": 1})]);
}

#[test]
fn a_set_explains_itself() {
    let folder = Folder::with(SWITCH);
    let set = &folder.json("drivers model.bnet --to on --except A --pin In=0")["sets"][0];
    assert_eq!(
        (&set["pins"], &set["set_aside"]),
        (&json!({"B": 0, "In": 1}), &json!({"In": 0}))
    );
    assert_eq!(
        set["rounds"][1],
        json!([{"node": "C", "value": 1, "because": {"A": 1, "In": 1}}])
    );
    assert_eq!(set["stays"], true);
    let text = folder
        .run("drivers model.bnet --to A=1,B=1,C=0,In=0")
        .stdout;
    assert!(text.contains("fixed only under the pins"), "{text}");
}

#[test]
fn when_no_set_has_the_guarantee_the_reason_is_given() {
    let folder = Folder::with("A, In\nB, !In\nC, !C\n");
    for (flags, reason) in [
        ("--to A=1,C=1 --among In", "can force C=1"),
        ("--to A=1,B=1 --among In", "both 0 and 1"),
        ("--to C=1 --except C --guarantee sync", "attractor misses"),
        ("--to A=1 --method greedy", "needs a fixed point"),
        ("", "no fixed point"),
    ] {
        let run = folder.run(&format!("drivers model.bnet {flags}"));
        assert!(
            run.status == 1 && run.stderr.contains(reason),
            "{flags}: {}",
            run.stderr
        );
    }
}

#[test]
fn out_of_time_gives_a_working_set_that_is_not_called_minimum() {
    let set = &Folder::with(SWITCH).json("drivers model.bnet --to A=1,B=0 --timeout 0")["sets"][0];
    assert_eq!(
        (&set["minimum"], &set["out_of_time"]),
        (&json!(false), &json!(true))
    );
    assert_eq!(set["state"], json!({"A": 1, "B": 0}));
}

#[test]
fn rankings_respect_values_sizes_and_readouts() {
    let folder = Folder::with(GATE);
    let knock_outs = folder
        .json("rank model.bnet --value 0 --readout Out=1 --method mean-field --plot rank.svg");
    assert_eq!(
        (&knock_outs["tried"], &knock_outs["sets"][0]["pins"]),
        (&json!(4), &json!({"Drug": 0}))
    );
    assert_eq!(
        (
            &knock_outs["sets"][0]["effect"],
            &knock_outs["sets"][3]["effect"]
        ),
        (&json!(0.25), &json!(-0.25))
    );
    assert!(folder.read("rank.svg").contains("Drug=0"));
    let pairs = folder.json("rank model.bnet --size 2 --among In,Drug --limit 1");
    assert_eq!((&pairs["tried"], sizes(&pairs)), (&json!(8), vec![2]));
    assert!(pairs["sets"][0]["entropy"].as_f64().unwrap() < 1e-12);
}

#[test]
fn a_generated_model_reads_back_as_the_same_network() {
    let folder = Folder::with("");
    assert_eq!(
        folder
            .run("generate network --size 30 --in-degree 4 --bias 0.3 --seed 5 -o model.bnet")
            .status,
        0
    );
    let network = bnet_engine::influence::Family {
        size: 30,
        in_degree: 4,
        bias: 0.3,
    }
    .generate(5)
    .unwrap();
    let settings = bnet_engine::influence::MeanField::default();
    let direct = settings
        .estimate(&network, &Default::default(), &Default::default())
        .unwrap()
        .entropy();
    assert!(
        (folder.json("entropy model.bnet")["entropy"]
            .as_f64()
            .unwrap()
            - direct)
            .abs()
            < 1e-12
    );
}

#[test]
fn wrong_flags_are_named() {
    let folder = Folder::with(SWITCH);
    for (arguments, complaint) in [
        ("entropy model.bnet --initial A=1.5", "from 0 to 1"),
        ("entropy model.bnet --initial A=NaN", "from 0 to 1"),
        ("entropy model.bnet --update block:A/Z", "`Z`"),
        ("drivers model.bnet --to off", "`on`"),
        ("drivers model.bnet --among a", "Did you mean `A`?"),
        (
            "drivers model.bnet --method greedy --solutions 2",
            "--method exact",
        ),
        ("rank model.bnet --size 4", "--size"),
        ("generate network --size 5", "even number"),
    ] {
        let run = folder.run(arguments);
        assert!(
            run.status == 2 && run.stderr.contains(complaint),
            "{arguments}: {}",
            run.stderr
        );
    }
}

#[test]
fn a_refusal_claims_no_more_than_was_searched() {
    let folder = Folder::with("targets, factors\nA, A\nB, A\nC, !B\n#@ pin B=1\n");
    assert!(
        folder
            .run("drivers model.bnet --to C=1 --among B")
            .stderr
            .contains("pins in force (B=1)")
    );
    assert_eq!(
        folder
            .run("drivers model.bnet --method greedy --guarantee sync")
            .status,
        2
    );
}

/// Ten nodes that hold their value until `D` switches them on: 1,025 fixed points.
fn latches() -> String {
    let mut model = "D, D\n".to_owned();
    for index in 0..10 {
        model += &format!("A{index}, A{index} | D\n");
    }
    model
}

#[test]
fn the_search_goes_past_the_limit_until_a_fixed_point_has_a_set() {
    let folder = Folder::with(&latches());
    for guarantee in ["any", "sync"] {
        let answer = folder.json(&format!(
            "drivers model.bnet --among D --guarantee {guarantee}"
        ));
        assert_eq!(answer["sets"][0]["pins"], json!({"D": 1}));
        assert_eq!(answer["complete"], false);
    }
}

#[test]
fn a_refusal_covers_every_fixed_point_and_names_its_guarantee() {
    let run = Folder::with(&latches()).run("drivers model.bnet --except D --limit 1");
    assert_eq!(run.status, 1);
    assert_eq!(
        run.stderr.trim_start_matches("error: "),
        "No driver set exists for any of the fixed points. For the first, no allowed pins can \
         force D=0, and whatever the allowed pins, some asynchronous attractor misses the target.\n"
    );
}

#[test]
fn giving_up_on_the_fixed_points_leaves_the_answer_unknown() {
    // Each failure rules out only one of the 1,024 choices of pins.
    let model = latches().replace("D, D", "D, E\nE, D");
    let run =
        Folder::with(&model).run("drivers model.bnet --except D,E --limit 1 --guarantee sync");
    assert_eq!(run.status, 3);
    assert_eq!(
        run.stderr.trim_start_matches("error: "),
        "Driver set unknown: none of the 1001 fixed points tried has one, and others remain. \
         Raise --limit to try more.\n"
    );
}
