use bnet_engine::network::Pins;
use bnet_model::project::testing::project;

use super::graph::Graph;
use super::neighbourhood::Neighbourhood;

/// The nodes shown, each with a `+` for every hidden neighbour.
fn shown(model: &str, centre: &str, max_nodes: usize) -> String {
    let project = project(model);
    let part = Neighbourhood {
        centre: project.network.find(centre).unwrap(),
        max_nodes,
    };
    let mut labels = Vec::new();
    for node in Graph::new(&project, &Pins::new(), None, Some(part)).nodes {
        let marks = "+".repeat(node.hidden_neighbours);
        labels.push(format!("{}{marks}", project.network.name(node.id)));
    }
    labels.join(" ")
}

#[test]
fn a_neighbourhood_has_whole_rings() {
    let chain = "A, A\nB, A\nC, B\nD, C\nE, D\nF, E\nZ, Z\n";
    assert_eq!(shown(chain, "C", 4), "B+ C D+");
    assert_eq!(shown(chain, "C", 5), "A B C D E+");
    assert_eq!(shown(chain, "C", 6), "A B C D E+");
    assert_eq!(shown(chain, "C", 7), "A B C D E F Z");
}

#[test]
fn a_rule_that_contradicts_a_declared_sign_is_drawn_as_written() {
    let project = project("#@ C -> B\n#@ A -> B\nB, !A\n");
    let signs: Vec<i8> = Graph::new(&project, &Pins::new(), None, None)
        .edges
        .iter()
        .map(|edge| edge.sign.number())
        .collect();
    assert_eq!(signs, [-1, 1]);
}

#[test]
fn a_hub_shows_its_regulators_first() {
    assert_eq!(
        shown("X, Hub\nY, Hub\nHub, A & B\n", "Hub", 4),
        "X Hub+ A B"
    );
}

#[test]
fn a_dense_model_is_cut_by_its_edges() {
    let names: Vec<String> = (0..10).map(|index| format!("N{index}")).collect();
    let complete: String = names
        .iter()
        .map(|name| format!("{name}, {}\n", names.join(" & ")))
        .collect();
    assert_eq!(shown(&complete, "N0", 10).split(' ').count(), 6);
}
