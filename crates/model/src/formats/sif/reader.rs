//! Reads the lines of a SIF file, and then resolves its gates into edges.

use indexmap::IndexMap;
use rustc_hash::{FxHashMap, FxHashSet};

use super::fields::{self, Fields};
use super::table::{Header, Relation, Row};
use super::{Sif, SifEdge, Term};
use crate::formats::codes::{
    BAD_GATE, BAD_SIF_LINE, CONFLICTING_SIGNS, DOUBTFUL_SIF, NOT_A_NODE, POSSIBLE_GATE,
    UNKNOWN_RELATION,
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
    match Header::find(source) {
        Some(header) if header.is_of_plain_sif() => {
            reader.check_header(source, &header);
            reader.read_lines(&source.lines.spans()[header.line + 1..], Some(&header));
        }
        Some(header) => {
            reader.check_header(source, &header);
            reader.read_table(source, &header);
        }
        None => reader.read_lines(source.lines.spans(), None),
    }
    if reader.sif.nodes.is_empty() && reader.sif.diagnostics.is_empty() {
        reader.warn(source.line_span(0), "The network has no nodes.");
    }

    reader.check_letter_case();

    for line in std::mem::take(&mut reader.broken_lines) {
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
    broken_lines: Vec<Span>,
    /// Whether a number or a link after a target has had its warning.
    has_skipped_fields: bool,
    /// The node of each spelling so far, which spares mapping a name at every mention.
    nodes_by_spelling: FxHashMap<&'a str, usize>,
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
    fn check_header(&mut self, source: &Source, header: &Header) {
        for message in header.doubts(source) {
            self.warn(header.span(), message);
        }
    }

    fn read_lines(&mut self, lines: &[Span], header: Option<&Header>) {
        let text = self.text;
        let mut lines: Vec<Fields> = lines
            .iter()
            .map(|&line| fields::split(text, line))
            .collect();
        lines.retain(|fields| {
            let is_header = header.is_some_and(|header| header.is_repeated(text, &fields.spans));
            !fields.spans.is_empty() && !is_header
        });
        let mut tabbed_relations = FxHashSet::default();
        for fields in &lines {
            if fields.is_tab_separated {
                tabbed_relations.insert(fields.spans[1].of(text));
            }
        }

        let mut long_names = Vec::new();
        for fields in &lines {
            if !tabbed_relations.is_empty()
                && let Some(name) = fields::as_one_name(text, &fields.spans, &tabbed_relations)
            {
                if let Endpoint::Node(node) = self.add_endpoint(name)
                    && fields.spans.len() >= 3
                {
                    long_names.push((node, name));
                }
            } else if let Err(error) = self.read_line(fields) {
                self.report_broken_line(error);
            }
        }
        self.check_long_names(&long_names);
    }

    /// Three words alone on a line could be an edge, unless the file has that name elsewhere too.
    fn check_long_names(&mut self, long_names: &[(usize, Span)]) {
        let mut mention_counts = vec![0; self.sif.nodes.len()];
        for &(node, _) in &self.sif.mentions {
            mention_counts[node] += 1;
        }
        for &(node, span) in long_names {
            if mention_counts[node] == 1 {
                let name = quoted(span.of(self.text));
                let message =
                    format!("{name} is read as one name. If it is an edge, divide it with tabs.");
                self.warn(span, message);
            }
        }
    }

    fn read_line(&mut self, fields: &Fields) -> Result<(), Diagnostic> {
        let spans = &fields.spans;
        let line = spans[0].to(spans[spans.len() - 1]);
        if let Some(message) = fields::what_is_wrong(self.text, line, fields) {
            return Err(BAD_SIF_LINE.at(line, message));
        }
        let [source, relation, targets @ ..] = &spans[..] else {
            // A name alone is a node without edges.
            self.add_endpoint(spans[0]);
            return Ok(());
        };
        let sign = self.read_relation(*relation);
        let source = self.add_endpoint(*source);
        for (index, &target) in targets.iter().enumerate() {
            if index > 0 && fields::is_number_or_link(target.of(self.text)) {
                self.report_skipped_fields(target.to(line));
                break;
            }
            let target = self.add_endpoint(target);
            self.connect(source, sign, target, line);
        }
        Ok(())
    }

    /// Warns of the first such line only, since a file usually has a whole column of them.
    fn report_skipped_fields(&mut self, span: Span) {
        if self.has_skipped_fields {
            return;
        }
        self.has_skipped_fields = true;
        let message = format!(
            "{} is skipped, here and on like lines: a number or link after the target is no node.",
            quoted(span.of(self.text))
        );
        self.sif.diagnostics.push(NOT_A_NODE.at(span, message));
    }

    fn read_table(&mut self, source: &Source, header: &Header) {
        let mut has_undirected_edge = false;
        for fields in header.records(source) {
            match header.read_row(self.text, &fields) {
                Ok(Row::Blank) => {}
                Ok(Row::Node(name)) => {
                    self.add_endpoint(name);
                }
                Ok(Row::Edge(edge)) => {
                    let sign = match edge.relation {
                        Relation::Word(word) => self.read_relation(word),
                        Relation::Known(sign) => sign,
                    };
                    let source = self.add_endpoint(edge.source);
                    let target = self.add_endpoint(edge.target);
                    self.connect(source, sign, target, edge.row);
                    if !edge.is_directed && !has_undirected_edge {
                        has_undirected_edge = true;
                        let message = "The table gives this edge no direction. It is read as \
                            written, from source to target, and so are others like it.";
                        self.warn(edge.row, message);
                    }
                }
                Err(error) => self.report_broken_line(error),
            }
        }
    }

    /// A table that was put together from several sources often spells one node in two ways.
    fn check_letter_case(&mut self) {
        let mut first_by_lowercase = FxHashMap::default();
        for (name, &span) in &self.sif.nodes {
            if let Some(earlier) = first_by_lowercase.insert(name.to_ascii_lowercase(), span) {
                let message = format!(
                    "{} and {} differ in letter case alone, and are two nodes.",
                    quoted(span.of(self.text)),
                    quoted(earlier.of(self.text))
                );
                self.sif.diagnostics.push(DOUBTFUL_SIF.at(span, message));
            }
        }
    }

    fn warn(&mut self, span: Span, message: impl Into<String>) {
        self.sif.diagnostics.push(DOUBTFUL_SIF.at(span, message));
    }

    fn report_broken_line(&mut self, error: Diagnostic) {
        self.broken_lines.push(error.span);
        self.sif.diagnostics.push(error);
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
        if let Some(&node) = self.nodes_by_spelling.get(spelling) {
            self.sif.mentions.push((node, span));
            return Endpoint::Node(node);
        }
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
        if fields::looks_like_a_date(spelling) {
            let name = quoted(spelling);
            let message =
                format!("{name} may be a gene symbol that a spreadsheet made into a date.");
            self.warn(span, message);
        }
        self.nodes_by_spelling.insert(spelling, node);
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
