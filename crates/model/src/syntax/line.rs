//! One line: a header, a rule, a directive or nothing.

use std::sync::{Arc, OnceLock};

use indexmap::IndexMap;
use rustc_hash::FxHashMap;

use super::codes::*;
use super::expression::{self, Parsed, constant, is_number, unexpected};
use super::foreign::{Translation, join_names};
use super::lexer::extent;
use super::{Expression, Kind, Line, Meaning, RuleLine, Statement, Token, directive, tokens};
use crate::text::{Diagnostic, Edit, Span, names, quoted};
use bnet_engine::limits;
use bnet_engine::logic::{Compiled, Formula, TooLarge};

/// Parses lines, compiling each short formula once however many rules have its shape.
#[derive(Default)]
pub struct Parser {
    tokens: Vec<Token>,
    shapes: FxHashMap<Formula, Arc<Meaning>>,
}

const LONGEST_SHARED_SHAPE: usize = 64;

/// One line on its way to becoming a [`Line`].
pub(super) struct Reading<'a> {
    pub text: &'a str,
    pub line: Line,
    pub translation: Translation<'a>,
    illegal_names: Vec<Span>,
    thresholds: Vec<Span>,
    shapes: &'a mut FxHashMap<Formula, Arc<Meaning>>,
}

impl Parser {
    pub fn line(&mut self, text: &str) -> Arc<Line> {
        self.tokens.clear();
        self.tokens.extend(tokens(text));
        let (line, translation) = (Line::default(), Translation::new(text));
        let mut reading = Reading {
            text,
            line,
            translation,
            illegal_names: Vec::new(),
            thresholds: Vec::new(),
            shapes: &mut self.shapes,
        };
        reading.line.comment = reading.translation.trim(&mut self.tokens);
        join_names(text, &mut self.tokens);
        reading.line.statement = match self.tokens.as_mut_slice() {
            [] => Statement::Blank,
            [
                marker @ Token {
                    kind: Kind::Marker, ..
                },
                rest @ ..,
            ] => Statement::Directive(
                directive::parse(&mut reading, marker.span, rest).map(Box::new),
            ),
            tokens => reading.header_or_rule(tokens),
        };
        Arc::new(reading.finish())
    }
}

/// Reads an expression in BoolNet, BooleanNet or AEON spelling. Variable `i` has the `i`-th span as its name.
pub fn parse_foreign_expression(text: &str) -> Result<(Formula, Vec<Span>), Diagnostic> {
    let (mut tokens, mut translation) = (tokens(text).collect(), Translation::new(text));
    translation.trim(&mut tokens);
    join_names(text, &mut tokens);
    translation.operators(&mut tokens);
    expression::parse(text, &tokens, Span::at(0)).map(|parsed| (parsed.formula, parsed.names))
}

