use super::testing::project;
use super::*;
use crate::text::testing::lines_and_codes;
use crate::text::{Edit, apply_edits};

fn findings(example: &str) -> Vec<(usize, &'static str)> {
    let project = project(example);
    lines_and_codes(&project.source, &project.diagnostics)
}

fn edited(example: &str, edit: impl Fn(&Project) -> Vec<Edit>) -> String {
    let project = project(example);
    apply_edits(&project.source.text, &edit(&project))
}

#[test]
fn rules_edges_and_networks_make_nodes() {
    let project = project(
        "targets, factors\nB, !A & B\n#@ C -| B\n#@ network \"n.sif\"\nC, C\n--- n.sif\nB 1 IL-2\n",
    );
    let network = &project.network;
    let mut edges = Vec::new();
    for edge in project.edges() {
        let (source, target) = (network.name(edge.source), network.name(edge.target));
        edges.push(format!("{source} {} {target}", edge.sign.arrow()));
    }
    assert_eq!(edges, ["A -| B", "B -> B", "C -| B", "C -> C", "B -> IL_2"]);

    let name = |node| network.name(node);
    assert_eq!(
        Vec::from_iter(network.nodes().map(name)),
        ["B", "C", "A", "IL_2"]
    );
    let inputs = network.nodes().filter(|&node| project.is_input(node));
    assert_eq!(Vec::from_iter(inputs.map(name)), ["C", "A"]);
    assert_eq!(Vec::from_iter(project.uncalibrated().map(name)), ["IL_2"]);
}

#[test]
fn one_mistake_causes_no_error_on_other_lines() {
    assert_eq!(
        findings("targets, factors\n#@ A -> B C\n#@ pin B=1\n"),
        [(2, "bad-directive")]
    );
    assert_eq!(
        findings("targets, factors\nB, (A &\n#@ pin A=1\n"),
        [(2, "syntax-error")]
    );
    assert_eq!(
        findings("My model\ntargets, factors\nB, A\n"),
        [(1, "syntax-error")]
    );
    assert_eq!(
        findings("targets, factors\n#@ network \"gone.sif\"\n#@ pin A=1\n"),
        [(2, "unreadable-file")]
    );
    assert_eq!(
        findings("targets, factors\nB, A, 0.5\nB, 1, 0.5\n"),
        [(2, "probabilistic-rule"), (3, "probabilistic-rule")]
    );
}

#[test]
fn a_late_header_is_an_error_whose_removal_makes_no_directive() {
    assert_eq!(
        findings("A, B && C\ntargets, factors\n"),
        [(1, "foreign-syntax"), (2, "bad-header")]
    );
    let text = edited(
        "targets, factors\nA, B\ntargets, factors #@ pin A=1\n",
        |project| project.diagnostics[0].fixes[0].edits.clone(),
    );
    assert!(project(&text).pins.is_empty() && text.contains("pin A=1"));
}

#[test]
fn a_directive_with_an_error_is_skipped_whole() {
    let project = project(
        "targets, factors\n\
         B, A\n\
         #@ pin A=1\n\
         #@ pin B=1, A=0\n\
         #@ fixed x: B=1\n\
         #@ fixed x: B=0\n\
         #@ expect no Q\n",
    );
    assert_eq!(project.network.describe(&project.pins), "A=1");
    let checked_lines: Vec<usize> = project.checks.iter().map(|check| check.line).collect();
    assert_eq!(checked_lines, [4]);
    assert!(project.rules_are_sound && project.has_errors());
}

#[test]
fn a_rename_that_could_change_the_meaning_is_not_safe() {
    let is_safe =
        |rules: &str| project(&format!("targets, factors\n{rules}")).diagnostics[0].fixes[0].safe;
    for rules in ["IL-2, A", "A, 53BP1"] {
        assert!(is_safe(rules), "{rules}");
    }
    for rules in [
        "C, (1-B)",
        "True, A\nB, True",
        "IL-2, IL_2",
        "IL-2, IL.2",
        "A, B\nC, A-B",
    ] {
        assert!(!is_safe(rules), "{rules}");
    }
}

#[test]
fn rules_are_written_in_the_file_s_own_manner() {
    let write = |project: &Project| {
        project.write_rules(project.network.nodes().map(|node| (node, "!A".to_owned())))
    };
    assert_eq!(
        edited("targets, factors\r\nB,  A # why", write),
        "targets, factors\r\nB,  !A # why\r\nA, !A\r\n"
    );
    assert_eq!(
        edited("#@ A -> A\n", write),
        "#@ A -> A\ntargets, factors\nA, !A\n"
    );
}

#[test]
fn settings_are_replaced_or_added() {
    let write = |project: &Project| {
        vec![
            project.write_setting("steps", "3"),
            project.write_setting("cell-line", "a, b"),
        ]
    };
    let text = edited("#@ set steps=9, seed=2 # why\n", write);
    assert_eq!(
        text,
        "#@ set steps=3, seed=2 # why\n#@ set cell-line=\"a, b\"\n"
    );
    assert_eq!(project(&text).settings.cell_line.as_deref(), Some("a, b"));
}

#[cfg(unix)]
#[test]
fn writing_keeps_links_and_permissions() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let folder = tempfile::tempdir().unwrap();
    let (file, link) = (folder.path().join("file"), folder.path().join("link"));
    std::fs::write(&file, "old").unwrap();
    std::fs::set_permissions(&file, PermissionsExt::from_mode(0o640)).unwrap();
    symlink(&file, &link).unwrap();
    write_atomically(&link, b"new").unwrap();
    assert_eq!(std::fs::read_to_string(&file).unwrap(), "new");
    assert_eq!(file.metadata().unwrap().permissions().mode() & 0o777, 0o640);
    assert_eq!(std::fs::read_dir(folder.path()).unwrap().count(), 2);
}
