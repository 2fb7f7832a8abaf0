//! Between projects and other tools' formats: their models open as ours, and ours are made ready for their writers.

use std::path::Path;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::{Project, path_from};
use crate::formats::exchange::{self, Format, Model, Regulator, rules};
use crate::syntax::{Directive, HEADER, Statement};
use crate::text::{Diagnostic, Source, listed};
use bnet_engine::logic::Formula;
use bnet_engine::network::{Edge, NodeId};

/// libxml2 stops at 256 open elements, and other readers recurse once for each operator.
const MAX_DEPTH: usize = 100;
const MAX_STEPS: usize = 4000;

/// The model as BoolNet text, under the same path; or what stops that, with spans in `source`.
pub fn as_model(source: &Arc<Source>) -> Result<Arc<Source>, Vec<Diagnostic>> {
    // A SIF is a document of our own, with findings of its own.
    match Format::of(&source.path)
        .filter(|&format| format != Format::Sif)
        .and_then(Format::reader)
    {
        Some(read) => Ok(Source::new(&source.path, read(source)?.to_bnet()).into()),
        None => Ok(source.clone()),
    }
}

/// Lines of text, without their `#`.
pub struct Comments {
    /// Those above the header, and those that nothing follows.
    pub model: Vec<String>,
    pub nodes: Vec<Vec<String>>,
    /// The lines that no other format has a place for, as written, each after its comments.
    pub directives: Vec<String>,
}

fn is_ours_alone(directive: &Directive) -> bool {
    !matches!(
        directive,
        Directive::Edge { .. } | Directive::Network(_) | Directive::Allow(_)
    )
}

/// All of these need a project without errors.
impl Project {
    /// The rules, edges and comments.
    pub fn to_exchange(&self) -> Result<Model, Diagnostic> {
        let (mut model, mut shortened) = (Model::default(), Vec::new());
        for node in self.network.nodes() {
            let (mut exported, name) = (self.exported(node)?, self.network.name(node));
            if let Some(rule) = &mut exported.rule
                && (rule.0.len() > MAX_STEPS || rules::depth(rule) > MAX_DEPTH)
                && let Ok(short) = rules::shortened(rule)
                && (short.0.len() < rule.0.len() || rules::depth(rule) > MAX_DEPTH)
            {
                *rule = short;
                shortened.push(name);
            }
            model.nodes.push(exported);
        }
        if !shortened.is_empty() {
            let names = listed(shortened, 8);
            model.losses.push(format!(
                "Very long rules are rewritten with the same truth table: {names}."
            ));
        }
        let comments = self.comments();
        model.notes = [comments.model, comments.directives].concat();
        model
            .nodes
            .iter_mut()
            .zip(comments.nodes)
            .for_each(|(node, notes)| node.notes = notes);
        if self
            .directives()
            .any(|(_, directive)| is_ours_alone(directive))
        {
            model.losses.push(
                "Pins, checks, settings and data have no effect outside a .bnet file.".into(),
            );
        }
        Ok(model)
    }

    fn exported(&self, node: NodeId) -> Result<exchange::Node, Diagnostic> {
        let mut exported = exchange::Node {
            name: self.network.name(node).to_owned(),
            ..Default::default()
        };
        if self.is_input(node) {
            return Ok(exported);
        }
        let regulator = |edge: Edge| Regulator {
            source: edge.source.index(),
            sign: edge.sign,
            acts: false,
        };
        exported.regulators = self.regulators(node).into_iter().map(regulator).collect();
        // The names in the rule come first. Its own sign counts, whatever an edge declares.
        let effects = self
            .body(node)
            .map_or(&[][..], |body| body.meaning.effects());
        for (regulator, effect) in exported
            .regulators
            .iter_mut()
            .zip(effects)
            .filter(|(_, effect)| !effect.is_none())
        {
            (regulator.sign, regulator.acts) = (effect.sign(), true);
        }
        let idle: FxHashSet<usize> = exported
            .regulators
            .iter()
            .filter(|edge| !edge.acts)
            .map(|edge| edge.source)
            .collect();
        if let Some(formula) = self.formula(node) {
            let rule = rules::plain(&rules::folded(&formula, |source| {
                idle.contains(&source).then_some(false)
            }));
            exported.rule =
                Some(rule.map_err(|_| {
                    exchange::too_large(self.node(node).definition, &exported.name)
                })?);
        }
        Ok(exported)
    }

