//! Expressions, by operator precedence on an explicit stack: published rules nest 10,000 deep and run to megabytes.

use rustc_hash::{FxHashMap, FxHashSet};

use super::codes::{REPEATED_ARGUMENT, SYNTAX_ERROR, TOO_LARGE};
use super::{Kind, Token};
use crate::text::{Diagnostic, Edit, Span, names, quoted};
use bnet_engine::limits;
use bnet_engine::logic::{Formula, Op};

/// A formula with its spans, not yet compiled.
#[derive(Default)]
pub(super) struct Parsed {
    pub formula: Formula,
    pub spans: Vec<Span>,
    pub names: Vec<Span>,
    pub first_call: Option<Span>,
    /// The calls of `maj` and `sum...`, in which arguments of the same text count once.
    pub thresholds: Vec<Span>,
    pub warnings: Vec<Diagnostic>,
}

const FUNCTIONS: [(&str, Call); 6] = [
    ("all", Call::All),
    ("any", Call::Any),
    ("maj", Call::Majority),
    ("sumgt", Call::Above),
    ("sumlt", Call::Below),
    ("sumis", Call::Exactly),
];

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Call {
    All,
    Any,
    Majority,
    Above,
    Below,
    Exactly,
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

enum Pending {
    Operator {
        operator: Operator,
        operands: u32,
        first: Span,
    },
    Bracket(Span),
    Call(Box<OpenCall>),
}

struct OpenCall {
    call: Call,
    opening: Span,
    arguments: u32,
    /// The earlier arguments by their number of steps: the first as it is, and all without blanks once there are two.
    /// Copying every argument would take quadratic time on nested calls.
    seen: FxHashMap<usize, (Span, FxHashSet<String>)>,
    /// Where the current argument starts in the formula, and where the one before it ends in the text.
    first_step: usize,
    previous_end: usize,
}

struct State<'a> {
    text: &'a str,
    parsed: Parsed,
    variables: FxHashMap<&'a str, u32>,
    pending: Vec<Pending>,
    depth: usize,
}

/// Parses all of `tokens`. `before` is what precedes them, for the message when there are none.
pub(super) fn parse(text: &str, tokens: &[Token], before: Span) -> Result<Parsed, Diagnostic> {
    let capacity = tokens.len().min(1 << 16);
    let parsed = Parsed {
        formula: Formula(Vec::with_capacity(capacity)),
        spans: Vec::with_capacity(capacity),
        ..Parsed::default()
    };
    let mut state = State {
        text,
        parsed,
        variables: FxHashMap::default(),
        pending: Vec::new(),
        depth: 0,
    };
    let (mut rest, mut previous) = (tokens, before);
    loop {
        rest = state.operand(rest, previous)?;
        loop {
            let Some((&token, after)) = rest.split_first() else {
                return state.finish();
            };
            (rest, previous) = (after, token.span);
            let operator = match token.kind {
                Kind::And => Operator::And,
                Kind::Or => Operator::Or,
                Kind::Xor => Operator::Xor,
                Kind::Implies => Operator::Implies,
                Kind::Iff => Operator::Iff,
                Kind::Close => {
                    state.close(token.span, None)?;
                    continue;
                }
                Kind::Comma => match (state.end_argument(token.span)?, rest) {
                    (
                        call,
                        [
                            bound,
                            close @ Token {
                                kind: Kind::Close, ..
                            },
                            after @ ..,
                        ],
                    ) if call >= Call::Above && is_number(bound.span.of(text)) => {
                        state.close(
                            close.span,
                            Some(bound.span.of(text).parse().unwrap_or(u32::MAX)),
                        )?;
                        rest = after;
                        continue;
                    }
                    _ => break,
                },
                Kind::Word | Kind::Open | Kind::Not => {
                    let message = format!(
                        "Expected `&` or `|` before {}.",
                        quoted(token.span.of(text))
                    );
                    return Err(SYNTAX_ERROR.at(token.span, message));
                }
                _ => return Err(unexpected(text, token, "`&` or `|`")),
            };
            state.binary(operator);
            break;
        }
    }
}

pub(super) fn is_number(word: &str) -> bool {
    word.bytes().all(|byte| byte.is_ascii_digit())
}

pub(super) fn constant(word: &str) -> Option<bool> {
    let is = |spelling: &str| word.eq_ignore_ascii_case(spelling);
    [false, true].into_iter().find(|&value| {
        if value {
            is("1") || is("true")
        } else {
            is("0") || is("false")
        }
    })
}

