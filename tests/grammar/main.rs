//! Holds the real parser and the EBNF to the examples in `grammar/`. `editors/test` does the same
//! for the highlighters.
//!
//! Under each line of an example stands a line of marks, one for each character: `n` node, `k`
//! keyword, `f` function, `d` number or constant, `o` operator, `s` string, `l` label, `c` comment.

mod ebnf;

use bnet_model::formats::sif::Sif;
use bnet_model::syntax::{ClaimSyntax, Directive, Kind, Parser, Token, tokens};
use bnet_model::text::{Source, Span};
use ebnf::Grammar;

const MODEL: &str = include_str!("../../grammar/examples/bnet.txt");
const SIF: &str = include_str!("../../grammar/examples/sif.txt");
const INVALID: &str = include_str!("../../grammar/examples/invalid.txt");
const EBNF: &str = include_str!("../../grammar/bnet.ebnf");

/// Each line with its marks.
fn examples(file: &str) -> impl Iterator<Item = (&str, &str)> {
    let lines = file.lines().step_by(2);
    let marks = file.lines().skip(1).step_by(2);
    lines.zip(marks)
}

/// The line of marks under `text`. Where spans overlap, the later one wins.
fn marks(text: &str, marked_spans: impl IntoIterator<Item = (Span, char)>) -> String {
    let mut marks = vec![' '; text.len()];
    for (span, mark) in marked_spans {
        marks[span.range()].fill(mark);
    }
    let mut line = String::new();
    for (character, mark) in text.chars().zip(marks) {
        line.push(if character.is_whitespace() { ' ' } else { mark });
    }
    line.trim_end().to_owned()
}

/// The mark of a token, as far as the lexer can tell.
fn mark_of_token(text: &str, token: Token) -> char {
    let word = token.span.of(text);
    let is_constant = word.parse::<f64>().is_ok() || word.to_lowercase().parse::<bool>().is_ok();
    let is_quantifier = text[..token.span.start()].trim_end().ends_with("expect");
    let precedes_bracket = text[token.span.end()..].trim_start().starts_with('(');
    match token.kind {
        Kind::Word if is_constant => 'd',
        Kind::Word if precedes_bracket && !is_quantifier && word != "or" => 'f',
        Kind::Word | Kind::Marker => 'k',
        Kind::Not | Kind::And | Kind::Or | Kind::Arrow => 'o',
        Kind::Quoted => 's',
        _ => ' ',
    }
}

fn words(text: &str) -> Vec<&str> {
    tokens(text).map(|token| token.span.of(text)).collect()
}

#[test]
fn the_parser_gives_each_character_its_marked_role() {
    for (text, expected) in examples(MODEL) {
        let line = Parser::default().line(text);
        assert!(!line.has_error(), "{text}");
        let mut marked_spans = Vec::new();
        for token in tokens(text) {
            marked_spans.push((token.span, mark_of_token(text, token)));
        }
        match line.directive() {
            Some(Directive::Check {
                claim: ClaimSyntax::Fixed { name, .. },
                ..
            }) => {
                marked_spans.push((*name, 'l'));
            }
            Some(Directive::Allow(codes)) => {
                for &code in codes {
                    marked_spans.push((code, 'l'));
                }
            }
            Some(Directive::Set(pairs)) => {
                for pair in pairs {
                    marked_spans.push((pair.key, 'l'));
                    marked_spans.push((pair.value, 's'));
                }
            }
            _ => {}
        }
        for label in &line.labels {
            marked_spans.push((label.span, 'l'));
        }
        for &name in &line.mentions {
            marked_spans.push((name, 'n'));
        }
        if let Some(comment) = line.comment {
            marked_spans.push((comment, 'c'));
        }
        assert_eq!(marks(text, marked_spans), expected, "{text}");
    }
}

#[test]
fn the_sif_reader_finds_the_marked_nodes() {
    for (text, all_marks) in examples(SIF) {
        let sif = Sif::parse(&Source::new("example.sif", text));
        let found = marks(text, sif.mentions.iter().map(|&(_, span)| (span, 'n')));
        let node_marks = all_marks.replace(|mark| mark != 'n', " ");
        assert_eq!(found, node_marks.trim_end(), "{text}");
    }
}

#[test]
fn the_ebnf_accepts_the_examples_and_nothing_invalid() {
    let grammar = Grammar::parse(EBNF);
    let mut valid: Vec<&str> = examples(MODEL).map(|(text, _)| text).collect();
    valid.extend(include_str!("../../examples/yeast.bnet").lines());
    valid.extend(include_str!("../../examples/pathway/pathway.bnet").lines());
    for text in valid {
        assert!(grammar.accepts(text), "{text}");
    }
    for text in INVALID.lines() {
        assert!(!grammar.accepts(text), "{text}");
        assert!(Parser::default().line(text).has_error(), "{text}");
    }
}

#[test]
fn the_ebnf_and_the_parser_agree_on_mutated_lines() {
    let grammar = Grammar::parse(EBNF);
    let mut lines: Vec<Vec<&str>> = examples(MODEL).map(|(text, _)| words(text)).collect();
    let vocabulary = lines.concat();
    lines.extend(INVALID.lines().map(words));

    let mut rng = fastrand::Rng::with_seed(1);
    let mut accepted = 0;
    for _ in 0..20_000 {
        // Remove a word, add one, do both, or do neither.
        let mut line = rng.choice(&lines).unwrap().clone();
        let position = rng.usize(..line.len());
        let removed = rng.usize(0..=1);
        let added = rng.usize(0..=1);
        let new_words = rng.choose_multiple(vocabulary.iter().copied(), added);
        line.splice(position..position + removed, new_words);

        let text = line.join(" ");
        let parser_accepts = !Parser::default().line(&text).has_error();
        assert_eq!(grammar.accepts(&text), parser_accepts, "{text}");
        if parser_accepts {
            accepted += 1;
        }
    }
    // The test says little unless both verdicts are common.
    assert!((2_000..18_000).contains(&accepted), "{accepted}");
}
