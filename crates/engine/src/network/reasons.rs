//! Why a rule has its value.

use smallvec::SmallVec;

use super::node::NodeId;
use super::rule::Rule;
use super::values::NodeValues;

impl Rule {
    /// Some known regulators that decide the rule, with none to spare. All the known ones together
    /// must decide it. Given a choice, this keeps those that `is_preferred` accepts.
    pub fn reasons(
        &self,
        known: impl Fn(NodeId) -> Option<bool>,
        is_preferred: impl Fn(NodeId) -> bool,
    ) -> NodeValues {
        let mut values: SmallVec<[Option<bool>; 16]> =
            self.regulators.iter().map(|&node| known(node)).collect();
        let mut variables: SmallVec<[usize; 16]> = (0..values.len()).collect();
        variables.sort_by_key(|&it| (is_preferred(self.regulators[it]), self.regulators[it]));

        let mut reasons = NodeValues::new();
        for variable in variables {
            let Some(value) = values[variable].take() else {
                continue;
            };
            if self.function.evaluate_partial(|it| values[it]).is_none() {
                values[variable] = Some(value);
                reasons.insert(self.regulators[variable], value);
            }
        }
        reasons
    }
}
