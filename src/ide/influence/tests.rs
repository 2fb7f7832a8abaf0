use super::*;
use crate::ide::task::{Cursor, InfluenceTask, Outcome, Task};
use bnet_engine::budget::Budget;
use bnet_model::project::testing::project;
use bnet_model::text::apply_edits;

const SWITCH: &str = "targets, factors\nA, !B\nB, !A\nC, A & In\nIn, In\n";

fn hints(model: &str) -> Vec<String> {
    probabilities(&project(model), &Budget::unlimited())
        .hints
        .into_iter()
        .map(|hint| hint.label)
        .collect()
}

fn hover(model: &str, name: &str) -> String {
    let (project, budget) = (project(model), Budget::unlimited());
    entropy(&project, &budget).hover.unwrap()(project.network.find(name).unwrap(), &budget).unwrap()
}

fn outcome(model: &str, line: usize, node: &str, title: &str) -> Outcome {
    let project = project(model);
    let offers = offers(&Cursor {
        project: &project,
        line,
        node: project.network.find(node),
        diagnostics: &[],
    });
    let offer = offers
        .iter()
        .find(|offer| offer.title.starts_with(title))
        .unwrap_or_else(|| panic!("{offers:?}"));
    let Task::Influence(task) = &offer.task else {
        panic!("{offer:?}")
    };
    task.run(&project, &Budget::unlimited())
}

/// What follows the rules of the switch after an action.
fn after(tail: &str, line: usize, node: &str, title: &str) -> String {
    let model = format!("{SWITCH}{tail}");
    let Outcome::Edits(choices) = outcome(&model, line, node, title) else {
        panic!("no edit")
    };
    apply_edits(&model, &choices[0].edits)
        .strip_prefix(SWITCH)
        .unwrap()
        .to_owned()
}

#[test]
fn hints_give_forced_values_or_the_simulated_long_run() {
    // The mean field makes this 0.25, since it takes A and B to be independent.
    assert_eq!(
        hints("A, In\nB, !In\nC, A & B\n")[2],
        "p <0.01 (async long run)"
    );
    assert_eq!(
        hints(&format!("{SWITCH}#@ pin A=0\n"))[..3],
        ["pinned to 0", "forced to 1", "forced to 0"]
    );
    assert_eq!(hints("A, 1\nB, A\n#@ set steps=1\n"), ["forced to 1"; 2]);
    assert_eq!(
        hints("A, A\nC, B\n#@ A -> B\n#@ initial others=1\n"),
        [
            "stays as it starts, p 1",
            "p >0.99 (async long run; B uncalibrated)"
        ]
    );
}

#[test]
fn hints_follow_the_start_and_the_rates() {
    // A wins the race with probability 9/10, where synchronous steps would oscillate.
    let hint = &hints("A, !B\nB, !A\n#@ initial others=0\n#@ rate A: up=9\n")[0];
    let probability: f64 = hint[2..6].parse().unwrap();
    assert!((probability - 0.9).abs() < 0.04, "{hint}");
}

#[test]
fn without_time_for_runs_only_forced_nodes_have_hints() {
    let spent = Budget::unlimited().within(std::time::Duration::ZERO);
    let hints = probabilities(&project("A, 1\nB, !B\n"), &spent).hints;
    assert!(matches!(&hints[..], [only] if only.label == "forced to 1"));
}

