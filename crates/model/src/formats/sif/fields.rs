//! Splits a line of a SIF file into fields, and tells what a field is.

use crate::text::Span;
use bnet_engine::logic::Sign;

/// The fields of one line, without their quotes.
pub(super) struct Fields {
    pub spans: Vec<Span>,
    /// Only then may a name hold spaces and commas.
    pub is_tab_separated: bool,
}

/// Splits at tabs if that gives a whole edge, and at any blank otherwise.
pub(super) fn split(text: &str, line: Span) -> Fields {
    let content = without_comment(line.of(text));
    let spans = split_at(text, content, &['\t']);
    if spans.len() >= 3 {
        return Fields {
            spans,
            is_tab_separated: true,
        };
    }
    Fields {
        spans: split_at(text, content, &[' ', '\t', '\u{a0}']),
        is_tab_separated: false,
    }
}

/// A `#` inside a word is part of a name.
fn without_comment(line: &str) -> &str {
    for (offset, _) in line.match_indices('#') {
        let before = &line[..offset];
        if before.is_empty() || before.ends_with([' ', '\t']) {
            return before;
        }
    }
    line
}

/// The fields that are not empty. `content` must be a slice of `text`.
fn split_at(text: &str, content: &str, separators: &[char]) -> Vec<Span> {
    let mut spans = Vec::new();
    for field in content.split(separators) {
        let mut field = field.trim();
        if let Some(unquoted) = field
            .strip_prefix('"')
            .and_then(|rest| rest.strip_suffix('"'))
        {
            field = unquoted.trim();
        }
        if !field.is_empty() {
            spans.push(Span::within(text, field));
        }
    }
    spans
}

/// Whether a first line holds column titles, such as `Source Interaction Target`.
pub(super) fn is_header(text: &str, fields: &[Span]) -> bool {
    let [first, second, ..] = fields else {
        return false;
    };
    let first = first.of(text).to_ascii_lowercase();
    starts_with_any(&first, &["source", "from", "node1"])
        && sign_of_relation(second.of(text)).is_none()
}

/// The sign that a relation states, or `None` for a word that we do not know.
pub(super) fn sign_of_relation(word: &str) -> Option<Sign> {
    if let Ok(number) = word.parse::<f64>()
        && number.is_finite()
    {
        return Some(sign_of_number(number));
    }
    let word = word.to_ascii_lowercase();
    match word.as_str() {
        "?" | "-?" => Some(Sign::Unknown),
        "+" | "->" | "pos" | "positive" => Some(Sign::Activates),
        "-" | "-|" | "neg" | "negative" => Some(Sign::Inhibits),
        _ if starts_with_any(&word, &["activat", "stimulat", "up-regulat"]) => {
            Some(Sign::Activates)
        }
        _ if starts_with_any(&word, &["inhibit", "repress", "down-regulat"]) => {
            Some(Sign::Inhibits)
        }
        _ => None,
    }
}

fn sign_of_number(number: f64) -> Sign {
    if number > 0.0 {
        Sign::Activates
    } else if number < 0.0 {
        Sign::Inhibits
    } else {
        Sign::Unknown
    }
}

fn starts_with_any(word: &str, stems: &[&str]) -> bool {
    stems.iter().any(|stem| word.starts_with(stem))
}

/// Whether a SIF file would read the word as a gate: `and` in any case, and then a number.
pub fn is_gate(word: &str) -> bool {
    let Some((start, number)) = word.split_at_checked("and".len()) else {
        return false;
    };
    start.eq_ignore_ascii_case("and")
        && !number.is_empty()
        && number.bytes().all(|byte| byte.is_ascii_digit())
}

/// Whether a name has the look of CellNOpt's `A+B` or `A+!B`, as `Na+` has not.
pub(super) fn looks_like_a_conjunction(name: &str) -> bool {
    let mut parts_after_plus = name.split('+').skip(1);
    parts_after_plus
        .any(|part| part.starts_with(|first: char| first.is_alphabetic() || first == '!'))
}
