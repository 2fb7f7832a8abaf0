//! Tells a mistyped name from the name of a relative: `EKR` is a mistake for `ERK`, but `Cdk4` is
//! none for `Cdk6`.

use std::hash::{BuildHasher, Hasher};

use rustc_hash::FxBuildHasher;

/// Names longer than this are compared for case and underscores only.
const LONGEST_COMPARED: usize = 64;

/// A character as it was typed, and the one that it looks like.
const LOOK_ALIKES: [(u8, u8); 6] = [
    (b'0', b'o'),
    (b'o', b'0'),
    (b'1', b'l'),
    (b'l', b'1'),
    (b'l', b'i'),
    (b'i', b'l'),
];

/// Hashes of which two names share at least one if they are one mistake apart: those of the name
/// with each character left out in turn, and of the whole name. Case and underscores do not count.
pub(super) fn lookup_keys(name: &str) -> impl Iterator<Item = u64> {
    let positions = if name.len() > LONGEST_COMPARED {
        0
    } else {
        significant_characters(name).count()
    };
    let shortened = (0..positions).map(|left_out| hash_leaving_out(name, Some(left_out)));
    shortened.chain([hash_leaving_out(name, None)])
}

fn hash_leaving_out(name: &str, left_out: Option<usize>) -> u64 {
    let mut hasher = FxBuildHasher.build_hasher();
    for (position, character) in significant_characters(name).enumerate() {
        if Some(position) != left_out {
            hasher.write_u8(character);
        }
    }
    hasher.finish()
}

pub(super) fn hash_without_case(name: &str) -> u64 {
    let mut hasher = FxBuildHasher.build_hasher();
    for character in name.bytes() {
        hasher.write_u8(character.to_ascii_lowercase());
    }
    hasher.finish()
}

pub(super) fn differ_only_in_case_or_underscores(one: &str, other: &str) -> bool {
    significant_characters(one).eq(significant_characters(other))
}

/// The name in lower case, without underscores.
fn significant_characters(name: &str) -> impl Iterator<Item = u8> {
    name.bytes()
        .filter(|&character| character != b'_')
        .map(|character| character.to_ascii_lowercase())
}

/// Whether two names in lower case are one mistake apart, of a kind that does not tell relatives
/// apart.
pub(super) fn is_one_typing_mistake(typed: &[u8], meant: &[u8]) -> bool {
    // Any two names this short are alike.
    if meant.len() < 3 {
        return false;
    }
    let same_start = count_equal(typed.iter(), meant.iter());
    let same_end = count_equal(
        typed[same_start..].iter().rev(),
        meant[same_start..].iter().rev(),
    );
    let before = &meant[..same_start];
    let after = &meant[meant.len() - same_end..];
    let typed_part = &typed[same_start..typed.len() - same_end];
    let meant_part = &meant[same_start..meant.len() - same_end];
    let only_letters_differ = typed_part
        .iter()
        .chain(meant_part)
        .all(u8::is_ascii_alphabetic);

    match (typed_part, meant_part) {
        // Two letters are swapped.
        (&[first, second], [_, _]) => only_letters_differ && meant_part == [second, first],
        (&[typed], &[meant]) if LOOK_ALIKES.contains(&(typed, meant)) => true,
        // A letter is doubled, or a double letter is single. A second `i` is a Roman numeral, and a
        // second `p` is another phosphate.
        ([letter], []) | ([], [letter]) if before.last() == Some(letter) => {
            only_letters_differ && !matches!(letter, b'i' | b'p')
        }
        // A letter is added, missing or wrong.
        ([_], []) | ([], [_]) | ([_], [_]) => {
            only_letters_differ && is_inside_a_long_word(before, after)
        }
        _ => false,
    }
}

/// The number of characters at the start on which two sequences agree.
fn count_equal<'a>(
    one: impl Iterator<Item = &'a u8>,
    other: impl Iterator<Item = &'a u8>,
) -> usize {
    one.zip(other)
        .take_while(|(left, right)| left == right)
        .count()
}

/// Relatives differ at the start or end of a word, or in a short one: `pERK`, `CycB`, `TGF`.
fn is_inside_a_long_word(before: &[u8], after: &[u8]) -> bool {
    let letters_before = before
        .iter()
        .rev()
        .take_while(|character| character.is_ascii_alphabetic())
        .count();
    let letters_after = after
        .iter()
        .take_while(|character| character.is_ascii_alphabetic())
        .count();
    letters_before >= 1 && letters_after >= 1 && letters_before + letters_after >= 5
}
