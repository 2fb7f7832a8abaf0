//! Collects the names and findings of a line while it is parsed.

use std::sync::{Arc, OnceLock};

use indexmap::IndexMap;
use rustc_hash::FxHashMap;

use super::codes::{ILLEGAL_NAME, SYNTAX_ERROR};
use super::foreign::{Translation, terms_of_sum};
use super::lexer::{Kind, Token, constant, is_number, kind_at};
use super::tree::{Line, Meaning, Statement};
use crate::text::{Diagnostic, Edit, Span, names, quoted};
use bnet_engine::logic::{Compiled, Formula, TooLarge};

/// A [`Line`] that is still being parsed.
pub(super) struct LineBuilder<'a> {
    pub text: &'a str,
    pub line: Line,
    pub translation: Translation<'a>,
    pub compiled: &'a mut CompiledFormulas,
    /// The words that stand for a node but cannot be its name.
    pub illegal_names: Vec<Span>,
}

impl<'a> LineBuilder<'a> {
    pub fn new(text: &'a str, compiled: &'a mut CompiledFormulas) -> Self {
        Self {
            text,
            line: Line::default(),
            translation: Translation::new(text),
            compiled,
            illegal_names: Vec::new(),
        }
    }

    pub fn report(&mut self, diagnostic: Diagnostic) {
        self.line.diagnostics.push(diagnostic);
    }

    /// Records a word that stands for a node, and says whether it is a legal name.
    pub fn mention(&mut self, word: Span) -> bool {
        let is_legal = names::is_legal(word.of(self.text));
        if is_legal {
            self.line.mentions.push(word);
        } else {
            self.illegal_names.push(word);
        }
        is_legal
    }

    /// Records every word that is not a function, a constant or a number. This needs no parse, so
    /// a broken line keeps its names.
    pub fn mention_all(&mut self, tokens: &[Token]) {
        for (index, token) in tokens.iter().enumerate() {
            if token.kind != Kind::Word {
                continue;
            }
            let is_function = match kind_at(tokens, index + 1) {
                Some(Kind::Open) => true,
                Some(Kind::Delay) => kind_at(tokens, index + 2) == Some(Kind::Open),
                _ => false,
            };
            let word = token.span.of(self.text);
            if !is_function && constant(word).is_none() && !is_number(word) {
                self.mention(token.span);
            }
        }
    }

    /// Adds the findings that need the whole line. A line with an error loses its rule or
    /// directive, so that no analysis runs on a guess.
    pub fn finish(mut self, statement: Statement) -> Line {
        self.report_illegal_names();
        let mut line = self.line;
        let is_readable = !line
            .diagnostics
            .iter()
            .any(|found| *found.code == SYNTAX_ERROR);
        line.diagnostics
            .extend(self.translation.finish(is_readable));
        line.statement = statement;
        if line.has_error() {
            match &mut line.statement {
                Statement::Rule(rule) => rule.body = None,
                Statement::Directive(directive) => *directive = None,
                Statement::Blank | Statement::Header(_) => {}
            }
        }
        line
    }

    /// Reports each illegal name once, with a fix that renames it throughout the line.
    fn report_illegal_names(&mut self) {
        let mut spans_by_name: IndexMap<&str, Vec<Span>> = IndexMap::new();
        for &span in &self.illegal_names {
            spans_by_name
                .entry(span.of(self.text))
                .or_default()
                .push(span);
        }
        for (name, spans) in spans_by_name {
            let legal_name = names::legalised(name);
            let reason = if names::is_reserved(name) {
                "it is a reserved word"
            } else {
                "a name has only ASCII letters, digits and `_`, and starts with no digit"
            };
            let (old, new) = (quoted(name), quoted(&legal_name));
            let renames: Vec<Edit> = spans
                .iter()
                .map(|&span| Edit::replace(span, legal_name.as_ref()))
                .collect();
            let mut error = ILLEGAL_NAME
                .at(
                    spans[0],
                    format!("{old} cannot be a name: {reason}. Write {new}."),
                )
                .with_fix(format!("Rename {old} to {new}"), renames);
            if let Some(terms) = terms_of_sum(name) {
                let either = terms.join(" | ");
                error.message += &format!(" If the `+` means or, write {}.", quoted(&either));
                let edits: Vec<Edit> = spans
                    .iter()
                    .map(|&span| Edit::replace(span, &either))
                    .collect();
                error = error.with_fix(format!("Write {}", quoted(&either)), edits);
            }
            self.report(error);
        }
    }
}

/// The short formulas that have been compiled so far. Variables are numbered by first appearance,
/// so `A & !B` and `C & !D` are one formula, and a large model has few distinct ones.
#[derive(Default)]
pub(super) struct CompiledFormulas(FxHashMap<Formula, Arc<Meaning>>);

impl CompiledFormulas {
    /// A formula with more steps than this seldom comes twice, and is not worth keeping.
    const LONGEST_KEPT: usize = 64;

    pub fn get_or_compile(&mut self, formula: &Formula) -> Result<Arc<Meaning>, TooLarge> {
        let is_short = formula.0.len() <= Self::LONGEST_KEPT;
        if is_short && let Some(meaning) = self.0.get(formula) {
            return Ok(meaning.clone());
        }
        let Compiled { function, order } = formula.compile()?;
        let meaning = Arc::new(Meaning {
            function: function.into(),
            order,
            effects: OnceLock::new(),
        });
        if is_short {
            self.0.insert(formula.clone(), meaning.clone());
        }
        Ok(meaning)
    }
}
