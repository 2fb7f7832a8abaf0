//! Expressions, in which every value is a real number and any but 0 is true.

use super::tokens::{Cursor, Kind, Token};
use crate::formats::exchange::codes::BAD_MABOSS;
use crate::text::{Diagnostic, quoted};

/// How tightly `?:` binds, and `!` and a sign. The operators between two operands lie in between.
const LOOSEST: u8 = 0;
const TIGHTEST: u8 = 8;

/// One step of an expression in postfix order.
#[derive(Clone, Copy)]
pub enum Step<'a> {
    Number(f64),
    /// A node, or in a `.cfg` file `TRUE` or `FALSE`.
    Name(&'a str),
    /// With its `$`.
    Parameter(&'a str),
    /// Another attribute of the same node, without its `@`.
    Alias(&'a str),
    Not,
    Binary(Operator),
    /// `test ? then : otherwise`.
    Choice,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Operator {
    Xor,
    Or,
    And,
    Equal,
    NotEqual,
    Below,
    Above,
    AtMost,
    AtLeast,
    Plus,
    Minus,
    Times,
    Over,
    /// The right operand is the base, as for `Exp`.
    Log,
    Exp,
}

impl Operator {
    /// The operator of a token, and how tightly it binds.
    fn with_precedence(token: Token) -> Option<(Self, u8)> {
        match (token.kind, token.text) {
            (Kind::Xor, _) => Some((Self::Xor, 1)),
            (Kind::Or, _) => Some((Self::Or, 2)),
            (Kind::And, _) => Some((Self::And, 3)),
            (_, "==") => Some((Self::Equal, 4)),
            (_, "!=") => Some((Self::NotEqual, 4)),
            (_, "<") => Some((Self::Below, 5)),
            (_, ">") => Some((Self::Above, 5)),
            (_, "<=") => Some((Self::AtMost, 5)),
            (_, ">=") => Some((Self::AtLeast, 5)),
            (_, "+") => Some((Self::Plus, 6)),
            (_, "-") => Some((Self::Minus, 6)),
            (_, "*") => Some((Self::Times, 7)),
            (_, "/") => Some((Self::Over, 7)),
            _ => None,
        }
    }

    pub fn apply(self, left: f64, right: f64) -> f64 {
        match self {
            Self::Xor => f64::from((left != 0.0) != (right != 0.0)),
            Self::Or => f64::from(left != 0.0 || right != 0.0),
            Self::And => f64::from(left != 0.0 && right != 0.0),
            Self::Equal => f64::from(left == right),
            Self::NotEqual => f64::from(left != right),
            Self::Below => f64::from(left < right),
            Self::Above => f64::from(left > right),
            Self::AtMost => f64::from(left <= right),
            Self::AtLeast => f64::from(left >= right),
            Self::Plus => left + right,
            Self::Minus => left - right,
            Self::Times => left * right,
            Self::Over => left / right,
            Self::Log => left.log(right),
            Self::Exp => right.powf(left),
        }
    }
}

/// Uses a stack and no recursion, since rules that a tool wrote nest thousands deep.
pub fn parse<'a>(cursor: &mut Cursor<'a>) -> Result<Vec<Step<'a>>, Diagnostic> {
    let mut parser = ExpressionParser {
        cursor,
        steps: Vec::new(),
        pending: Vec::new(),
    };
    parser.read_operand()?;
    while parser.read_operator() {
        parser.read_operand()?;
    }
    match parser.pending.last() {
        None => Ok(parser.steps),
        Some(Pending::Question) => Err(parser.cursor.unexpected("`:`")),
        Some(_) => Err(parser.cursor.unexpected("`)`")),
    }
}

/// Something that has begun, and waits for its end.
#[derive(Clone, Copy)]
enum Pending<'a> {
    /// A step that waits for its last operand, and how tightly it binds.
    Step(Step<'a>, u8),
    Bracket,
    /// `log(` or `exp(`, before any comma.
    Call(Operator),
    /// The same, after the comma.
    CallWithBase(Operator),
    Question,
}

struct ExpressionParser<'a, 'c> {
    cursor: &'c mut Cursor<'a>,
    steps: Vec<Step<'a>>,
    pending: Vec<Pending<'a>>,
}

impl ExpressionParser<'_, '_> {
    /// Reads a name or a number, and the signs and opening brackets before it.
    fn read_operand(&mut self) -> Result<(), Diagnostic> {
        loop {
            let token = self.cursor.next;
            let starts_operand = matches!(
                token.kind,
                Kind::Name | Kind::Number | Kind::Parameter | Kind::Not
            ) || matches!(token.text, "(" | "@" | "+" | "-");
            if !starts_operand {
                return Err(self.cursor.unexpected("a node, a parameter or a number"));
            }
            self.cursor.advance();
            let operand = match (token.kind, token.text) {
                (Kind::Name, name) if self.cursor.next.text != "(" => Step::Name(name),
                (Kind::Parameter, name) => Step::Parameter(name),
                (Kind::Number, text) => Step::Number(text.parse().expect("a number's form")),
                (_, "@") => Step::Alias(self.cursor.expect_name("an attribute")?.text),
                _ => {
                    self.begin_prefix(token)?;
                    continue;
                }
            };
            self.steps.push(operand);
            return Ok(());
        }
    }

    fn begin_prefix(&mut self, token: Token) -> Result<(), Diagnostic> {
        let begun = match (token.kind, token.text) {
            (Kind::Not, _) => Pending::Step(Step::Not, TIGHTEST),
            (_, "(") => Pending::Bracket,
            (_, "+") => return Ok(()),
            (_, "-") => {
                self.steps.push(Step::Number(0.0));
                Pending::Step(Step::Binary(Operator::Minus), TIGHTEST)
            }
            (_, "log") => Pending::Call(Operator::Log),
            (_, "exp") => Pending::Call(Operator::Exp),
            (_, name) => {
                let message = format!("{} is neither `log` nor `exp`.", quoted(name));
                return Err(BAD_MABOSS.at(token.span, message));
            }
        };
        if token.kind == Kind::Name {
            self.cursor.expect("(")?;
        }
        self.pending.push(begun);
        Ok(())
    }

    /// Reads the closing brackets after an operand, and then an operator. Returns false if the
    /// expression ends instead.
    fn read_operator(&mut self) -> bool {
        while self.cursor.next.text == ")" && self.close_bracket() {
            self.cursor.advance();
        }
        let token = self.cursor.next;
        let begun = if let Some((operator, precedence)) = Operator::with_precedence(token) {
            self.finish_steps(precedence);
            Pending::Step(Step::Binary(operator), precedence)
        } else if token.text == "?" {
            // `a ? b : c ? d : e` groups to the right, so an earlier choice stays open.
            self.finish_steps(LOOSEST + 1);
            Pending::Question
        } else {
            self.finish_steps(LOOSEST);
            let continued = match (token.text, self.pending.last()) {
                (":", Some(Pending::Question)) => Pending::Step(Step::Choice, LOOSEST),
                (",", Some(&Pending::Call(function))) => Pending::CallWithBase(function),
                _ => return false,
            };
            self.pending.pop();
            continued
        };
        self.pending.push(begun);
        self.cursor.advance();
        true
    }

    /// Returns false if no bracket is open.
    fn close_bracket(&mut self) -> bool {
        self.finish_steps(LOOSEST);
        match self.pending.last() {
            Some(Pending::Bracket) => {}
            Some(&Pending::Call(function)) => {
                let base = Step::Number(std::f64::consts::E);
                self.steps.extend([base, Step::Binary(function)]);
            }
            Some(&Pending::CallWithBase(function)) => self.steps.push(Step::Binary(function)),
            _ => return false,
        }
        self.pending.pop();
        true
    }

    /// Writes the waiting steps that bind at least this tightly.
    fn finish_steps(&mut self, precedence: u8) {
        while let Some(&Pending::Step(step, waiting)) = self.pending.last()
            && waiting >= precedence
        {
            self.steps.push(step);
            self.pending.pop();
        }
    }
}
