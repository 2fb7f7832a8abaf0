//! GraphML, for Cytoscape, Gephi, igraph and NetworkX. Rules and comments become attributes of the
//! nodes.

use super::model::{ExchangeModel, ExchangeNode, Regulator};
use super::xml::{DECLARATION, escaped};
use bnet_engine::logic::Sign;

/// The root element, and the declaration of each attribute that the graph uses.
const OPENING: &str = r#"<graphml xmlns="http://graphml.graphdrawing.org/xmlns">
  <key id="about" for="graph" attr.name="notes" attr.type="string"/>
  <key id="name" for="node" attr.name="name" attr.type="string"/>
  <key id="kind" for="node" attr.name="kind" attr.type="string"/>
  <key id="rule" for="node" attr.name="rule" attr.type="string"/>
  <key id="notes" for="node" attr.name="notes" attr.type="string"/>
  <key id="sign" for="edge" attr.name="sign" attr.type="int"/>
  <key id="interaction" for="edge" attr.name="interaction" attr.type="string"/>
"#;

pub fn write(model: &ExchangeModel, losses: &mut Vec<String>) -> String {
    let about = data("about", &model.notes.join("\n"));
    let mut xml = format!("{DECLARATION}\n{OPENING}  <graph edgedefault=\"directed\">{about}\n");
    for node in &model.nodes {
        xml += &node_element(model, node);
    }
    for node in &model.nodes {
        for regulator in &node.regulators {
            xml += &edge_element(model, regulator, &node.name);
        }
    }
    losses.push("GraphML holds the rules as text only, and bnet does not read it back.".into());
    xml + "  </graph>\n</graphml>\n"
}

fn node_element(model: &ExchangeModel, node: &ExchangeNode) -> String {
    let mut attributes = data("name", &node.name);
    attributes += &data("kind", kind(node));
    if let Some(rule) = &node.rule {
        attributes += &data("rule", &model.rule_text(rule));
    }
    attributes += &data("notes", &node.notes.join("\n"));
    format!("    <node id=\"{}\">{attributes}</node>\n", node.name)
}

fn edge_element(model: &ExchangeModel, regulator: &Regulator, target: &str) -> String {
    let interaction = match regulator.sign {
        Sign::Activates => "activates",
        Sign::Inhibits => "inhibits",
        Sign::Unknown if regulator.has_effect => "dual",
        Sign::Unknown => "unknown",
    };
    let mut attributes = data("sign", &regulator.sign.number().to_string());
    attributes += &data("interaction", interaction);
    let source = model.name(regulator.source);
    format!("    <edge source=\"{source}\" target=\"{target}\">{attributes}</edge>\n")
}

fn kind(node: &ExchangeNode) -> &'static str {
    if node.is_input() {
        "input"
    } else if node.is_uncalibrated() {
        "uncalibrated"
    } else if node.constant().is_some() {
        "constant"
    } else {
        "rule"
    }
}

/// The element for one attribute, or nothing if its value is empty.
fn data(key: &str, value: &str) -> String {
    if value.is_empty() {
        return String::new();
    }
    format!(r#"<data key="{key}">{}</data>"#, escaped(value))
}
