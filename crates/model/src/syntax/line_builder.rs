//! Collects the names and findings of a line while it is parsed.

use std::sync::{Arc, OnceLock};

use indexmap::IndexMap;
use rustc_hash::FxHashMap;

use super::codes::{DOUBLE_NEGATION, ILLEGAL_NAME, REPEATED_ARGUMENT, WORD_CONSTANT};
use super::foreign::Translation;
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
    /// The calls of `maj`, `sumgt`, `sumlt` and `sumis`, in the order in which they close.
    pub threshold_calls: Vec<Span>,
}

impl<'a> LineBuilder<'a> {
    pub fn new(text: &'a str, compiled: &'a mut CompiledFormulas) -> Self {
        Self {
            text,
            line: Line::default(),
            translation: Translation::new(text),
            compiled,
            illegal_names: Vec::new(),
            threshold_calls: Vec::new(),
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
        self.mark_fixes_in_thresholds_unsafe();
        self.report_illegal_names();
        let mut line = self.line;
        line.diagnostics.extend(self.translation.finish());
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

    /// A threshold function counts arguments of the same text once. A fix inside its call could
    /// make two arguments the same text, and so change the rule.
    fn mark_fixes_in_thresholds_unsafe(&mut self) {
        let calls = &self.threshold_calls;
        let (Some(first), Some(last)) = (calls.iter().min(), calls.last()) else {
            return;
        };
        let all_calls = first.to(*last);
        for diagnostic in &mut self.line.diagnostics {
            let may_change_an_argument = *diagnostic.code == WORD_CONSTANT
                || *diagnostic.code == DOUBLE_NEGATION
                || (*diagnostic.code == REPEATED_ARGUMENT && calls.len() > 1);
            if !may_change_an_argument {
                continue;
            }
            for fix in &mut diagnostic.fixes {
                if fix.edits.iter().any(|edit| edit.span.touches(all_calls)) {
                    fix.safe = false;
                }
            }
        }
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
            let error = ILLEGAL_NAME
                .at(
                    spans[0],
                    format!("{old} cannot be a name: {reason}. Write {new}."),
                )
                .with_fix(format!("Rename {old} to {new}"), renames);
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
