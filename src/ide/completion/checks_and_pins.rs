//! What fits in a check, or in a list of pins.

use bnet_model::project::Project;
use bnet_model::syntax::keywords::{
    ATTRACTORS, DirectiveWord, FIXED_POINTS, FROM, IN_FIXED_POINTS, OR, PHENOTYPES, PROBABILITY,
    WHEN,
};
use bnet_model::syntax::{LabelKind, Quantifier, end_of_expression};

use super::{Cursor, Item, ItemKind, nodes};

pub(super) fn rest_of_fixed_line<'a>(project: &'a Project, cursor: &Cursor) -> Vec<Item<'a>> {
    // The values start after `#@ fixed NAME:`.
    let values = cursor.tokens_before.get(4..).unwrap_or_default();
    let has_when = end_of_expression(cursor.before, values) < values.len();
    let last_word = cursor.words_before().pop();
    if has_when && (last_word == Some("when") || !cursor.follows_operand()) {
        return pins(project, cursor);
    }
    if !cursor.follows_operand() {
        return whole_nodes(project, cursor);
    }
    if has_when || values.is_empty() {
        return Vec::new();
    }
    vec![Item::from(&WHEN)]
}

/// `kind` is the word after `expect`.
pub(super) fn rest_of_expect_line<'a>(
    project: &'a Project,
    cursor: &Cursor,
    kind: &str,
) -> Vec<Item<'a>> {
    let claim = &cursor.tokens_before[3..];
    let claim_length = end_of_expression(cursor.before, claim);
    let words_before = cursor.words_before();
    let (claim_words, clause_words) = words_before[3..].split_at(claim_length);
    let is_count = kind.starts_with(|first: char| first.is_ascii_digit());
    let takes_fixed_points = matches!(
        Quantifier::from_word(kind),
        Some(Quantifier::All | Quantifier::Some | Quantifier::No)
    );
    let offered: &[DirectiveWord] = match (claim_words, clause_words) {
        ([], []) if is_count => &[ATTRACTORS, FIXED_POINTS],
        (["fixed"], []) if is_count => return vec![Item::new(ItemKind::Keyword, "points", "")],
        (["fixed", _], []) if is_count => &[WHEN],
        ([.., "(" | ","], []) if kind == PHENOTYPES.text => return whole_nodes(project, cursor),
        ([.., ")"], []) if kind == PHENOTYPES.text => &[OR, WHEN, FROM, IN_FIXED_POINTS],
        ([.., ">" | "<", _], []) if kind == PROBABILITY.text => &[WHEN, FROM],
        ([.., "(" | "," | "!" | "&" | "|"], []) if kind == PROBABILITY.text => {
            return nodes(project, cursor);
        }
        (_, []) if kind == PHENOTYPES.text || kind == PROBABILITY.text => &[],
        (_, []) if claim.is_empty() || !cursor.follows_operand() => return nodes(project, cursor),
        (_, []) if takes_fixed_points => &[WHEN, FROM, IN_FIXED_POINTS],
        (_, []) => &[WHEN, FROM],
        (_, ["in"]) => return vec![Item::new(ItemKind::Keyword, FIXED_POINTS.text, "")],
        (_, ["from"]) => return labels(project, cursor, LabelKind::Start),
        (_, ["from", _] | ["in", _, _]) => &[WHEN],
        (_, [.., "when" | ","]) => return pins(project, cursor),
        _ => &[],
    };
    offered.iter().map(Item::from).collect()
}

/// What may stand in a list of pins.
pub(super) fn pins<'a>(project: &'a Project, cursor: &Cursor) -> Vec<Item<'a>> {
    let mut items = labels(project, cursor, LabelKind::Condition);
    items.extend(whole_nodes(project, cursor));
    items
}

/// The conditions or the starts that other lines define.
fn labels<'a>(project: &'a Project, cursor: &Cursor, kind: LabelKind) -> Vec<Item<'a>> {
    let source = &project.source;
    let mut items = Vec::new();
    for span in project.label_definitions(kind) {
        let line = source.lines.line_of(span.start());
        if line != cursor.line {
            let written = project.code_span(line).of(&source.text);
            items.push(Item::new(ItemKind::Value, span.of(&source.text), written));
        }
    }
    items
}

/// The nodes, with each node that has levels before its first part.
pub(super) fn whole_nodes<'a>(project: &'a Project, cursor: &Cursor) -> Vec<Item<'a>> {
    let mut items = Vec::new();
    for item in nodes(project, cursor) {
        if let Some(name) = item.label.strip_suffix("_b1")
            && project
                .whole_node(name)
                .is_some_and(|whole| whole.has_levels())
        {
            items.push(Item::new(ItemKind::Node, name, "has levels"));
        }
        items.push(item);
    }
    items
}

/// The values that the node of this name can be given.
pub(super) fn levels(project: &Project, name: &str) -> Vec<Item<'static>> {
    const LEVELS: [&str; 10] = ["0", "1", "2", "3", "4", "5", "6", "7", "8", "9"];
    let Some(whole) = project.whole_node(name).filter(|whole| whole.has_levels()) else {
        return vec![
            Item::new(ItemKind::Value, "0", "off"),
            Item::new(ItemKind::Value, "1", "on"),
        ];
    };
    let levels = LEVELS.iter().take(whole.parts.len() + 1);
    levels
        .map(|level| Item::new(ItemKind::Value, level, "level"))
        .collect()
}
