//! Pins, checks and settings.

use rustc_hash::FxHashMap;

use super::codes::{
    BAD_SETTING, CONTRADICTORY_VALUES, DUPLICATE_CHECK, REPEATED_SETTING, UNKNOWN_NODE,
};
use super::{CheckLine, Project, SETTINGS, Settings};
use crate::syntax::{Assignment, ClaimSyntax, Directive, Quantifier};
use crate::text::{Diagnostic, Edit, Span, names, quoted};
use bnet_engine::dynamics::{Check, Claim};
use bnet_engine::network::{NodeId, Pins, Rule, Subspace};

#[derive(Default)]
struct Lowering<'a> {
    pins: FxHashMap<NodeId, (bool, Span)>,
    checks: Vec<CheckLine>,
    settings: Settings,
    fixed_names: FxHashMap<&'a str, Span>,
    set_keys: FxHashMap<&'a str, Span>,
    diagnostics: Vec<Diagnostic>,
}

impl Project {
    /// Unless `knows_all_nodes`, a line with an unknown name is skipped in silence: a broken SIF may have the name.
    pub(super) fn lower_directives(&mut self, knows_all_nodes: bool) {
        let mut lowering = Lowering::default();
        for (line, directive) in self.directives() {
            let before = lowering.diagnostics.len();
            if let Directive::Check {
                claim: ClaimSyntax::Fixed { name, .. },
                ..
            } = directive
            {
                lowering.name_state(self, self.locate(line, *name));
            }
            if !lowering.knows_names(self, line, knows_all_nodes) {
                continue;
            }
            match directive {
                Directive::Pin(values) => lowering.pin(self, line, values),
                Directive::Set(pairs) => pairs.iter().for_each(|&(key, value)| {
                    lowering.set(self, self.locate(line, key), self.locate(line, value));
                }),
                Directive::Check { claim, when } => {
                    let check = lowering.check(self, line, claim, when);
                    if lowering.diagnostics.len() == before {
                        lowering.checks.push(check);
                    }
                }
                _ => {}
            }
        }
        let Lowering {
            pins,
            checks,
            settings,
            mut diagnostics,
            ..
        } = lowering;
        self.pins = pins
            .into_iter()
            .map(|(node, (value, _))| (node, value))
            .collect();
        (self.checks, self.settings) = (checks, settings);
        self.diagnostics.append(&mut diagnostics);
    }

    /// The node that a span within a line names.
    pub fn node_at(&self, line: usize, name: Span) -> Option<NodeId> {
        self.network.find(name.of(self.source.line(line)))
    }
}

impl<'a> Lowering<'a> {
    fn knows_names(&mut self, project: &Project, line: usize, reports: bool) -> bool {
        let mut unknown = project.lines[line]
            .mentions
            .iter()
            .filter(|&&name| project.node_at(line, name).is_none())
            .peekable();
        let knows_all = unknown.peek().is_none();
        for span in unknown
            .filter(|_| reports)
            .map(|&name| project.locate(line, name))
        {
            let name = span.of(&project.source.text);
            let problem = format!("{} is not a node of this model.", quoted(name));
            self.diagnostics
                .push(match project.suggestion(name, self.diagnostics.len()) {
                    Some(node) => UNKNOWN_NODE
                        .at(span, format!("{problem} Did you mean `{node}`?"))
                        .with_fix(format!("Change to `{node}`"), [Edit::replace(span, node)]),
                    None => UNKNOWN_NODE.at(
                        span,
                        format!("{problem} Only rules, edges and `network` files make nodes."),
                    ),
                });
        }
        knows_all
    }

    fn name_state(&mut self, project: &'a Project, span: Span) {
        let name = span.of(&project.source.text);
        let first = *self.fixed_names.entry(name).or_insert(span);
        if first != span {
            let error = DUPLICATE_CHECK.at(
                span,
                format!("Another `fixed` line is already called {}.", quoted(name)),
            );
            self.diagnostics
                .push(error.with_related(first, "the earlier line"));
        }
    }

