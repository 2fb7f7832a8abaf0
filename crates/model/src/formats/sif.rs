//! SIF networks: lines of `source relation target...`, with CellNOpt's `and1` gates.

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::codes::*;
use super::spellings::Spellings;
use crate::text::{Diagnostic, Source, Span, names, quoted};
use bnet_engine::logic::Sign;

/// Nodes are indices into `nodes`.
#[derive(Debug, Default)]
pub struct Sif {
    /// Mapped names, each with its first mention.
    pub nodes: IndexMap<String, Span, FxBuildHasher>,
    pub mentions: Vec<(usize, Span)>,
    /// By `(source, target)`, with gates resolved: the merged sign, and the line that first declared it.
    pub edges: IndexMap<(usize, usize), (Sign, Span), FxBuildHasher>,
    /// Each gate once for each of its outputs, and each plain edge, as written.
    pub terms: Vec<Term>,
    pub diagnostics: Vec<Diagnostic>,
}

/// Inputs that act together on a target.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Term {
    pub inputs: Vec<(usize, Sign)>,
    pub target: usize,
    pub is_gate: bool,
}

#[derive(Default)]
struct Gate {
    first_mention: Span,
    inputs: Vec<(usize, Sign, Span)>,
    outputs: Vec<(usize, Span)>,
    /// A bad edge has been reported, so a missing input or output would only be its echo.
    is_broken: bool,
}

#[derive(Clone, Copy)]
enum End {
    Node(usize),
    Gate(usize),
}

struct Reader<'a> {
    text: &'a str,
    sif: Sif,
    spellings: Spellings,
    gates: IndexMap<String, Gate>,
    unknown_relations: FxHashSet<String>,
    /// `(source, sign, target, line)`.
    declared: Vec<(usize, Sign, usize, Span)>,
    broken_lines: Vec<Span>,
}

impl Sif {
    pub fn parse(source: &Source) -> Sif {
        if let Some(error) = source.not_text() {
            return Sif {
                diagnostics: vec![error],
                ..Sif::default()
            };
        }
        let text = source.text.as_str();
        let mut reader = Reader {
            text,
            sif: Sif::default(),
            spellings: Spellings::default(),
            gates: IndexMap::new(),
            unknown_relations: FxHashSet::default(),
            declared: Vec::new(),
            broken_lines: Vec::new(),
        };
        let mut is_first = true;
        for &line in source.lines.spans() {
            let (fields, by_tabs) = split(text, line);
            if fields.is_empty() || (std::mem::take(&mut is_first) && is_header(text, &fields)) {
                continue;
            }
            if let Err(error) = reader.line(&fields, by_tabs) {
                reader.broken_lines.push(error.span);
                reader.sif.diagnostics.push(error);
            }
        }
        reader.finish()
    }

    pub fn name(&self, node: usize) -> &str {
        self.nodes.get_index(node).expect("a node of this file").0
    }
}

/// The fields without their quotes, and whether tabs separate them.
fn split(text: &str, line: Span) -> (Vec<Span>, bool) {
    let content = line.of(text);
    let comment = content
        .match_indices('#')
        .find(|&(at, _)| at == 0 || content[..at].ends_with([' ', '\t']));
    let content = &content[..comment.map_or(content.len(), |(at, _)| at)];
    let fields = |separators: &[char]| -> Vec<Span> {
        let unquoted = content.split(separators).map(str::trim).map(|field| {
            field
                .strip_prefix('"')
                .and_then(|inner| inner.strip_suffix('"'))
                .map_or(field, str::trim)
        });
        unquoted
            .filter(|field| !field.is_empty())
            .map(|field| Span::within(text, field))
            .collect()
    };
    let by_tabs = fields(&['\t']);
    if by_tabs.len() >= 3 {
        (by_tabs, true)
    } else {
        (fields(&[' ', '\t', '\u{a0}']), false)
    }
}

fn is_header(text: &str, fields: &[Span]) -> bool {
    let first = fields[0].of(text).to_ascii_lowercase();
    ["source", "from", "node1"]
        .iter()
        .any(|word| first.starts_with(word))
        && fields
            .get(1)
            .is_some_and(|second| relation(second.of(text)).is_none())
}

fn relation(word: &str) -> Option<Sign> {
    let word = word.to_ascii_lowercase();
    let starts = |stems: [&str; 3]| stems.iter().any(|stem| word.starts_with(stem));
    match (
        word.as_str(),
        word.parse::<f64>().ok().filter(|number| number.is_finite()),
    ) {
        ("?" | "-?", _) | (_, Some(0.0)) => Some(Sign::Unknown),
        (_, Some(number)) => Some(if number > 0.0 {
            Sign::Activates
        } else {
            Sign::Inhibits
        }),
        ("+" | "->" | "pos" | "positive", _) => Some(Sign::Activates),
        ("-" | "-|" | "neg" | "negative", _) => Some(Sign::Inhibits),
        _ if starts(["activat", "stimulat", "up-regulat"]) => Some(Sign::Activates),
        _ if starts(["inhibit", "repress", "down-regulat"]) => Some(Sign::Inhibits),
        _ => None,
    }
}

