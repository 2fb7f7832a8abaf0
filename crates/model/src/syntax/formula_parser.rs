//! Turns the tokens of an expression into a formula, whose steps are in postfix order.
//!
//! This is the shunting-yard algorithm: operators and brackets wait on a stack until their last
//! operand has been read. It does not recurse, because published rules nest 10,000 deep and run to
//! megabytes.

use rustc_hash::FxHashMap;

use super::argument_trees::ArgumentTrees;
use super::brackets::unmatched_closing;
use super::calls::OpenCall;
use super::codes::{REPEATED_ARGUMENT, SYNTAX_ERROR, TOO_LARGE};
use super::lexer::{Kind, Token, constant, is_number};
use crate::text::{Diagnostic, Edit, Span, quoted};
use bnet_engine::limits;
use bnet_engine::logic::{Formula, Op};

/// A formula that is not compiled yet. The first four fields are those of an `Expression`.
#[derive(Default)]
pub(super) struct ParsedFormula {
    pub formula: Formula,
    pub spans: Vec<Span>,
    pub names: Vec<Span>,
    pub first_call: Option<Span>,
    pub warnings: Vec<Diagnostic>,
}

/// Parses all of `tokens`. `before` is the token that precedes them, which gets the error if there
/// are none.
pub(super) fn parse(
    text: &str,
    tokens: &[Token],
    before: Span,
) -> Result<ParsedFormula, Diagnostic> {
    // Most tokens of a huge rule are brackets, which make no step.
    let capacity = tokens.len().min(1 << 16);
    let mut parser = FormulaParser {
        text,
        tokens,
        remaining: tokens,
        previous: before,
        parsed: ParsedFormula {
            formula: Formula(Vec::with_capacity(capacity)),
            spans: Vec::with_capacity(capacity),
            ..ParsedFormula::default()
        },
        variables: FxHashMap::default(),
        pending: Vec::new(),
        depth: 0,
        open_thresholds: 0,
        trees: ArgumentTrees::default(),
    };
    parser.read_operand()?;
    while let Some(token) = parser.next_token() {
        parser.read_after_operand(token)?;
    }
    parser.finish()
}

/// The error for a token that stands where `expected` should.
pub(super) fn unexpected(text: &str, token: Token, expected: &str) -> Diagnostic {
    let found = token.span.of(text);
    let advice = match found.chars().next() {
        Some('"') => " Names and rules take no quotes.".to_owned(),
        // Such a character may be invisible, or look like one of ours.
        Some(first) if first.is_control() || !first.is_ascii() => {
            format!(" It is the character U+{:04X}.", first as u32)
        }
        _ => String::new(),
    };
    let message = format!("Expected {expected}, but found {}.{advice}", quoted(found));
    SYNTAX_ERROR.at(token.span, message)
}

/// From the loosest to the tightest. The three that BoolNet lacks bind as they do in AEON.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Operator {
    Iff,
    Implies,
    Or,
    And,
    Xor,
    Not,
}

/// Something that has begun and not yet ended.
enum Pending {
    Operator(OpenOperator),
    Bracket(Span),
    Call(Box<OpenCall>),
}

/// An operator whose last operand has not been read yet. `A & B & C` is one with three operands.
#[derive(Clone, Copy)]
struct OpenOperator {
    operator: Operator,
    operands: u32,
    /// Its first operand, or the `!` itself.
    start: Span,
}

struct FormulaParser<'a> {
    text: &'a str,
    tokens: &'a [Token],
    remaining: &'a [Token],
    /// The token that was read last.
    previous: Span,
    parsed: ParsedFormula,
    /// The number of each name that has been read.
    variables: FxHashMap<&'a str, u32>,
    pending: Vec<Pending>,
    /// The number of brackets and calls in `pending`.
    depth: usize,
    /// How many of those are calls of threshold functions.
    open_thresholds: usize,
    /// It follows only the steps inside such calls.
    trees: ArgumentTrees,
}

