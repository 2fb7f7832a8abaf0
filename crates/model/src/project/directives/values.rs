//! Reads the lists that give nodes values: pins, the values of a state, and starts.

use std::collections::BTreeMap;

use super::DirectiveReader;
use super::written_values::{WrittenValue, WrittenValues};
use crate::project::InitialValues;
use crate::project::codes::{CONTRADICTORY_VALUES, IMPOSSIBLE_LEVEL};
use crate::syntax::codes::BAD_DIRECTIVE;
use crate::syntax::{LabelKind, OTHERS, PinSyntax, StartValue};
use crate::text::{Diagnostic, Span, quoted};
use bnet_engine::network::{NodeId, NodeValues, Pins};

impl DirectiveReader<'_> {
    /// Adds the pins of a `pin` line, which must agree with the earlier lines.
    pub(super) fn read_pin_line(&mut self, line: usize, pins: &[PinSyntax]) {
        let Some(values) = self.read_values(line, pins) else {
            return;
        };
        for (&node, &this) in &values.0 {
            if let Some(&earlier) = self.pins.0.get(&node)
                && earlier.value != this.value
            {
                let error = self.contradiction(node, earlier.span, this.span);
                self.diagnostics.push(error);
                return;
            }
        }
        for (node, written) in values.0 {
            self.pins.0.entry(node).or_insert(written);
        }
    }

    /// The pins of a condition or after `when`. They may differ from the `pin` lines.
    pub(super) fn read_own_pins(&mut self, line: usize, pins: &[PinSyntax]) -> Option<Pins> {
        let values = self.read_values(line, pins)?;
        let warnings = self.impossible_levels(&values);
        self.diagnostics.extend(warnings);
        Some(values.to_pins())
    }

    /// Looks at the `pin` lines together, once all are read.
    pub(super) fn warn_of_impossible_pins(&mut self) {
        let warnings = self.impossible_levels(&self.pins);
        self.diagnostics.extend(warnings);
    }

    fn impossible_levels(&self, values: &WrittenValues) -> Vec<Diagnostic> {
        let mut warnings = Vec::new();
        for impossible in self.project.impossible_levels(&values.to_pins()) {
            let off = values.0[&impossible.part_off].span;
            let on = values.0[&impossible.part_on].span;
            // One item gives both only if it names a condition, which has its own warning.
            if off != on {
                let warning = IMPOSSIBLE_LEVEL.at(on, impossible.message);
                warnings.push(warning.with_related(off, "the lower part"));
            }
        }
        warnings
    }

    /// The values of one list, which must not contradict itself.
    pub(super) fn read_values(
        &mut self,
        line: usize,
        items: &[PinSyntax],
    ) -> Option<WrittenValues> {
        // Every item is read first, so that every unknown name is reported.
        let read: Vec<Option<NodeValues>> = items
            .iter()
            .map(|&item| self.read_item(line, item))
            .collect();
        let mut values = WrittenValues::default();
        for (item, item_values) in items.iter().zip(read) {
            let span = self.project.locate(line, item.span());
            for (node, value) in item_values? {
                let first = *values.0.entry(node).or_insert(WrittenValue { value, span });
                if first.value != value {
                    let error = self.contradiction(node, first.span, span);
                    self.diagnostics.push(error);
                    return None;
                }
            }
        }
        Some(values)
    }

    fn read_item(&mut self, line: usize, item: PinSyntax) -> Option<NodeValues> {
        match item {
            PinSyntax::Value(assignment) => {
                let values = self
                    .whole_node(line, assignment.node)?
                    .values_at(assignment.level);
                self.unless_out_of_range(values, line, assignment.span)
            }
            PinSyntax::Condition(span) => {
                let name = self.text(line, span);
                if let Some(condition) = self.conditions.iter().find(|known| known.name == name) {
                    return Some(condition.pins.0.clone());
                }
                self.report_unknown_label(LabelKind::Condition, line, span);
                None
            }
        }
    }

    pub(super) fn read_start_values(
        &mut self,
        line: usize,
        items: &[StartValue],
    ) -> Option<InitialValues> {
        self.whole_nodes(line, items.iter().filter_map(|item| item.node))?;
        let mut values = InitialValues::default();
        // The item that first names each node. `None` is the key of `others`.
        let mut first_items: BTreeMap<Option<NodeId>, (f64, Span)> = BTreeMap::new();
        for item in items {
            let span = self.project.locate(line, item.span);
            for (node, probability) in self.read_start_item(line, item)? {
                let (first, first_span) = *first_items.entry(node).or_insert((probability, span));
                if first != probability {
                    let name = node.map_or(OTHERS, |node| self.project.network.name(node));
                    let message = format!(
                        "`{name}` is given both {first} and {probability}. Remove one of them."
                    );
                    let error = CONTRADICTORY_VALUES.at(span, message);
                    self.diagnostics
                        .push(error.with_related(first_span, "the other value"));
                    return None;
                }
                match node {
                    Some(node) => {
                        values.named.insert(node, probability);
                    }
                    None => values.others = probability,
                }
            }
        }
        Some(values)
    }

    /// The probabilities that one item gives. `None` stands for `others`.
    fn read_start_item(
        &mut self,
        line: usize,
        item: &StartValue,
    ) -> Option<Vec<(Option<NodeId>, f64)>> {
        let Some(name) = item.node else {
            let mut others = Ok(vec![(None, item.number)]);
            if item.number > 1.0 {
                others = Err(format!("`{OTHERS}` takes a probability from 0 to 1."));
            }
            return self.unless_out_of_range(others, line, item.span);
        };
        let parts = self.whole_node(line, name)?.probabilities_at(item.number);
        let parts = self.unless_out_of_range(parts, line, item.span)?;
        Some(
            parts
                .into_iter()
                .map(|(part, probability)| (Some(part), probability))
                .collect(),
        )
    }

    /// Reports the reason why an item's number is out of range, if there is one.
    pub(super) fn unless_out_of_range<T>(
        &mut self,
        result: Result<T, String>,
        line: usize,
        item: Span,
    ) -> Option<T> {
        match result {
            Ok(values) => Some(values),
            Err(reason) => {
                let written = quoted(self.text(line, item));
                let message = format!("{written} is out of range: {reason}");
                let span = self.project.locate(line, item);
                self.diagnostics.push(BAD_DIRECTIVE.at(span, message));
                None
            }
        }
    }

    fn contradiction(&self, node: NodeId, first: Span, second: Span) -> Diagnostic {
        let project = self.project;
        let name = project.network.name(node);
        let (first_item, second_item) = (
            first.of(&project.source.text),
            second.of(&project.source.text),
        );
        let names_node = |item: &str| {
            item.split_once('=')
                .is_some_and(|(left, _)| left.trim() == name)
        };
        let mut message = format!("`{name}` is given both 0 and 1");
        if !names_node(first_item) || !names_node(second_item) {
            message += &format!(", by `{first_item}` and `{second_item}`");
        }
        CONTRADICTORY_VALUES
            .at(second, format!("{message}. Remove one of them."))
            .with_related(first, "the other value")
    }
}
