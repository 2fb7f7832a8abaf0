//! Maps the names in BoolNet text that no BoolNet reader takes, such as CaSQ's `IL6/IL6R_complex`
//! and `Ang_(1-7)`.

use indexmap::IndexSet;
use rustc_hash::FxHashSet;

use super::spellings::Spellings;
use crate::text::{Diagnostic, Edit, Source, Span, apply_edits, names};

/// BoolNet text with legal names.
pub struct Renamed {
    pub text: String,
    /// The names that were changed, as the file spells them.
    pub names: Vec<String>,
}

/// The text without the quotes that R and spreadsheets put around each field of a CSV file. It is
/// unchanged unless its header is quoted so.
pub fn without_csv_quotes(source: &Source) -> String {
    let text = source.text.as_str();
    if !text.to_ascii_lowercase().starts_with("\"targets\",") {
        return text.to_owned();
    }
    let mut edits = Vec::new();
    for line in source.lines.spans() {
        let code = line.of(text).split('#').next().unwrap_or_default();
        for quote in code.matches('"') {
            edits.push(Edit::replace(Span::within(text, quote), ""));
        }
    }
    apply_edits(text, &edits)
}

/// Leaves alone every word that could be a formula instead. Fails if two names would merge.
pub fn rename(source: &Source) -> Result<Renamed, Vec<Diagnostic>> {
    let text = source.text.as_str();
    let mut targets = FxHashSet::default();
    let mut all_words = Vec::new();
    for line in source.lines.spans() {
        let code = line.of(text).split('#').next().unwrap_or_default().trim();
        let words = words(code);
        if let Some(&target) = words.first()
            && let Some(rest) = code.strip_prefix(target)
            && rest.trim_start().starts_with(',')
            && !target.contains(['=', '*', '"'])
        {
            targets.insert(target);
            all_words.extend(words);
        }
    }
    let known: FxHashSet<&str> = all_words.iter().copied().collect();

    let mut spellings = Spellings::default();
    let mut errors = Vec::new();
    let mut edits = Vec::new();
    let mut changed = IndexSet::new();
    for word in all_words {
        let is_name = names::is_legal(word)
            || (targets.contains(word) && !is_constant(word))
            || cannot_be_a_formula(word, &known);
        if !is_name {
            continue;
        }
        let span = Span::within(text, word);
        let name = spellings.legal_name(word, span, &mut errors);
        if name != word {
            changed.insert(word);
            edits.push(Edit::replace(span, name));
        }
    }
    if !errors.is_empty() {
        return Err(errors);
    }
    Ok(Renamed {
        text: apply_edits(text, &edits),
        names: changed.into_iter().map(str::to_owned).collect(),
    })
}

fn is_constant(word: &str) -> bool {
    ["0", "1", "true", "false"].contains(&word.to_ascii_lowercase().as_str())
}

/// Whether a word without a rule of its own is surely a name. `A-B` may mean `A & !B` if both are
/// nodes, `A+B` an OR, and `xor(A,B)` a function. A slash is no operator in any tool.
fn cannot_be_a_formula(word: &str, known: &FxHashSet<&str>) -> bool {
    if names::is_reserved(word) || word.parse::<f64>().is_ok() {
        return false;
    }
    let is_in_names =
        |character: char| character.is_alphanumeric() || "_/-.+'(),".contains(character);
    let has_plus_before_operand = word
        .split('+')
        .skip(1)
        .any(|rest| rest.starts_with(|first: char| first.is_alphanumeric() || first == '('));
    if !word.chars().all(is_in_names) || has_plus_before_operand {
        return false;
    }
    if let Some((_, arguments)) = word.split_once('(') {
        let mut arguments = arguments.split([',', '(', ')']);
        return !arguments.any(|argument| names::is_legal(argument) && known.contains(argument));
    }
    !word.contains(['-', '.']) || !word.split(['-', '.']).all(|part| known.contains(part))
}

/// The pieces of a line between blanks, commas, operators and brackets. A bracket that opens within
/// a word belongs to it, as in `PI(4,5)P2`.
fn words(code: &str) -> Vec<&str> {
    let mut words = Vec::new();
    let mut start = 0;
    let mut skip_to = 0;
    for (offset, character) in code.char_indices() {
        if offset < skip_to || !(is_separator(character) || "(),".contains(character)) {
            continue;
        }
        let word = &code[start..offset];
        if character == '('
            && !word.is_empty()
            && !is_function_or_operator(word)
            && let Some(length) = bracket_length(&code[offset..])
        {
            skip_to = offset + length;
            continue;
        }
        if !word.is_empty() {
            words.push(word);
        }
        start = offset + character.len_utf8();
    }
    if start < code.len() {
        words.push(&code[start..]);
    }
    words
}

fn is_separator(character: char) -> bool {
    character.is_whitespace() || "&|!".contains(character)
}

fn is_function_or_operator(word: &str) -> bool {
    names::is_reserved(word) || ["and", "or", "not"].contains(&word.to_ascii_lowercase().as_str())
}

/// The length through the closing bracket, unless an operator or another bracket comes first.
fn bracket_length(text: &str) -> Option<usize> {
    let inside = &text["(".len()..];
    let end = inside.find(|character| is_separator(character) || "()".contains(character))?;
    if inside[end..].starts_with(')') {
        Some(end + "()".len())
    } else {
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn renamed(text: &str) -> String {
        rename(&Source::new("m.bnet", text)).unwrap().text
    }

    #[test]
    fn names_with_slashes_dashes_and_brackets_are_mapped() {
        assert_eq!(
            renamed("PI(4,5)P2, !(A/B_complex&Ang_(1-7))|Ca2+c # A/B\nCa2+c, NF-kB&(Na+|A)\n"),
            "PI_4_5_P2, !(A_B_complex&Ang__1_7_)|Ca2_c # A/B\nCa2_c, NF_kB&(Na_|A)\n"
        );
    }

    #[test]
    fn what_could_be_a_formula_stays() {
        let text = "A, A-B | xor(A,B) | C+D | ~A | A[-1] | maj(A,B,1)\nB, not(A), 0.5\n";
        assert_eq!(renamed(text), text);
    }

    #[test]
    fn quotes_never_become_a_part_of_a_name() {
        let one_quoted = "\"A\", B\nB, A\n";
        assert_eq!(renamed(one_quoted), one_quoted);
        let table = Source::new(
            "m.csv",
            "\"targets\",\"factors\"\n\"A\",\"maj(A, B, C)\" # \"x\"\n",
        );
        assert_eq!(
            without_csv_quotes(&table),
            "targets,factors\nA,maj(A, B, C) # \"x\"\n"
        );
    }

    #[test]
    fn two_names_never_merge() {
        assert!(rename(&Source::new("m.bnet", "A/B, A_B\n")).is_err());
    }
}
