//! What a node, a keyword, a setting or a lint's code is, in Markdown.

use std::sync::Arc;

use bnet_api::wiring::Wiring;
use bnet_api::{Budget, Model};
use bnet_model::catalogue;
use bnet_model::project::{Document, Project, SETTINGS};
use bnet_model::syntax::keywords::{
    ATTRACTORS, DOWN, FIXED_POINTS, FROM, IN_FIXED_POINTS, KINDS_OF_CHECK, OR, OTHERS_MEANING, UP,
    WHEN,
};
use bnet_model::syntax::{KEYWORDS, Kind, OTHERS, tokens};
use bnet_model::text::Span;

use super::labels::label_at;
use super::navigation::name_at;
use super::results::Results;

/// The word at an offset, and what there is to say about it.
pub fn hover(
    document: &Document,
    offset: usize,
    results: &Results,
    budget: &Budget,
) -> Option<(Span, String)> {
    if let Some(label) = label_at(document, offset) {
        return Some((label.span, label.hover()?));
    }
    let Some((name, span)) = name_at(document, offset) else {
        return directive_word(document.project()?, offset);
    };
    let sections = match document {
        Document::Model(project) => node_sections(project, name, results, budget)?,
        Document::Sif(_, sif) => {
            let mut sections = vec![format!("Node `{name}`")];
            sections.extend(Wiring::in_sif(sif, name).lines());
            sections
        }
        Document::Midas(..) => vec![format!("Node `{name}`")],
    };
    Some((span, sections.join("\n\n")))
}

fn node_sections(
    project: &Arc<Project>,
    name: &str,
    results: &Results,
    budget: &Budget,
) -> Option<Vec<String>> {
    let model = Model::new(project.clone());
    if let Some(levels) = model.describe_levels(name) {
        return Some(vec![format!("**`{name}`** {levels}")]);
    }
    let facts = model.node_facts(name).ok()?.value;
    let title = match facts.role.description() {
        Some(description) => format!("**`{name}`** {description}"),
        None => format!("**`{name}`**"),
    };
    let mut sections = vec![title];
    sections.extend(results.hover_sections(project, name, budget));
    sections.extend(facts.lines());
    Some(sections)
}

/// Explains the keyword of a `#@` line, a setting after `set`, or a code after `allow`.
fn directive_word(project: &Project, offset: usize) -> Option<(Span, String)> {
    let words = directive_words(project, project.source.lines.line_of(offset));
    let &span = words.iter().find(|span| span.touches(Span::at(offset)))?;
    let word = span.of(&project.source.text);
    if span == words[0] {
        let keyword = KEYWORDS.iter().find(|keyword| keyword.word == word)?;
        let text = format!("{}\n\n`{}`", keyword.meaning, keyword.example);
        return Some((span, text));
    }
    let meaning = match words[0].of(&project.source.text) {
        "set" => SETTINGS.iter().find(|known| known.name == word)?.meaning,
        "allow" => catalogue::find(word)?.explanation,
        "expect" | "fixed" => check_word_meaning(&words, span, &project.source.text)?,
        "rate" => [UP, DOWN].iter().find(|known| known.text == word)?.meaning,
        "initial" if word == OTHERS => OTHERS_MEANING,
        _ => return None,
    };
    Some((span, meaning.to_owned()))
}

/// What one of the `words` of a check means. The caller has ruled out that it is a name.
fn check_word_meaning(words: &[Span], span: Span, text: &str) -> Option<&'static str> {
    let word = span.of(text);
    if words[0].of(text) == "fixed" && span == words[1] {
        return None;
    }
    if span == words[1] {
        return Some(
            KINDS_OF_CHECK
                .iter()
                .find(|known| known.text == word)?
                .meaning,
        );
    }
    let is_count = words[1]
        .of(text)
        .starts_with(|first: char| first.is_ascii_digit());
    let known = match word {
        "attractor" | "attractors" => ATTRACTORS,
        "fixed" | "point" | "points" if is_count => FIXED_POINTS,
        "in" | "fixed" | "point" | "points" => IN_FIXED_POINTS,
        "or" => OR,
        "from" => FROM,
        "when" => WHEN,
        _ => return None,
    };
    Some(known.meaning)
}

/// The words on a line, if it starts with `#@`.
fn directive_words(project: &Project, line: usize) -> Vec<Span> {
    let mut words = Vec::new();
    let mut tokens = tokens(project.source.line(line));
    if tokens.next().is_none_or(|first| first.kind != Kind::Marker) {
        return words;
    }
    for token in tokens {
        if token.kind == Kind::Word {
            words.push(project.locate(line, token.span));
        }
    }
    words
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
            "**`Ras`**\n\nRegulators: `+EGF`, `-ERK`\n\nTargets: `+ERK`\n\n\
            Zhegalkin polynomial (2 terms, degree 2): `EGF ⊕ EGF·ERK`"
        );
    }

    #[test]
    fn the_words_of_a_check_explain_themselves() {
        let model = "P_b1, 1\nP_b2, 1\n#@ condition x: P=1 # why\n#@ expect";
        for (check, start) in [
            ("osc$0illating P_b1", "In every attractor"),
            ("no P_b1 in fi$0xed points", "Judge the stable states"),
            ("2 fi$0xed points", "Count the stable states alone"),
            ("no P_b1 when x$0", "```bnet\n#@ condition x: P=1\n"),
            ("no P_b1 when P$0=2", "**`P`** has the levels 0 to 2."),
        ] {
            let text = shown(&format!("{model} {check}\n")).unwrap();
            assert!(text.starts_with(start), "{check}: {text}");
        }
    }

    #[test]
    fn directives_explain_themselves_and_comments_do_not() {
        assert!(shown("#@ set st$0eps=3\n").unwrap().contains("entropies"));
        assert!(shown("#@ p$0in\n").unwrap().contains("`#@ pin A=1, B=0`"));
        assert_eq!(shown("Ras, EGF # R$0as\n"), None);
    }
}
