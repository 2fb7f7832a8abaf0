//! Truth tables in the `.cnet` form of BNS: Dubrova and Teslenko, IEEE/ACM Trans. Comput. Biol.
//! Bioinform. 8, 1393 (2011).
//!
//! `.v 3` says that there are three nodes, and `.n 3 2 1 2` that node 3 has the two regulators 1
//! and 2. Each row after it, such as `1- 1`, gives their values and the result, where `-` stands
//! for both values. The result is 0 wherever no row gives 1.

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::codes::BAD_FOREIGN_LINE;
use super::model::{ExchangeModel, ExchangeNode};
use super::rules::{self, push_literal};
use super::truth_table::{MAX_VARIABLES, TruthTable};
use crate::text::{Diagnostic, Source, Span, listed, names, plural, quoted};
use bnet_engine::logic::{Formula, Op};

/// A rule of up to this many regulators is factored, so that it reads well. That takes too long for
/// larger ones, of which a file can have many that differ.
const MAX_FACTORED_REGULATORS: usize = 3;

/// The table of one node.
struct Table<'a> {
    /// The `.n` line.
    span: Span,
    node: usize,
    regulators: SmallVec<[usize; 4]>,
    /// The regulators' values in each row that gives 1.
    rows_on: SmallVec<[&'a [u8]; 2]>,
    rows_off: Vec<&'a [u8]>,
}

#[derive(Default)]
struct TableReader<'a> {
    text: &'a str,
    /// The `.v` line, and its number.
    declaration: Option<(Span, usize)>,
    /// By node, the name in a comment such as `# 1 = CycD`.
    labels: FxHashMap<usize, &'a str>,
    tables: Vec<Table<'a>>,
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
    fn read_heading(&self, line: &str, node_count: usize) -> Result<Table<'a>, Diagnostic> {
        let words: SmallVec<[&str; 8]> = line.split_ascii_whitespace().skip(1).collect();
        let is_complete = words.len() >= 2 && words[1].parse() == Ok(words.len() - 2);
        if !is_complete {
            let message = "Expected a node, the number of its regulators and then as many \
                regulators, as in `.n 3 2 1 2`.";
            return Err(self.error(line, message));
        }
        let mut regulators = SmallVec::new();
        for word in &words[2..] {
            regulators.push(self.read_node(word, node_count)?);
        }
        Ok(Table {
            span: Span::within(self.text, line),
            node: self.read_node(words[0], node_count)?,
            regulators,
            rows_on: SmallVec::new(),
            rows_off: Vec::new(),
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

    fn read_row(&mut self, line: &'a str) -> Result<(), Diagnostic> {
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
        if result == "1" {
            table.rows_on.push(values);
        } else {
            table.rows_off.push(values);
        }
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
        let mut factored = FxHashMap::default();
        let mut without_rows = Vec::new();
        let mut never_on = Vec::new();
        for (node, table) in model.nodes.iter_mut().zip(self.tables) {
            node.span = Some(table.span);
            if table.regulators.is_empty() && table.rows_on.is_empty() && table.rows_off.is_empty()
            {
                without_rows.push(node.name.clone());
                continue;
            }
            if table.rows_on.is_empty() && !table.regulators.is_empty() {
                never_on.push(node.name.clone());
            }
            match table.rule(&node.name, &mut factored) {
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
        if !never_on.is_empty() {
            let names = listed(never_on, 8);
            model.add_loss(format!(
                "These nodes have regulators but no row that gives 1, so they are always off: \
                 {names}."
            ));
        }
        errors
    }

    /// A node is named by its label, or else by its number.
    fn named_nodes(&self) -> Vec<ExchangeNode> {
        let mut taken = FxHashSet::default();
        let mut nodes = Vec::with_capacity(self.tables.len());
        for node in 0..self.tables.len() {
            let numbered = format!("x{}", node + 1);
            if self.labels.is_empty() {
                // Numbers alone are legal and distinct.
                nodes.push(ExchangeNode {
                    name: numbered,
                    ..ExchangeNode::default()
                });
                continue;
            }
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

impl Table<'_> {
    /// `factored` keeps the formulas of small tables, which come again and again.
    fn rule(
        &self,
        name: &str,
        factored: &mut FxHashMap<TruthTable, Formula>,
    ) -> Result<Formula, Diagnostic> {
        if self.regulators.len() > MAX_VARIABLES {
            return self.rule_of_many_regulators(name);
        }
        let on = self.truth_table(&self.rows_on);
        if on.overlaps(&self.truth_table(&self.rows_off)) {
            return Err(self.contradiction(name));
        }
        let to_nodes = |rule: &Formula| rules::renumbered(rule, |place| self.regulators[place]);
        if self.regulators.len() > MAX_FACTORED_REGULATORS {
            return Ok(to_nodes(&on.sum_of_products()));
        }
        Ok(to_nodes(factored.entry(on).or_insert_with_key(|on| {
            let sum = on.sum_of_products();
            rules::shortened(&sum).unwrap_or(sum)
        })))
    }

    fn truth_table(&self, rows: &[&[u8]]) -> TruthTable {
        let mut table = TruthTable::new(self.regulators.len());
        for row in rows {
            table.add_row(row.iter().map(|&value| parse_value(value)));
        }
        table
    }

    fn rule_of_many_regulators(&self, name: &str) -> Result<Formula, Diagnostic> {
        let (on, off) = (self.formula(&self.rows_on), self.formula(&self.rows_off));
        let both = Formula([&on.0[..], &off.0, &[Op::And(2)]].concat());
        let (function, _) =
            rules::compiled(&both).map_err(|_| rules::too_large(self.span, name))?;
        if function.as_constant() != Some(false) {
            return Err(self.contradiction(name));
        }
        Ok(on)
    }

    /// When one of the rows applies.
    fn formula(&self, rows: &[&[u8]]) -> Formula {
        let mut steps = Vec::new();
        for row in rows {
            let mut literal_count = 0;
            for (&value, &regulator) in row.iter().zip(&self.regulators) {
                if let Some(value) = parse_value(value) {
                    push_literal(&mut steps, regulator, value);
                    literal_count += 1;
                }
            }
            steps.push(Op::And(literal_count));
        }
        steps.push(Op::Or(rows.len() as u32));
        rules::without_constants(&Formula(steps))
    }

    fn contradiction(&self, name: &str) -> Diagnostic {
        let name = quoted(name);
        let message = format!("The rows of {name} give both 0 and 1 for the same values.");
        BAD_FOREIGN_LINE.at(self.span, message)
    }
}

/// `None` for `-`.
fn parse_value(character: u8) -> Option<bool> {
    (character != b'-').then_some(character == b'1')
}
