//! The model language. Each line parses alone, so one mistake never hides another and an edit reparses one line.
//!
//! Spans inside a [`Line`] count from the start of that line.

pub mod codes;
mod directive;
mod expression;
mod foreign;
mod format;
mod lexer;
mod line;
mod tree;

use std::sync::Arc;

use rustc_hash::FxHashMap;

pub use directive::KEYWORDS;
pub use format::format;
pub use lexer::{Kind, Token, tokens};
pub use line::{Parser, parse_foreign_expression};
pub use tree::*;

use crate::text::Source;

/// What we write as a header: the one spelling that every tool reads.
pub const HEADER: &str = "targets, factors";

/// Parses each line of `source`, reusing those that an earlier version had too.
pub fn parse(source: &Source, earlier: Option<(&Source, &[Arc<Line>])>) -> Vec<Arc<Line>> {
    let count = source.lines.spans().len();
    let mut parser = Parser::default();
    let Some((old_source, old_lines)) = earlier else {
        return (0..count)
            .map(|line| parser.line(source.line(line)))
            .collect();
    };
    let same = |&(new, old): &(usize, usize)| source.line(new) == old_source.line(old);
    let prefix = (0..count).zip(0..old_lines.len()).take_while(same).count();
    let suffix = (prefix..count)
        .rev()
        .zip((prefix..old_lines.len()).rev())
        .take_while(same)
        .count();
    let moved: FxHashMap<&str, &Arc<Line>> = (prefix..old_lines.len() - suffix)
        .map(|line| (old_source.line(line), &old_lines[line]))
        .collect();
    let middle = (prefix..count - suffix)
        .map(|line| source.line(line))
        .map(|text| {
            moved
                .get(text)
                .map_or_else(|| parser.line(text), |&line| line.clone())
        });
    let (before, after) = (&old_lines[..prefix], &old_lines[old_lines.len() - suffix..]);
    before
        .iter()
        .cloned()
        .chain(middle)
        .chain(after.iter().cloned())
        .collect()
}

#[cfg(test)]
mod tests;
