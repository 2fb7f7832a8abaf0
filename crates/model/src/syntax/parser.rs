//! The ways into the parser: a whole model, one line, or one expression of another tool.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::foreign::{Translation, join_names};
use super::lexer::{Kind, Token, kind_at, tokens};
use super::line_builder::{CompiledFormulas, LineBuilder};
use super::tree::{Line, Statement};
use super::{directive, formula_parser, rule};
use crate::text::{Diagnostic, Source, Span};
use bnet_engine::logic::Formula;

/// Parses each line of `source`. Lines that an earlier version had too are reused, even if they
/// have moved.
pub fn parse(source: &Source, earlier: Option<(&Source, &[Arc<Line>])>) -> Vec<Arc<Line>> {
    let count = source.lines.spans().len();
    let mut parser = Parser::default();
    let mut lines = Vec::with_capacity(count);
    let Some((old_source, old_lines)) = earlier else {
        for number in 0..count {
            lines.push(parser.line(source.line(number)));
        }
        return lines;
    };

    // Most edits leave the start and the end alone, and comparing is cheaper than hashing.
    let old_count = old_lines.len();
    let shorter_count = count.min(old_count);
    let mut same_at_start = 0;
    while same_at_start < shorter_count
        && source.line(same_at_start) == old_source.line(same_at_start)
    {
        same_at_start += 1;
    }
    let mut same_at_end = 0;
    while same_at_start + same_at_end < shorter_count
        && source.line(count - 1 - same_at_end) == old_source.line(old_count - 1 - same_at_end)
    {
        same_at_end += 1;
    }
    let old_middle: FxHashMap<&str, &Arc<Line>> = (same_at_start..old_count - same_at_end)
        .map(|number| (old_source.line(number), &old_lines[number]))
        .collect();

    lines.extend_from_slice(&old_lines[..same_at_start]);
    for number in same_at_start..count - same_at_end {
        let text = source.line(number);
        match old_middle.get(text) {
            Some(&old_line) => lines.push(old_line.clone()),
            None => lines.push(parser.line(text)),
        }
    }
    lines.extend_from_slice(&old_lines[old_count - same_at_end..]);
    lines
}

/// Parses lines one by one. Use one parser for many lines: it compiles a short formula only once,
/// however many rules have it.
#[derive(Default)]
pub struct Parser {
    /// The tokens of the current line, kept to save an allocation for each line.
    tokens: Vec<Token>,
    compiled: CompiledFormulas,
}

impl Parser {
    pub fn line(&mut self, text: &str) -> Arc<Line> {
        self.tokens.clear();
        self.tokens.extend(tokens(text));
        let mut builder = LineBuilder::new(text, &mut self.compiled);
        builder.line.comment = builder.translation.trim(&mut self.tokens);
        join_names(text, &mut self.tokens);

        let statement = match kind_at(&self.tokens, 0) {
            None => Statement::Blank,
            Some(Kind::Marker) => {
                let marker = self.tokens[0].span;
                let directive = directive::parse(&mut builder, marker, &self.tokens[1..]);
                Statement::Directive(directive.map(Box::new))
            }
            Some(_) => rule::parse_header_or_rule(&mut builder, &mut self.tokens),
        };
        Arc::new(builder.finish(statement))
    }
}

/// Reads an expression in the spelling of BoolNet, BooleanNet or AEON. Returns its formula, and
/// the name of each variable.
pub fn parse_foreign_expression(text: &str) -> Result<(Formula, Vec<Span>), Diagnostic> {
    // Most rules fit in this, which spares growing the list again and again.
    let mut all_tokens = Vec::with_capacity(32);
    all_tokens.extend(tokens(text));
    let mut translation = Translation::new(text);
    translation.trim(&mut all_tokens);
    join_names(text, &mut all_tokens);
    translation.translate_operators(&mut all_tokens);
    let parsed = formula_parser::parse(text, &all_tokens, Span::at(0))?;
    Ok((parsed.formula, parsed.names))
}
