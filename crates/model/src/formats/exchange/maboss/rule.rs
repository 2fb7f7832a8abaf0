//! From the rates of a node to its rule: it asks for "on" where an off node can rise, and where an
//! on node cannot fall.

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::cases::Cases;
use super::expression::{Operator, Step};
use super::network::Declarations;
use crate::formats::exchange::rules;
use bnet_engine::limits;
use bnet_engine::logic::{Builder, FALSE, Formula, Op, TooLarge};
use bnet_engine::network::Rate;

const MAX_VERTICES: usize = 1 << 18;

/// Aliases are followed by recursion, and real ones lead two or three deep.
const MAX_ALIAS_DEPTH: usize = 64;

/// Rates whose ratio is this close to 1 differ by rounding alone.
const ROUNDING: f64 = 1e-12;

/// Why a node is no rule with two rates.
pub enum Refusal<'a> {
    TooLarge,
    /// The attribute is defined in terms of itself.
    Circular(&'a str),
    /// The attribute can be negative, infinite or no number.
    NoRate {
        attribute: &'static str,
        value: f64,
    },
    /// The attribute can take two values above 0.
    Varies {
        attribute: &'static str,
        first: f64,
        second: f64,
    },
}

impl From<TooLarge> for Refusal<'_> {
    fn from(_: TooLarge) -> Self {
        Self::TooLarge
    }
}

pub struct Behaviour {
    pub rule: Formula,
    pub rate: Rate,
}

/// What the names in a `.bnd` file mean. Every one of them must have been found to exist.
#[derive(Clone, Copy)]
pub struct Scope<'a> {
    pub declarations: &'a Declarations<'a>,
    pub parameters: &'a FxHashMap<&'a str, f64>,
}

/// What a variable of a diagram stands for.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Variable {
    Node(usize),
    /// The whole of `logic`, as if it were independent of the nodes.
    Logic,
}

impl<'a> Scope<'a> {
    pub fn behaviour(self, node: usize) -> Result<Behaviour, Refusal<'a>> {
        // Nearly every node has rates that follow its `logic`, whatever that is. It is then the
        // rule as the modeller wrote it, and needs no diagram of its own.
        let attributes = &self.declarations.by_name[node].attributes;
        if let Some(logic) = attributes.get("logic")
            && let Some(rule) = self.as_formula(logic)
        {
            if attributes.len() == 1 {
                let rate = Rate::default();
                return Ok(Behaviour { rule, rate });
            }
            let mut evaluator = Evaluator::new(self, node);
            if let Ok(logic) = evaluator.hide_logic()
                && let Ok((diagram, rate)) = evaluator.rule_and_rate()
                && diagram == logic
            {
                return Ok(Behaviour { rule, rate });
            }
        }
        let mut evaluator = Evaluator::new(self, node);
        let (diagram, rate) = evaluator.rule_and_rate()?;
        let rule = evaluator.formula(diagram)?;
        Ok(Behaviour { rule, rate })
    }

    fn node(self, name: &str) -> usize {
        let node = self.declarations.by_name.get_index_of(name);
        node.expect("a declared node")
    }

    /// The formula of an expression that has no operators but `!`, `&` and `|`, and whose value is
    /// 0 or 1.
    fn as_formula(self, expression: &[Step]) -> Option<Formula> {
        let mut steps = Vec::with_capacity(expression.len());
        for &step in expression {
            steps.push(match step {
                Step::Name(name) => Op::Var(self.node(name) as u32),
                Step::Not => Op::Not,
                Step::Binary(Operator::And) => Op::And(2),
                Step::Binary(Operator::Or) => Op::Or(2),
                Step::Number(number @ (0.0 | 1.0)) => Op::Const(number == 1.0),
                _ => return None,
            });
        }
        Some(rules::without_constants(&Formula(steps)))
    }
}

/// Works out the attributes of one node, for all states at once.
struct Evaluator<'a> {
    scope: Scope<'a>,
    node: usize,
    builder: Builder,
    variables: IndexSet<Variable, FxBuildHasher>,
    known_attributes: FxHashMap<&'a str, Cases>,
    alias_depth: usize,
}

impl<'a> Evaluator<'a> {
    fn new(scope: Scope<'a>, node: usize) -> Self {
        Self {
            scope,
            node,
            builder: Builder::new(MAX_VERTICES),
            variables: IndexSet::default(),
            known_attributes: FxHashMap::default(),
            alias_depth: 0,
        }
    }

    /// Makes `logic` a variable of its own, and returns the diagram of that.
    fn hide_logic(&mut self) -> Result<u32, TooLarge> {
        let logic = self.is_on(Variable::Logic)?;
        let cases = Cases::indicator(&mut self.builder, logic)?;
        self.known_attributes.insert("logic", cases);
        Ok(logic)
    }

