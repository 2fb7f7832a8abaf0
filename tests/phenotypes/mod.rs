//! `phenotypes` and `diff`, and the order and the levels in other listings, through the binary.

use std::fmt::Write;

use crate::common::{Folder, Run};

const MODELS: &str = "targets, factors
Dose_b1, Dose_b1
Dose_b2, Dose_b1 & Dose_b2
Noise, Noise
p53, Dose_b2 & !Mdm2
Mdm2, p53
Arrest_b1, Dose_b1
Arrest_b2, Arrest_b1 & p53
Spare, Noise
#@ outputs Arrest, p53
#@ condition high: Dose=2
#@ expect no p53 when Dose=1
--- new.bnet
targets, factors
Dose_b1, Dose_b1
Dose_b2, Dose_b2 & Dose_b1
Noise, Noise
p53, Dose_b1 & !Mdm2 & !Wip1
Mdm2, p53 | p53 & Noise
Wip1, Noise
Arrest_b1, Dose_b1
Arrest_b2, Arrest_b1 & p53
#@ outputs Arrest, p53
#@ condition high: Dose=2
#@ expect no p53  when Dose=1
--- swap.bnet
targets, factors
A, B
B, A
#@ set update=synchronous
--- unread.bnet
targets, factors
X_b1, In
X_b2, In & X_b1
Y_b1, X_b1
Y_b2, X_b1 & Y_b1
--- rows.csv
name;Mdm2;Dose
=odd, name;0.0;2
;;1
--- typo.csv
Mdm3
0
--- cell.csv
Mdm2,Dose\r
\r
0,1\r
0,3\r
";

fn transcript(folder: &Folder, commands: &[&str]) -> String {
    let mut text = String::new();
    for command in commands {
        let Run {
            status,
            stdout,
            stderr,
        } = folder.run(command);
        writeln!(text, "$ bnet {command}\n{stderr}{stdout}status {status}\n").unwrap();
    }
    text
}

#[test]
fn tables() {
    insta::assert_snapshot!(transcript(
        &Folder::with(MODELS),
        &[
            "phenotypes model.bnet --mutant Mdm2=0",
            "phenotypes model.bnet --knock-outs --outputs p53",
            "phenotypes model.bnet --conditions rows.csv --pin Noise=0 --csv",
            "phenotypes model.bnet --pin Dose=2,Noise=0 --outputs p53,Arrest_b1 --json",
            "phenotypes swap.bnet",
            "phenotypes unread.bnet",
            "phenotypes model.bnet --conditions typo.csv",
            "phenotypes model.bnet --conditions cell.csv",
            "phenotypes model.bnet --mutant Mdm2=2",
            "phenotypes model.bnet --timeout 0",
        ]
    ));
}

#[test]
fn comparisons() {
    let folder = Folder::with(MODELS);
    let model = folder.read("model.bnet");
    folder.write(
        "pinned.bnet",
        model.replace("Dose=2", "Mdm2=0") + "#@ pin Dose=0\n",
    );
    folder.write("loose.bnet", "targets, factors\nA, B\nB, A\n");
    insta::assert_snapshot!(transcript(
        &folder,
        &[
            "diff model.bnet new.bnet",
            "diff model.bnet new.bnet --format markdown",
            "diff model.bnet new.bnet --pin Dose=1,Noise=0 --outputs p53 --json",
            "diff model.bnet new.bnet --pin Noise=0 --csv",
            "diff model.bnet model.bnet",
            "diff model.bnet pinned.bnet",
            "diff swap.bnet loose.bnet",
            "diff model.bnet new.bnet --outputs Wip1",
        ]
    ));
}

const RELAY: &str = "targets, factors
A, A
B, A & !B
C, B
#@ outputs C
#@ condition drug: A=0
#@ expect some C | !A
";

#[test]
fn an_output_that_cannot_be_compared_is_never_called_the_same() {
    let folder = Folder::with(RELAY);
    let renamed = RELAY.replace("C, B", "C, !B").replace('C', "D");
    folder.write("renamed.bnet", &renamed);
    folder.write("both.bnet", renamed.replace("A & !B", "A"));
    folder.write("more.bnet", format!("{RELAY}E, A\n#@ outputs E\n"));
    let levels = "targets, factors\nA, A\nL_b1, A\nL_b2, L_b1\n";
    folder.write("two.bnet", levels);
    folder.write("three.bnet", format!("{levels}L_b3, L_b2\n"));
    insta::assert_snapshot!(transcript(
        &folder,
        &[
            "diff model.bnet renamed.bnet",
            "diff model.bnet both.bnet",
            "diff model.bnet more.bnet --format markdown",
            "diff model.bnet more.bnet --json",
            "diff more.bnet model.bnet --csv",
            "diff more.bnet model.bnet --outputs C --csv",
            "diff three.bnet two.bnet --outputs L --csv",
        ]
    ));
}

