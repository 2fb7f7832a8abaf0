//! Truth tables in the `.cnet` form of BNS: Dubrova and Teslenko, IEEE/ACM Trans. Comput. Biol.
//! Bioinform. 8, 1393 (2011).
//!
//! `.v 3` says that there are three nodes, and `.n 3 2 1 2` that node 3 has the two regulators 1
//! and 2. Each row after it, such as `1- 1`, gives their values and the result, where `-` stands
//! for both values. The result is 0 wherever no row gives 1.

use rustc_hash::{FxHashMap, FxHashSet};

use super::codes::BAD_FOREIGN_LINE;
use super::model::{ExchangeModel, ExchangeNode};
use super::rules::{self, push_literal};
use crate::text::{Diagnostic, Source, Span, listed, names, plural, quoted};
use bnet_engine::logic::{Formula, Op};

/// The table of one node.
struct Table {
    /// The `.n` line.
    span: Span,
    node: usize,
    regulators: Vec<usize>,
    /// By result, the steps of each row's condition, one row after another.
    rows: [Rows; 2],
}

#[derive(Default)]
struct Rows {
    steps: Vec<Op>,
    count: u32,
}

#[derive(Default)]
struct TableReader<'a> {
    text: &'a str,
    /// The `.v` line, and its number.
    declaration: Option<(Span, usize)>,
    /// By node, the name in a comment such as `# 1 = CycD`.
    labels: FxHashMap<usize, &'a str>,
    tables: Vec<Table>,
    /// Whether the last `.v` or `.n` line had an error, so that the rows after it cannot be judged.
    skips_rows: bool,
}

pub fn read(source: &Source) -> Result<ExchangeModel, Vec<Diagnostic>> {
    if let Some(error) = source.not_text() {
        return Err(vec![error]);
    }
    let mut reader = TableReader {
        text: &source.text,
        ..TableReader::default()
    };
    let mut model = ExchangeModel::default();
    let mut errors = Vec::new();
    for line in source.lines.spans() {
        let line = line.of(&source.text);
        let (code, comment) = line.split_once('#').unwrap_or((line, ""));
        if let Some((node, label)) = parse_label(comment) {
            reader.labels.entry(node).or_insert(label);
        } else if reader.declaration.is_none() && !comment.trim().is_empty() {
            model.notes.push(comment.trim().to_owned());
        }
        if let Err(error) = reader.read_line(code.trim()) {
            errors.push(error);
            if reader.declaration.is_none() {
                // Nothing can be judged without the number of nodes.
                break;
            }
        }
    }
    if errors.is_empty() {
        errors = reader.add_nodes(&mut model);
    }
    if !errors.is_empty() {
        return Err(errors);
    }
    Ok(model)
}

/// The node and the name in `1 = CycD`.
fn parse_label(comment: &str) -> Option<(usize, &str)> {
    let (number, label) = comment.split_once('=')?;
    let number: usize = number.trim().parse().ok()?;
    let label = label.trim();
    if label.is_empty() {
        return None;
    }
    Some((number.checked_sub(1)?, label))
}

impl<'a> TableReader<'a> {
    fn error(&self, part: &str, message: impl Into<String>) -> Diagnostic {
        BAD_FOREIGN_LINE.at(Span::within(self.text, part), message)
    }

    fn read_line(&mut self, line: &'a str) -> Result<(), Diagnostic> {
        let mut words = line.split_ascii_whitespace();
        let Some(first_word) = words.next() else {
            return Ok(());
        };
        let Some((_, node_count)) = self.declaration else {
            if first_word == ".v"
                && let Some(Ok(count)) = words.next().map(str::parse)
                && words.next().is_none()
            {
                self.declaration = Some((Span::within(self.text, line), count));
                return Ok(());
            }
            let found = quoted(line);
            let message = format!("Expected the number of nodes, as in `.v 3`, but found {found}.");
            return Err(self.error(line, message));
        };
        if first_word == ".n" {
            self.skips_rows = true;
            let table = self.read_heading(line, node_count)?;
            self.tables.push(table);
            self.skips_rows = false;
        } else if !self.skips_rows {
            self.read_row(line)?;
        }
        Ok(())
    }

    /// Reads `.n NODE COUNT REGULATOR...`.
    fn read_heading(&self, line: &str, node_count: usize) -> Result<Table, Diagnostic> {
        let words: Vec<&str> = line.split_ascii_whitespace().skip(1).collect();
        let is_complete = words.len() >= 2 && words[1].parse() == Ok(words.len() - 2);
        if !is_complete {
            let message = "Expected a node, the number of its regulators and then as many \
                regulators, as in `.n 3 2 1 2`.";
            return Err(self.error(line, message));
        }
        let mut regulators = Vec::new();
        for word in &words[2..] {
            regulators.push(self.read_node(word, node_count)?);
        }
        Ok(Table {
            span: Span::within(self.text, line),
            node: self.read_node(words[0], node_count)?,
            regulators,
            rows: Default::default(),
        })
    }

