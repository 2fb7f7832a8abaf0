//! A number that depends on the state, as the list of its values and where each is taken.

use smallvec::{SmallVec, smallvec};

use super::expression::Operator;
use bnet_engine::logic::{Builder, FALSE, TRUE, TooLarge};

/// A sum of weighted nodes can take exponentially many values.
const MAX_CASES: usize = 256;

#[derive(Clone, Copy)]
pub struct Case {
    pub value: f64,
    /// A diagram of the states in which the number has this value.
    pub states: u32,
}

/// The values are distinct, and every state belongs to exactly one case.
#[derive(Clone, Default)]
pub struct Cases(SmallVec<[Case; 2]>);

impl Cases {
    pub fn constant(value: f64) -> Self {
        let states = TRUE;
        Self(smallvec![Case { value, states }])
    }

    /// 1 in `states`, and 0 elsewhere.
    pub fn indicator(builder: &mut Builder, states: u32) -> Result<Self, TooLarge> {
        let mut cases = Self::default();
        let others = builder.not(states)?;
        cases.add(builder, 1.0, states)?;
        cases.add(builder, 0.0, others)?;
        Ok(cases)
    }

    fn add(&mut self, builder: &mut Builder, value: f64, states: u32) -> Result<(), TooLarge> {
        if states == FALSE {
            return Ok(());
        }
        let is_same = |case: &&mut Case| case.value.to_bits() == value.to_bits();
        if let Some(case) = self.0.iter_mut().find(is_same) {
            case.states = builder.or(case.states, states)?;
        } else if self.0.len() < MAX_CASES {
            self.0.push(Case { value, states });
        } else {
            return Err(TooLarge);
        }
        Ok(())
    }

    pub fn all(&self) -> &[Case] {
        &self.0
    }

    /// The states in which the number is not 0.
    pub fn truth(&self, builder: &mut Builder) -> Result<u32, TooLarge> {
        let mut states = FALSE;
        for case in self.0.iter().filter(|case| case.value != 0.0) {
            states = builder.or(states, case.states)?;
        }
        Ok(states)
    }

    pub fn combine(
        builder: &mut Builder,
        operator: Operator,
        left: &Self,
        right: &Self,
    ) -> Result<Self, TooLarge> {
        let mut result = Self::default();
        for left_case in &left.0 {
            for right_case in &right.0 {
                let value = operator.apply(left_case.value, right_case.value);
                let states = builder.and(left_case.states, right_case.states)?;
                result.add(builder, value, states)?;
            }
        }
        Ok(result)
    }

    /// `then` in the states of `test`, and `otherwise` elsewhere.
    pub fn choose(
        builder: &mut Builder,
        test: u32,
        then: &Self,
        otherwise: &Self,
    ) -> Result<Self, TooLarge> {
        let mut result = Self::default();
        for case in &then.0 {
            let states = builder.and(test, case.states)?;
            result.add(builder, case.value, states)?;
        }
        for case in &otherwise.0 {
            let states = builder.choose(test, FALSE, case.states)?;
            result.add(builder, case.value, states)?;
        }
        Ok(result)
    }
}
