//! What a line says.

use std::sync::{Arc, OnceLock};

use num_bigint::BigUint;

use crate::text::{Diagnostic, Span};
use bnet_engine::logic::{Effect, Formula, Function, Sign};

#[derive(Debug, Default)]
pub struct Line {
    pub statement: Statement,
    /// Every legal node name, in order, even where the line is broken.
    pub mentions: Vec<Span>,
    pub comment: Option<Span>,
    pub diagnostics: Vec<Diagnostic>,
    /// A place for higher layers to keep findings that depend on this line's text alone.
    pub lints: OnceLock<Vec<Diagnostic>>,
}

#[derive(Debug, Default)]
pub enum Statement {
    /// Nothing, or only a comment.
    #[default]
    Blank,
    Header(Span),
    Rule(RuleLine),
    /// `None` when it has a syntax error.
    Directive(Option<Box<Directive>>),
}

#[derive(Debug, Default)]
pub struct RuleLine {
    /// From the first token to the last.
    pub span: Span,
    /// `None` when the line does not start with a legal name.
    pub target: Option<Span>,
    /// `None` when the line has an error.
    pub body: Option<Expression>,
    /// The third field, if any.
    pub probability: Option<(Span, f64)>,
    /// `target, factor` and the like: a mistyped header on the first line, and a rule on any other.
    pub resembles_header: bool,
}

#[derive(Debug)]
pub struct Expression {
    /// Variables are numbered by first appearance.
    pub formula: Formula,
    /// For each step of the formula, the text of its subformula with any brackets around it.
    pub spans: Vec<Span>,
    /// For each variable of the formula, where it first appears.
    pub names: Vec<Span>,
    /// The name of the first function that it calls.
    pub first_call: Option<Span>,
    pub meaning: Arc<Meaning>,
}

/// A compiled formula, shared among rules of the same shape.
#[derive(Debug)]
pub struct Meaning {
    pub function: Arc<Function>,
    /// Variable `i` of the function is variable `order[i]` of the formula.
    pub order: Vec<usize>,
    pub(super) effects: OnceLock<Vec<Effect>>,
}

impl Meaning {
    /// By variable of the function.
    pub fn effects(&self) -> &[Effect] {
        self.effects.get_or_init(|| self.function.effects())
    }
}

impl Expression {
    pub fn span(&self) -> Span {
        self.spans[self.spans.len() - 1]
    }

    /// The names in the order of the function's variables.
    pub fn regulators(&self) -> impl Iterator<Item = Span> {
        self.meaning
            .order
            .iter()
            .map(|&variable| self.names[variable])
    }
}

#[derive(Debug)]
pub enum Directive {
    Edge {
        source: Span,
        sign: Sign,
        target: Span,
    },
    /// The path, without its quotes.
    Network(Span),
    Data(Span),
    Pin(Vec<Assignment>),
    Check {
        claim: ClaimSyntax,
        when: Vec<Assignment>,
    },
    /// Keys and values, the latter without quotes.
    Set(Vec<(Span, Span)>),
    Allow(Vec<Span>),
}

#[derive(Debug)]
pub enum ClaimSyntax {
    Fixed { name: Span, values: Vec<Assignment> },
    Expect(Quantifier, Expression),
    Count(Span, BigUint),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Quantifier {
    All,
    Some,
    No,
}

/// `A=1`.
#[derive(Clone, Copy, Debug)]
pub struct Assignment {
    pub span: Span,
    pub node: Span,
    pub value: bool,
}

impl Line {
    pub fn rule(&self) -> Option<&RuleLine> {
        if let Statement::Rule(rule) = &self.statement {
            Some(rule)
        } else {
            None
        }
    }

    pub fn directive(&self) -> Option<&Directive> {
        if let Statement::Directive(directive) = &self.statement {
            directive.as_deref()
        } else {
            None
        }
    }

    pub fn has_error(&self) -> bool {
        self.diagnostics.iter().any(Diagnostic::is_error)
    }
}
