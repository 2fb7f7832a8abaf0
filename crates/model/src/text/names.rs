//! Which names a model can hold, and how other names map to them.

use std::borrow::Cow;

/// BoolNet's functions and the constants, which are reserved in any letter case.
const RESERVED: [&str; 11] = [
    "all", "any", "maj", "sumgt", "sumlt", "sumis", "timeis", "timegt", "timelt", "true", "false",
];

pub fn is_reserved(name: &str) -> bool {
    RESERVED.iter().any(|word| word.eq_ignore_ascii_case(name))
}

/// A name has ASCII letters, digits and `_`, starts with no digit, and is not reserved.
pub fn is_legal(name: &str) -> bool {
    name.starts_with(|first: char| !first.is_ascii_digit())
        && name
            .bytes()
            .all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
        && !is_reserved(name)
}

/// The legal name for any name. All formats share this mapping, so that their names match: `NF-kB`
/// is `NF_kB`, `TNFα` is `TNFa` and `4EBP1` is `_4EBP1`.
pub fn legalised(name: &str) -> Cow<'_, str> {
    if is_legal(name) {
        return name.into();
    }
    let ascii = deunicode::deunicode_with_tofu(name, "_");
    let plain = ascii.replace(|character: char| !character.is_ascii_alphanumeric(), "_");
    if is_legal(&plain) {
        plain.into()
    } else {
        format!("_{plain}").into()
    }
}

/// The candidate that `word` most likely misspells: one that differs in case alone, or else by one
/// typing mistake, or by two in a word of five letters or more. The first of equals wins.
pub fn closest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let word = word.to_ascii_lowercase();
    let most_mistakes = if word.len() < 5 { 1 } else { 2 };
    let mut best = None;
    // Any word can be turned into any other by changing all its letters.
    let mut distance_to_beat = word.len().min(most_mistakes + 1);
    for candidate in candidates {
        if candidate.len().abs_diff(word.len()) > most_mistakes {
            continue;
        }
        let distance = strsim::osa_distance(&word, &candidate.to_ascii_lowercase());
        if distance < distance_to_beat {
            best = Some(candidate);
            distance_to_beat = distance;
        }
    }
    best
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn foreign_names_become_legal() {
        let mapped = ["IL-2", "IKKβ", "53BP1", "Fos/Jun", "Any", "p53", ""]
            .map(|name| legalised(name).into_owned());
        assert_eq!(
            mapped,
            ["IL_2", "IKKb", "_53BP1", "Fos_Jun", "_Any", "p53", "_"]
        );
    }

    #[test]
    fn case_is_the_likeliest_mistake() {
        assert_eq!(closest("ERK", ["Erk1", "erk", "MEK"]), Some("erk"));
        assert_eq!(closest("stesp", ["steps", "update"]), Some("steps"));
        assert_eq!(closest("A", ["B"]), None);
    }
}