pub(super) fn unexpected(text: &str, token: Token, expected: &str) -> Diagnostic {
    let found = token.span.of(text);
    let advice = match found.chars().next() {
        Some('"') => " Names and rules take no quotes.".to_owned(),
        Some(odd) if odd.is_control() || !odd.is_ascii() => {
            format!(" It is the character U+{:04X}.", odd as u32)
        }
        _ => String::new(),
    };
    SYNTAX_ERROR.at(
        token.span,
        format!("Expected {expected}, but found {}.{advice}", quoted(found)),
    )
}

impl<'a> State<'a> {
    fn push(&mut self, op: Op, span: Span) {
        self.parsed.formula.0.push(op);
        self.parsed.spans.push(span);
    }

    /// The text of the operand finished last.
    fn last(&self) -> Span {
        self.parsed.spans[self.parsed.spans.len() - 1]
    }

    /// Reads up to and including the next name or constant.
    fn operand<'t>(
        &mut self,
        mut tokens: &'t [Token],
        mut previous: Span,
    ) -> Result<&'t [Token], Diagnostic> {
        loop {
            let Some((&token, rest)) = tokens.split_first() else {
                let message = format!(
                    "Expected a name after {}, but the line ends.",
                    quoted(previous.of(self.text))
                );
                return Err(SYNTAX_ERROR.at(previous, message));
            };
            (tokens, previous) = (rest, token.span);
            match (token.kind, rest) {
                (Kind::Not, _) => self.pending.push(Pending::Operator {
                    operator: Operator::Not,
                    operands: 1,
                    first: token.span,
                }),
                (Kind::Open, _) => self.open(Pending::Bracket(token.span), token.span)?,
                (
                    Kind::Word,
                    [
                        open @ Token {
                            kind: Kind::Open, ..
                        },
                        rest @ ..,
                    ],
                ) => {
                    self.call(token.span, open.span)?;
                    (tokens, previous) = (rest, open.span);
                }
                (Kind::Word, _) => return self.word(token.span).map(|()| rest),
                _ => return Err(unexpected(self.text, token, "a name, `!` or `(`")),
            }
        }
    }

    fn word(&mut self, span: Span) -> Result<(), Diagnostic> {
        let word = span.of(self.text);
        let op = if let Some(&variable) = self.variables.get(word) {
            Op::Var(variable)
        } else if let Some(value) = constant(word) {
            Op::Const(value)
        } else if word.starts_with(|first: char| first.is_ascii_digit())
            && word.parse::<f64>().is_ok()
        {
            return Err(SYNTAX_ERROR.at(
                span,
                format!("{} is not a constant: write `0` or `1`.", quoted(word)),
            ));
        } else if self.variables.len() == limits::REGULATORS {
            return Err(TOO_LARGE.at(
                span,
                format!(
                    "A rule may have at most {} distinct names.",
                    limits::REGULATORS
                ),
            ));
        } else {
            self.variables.insert(word, self.parsed.names.len() as u32);
            self.parsed.names.push(span);
            Op::Var(self.parsed.names.len() as u32 - 1)
        };
        self.push(op, span);
        Ok(())
    }

    fn call(&mut self, name: Span, bracket: Span) -> Result<(), Diagnostic> {
        let word = name.of(self.text);
        let Some(&(_, call)) = FUNCTIONS
            .iter()
            .find(|(known, _)| known.eq_ignore_ascii_case(word))
        else {
            let advice = match names::closest(word, FUNCTIONS.map(|(known, _)| known)) {
                Some(known) if word.len() > 2 => format!("Did you mean `{known}`?"),
                _ => "Is a `&` or `|` missing before the bracket?".to_owned(),
            };
            return Err(SYNTAX_ERROR.at(
                name,
                format!("{} is not a function. {advice}", quoted(word)),
            ));
        };
        self.parsed.first_call.get_or_insert(name);
        let (opening, first_step) = (name.to(bracket), self.parsed.spans.len());
        let open = OpenCall {
            call,
            opening,
            arguments: 0,
            seen: FxHashMap::default(),
            first_step,
            previous_end: 0,
        };
        self.open(Pending::Call(open.into()), opening)
    }

    fn open(&mut self, bracket: Pending, span: Span) -> Result<(), Diagnostic> {
        self.depth += 1;
        if self.depth > limits::NESTING {
            return Err(TOO_LARGE.at(
                span,
                format!("Brackets may be nested at most {} deep.", limits::NESTING),
            ));
        }
        self.pending.push(bracket);
        Ok(())
    }

    /// Finishes the pending operators that `is_done` picks.
    fn reduce(&mut self, is_done: impl Fn(Operator) -> bool) {
        while let Some(&Pending::Operator {
            operator,
            operands,
            first,
        }) = self.pending.last()
            && is_done(operator)
        {
            self.pending.pop();
            let span = first.to(self.last());
            let op = match operator {
                Operator::Not => Op::Not,
                Operator::And => Op::And(operands),
                Operator::Or | Operator::Implies => Op::Or(operands),
                Operator::Xor | Operator::Iff => Op::Count {
                    operands,
                    at_least: 1,
                    below: 2,
                },
            };
            self.push(op, span);
            if operator == Operator::Iff {
                self.push(Op::Not, span);
            }
        }
    }

    fn binary(&mut self, operator: Operator) {
        let only_two = matches!(operator, Operator::Xor | Operator::Iff);
        self.reduce(|pending| pending > operator || (only_two && pending == operator));
        let first = self.last();
        if operator == Operator::Implies {
            self.push(Op::Not, first);
        }
        match self.pending.last_mut() {
            Some(Pending::Operator {
                operator: pending,
                operands,
                ..
            }) if *pending == operator => *operands += 1,
            _ => self.pending.push(Pending::Operator {
                operator,
                operands: 2,
                first,
            }),
        }
    }

    fn end_argument(&mut self, comma: Span) -> Result<Call, Diagnostic> {
        self.reduce(|_| true);
        let argument = self.last();
        let Some(Pending::Call(open)) = self.pending.last_mut() else {
            return Err(SYNTAX_ERROR.at(comma, "Expected `&` or `|`, but found `,`."));
        };
        let spelling = argument.of(self.text);
        let (first, alike) = open
            .seen
            .entry(self.parsed.spans.len() - open.first_step)
            .or_insert((argument, FxHashSet::default()));
        let bare = |span: Span| span.of(self.text).replace([' ', '\t'], "");
        let is_new = open.call < Call::Majority || *first == argument || {
            alike.extend(alike.is_empty().then(|| bare(*first)));
            alike.insert(bare(argument))
        };
        if is_new {
            open.arguments += 1;
        } else {
            let message = format!(
                "{} is repeated, and counts only once, as in BoolNet.",
                quoted(spelling)
            );
            let removal = Edit::delete(Span::new(open.previous_end, argument.end()));
            self.parsed.warnings.push(
                REPEATED_ARGUMENT
                    .at(argument, message)
                    .with_safe_fix("Remove the repeat", [removal]),
            );
            self.parsed.formula.0.truncate(open.first_step);
            self.parsed.spans.truncate(open.first_step);
        }
        (open.first_step, open.previous_end) = (self.parsed.spans.len(), argument.end());
        Ok(open.call)
    }

    /// `bound` is the number that ends a `sum...` call, whose last argument has then been finished already.
    fn close(&mut self, bracket: Span, bound: Option<u32>) -> Result<(), Diagnostic> {
        self.reduce(|_| true);
        if bound.is_none() && matches!(self.pending.last(), Some(Pending::Call(_))) {
            self.end_argument(bracket)?;
        }
        match self.pending.pop() {
            Some(Pending::Bracket(opening)) => {
                self.parsed.spans.pop();
                self.parsed.spans.push(opening.to(bracket));
            }
            Some(Pending::Call(open)) => {
                let operands = open.arguments;
                let count = |at_least, below| Op::Count {
                    operands,
                    at_least,
                    below,
                };
                let op = match (open.call, bound.map(|bound| bound.min(operands + 1))) {
                    (Call::All, _) => Op::And(operands),
                    (Call::Any, _) => Op::Or(operands),
                    (Call::Majority, _) => count(operands / 2 + 1, operands + 1),
                    (Call::Above, Some(bound)) => count(bound + 1, operands + 1),
                    (Call::Below, Some(bound)) => count(0, bound),
                    (Call::Exactly, Some(bound)) => count(bound, bound + 1),
                    (_, None) => {
                        let name = open.opening.of(self.text);
                        let message = format!(
                            "The last argument must be a whole number, as in `{name}A, B, 1)`."
                        );
                        return Err(SYNTAX_ERROR.at(open.opening.to(bracket), message));
                    }
                };
                self.parsed
                    .thresholds
                    .extend((open.call >= Call::Majority).then(|| open.opening.to(bracket)));
                self.push(op, open.opening.to(bracket));
            }
            _ => return Err(SYNTAX_ERROR.at(bracket, "This `)` has no `(` to match it.")),
        }
        self.depth -= 1;
        Ok(())
    }

    fn finish(mut self) -> Result<Parsed, Diagnostic> {
        self.reduce(|_| true);
        let opening = match self.pending.last() {
            Some(Pending::Bracket(opening)) => *opening,
            Some(Pending::Call(open)) => open.opening,
            _ => return Ok(self.parsed),
        };
        let closing = Edit::insert(self.last().end(), ")".repeat(self.depth));
        Err(SYNTAX_ERROR
            .at(opening, "This `(` is never closed.")
            .with_fix("Close it at the end of the line", [closing]))
    }
}