    /// A node's rule as written, with node indices as its variables.
    fn formula(&self, node: NodeId) -> Option<Formula> {
        let body = self.body(node)?;
        let mut nodes = vec![0; body.names.len()];
        for (&variable, regulator) in body
            .meaning
            .order
            .iter()
            .zip(&self.network.rule(node).regulators)
        {
            nodes[variable] = regulator.index();
        }
        Some(rules::renumbered(&body.formula, |variable| nodes[variable]))
    }

    fn target_on(&self, line: usize) -> Option<NodeId> {
        self.network
            .find(self.rule_on(line)?.target?.of(self.source.line(line)))
    }

    /// A comment goes to the rule or edge on its line, or else to the next one.
    pub fn comments(&self) -> Comments {
        let mut comments = Comments {
            model: Vec::new(),
            nodes: vec![Vec::new(); self.network.len()],
            directives: Vec::new(),
        };
        let mut waiting = Vec::new();
        for (number, line) in self.lines.iter().enumerate() {
            let comment = line
                .comment
                .map(|span| span.of(self.source.line(number)).trim_start_matches('#'));
            waiting.extend(
                comment.map(|text| text.strip_prefix(' ').unwrap_or(text).trim_end().to_owned()),
            );
            let owner = match line.directive() {
                Some(Directive::Edge { target, .. }) => {
                    self.network.find(target.of(self.source.line(number)))
                }
                Some(directive) if is_ours_alone(directive) => {
                    comments.directives.append(&mut waiting);
                    comments
                        .directives
                        .push(self.code_span(number).of(&self.source.text).to_owned());
                    None
                }
                _ => self.target_on(number),
            };
            match owner {
                Some(node) => comments.nodes[node.index()].append(&mut waiting),
                None if self.header == Some(number) => comments.model.append(&mut waiting),
                None => {}
            }
        }
        comments.model.append(&mut waiting);
        comments
    }

    /// The same lines in the part of the language that every tool reads, with paths that lead from `folder`.
    pub fn to_portable(&self, folder: &Path) -> Result<String, Diagnostic> {
        let mut lines: Vec<String> =
            Vec::from_iter(self.header.is_none().then(|| HEADER.to_owned()));
        for (number, line) in self.lines.iter().enumerate() {
            let text = self.source.line(number);
            let code = match (&line.statement, line.directive(), self.target_on(number)) {
                (Statement::Header(_), ..) => HEADER.to_owned(),
                (.., Some(node)) => {
                    let name = self.network.name(node);
                    let rule = rules::plain(&self.formula(node).expect("a sound rule"));
                    let rule =
                        rule.map_err(|_| exchange::too_large(self.node(node).definition, name))?;
                    format!(
                        "{name}, {}",
                        rule.text(|source| self.network.name(NodeId::new(source)))
                    )
                }
                (_, Some(Directive::Network(path) | Directive::Data(path)), _) => {
                    let moved = path_from(folder, &self.resolve(self.locate(number, *path)));
                    let moved = moved.filter(|_| Path::new(path.of(text)).is_relative());
                    lines.push(
                        [
                            &text[..path.start()],
                            moved.as_deref().unwrap_or(path.of(text)),
                            &text[path.end()..],
                        ]
                        .concat(),
                    );
                    continue;
                }
                _ => {
                    lines.push(text.trim().to_owned());
                    continue;
                }
            };
            // On a line of its own, `#@` would start a directive.
            let comment = line.comment.map(|span| span.of(text));
            lines.extend(comment.map(|text| {
                if text.starts_with("#@") {
                    format!("# {text}")
                } else {
                    text.to_owned()
                }
            }));
            lines.push(code);
        }
        lines.pop_if(|last| last.is_empty());
        let unwritten = self
            .network
            .nodes()
            .filter(|&node| self.is_input(node) && self.body(node).is_none());
        lines.extend(unwritten.map(|node| format!("{0}, {0}", self.network.name(node))));
        Ok(lines.join(self.source.line_end()) + self.source.line_end())
    }
}
