//! From a MathML condition on levels to a formula over nodes.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::species::Table;
use super::{Element, INPUTS, OUTPUTS, bad, level, xml};
use crate::formats::exchange::codes::UNSUPPORTED_MODEL;
use crate::formats::exchange::rules::literal;
use crate::text::{Diagnostic, plural, quoted};
use bnet_engine::logic::{Formula, Op};

/// Arithmetic is read by recursion, and real models nest it two or three deep.
const MAX_ARITHMETIC_DEPTH: usize = 64;
/// The sum of the weights in one comparison, counting each level.
const MAX_WEIGHT: f64 = 256.0;

/// What names mean within one transition.
pub struct Scope<'a> {
    species: &'a Table<'a>,
    /// The id of an input stands for its threshold, and that of an output for its level.
    constants: FxHashMap<&'a str, usize>,
}

/// A constant plus a weighted sum of the levels of some species.
#[derive(Default)]
struct Sum {
    constant: f64,
    weights: BTreeMap<usize, f64>,
}

impl Sum {
    fn plus(mut self, factor: f64, other: &Sum) -> Sum {
        self.constant += factor * other.constant;
        other.weights.iter().for_each(|(&species, weight)| {
            *self.weights.entry(species).or_default() += factor * weight
        });
        self
    }
}

impl<'a> Scope<'a> {
    pub fn new(species: &'a Table<'a>, transition: Element<'a>) -> Result<Self, Diagnostic> {
        let mut constants = FxHashMap::default();
        for (list, attribute) in [(INPUTS, "thresholdLevel"), (OUTPUTS, "outputLevel")] {
            for element in xml::members(transition, list) {
                constants.extend(element.attribute("id").zip(level(element, attribute)?));
            }
        }
        Ok(Self { species, constants })
    }

    /// Works on an explicit stack, since machine-written conditions nest thousands deep.
    pub fn condition(&self, root: Element<'a>) -> Result<Formula, Diagnostic> {
        enum Step<'a> {
            Read(Element<'a>),
            Write(Op),
        }
        let (mut ops, mut steps) = (Vec::new(), vec![Step::Read(root)]);
        while let Some(step) = steps.pop() {
            let element = match step {
                Step::Read(element) => element,
                Step::Write(op) => {
                    ops.push(op);
                    continue;
                }
            };
            if xml::tag(element) != "apply" {
                self.compare(element, &self.sum(element, 0)?, "neq", &mut ops)?;
                continue;
            }
            let (operator, operands) = application(element)?;
            let (count, reads) = (
                operands.len() as u32,
                operands.iter().rev().copied().map(Step::Read),
            );
            match (xml::tag(operator), &operands[..]) {
                ("and", _) => steps.extend([Step::Write(Op::And(count))].into_iter().chain(reads)),
                ("or", _) => steps.extend([Step::Write(Op::Or(count))].into_iter().chain(reads)),
                ("not", &[operand]) => steps.extend([Step::Write(Op::Not), Step::Read(operand)]),
                ("implies", &[premise, result]) => {
                    steps.extend([
                        Step::Write(Op::Or(2)),
                        Step::Read(result),
                        Step::Write(Op::Not),
                        Step::Read(premise),
                    ]);
                }
                ("xor", _) => {
                    ops.push(Op::Const(false));
                    let differs = Op::Count {
                        operands: 2,
                        at_least: 1,
                        below: 2,
                    };
                    steps.extend(reads.flat_map(|read| [Step::Write(differs), read]));
                }
                (relation @ ("eq" | "neq" | "geq" | "gt" | "leq" | "lt"), [_, _, ..]) => {
                    for pair in operands.windows(2) {
                        let difference = self.sum(pair[0], 0)?.plus(-1.0, &self.sum(pair[1], 0)?);
                        self.compare(element, &difference, relation, &mut ops)?;
                    }
                    ops.push(Op::And(count - 1));
                }
                (name @ ("not" | "implies" | "eq" | "neq" | "geq" | "gt" | "leq" | "lt"), _) => {
                    return Err(bad(
                        element,
                        format!("`{name}` cannot take {}.", plural(count, "operand")),
                    ));
                }
                _ => return Err(unsupported(operator)),
            }
        }
        Ok(Formula(ops))
    }

