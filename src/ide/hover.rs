//! What a node, a keyword, a setting or a lint's code is, in Markdown.

use super::{Results, name_at, signed_name};
use bnet_engine::budget::Budget;
use bnet_engine::logic::Sign;
use bnet_engine::network::NodeId;
use bnet_model::catalogue;
use bnet_model::formats::sif::Sif;
use bnet_model::project::{Document, Project, SETTINGS};
use bnet_model::syntax::{KEYWORDS, Kind, tokens};
use bnet_model::text::{Span, listed, plural};

const MOST_NEIGHBOURS: usize = 16;
const MOST_TERMS: usize = 8;

pub fn hover(
    document: &Document,
    offset: usize,
    results: &Results,
    budget: &Budget,
) -> Option<(Span, String)> {
    let Some((name, span)) = name_at(document, offset) else {
        return directive_word(document.project()?, offset);
    };
    let sections = match document {
        Document::Model(project) => {
            let node = project.network.find(name)?;
            let analyses = results.hover_sections(project, name, budget);
            [title(project, node)]
                .into_iter()
                .chain(analyses)
                .chain(wiring(project, node))
                .collect()
        }
        Document::Sif(_, sif) => [format!("Node `{name}`")]
            .into_iter()
            .chain(sif_wiring(sif, name))
            .collect(),
        Document::Midas(..) => vec![format!("Node `{name}`")],
    };
    Some((span, sections.join("\n\n")))
}

fn title(project: &Project, node: NodeId) -> String {
    let role = match project.pins.get(&node) {
        Some(&value) => format!(" is pinned to {}", u8::from(value)),
        None if project.is_uncalibrated(node) => {
            " is uncalibrated, and analysed as an input".to_owned()
        }
        None if project.is_input(node) => " is an input".to_owned(),
        None => String::new(),
    };
    format!("**`{}`**{role}", project.network.name(node))
}

/// Node names are letters, digits and `_`, so inside backticks they stay text.
fn neighbours<'a>(heading: &str, edges: impl Iterator<Item = (&'a str, Sign)>) -> Option<String> {
    let list = listed(
        edges.map(|(name, sign)| format!("`{}`", signed_name(name, sign))),
        MOST_NEIGHBOURS,
    );
    (!list.is_empty()).then(|| format!("{heading}: {list}"))
}

fn wiring(project: &Project, node: NodeId) -> impl Iterator<Item = String> {
    let network = &project.network;
    let regulators = project
        .regulators(node)
        .into_iter()
        .filter(|_| !project.is_input(node));
    let targets = project
        .targets(node)
        .into_iter()
        .filter(|edge| edge.target != node || !project.is_input(node));
    let polynomial = project
        .body(node)
        .filter(|_| !project.is_input(node))
        .and_then(|body| {
            let polynomial = body.meaning.function.zhegalkin(MOST_TERMS).ok()?;
            let text =
                polynomial.text(|variable| network.name(network.rule(node).regulators[variable]));
            let size = if polynomial.total == u128::MAX {
                String::new()
            } else {
                format!("{}, ", plural(polynomial.total, "term"))
            };
            Some(format!(
                "Zhegalkin polynomial ({size}degree {}): `{text}`",
                polynomial.degree
            ))
        });
    let regulators = neighbours(
        "Regulators",
        regulators.map(|edge| (network.name(edge.source), edge.sign)),
    );
    let targets = neighbours(
        "Targets",
        targets.map(|edge| (network.name(edge.target), edge.sign)),
    );
    [regulators, targets, polynomial].into_iter().flatten()
}

fn sif_wiring(sif: &Sif, name: &str) -> impl Iterator<Item = String> {
    let edges = || {
        sif.edges
            .iter()
            .map(|(&(source, target), edge)| (sif.name(source), edge.sign, sif.name(target)))
    };
    let regulators = neighbours(
        "Regulators",
        edges()
            .filter(|edge| edge.2 == name)
            .map(|(source, sign, _)| (source, sign)),
    );
    let targets = neighbours(
        "Targets",
        edges()
            .filter(|edge| edge.0 == name)
            .map(|(_, sign, target)| (target, sign)),
    );
    regulators.into_iter().chain(targets)
}

fn directive_word(project: &Project, offset: usize) -> Option<(Span, String)> {
    let line = project.source.lines.line_of(offset);
    let mut tokens = tokens(project.source.line(line))
        .map(|token| (token.kind, project.locate(line, token.span)));
    tokens.next().filter(|&(kind, _)| kind == Kind::Marker)?;
    let words: Vec<Span> = tokens
        .filter(|&(kind, _)| kind == Kind::Word)
        .map(|(_, span)| span)
        .collect();
    let &span = words.iter().find(|span| span.touches(Span::at(offset)))?;
    let word = span.of(&project.source.text);
    let text = match words[0].of(&project.source.text) {
        _ if span == words[0] => {
            let keyword = KEYWORDS.iter().find(|keyword| keyword.word == word)?;
            format!("{}\n\n`{}`", keyword.meaning, keyword.example)
        }
        "set" => SETTINGS
            .iter()
            .find(|setting| setting.name == word)?
            .meaning
            .to_owned(),
        "allow" => catalogue::find(word)?.explanation.to_owned(),
        _ => return None,
    };
    Some((span, text))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ide::testing::with_cursor;

    fn shown(example: &str) -> Option<String> {
        let (document, offset) = with_cursor(example);
        hover(&document, offset, &Results::default(), &Budget::unlimited()).map(|(_, text)| text)
    }

    #[test]
    fn a_node_shows_its_wiring_and_polynomial() {
        assert_eq!(
            shown("Ras, EGF & !ERK\nERK, R$0as\nBroken, (\n").unwrap(),
            "**`Ras`**\n\nRegulators: `+EGF`, `-ERK`\n\nTargets: `+ERK`\n\nZhegalkin polynomial (2 terms, degree 2): `EGF ⊕ EGF·ERK`"
        );
    }

    #[test]
    fn directives_explain_themselves_and_comments_do_not() {
        assert!(shown("#@ set st$0eps=3\n").unwrap().contains("entropies"));
        assert!(shown("#@ p$0in\n").unwrap().contains("`#@ pin A=1, B=0`"));
        assert_eq!(shown("Ras, EGF # R$0as\n"), None);
    }
}
