//! BooleanNet rules: `A = B = True` gives initial values, and `2: A* = B and not C` is a rule of rank 2.

use super::Model;
use super::codes::{BAD_FOREIGN_LINE, UNSUPPORTED_MODEL};
use super::listing::Listing;
use crate::syntax::{self, Kind};
use crate::text::{Diagnostic, Source, quoted};

pub fn read(source: &Source) -> Result<Model, Vec<Diagnostic>> {
    let mut listing = Listing::new(source)?;
    let (mut initial, mut ranks) = (Vec::new(), Vec::new());
    for line in source
        .lines
        .spans()
        .iter()
        .map(|line| line.of(&source.text))
    {
        let (code, comment) = line
            .split_once('#')
            .map_or((line, None), |(code, comment)| (code, Some(comment)));
        let parts = split_rule(code);
        if let Some((_, target, _)) = parts {
            listing.node(target);
        }
        comment
            .into_iter()
            .for_each(|comment| listing.comment(comment));
        let read = match parts {
            Some((rank, target, body)) => {
                ranks.push(rank.unwrap_or(1));
                rule(&mut listing, target, body)
            }
            None if code.trim().is_empty() => Ok(()),
            None => initial_values(&mut listing, code.trim(), &mut initial),
        };
        listing.errors.extend(read.err());
    }
    listing.model.note_initial_values(&initial);
    if ranks.iter().any(|&rank| rank != ranks[0]) {
        listing.model.losses.push(
            "The ranks of the rules are dropped; `--update block:...` can order them.".into(),
        );
    }
    listing.finish()
}

/// The rank, the target and the expression.
pub fn split_rule(code: &str) -> Option<(Option<u64>, &str, &str)> {
    let (left, body) = code.split_once('=')?;
    let left = left.trim().strip_suffix('*')?;
    let (rank, target) = match left.split_once(':') {
        Some((rank, target)) => (Some(rank.trim().parse().ok()?), target.trim()),
        None => (None, left.trim()),
    };
    is_name(target).then_some((rank, target, body))
}

fn is_name(word: &str) -> bool {
    !word.is_empty()
        && word
            .chars()
            .all(|character| character.is_alphanumeric() || "_+-./".contains(character))
}

fn rule(listing: &mut Listing, target: &str, body: &str) -> Result<(), Diagnostic> {
    // Here `+` and `-` are letters, as in `Ca2+c`. The stand-in keeps every offset.
    let masked = body.replace(['+', '-'], "_");
    let start = listing.span(body).start();
    let (formula, names) =
        syntax::parse_foreign_expression(&masked).map_err(|error| error.shifted(start))?;
    let names: Vec<&str> = names.iter().map(|name| name.of(body)).collect();
    if let Some(random) = names.iter().find(|&&name| name == "Random") {
        return Err(UNSUPPORTED_MODEL.at(
            listing.span(random),
            "Rules that use `Random` are not analysed.",
        ));
    }
    // The parser takes `a-b` and `a_b` for one name, so each spelling is shown to the check for collisions.
    let words = syntax::tokens(&masked)
        .filter(|token| token.kind == Kind::Word)
        .map(|token| token.span.of(body));
    words
        .filter(|word| word.contains(['+', '-', '_']))
        .for_each(|word| _ = listing.node(word));
    listing.rule(target, &formula, &names)
}

fn initial_values(
    listing: &mut Listing,
    code: &str,
    initial: &mut Vec<(usize, bool)>,
) -> Result<(), Diagnostic> {
    let message = || {
        format!(
            "Expected `A* = B and not C` or `A = True`, but found {}.",
            quoted(code)
        )
    };
    let error = || BAD_FOREIGN_LINE.at(listing.span(code), message());
    let (names, value) = code.rsplit_once('=').ok_or_else(error)?;
    let is_triple = |value: &str| value.starts_with('(') && value.matches(',').count() == 2;
    let value = match value.trim().to_ascii_lowercase().as_str() {
        _ if !names.split('=').map(str::trim).all(is_name) => return Err(error()),
        "true" | "1" => Some(true),
        "false" | "0" => Some(false),
        "random" => None,
        triple if is_triple(triple) => None,
        _ => return Err(error()),
    };
    for name in names.split('=') {
        let node = listing.node(name.trim());
        initial.extend(value.map(|value| (node, value)));
    }
    Ok(())
}
