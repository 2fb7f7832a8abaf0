//! What the formats made of lines share: comments, arrows, and a model that grows line by line.

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::codes::BAD_FOREIGN_LINE;
use super::{Model, Node, rules};
use crate::formats::spellings::Spellings;
use crate::syntax::codes::TOO_LARGE;
use crate::text::{Diagnostic, Source, Span, quoted};
use bnet_engine::logic::{Formula, Op, Sign};

pub const ARROWS: [(&str, Sign); 3] = [
    ("->", Sign::Activates),
    ("-|", Sign::Inhibits),
    ("-?", Sign::Unknown),
];

pub fn arrow(sign: Sign) -> &'static str {
    ARROWS[sign as usize].0
}

/// One comment line for each note. The space after `#` keeps a note from being read as a directive.
pub fn comments(notes: &[String]) -> String {
    let may_end_a_line =
        |character: char| character.is_control() || matches!(character, '\u{2028}' | '\u{2029}');
    notes
        .iter()
        .map(|note| {
            format!("# {}", note.replace(may_end_a_line, " "))
                .trim_end()
                .to_owned()
                + "\n"
        })
        .collect()
}

/// A paragraph as lines that fit a comment.
pub fn wrapped(paragraph: &str) -> Vec<String> {
    const WIDTH: usize = 116;
    let mut lines: Vec<String> = Vec::new();
    for word in paragraph.split_whitespace() {
        match lines.last_mut() {
            Some(line) if line.len() + word.len() < WIDTH => line.extend([" ", word]),
            _ => lines.push(word.to_owned()),
        }
    }
    lines
}

/// The error for a rule that [`rules::plain`] cannot write out.
pub fn too_large(span: Span, name: &str) -> Diagnostic {
    TOO_LARGE.at(
        span,
        format!(
            "The rule of {} is too large to write with `!`, `&` and `|` alone.",
            quoted(name)
        ),
    )
}

pub struct Listing<'a> {
    pub text: &'a str,
    pub model: Model,
    /// The comments since the last rule, which go to the next.
    pub comments: Vec<String>,
    pub errors: Vec<Diagnostic>,
    names: IndexSet<String, FxBuildHasher>,
    spellings: Spellings,
    targets: FxHashMap<usize, Span>,
}

impl<'a> Listing<'a> {
    pub fn new(source: &'a Source) -> Result<Self, Vec<Diagnostic>> {
        let listing = Self {
            text: &source.text,
            model: Model::default(),
            comments: Vec::new(),
            errors: Vec::new(),
            names: IndexSet::default(),
            spellings: Spellings::default(),
            targets: FxHashMap::default(),
        };
        source
            .not_text()
            .map_or(Ok(listing), |error| Err(vec![error]))
    }

    /// Where a slice of the text lies.
    pub fn span(&self, part: &str) -> Span {
        Span::within(self.text, part)
    }

    /// `text` is what follows the `#`. Comments before the first node are about the whole model.
    pub fn comment(&mut self, text: &str) {
        let notes = if self.names.is_empty() {
            &mut self.model.notes
        } else {
            &mut self.comments
        };
        notes.push(text.strip_prefix(' ').unwrap_or(text).trim_end().to_owned());
    }

    /// `spelling` must be a slice of the text.
    pub fn node(&mut self, spelling: &str) -> usize {
        let name = self
            .spellings
            .map(spelling, self.span(spelling), &mut self.errors);
        let (node, is_new) = self.names.insert_full(name);
        if is_new {
            self.model
                .nodes
                .push(Node::named(self.names[node].clone(), spelling));
        }
        node
    }

    /// Variable `i` of the formula is spelled `names[i]`.
    pub fn rule(
        &mut self,
        target: &str,
        formula: &Formula,
        names: &[&str],
    ) -> Result<(), Diagnostic> {
        let (node, span) = (self.node(target), self.span(target));
        if let Some(first) = self.targets.insert(node, span) {
            let error =
                BAD_FOREIGN_LINE.at(span, format!("{} has a rule already.", quoted(target)));
            return Err(error.with_related(first, "another rule"));
        }
        let nodes: Vec<usize> = names.iter().map(|name| self.node(name)).collect();
        let rule = rules::plain(formula).map_err(|_| too_large(span, target))?;
        self.model.nodes[node].rule = Some(rules::renumbered(&rule, |variable| nodes[variable]));
        self.model.nodes[node].notes.append(&mut self.comments);
        Ok(())
    }

    /// The model, with its rules in the order of the file and the nodes that have none before them.
    pub fn finish(mut self) -> Result<Model, Vec<Diagnostic>> {
        if !self.errors.is_empty() {
            self.errors.sort_by_key(|error| error.span);
            return Err(self.errors);
        }
        self.model.notes.append(&mut self.comments);
        let mut nodes: Vec<(usize, Node)> = self.model.nodes.into_iter().enumerate().collect();
        nodes.sort_by_key(|(node, _)| self.targets.get(node));
        let mut places = vec![0; nodes.len()];
        nodes
            .iter()
            .enumerate()
            .for_each(|(place, &(node, _))| places[node] = place);
        let moved = |(old, mut node): (usize, Node)| {
            let is_input =
                |rule: &Formula| rule.0 == [Op::Var(old as u32)] && node.regulators.is_empty();
            node.rule = node
                .rule
                .filter(|rule| !is_input(rule))
                .map(|rule| rules::renumbered(&rule, |v| places[v]));
            node.regulators
                .iter_mut()
                .for_each(|regulator| regulator.source = places[regulator.source]);
            node
        };
        Ok(Model {
            nodes: nodes.into_iter().map(moved).collect(),
            ..self.model
        })
    }
}