#[test]
fn a_comparison_names_the_changed_lines_and_the_removed_checks() {
    let folder = Folder::with(RELAY);
    let with_lines = |name: &str, lines: &[&str]| {
        let text = format!(
            "targets, factors\nA, A\nB, A & !B\nC, B\n#@ {}\n",
            lines.join("\n#@ ")
        );
        folder.write(name, text);
    };
    with_lines("bare.bnet", &["outputs C"]);
    with_lines(
        "old.bnet",
        &[
            "outputs B, C",
            "rate C: up=2, down=3",
            "initial A=1, B=0.2",
            "initial calm: others=0",
            "score both: B + C",
            "set seed=1",
            "expect no C",
        ],
    );
    with_lines(
        "reworded.bnet",
        &[
            "set seed=1",
            "score both: C + B",
            "initial calm: others=0",
            "initial B=0.20, A=1, others=0.5",
            "rate C: down=3.0, up=2",
            "rate B: up=1",
            "outputs C, B",
            "expect  no C",
        ],
    );
    with_lines(
        "new.bnet",
        &[
            "outputs C",
            "pin A=0",
            "rate C: up=0.01, down=3",
            "initial A=1, B=0.3, others=0",
            "condition dose: A=1",
            "score both: B - C",
            "set seed=1, update=random-order",
            "expect no C when A=0",
        ],
    );
    insta::assert_snapshot!(transcript(
        &folder,
        &[
            "diff old.bnet new.bnet",
            "diff old.bnet reworded.bnet",
            "diff model.bnet bare.bnet --format markdown",
            "diff model.bnet bare.bnet --json",
        ]
    ));
}

#[test]
fn a_name_in_a_table_of_conditions_stands_for_one_set_of_pins() {
    let folder = Folder::with(RELAY);
    folder.write("wild.csv", "name,A\nwild type,1\n");
    folder.write("line.csv", "name,A\ndrug,1\n");
    folder.write("twice.csv", "name,A\ndose,1\ndose,0\n");
    folder.write("pins.csv", "name,A\nB=0,1\n");
    folder.write("repeats.csv", "name,A\nwild type,\ndrug,0\n,1\n,1\n");
    insta::assert_snapshot!(transcript(
        &folder,
        &[
            "phenotypes model.bnet --conditions wild.csv",
            "phenotypes model.bnet --conditions line.csv",
            "diff model.bnet model.bnet --conditions twice.csv",
            "phenotypes model.bnet --conditions pins.csv --knock-outs",
            "phenotypes model.bnet --conditions repeats.csv --csv",
        ]
    ));
}

#[test]
fn listings_have_inputs_and_outputs_first_and_name_levels() {
    insta::assert_snapshot!(transcript(
        &Folder::with(MODELS),
        &[
            "fixed-points new.bnet --pin Dose=1,Mdm2=0",
            "fixed-points model.bnet --outputs Spare --csv",
            "trap-spaces model.bnet --pin Dose=2",
            "attractors unread.bnet --outputs Y",
            "reach model.bnet --initial Dose=2 --others 0 --to Arrest=2",
        ]
    ));
}

#[test]
fn driver_sets_and_scores_come_as_csv() {
    let folder = Folder::with(MODELS);
    folder.write(
        "relay.bnet",
        "targets, factors\n#@ A -> Out\n#@ B -> Out\n#@ data \"fit.csv\"\n",
    );
    let header = "TR:A,TR:B,DA:ALL,DV:Out\n";
    folder.write(
        "fit.csv",
        format!("{header}0,0,0,0\n0,0,5,0\n1,1,0,0\n1,1,5,1\n"),
    );
    folder.write("test.csv", format!("{header}1,0,0,0\n1,0,5,1\n"));
    insta::assert_snapshot!(transcript(
        &folder,
        &[
            "drivers model.bnet --to Arrest=2 --except Arrest --pin Noise=0 --solutions 5 --csv",
            "predict relay.bnet --test test.csv --csv",
            "predict relay.bnet --cross-validate --folds 2 --start free --weights equal --csv",
            "suggest relay.bnet --csv",
        ]
    ));
}

/// Twelve inputs, and an output that reads them as `rule` does.
fn with_many_inputs(rule: &str) -> String {
    let mut text = "targets, factors\n".to_owned();
    for input in 0..12 {
        writeln!(text, "x{input}, x{input}").unwrap();
    }
    format!("{text}Both, x0 & x1\nOut, {rule}\n#@ outputs Out\n")
}

