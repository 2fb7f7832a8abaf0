//! Reads the lines of a SIF file, and then resolves its gates into edges.

use indexmap::IndexMap;
use rustc_hash::FxHashSet;

use super::fields::{self, Fields};
use super::{Sif, SifEdge, Term};
use crate::formats::codes::{
    BAD_GATE, BAD_SIF_LINE, CONFLICTING_SIGNS, POSSIBLE_GATE, UNKNOWN_RELATION,
};
use crate::formats::spellings::Spellings;
use crate::text::{Diagnostic, Source, Span, names, quoted};
use bnet_engine::logic::Sign;

pub(super) fn read(source: &Source) -> Sif {
    let text = source.text.as_str();
    let mut reader = SifReader {
        text,
        ..SifReader::default()
    };
    let mut broken_lines = Vec::new();
    let mut is_first_line = true;
    for &line in source.lines.spans() {
        let fields = fields::split(text, line);
        if fields.spans.is_empty() {
            continue;
        }
        let is_header = is_first_line && fields::is_header(text, &fields.spans);
        is_first_line = false;
        if !is_header && let Err(error) = reader.read_line(&fields) {
            broken_lines.push(error.span);
            reader.sif.diagnostics.push(error);
        }
    }

    for line in broken_lines {
        reader.scan_broken_line(line);
    }
    for gate in std::mem::take(&mut reader.gates).values() {
        reader.resolve_gate(gate);
    }
    reader.finish()
}

/// The warning for an edge that is declared again with another sign.
pub fn conflicting_signs(span: Span, source: &str, target: &str) -> Diagnostic {
    let message = format!(
        "The edge from `{source}` to `{target}` has two signs, so its sign counts as unknown."
    );
    CONFLICTING_SIGNS.at(span, message)
}

#[derive(Default)]
struct SifReader<'a> {
    text: &'a str,
    sif: Sif,
    spellings: Spellings,
    /// By name in lower case.
    gates: IndexMap<String, Gate>,
    /// The relations without a known sign that have had their warning, in lower case.
    reported_relations: FxHashSet<String>,
    /// Every edge between two nodes, with repeats.
    declarations: Vec<Declaration>,
}

struct Declaration {
    source: usize,
    sign: Sign,
    target: usize,
    line: Span,
}

#[derive(Default)]
struct Gate {
    first_mention: Span,
    inputs: Vec<GateEdge>,
    outputs: Vec<GateEdge>,
    /// Whether a line with this gate has an error, which would explain a missing input or output.
    is_broken: bool,
}

/// An edge between a gate and a node.
struct GateEdge {
    node: usize,
    sign: Sign,
    line: Span,
}

/// What a line names as a source or a target.
#[derive(Clone, Copy)]
enum Endpoint {
    Node(usize),
    Gate(usize),
}

