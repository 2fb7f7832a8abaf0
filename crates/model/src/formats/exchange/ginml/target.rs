//! The level that a component moves towards.
//!
//! A *logical parameter* gives the level for when exactly its edges are active. An expression gives
//! it wherever no parameter does. Elsewhere the level is 0.

use indexmap::IndexMap;
use rustc_hash::FxHashMap;

use super::components::{Component, Components};
use super::document::{Element, invalid, required, required_level};
use super::edges::Incoming;
use crate::formats::exchange::codes::AMBIGUOUS_MODEL;
use crate::formats::exchange::levels::{FunctionTerm, StepsLeft, TargetLevel};
use crate::formats::exchange::rules::{push_literal, too_large};
use crate::formats::exchange::xml;
use crate::syntax::parse_foreign_expression;
use crate::text::{Diagnostic, quoted};
use bnet_engine::logic::{Formula, Op};

const OPERATORS: [char; 5] = ['!', '&', '|', '(', ')'];

/// Reads the parameters and expressions of one component.
pub struct TargetReader<'a> {
    pub components: &'a Components<'a>,
    pub id: &'a str,
    pub component: &'a Component<'a>,
    pub incoming: &'a Incoming<'a>,
}

/// The levels of a source from `lowest` up to, but without, `end`.
#[derive(Clone, Copy)]
struct LevelRange {
    source: usize,
    lowest: usize,
    end: Option<usize>,
}