    fn is_on(&mut self, variable: Variable) -> Result<u32, TooLarge> {
        let (index, _) = self.variables.insert_full(variable);
        if index >= limits::REGULATORS {
            return Err(TooLarge);
        }
        Ok(self.builder.literal(index as u32, true))
    }

    fn rule_and_rate(&mut self) -> Result<(u32, Rate), Refusal<'a>> {
        // A missing rate is 1 where `logic` asks for that flip. Without `logic` it is 0.
        let (mut asked_on, mut asked_off) = (FALSE, FALSE);
        if let Some(logic) = self.attribute("logic")? {
            asked_on = logic.truth(&mut self.builder)?;
            asked_off = self.builder.not(asked_on)?;
        }
        let up = self.rate_or("rate_up", asked_on)?;
        let down = self.rate_or("rate_down", asked_off)?;

        let is_on = self.is_on(Variable::Node(self.node))?;
        let is_off = self.builder.not(is_on)?;
        let rate = Rate {
            up: self.only_rate("rate_up", &up, is_off)?,
            down: self.only_rate("rate_down", &down, is_on)?,
        };
        let rises = up.truth(&mut self.builder)?;
        let falls = down.truth(&mut self.builder)?;
        let stays_on = self.builder.not(falls)?;
        Ok((self.builder.choose(is_on, stays_on, rises)?, rate))
    }

    /// The attribute, or else a rate of 1 in `default_states`.
    fn rate_or(&mut self, name: &'a str, default_states: u32) -> Result<Cases, Refusal<'a>> {
        match self.attribute(name)? {
            Some(cases) => Ok(cases),
            None => Ok(Cases::indicator(&mut self.builder, default_states)?),
        }
    }

    /// The one value other than 0 that a rate takes in the states in which it `applies`. It is 1 if
    /// the flip never happens.
    fn only_rate(
        &mut self,
        attribute: &'static str,
        cases: &Cases,
        applies: u32,
    ) -> Result<f64, Refusal<'a>> {
        let mut rate: Option<f64> = None;
        for case in cases.all() {
            let value = case.value;
            if value == 0.0 || self.builder.and(case.states, applies)? == FALSE {
                continue;
            }
            if !value.is_finite() || value < 0.0 {
                return Err(Refusal::NoRate { attribute, value });
            }
            let first = *rate.get_or_insert(value);
            if (value / first - 1.0).abs() > ROUNDING {
                return Err(Refusal::Varies {
                    attribute,
                    first,
                    second: value,
                });
            }
        }
        Ok(rate.unwrap_or(1.0))
    }

    fn attribute(&mut self, name: &'a str) -> Result<Option<Cases>, Refusal<'a>> {
        if let Some(cases) = self.known_attributes.get(name) {
            return Ok(Some(cases.clone()));
        }
        let declarations = self.scope.declarations;
        let Some(expression) = declarations.by_name[self.node].attributes.get(name) else {
            return Ok(None);
        };
        if self.alias_depth == MAX_ALIAS_DEPTH {
            return Err(Refusal::Circular(name));
        }
        self.alias_depth += 1;
        let cases = self.evaluate(expression)?;
        self.alias_depth -= 1;
        self.known_attributes.insert(name, cases.clone());
        Ok(Some(cases))
    }

    fn evaluate(&mut self, expression: &[Step<'a>]) -> Result<Cases, Refusal<'a>> {
        let mut stack: Vec<Cases> = Vec::new();
        for &step in expression {
            let mut pop = || stack.pop().expect("an operand");
            let cases = match step {
                Step::Number(number) => Cases::constant(number),
                Step::Parameter(name) => Cases::constant(self.scope.parameters[name]),
                Step::Alias(name) => self.attribute(name)?.expect("an attribute of the node"),
                Step::Name(name) => {
                    let is_on = self.is_on(Variable::Node(self.scope.node(name)))?;
                    Cases::indicator(&mut self.builder, is_on)?
                }
                Step::Not => {
                    let zero = Cases::constant(0.0);
                    Cases::combine(&mut self.builder, Operator::Equal, &pop(), &zero)?
                }
                Step::Binary(operator) => {
                    let right = pop();
                    Cases::combine(&mut self.builder, operator, &pop(), &right)?
                }
                Step::Choice => {
                    let (otherwise, then) = (pop(), pop());
                    let test = pop().truth(&mut self.builder)?;
                    Cases::choose(&mut self.builder, test, &then, &otherwise)?
                }
            };
            stack.push(cases);
        }
        Ok(stack.remove(0))
    }

    /// A short formula over nodes. `logic` must not be hidden.
    fn formula(&self, diagram: u32) -> Result<Formula, TooLarge> {
        let function = self.builder.finish(diagram, self.variables.len());
        let short = function.short_formula()?;
        Ok(rules::renumbered(&short, |variable| {
            match self.variables[variable] {
                Variable::Node(node) => node,
                Variable::Logic => unreachable!("`logic` is not hidden"),
            }
        }))
    }
}