    fn sum(&self, element: Element, depth: usize) -> Result<Sum, Diagnostic> {
        let constant = |constant: f64| Sum {
            constant,
            ..Sum::default()
        };
        let text = element
            .children()
            .filter(Element::is_text)
            .find_map(|part| part.text()?.split_whitespace().next());
        let text = text.unwrap_or_default();
        match xml::tag(element) {
            "true" => Ok(constant(1.0)),
            "false" => Ok(constant(0.0)),
            "cn" if xml::elements(element).next().is_none() => {
                let number = text.parse().ok().filter(|number: &f64| number.is_finite());
                number
                    .map(constant)
                    .ok_or_else(|| bad(element, format!("{} is not a number.", quoted(text))))
            }
            "ci" => match (self.species.0.get_index_of(text), self.constants.get(text)) {
                (Some(species), _) => Ok(Sum {
                    constant: 0.0,
                    weights: [(species, 1.0)].into(),
                }),
                (None, Some(&level)) => Ok(constant(level as f64)),
                (None, None) => Err(bad(
                    element,
                    format!("{} is neither a species nor a threshold.", quoted(text)),
                )),
            },
            "apply" if depth < MAX_ARITHMETIC_DEPTH => {
                let (operator, operands) = application(element)?;
                let sums: Vec<Sum> = operands
                    .iter()
                    .map(|&part| self.sum(part, depth + 1))
                    .collect::<Result<_, _>>()?;
                let (numbers, levels): (Vec<&Sum>, Vec<&Sum>) =
                    sums.iter().partition(|sum| sum.weights.is_empty());
                let product = numbers.iter().map(|sum| sum.constant).product();
                match (xml::tag(operator), &sums[..], &levels[..]) {
                    ("plus", ..) => Ok(sums
                        .iter()
                        .fold(Sum::default(), |total, sum| total.plus(1.0, sum))),
                    ("minus", [only], _) => Ok(Sum::default().plus(-1.0, only)),
                    ("minus", [left, right], _) => {
                        Ok(Sum::default().plus(1.0, left).plus(-1.0, right))
                    }
                    ("times", _, []) => Ok(constant(product)),
                    ("times", _, [only]) => Ok(Sum::default().plus(product, only)),
                    _ => Err(unsupported(operator)),
                }
            }
            _ => Err(unsupported(element)),
        }
    }

    /// Writes `sum relation 0`. A level is the number of its nodes that are on, so this is a bound on a count.
    fn compare(
        &self,
        element: Element,
        sum: &Sum,
        relation: &str,
        ops: &mut Vec<Op>,
    ) -> Result<(), Diagnostic> {
        let species = |place: usize| &self.species.0[place];
        let total: f64 = sum
            .weights
            .iter()
            .map(|(&place, weight)| weight.abs() * species(place).highest as f64)
            .sum();
        if total > MAX_WEIGHT
            || !sum.constant.is_finite()
            || sum.weights.values().any(|weight| weight.fract() != 0.0)
        {
            let message = format!(
                "The weights of levels must be whole numbers that add up to at most {MAX_WEIGHT}."
            );
            return Err(UNSUPPORTED_MODEL.at(xml::span(element), message));
        }
        // A node with a negative weight is counted when it is off, which shifts the bound.
        let (mut counted, mut bound) = (Vec::new(), -sum.constant);
        for (&place, &weight) in &sum.weights {
            for node in species(place).nodes().take(species(place).highest) {
                counted.extend(std::iter::repeat_n(
                    (node, weight > 0.0),
                    weight.abs() as usize,
                ));
                bound -= weight.min(0.0);
            }
        }
        let (reaches, exceeds, end) = (bound.ceil(), bound.floor() + 1.0, total + 1.0);
        let range = match relation {
            "geq" => [reaches, end],
            "gt" => [exceeds, end],
            "leq" => [0.0, exceeds],
            "lt" => [0.0, reaches],
            _ => [reaches, exceeds],
        };
        let [at_least, below] = range.map(|count| count.clamp(0.0, end) as u32);
        if sum.weights.len() > 1 {
            ops.extend(
                counted
                    .iter()
                    .flat_map(|&(node, positive)| literal(node, positive)),
            );
            ops.push(Op::Count {
                operands: counted.len() as u32,
                at_least,
                below,
            });
        } else {
            // The nodes of one species come on in order, so a single one tells whether a count is reached.
            counted
                .sort_by_key(|&(node, positive)| if positive { node } else { usize::MAX - node });
            for (count, wanted) in [(at_least, true), (below, false)] {
                match count
                    .checked_sub(1)
                    .map(|place| counted.get(place as usize))
                {
                    Some(Some(&(node, positive))) => ops.extend(literal(node, positive == wanted)),
                    beyond => ops.push(Op::Const(beyond.is_none() == wanted)),
                }
            }
            ops.push(Op::And(2));
        }
        ops.extend((relation == "neq").then_some(Op::Not));
        Ok(())
    }
}

/// The operator and the operands of an `apply`.
fn application(element: Element) -> Result<(Element, Vec<Element>), Diagnostic> {
    let mut parts = xml::elements(element);
    Ok((
        parts
            .next()
            .ok_or_else(|| bad(element, "This `apply` is empty."))?,
        parts.collect(),
    ))
}

fn unsupported(element: Element) -> Diagnostic {
    let known = "Conditions may use logic, comparisons and weighted sums of levels.";
    UNSUPPORTED_MODEL.at(
        xml::span(element),
        format!(
            "This use of {} cannot be read. {known}",
            quoted(xml::tag(element))
        ),
    )
}