#[test]
fn past_1024_combinations_a_table_asks_for_pins_and_a_comparison_searches() {
    let folder = Folder::with(&with_many_inputs("Both | x2"));
    folder.write("same.bnet", with_many_inputs("x0 & x1 | x2"));
    folder.write("other.bnet", with_many_inputs("Both | x2 & !(x7 & x11)"));
    insta::assert_snapshot!(transcript(
        &folder,
        &[
            "phenotypes model.bnet",
            "phenotypes model.bnet --pin x10=0,x11=0",
            "diff model.bnet same.bnet",
            "diff model.bnet other.bnet",
            "diff model.bnet same.bnet --timeout 0",
        ]
    ));
}

#[test]
fn recording_keeps_the_text_and_adds_nothing_twice() {
    let text = "targets, factors\r\nI, I # the dose\r\nA, I & !A\r\n# The end.";
    let folder = Folder::with("");
    folder.write("model.bnet", text);
    folder.json("phenotypes model.bnet --record --mutant I=1");
    let recorded = folder.read("model.bnet");
    let checks = "#@ expect phenotypes (A=0) when I=0\r\n#@ expect phenotypes (A=~) when I=1\r\n";
    assert_eq!(recorded, format!("{text}\r\n{checks}"));
    folder.json("phenotypes model.bnet --record");
    assert_eq!(folder.read("model.bnet"), recorded);

    let changed = recorded.replace("I & !A", "I");
    folder.write("model.bnet", &changed);
    let run = folder.run("phenotypes model.bnet --record");
    assert!(
        run.stdout.contains("The table contradicts line 6."),
        "{}",
        run.stdout
    );
    assert_eq!(folder.read("model.bnet"), changed);

    folder.run("convert model.bnet -o model.sbml");
    let foreign = folder.read("model.sbml");
    assert_eq!(folder.run("phenotypes model.sbml --record").status, 2);
    assert_eq!(folder.read("model.sbml"), foreign);
}

#[test]
fn the_heat_map_keeps_a_name_as_text_and_splits_a_cell_with_two_attractors() {
    let folder = Folder::with("targets, factors\nA, A | B\nB, A\n--- rows.csv\nname,A\n<b>&,0\n");
    folder.json("phenotypes model.bnet --outputs B --conditions rows.csv --plot map.svg");
    let svg = folder.read("map.svg");
    let document = roxmltree::Document::parse(&svg).unwrap();
    let mut texts = document.descendants().filter_map(|node| node.text());
    assert!(texts.any(|text| text.trim() == "<b>&"));
    let count = |colour| svg.matches(colour).count();
    // The legend has one square of each.
    assert_eq!([count("#DD8400"), count("#BEDCF4")], [2, 3]);
}

#[test]
fn the_number_of_threads_changes_nothing() {
    let folder = Folder::with("");
    let on = |threads| {
        let mut command =
            folder.command("phenotypes $EXAMPLES/drosophila.bnet --knock-outs --json");
        let run = Run::of(command.env("RAYON_NUM_THREADS", threads));
        assert_eq!(run.status, 0);
        run.stdout
    };
    assert_eq!(on("1"), on("5"));
}

#[cfg(unix)]
#[test]
fn git_can_use_it_as_its_difftool() {
    let linked = "targets, factors\nA, In\n#@ network \"prior.sif\"\n#@ condition off: Far=0\n";
    let folder = Folder::with("--- models/prior.sif\nIn 1 A\nFar 0 A\n");
    folder.write("models/cell.bnet", linked);
    folder.write_program(
        "tool",
        concat!("exec '", env!("CARGO_BIN_EXE_bnet"), "' \"$@\""),
    );
    let run = folder.shell(
        r#"export GIT_CONFIG_GLOBAL=/dev/null GIT_CONFIG_NOSYSTEM=1
        git init -q && git config user.name Test && git config user.email test@example.org
        git config difftool.bnet.cmd './tool diff "$LOCAL" "$REMOTE" --path "$MERGED" --outputs A'
        git add . && git commit -qm First
        printf 'targets, factors\nB, !B\n' > models/new.bnet
        sed 's/^A, In/A, In \& Far/' models/cell.bnet > edited && mv edited models/cell.bnet
        git add . && git commit -qm Second
        git difftool -y -t bnet HEAD~ HEAD -- '*.bnet' 2>&1
        rm models/prior.sif
        git difftool -y -t bnet HEAD HEAD~ -- '*.bnet' 2>&1"#,
    );
    insta::assert_snapshot!(run.stdout);
}

#[test]
fn a_constant_node_starts_at_its_value_as_in_boolnet() {
    let folder = Folder::with("targets, factors\nA, 1\nB, A & B | !A & !C\nC, C\n");
    let basins = &folder.json("attractors model.bnet")["basins"];
    let one_of_four = serde_json::json!({"share": 0.25, "states": "1"});
    assert_eq!(*basins, serde_json::Value::Array(vec![one_of_four; 4]));
}
