//! Splits a line of a SIF file into fields, and tells what a field is.

use rustc_hash::FxHashSet;

use crate::text::{Span, quoted};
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

/// The one name that several words make in a file with tabs, unless a tab, a comma or a relation
/// among them shows that an edge is meant. `relations` are those of the file's other lines.
pub(super) fn as_one_name(text: &str, words: &[Span], relations: &FxHashSet<&str>) -> Option<Span> {
    let [first, second, rest @ ..] = words else {
        return None;
    };
    let content = first.to(*rest.last().unwrap_or(second)).of(text);
    let second = second.of(text);
    let has_relation = relations.contains(second) || sign_of_relation(second).is_some();
    let has_sign_last = rest.first().is_some_and(|third| is_one(third.of(text)));
    if has_relation || has_sign_last || content.contains(['\t', ',', ';']) {
        return None;
    }
    split_at(text, content, &['\t']).pop()
}

/// Whether a field is the usual spelling of a sign.
pub(super) fn is_one(field: &str) -> bool {
    matches!(field, "1" | "-1" | "+1")
}

/// Whether a field after a target is a weight or a reference, and so no further target.
pub(super) fn is_number_or_link(field: &str) -> bool {
    let is_number = field.contains(|character: char| character.is_ascii_digit())
        && field.replace(',', ".").parse::<f64>().is_ok();
    let lowercase = field.to_ascii_lowercase();
    is_number
        || field.contains("://")
        || starts_with_any(&lowercase, &["www.", "doi:", "pmid:", "pubmed:"])
}

/// A `#` inside a word is part of a name.
pub(super) fn without_comment(line: &str) -> &str {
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

/// The sign that a relation states, or `None` for a word that we do not know.
pub(super) fn sign_of_relation(word: &str) -> Option<Sign> {
    match word {
        "1" => return Some(Sign::Activates),
        "-1" => return Some(Sign::Inhibits),
        _ => {}
    }
    // Text that has passed through a word processor has a true minus sign or a dash.
    let word = word
        .to_ascii_lowercase()
        .replace(['\u{2212}', '\u{2013}'], "-");
    if let Ok(number) = word.replace(',', ".").parse::<f64>()
        && number.is_finite()
    {
        return Some(sign_of_number(number));
    }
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

/// Whether a relation is a number above 0, which could be a strength or a code, or has no sign.
pub(super) fn is_amount_or_no_sign(word: &str) -> bool {
    match sign_of_relation(word) {
        Some(Sign::Activates) => {
            word.starts_with(|first: char| first.is_ascii_digit() || first == '.')
        }
        Some(Sign::Inhibits) => false,
        Some(Sign::Unknown) | None => true,
    }
}

/// Whether a field is what a spreadsheet shows for a formula that failed.
pub(super) fn is_spreadsheet_error(field: &str) -> bool {
    matches!(field, "#N/A" | "#NAME?" | "#REF!" | "#VALUE!")
}

/// Whether a name is what spreadsheets make of gene symbols such as `MARCH1` and `SEPT2`.
pub(super) fn looks_like_a_date(name: &str) -> bool {
    let Some((day, month)) = name.split_once('-') else {
        return false;
    };
    day.parse::<u8>().is_ok() && ["Feb", "Mar", "Apr", "Sep", "Oct", "Nov", "Dec"].contains(&month)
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

pub(super) fn starts_with_any(word: &str, stems: &[&str]) -> bool {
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

/// The message for a line that could only be read by guessing, or `None` for a good one.
pub(super) fn what_is_wrong(text: &str, line: Span, fields: &Fields) -> Option<String> {
    let content = line.of(text);
    if !fields.is_tab_separated {
        if content.contains(',') || content.matches(';').count() > 1 {
            let line = quoted(content);
            return Some(format!(
                "{line} has a comma or semicolons. Separate the fields with tabs or spaces, or add \
                 a header such as `source,sign,target`."
            ));
        }
        if fields
            .spans
            .iter()
            .any(|field| field.of(text).starts_with('"'))
        {
            let line = quoted(content);
            return Some(format!(
                "{line} has a space inside quotes. Such names need tabs between the fields."
            ));
        }
    }
    if fields.spans.len() == 2 {
        let line = quoted(content);
        return Some(format!(
            "{line} has two fields. Write `source relation target`, such as `A 1 B`."
        ));
    }
    if let [first, second, third, ..] = fields.spans[..]
        && is_one(third.of(text))
        && sign_of_relation(second.of(text)).is_none()
    {
        let corrected = format!("{} {} {}", first.of(text), third.of(text), second.of(text));
        return Some(format!(
            "The sign goes in the middle: write {}.",
            quoted(&corrected)
        ));
    }
    None
}
