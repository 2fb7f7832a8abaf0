//! Writes a rule with the same truth table in fewer names.

use bnet_engine::logic::{Formula, Op};
use bnet_engine::network::NodeId;
use bnet_model::lints::LONGEST_REWRITTEN;
use bnet_model::syntax::Expression;
use bnet_model::text::Edit;
use serde::Serialize;

use crate::{Answer, Error, Model};

#[derive(Clone, Debug, Serialize)]
pub struct Simplification {
    pub node: String,
    /// `None` if no shorter rule was found, which does not prove that there is none.
    pub rule: Option<String>,
    /// They put the rule into the model, and keep every node.
    #[serde(skip)]
    pub edits: Vec<Edit>,
}

impl Simplification {
    /// What to say when there is no shorter rule to show.
    pub fn none_found_sentence(&self) -> String {
        format!("No shorter rule for `{}` was found.", self.node)
    }
}

/// Whether simplifying is worth an offer. This must be quick, so a long rule is not tried.
pub fn may_be_shorter(body: &Expression) -> bool {
    body.formula.0.len() > LONGEST_REWRITTEN || shorter_formula(body).is_some()
}

impl Model {
    /// Errors in other rules do not prevent this.
    pub fn simplify_rule(&self, name: &str) -> Result<Answer<Simplification>, Error> {
        let (project, network) = (self.project(), self.network());
        let no_rule = || Error::no_answer(format!("`{name}` has no rule to simplify."));
        let node = network.find(name).ok_or_else(no_rule)?;
        let (Some(line), Some(body)) = (project.node(node).rule_line, project.body(node)) else {
            return Err(no_rule());
        };
        let mut simplification = Simplification {
            node: name.to_owned(),
            rule: None,
            edits: Vec::new(),
        };
        if let Some(formula) = shorter_formula(body) {
            let regulators = &network.rule(node).regulators;
            let rule = formula.text(|variable| network.name(regulators[variable]));
            let edits = &mut simplification.edits;
            edits.push(Edit::replace(project.locate(line, body.span()), &rule));
            let input_rules = self.rules_for_dropped_inputs(node, body);
            if !input_rules.is_empty() {
                edits.push(project.insert_below(line, input_rules));
            }
            simplification.rule = Some(rule);
        }
        Ok(Answer::whole(simplification, Vec::new()))
    }

    /// An input that only this rule names, and to no effect, would stop being a node. It gets the
    /// rule `A, A`.
    fn rules_for_dropped_inputs(&self, node: NodeId, body: &Expression) -> Vec<String> {
        let (project, network) = (self.project(), self.network());
        let regulators = &network.rule(node).regulators;
        let mut rules = Vec::new();
        for (&source, effect) in regulators.iter().zip(body.meaning.effects()) {
            let has_rule = project.node(source).rule_line.is_some();
            if !effect.is_none() || has_rule || !project.is_input(source) {
                continue;
            }
            let is_named_elsewhere = network
                .targets(source)
                .iter()
                .any(|&target| target != node && target != source);
            if !is_named_elsewhere {
                rules.push(format!("{0}, {0}", network.name(source)));
            }
        }
        rules
    }
}

fn shorter_formula(body: &Expression) -> Option<Formula> {
    let formula = body.meaning.function.short_formula().ok()?;
    (Length::of(&formula) < Length::of(&body.formula)).then_some(formula)
}

/// Lengths compare by names, and negations break a tie.
#[derive(Default, PartialEq, PartialOrd)]
struct Length {
    names: usize,
    negations: usize,
}

impl Length {
    fn of(formula: &Formula) -> Self {
        let mut length = Self::default();
        for operation in &formula.0 {
            if operation.operands() == 0 {
                length.names += 1;
            } else if *operation == Op::Not {
                length.negations += 1;
            }
        }
        length
    }
}
