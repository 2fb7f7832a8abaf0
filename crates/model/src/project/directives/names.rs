//! Looks up the names in directives, and reports those that are unknown or given twice.

use super::DirectiveReader;
use crate::project::WholeNode;
use crate::project::codes::{DUPLICATE_CHECK, DUPLICATE_NAME, UNKNOWN_NAME, UNKNOWN_NODE};
use crate::syntax::{Directive, Expression, LabelKind, tokens};
use crate::text::{Diagnostic, Edit, Span, quoted};
use bnet_engine::network::Rule;

/// After so many findings, an unknown condition or start is reported without a search for what was
/// meant, since each search reads the whole model.
const MOST_HINTS: usize = 100;

impl DirectiveReader<'_> {
    /// Notes where the conditions and starts are defined, and reports those defined twice.
    pub(super) fn collect_labels(&mut self) {
        let project = self.project;
        for (number, line) in project.lines.iter().enumerate() {
            for label in project.labels_on_line(number) {
                if label.is_definition {
                    self.add_label(label.kind, label.span);
                }
            }
            let is_default_start = match line.directive() {
                Some(directive) => matches!(directive, Directive::Initial { name: None, .. }),
                None => {
                    line.has_error()
                        && line.labels.is_empty()
                        && starts_with_initial(project.source.line(number))
                }
            };
            if is_default_start {
                self.add_default_start(number);
            }
        }
    }

    fn add_label(&mut self, kind: LabelKind, span: Span) {
        let name = span.of(&self.project.source.text);
        let first = *self.labels.entry((kind, name)).or_insert(span);
        if first != span {
            let keyword = kind.keyword();
            let message = format!(
                "Another `{keyword}` line is already called {}.",
                quoted(name)
            );
            let error = DUPLICATE_NAME.at(span, message);
            self.diagnostics
                .push(error.with_related(first, "the earlier line"));
        }
    }

    fn add_default_start(&mut self, line: usize) {
        let first = *self.default_start.get_or_insert(line);
        if first != line {
            let message = "Only one `initial` line can be the default. Join the two, or give this \
                one a name: `#@ initial NAME: A=1`.";
            let error = DUPLICATE_NAME.at(self.project.code_span(line), message);
            self.diagnostics
                .push(error.with_related(self.project.code_span(first), "the earlier line"));
        }
    }

    pub(super) fn is_first_definition(&self, kind: LabelKind, line: usize, name: Span) -> bool {
        let first = self.labels.get(&(kind, self.text(line, name)));
        first == Some(&self.project.locate(line, name))
    }

    /// Notes the name of a `fixed` line, and returns it unless another line has it.
    pub(super) fn add_state_name(&mut self, line: usize, name: Span) -> Option<String> {
        let span = self.project.locate(line, name);
        let name = self.text(line, name);
        let first = *self.state_names.entry(name).or_insert(span);
        if first == span {
            return Some(name.to_owned());
        }
        let message = format!("Another `fixed` line is already called {}.", quoted(name));
        let error = DUPLICATE_CHECK.at(span, message);
        self.diagnostics
            .push(error.with_related(first, "the earlier line"));
        None
    }

    /// Reports a name that no condition or start has, unless a broken line defines it.
    pub(super) fn report_unknown_label(&mut self, kind: LabelKind, line: usize, name: Span) {
        let project = self.project;
        let span = project.locate(line, name);
        let name = self.text(line, name);
        if let Some(&definition) = self.labels.get(&(kind, name)) {
            let is_in_condition = matches!(
                project.lines[line].directive(),
                Some(Directive::Condition { .. })
            );
            if is_in_condition && project.source.lines.line_of(definition.start()) >= line {
                let message = format!(
                    "A condition can use only those above it, and {} is not one of them.",
                    quoted(name)
                );
                let error = UNKNOWN_NAME.at(span, message);
                self.diagnostics
                    .push(error.with_related(definition, "defined here"));
            }
            return;
        }
        if self.diagnostics.len() >= MOST_HINTS {
            let message = format!("{} is not a {} of this model.", quoted(name), kind.noun());
            self.diagnostics.push(UNKNOWN_NAME.at(span, message));
            return;
        }
        let mut error = UNKNOWN_NAME.at(span, project.describe_unknown_label(kind, name));
        if let Some(meant) = project.similar_label(kind, name) {
            error = error.with_fix(format!("Change to `{meant}`"), [Edit::replace(span, meant)]);
        }
        self.diagnostics.push(error);
    }

    /// A Boolean node, or a node with levels.
    pub(super) fn whole_node(&mut self, line: usize, name: Span) -> Option<WholeNode> {
        let whole = self.project.whole_node(self.text(line, name));
        if whole.is_none() && self.knows_all_nodes {
            let error = self.unknown_node(self.project.locate(line, name));
            self.diagnostics.push(error);
        }
        whole
    }

    /// Reports every name that is unknown, not only the first.
    pub(super) fn whole_nodes(
        &mut self,
        line: usize,
        names: impl Iterator<Item = Span>,
    ) -> Option<Vec<WholeNode>> {
        let found: Vec<Option<WholeNode>> = names.map(|name| self.whole_node(line, name)).collect();
        found.into_iter().collect()
    }

    /// The expression of a check, whose names must all be Boolean nodes.
    pub(super) fn read_expression(&mut self, line: usize, expression: &Expression) -> Option<Rule> {
        let project = self.project;
        let mut all_are_nodes = true;
        for &name in &project.lines[line].mentions {
            if !name.touches(expression.span()) || project.node_at(line, name).is_some() {
                continue;
            }
            all_are_nodes = false;
            if let Some(whole) = self.whole_node(line, name) {
                let message = format!(
                    "`{0}` has levels, and an expression takes its parts: `{0}_b1` is true at \
                     level 1 and above, `{0}_b2` at level 2 and above.",
                    whole.name
                );
                self.diagnostics
                    .push(UNKNOWN_NODE.at(project.locate(line, name), message));
            }
        }
        if !all_are_nodes {
            return None;
        }
        let nodes = expression
            .regulators()
            .filter_map(|name| project.node_at(line, name));
        Some(Rule::new(nodes, expression.meaning.function.clone()))
    }

    fn unknown_node(&self, span: Span) -> Diagnostic {
        let project = self.project;
        let name = span.of(&project.source.text);
        let problem = format!("{} is not a node of this model.", quoted(name));
        if self.labels.contains_key(&(LabelKind::Condition, name)) {
            let message =
                format!("{problem} It is a condition, which stands among pins without a value.");
            return UNKNOWN_NODE.at(span, message);
        }
        let Some(meant) = project.similar_whole_node(name, self.diagnostics.len()) else {
            let message = format!("{problem} Only rules, edges and `network` files make nodes.");
            return UNKNOWN_NODE.at(span, message);
        };
        UNKNOWN_NODE
            .at(span, format!("{problem} Did you mean `{meant}`?"))
            .with_fix(format!("Change to `{meant}`"), [Edit::replace(span, meant)])
    }
}

/// Whether a line starts with `#@ initial`.
fn starts_with_initial(line: &str) -> bool {
    let words: Vec<&str> = tokens(line)
        .take(2)
        .map(|token| token.span.of(line))
        .collect();
    words == ["#@", "initial"]
}
