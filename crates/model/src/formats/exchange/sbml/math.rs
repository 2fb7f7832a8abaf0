//! From a MathML condition on levels to a formula over nodes.

use rustc_hash::FxHashMap;

use super::comparison::{LevelSum, Relation, push_comparison};
use super::elements::{self, Element, invalid, level, unsupported};
use super::species::SpeciesList;
use crate::formats::exchange::xml;
use crate::text::{Diagnostic, plural, quoted};
use bnet_engine::logic::{Formula, Op};

/// Arithmetic is read by recursion, and real models nest it two or three deep.
const MAX_ARITHMETIC_DEPTH: usize = 64;

const XOR: Op = Op::Count {
    operands: 2,
    at_least: 1,
    below: 2,
};

/// Reads the conditions of one transition.
pub struct MathReader<'a> {
    species: &'a SpeciesList<'a>,
    /// The id of an input stands for its threshold, and that of an output for its level.
    levels_by_id: FxHashMap<&'a str, usize>,
}

/// What is still to do for a condition.
enum Pending<'a> {
    Read(Element<'a>),
    Write(Op),
}

impl<'a> MathReader<'a> {
    pub fn new(species: &'a SpeciesList<'a>, transition: Element<'a>) -> Result<Self, Diagnostic> {
        let mut reader = Self {
            species,
            levels_by_id: FxHashMap::default(),
        };
        for input in elements::inputs(transition) {
            reader.add_level(input, "thresholdLevel")?;
        }
        for output in elements::outputs(transition) {
            reader.add_level(output, "outputLevel")?;
        }
        Ok(reader)
    }

    fn add_level(&mut self, element: Element<'a>, attribute: &str) -> Result<(), Diagnostic> {
        if let Some(level) = level(element, attribute)?
            && let Some(id) = element.attribute("id")
        {
            self.levels_by_id.insert(id, level);
        }
        Ok(())
    }

    /// Uses a stack and no recursion, since conditions that a tool wrote nest thousands deep.
    pub fn read_condition(&self, root: Element<'a>) -> Result<Formula, Diagnostic> {
        let mut steps = Vec::new();
        let mut pending = vec![Pending::Read(root)];
        while let Some(next) = pending.pop() {
            match next {
                Pending::Write(step) => steps.push(step),
                Pending::Read(element) => {
                    let first_new = pending.len();
                    self.read_element(element, &mut steps, &mut pending)?;
                    // What is to be done first must lie on top.
                    pending[first_new..].reverse();
                }
            }
        }
        Ok(Formula(steps))
    }

    /// Writes the steps of a comparison at once. For a logical operator, adds to `pending` what
    /// must be done, in order.
    fn read_element(
        &self,
        element: Element<'a>,
        steps: &mut Vec<Op>,
        pending: &mut Vec<Pending<'a>>,
    ) -> Result<(), Diagnostic> {
        if xml::tag(element) != "apply" {
            // A bare name or number is true unless it is 0.
            let sum = self.read_sum(element, 0)?;
            return push_comparison(steps, self.species, element, &sum, Relation::NotEqual);
        }
        let (operator, operands) = operator_and_operands(element)?;
        let name = xml::tag(operator);
        if let Some(relation) = Relation::named(name) {
            if operands.len() < 2 {
                return Err(wrong_operand_count(element, name, operands.len()));
            }
            return self.read_comparisons(element, relation, &operands, steps);
        }

        let count = operands.len() as u32;
        match (name, &operands[..]) {
            ("and" | "or", _) => {
                pending.extend(operands.into_iter().map(Pending::Read));
                let gate = if name == "and" {
                    Op::And(count)
                } else {
                    Op::Or(count)
                };
                pending.push(Pending::Write(gate));
            }
            ("xor", _) => {
                pending.push(Pending::Write(Op::Const(false)));
                for operand in operands {
                    pending.extend([Pending::Read(operand), Pending::Write(XOR)]);
                }
            }
            ("not", &[operand]) => {
                pending.extend([Pending::Read(operand), Pending::Write(Op::Not)])
            }
            ("implies", &[premise, conclusion]) => pending.extend([
                Pending::Read(premise),
                Pending::Write(Op::Not),
                Pending::Read(conclusion),
                Pending::Write(Op::Or(2)),
            ]),
            ("not" | "implies", _) => {
                return Err(wrong_operand_count(element, name, operands.len()));
            }
            _ => return Err(unreadable(operator)),
        }
        Ok(())
    }

