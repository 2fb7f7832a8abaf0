//! The statements of a `.cfg` file, which run in order.

use rustc_hash::{FxHashMap, FxHashSet};

use super::expression::{self, Step};
use super::network::{Declarations, population_error};
use super::tokens::{Cursor, Kind, Token};
use crate::formats::exchange::codes::{BAD_MABOSS, UNSUPPORTED_MODEL};
use crate::text::{Diagnostic, Span, listed, quoted};

/// The settings that say how MaBoSS samples and reports, and not what it simulates.
const IGNORED_SETTINGS: [&str; 11] = [
    "time_tick",
    "sample_count",
    "seed_pseudorandom",
    "use_physrandgen",
    "use_glibcrandgen",
    "use_mtrandgen",
    "display_traj",
    "thread_count",
    "statdist_traj_count",
    "statdist_cluster_threshold",
    "statdist_similarity_cache_max_size",
];

/// The settings and attributes of models of populations.
const POPULATION_WORDS: [&str; 4] = ["init_pop", "pop_base", "pop_istate", "custom_pop_output"];

/// Probabilities that differ by no more than this differ by rounding alone.
const ROUNDING: f64 = 1e-12;

/// Nodes are given by their places among the declarations.
#[derive(Default)]
pub struct Config<'a> {
    /// By name, with the `$`.
    pub parameters: FxHashMap<&'a str, f64>,
    /// The probability of starting on.
    pub initial: FxHashMap<usize, f64>,
    pub internal: FxHashSet<usize>,
    pub max_time: Option<f64>,
}

/// One of the states that a group of nodes may start in.
struct WeightedState {
    weight: f64,
    values: Vec<bool>,
}

struct ConfigReader<'a, 'd> {
    text: &'a str,
    cursor: Cursor<'a>,
    declarations: &'d Declarations<'d>,
    config: Config<'a>,
    /// Where each node is given its start.
    start_spans: FxHashMap<usize, Span>,
    /// Where `discrete_time` is last switched on, unless it is switched off later.
    discrete_time: Option<Span>,
}

pub fn parse<'a>(
    text: &'a str,
    declarations: &Declarations,
) -> Result<Config<'a>, Vec<Diagnostic>> {
    let mut reader = ConfigReader {
        text,
        cursor: Cursor::new(text),
        declarations,
        config: Config::default(),
        start_spans: FxHashMap::default(),
        discrete_time: None,
    };
    let mut errors = Vec::new();
    while reader.cursor.next.kind != Kind::End {
        if reader.cursor.eat(";") {
            continue;
        }
        if let Err(error) = reader.read_statement() {
            errors.push(error);
            while reader.cursor.next.kind != Kind::End && reader.cursor.next.text != ";" {
                reader.cursor.advance();
            }
        } else if let Err(error) = reader.cursor.expect(";") {
            errors.push(error);
        }
    }
    if let Some(span) = reader.discrete_time {
        let message = "`discrete_time` makes every step take the same time, and only continuous \
            time is simulated. Set it to 0 to read the model.";
        errors.push(UNSUPPORTED_MODEL.at(span, message));
    }
    if !errors.is_empty() {
        return Err(errors);
    }
    Ok(reader.config)
}

