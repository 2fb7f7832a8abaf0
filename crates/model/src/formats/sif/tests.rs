use super::*;
use crate::text::testing::lines_and_codes;

fn parse(text: &str) -> Sif {
    Sif::parse(&Source::new("n.sif", text))
}

/// Each edge as `source sign target`.
fn edges(text: &str) -> Vec<String> {
    let sif = parse(text);
    let mut edges = Vec::new();
    for (&(source, target), edge) in &sif.edges {
        let sign = edge.sign.number();
        edges.push(format!("{} {sign} {}", sif.name(source), sif.name(target)));
    }
    edges
}

fn findings(text: &str) -> Vec<(usize, &'static str)> {
    lines_and_codes(&Source::new("n.sif", text), &parse(text).diagnostics)
}

#[test]
fn fields_relations_and_names_take_many_forms() {
    let text =
        "From\tType\tTo\r\n\"IL 2\"\tActivates\tJAK#1 # why\rJAK#1  -0.5 p38 53BP1\np38 ? p38\n";
    assert_eq!(
        edges(text),
        [
            "IL_2 1 JAK_1",
            "JAK_1 -1 p38",
            "JAK_1 -1 _53BP1",
            "p38 0 p38"
        ]
    );
    assert_eq!(findings(text), []);
}

#[test]
fn gates_pass_their_inputs_on() {
    assert_eq!(
        edges("AND7 1 X Y\nP 1 and7\nQ -1 and7\n"),
        ["P 1 X", "P 1 Y", "Q -1 X", "Q -1 Y"]
    );
    let broken = "P 1 and1\nand1 -1 X\nand2 1 X\nP 1 and3\nand3 1 and4\nand4 1 X\n";
    assert_eq!(
        findings(broken),
        [(2, "bad-gate"), (3, "bad-gate"), (5, "bad-gate")]
    );
}

#[test]
fn a_broken_line_causes_no_other_error_and_keeps_its_names() {
    assert_eq!(findings("P 1 and1\nand1 1\n"), [(2, "bad-sif-line")]);
    assert_eq!(
        findings("P 1 and1\nP -1 and1\nand1 1 X\n"),
        [(3, "conflicting-signs")]
    );
    assert_eq!(parse("P 1 Q\nP R\n").mentions.len(), 3);
}

#[test]
fn doubtful_lines_are_never_read_in_silence() {
    let text = "P Q\nP,1,Q\nP;1;Q\nP Q -1\n\"a b\" 1 Q\nP pp Q\nP 1 Q\nP 1 Q\nP+Q 1 Na+\nP-Q 1 P\n";
    let mut expected: Vec<_> = (1..=5).map(|line| (line, "bad-sif-line")).collect();
    expected.extend([
        (6, "unknown-relation"),
        (7, "conflicting-signs"),
        (9, "possible-gate"),
        (10, "name-collision"),
    ]);
    assert_eq!(findings(text), expected);
}

#[test]
fn a_number_or_link_after_the_target_is_no_node() {
    let text = "P 1 Q R 0.8 curated\nQ -1 R https://example.org/a\n";
    assert_eq!(edges(text), ["P 1 Q", "P 1 R", "Q -1 R"]);
    assert_eq!(findings(text), [(1, "not-a-node")]);
    assert_eq!(findings("P Q -1 0.8\n"), [(1, "bad-sif-line")]);
}

#[test]
fn a_first_line_never_vanishes_in_silence() {
    for text in ["node1 pp node2\nP pp Q\n", "node1 pp node2\nnode2 1 Q\n"] {
        assert_eq!(edges(text)[0], "node1 0 node2");
    }
    assert_eq!(findings("node1 pp node2\nP 1 Q\n"), [(1, "doubtful-sif")]);
    assert_eq!(edges("Source 1 Target\n"), ["Source 1 Target"]);
    let joined = "Source Sign Target\nDrug -1 Target\nSource Sign Target\nP 1 Q\n";
    assert_eq!(edges(joined), ["Drug -1 Target", "P 1 Q"]);
    assert_eq!(findings("# nothing\n"), [(1, "doubtful-sif")]);
}

#[test]
fn with_tabs_in_the_file_words_without_a_relation_are_one_name() {
    let text = "P\tpp\tQ\ncell cycle\t\t\n\"heat shock protein 70\"\nQ pp R\nR -1 P\n";
    assert_eq!(edges(text), ["P 0 Q", "Q 0 R", "R -1 P"]);
    let sif = parse(text);
    let names = ["P", "Q", "cell_cycle", "heat_shock_protein_70", "R"];
    assert_eq!(Vec::from_iter(sif.nodes.keys()), names);
    assert_eq!(
        findings(text),
        [(1, "unknown-relation"), (3, "doubtful-sif")]
    );
}