    /// The values of one list, or `None` if it contradicts itself or `earlier`.
    fn values(
        diagnostics: &mut Vec<Diagnostic>,
        project: &Project,
        line: usize,
        list: &[Assignment],
        earlier: &FxHashMap<NodeId, (bool, Span)>,
    ) -> Option<FxHashMap<NodeId, (bool, Span)>> {
        let mut values = FxHashMap::default();
        for assignment in list {
            let (node, span) = (
                project.node_at(line, assignment.node)?,
                project.locate(line, assignment.span),
            );
            let (value, first) = *values.entry(node).or_insert(
                earlier
                    .get(&node)
                    .copied()
                    .unwrap_or((assignment.value, span)),
            );
            if value != assignment.value {
                let message = format!(
                    "`{}` is given both 0 and 1. Remove one of them.",
                    project.network.name(node)
                );
                diagnostics.push(
                    CONTRADICTORY_VALUES
                        .at(span, message)
                        .with_related(first, "the other value"),
                );
                return None;
            }
        }
        Some(values)
    }

    fn pin(&mut self, project: &Project, line: usize, list: &[Assignment]) {
        let values = Self::values(&mut self.diagnostics, project, line, list, &self.pins);
        self.pins.extend(values.unwrap_or_default());
    }

    fn check(
        &mut self,
        project: &Project,
        line: usize,
        claim: &ClaimSyntax,
        when: &[Assignment],
    ) -> CheckLine {
        let mut pins = |list: &[Assignment]| -> Pins {
            let values = Self::values(
                &mut self.diagnostics,
                project,
                line,
                list,
                &FxHashMap::default(),
            );
            values
                .into_iter()
                .flatten()
                .map(|(node, (value, _))| (node, value))
                .collect()
        };
        let (name, claim) = match claim {
            ClaimSyntax::Fixed { name, values } => (
                Some(name.of(project.source.line(line)).to_owned()),
                Claim::Fixed(Subspace(pins(values).0)),
            ),
            ClaimSyntax::Count(_, count) => (None, Claim::Count(count.clone())),
            ClaimSyntax::Expect(quantifier, expression) => {
                let regulators = expression
                    .regulators()
                    .filter_map(|name| project.node_at(line, name));
                let claim = match quantifier {
                    Quantifier::All => Claim::All,
                    Quantifier::Some => Claim::Some,
                    Quantifier::No => Claim::No,
                };
                (
                    None,
                    claim(Rule::new(regulators, expression.meaning.function.clone())),
                )
            }
        };
        CheckLine {
            line,
            name,
            check: Check {
                claim,
                when: pins(when),
            },
        }
    }

    fn set(&mut self, project: &'a Project, key: Span, value: Span) {
        let (name, text) = (key.of(&project.source.text), value.of(&project.source.text));
        let known = SETTINGS.iter().map(|setting| setting.name);
        let finding = match self.settings.set(name, text, &project.network) {
            Some(Ok(())) => match self.set_keys.insert(name, key) {
                None => return,
                Some(first) => REPEATED_SETTING
                    .at(key, format!("`{name}` is set twice, and this value wins."))
                    .with_related(first, "the earlier value"),
            },
            Some(Err(reason)) => BAD_SETTING.at(
                value,
                format!("{} is not a value for `{name}`: {reason}.", quoted(text)),
            ),
            None => match names::closest(name, known.clone()) {
                Some(setting) => BAD_SETTING
                    .at(
                        key,
                        format!(
                            "{} is not a setting. Did you mean `{setting}`?",
                            quoted(name)
                        ),
                    )
                    .with_fix(format!("Write `{setting}`"), [Edit::replace(key, setting)]),
                None => BAD_SETTING.at(
                    key,
                    format!(
                        "{} is not a setting. These are: {}.",
                        quoted(name),
                        known.collect::<Vec<_>>().join(", ")
                    ),
                ),
            },
        };
        self.diagnostics.push(finding);
    }
}