/// Whether a SIF would read the word as a gate rather than a node.
pub fn is_gate(word: &str) -> bool {
    word.split_at_checked(3).is_some_and(|(and, digits)| {
        and.eq_ignore_ascii_case("and")
            && !digits.is_empty()
            && digits.bytes().all(|byte| byte.is_ascii_digit())
    })
}

impl Reader<'_> {
    fn line(&mut self, fields: &[Span], by_tabs: bool) -> Result<(), Diagnostic> {
        let text = self.text;
        let line = fields[0].to(fields[fields.len() - 1]);
        let error = |message: String| Err(BAD_SIF_LINE.at(line, message));
        let shown = quoted(line.of(text));
        if !by_tabs {
            if line.of(text).contains(',') || line.of(text).matches(';').count() > 1 {
                return error(format!(
                    "{shown} has a comma or semicolons. Separate the fields with tabs or spaces."
                ));
            }
            if fields.iter().any(|field| field.of(text).starts_with('"')) {
                return error(format!(
                    "{shown} has a space inside quotes. Such names need tabs between the fields."
                ));
            }
        }
        let (source, word, targets) = match fields {
            [lone] => {
                self.end(*lone);
                return Ok(());
            }
            [source, word, targets @ ..] if !targets.is_empty() => (*source, *word, targets),
            _ => {
                return error(format!(
                    "{shown} has two fields. Write `source relation target`, such as `A 1 B`."
                ));
            }
        };
        let sign = relation(word.of(text));
        if sign.is_none() && matches!(targets, [last] if matches!(last.of(text), "1" | "-1")) {
            let (source, target, sign) = (source.of(text), word.of(text), targets[0].of(text));
            return error(format!(
                "The sign goes in the middle: write {}.",
                quoted(&format!("{source} {sign} {target}"))
            ));
        }
        if sign.is_none()
            && self
                .unknown_relations
                .insert(word.of(text).to_ascii_lowercase())
        {
            let message = format!(
                "The relation {} has no known sign. Write `1` or `-1` if it has one.",
                quoted(word.of(text))
            );
            self.sif
                .diagnostics
                .push(UNKNOWN_RELATION.at(word, message));
        }
        let from = self.end(source);
        for &target in targets {
            let to = self.end(target);
            self.connect(from, sign.unwrap_or(Sign::Unknown), to, line);
        }
        Ok(())
    }

    fn end(&mut self, span: Span) -> End {
        let spelling = span.of(self.text);
        if is_gate(spelling) {
            let entry = self.gates.entry(spelling.to_ascii_lowercase());
            let gate = entry.index();
            entry.or_insert_with(|| Gate {
                first_mention: span,
                ..Gate::default()
            });
            return End::Gate(gate);
        }
        let entry = self.sif.nodes.entry(self.spellings.map(
            spelling,
            span,
            &mut self.sif.diagnostics,
        ));
        let node = entry.index();
        let joins = |(at, _)| {
            spelling[at + 1..].starts_with(|next: char| next.is_alphabetic() || next == '!')
        };
        if *entry.or_insert(span) == span && spelling.match_indices('+').any(joins) {
            let advice = "If its parts act together, lead each into a gate such as `and1`.";
            self.sif.diagnostics.push(POSSIBLE_GATE.at(
                span,
                format!("{} is read as one node. {advice}", quoted(spelling)),
            ));
        }
        self.sif.mentions.push((node, span));
        End::Node(node)
    }

    fn connect(&mut self, from: End, sign: Sign, to: End, line: Span) {
        let problem = match (from, to) {
            (End::Node(source), End::Node(target)) => {
                self.sif.terms.push(Term {
                    inputs: vec![(source, sign)],
                    target,
                    is_gate: false,
                });
                return self.declared.push((source, sign, target, line));
            }
            (End::Node(source), End::Gate(gate)) => {
                return self.gates[gate].inputs.push((source, sign, line));
            }
            (End::Gate(gate), End::Node(target)) if sign == Sign::Activates => {
                return self.gates[gate].outputs.push((target, line));
            }
            (End::Gate(_), End::Node(_)) => "An edge out of a gate must have the sign 1",
            (End::Gate(_), End::Gate(_)) => "A gate cannot lead into a gate",
        };
        for end in [from, to] {
            if let End::Gate(gate) = end {
                self.gates[gate].is_broken = true;
            }
        }
        self.sif
            .diagnostics
            .push(BAD_GATE.at(line, format!("{problem}: {}.", quoted(line.of(self.text)))));
    }

    fn finish(self) -> Sif {
        let Reader {
            text,
            mut sif,
            mut gates,
            mut declared,
            broken_lines,
            ..
        } = self;
        // The nodes on a broken line stay navigable, and its gates are given the benefit of the doubt.
        for word in broken_lines
            .iter()
            .flat_map(|line| line.of(text).split([' ', '\t', ',', ';', '"']))
            .filter(|word| !word.is_empty())
        {
            gates
                .entry(word.to_ascii_lowercase())
                .and_modify(|gate| gate.is_broken = true);
            let node = sif
                .nodes
                .get_full(&*names::legalised(word))
                .filter(|(_, _, first)| first.of(text) == word);
            sif.mentions
                .extend(node.map(|(node, ..)| (node, Span::within(text, word))));
        }
        for gate in gates.values() {
            if (gate.inputs.is_empty() || gate.outputs.is_empty()) && !gate.is_broken {
                let missing = if gate.inputs.is_empty() {
                    "input"
                } else {
                    "output"
                };
                let message = format!(
                    "The gate {} has no {missing}.",
                    quoted(gate.first_mention.of(text))
                );
                sif.diagnostics
                    .push(BAD_GATE.at(gate.first_mention, message));
            }
            for &(target, out) in &gate.outputs {
                declared.extend(
                    gate.inputs
                        .iter()
                        .map(|&(source, sign, line)| (source, sign, target, line.max(out))),
                );
                let inputs = gate
                    .inputs
                    .iter()
                    .map(|&(source, sign, _)| (source, sign))
                    .collect();
                sif.terms.push(Term {
                    inputs,
                    target,
                    is_gate: true,
                });
            }
        }
        declared.sort_by_key(|&(.., line)| line);
        let mut seen = FxHashSet::default();
        for (source, sign, target, line) in declared {
            let conflicts =
                seen.insert((source, sign, target)) && sif.edges.contains_key(&(source, target));
            let (merged, first) = sif.edges.entry((source, target)).or_insert((sign, line));
            *merged = merged.merged(sign);
            if conflicts {
                let first = *first;
                let warning = conflicting_signs(line, sif.name(source), sif.name(target));
                sif.diagnostics
                    .push(warning.with_related(first, "declared here with another sign"));
            }
        }
        sif.diagnostics.sort_by_key(|diagnostic| diagnostic.span);
        sif
    }
}

