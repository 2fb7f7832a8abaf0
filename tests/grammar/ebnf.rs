//! Runs a grammar in the notation of `grammar/bnet.ebnf`, by following every alternative at once.

use std::collections::{BTreeSet, HashMap};
use std::ops::RangeInclusive;

use chumsky::prelude::*;

const BLANKS: [char; 2] = [' ', '\t'];

/// The right-hand side of each rule, by name.
pub struct Grammar(HashMap<String, Term>);

#[derive(Clone)]
enum Term {
    /// `"text"`.
    Text(String),
    /// `'text'`.
    TextInAnyCase(String),
    /// `[a-z]` or `[^a-z]`.
    Class {
        ranges: Vec<RangeInclusive<char>>,
        is_negated: bool,
    },
    /// The name of a rule. One that starts with a capital is a token.
    Rule(String),
    Sequence(Vec<Term>),
    /// `a | b`.
    Choice(Vec<Term>),
    /// `a - b`.
    Except(Box<Term>, Box<Term>),
    /// `a?`.
    Optional(Box<Term>),
    /// `a+`. With `Optional` around it, `a*`.
    OneOrMore(Box<Term>),
}

impl Grammar {
    pub fn parse(source: &str) -> Self {
        let (_opening_comment, text) = source.split_once("*/").unwrap();
        let rule = name().then_ignore(just("::=")).then(term());
        Self(rule.repeated().collect().parse(text).unwrap())
    }

    pub fn accepts(&self, line: &str) -> bool {
        let line = line.trim_matches(BLANKS);
        let matcher = Matcher {
            grammar: self,
            line,
            is_inside_token: false,
        };
        matcher.ends(&self.0["line"], 0).contains(&line.len())
    }
}

type Errors<'a> = extra::Err<Rich<'a, char>>;

fn name<'a>() -> impl Parser<'a, &'a str, String, Errors<'a>> + Clone {
    text::ascii::ident().map(str::to_owned).padded()
}

fn in_quotes<'a>(quote: char) -> impl Parser<'a, &'a str, String, Errors<'a>> + Clone {
    none_of(quote)
        .repeated()
        .collect()
        .delimited_by(just(quote), just(quote))
}

fn character_class<'a>() -> impl Parser<'a, &'a str, Term, Errors<'a>> + Clone {
    let hexadecimal = just("#x")
        .ignore_then(text::digits(16).to_slice())
        .map(|digits| char::from(u8::from_str_radix(digits, 16).unwrap()));
    let character = hexadecimal.or(none_of(']'));
    let range = character
        .then(just('-').ignore_then(character).or_not())
        .map(|(first, last)| first..=last.unwrap_or(first));
    just('^')
        .or_not()
        .then(range.repeated().collect())
        .delimited_by(just('['), just(']'))
        .map(|(caret, ranges)| Term::Class {
            ranges,
            is_negated: caret.is_some(),
        })
}

/// A right-hand side, built from the tightest construct to the loosest.
fn term<'a>() -> impl Parser<'a, &'a str, Term, Errors<'a>> {
    recursive(|term| {
        let atom = choice((
            in_quotes('"').map(Term::Text),
            in_quotes('\'').map(Term::TextInAnyCase),
            character_class(),
            // A name before `::=` starts the next rule.
            name().then_ignore(just("::=").not()).map(Term::Rule),
            term.delimited_by(just('('), just(')')),
        ));
        let repeat = atom.foldl(one_of("?*+").repeated(), repeated).padded();
        let exceptions = just('-').ignore_then(repeat.clone()).repeated();
        let except = repeat.foldl(exceptions, |term, exception| {
            Term::Except(term.into(), exception.into())
        });
        let sequence = except.repeated().at_least(1).collect().map(Term::Sequence);
        let alternatives = sequence.separated_by(just('|')).at_least(1).collect();
        alternatives.map(Term::Choice).boxed()
    })
}

fn repeated(term: Term, suffix: char) -> Term {
    match suffix {
        '?' => Term::Optional(term.into()),
        '+' => Term::OneOrMore(term.into()),
        _ => Term::Optional(Term::OneOrMore(term.into()).into()),
    }
}

type Offsets = BTreeSet<usize>;

struct Matcher<'a> {
    grammar: &'a Grammar,
    line: &'a str,
    /// Blanks may stand between tokens, but not inside one.
    is_inside_token: bool,
}

impl Matcher<'_> {
    /// Every offset at which a match of `term` from `start` can end.
    fn ends(&self, term: &Term, start: usize) -> Offsets {
        if !self.is_inside_token && is_token(term) {
            return self.ends_of_token(term, start);
        }
        let rest = &self.line[start..];
        let mut ends = Offsets::new();
        match term {
            Term::Text(text) => {
                if rest.starts_with(text) {
                    ends.insert(start + text.len());
                }
            }
            Term::TextInAnyCase(text) => {
                if rest
                    .get(..text.len())
                    .is_some_and(|found| found.eq_ignore_ascii_case(text))
                {
                    ends.insert(start + text.len());
                }
            }
            Term::Class { ranges, is_negated } => {
                if let Some(next) = rest.chars().next()
                    && ranges.iter().any(|range| range.contains(&next)) != *is_negated
                {
                    ends.insert(start + next.len_utf8());
                }
            }
            Term::Rule(name) => ends = self.ends(&self.grammar.0[name], start),
            Term::Sequence(terms) => {
                ends.insert(start);
                for term in terms {
                    ends = self.ends_from_any(term, &ends);
                }
            }
            Term::Choice(terms) => {
                for term in terms {
                    ends.extend(self.ends(term, start));
                }
            }
            Term::Except(term, exception) => {
                ends = &self.ends(term, start) - &self.ends(exception, start);
            }
            Term::Optional(term) => {
                ends = self.ends(term, start);
                ends.insert(start);
            }
            Term::OneOrMore(term) => {
                let mut new_ends = self.ends(term, start);
                while !new_ends.is_empty() {
                    ends.extend(&new_ends);
                    new_ends = &self.ends_from_any(term, &new_ends) - &ends;
                }
            }
        }
        ends
    }

    fn ends_from_any(&self, term: &Term, starts: &Offsets) -> Offsets {
        starts
            .iter()
            .flat_map(|&start| self.ends(term, start))
            .collect()
    }

    /// A token may follow blanks, and cannot end in the middle of a word.
    fn ends_of_token(&self, token: &Term, start: usize) -> Offsets {
        let line = self.line;
        let after_blanks = line.len() - line[start..].trim_start_matches(BLANKS).len();
        let inside = Matcher {
            is_inside_token: true,
            ..*self
        };
        let mut ends = inside.ends(token, after_blanks);
        ends.retain(|&end| {
            !(line[..end].ends_with(is_in_word) && line[end..].starts_with(is_in_word))
        });
        ends
    }
}

fn is_token(term: &Term) -> bool {
    match term {
        Term::Text(_) | Term::TextInAnyCase(_) => true,
        Term::Rule(name) => name.starts_with(char::is_uppercase),
        _ => false,
    }
}

fn is_in_word(character: char) -> bool {
    character.is_ascii_alphanumeric() || character == '_'
}