impl TargetReader<'_> {
    /// The terms for `basevalue`, which is the parameter without edges, and for the parameters.
    pub fn read_parameters(&self, steps_left: &mut StepsLeft) -> Result<TargetLevel, Diagnostic> {
        let node = self.component.element;
        let mut terms = Vec::new();
        if node.has_attribute("basevalue") {
            let level = self.result_level(node, "basevalue")?;
            if level > 0 {
                let condition = self.exactly_these_are_active(node, "")?;
                terms.push(FunctionTerm { level, condition });
            }
        }
        for parameter in xml::children(node, "parameter") {
            let ids = parameter.attribute("idActiveInteractions");
            let condition = self.exactly_these_are_active(parameter, ids.unwrap_or_default())?;
            steps_left
                .spend(condition.0.len())
                .map_err(|_| self.too_large())?;
            let level = self.result_level(parameter, "val")?;
            terms.push(FunctionTerm { level, condition });
        }
        Ok(TargetLevel { terms, default: 0 })
    }

    /// A term for each level above 0 that has expressions, in the order of the file.
    pub fn read_expressions(&self) -> Result<Vec<FunctionTerm>, Diagnostic> {
        let mut by_level: IndexMap<usize, Vec<Op>> = IndexMap::new();
        for value in xml::children(self.component.element, "value") {
            let level = self.result_level(value, "val")?;
            for expression in xml::children(value, "exp") {
                let text = required(expression, "str")?;
                if level == 0 || text.trim().is_empty() {
                    continue;
                }
                let steps = by_level.entry(level).or_insert(vec![Op::Const(false)]);
                self.push_expression(steps, expression, text)?;
                steps.push(Op::Or(2));
            }
        }
        let mut terms = Vec::new();
        for (level, steps) in by_level {
            let condition = Formula(steps);
            terms.push(FunctionTerm { level, condition });
        }
        Ok(terms)
    }

    /// The warning for expressions of different levels that can hold at once.
    pub fn overlap_warning(&self, terms: &[FunctionTerm]) -> Option<Diagnostic> {
        let mut earlier = vec![Op::Const(false)];
        for (index, term) in terms.iter().enumerate() {
            let both = Formula([&earlier[..], &term.condition.0, &[Op::And(2)]].concat());
            if index > 0 && self.components.levels.can_hold(&both) == Ok(true) {
                let message = format!(
                    "The expression for level {} of {} can hold together with that for another \
                     level. The one that comes first in the file applies.",
                    term.level,
                    quoted(self.id)
                );
                let span = xml::opening_tag(self.component.element);
                return Some(AMBIGUOUS_MODEL.at(span, message));
            }
            earlier.extend(&term.condition.0);
            earlier.push(Op::Or(2));
        }
        None
    }

    pub fn too_large(&self) -> Diagnostic {
        too_large(xml::opening_tag(self.component.element), self.id)
    }

    fn result_level(&self, element: Element, attribute: &str) -> Result<usize, Diagnostic> {
        let level = required_level(element, attribute)?;
        let highest = self.component.nodes.len();
        if level > highest {
            let id = quoted(self.id);
            let message = format!("{id} is set to {level}, but its `maxvalue` is {highest}.");
            return Err(invalid(element, message));
        }
        Ok(level)
    }

    fn exactly_these_are_active(&self, element: Element, ids: &str) -> Result<Formula, Diagnostic> {
        let mut thresholds = FxHashMap::default();
        for id in ids.split_whitespace() {
            let Some(edge) = self.incoming.with_id(id) else {
                let (id, target) = (quoted(id), quoted(self.id));
                let message = format!("No edge into {target} has the id {id}.");
                return Err(invalid(element, message));
            };
            let earlier = thresholds.insert(edge.source, edge.threshold);
            if earlier.is_some_and(|earlier| earlier != edge.threshold) {
                let message = "Two edges from one node are never active together.";
                return Err(invalid(element, message));
            }
        }
        let mut steps = Vec::new();
        for &source in self.incoming.by_source.keys() {
            let threshold = thresholds.get(&source).copied().unwrap_or(0);
            self.push_range(&mut steps, self.range_from(source, threshold));
        }
        steps.push(Op::And(self.incoming.by_source.len() as u32));
        Ok(Formula(steps))
    }

    /// From `lowest` up to the next threshold of the source's edges.
    fn range_from(&self, source: usize, lowest: usize) -> LevelRange {
        let edges = &self.incoming.by_source[&source];
        let next = edges.iter().find(|edge| edge.threshold > lowest);
        LevelRange {
            source,
            lowest,
            end: next.map(|edge| edge.threshold),
        }
    }

    fn push_range(&self, steps: &mut Vec<Op>, range: LevelRange) {
        let nodes = &self.components.by_id[range.source].nodes;
        if range.lowest > nodes.len() {
            steps.push(Op::Const(false));
            return;
        }
        let mut literal_count = 0;
        if range.lowest > 0 {
            push_literal(steps, nodes.start + range.lowest - 1, true);
            literal_count += 1;
        }
        if let Some(end) = range.end.filter(|&end| end <= nodes.len()) {
            push_literal(steps, nodes.start + end - 1, false);
            literal_count += 1;
        }
        if literal_count != 1 {
            steps.push(Op::And(literal_count));
        }
    }

    fn push_expression(
        &self,
        steps: &mut Vec<Op>,
        element: Element,
        text: &str,
    ) -> Result<(), Diagnostic> {
        // An operand may be any word, so our parser sees `x0`, `x1` and so on in their places.
        let mut ranges = Vec::new();
        let mut masked = String::new();
        let is_separator = |it: char| it.is_whitespace() || OPERATORS.contains(&it);
        for piece in text.split_inclusive(is_separator) {
            let operand = piece.trim_end_matches(is_separator);
            if !operand.is_empty() {
                masked += &format!(" x{}", ranges.len());
                ranges.push(self.read_operand(element, operand)?);
            }
            masked += piece[operand.len()..].trim();
        }
        let Ok((formula, _)) = parse_foreign_expression(&masked) else {
            let message = format!("{} is not a complete expression.", quoted(text));
            return Err(invalid(element, message));
        };
        for step in formula.0 {
            match step {
                // Variables are numbered as they appear, and each appears once.
                Op::Var(operand) => self.push_range(steps, ranges[operand as usize]),
                _ => steps.push(step),
            }
        }
        Ok(())
    }

    /// `A` is true when any edge from `A` is active, `A:2` when the one with threshold 2 is, and
    /// `A#2` when the second is.
    fn read_operand(&self, element: Element, operand: &str) -> Result<LevelRange, Diagnostic> {
        let (id, choice) = operand.split_at(operand.find([':', '#']).unwrap_or(operand.len()));
        let no_edge = || {
            let (operand, target) = (quoted(operand), quoted(self.id));
            invalid(element, format!("{operand} is no edge into {target}."))
        };
        let source = self.components.by_id.get_index_of(id).ok_or_else(no_edge)?;
        let edges = self.incoming.by_source.get(&source).ok_or_else(no_edge)?;
        if choice.is_empty() {
            return Ok(LevelRange {
                source,
                lowest: edges[0].threshold,
                end: None,
            });
        }
        let number: usize = choice[1..].parse().map_err(|_| no_edge())?;
        let edge = if choice.starts_with(':') {
            edges.iter().find(|edge| edge.threshold == number)
        } else {
            number.checked_sub(1).and_then(|index| edges.get(index))
        };
        Ok(self.range_from(source, edge.ok_or_else(no_edge)?.threshold))
    }
}
