//! Runs a grammar in the notation of `grammar/bnet.ebnf`, by following every alternative at once.

use std::collections::{BTreeSet, HashMap};
use std::ops::RangeInclusive;

use chumsky::prelude::*;

pub struct Grammar(HashMap<String, Term>);

#[derive(Clone)]
enum Term {
    Text {
        text: String,
        any_case: bool,
    },
    Class {
        ranges: Vec<RangeInclusive<char>>,
        negated: bool,
    },
    Rule(String),
    Sequence(Vec<Term>),
    Choice(Vec<Term>),
    Except(Box<Term>, Box<Term>),
    /// With `?`, `*` or `+`.
    Repeat(Box<Term>, char),
}

/// The offsets at which a match can end.
type Ends = BTreeSet<usize>;

impl Grammar {
    pub fn parse(source: &str) -> Self {
        let name = text::ascii::ident::<&str, extra::Err<Rich<char>>>()
            .map(str::to_owned)
            .padded();
        let term = recursive(|term| {
            let quoted = |quote| {
                none_of(quote)
                    .repeated()
                    .collect::<String>()
                    .delimited_by(just(quote), just(quote))
            };
            let code = just("#x").ignore_then(text::digits(16).to_slice());
            let character = code
                .map(|digits| char::from(u8::from_str_radix(digits, 16).unwrap()))
                .or(none_of(']'));
            let range = character.then(just('-').ignore_then(character).or_not());
            let ranges = range
                .map(|(first, last)| first..=last.unwrap_or(first))
                .repeated()
                .collect();
            let class = just('^')
                .or_not()
                .then(ranges)
                .delimited_by(just('['), just(']'));
            let atom = choice((
                quoted('"').map(|text| Term::Text {
                    text,
                    any_case: false,
                }),
                quoted('\'').map(|text| Term::Text {
                    text,
                    any_case: true,
                }),
                class.map(|(caret, ranges)| Term::Class {
                    ranges,
                    negated: caret.is_some(),
                }),
                name.then_ignore(just("::=").not()).map(Term::Rule),
                term.delimited_by(just('('), just(')')),
            ));
            let repeat = atom
                .foldl(one_of("?*+").repeated(), |term, mark| {
                    Term::Repeat(term.into(), mark)
                })
                .padded();
            let exceptions = just('-').ignore_then(repeat.clone()).repeated();
            let except = repeat.foldl(exceptions, |term, exception| {
                Term::Except(term.into(), exception.into())
            });
            let sequence = except.repeated().at_least(1).collect().map(Term::Sequence);
            sequence
                .separated_by(just('|'))
                .at_least(1)
                .collect()
                .map(Term::Choice)
                .boxed()
        });
        let rules = name
            .then_ignore(just("::="))
            .then(term)
            .repeated()
            .collect();
        Self(rules.parse(source.split_once("*/").unwrap().1).unwrap())
    }

    pub fn accepts(&self, line: &str) -> bool {
        let line = line.trim_matches([' ', '\t']);
        self.ends(&self.0["line"], line, 0, false)
            .contains(&line.len())
    }

    fn ends(&self, term: &Term, line: &str, at: usize, in_token: bool) -> Ends {
        let is_token = match term {
            Term::Rule(name) => name.starts_with(char::is_uppercase),
            _ => matches!(term, Term::Text { .. }),
        };
        if is_token && !in_token {
            let is_word = |character: char| character.is_ascii_alphanumeric() || character == '_';
            let start = line.len() - line[at..].trim_start_matches([' ', '\t']).len();
            let splits_word =
                |&end: &usize| line[..end].ends_with(is_word) && line[end..].starts_with(is_word);
            return self
                .ends(term, line, start, true)
                .into_iter()
                .filter(|end| !splits_word(end))
                .collect();
        }
        let after = |term, starts: &Ends| -> Ends {
            starts
                .iter()
                .flat_map(|&start| self.ends(term, line, start, in_token))
                .collect()
        };
        let here = Ends::from([at]);
        match term {
            Term::Text { text, any_case } => {
                let matches =
                    |found: &&str| found == text || (*any_case && found.eq_ignore_ascii_case(text));
                line.get(at..at + text.len())
                    .filter(matches)
                    .map(|_| at + text.len())
                    .into_iter()
                    .collect()
            }
            Term::Class { ranges, negated } => {
                let matches =
                    |next: &char| ranges.iter().any(|range| range.contains(next)) != *negated;
                line[at..]
                    .chars()
                    .next()
                    .filter(matches)
                    .map(|next| at + next.len_utf8())
                    .into_iter()
                    .collect()
            }
            Term::Rule(name) => after(&self.0[name], &here),
            Term::Sequence(terms) => terms.iter().fold(here, |starts, term| after(term, &starts)),
            Term::Choice(terms) => terms.iter().flat_map(|term| after(term, &here)).collect(),
            Term::Except(term, exception) => &after(term, &here) - &after(exception, &here),
            Term::Repeat(term, mark) => {
                let mut newest = after(term, &here);
                let mut ends = if *mark == '+' {
                    newest.clone()
                } else {
                    &newest | &here
                };
                while *mark != '?' && !newest.is_empty() {
                    newest = &after(term, &newest) - &ends;
                    ends.extend(&newest);
                }
                ends
            }
        }
    }
}