impl<'a> ConfigReader<'a, '_> {
    /// Reads up to the `;`.
    fn read_statement(&mut self) -> Result<(), Diagnostic> {
        if self.cursor.next.kind == Kind::Parameter {
            let name = self.cursor.advance().text;
            let value = self.read_assigned_value();
            // Even a broken statement sets its parameter, so that its uses get no further errors.
            let known = value.as_ref().copied().unwrap_or(1.0);
            self.config.parameters.insert(name, known);
            return value.map(drop);
        }
        if self.cursor.eat("[") {
            return self.read_group_start();
        }
        let name = self
            .cursor
            .expect_name("a parameter, a node or a setting")?;
        if self.cursor.eat(".") {
            return self.read_attribute(name);
        }
        refuse_population(name)?;
        match name.text.to_ascii_lowercase().as_str() {
            "max_time" => self.config.max_time = Some(self.read_assigned_value()?),
            "discrete_time" => {
                self.discrete_time = (self.read_assigned_value()? != 0.0).then_some(name.span);
            }
            setting if IGNORED_SETTINGS.contains(&setting) => {
                self.read_assigned_value()?;
            }
            _ => {
                let message = format!("{} is no setting of MaBoSS.", quoted(name.text));
                return Err(BAD_MABOSS.at(name.span, message));
            }
        }
        Ok(())
    }

    /// Reads what follows `A.`.
    fn read_attribute(&mut self, node_name: Token) -> Result<(), Diagnostic> {
        let node = self.node(node_name)?;
        let attribute = self.cursor.expect_name("`istate` or `is_internal`")?;
        refuse_population(attribute)?;
        match attribute.text.to_ascii_lowercase().as_str() {
            "istate" => {
                // This is no probability: a negative number means "random", and any other but 0 on.
                let value = self.read_assigned_value()?;
                self.claim_start(node_name)?;
                if value >= 0.0 {
                    self.config.initial.insert(node, f64::from(value != 0.0));
                }
            }
            "is_internal" => {
                self.config.internal.remove(&node);
                if self.read_assigned_value()? != 0.0 {
                    self.config.internal.insert(node);
                }
            }
            "refstate" | "in_graph" => {
                self.read_assigned_value()?;
            }
            "schedule" => {
                let message = "A `schedule` flips a node at set times, which no rule can do.";
                return Err(UNSUPPORTED_MODEL.at(attribute.span, message));
            }
            _ => {
                let message = format!("{} is no attribute of a node.", quoted(attribute.text));
                return Err(BAD_MABOSS.at(attribute.span, message));
            }
        }
        Ok(())
    }

    /// Reads what follows the first bracket of `[A, B].istate = 1 [0, 0], 2 [1, 0]`.
    fn read_group_start(&mut self) -> Result<(), Diagnostic> {
        let mut names = vec![self.cursor.expect_name("a node")?];
        while self.cursor.eat(",") {
            names.push(self.cursor.expect_name("a node")?);
        }
        self.cursor.expect("]")?;
        self.cursor.expect(".")?;
        refuse_population(self.cursor.next)?;
        if !self.cursor.next.text.eq_ignore_ascii_case("istate") {
            return Err(self.cursor.unexpected("`istate`"));
        }
        let span = names[0].span.to(self.cursor.advance().span);
        self.cursor.expect("=")?;
        let mut states = vec![self.read_weighted_state(names.len())?];
        while self.cursor.eat(",") {
            states.push(self.read_weighted_state(names.len())?);
        }

        let total: f64 = states.iter().map(|state| state.weight).sum();
        if !total.is_finite() || total <= 0.0 || states.iter().any(|state| state.weight < 0.0) {
            let message = "Weights must not be negative, and their sum must be above 0.";
            return Err(BAD_MABOSS.at(span, message));
        }
        let Some(probabilities) = independent_probabilities(&states, total) else {
            let names = listed(names.iter().map(|name| quoted(name.text)), 6);
            let message = format!(
                "This joint `istate` makes the starts of {names} depend on each other, but a \
                 start draws each node on its own. Keep one of its states, or give each node its \
                 own line."
            );
            return Err(UNSUPPORTED_MODEL.at(span, message));
        };
        for (name, probability) in names.into_iter().zip(probabilities) {
            let node = self.claim_start(name)?;
            self.config.initial.insert(node, probability);
        }
        Ok(())
    }

    fn read_weighted_state(&mut self, node_count: usize) -> Result<WeightedState, Diagnostic> {
        let weight = self.read_value()?;
        let opening = self.cursor.next.span;
        self.cursor.expect("[")?;
        let mut values = vec![self.read_value()? != 0.0];
        while self.cursor.eat(",") {
            values.push(self.read_value()? != 0.0);
        }
        let span = opening.to(self.cursor.next.span);
        self.cursor.expect("]")?;
        if values.len() != node_count {
            let message = "A state needs one value for each node of its group.";
            return Err(BAD_MABOSS.at(span, message));
        }
        Ok(WeightedState { weight, values })
    }

    fn node(&self, name: Token) -> Result<usize, Diagnostic> {
        let node = self.declarations.by_name.get_index_of(name.text);
        node.ok_or_else(|| {
            let message = format!("The .bnd file declares no node {}.", quoted(name.text));
            BAD_MABOSS.at(name.span, message)
        })
    }

    /// The node of this name, unless it has a start already.
    fn claim_start(&mut self, name: Token) -> Result<usize, Diagnostic> {
        let node = self.node(name)?;
        if let Some(earlier) = self.start_spans.insert(node, name.span) {
            let message = format!("{} has an `istate` already.", quoted(name.text));
            let error = BAD_MABOSS.at(name.span, message);
            return Err(error.with_related(earlier, "the other"));
        }
        Ok(node)
    }

    fn read_assigned_value(&mut self) -> Result<f64, Diagnostic> {
        self.cursor.expect("=")?;
        self.read_value()
    }

    fn read_value(&mut self) -> Result<f64, Diagnostic> {
        let mut stack: Vec<f64> = Vec::new();
        for step in expression::parse(&mut self.cursor)? {
            let mut pop = || stack.pop().expect("an operand");
            let value = match step {
                Step::Number(number) => number,
                Step::Name(name) if name.eq_ignore_ascii_case("true") => 1.0,
                Step::Name(name) if name.eq_ignore_ascii_case("false") => 0.0,
                Step::Name(name) | Step::Alias(name) | Step::Parameter(name) => {
                    self.value_of(name)?
                }
                Step::Not => f64::from(pop() == 0.0),
                Step::Binary(operator) => {
                    let right = pop();
                    operator.apply(pop(), right)
                }
                Step::Choice => {
                    let (otherwise, then) = (pop(), pop());
                    if pop() != 0.0 { then } else { otherwise }
                }
            };
            stack.push(value);
        }
        Ok(stack[0])
    }

    fn value_of(&self, name: &str) -> Result<f64, Diagnostic> {
        self.config.parameters.get(name).copied().ok_or_else(|| {
            let message = format!("{} has no value here.", quoted(name));
            BAD_MABOSS.at(Span::within(self.text, name), message)
        })
    }
}