impl Reading<'_> {
    pub fn report(&mut self, diagnostic: Diagnostic) {
        self.line.diagnostics.push(diagnostic);
    }

    /// Records a word that stands for a node, and says whether it is a legal name.
    pub fn mention(&mut self, word: Span) -> bool {
        let is_legal = names::is_legal(word.of(self.text));
        if is_legal {
            &mut self.line.mentions
        } else {
            &mut self.illegal_names
        }
        .push(word);
        is_legal
    }

    fn header_or_rule(&mut self, tokens: &mut [Token]) -> Statement {
        self.translation.separator(tokens);
        self.warn_of_trailing_directive(extent(tokens));
        let is_header = |spellings: [&[&str]; 3]| {
            let spelled = |(field, words): (&[Token], &[&str])| matches!(field, [only] if words.iter().any(|word| word.eq_ignore_ascii_case(only.span.of(self.text))));
            matches!(tokens.len(), 3 | 5)
                && tokens[1].kind == Kind::Comma
                && tokens
                    .split(|token| token.kind == Kind::Comma)
                    .zip(spellings)
                    .all(spelled)
        };
        if is_header([&["targets"], &["factors", "functions"], &["probabilities"]]) {
            return Statement::Header(extent(tokens));
        }
        let resembles_header = is_header([
            &["target", "targets"],
            &["factor", "factors", "function", "functions"],
            &["probability", "probabilities"],
        ]);
        let mut rule = RuleLine {
            span: extent(tokens),
            resembles_header,
            ..RuleLine::default()
        };
        if let Err(error) = self.rule(tokens, &mut rule) {
            self.report(error);
        }
        Statement::Rule(rule)
    }

    fn rule(&mut self, tokens: &mut [Token], rule: &mut RuleLine) -> Result<(), Diagnostic> {
        let (target, comma, body) = match tokens {
            [
                target @ Token {
                    kind: Kind::Word, ..
                },
                comma @ Token {
                    kind: Kind::Comma, ..
                },
                body @ ..,
            ] => (target.span, comma.span, body),
            _ => return Err(self.not_a_rule(tokens)),
        };
        rule.target = self.mention(target).then_some(target);
        let mut depth = 0isize;
        let second_comma = body.iter().position(|token| {
            depth += isize::from(token.kind == Kind::Open) - isize::from(token.kind == Kind::Close);
            depth == 0 && token.kind == Kind::Comma
        });
        let (body, third_field) = body.split_at_mut(second_comma.unwrap_or(body.len()));
        rule.body = self.expression(body, comma);
        if rule.body.is_some() {
            self.warn_of_dialects(body);
        }
        let [comma, field @ ..] = third_field else {
            return Ok(());
        };
        let span = if field.is_empty() {
            comma.span
        } else {
            extent(field)
        };
        let Some(probability) = span
            .of(self.text)
            .parse()
            .ok()
            .filter(|number: &f64| number.is_finite())
        else {
            self.mention_all(field);
            return Err(match field {
                [] => SYNTAX_ERROR
                    .at(span, "A rule ends without `,`.")
                    .with_safe_fix("Remove it", [Edit::delete(span)]),
                _ => {
                    let found = quoted(span.of(self.text));
                    let advice = "Join regulators with `&` or `|`.";
                    SYNTAX_ERROR.at(
                        span,
                        format!(
                            "A second `,` starts a probability, but {found} is no number. {advice}"
                        ),
                    )
                }
            });
        };
        rule.probability = Some((span, probability));
        if probability != 1.0 {
            let found = quoted(span.of(self.text));
            let message = format!(
                "This rule has probability {found}, and probabilistic rules are not analysed."
            );
            return Err(PROBABILISTIC_RULE.at(span, message));
        }
        Ok(())
    }

    fn not_a_rule(&mut self, tokens: &mut [Token]) -> Diagnostic {
        if ["<<<<<<<", "=======", ">>>>>>>"]
            .iter()
            .any(|marker| self.text.starts_with(marker))
        {
            return SYNTAX_ERROR.at(
                extent(tokens),
                "This is a merge conflict marker. Keep one side and delete the markers.",
            );
        }
        let first = tokens[0];
        let name = quoted(first.span.of(self.text));
        let error = match &tokens[1..] {
            _ if matches!(first.kind, Kind::And | Kind::Or | Kind::Not | Kind::Open | Kind::Close) => SYNTAX_ERROR.at(
                first.span,
                format!("A line cannot start with {name}. Write each rule on one line, as `name, rule`."),
            ),
            _ if first.kind != Kind::Word => unexpected(self.text, first, "the name of a node"),
            [] => SYNTAX_ERROR
                .at(first.span, format!("{name} has no rule. Write `name, rule`, or start a comment with `#`.")),
            [Token { kind: Kind::Arrow, .. }, ..] => SYNTAX_ERROR
                .at(extent(tokens), "An edge needs `#@` before it.")
                .with_fix("Declare the edge", [Edit::insert(first.span.start(), "#@ ")]),
            [second, ..] => {
                let found = quoted(second.span.of(self.text));
                let advice = "A rule is `name, rule`, and a comment starts with `#`.";
                SYNTAX_ERROR
                    .at(second.span, format!("Expected `,` after {name}, but found {found}. {advice}"))
                    .with_fix("Insert `,`", [Edit::insert(first.span.end(), ",")])
                    .with_fix("Make this line a comment", [Edit::insert(first.span.start(), "# ")])
            }
        };
        // The line may be prose, so its odd words get no errors of their own.
        self.mention_all(tokens);
        self.illegal_names.clear();
        error
    }

    fn mention_all(&mut self, tokens: &[Token]) {
        for (index, token) in tokens
            .iter()
            .enumerate()
            .filter(|(_, token)| token.kind == Kind::Word)
        {
            let word = token.span.of(self.text);
            let is_called = match &tokens[index + 1..] {
                [
                    Token {
                        kind: Kind::Delay, ..
                    },
                    Token {
                        kind: Kind::Open, ..
                    },
                    ..,
                ] => true,
                rest => rest.first().is_some_and(|next| next.kind == Kind::Open),
            };
            if !is_called && constant(word).is_none() && !is_number(word) {
                self.mention(token.span);
            }
        }
    }

    /// Reports what is wrong with an expression, or compiles it.
    pub fn expression(&mut self, tokens: &mut [Token], before: Span) -> Option<Expression> {
        self.translation.operators(tokens);
        self.mention_all(tokens);
        self.compiled(tokens, before)
            .map_err(|error| self.report(error))
            .ok()
    }

    fn compiled(&mut self, tokens: &[Token], before: Span) -> Result<Expression, Diagnostic> {
        let text = self.text;
        let is_temporal = |&(index, token): &(usize, &Token)| match token.kind {
            Kind::Delay => true,
            Kind::Open if index > 0 => ["timeis", "timegt", "timelt"]
                .iter()
                .any(|name| name.eq_ignore_ascii_case(tokens[index - 1].span.of(text))),
            _ => false,
        };
        if let Some((index, token)) = tokens.iter().enumerate().find(is_temporal) {
            let span = tokens[index.saturating_sub(1)].span;
            let span = if token.kind == Kind::Delay {
                span.to(token.span)
            } else {
                span
            };
            let message = format!(
                "{} depends on time, and temporal rules are not analysed.",
                quoted(span.of(text))
            );
            return Err(TEMPORAL_RULE.at(span, message));
        }
        let Parsed {
            formula,
            spans,
            names,
            first_call,
            thresholds,
            warnings,
        } = expression::parse(text, tokens, before)?;
        self.line.diagnostics.extend(warnings);
        self.thresholds = thresholds;
        let meaning = self.meaning(&formula).map_err(|TooLarge| {
            let limit = limits::DIAGRAM_VERTICES;
            let advice = "Split it over several nodes.";
            TOO_LARGE.at(
                extent(tokens),
                format!("This rule's decision diagram needs over {limit} vertices. {advice}"),
            )
        })?;
        let expression = Expression {
            formula,
            spans,
            names,
            first_call,
            meaning,
        };
        let Some(operator) = tokens
            .iter()
            .find(|token| matches!(token.kind, Kind::Xor | Kind::Implies | Kind::Iff))
        else {
            return Ok(expression);
        };
        let message = format!(
            "Only AEON has {}: spell it out with `!`, `&` and `|`.",
            quoted(operator.span.of(text))
        );
        let error = FOREIGN_SYNTAX.at(operator.span, message);
        let Some(plain) = expression.short_text(text) else {
            return Err(error);
        };
        let fix = [Edit::replace(expression.span(), plain)];
        // A name without effect is left out, and may have been the only mention of an input.
        let keeps_names = expression
            .meaning
            .effects()
            .iter()
            .all(|effect| !effect.is_none());
        Err(if keeps_names {
            error.with_safe_fix("Spell it out", fix)
        } else {
            error.with_fix("Spell it out", fix)
        })
    }

    fn meaning(&mut self, formula: &Formula) -> Result<Arc<Meaning>, TooLarge> {
        let is_shared = formula.0.len() <= LONGEST_SHARED_SHAPE;
        if is_shared && let Some(meaning) = self.shapes.get(formula) {
            return Ok(meaning.clone());
        }
        let Compiled { function, order } = formula.compile()?;
        let meaning = Arc::new(Meaning {
            function: function.into(),
            order,
            effects: OnceLock::new(),
        });
        if is_shared {
            self.shapes.insert(formula.clone(), meaning.clone());
        }
        Ok(meaning)
    }

    /// Warns once of each spelling that we read and BoolNet does not.
    fn warn_of_dialects(&mut self, tokens: &[Token]) {
        let (mut words, mut negations, mut tabs) = (Vec::new(), Vec::<Edit>::new(), Vec::new());
        for (index, token) in tokens.iter().enumerate() {
            let word = token.span.of(self.text);
            if token.kind == Kind::Word && word.len() > 1 {
                words.extend(
                    constant(word)
                        .map(|value| Edit::replace(token.span, if value { "1" } else { "0" })),
                );
            }
            let Some(next) = tokens.get(index + 1) else {
                break;
            };
            let is_unpaired = negations
                .last()
                .is_none_or(|pair| pair.span.end() <= token.span.start());
            if token.kind == Kind::Not && next.kind == Kind::Not && is_unpaired {
                negations.push(Edit::delete(token.span.to(next.span)));
            }
            let gap = Span::new(token.span.end(), next.span.start());
            if gap.of(self.text).as_bytes().contains(&b'\t') {
                tabs.push(Edit::replace(gap, " "));
            }
        }
        if let Some(Edit { span, text }) = words.first() {
            let message = format!(
                "BoolNet reads {} as a node: write `{text}`.",
                quoted(span.of(self.text))
            );
            self.report(
                WORD_CONSTANT
                    .at(*span, message)
                    .with_safe_fix("Write constants as `0` and `1`", words),
            );
        }
        if let Some(Edit { span, .. }) = negations.first() {
            let message = "BoolNet cannot read `!!`, and the two cancel out.";
            self.report(
                DOUBLE_NEGATION
                    .at(*span, message)
                    .with_safe_fix("Remove `!!`", negations),
            );
        }
        if let Some(Edit { span, .. }) = tabs.first() {
            let message = "BoolNet cannot read a tab inside a rule: write a space.";
            self.report(
                TAB_IN_RULE
                    .at(*span, message)
                    .with_safe_fix("Replace tabs with spaces", tabs),
            );
        }
    }

    fn warn_of_trailing_directive(&mut self, code: Span) {
        if let Some(comment) = self
            .line
            .comment
            .filter(|comment| comment.of(self.text).starts_with("#@"))
        {
            let message =
                "`#@` after a rule is only a comment. A directive needs a line of its own.";
            let split = Edit::replace(Span::new(code.end(), comment.start()), "\n");
            self.report(
                TRAILING_DIRECTIVE
                    .at(comment, message)
                    .with_fix("Move it to a line of its own", [split]),
            );
        }
    }

    /// Respelling inside a threshold call can make two arguments the same text, and so change what is counted.
    fn distrust_fixes_in_thresholds(&mut self) {
        let Some((first, last)) = self.thresholds.iter().min().zip(self.thresholds.last()) else {
            return;
        };
        let respells = |code| {
            code == &WORD_CONSTANT
                || code == &DOUBLE_NEGATION
                || (code == &REPEATED_ARGUMENT && self.thresholds.len() > 1)
        };
        for fix in self
            .line
            .diagnostics
            .iter_mut()
            .filter(|found| respells(found.code))
            .flat_map(|found| &mut found.fixes)
        {
            fix.safe &= !fix
                .edits
                .iter()
                .any(|edit| edit.span.touches(first.to(*last)));
        }
    }

    fn finish(mut self) -> Line {
        self.distrust_fixes_in_thresholds();
        let mut spellings: IndexMap<&str, Vec<Span>> = IndexMap::new();
        self.illegal_names
            .iter()
            .for_each(|&span| spellings.entry(span.of(self.text)).or_default().push(span));
        for (name, spans) in spellings {
            let legal = names::legalised(name);
            let reason = match names::is_reserved(name) {
                true => "it is a reserved word",
                false => "a name has only ASCII letters, digits and `_`, and starts with no digit",
            };
            let message = format!(
                "{} cannot be a name: {reason}. Write {}.",
                quoted(name),
                quoted(&legal)
            );
            let edits: Vec<Edit> = spans
                .iter()
                .map(|&span| Edit::replace(span, legal.as_ref()))
                .collect();
            let title = format!("Rename {} to {}", quoted(name), quoted(&legal));
            self.line
                .diagnostics
                .push(ILLEGAL_NAME.at(spans[0], message).with_fix(title, edits));
        }
        self.line.diagnostics.extend(self.translation.finish());
        if self.line.has_error() {
            match &mut self.line.statement {
                Statement::Rule(rule) => rule.body = None,
                Statement::Directive(directive) => *directive = None,
                Statement::Blank | Statement::Header(_) => {}
            }
        }
        self.line
    }
}

impl Expression {
    /// The same function in a short formula of `!`, `&` and `|`, unless that would be huge.
    pub fn short_text(&self, line: &str) -> Option<String> {
        let formula = self.meaning.function.short_formula().ok()?;
        Some(formula.text(|variable| self.names[self.meaning.order[variable]].of(line)))
    }
}
