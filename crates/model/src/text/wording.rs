//! Small pieces of messages.

use std::fmt::Display;

/// `1 node`, `2 nodes`.
pub fn plural(count: impl Display, noun: &str) -> String {
    let count = count.to_string();
    let ending = if count == "1" { "" } else { "s" };
    format!("{count} {noun}{ending}")
}

/// The user's text in backticks. Long text is cut short, and control characters become spaces.
pub fn quoted(text: &str) -> String {
    const MAX_CHARACTERS: usize = 120;
    let mut shown = String::from('`');
    for (index, character) in text.chars().enumerate() {
        if index == MAX_CHARACTERS {
            shown.push('…');
            break;
        }
        shown.push(if character.is_control() {
            ' '
        } else {
            character
        });
    }
    shown.push('`');
    shown
}

/// `a, b, c and 4 more`.
pub fn listed<S: AsRef<str>>(items: impl IntoIterator<Item = S>, at_most: usize) -> String {
    let mut items = items.into_iter();
    let mut list = String::new();
    for (index, item) in items.by_ref().take(at_most).enumerate() {
        if index > 0 {
            list.push_str(", ");
        }
        list.push_str(item.as_ref());
    }
    match items.count() {
        0 => list,
        left_out => format!("{list} and {left_out} more"),
    }
}
