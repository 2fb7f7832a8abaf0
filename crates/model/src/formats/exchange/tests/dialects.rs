//! CellNOpt's SIF, and BooleanNet as it is written.

use super::*;

#[test]
fn in_a_sif_with_any_gate_every_node_is_an_or() {
    let text = "A 1 and1\nB -1 and1\nand1 1 X\nA 1 Y\nB -1 Y\n";
    let expected = ["A, A", "B, B", "X, A & !B", "Y, A | !B"];
    assert_eq!(bnet_lines(Format::Sif, text), expected);
    assert_eq!(
        bnet_lines(Format::CellNOpt, "A 1 Y\nB -1 Y\n")[1],
        "Y, A | !B"
    );
}

#[test]
fn an_edge_of_both_signs_is_written_with_both() {
    let written = write(Format::Sif, "X, A & !B | !A & B\n").text;
    assert_eq!(written, "A\t1\tX\nA\t-1\tX\nB\t1\tX\nB\t-1\tX\n");
}

#[test]
fn gates_avoid_the_endings_of_names_and_constants_are_told() {
    let Written { text, losses } = write(Format::CellNOpt, "Ligand1, A & !B | C\nC, 1\n");
    assert_eq!(
        text,
        "C\t1\tLigand1\nA\t1\tand2\nB\t-1\tand2\nand2\t1\tLigand1\n"
    );
    assert!(losses[0].ends_with("become inputs: C."));
}

#[test]
fn random_rules_come_back_from_cellnopt_and_booleannet() {
    let mut rng = Rng::with_seed(6);
    for round in 0..600 {
        let rule = random_formula(&mut rng, 4, round % 4).text(|source| format!("n{source}"));
        let bnet = format!("n0, n0\nn1, n1\nn2, n2\nn3, n3\nX, {rule}\n");
        let original = network(&bnet);
        let is_constant =
            all_states(5).all(|state| original.step(&state)[4] == original.step(&[false; 5])[4]);
        let mut copies = vec![read(
            Format::BooleanNet,
            &write(Format::BooleanNet, &bnet).text,
        )];
        if !is_constant {
            copies.push(read(Format::Sif, &write(Format::CellNOpt, &bnet).text));
        }
        for copy in copies {
            let copy = network(&copy.to_bnet());
            let target = copy.find("X").unwrap().index();
            for state in all_states(5) {
                let in_copy: Vec<bool> = copy
                    .nodes()
                    .map(|node| state[original.find(copy.name(node)).unwrap().index()])
                    .collect();
                assert_eq!(
                    copy.step(&in_copy)[target],
                    original.step(&state)[4],
                    "{bnet}"
                );
            }
        }
    }
}

#[test]
fn booleannet_is_written_with_a_start_for_every_node() {
    let bnet = "A, !(B | Random) & A\nB, 0\n#@ initial A=1, B=0\n";
    let Written { text, losses } = write(Format::BooleanNet, bnet);
    let expected = "A = True\nB = False\n_Random = Random\n\n\
        A* = not (B or _Random) and A\nB* = False\n_Random* = _Random\n";
    assert!(text.ends_with(expected), "{text}");
    assert!(losses.last().unwrap().ends_with("start with `_`: Random."));
}

#[test]
fn the_last_initial_line_of_a_booleannet_node_counts() {
    let text = "A = B = C = True\nB = Random\nC = (0.4, 1.0, 0.5)\nD = (1, 2, 1)\nA* = B\n";
    let model = read(Format::BooleanNet, text);
    let starts = model
        .nodes
        .iter()
        .map(|node| (node.name.as_str(), node.initial));
    let expected = [
        ("B", None),
        ("C", Some(0.0)),
        ("D", Some(1.0)),
        ("A", Some(1.0)),
    ];
    assert_eq!(Vec::from_iter(starts), expected);
}
