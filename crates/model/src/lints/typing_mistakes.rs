//! Tells a mistyped name from the name of a relative: `EKR` is a mistake for `ERK`, but `Cdk4` is
//! none for `Cdk6`.

use std::hash::{BuildHasher, Hasher};

use rustc_hash::FxBuildHasher;

/// Names longer than this are compared for case and underscores only.
const LONGEST_COMPARED: usize = 64;

/// A character as it was typed, and the one that it looks like.
const LOOK_ALIKES: [(u8, u8); 8] = [
    (b'0', b'o'),
    (b'o', b'0'),
    (b'1', b'l'),
    (b'l', b'1'),
    (b'1', b'i'),
    (b'i', b'1'),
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

fn differ_only_in_case_or_underscores(one: &str, other: &str) -> bool {
    significant_characters(one).eq(significant_characters(other))
}

/// The name in lower case, without underscores.
fn significant_characters(name: &str) -> impl Iterator<Item = u8> {
    name.bytes()
        .filter(|&character| character != b'_')
        .map(|character| character.to_ascii_lowercase())
}

/// How two names differ, from the surest sign of a typo to the weakest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Difference {
    CaseOrUnderscores,
    /// One letter of an ordinary word: `Insulim`, `Apoptosi`.
    InWord,
    /// One slip of a kind that seldom tells relatives apart: `EKR`, `P13K`, `PIK3`, `Rass`.
    Slip,
    /// One letter inside a short name: `TNF` and `TGF`.
    InnerLetter,
    /// One digit, or a first or last letter: `Cdk4` and `Cdk6`, `pERK` and `ERK`.
    LikeRelatives,
}

/// Two names without the start and the end that they share, in any case.
struct Mismatch<'a> {
    before: &'a [u8],
    typed: &'a [u8],
    meant: &'a [u8],
    after: &'a [u8],
}

/// `None` if it takes more than one mistake to get from one name to the other.
pub(super) fn difference(typed: &str, meant: &str) -> Option<Difference> {
    if differ_only_in_case_or_underscores(typed, meant) {
        return Some(Difference::CaseOrUnderscores);
    }
    // Any two names this short are alike.
    if meant.len() < 3 {
        return None;
    }
    let mismatch = Mismatch::between(typed.as_bytes(), meant.as_bytes());
    let is_one_mistake = mismatch.typed.len() <= 1 && mismatch.meant.len() <= 1;
    if !is_one_mistake && !mismatch.is_swap() {
        return None;
    }
    let difference = if mismatch.is_in_word() {
        Difference::InWord
    } else if mismatch.is_slip() {
        Difference::Slip
    } else if mismatch.is_inner_letter() {
        Difference::InnerLetter
    } else {
        Difference::LikeRelatives
    };
    Some(difference)
}

impl<'a> Mismatch<'a> {
    fn between(typed: &'a [u8], meant: &'a [u8]) -> Self {
        let same_start = count_equal(typed.iter(), meant.iter());
        let same_end = count_equal(
            typed[same_start..].iter().rev(),
            meant[same_start..].iter().rev(),
        );
        Self {
            before: &meant[..same_start],
            typed: &typed[same_start..typed.len() - same_end],
            meant: &meant[same_start..meant.len() - same_end],
            after: &meant[meant.len() - same_end..],
        }
    }

    fn differing(&self) -> impl Iterator<Item = &u8> {
        self.typed.iter().chain(self.meant)
    }

    fn is_swap(&self) -> bool {
        match *self.typed {
            [first, second] => self.meant.eq_ignore_ascii_case(&[second, first]),
            _ => false,
        }
    }

    /// A word is a run of five small letters, perhaps after a capital. A capital at its end names
    /// a relative, as in `CyclinA`.
    fn is_in_word(&self) -> bool {
        let small_before = run_length(self.before.iter().rev(), u8::is_ascii_lowercase);
        let small_after = run_length(self.after.iter(), u8::is_ascii_lowercase);
        let fits = if small_before == 0 {
            u8::is_ascii_alphabetic
        } else {
            u8::is_ascii_lowercase
        };
        small_before + small_after >= 5 && self.differing().all(fits)
    }

    fn is_slip(&self) -> bool {
        if self.is_swap() {
            // `IL12` and `IL21` are relatives.
            return !self.differing().all(u8::is_ascii_digit);
        }
        match (self.typed, self.meant) {
            ([typed], [meant]) => {
                LOOK_ALIKES.contains(&(typed.to_ascii_lowercase(), meant.to_ascii_lowercase()))
                    || (self.is_inner_letter() && self.letters_around() >= 5)
            }
            ([letter], []) | ([], [letter]) => {
                let is_long = self.before.len() + self.after.len() >= 4;
                self.is_doubling(*letter) || (self.is_inner_letter() && is_long)
            }
            _ => false,
        }
    }

    /// A second `i` is a Roman numeral, and a second `p` is another phosphate.
    fn is_doubling(&self, letter: u8) -> bool {
        let repeats = |previous: &u8| previous.eq_ignore_ascii_case(&letter);
        self.before.last().is_some_and(repeats)
            && letter.is_ascii_alphabetic()
            && !matches!(letter.to_ascii_lowercase(), b'i' | b'p')
    }

    /// Relatives differ at the start or the end of a name, or of its parts between underscores.
    fn is_inner_letter(&self) -> bool {
        self.differing().all(u8::is_ascii_alphabetic)
            && self.before.last().is_some_and(u8::is_ascii_alphanumeric)
            && self.after.first().is_some_and(u8::is_ascii_alphanumeric)
    }

    /// The number of letters that adjoin the mismatch, or 0 unless it has some on both sides.
    fn letters_around(&self) -> usize {
        let before = run_length(self.before.iter().rev(), u8::is_ascii_alphabetic);
        let after = run_length(self.after.iter(), u8::is_ascii_alphabetic);
        if before == 0 || after == 0 {
            return 0;
        }
        before + after
    }
}

/// The number of characters at the start that pass `test`.
fn run_length<'a>(characters: impl Iterator<Item = &'a u8>, test: fn(&u8) -> bool) -> usize {
    characters.take_while(|character| test(character)).count()
}

/// The number of characters at the start on which two sequences agree, in any case.
fn count_equal<'a>(
    one: impl Iterator<Item = &'a u8>,
    other: impl Iterator<Item = &'a u8>,
) -> usize {
    one.zip(other)
        .take_while(|(left, right)| left.eq_ignore_ascii_case(right))
        .count()
}
