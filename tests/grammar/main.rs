//! Holds the real parser and the EBNF to the examples in `grammar/`. `editors/test` does so for the highlighters.

mod ebnf;

use bnet_model::formats::sif::Sif;
use bnet_model::syntax::{ClaimSyntax, Directive, Kind, Parser, tokens};
use bnet_model::text::{Source, Span};
use ebnf::Grammar;

const MODEL: &str = include_str!("../../grammar/examples/bnet.txt");
const SIF: &str = include_str!("../../grammar/examples/sif.txt");
const INVALID: &str = include_str!("../../grammar/examples/invalid.txt");
const EBNF: &str = include_str!("../../grammar/bnet.ebnf");

/// Each line with its marks.
fn examples(file: &str) -> impl Iterator<Item = (&str, &str)> {
    file.lines().step_by(2).zip(file.lines().skip(1).step_by(2))
}

/// Later roles win.
fn marks(text: &str, roles: impl IntoIterator<Item = (Span, char)>) -> String {
    let mut marks = vec![' '; text.len()];
    roles
        .into_iter()
        .for_each(|(span, role)| marks[span.range()].fill(role));
    let marks = text
        .chars()
        .zip(marks)
        .map(|(character, mark)| if character.is_whitespace() { ' ' } else { mark });
    marks.collect::<String>().trim_end().to_owned()
}

#[test]
fn the_parser_gives_each_character_its_marked_role() {
    for (text, expected) in examples(MODEL) {
        let line = Parser::default().line(text);
        assert!(!line.has_error(), "{text}");
        let mut roles = Vec::new();
        for token in tokens(text) {
            let word = token.span.of(text);
            let is_quantifier = text[..token.span.start()].trim_end().ends_with("expect");
            let role = match token.kind {
                Kind::Word
                    if word.parse::<f64>().is_ok()
                        || word.to_lowercase().parse::<bool>().is_ok() =>
                {
                    'd'
                }
                Kind::Word
                    if text[token.span.end()..].trim_start().starts_with('(') && !is_quantifier =>
                {
                    'f'
                }
                Kind::Word | Kind::Marker => 'k',
                Kind::Not | Kind::And | Kind::Or | Kind::Arrow => 'o',
                Kind::Quoted => 's',
                _ => ' ',
            };
            roles.push((token.span, role));
        }
        match line.directive() {
            Some(Directive::Check {
                claim: ClaimSyntax::Fixed { name, .. },
                ..
            }) => roles.push((*name, 'l')),
            Some(Directive::Allow(codes)) => roles.extend(codes.iter().map(|&code| (code, 'l'))),
            Some(Directive::Set(pairs)) => roles.extend(
                pairs
                    .iter()
                    .flat_map(|&(key, value)| [(key, 'l'), (value, 's')]),
            ),
            _ => {}
        }
        roles.extend(
            line.mentions
                .iter()
                .map(|&name| (name, 'n'))
                .chain(line.comment.map(|span| (span, 'c'))),
        );
        assert_eq!(marks(text, roles), expected, "{text}");
    }
}

#[test]
fn the_sif_reader_finds_the_marked_nodes() {
    for (text, expected) in examples(SIF) {
        let sif = Sif::parse(&Source::new("example.sif", text));
        let nodes = expected.replace(|mark| mark != 'n', " ");
        assert_eq!(
            marks(text, sif.mentions.iter().map(|&(_, span)| (span, 'n'))),
            nodes.trim_end(),
            "{text}"
        );
    }
}

#[test]
fn the_ebnf_accepts_the_examples_and_nothing_invalid() {
    let grammar = Grammar::parse(EBNF);
    let models = [
        include_str!("../../examples/yeast.bnet"),
        include_str!("../../examples/pathway/pathway.bnet"),
    ];
    for text in examples(MODEL)
        .map(|(text, _)| text)
        .chain(models.into_iter().flat_map(str::lines))
    {
        assert!(grammar.accepts(text), "{text}");
    }
    for text in INVALID.lines() {
        assert!(
            !grammar.accepts(text) && Parser::default().line(text).has_error(),
            "{text}"
        );
    }
}

#[test]
fn the_ebnf_and_the_parser_agree_on_mutated_lines() {
    let grammar = Grammar::parse(EBNF);
    let split = |text: &'static str| {
        tokens(text)
            .map(|token| token.span.of(text))
            .collect::<Vec<_>>()
    };
    let lines: Vec<Vec<&str>> = examples(MODEL)
        .map(|(text, _)| text)
        .chain(INVALID.lines())
        .map(split)
        .collect();
    let pool: Vec<&str> = examples(MODEL).flat_map(|(text, _)| split(text)).collect();
    let (mut random, mut accepted) = (fastrand::Rng::with_seed(1), 0);
    for _ in 0..20_000 {
        let mut words = random.choice(&lines).unwrap().clone();
        let at = random.usize(..words.len());
        let (removed, added) = (random.usize(0..=1), random.usize(0..=1));
        words.splice(
            at..at + removed,
            random.choose_multiple(pool.iter().copied(), added),
        );
        let text = words.join(" ");
        let is_sound = !Parser::default().line(&text).has_error();
        assert_eq!(grammar.accepts(&text), is_sound, "{text}");
        accepted += usize::from(is_sound);
    }
    assert!((2_000..18_000).contains(&accepted), "{accepted}");
}