fn refuse_population(word: Token) -> Result<(), Diagnostic> {
    if !POPULATION_WORDS.contains(&word.text.to_ascii_lowercase().as_str()) {
        return Ok(());
    }
    Err(population_error(word))
}

/// The probability that each node of a group starts on, if the nodes are independent.
fn independent_probabilities(states: &[WeightedState], total: f64) -> Option<Vec<f64>> {
    let mut weights_on = vec![0.0; states[0].values.len()];
    let mut weight_by_state: FxHashMap<&[bool], f64> = FxHashMap::default();
    for state in states {
        *weight_by_state.entry(&state.values).or_default() += state.weight;
        for (weight_on, &is_on) in weights_on.iter_mut().zip(&state.values) {
            if is_on {
                *weight_on += state.weight;
            }
        }
    }
    let probabilities: Vec<f64> = weights_on.iter().map(|weight| weight / total).collect();
    // If the listed states agree, they use up all probability, and so the others agree too.
    for (values, weight) in weight_by_state {
        let mut product = 1.0;
        for (&is_on, &probability) in values.iter().zip(&probabilities) {
            product *= if is_on {
                probability
            } else {
                1.0 - probability
            };
        }
        if (product - weight / total).abs() > ROUNDING {
            return None;
        }
    }
    Some(probabilities)
}
