//! Turns `pin`, `fixed`, `expect` and `set` lines into the project's pins, checks and settings.

use rustc_hash::FxHashMap;

use super::codes::{
    BAD_SETTING, CONTRADICTORY_VALUES, DUPLICATE_CHECK, REPEATED_SETTING, UNKNOWN_NODE,
};
use super::{CheckLine, Project, SETTINGS, Settings};
use crate::syntax::{Assignment, ClaimSyntax, Directive, KeyValue, Quantifier};
use crate::text::{Diagnostic, Edit, Span, names, quoted};
use bnet_engine::checks::{Check, Claim};
use bnet_engine::network::{NodeId, Pins, Rule, Subspace};

impl Project {
    /// `knows_all_nodes` is false when a SIF file is broken. A line with an unknown name is then
    /// skipped without an error, since that file may have the name.
    pub(super) fn apply_directives(&mut self, knows_all_nodes: bool) {
        let mut reader = DirectiveReader {
            project: self,
            knows_all_nodes,
            pins: WrittenValues::default(),
            checks: Vec::new(),
            settings: Settings::default(),
            state_names: FxHashMap::default(),
            setting_keys: FxHashMap::default(),
            diagnostics: Vec::new(),
        };
        for (line, directive) in self.directives() {
            reader.read(line, directive);
        }
        let DirectiveReader {
            pins,
            checks,
            settings,
            diagnostics,
            ..
        } = reader;
        self.pins = without_spans(pins);
        self.checks = checks;
        self.settings = settings;
        self.diagnostics.extend(diagnostics);
    }
}

/// The value that a node is given, and the `A=1` that gives it.
#[derive(Clone, Copy)]
struct WrittenValue {
    value: bool,
    span: Span,
}

type WrittenValues = FxHashMap<NodeId, WrittenValue>;

fn without_spans(values: WrittenValues) -> Pins {
    values
        .into_iter()
        .map(|(node, written)| (node, written.value))
        .collect()
}

/// Collects what the directives say. A pin or check with an error is skipped whole.
struct DirectiveReader<'a> {
    project: &'a Project,
    knows_all_nodes: bool,
    pins: WrittenValues,
    checks: Vec<CheckLine>,
    settings: Settings,
    /// Where each name of a `fixed` line first stands.
    state_names: FxHashMap<&'a str, Span>,
    /// Where each setting was last given a value.
    setting_keys: FxHashMap<&'a str, Span>,
    diagnostics: Vec<Diagnostic>,
}