    /// MathML chains a relation: `A < B < C` holds when each neighbouring pair does.
    fn read_comparisons(
        &self,
        element: Element,
        relation: Relation,
        operands: &[Element],
        steps: &mut Vec<Op>,
    ) -> Result<(), Diagnostic> {
        for pair in operands.windows(2) {
            let mut difference = self.read_sum(pair[0], 0)?;
            difference.add(-1.0, &self.read_sum(pair[1], 0)?);
            push_comparison(steps, self.species, element, &difference, relation)?;
        }
        steps.push(Op::And(operands.len() as u32 - 1));
        Ok(())
    }

    fn read_sum(&self, element: Element, depth: usize) -> Result<LevelSum, Diagnostic> {
        match xml::tag(element) {
            "true" => Ok(LevelSum::number(1.0)),
            "false" => Ok(LevelSum::number(0.0)),
            // A `cn` with elements inside is a fraction or has an exponent.
            "cn" if xml::elements(element).next().is_none() => read_number(element),
            "ci" => self.read_name(element),
            "apply" if depth < MAX_ARITHMETIC_DEPTH => self.read_arithmetic(element, depth),
            _ => Err(unreadable(element)),
        }
    }

    fn read_name(&self, element: Element) -> Result<LevelSum, Diagnostic> {
        let name = first_word(element);
        if let Some(species) = self.species.by_id.get_index_of(name) {
            return Ok(LevelSum::level_of(species));
        }
        if let Some(&level) = self.levels_by_id.get(name) {
            return Ok(LevelSum::number(level as f64));
        }
        let message = format!("{} is neither a species nor a threshold.", quoted(name));
        Err(invalid(element, message))
    }

    fn read_arithmetic(&self, element: Element, depth: usize) -> Result<LevelSum, Diagnostic> {
        let (operator, operand_elements) = operator_and_operands(element)?;
        let mut operands = Vec::new();
        for operand in operand_elements {
            operands.push(self.read_sum(operand, depth + 1)?);
        }
        let mut result = LevelSum::default();
        match (xml::tag(operator), &operands[..]) {
            ("plus", _) => {
                for operand in &operands {
                    result.add(1.0, operand);
                }
            }
            ("minus", [only]) => result.add(-1.0, only),
            ("minus", [left, right]) => {
                result.add(1.0, left);
                result.add(-1.0, right);
            }
            ("times", _) => {
                let (numbers, with_levels): (Vec<_>, Vec<_>) =
                    operands.iter().partition(|operand| operand.is_number());
                let factor = numbers.iter().map(|number| number.constant).product();
                match with_levels[..] {
                    [] => result = LevelSum::number(factor),
                    [only] => result.add(factor, only),
                    // A product of two levels is no weighted sum.
                    _ => return Err(unreadable(operator)),
                }
            }
            _ => return Err(unreadable(operator)),
        }
        Ok(result)
    }
}

fn read_number(element: Element) -> Result<LevelSum, Diagnostic> {
    let text = first_word(element);
    match text.parse::<f64>() {
        Ok(number) if number.is_finite() => Ok(LevelSum::number(number)),
        _ => Err(invalid(
            element,
            format!("{} is not a number.", quoted(text)),
        )),
    }
}

/// The first word of the text directly inside an element, which may follow a comment.
pub fn first_word(element: Element<'_>) -> &str {
    for child in element.children().filter(Element::is_text) {
        if let Some(word) = child.text().unwrap_or_default().split_whitespace().next() {
            return word;
        }
    }
    ""
}

fn operator_and_operands(apply: Element) -> Result<(Element, Vec<Element>), Diagnostic> {
    let mut children = xml::elements(apply);
    let Some(operator) = children.next() else {
        return Err(invalid(apply, "This `apply` is empty."));
    };
    Ok((operator, children.collect()))
}

fn wrong_operand_count(apply: Element, operator: &str, count: usize) -> Diagnostic {
    invalid(
        apply,
        format!("`{operator}` cannot take {}.", plural(count, "operand")),
    )
}

fn unreadable(element: Element) -> Diagnostic {
    let message = format!(
        "This use of {} cannot be read. Conditions may use logic, comparisons and weighted sums of \
         levels.",
        quoted(xml::tag(element))
    );
    unsupported(element, message)
}