#[test]
fn a_hover_has_the_simulated_value_beside_the_estimate() {
    insta::assert_snapshot!(hover("A, In\nB, !In\nC, A & B\n", "C"), @r"
    At synchronous step 10: on in **0.00** of 1024 runs `▄▃▁▁▁▁▁▁▁▁▁`

    Mean-field estimate (IBMFA) for that step: probability 0.250, entropy 0.811 bits

    Estimated network entropy 0.953; with this node pinned to 0, 0.750; to 1, 0.750
    ");
}

#[test]
fn each_start_has_a_lens_with_its_fates() {
    let lines = "#@ outputs A, B\n#@ initial A=1, others=0\n#@ initial race: others=0\n";
    let lenses = fates(&project(&format!("{SWITCH}{lines}")), &Budget::unlimited()).lenses;
    assert_eq!((lenses[0].line, lenses[1].line), (6, 7));
    assert_eq!(lenses[0].title, "Fates: A 100% (async long run; 1024 runs)");
    assert!(lenses[1].title.ends_with("% (async long run; ±1.6%)"));
}

#[test]
fn a_lens_counts_fates_whose_names_are_too_long_for_it() {
    let mut model = "#@ initial In=1\n".to_owned();
    for index in 0..8 {
        model += &format!("Output{index}, In\n");
    }
    let lenses = fates(&project(&model), &Budget::unlimited()).lenses;
    assert!(
        lenses[0]
            .title
            .starts_with("Fates: 1 fate, the likeliest 100% (")
    );
}

#[test]
fn each_button_of_a_screen_pins_the_knock_out_of_its_row() {
    let model = "Up, Up\nDown, Down\nIdle, Idle\nX, Up & !Down\n";
    let Outcome::Page {
        markdown, buttons, ..
    } = outcome(model, 3, "X", "Screen knock-outs for X")
    else {
        panic!("no page")
    };
    let tables: Vec<&str> = markdown
        .split("\n\n")
        .filter(|block| block.starts_with('|'))
        .collect();
    let mut pinned = Vec::new();
    for button in buttons {
        let Task::Influence(InfluenceTask::Pin(node, false)) = button.task else {
            panic!("no knock-out")
        };
        let place = button.row.unwrap();
        // A table starts with its header and a rule.
        let row = tables[place.table].lines().nth(place.row + 2).unwrap();
        assert!(row.contains(&format!("| {node}=0 |")), "{row}");
        pinned.push((place.table, node));
    }
    assert_eq!(pinned, [(0, "Down".to_owned()), (1, "Up".to_owned())]);
}

#[test]
fn lenses_give_the_entropy_and_each_driver_set() {
    let checks = "#@ fixed on: C=1\n#@ fixed off: A=0 when In=0\n#@ fixed both: A=1, B=1\n#@ fixed any: A=1\n#@ pin In=0\n";
    let (project, budget) = (project(&format!("{SWITCH}{checks}")), Budget::unlimited());
    assert_eq!(
        entropy(&project, &budget).lenses[0].title,
        "Entropy 0.500 (estimate), 2 of 4 forced"
    );
    let lenses = drivers(&project, &budget).lenses;
    assert_eq!(
        lenses.iter().map(|lens| lens.line).collect::<Vec<_>>(),
        [5, 6, 7, 8]
    );
    assert!(
        lenses[0]
            .title
            .ends_with(", In=1, in place of In=0 (minimum)")
    );
    assert!(
        ["Driver set: A=0 (minimum)", "Driver set: B=1 (minimum)"].contains(&&*lenses[1].title)
    );
    assert_eq!(
        lenses[2].title,
        "No driver set: no fixed point has these values."
    );
    assert!(
        lenses[3]
            .title
            .ends_with(" (minimum; easiest of 2 fixed points)")
    );
}

#[test]
fn pinning_and_unpinning_keep_the_rest_of_the_text() {
    assert_eq!(after("# end", 1, "A", "Pin A to 1"), "# end\n#@ pin A=1\n");
    assert_eq!(
        after("#@ pin In = 1  # why\r\n", 1, "A", "Pin A to 0"),
        "#@ pin In = 1, A=0  # why\r\n"
    );
    assert_eq!(
        after("#@ pin A=0, In=1\n#@ pin A=0\n", 1, "A", "Pin A to 1"),
        "#@ pin A=1, In=1\n#@ pin A=1\n"
    );
    assert_eq!(
        after("#@ pin A=0, In=1\n#@ pin A=0 # why\n", 1, "A", "Unpin A"),
        "#@ pin In=1\n# why\n"
    );
    assert_eq!(after("#@ pin A=0\n#@ pin In=1\n", 5, "", "Unpin all"), "");
    assert_eq!(after("", 0, "", "Pin the most"), "#@ pin A=0\n");
}

#[test]
fn pinning_a_driver_set_adds_the_when_pins_and_replaces_opposing_ones() {
    let check = "#@ fixed on: C=1 when B=0\n";
    assert_eq!(
        after(
            &format!("{check}#@ pin A=0, In=0\n"),
            5,
            "",
            "Pin driver set"
        ),
        format!("{check}#@ pin In=1, B=0\n")
    );
    let pinned = format!("{SWITCH}{check}#@ pin In=1, B=0\n");
    assert!(matches!(
        outcome(&pinned, 5, "", "Pin driver set"),
        Outcome::Message(_)
    ));
    assert_eq!(
        after("", 0, "", "Pin driver set by greedy"),
        "#@ pin A=0, In=1\n"
    );
}

#[test]
fn alternative_driver_sets_are_offered_smallest_first() {
    let model = "A, !B\nB, !A\nIn, In\nM, In | M\n#@ fixed on: A=1, M=1\n";
    let Outcome::Edits(choices) = outcome(model, 4, "", "Pin driver set") else {
        panic!("no edit")
    };
    let mut titles: Vec<&str> = choices.iter().map(|choice| &*choice.title).collect();
    assert!(titles.pop().unwrap().ends_with(" (3 pins, minimum)"));
    titles.sort_unstable();
    assert_eq!(
        titles,
        ["A=1, In=1 (2 pins, minimum)", "B=0, In=1 (2 pins, minimum)"]
    );
}

#[test]
fn alternatives_lead_with_what_differs_and_name_the_when_pins() {
    let mut model = "#@ fixed on: Gate=1, Y=1 when Off=0\nOff, Off\nGate, !Off".to_owned();
    for index in 0..30 {
        model += &format!(" & In{index}");
    }
    model += "\nY, Z\nZ, Y\n";
    let Outcome::Edits(choices) = outcome(&model, 0, "", "Pin driver set") else {
        panic!("no edit")
    };
    let mut titles: Vec<&str> = choices.iter().map(|choice| &*choice.title).collect();
    titles.sort_unstable();
    let rest = "In0=1, In1=1, In2=1, In3=1 and 26 more when Off=0 (31 pins, minimum)";
    assert_eq!(titles, [format!("Y=1, {rest}"), format!("Z=1, {rest}")]);
    let lenses = drivers(&project(&model), &Budget::unlimited()).lenses;
    assert!(lenses[0].title.ends_with(" more when Off=0 (minimum)"));
}

#[test]
fn unpin_all_is_offered_wherever_a_pin_is() {
    let lines = "#@ fixed on: C=1\n#@ pin A=1\n";
    for (line, node) in [(0, ""), (3, "C"), (5, ""), (6, "")] {
        assert_eq!(after(lines, line, node, "Unpin all"), "#@ fixed on: C=1\n");
    }
}

#[test]
fn pages_list_rounds_and_rankings() {
    let model = "targets, factors\n_A_, _A_\nB, !_A_\n#@ fixed on: B=1\n";
    let markdown = |line, title| match outcome(model, line, "", title) {
        Outcome::Page { markdown, .. } => markdown,
        other => panic!("{other:?}"),
    };
    assert!(markdown(3, "Explain driver set").contains(r"| 1 | B=1 | \_A\_=0 | \_A\_ |"));
    assert!(markdown(0, "Show the most").contains("| B=1 | 0.500 |"));
}

/// The message of the first choice of "Pin driver set" on the model's first line.
fn pin_message(model: &str, budget: &Budget) -> String {
    let task = InfluenceTask::PinDrivers(Some("on".into()));
    let Outcome::Edits(choices) = task.run(&project(model), budget) else {
        panic!("no edit")
    };
    choices[0].message.clone().unwrap()
}

#[test]
fn a_minimum_over_a_cut_list_of_fixed_points_says_so() {
    let mut model = "#@ fixed on: A0=1\n".to_owned();
    for index in 0..8 {
        model += &format!("A{index}, A{index}\n");
    }
    let (budget, doubt) = (Budget::unlimited(), "that were not tried may need fewer");
    assert!(
        drivers(&project(&model), &budget).lenses[0]
            .title
            .contains(doubt)
    );
    assert!(pin_message(&model, &budget).contains(doubt));
    let Outcome::Page { markdown, .. } = outcome(&model, 0, "", "Explain driver set") else {
        panic!("no page")
    };
    assert!(markdown.contains(doubt));
}

#[test]
fn a_cut_list_of_alternatives_says_so() {
    // A pin on any one node of a ring drives the whole ring.
    let ring = |size: usize| {
        let mut model = "#@ fixed on: A0=1\n".to_owned();
        for index in 0..size {
            model += &format!("A{index}, A{}\n", (index + 1) % size);
        }
        model
    };
    let caveat = "(minimum). There may be other sets that are as small.";
    assert!(pin_message(&ring(10), &Budget::unlimited()).ends_with("(minimum)."));
    assert!(pin_message(&ring(11), &Budget::unlimited()).ends_with(caveat));

    // The least work that proves one set is too little to list the others.
    let mut messages = (0..)
        .map(|step| Budget::unlimited().with_work_limit(10 * step))
        .filter_map(|budget| {
            match InfluenceTask::PinDrivers(Some("on".into())).run(&project(&ring(10)), &budget) {
                Outcome::Edits(choices) => choices[0].message.clone(),
                _ => None,
            }
        });
    let first_proven = messages.find(|message| message.contains("(minimum)"));
    assert!(first_proven.unwrap().ends_with(caveat));
}
