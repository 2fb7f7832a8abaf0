//! GraphML, for Cytoscape, Gephi, igraph and NetworkX. Rules and comments become attributes of the nodes.

use std::fmt::Write;

use super::xml::{DECLARATION, escaped};
use super::{Model, Node};
use bnet_engine::logic::Sign;

const NAMESPACE: &str = "http://graphml.graphdrawing.org/xmlns";
/// Each key's id, domain, name and type.
const KEYS: [[&str; 4]; 7] = [
    ["about", "graph", "notes", "string"],
    ["name", "node", "name", "string"],
    ["kind", "node", "kind", "string"],
    ["rule", "node", "rule", "string"],
    ["notes", "node", "notes", "string"],
    ["sign", "edge", "sign", "int"],
    ["interaction", "edge", "interaction", "string"],
];

pub fn write(model: &Model, losses: &mut Vec<String>) -> String {
    let mut xml = format!("{DECLARATION}\n<graphml xmlns=\"{NAMESPACE}\">\n");
    for [id, domain, name, kind] in KEYS {
        _ = writeln!(
            xml,
            r#"  <key id="{id}" for="{domain}" attr.name="{name}" attr.type="{kind}"/>"#
        );
    }
    _ = writeln!(
        xml,
        r#"  <graph edgedefault="directed">{}"#,
        data("about", &model.notes.join("\n"))
    );
    for node in &model.nodes {
        let rule = node
            .rule
            .as_ref()
            .map(|rule| model.text(rule))
            .unwrap_or_default();
        let values = [
            ("name", &*node.name),
            ("kind", kind(node)),
            ("rule", &rule),
            ("notes", &node.notes.join("\n")),
        ];
        _ = writeln!(
            xml,
            r#"    <node id="{}">{}</node>"#,
            node.name,
            values.map(|(key, v)| data(key, v)).concat()
        );
    }
    for node in &model.nodes {
        for regulator in &node.regulators {
            let interaction = match regulator.sign {
                Sign::Activates => "activates",
                Sign::Inhibits => "inhibits",
                Sign::Unknown if regulator.acts => "dual",
                Sign::Unknown => "unknown",
            };
            let values = data("sign", &regulator.sign.number().to_string())
                + &data("interaction", interaction);
            let source = model.name(regulator.source);
            _ = writeln!(
                xml,
                r#"    <edge source="{source}" target="{}">{values}</edge>"#,
                node.name
            );
        }
    }
    losses.push("GraphML holds the rules as text only, and bnet does not read it back.".into());
    xml + "  </graph>\n</graphml>\n"
}

fn kind(node: &Node) -> &'static str {
    match node.constant() {
        Some(_) => "constant",
        None if node.is_input() => "input",
        None if node.is_uncalibrated() => "uncalibrated",
        None => "rule",
    }
}

fn data(key: &str, value: &str) -> String {
    if value.is_empty() {
        String::new()
    } else {
        format!(r#"<data key="{key}">{}</data>"#, escaped(value))
    }
}
