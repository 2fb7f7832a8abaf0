//! Which of the signs that a file declares are worth an edge line.
//!
//! Most files declare every edge, and most rules show the same signs at a glance. An edge is kept
//! only if the rule may contradict it, so that the `wrong-sign` lint can judge it.

use rustc_hash::FxHashMap;

use super::model::Regulator;
use bnet_engine::logic::{Formula, Op, Sign};

/// The sign with which a rule writes each of its variables. It is unknown for one that stands both
/// under an even and under an odd number of `!`.
pub(super) struct WrittenSigns(FxHashMap<usize, Sign>);

impl WrittenSigns {
    /// The rule has only `!`, `&` and `|`.
    pub fn of(rule: &Formula) -> Self {
        let mut signs: FxHashMap<usize, Sign> = FxHashMap::default();
        // Walking backwards meets each operator before its operands.
        let mut operand_is_negated = vec![false];
        for &step in rule.0.iter().rev() {
            let is_negated = operand_is_negated.pop().expect("an operand to come");
            if let Op::Var(variable) = step {
                let sign = if is_negated {
                    Sign::Inhibits
                } else {
                    Sign::Activates
                };
                let known = signs.entry(variable as usize).or_insert(sign);
                *known = known.merged(sign);
            }
            for _ in 0..step.operands() {
                operand_is_negated.push(is_negated != (step == Op::Not));
            }
        }
        Self(signs)
    }

    pub fn names(&self, source: usize) -> bool {
        self.0.contains_key(&source)
    }

    pub fn may_contradict(&self, declared: &Regulator) -> bool {
        let written = self.0.get(&declared.source);
        declared.sign != Sign::Unknown && written.is_some_and(|&sign| sign != declared.sign)
    }
}

/// The declared edges that `rule` may contradict. A source that is declared with both signs has
/// none.
pub(super) fn in_doubt(rule: &Formula, mut declared: Vec<Regulator>) -> Vec<Regulator> {
    declared.sort_by_key(|regulator| regulator.source);
    let written = WrittenSigns::of(rule);
    let mut doubtful = Vec::new();
    for edges in declared.chunk_by(|left, right| left.source == right.source) {
        let first = edges[0];
        if edges.iter().all(|edge| edge.sign == first.sign) && written.may_contradict(&first) {
            doubtful.push(first);
        }
    }
    doubtful
}
