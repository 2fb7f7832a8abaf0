//! Reads the `rate` and `score` lines.

use std::collections::BTreeMap;

use super::DirectiveReader;
use crate::project::ScoreLine;
use crate::project::codes::CONTRADICTORY_VALUES;
use crate::syntax::codes::BAD_DIRECTIVE;
use crate::syntax::{LabelKind, RateValue, ScoreTerm};
use crate::text::{Span, quoted};
use bnet_engine::logic::Direction;
use bnet_engine::network::{NodeId, Rates};

/// One rate of one node, and the item that gives it.
#[derive(Clone, Copy)]
pub(super) struct WrittenRate {
    number: f64,
    span: Span,
}

/// The rates of the lines that have been read so far.
#[derive(Default)]
pub(super) struct WrittenRates {
    up: BTreeMap<NodeId, WrittenRate>,
    down: BTreeMap<NodeId, WrittenRate>,
}

impl WrittenRates {
    pub fn to_rates(&self) -> Rates {
        let mut rates = Rates::new();
        for (&node, written) in &self.up {
            rates.entry(node).or_default().up = written.number;
        }
        for (&node, written) in &self.down {
            rates.entry(node).or_default().down = written.number;
        }
        rates
    }
}

impl DirectiveReader<'_> {
    pub(super) fn read_rate_line(&mut self, line: usize, node: Span, values: &[RateValue]) {
        let Some(whole) = self.whole_node(line, node) else {
            return;
        };
        for value in values {
            let span = self.project.locate(line, value.span);
            if value.number <= 0.0 || !value.number.is_finite() {
                let message = format!(
                    "{} is out of range: a rate is a finite number above 0. To keep a node from \
                     changing, pin it.",
                    quoted(self.text(line, value.span))
                );
                self.diagnostics.push(BAD_DIRECTIVE.at(span, message));
                continue;
            }
            let written = WrittenRate {
                number: value.number,
                span,
            };
            self.add_rate(&whole.parts, value.direction, written);
        }
    }

    fn add_rate(&mut self, parts: &[NodeId], direction: Direction, written: WrittenRate) {
        let rates = match direction {
            Direction::Raises => &mut self.rates.up,
            Direction::Lowers => &mut self.rates.down,
        };
        for &part in parts {
            let first = *rates.entry(part).or_insert(written);
            if first.number != written.number {
                let text = &self.project.source.text;
                let message = format!(
                    "`{}` is given both {} and {}. Remove one of them.",
                    self.project.network.name(part),
                    quoted(first.span.of(text)),
                    quoted(written.span.of(text)),
                );
                let error = CONTRADICTORY_VALUES.at(written.span, message);
                self.diagnostics
                    .push(error.with_related(first.span, "the other rate"));
                return;
            }
        }
    }

    pub(super) fn read_score(
        &mut self,
        line: usize,
        name: Span,
        terms: &[ScoreTerm],
    ) -> Option<ScoreLine> {
        self.whole_nodes(line, terms.iter().filter_map(|term| term.node))?;
        let mut score = ScoreLine {
            line,
            name: self.text(line, name).to_owned(),
            weights: BTreeMap::new(),
            constant: 0.0,
        };
        let mut largest_size = 0.0;
        for term in terms {
            let Some(node) = term.node else {
                score.constant += term.weight;
                largest_size += term.weight.abs();
                continue;
            };
            // A level is the number of parts that are on.
            for part in self.whole_node(line, node)?.parts {
                *score.weights.entry(part).or_default() += term.weight;
                largest_size += term.weight.abs();
            }
        }
        score.weights.retain(|_, weight| *weight != 0.0);

        let problem = if !largest_size.is_finite() {
            "The numbers of this score are too large to add up."
        } else if score.weights.is_empty() {
            "This score is the same in every state. Give it a node, as in `A - B`."
        } else {
            let is_first = self.is_first_definition(LabelKind::Score, line, name);
            return is_first.then_some(score);
        };
        let span = self.project.code_span(line);
        self.diagnostics.push(BAD_DIRECTIVE.at(span, problem));
        None
    }
}