    fn read_node(&self, word: &str, node_count: usize) -> Result<usize, Diagnostic> {
        match word.parse::<usize>() {
            Ok(number) if (1..=node_count).contains(&number) => Ok(number - 1),
            _ => {
                let word_shown = quoted(word);
                let message = format!("{word_shown} is not a node from 1 to {node_count}.");
                Err(self.error(word, message))
            }
        }
    }

    fn read_row(&mut self, line: &str) -> Result<(), Diagnostic> {
        let span = Span::within(self.text, line);
        let Some(table) = self.tables.last_mut() else {
            let message = format!("Expected a `.n` line, but found {}.", quoted(line));
            return Err(BAD_FOREIGN_LINE.at(span, message));
        };
        let (values, result) = line.rsplit_once([' ', '\t']).unwrap_or(("", line));
        let values = values.trim_end().as_bytes();
        let is_sound = matches!(result, "0" | "1")
            && values.len() == table.regulators.len()
            && values.iter().all(|value| b"01-".contains(value));
        if !is_sound {
            let message = format!(
                "Expected {} of `0`, `1` or `-`, a space, and `0` or `1`, but found {}.",
                plural(table.regulators.len(), "value"),
                quoted(line)
            );
            return Err(BAD_FOREIGN_LINE.at(span, message));
        }
        let rows = &mut table.rows[usize::from(result == "1")];
        let mut literal_count = 0;
        for (&value, &regulator) in values.iter().zip(&table.regulators) {
            if value != b'-' {
                push_literal(&mut rows.steps, regulator, value == b'1');
                literal_count += 1;
            }
        }
        rows.steps.push(Op::And(literal_count));
        rows.count += 1;
        Ok(())
    }

    /// Returns the errors in the tables as wholes.
    fn add_nodes(mut self, model: &mut ExchangeModel) -> Vec<Diagnostic> {
        let Some((declaration, node_count)) = self.declaration else {
            let message = "The file has no line such as `.v 3`, with the number of nodes.";
            return vec![BAD_FOREIGN_LINE.at(Span::at(0), message)];
        };
        self.tables.sort_by_key(|table| table.node);
        let mut errors = Vec::new();
        for pair in self.tables.windows(2) {
            if pair[0].node == pair[1].node {
                let message = format!("Node {} has a table already.", pair[1].node + 1);
                let error = BAD_FOREIGN_LINE.at(pair[1].span, message);
                errors.push(error.with_related(pair[0].span, "the other table"));
            }
        }
        if errors.is_empty() && self.tables.len() < node_count {
            let first_missing = (0..self.tables.len())
                .find(|&node| self.tables[node].node != node)
                .unwrap_or(self.tables.len());
            let message = format!("Node {} has no `.n` line.", first_missing + 1);
            errors.push(BAD_FOREIGN_LINE.at(declaration, message));
        }
        if !errors.is_empty() {
            return errors;
        }

        model.nodes = self.named_nodes();
        let mut without_rows = Vec::new();
        for (node, table) in model.nodes.iter_mut().zip(self.tables) {
            node.span = Some(table.span);
            if table.regulators.is_empty() && table.rows.iter().all(|rows| rows.count == 0) {
                without_rows.push(node.name.clone());
                continue;
            }
            match table.into_rule(&node.name) {
                Ok(rule) => node.rule = Some(rule),
                Err(error) => errors.push(error),
            }
        }
        if !without_rows.is_empty() {
            let names = listed(without_rows, 8);
            model.add_loss(format!(
                "Nodes without regulators are read as inputs, which may take either value: {names}."
            ));
        }
        errors
    }

    /// A node is named by its label, or else by its number.
    fn named_nodes(&self) -> Vec<ExchangeNode> {
        let mut taken = FxHashSet::default();
        let mut nodes = Vec::new();
        for node in 0..self.tables.len() {
            let numbered = format!("x{}", node + 1);
            let label = self.labels.get(&node).copied().unwrap_or(&numbered);
            let mut name = names::legalised(label).into_owned();
            while !taken.insert(name.clone()) {
                name += &format!("_{}", node + 1);
            }
            nodes.push(ExchangeNode::named(name, label));
        }
        nodes
    }
}

impl Table {
    fn into_rule(self, name: &str) -> Result<Formula, Diagnostic> {
        let [off, on] = self.rows.map(Rows::into_formula);
        let too_large = |_| rules::too_large(self.span, name);
        let both = Formula([&off.0[..], &on.0, &[Op::And(2)]].concat());
        if rules::shortened(&both).map_err(too_large)?.0 != [Op::Const(false)] {
            let message = format!(
                "The rows of {} give both 0 and 1 for the same values.",
                quoted(name)
            );
            return Err(BAD_FOREIGN_LINE.at(self.span, message));
        }
        Ok(rules::shortened(&on).unwrap_or(on))
    }
}

impl Rows {
    /// When some row applies.
    fn into_formula(mut self) -> Formula {
        self.steps.push(Op::Or(self.count));
        rules::without_constants(&Formula(self.steps))
    }
}