#[test]
fn tables_are_read_by_the_names_of_their_columns() {
    for text in [
        "Node1\tSign\tNode2\tSite\nEGF\t1\tRaf 1\tS338\nAkt\t-1\tRaf 1\t\n",
        "# made by R\n\"\",\"Target\",\"note\",\"Source\",\"Effect\"\r\n\
         \"1\",\"Raf 1\",\"two\nlines, here\",\"EGF\",1\r\n,,,,\r\n\"2\",Raf 1,,Akt,-1",
        "from;to;type;weight\nEGF;Raf 1;ppi;0,5\nAkt;Raf 1;ppi;-0,5\n",
        "target source sign\nRaf-1 EGF +\nRaf-1 Akt - # why\n",
        "source\ttarget\tsource_genesymbol\ttarget_genesymbol\tis_stimulation\tis_inhibition\n\
         P01133\tP04049\tEGF\tRaf-1\tTrue\tFalse\nAkt\tP04049\t\tRaf-1\t0\t1\n",
        "ENTITYA\tTYPEA\tENTITYB\tEFFECT\tSENTENCE\n\
         EGF\tprotein\tRaf-1\tup-regulates activity\t\"It # binds\n\
         Akt\tprotein\tRaf-1\tdown-regulates\tso to say\"\n",
    ] {
        assert_eq!(edges(text), ["EGF 1 Raf_1", "Akt -1 Raf_1"], "{text}");
        assert_eq!(findings(text), [], "{text}");
    }
}

#[test]
fn a_table_gives_no_sign_or_direction_that_it_lacks() {
    let confidences = "source,target,weight\nP,Q,0.9\n";
    assert_eq!(edges(confidences), ["P 0 Q"]);
    assert_eq!(findings(confidences), [(1, "doubtful-sif")]);
    let flags = "source,target,is_directed,is_stimulation,is_inhibition\nP,Q,1,1,1\nQ,R,0,0,0\n";
    assert_eq!(edges(flags), ["P 0 Q", "Q 0 R"]);
    assert_eq!(findings(flags), [(3, "doubtful-sif")]);
}

#[test]
fn each_bad_row_of_a_table_is_reported() {
    let text = "source,target,sign\n1,P,Q,1\nP,Q\n,Q,1\nP 1 Q\nLone\nP,Q,1\n";
    let expected: Vec<_> = (2..=5).map(|line| (line, "bad-sif-line")).collect();
    assert_eq!(findings(text), expected);
}

#[test]
fn a_title_above_a_table_and_a_name_in_two_cases_get_warnings() {
    let text = "sep=;\nMy network;;\n\nsource;target;sign\nP;Raf;1\nRAF;P;-1\n";
    assert_eq!(edges(text), ["P 1 Raf", "RAF -1 P"]);
    assert_eq!(findings(text), [(4, "doubtful-sif"), (6, "doubtful-sif")]);
}

#[test]
fn codes_and_strengths_do_not_pass_for_activation() {
    for racipe in [
        "Source Target Type\nP Q 1\nQ P 2\n",
        "type,source,target,note\n1.0,P,Q,\n2.0,Q,P,new\n",
    ] {
        assert_eq!(edges(racipe), ["P 1 Q", "Q -1 P"]);
        assert_eq!(findings(racipe), [(1, "doubtful-sif")]);
    }

    let strengths = "source,target,effect,interaction\nP,Q,0.4,inhibition\nQ,P,2.1,activation\n";
    assert_eq!(edges(strengths), ["P -1 Q", "Q 1 P"]);
    assert_eq!(findings(strengths), []);

    let unknown_codes = "from,to,mode\nP,Q,1\nQ,P,2\n";
    assert_eq!(findings(unknown_codes), [(1, "doubtful-sif")]);
    for sound in [
        "source,target,type\nP,Q,1\nQ,P,1\n",
        "source,target,type\nP,Q,2\nQ,P,-1\n",
        "TF\tTarget\tMode of Regulation\nP\tQ\tActivation\n",
    ] {
        assert_eq!(edges(sound)[0], "P 1 Q");
        assert_eq!(findings(sound), [], "{sound}");
    }
}

#[test]
fn a_weight_below_zero_counts_however_late_it_comes() {
    let text = format!(
        "source,target,weight\n{}Q,P,-0.1\n",
        "P,Q,0.9\n".repeat(1500)
    );
    assert_eq!(edges(&text), ["P 1 Q", "Q -1 P"]);
}

#[test]
fn row_numbers_without_a_title_are_no_nodes() {
    for text in [
        "\"source\"\t\"target\"\t\"mor\"\n\"1\"\t\"P\"\t\"Q\"\t1\n\"7\"\t\"Q\"\t\"P\"\t-1\n",
        "source interaction target\n1 P activates Q\n2 Q inhibits P\n",
    ] {
        assert_eq!(edges(text), ["P 1 Q", "Q -1 P"], "{text}");
        assert_eq!(findings(text), [], "{text}");
    }
}

#[test]
fn what_r_and_spreadsheets_put_for_a_name_is_not_taken_in_silence() {
    let symbols = "source,target,source_genesymbol,sign\nP1,Q,NA,1\nP2,Q,#N/A,-1\nNA,Q,,1\n";
    assert_eq!(edges(symbols), ["P1 1 Q", "P2 -1 Q", "NA 1 Q"]);
    let text = "source,target,sign\n#N/A,Q,1\nP,#N/A,1\n# P,Q,1\n2-Sep,Q,1\n```\n";
    let expected = [
        (2, "bad-sif-line"),
        (3, "bad-sif-line"),
        (5, "doubtful-sif"),
        (6, "bad-sif-line"),
    ];
    assert_eq!(findings(text), expected);
}