impl SifReader<'_> {
    fn read_line(&mut self, fields: &Fields) -> Result<(), Diagnostic> {
        let spans = &fields.spans;
        let line = spans[0].to(spans[spans.len() - 1]);
        if let Some(message) = what_is_wrong(self.text, line, fields) {
            return Err(BAD_SIF_LINE.at(line, message));
        }
        let [source, relation, targets @ ..] = &spans[..] else {
            // A name alone is a node without edges.
            self.add_endpoint(spans[0]);
            return Ok(());
        };
        let sign = self.read_relation(*relation);
        let source = self.add_endpoint(*source);
        for &target in targets {
            let target = self.add_endpoint(target);
            self.connect(source, sign, target, line);
        }
        Ok(())
    }

    /// Warns once of each word that has no known sign.
    fn read_relation(&mut self, span: Span) -> Sign {
        let word = span.of(self.text);
        if let Some(sign) = fields::sign_of_relation(word) {
            return sign;
        }
        if self.reported_relations.insert(word.to_ascii_lowercase()) {
            let word = quoted(word);
            let message =
                format!("The relation {word} has no known sign. Write `1` or `-1` if it has one.");
            self.sif
                .diagnostics
                .push(UNKNOWN_RELATION.at(span, message));
        }
        Sign::Unknown
    }

    fn add_endpoint(&mut self, span: Span) -> Endpoint {
        let spelling = span.of(self.text);
        if fields::is_gate(spelling) {
            let entry = self.gates.entry(spelling.to_ascii_lowercase());
            let gate = entry.index();
            entry.or_insert_with(|| Gate {
                first_mention: span,
                ..Gate::default()
            });
            return Endpoint::Gate(gate);
        }

        let name = self
            .spellings
            .legal_name(spelling, span, &mut self.sif.diagnostics);
        let entry = self.sif.nodes.entry(name);
        let node = entry.index();
        let first_mention = *entry.or_insert(span);
        if first_mention == span && fields::looks_like_a_conjunction(spelling) {
            let message = format!(
                "{} is read as one node. If its parts act together, lead each into a gate such as \
                 `and1`.",
                quoted(spelling)
            );
            self.sif.diagnostics.push(POSSIBLE_GATE.at(span, message));
        }
        self.sif.mentions.push((node, span));
        Endpoint::Node(node)
    }

    fn connect(&mut self, source: Endpoint, sign: Sign, target: Endpoint, line: Span) {
        match (source, target) {
            (Endpoint::Node(source), Endpoint::Node(target)) => {
                self.sif.terms.push(Term {
                    inputs: vec![(source, sign)],
                    target,
                    is_gate: false,
                });
                self.declarations.push(Declaration {
                    source,
                    sign,
                    target,
                    line,
                });
            }
            (Endpoint::Node(node), Endpoint::Gate(gate)) => {
                self.gates[gate].inputs.push(GateEdge { node, sign, line });
            }
            (Endpoint::Gate(gate), Endpoint::Node(node)) if sign == Sign::Activates => {
                self.gates[gate].outputs.push(GateEdge { node, sign, line });
            }
            (Endpoint::Gate(gate), Endpoint::Node(_)) => {
                self.report_bad_gates(&[gate], line, "An edge out of a gate must have the sign 1");
            }
            (Endpoint::Gate(first), Endpoint::Gate(second)) => {
                self.report_bad_gates(&[first, second], line, "A gate cannot lead into a gate");
            }
        }
    }

    fn report_bad_gates(&mut self, gates: &[usize], line: Span, problem: &str) {
        for &gate in gates {
            self.gates[gate].is_broken = true;
        }
        let message = format!("{problem}: {}.", quoted(line.of(self.text)));
        self.sif.diagnostics.push(BAD_GATE.at(line, message));
    }

    /// Finds the known nodes and gates on a line with an error, so that a rename reaches the nodes
    /// and the gates get no second error.
    fn scan_broken_line(&mut self, line: Span) {
        let text = self.text;
        for word in line.of(text).split([' ', '\t', ',', ';', '"']) {
            if word.is_empty() {
                continue;
            }
            if let Some(gate) = self.gates.get_mut(&word.to_ascii_lowercase()) {
                gate.is_broken = true;
            }
            if let Some((node, _, first_mention)) =
                self.sif.nodes.get_full(&*names::legalised(word))
                && first_mention.of(text) == word
            {
                self.sif.mentions.push((node, Span::within(text, word)));
            }
        }
    }

    fn resolve_gate(&mut self, gate: &Gate) {
        if !gate.is_broken && (gate.inputs.is_empty() || gate.outputs.is_empty()) {
            let name = quoted(gate.first_mention.of(self.text));
            let missing = if gate.inputs.is_empty() {
                "input"
            } else {
                "output"
            };
            let message = format!("The gate {name} has no {missing}.");
            self.sif
                .diagnostics
                .push(BAD_GATE.at(gate.first_mention, message));
        }
        for output in &gate.outputs {
            let target = output.node;
            let mut inputs = Vec::new();
            for input in &gate.inputs {
                inputs.push((input.node, input.sign));
                self.declarations.push(Declaration {
                    source: input.node,
                    sign: input.sign,
                    target,
                    // The later of the two lines completes the edge.
                    line: input.line.max(output.line),
                });
            }
            self.sif.terms.push(Term {
                inputs,
                target,
                is_gate: true,
            });
        }
    }

    /// Merges the declarations of each edge, and warns once of each further sign.
    fn finish(mut self) -> Sif {
        let mut sif = self.sif;
        self.declarations
            .sort_by_key(|declaration| declaration.line);
        let mut seen = FxHashSet::default();
        for Declaration {
            source,
            sign,
            target,
            line,
        } in self.declarations
        {
            if !seen.insert((source, sign, target)) {
                continue;
            }
            let Some(edge) = sif.edges.get_mut(&(source, target)) else {
                sif.edges.insert((source, target), SifEdge { sign, line });
                continue;
            };
            edge.sign = edge.sign.merged(sign);
            let first_line = edge.line;
            let warning = conflicting_signs(line, sif.name(source), sif.name(target))
                .with_related(first_line, "declared here with another sign");
            sif.diagnostics.push(warning);
        }
        sif.diagnostics.sort_by_key(|diagnostic| diagnostic.span);
        sif
    }
}

/// The message for a line that could only be read by guessing, or `None` for a good one.
fn what_is_wrong(text: &str, line: Span, fields: &Fields) -> Option<String> {
    let content = line.of(text);
    if !fields.is_tab_separated {
        if content.contains(',') || content.matches(';').count() > 1 {
            let line = quoted(content);
            return Some(format!(
                "{line} has a comma or semicolons. Separate the fields with tabs or spaces."
            ));
        }
        if fields
            .spans
            .iter()
            .any(|field| field.of(text).starts_with('"'))
        {
            let line = quoted(content);
            return Some(format!(
                "{line} has a space inside quotes. Such names need tabs between the fields."
            ));
        }
    }
    if fields.spans.len() == 2 {
        let line = quoted(content);
        return Some(format!(
            "{line} has two fields. Write `source relation target`, such as `A 1 B`."
        ));
    }
    if let [first, second, third] = fields.spans[..]
        && matches!(third.of(text), "1" | "-1")
        && fields::sign_of_relation(second.of(text)).is_none()
    {
        let corrected = format!("{} {} {}", first.of(text), third.of(text), second.of(text));
        return Some(format!(
            "The sign goes in the middle: write {}.",
            quoted(&corrected)
        ));
    }
    None
}