pub fn conflicting_signs(span: Span, source: &str, target: &str) -> Diagnostic {
    CONFLICTING_SIGNS.at(
        span,
        format!(
            "The edge from `{source}` to `{target}` has two signs, so its sign counts as unknown."
        ),
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    fn edges(text: &str) -> Vec<String> {
        let sif = Sif::parse(&Source::new("n.sif", text));
        let show = |(&(source, target), (sign, _)): (_, &(Sign, _))| {
            format!(
                "{} {} {}",
                sif.name(source),
                sign.number(),
                sif.name(target)
            )
        };
        sif.edges.iter().map(show).collect()
    }

    fn findings(text: &str) -> Vec<(usize, &'static str)> {
        let source = Source::new("n.sif", text);
        let found = Sif::parse(&source).diagnostics;
        found
            .iter()
            .map(|found| {
                (
                    source.line_and_column(found.span.start()).0,
                    found.code.name,
                )
            })
            .collect()
    }

    #[test]
    fn fields_relations_and_names_take_many_forms() {
        let text = "From\tType\tTo\r\n\"IL 2\"\tActivates\tJAK#1 # why\rJAK#1  -0.5 p38 53BP1\np38 ? p38\n";
        assert_eq!(
            edges(text),
            [
                "IL_2 1 JAK_1",
                "JAK_1 -1 p38",
                "JAK_1 -1 _53BP1",
                "p38 0 p38"
            ]
        );
        assert_eq!(findings(text), []);
    }

    #[test]
    fn gates_pass_their_inputs_on() {
        assert_eq!(
            edges("AND7 1 X Y\nP 1 and7\nQ -1 and7\n"),
            ["P 1 X", "P 1 Y", "Q -1 X", "Q -1 Y"]
        );
        let broken = "P 1 and1\nand1 -1 X\nand2 1 X\nP 1 and3\nand3 1 and4\nand4 1 X\n";
        assert_eq!(
            findings(broken),
            [(2, "bad-gate"), (3, "bad-gate"), (5, "bad-gate")]
        );
    }

    #[test]
    fn a_broken_line_has_no_echo_and_keeps_its_names() {
        assert_eq!(findings("P 1 and1\nand1 1\n"), [(2, "bad-sif-line")]);
        assert_eq!(
            findings("P 1 and1\nP -1 and1\nand1 1 X\n"),
            [(3, "conflicting-signs")]
        );
        assert_eq!(
            Sif::parse(&Source::new("n.sif", "P 1 Q\nP R\n"))
                .mentions
                .len(),
            3
        );
    }

    #[test]
    fn doubtful_lines_are_never_read_in_silence() {
        let text =
            "P Q\nP,1,Q\nP;1;Q\nP Q -1\n\"a b\" 1 Q\nP pp Q\nP 1 Q\nP 1 Q\nP+Q 1 Na+\nP-Q 1 P\n";
        let mut expected: Vec<_> = (1..=5).map(|line| (line, "bad-sif-line")).collect();
        expected.extend([
            (6, "unknown-relation"),
            (7, "conflicting-signs"),
            (9, "possible-gate"),
            (10, "name-collision"),
        ]);
        assert_eq!(findings(text), expected);
    }
}