impl DirectiveReader<'_> {
    fn read(&mut self, line: usize, directive: &Directive) {
        let earlier_findings = self.diagnostics.len();
        if let Directive::Check {
            claim: ClaimSyntax::Fixed { name, .. },
            ..
        } = directive
        {
            self.add_state_name(self.project.locate(line, *name));
        }
        if !self.check_node_names(line) {
            return;
        }
        match directive {
            Directive::Pin(assignments) => {
                match read_values(self.project, line, assignments, &self.pins) {
                    Ok(values) => self.pins.extend(values),
                    Err(error) => self.diagnostics.push(error),
                }
            }
            Directive::Set(pairs) => {
                for &pair in pairs {
                    self.read_setting(line, pair);
                }
            }
            Directive::Check { claim, when } => {
                let check = self.read_check(line, claim, when);
                if self.diagnostics.len() == earlier_findings {
                    self.checks.push(check);
                }
            }
            Directive::Edge { .. }
            | Directive::Network(_)
            | Directive::Data(_)
            | Directive::Allow(_) => {}
        }
    }

    /// Reports the names on a line that are no nodes. Returns true if there are none.
    fn check_node_names(&mut self, line: usize) -> bool {
        let project = self.project;
        let mut all_are_nodes = true;
        for &name in &project.lines[line].mentions {
            if project.node_at(line, name).is_some() {
                continue;
            }
            all_are_nodes = false;
            if self.knows_all_nodes {
                let error = self.unknown_node(project.locate(line, name));
                self.diagnostics.push(error);
            }
        }
        all_are_nodes
    }

    fn unknown_node(&self, span: Span) -> Diagnostic {
        let name = span.of(&self.project.source.text);
        let problem = format!("{} is not a node of this model.", quoted(name));
        let Some(meant) = self.project.suggestion(name, self.diagnostics.len()) else {
            let message = format!("{problem} Only rules, edges and `network` files make nodes.");
            return UNKNOWN_NODE.at(span, message);
        };
        UNKNOWN_NODE
            .at(span, format!("{problem} Did you mean `{meant}`?"))
            .with_fix(format!("Change to `{meant}`"), [Edit::replace(span, meant)])
    }

    fn add_state_name(&mut self, span: Span) {
        let name = span.of(&self.project.source.text);
        let first = *self.state_names.entry(name).or_insert(span);
        if first != span {
            let message = format!("Another `fixed` line is already called {}.", quoted(name));
            let error = DUPLICATE_CHECK
                .at(span, message)
                .with_related(first, "the earlier line");
            self.diagnostics.push(error);
        }
    }

    fn read_check(&mut self, line: usize, claim: &ClaimSyntax, when: &[Assignment]) -> CheckLine {
        let project = self.project;
        let mut state_name = None;
        let claim = match claim {
            ClaimSyntax::Fixed { name, values } => {
                state_name = Some(name.of(project.source.line(line)).to_owned());
                Claim::Fixed(Subspace(self.read_check_values(line, values).0))
            }
            ClaimSyntax::Count(_, count) => Claim::Count(count.clone()),
            ClaimSyntax::Expect(quantifier, expression) => {
                let nodes = expression
                    .regulators()
                    .filter_map(|name| project.node_at(line, name));
                let rule = Rule::new(nodes, expression.meaning.function.clone());
                match quantifier {
                    Quantifier::All => Claim::All(rule),
                    Quantifier::Some => Claim::Some(rule),
                    Quantifier::No => Claim::No(rule),
                }
            }
        };
        let when = self.read_check_values(line, when);
        CheckLine {
            line,
            name: state_name,
            check: Check::of_fixed_points(claim, when),
        }
    }

    /// One list of values in a check. Checks ignore `pin` lines, so it may differ from those.
    fn read_check_values(&mut self, line: usize, assignments: &[Assignment]) -> Pins {
        match read_values(self.project, line, assignments, &WrittenValues::default()) {
            Ok(values) => without_spans(values),
            Err(error) => {
                self.diagnostics.push(error);
                Pins::new()
            }
        }
    }

    fn read_setting(&mut self, line: usize, pair: KeyValue) {
        let project = self.project;
        let key_span = project.locate(line, pair.key);
        let value_span = project.locate(line, pair.value);
        let key = key_span.of(&project.source.text);
        let value = value_span.of(&project.source.text);
        match self.settings.set(key, value, &project.network) {
            None => self.diagnostics.push(unknown_setting(key, key_span)),
            Some(Err(reason)) => {
                let message = format!("{} is not a value for `{key}`: {reason}.", quoted(value));
                self.diagnostics.push(BAD_SETTING.at(value_span, message));
            }
            Some(Ok(())) => {
                if let Some(earlier) = self.setting_keys.insert(key, key_span) {
                    let warning = REPEATED_SETTING
                        .at(
                            key_span,
                            format!("`{key}` is set twice, and this value wins."),
                        )
                        .with_related(earlier, "the earlier value");
                    self.diagnostics.push(warning);
                }
            }
        }
    }
}

/// The values of a list whose names are all nodes. It must not contradict itself or `earlier`.
fn read_values(
    project: &Project,
    line: usize,
    assignments: &[Assignment],
    earlier: &WrittenValues,
) -> Result<WrittenValues, Diagnostic> {
    let mut values = WrittenValues::default();
    for assignment in assignments {
        let Some(node) = project.node_at(line, assignment.node) else {
            continue;
        };
        let this = WrittenValue {
            value: assignment.value,
            span: project.locate(line, assignment.span),
        };
        let first = *earlier.get(&node).or(values.get(&node)).unwrap_or(&this);
        if first.value != this.value {
            let name = project.network.name(node);
            let message = format!("`{name}` is given both 0 and 1. Remove one of them.");
            let error = CONTRADICTORY_VALUES.at(this.span, message);
            return Err(error.with_related(first.span, "the other value"));
        }
        values.insert(node, first);
    }
    Ok(values)
}

fn unknown_setting(key: &str, span: Span) -> Diagnostic {
    let problem = format!("{} is not a setting.", quoted(key));
    let known: Vec<&str> = SETTINGS.iter().map(|setting| setting.name).collect();
    let Some(meant) = names::closest(key, known.iter().copied()) else {
        return BAD_SETTING.at(span, format!("{problem} These are: {}.", known.join(", ")));
    };
    BAD_SETTING
        .at(span, format!("{problem} Did you mean `{meant}`?"))
        .with_fix(format!("Write `{meant}`"), [Edit::replace(span, meant)])
}
