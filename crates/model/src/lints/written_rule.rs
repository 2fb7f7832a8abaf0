//! A rule with its text, and the wording that several lints need about one.

use crate::syntax::Expression;
use crate::text::listed;
use bnet_engine::logic::{Direction, Formula};

/// The most steps that a formula may have to be explained or rewritten while the user types.
pub const LONGEST_REWRITTEN: usize = 400;

/// A rule without errors. Its spans count from the start of `text`, which is its line.
pub(super) struct WrittenRule<'a> {
    pub text: &'a str,
    pub target: &'a str,
    pub body: &'a Expression,
}

impl WrittenRule<'_> {
    /// The name of a variable of the rule's function.
    pub fn regulator(&self, variable: usize) -> &str {
        self.body.regulator(variable).of(self.text)
    }

    /// The text of a formula that has the variables of the rule's formula.
    pub fn print(&self, formula: &Formula) -> String {
        formula.text(|variable| self.body.names[variable].of(self.text))
    }

    /// Values of the other regulators under which `variable` switches the target this way, as
    /// ` when A=1, B=0`. It is empty if their values do not matter.
    pub fn context_of(&self, variable: usize, direction: Direction) -> String {
        let function = &self.body.meaning.function;
        let values = function.witness(variable, direction).unwrap_or_default();
        if values.is_empty() {
            return String::new();
        }
        let assignments = values
            .iter()
            .map(|&(other, value)| format!("{}={}", self.regulator(other), u8::from(value)));
        format!(" when {}", listed(assignments, 12))
    }
}