impl FormulaParser<'_> {
    fn next_token(&mut self) -> Option<Token> {
        let (&token, rest) = self.remaining.split_first()?;
        self.remaining = rest;
        self.previous = token.span;
        Some(token)
    }

    /// Reads the next token only if it is of this kind.
    fn next_token_if(&mut self, kind: Kind) -> Option<Token> {
        if self.remaining.first()?.kind != kind {
            return None;
        }
        self.next_token()
    }

    fn push_step(&mut self, step: Op, span: Span) {
        if self.open_thresholds > 0 {
            self.trees.add_step(step);
        }
        self.write_step(step, span);
    }

    fn write_step(&mut self, step: Op, span: Span) {
        self.parsed.formula.0.push(step);
        self.parsed.spans.push(span);
    }

    /// The text of the operand that was finished last.
    fn last_operand(&self) -> Span {
        self.parsed.spans[self.parsed.spans.len() - 1]
    }

    /// Reads any negations, opening brackets and starts of calls, and then one name or constant.
    fn read_operand(&mut self) -> Result<(), Diagnostic> {
        while let Some(token) = self.next_token() {
            match token.kind {
                Kind::Not => self.pending.push(Pending::Operator(OpenOperator {
                    operator: Operator::Not,
                    operands: 1,
                    start: token.span,
                })),
                Kind::Open => self.open(Pending::Bracket(token.span), token.span)?,
                Kind::Word => match self.next_token_if(Kind::Open) {
                    Some(bracket) => self.open_call(token.span, bracket.span)?,
                    None => return self.push_name_or_constant(token.span),
                },
                _ => return Err(unexpected(self.text, token, "a name, `!` or `(`")),
            }
        }
        let previous = quoted(self.previous.of(self.text));
        let message = format!("Expected a name after {previous}, but the line ends.");
        Err(SYNTAX_ERROR.at(self.previous, message))
    }

    /// Handles the token that follows an operand, and reads the next operand if one must follow.
    fn read_after_operand(&mut self, token: Token) -> Result<(), Diagnostic> {
        let operator = match token.kind {
            Kind::And => Operator::And,
            Kind::Or => Operator::Or,
            Kind::Xor => Operator::Xor,
            Kind::Implies => Operator::Implies,
            Kind::Iff => Operator::Iff,
            Kind::Close => return self.close_bracket(token.span),
            Kind::Comma => return self.read_after_comma(token.span),
            Kind::Word | Kind::Open | Kind::Not => {
                let found = quoted(token.span.of(self.text));
                let message = format!("Expected `&` or `|` before {found}.");
                return Err(SYNTAX_ERROR.at(token.span, message));
            }
            _ => return Err(unexpected(self.text, token, "`&` or `|`")),
        };
        self.open_binary_operator(operator);
        self.read_operand()
    }

    fn push_name_or_constant(&mut self, span: Span) -> Result<(), Diagnostic> {
        let word = span.of(self.text);
        let step = if let Some(&variable) = self.variables.get(word) {
            Op::Var(variable)
        } else if let Some(value) = constant(word) {
            Op::Const(value)
        } else {
            Op::Var(self.add_variable(span)?)
        };
        self.push_step(step, span);
        Ok(())
    }

    /// Numbers a name that the expression has not had before.
    fn add_variable(&mut self, span: Span) -> Result<u32, Diagnostic> {
        let word = span.of(self.text);
        // The first test keeps names such as `Inf` and `NaN`, which parse as numbers too.
        if word.starts_with(|first: char| first.is_ascii_digit()) && word.parse::<f64>().is_ok() {
            let message = format!("{} is not a constant: write `0` or `1`.", quoted(word));
            return Err(SYNTAX_ERROR.at(span, message));
        }
        if self.variables.len() == limits::REGULATORS {
            let message = format!(
                "A rule may have at most {} distinct names.",
                limits::REGULATORS
            );
            return Err(TOO_LARGE.at(span, message));
        }
        let variable = self.parsed.names.len() as u32;
        self.variables.insert(word, variable);
        self.parsed.names.push(span);
        Ok(variable)
    }

    /// Starts an operator whose left operand has just been read, or lengthens a run of it.
    fn open_binary_operator(&mut self, operator: Operator) {
        // A run of `^` or `<=>` is taken two operands at a time, from the left.
        let takes_only_two = matches!(operator, Operator::Xor | Operator::Iff);
        while let Some(&Pending::Operator(open)) = self.pending.last()
            && (open.operator > operator || (takes_only_two && open.operator == operator))
        {
            self.close_operator(open);
        }

        let left_operand = self.last_operand();
        if operator == Operator::Implies {
            // `A => B` is `!A | B`.
            self.push_step(Op::Not, left_operand);
        }
        if let Some(Pending::Operator(open)) = self.pending.last_mut()
            && open.operator == operator
        {
            open.operands += 1;
            return;
        }
        self.pending.push(Pending::Operator(OpenOperator {
            operator,
            operands: 2,
            start: left_operand,
        }));
    }

    /// Takes `open` off the top of the stack and writes its steps.
    #[inline]
    fn close_operator(&mut self, open: OpenOperator) {
        self.pending.pop();
        let span = open.start.to(self.last_operand());
        let operands = open.operands;
        let step = match open.operator {
            Operator::Not => Op::Not,
            Operator::And => Op::And(operands),
            Operator::Or | Operator::Implies => Op::Or(operands),
            Operator::Xor | Operator::Iff => Op::Count {
                operands,
                at_least: 1,
                below: 2,
            },
        };
        self.push_step(step, span);
        if open.operator == Operator::Iff {
            // `A <=> B` is `!(A ^ B)`.
            self.push_step(Op::Not, span);
        }
    }

    /// Closes every operator inside the innermost open bracket or call.
    fn close_operators(&mut self) {
        while let Some(&Pending::Operator(open)) = self.pending.last() {
            self.close_operator(open);
        }
    }

    /// Enters a bracket or a call.
    fn open(&mut self, bracket: Pending, span: Span) -> Result<(), Diagnostic> {
        self.depth += 1;
        if self.depth > limits::NESTING {
            let message = format!("Brackets may be nested at most {} deep.", limits::NESTING);
            return Err(TOO_LARGE.at(span, message));
        }
        self.pending.push(bracket);
        Ok(())
    }

    fn open_call(&mut self, name: Span, bracket: Span) -> Result<(), Diagnostic> {
        let call = OpenCall::new(self.text, name, bracket, self.parsed.spans.len())?;
        if call.is_threshold() {
            self.open_thresholds += 1;
        }
        self.parsed.first_call.get_or_insert(name);
        self.open(Pending::Call(call.into()), name.to(bracket))
    }

    fn close_bracket(&mut self, closing: Span) -> Result<(), Diagnostic> {
        self.close_operators();
        match self.pending.pop() {
            Some(Pending::Bracket(opening)) => {
                // The text of the operand grows to include its brackets.
                let last_step = self.parsed.spans.len() - 1;
                self.parsed.spans[last_step] = opening.to(closing);
                self.depth -= 1;
                Ok(())
            }
            Some(Pending::Call(mut call)) => {
                self.end_argument(&mut call);
                self.close_call(&call, None, closing)
            }
            _ => {
                let before = &self.tokens[..self.tokens.len() - self.remaining.len() - 1];
                Err(unmatched_closing(self.text, before, closing))
            }
        }
    }

    /// Reads the start of a call's next argument, or the bound and bracket that end the call.
    fn read_after_comma(&mut self, comma: Span) -> Result<(), Diagnostic> {
        self.close_operators();
        let Some(Pending::Call(mut call)) = self.pending.pop() else {
            return Err(SYNTAX_ERROR.at(comma, "Expected `&` or `|`, but found `,`."));
        };
        self.end_argument(&mut call);
        if call.takes_bound()
            && let [number, closing, rest @ ..] = self.remaining
            && closing.kind == Kind::Close
            && is_number(number.span.of(self.text))
        {
            self.remaining = rest;
            // A bound too large to parse means the same as any other above the number of arguments.
            let bound = number.span.of(self.text).parse().unwrap_or(u32::MAX);
            return self.close_call(&call, Some(bound), closing.span);
        }
        self.pending.push(Pending::Call(call));
        self.read_operand()
    }

    /// Makes the last operand an argument of `call`, or drops it with a warning if it is a repeat.
    fn end_argument(&mut self, call: &mut OpenCall) {
        let argument = self.last_operand();
        let tree = call.is_threshold().then(|| self.trees.last());
        if !call.add_argument(tree) {
            self.trees.drop_last();
            let written = quoted(argument.of(self.text));
            let message = format!("{written} is repeated, and counts only once, as in BoolNet.");
            let removal = Edit::delete(Span::new(call.previous_argument_end, argument.end()));
            let warning = REPEATED_ARGUMENT
                .at(argument, message)
                .with_safe_fix("Remove the repeat", [removal]);
            self.parsed.warnings.push(warning);
            self.parsed.formula.0.truncate(call.argument_first_step);
            self.parsed.spans.truncate(call.argument_first_step);
        }
        call.argument_first_step = self.parsed.spans.len();
        call.previous_argument_end = argument.end();
    }

    /// Writes the step of a call that is off the stack and has all its arguments.
    fn close_call(
        &mut self,
        call: &OpenCall,
        bound: Option<u32>,
        closing: Span,
    ) -> Result<(), Diagnostic> {
        let span = call.opening.to(closing);
        let Some(step) = call.to_step(bound) else {
            let opening = call.opening.of(self.text);
            let message =
                format!("The last argument must be a whole number, as in `{opening}A, B, 1)`.");
            return Err(SYNTAX_ERROR.at(span, message));
        };
        if self.open_thresholds > 0 {
            self.trees.add_call(call.builtin, bound, step);
        }
        if call.is_threshold() {
            self.open_thresholds -= 1;
        }
        self.write_step(step, span);
        self.depth -= 1;
        Ok(())
    }

    fn finish(mut self) -> Result<ParsedFormula, Diagnostic> {
        self.close_operators();
        let unclosed = match self.pending.last() {
            Some(Pending::Bracket(opening)) => *opening,
            Some(Pending::Call(call)) => call.opening,
            _ => return Ok(self.parsed),
        };
        let closings = Edit::insert(self.last_operand().end(), ")".repeat(self.depth));
        Err(SYNTAX_ERROR
            .at(unclosed, "This `(` is never closed.")
            .with_fix("Close it at the end of the line", [closings]))
    }
}
