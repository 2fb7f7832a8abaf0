//! Which names a model can hold, and how other names map to them.

use std::borrow::Cow;

const RESERVED: [&str; 11] = [
    "all", "any", "maj", "sumgt", "sumlt", "sumis", "timeis", "timegt", "timelt", "true", "false",
];

pub fn is_reserved(name: &str) -> bool {
    RESERVED.iter().any(|word| word.eq_ignore_ascii_case(name))
}

pub fn is_legal(name: &str) -> bool {
    name.starts_with(|first: char| !first.is_ascii_digit())
        && name
            .bytes()
            .all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
        && !is_reserved(name)
}

/// The one mapping for all formats: `NF-kB` is `NF_kB`, `TNFα` is `TNFa` and `4EBP1` is `_4EBP1`.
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

/// The candidate that `word` most likely misspells: one that differs in case alone, or else by a slip or two.
pub fn closest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let (word, slips) = (word.to_ascii_lowercase(), word.len().div_ceil(4).min(2));
    candidates
        .into_iter()
        .filter(|candidate| candidate.len().abs_diff(word.len()) <= slips)
        .map(|candidate| {
            (
                strsim::osa_distance(&word, &candidate.to_ascii_lowercase()),
                candidate,
            )
        })
        .filter(|&(distance, _)| distance <= slips && distance < word.len())
        .min_by_key(|&(distance, _)| distance)
        .map(|(_, candidate)| candidate)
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
    fn case_is_the_likeliest_slip() {
        assert_eq!(closest("ERK", ["Erk1", "erk", "MEK"]), Some("erk"));
        assert_eq!(closest("stesp", ["steps", "update"]), Some("steps"));
        assert_eq!(closest("A", ["B"]), None);
    }
}
