//! Calls of BoolNet's functions: `all`, `any`, `maj`, `sumgt`, `sumlt` and `sumis`.

use rustc_hash::FxHashSet;

use super::argument_trees::Tree;
use super::codes::SYNTAX_ERROR;
use crate::text::{Diagnostic, Span, names, quoted};
use bnet_engine::logic::Op;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Builtin {
    All,
    Any,
    Majority,
    SumAbove,
    SumBelow,
    SumExactly,
}

const BUILTINS: [(&str, Builtin); 6] = [
    ("all", Builtin::All),
    ("any", Builtin::Any),
    ("maj", Builtin::Majority),
    ("sumgt", Builtin::SumAbove),
    ("sumlt", Builtin::SumBelow),
    ("sumis", Builtin::SumExactly),
];

/// A call whose closing bracket has not been read yet.
pub(super) struct OpenCall {
    pub builtin: Builtin,
    /// The function's name and the opening bracket.
    pub opening: Span,
    /// The step of the formula at which the current argument starts.
    pub argument_first_step: usize,
    /// Where the argument before the current one ends in the text.
    pub previous_argument_end: usize,
    /// The number of arguments so far, without repeats.
    argument_count: u32,
    /// The arguments of a threshold function so far.
    counted: FxHashSet<Tree>,
}

impl OpenCall {
    /// Starts a call of the function `name`, whose first argument will start at `first_step`.
    pub fn new(
        text: &str,
        name: Span,
        bracket: Span,
        first_step: usize,
    ) -> Result<Self, Diagnostic> {
        let word = name.of(text);
        for (spelling, builtin) in BUILTINS {
            if spelling.eq_ignore_ascii_case(word) {
                return Ok(Self {
                    builtin,
                    opening: name.to(bracket),
                    argument_first_step: first_step,
                    previous_argument_end: 0,
                    argument_count: 0,
                    counted: FxHashSet::default(),
                });
            }
        }
        let advice = match names::closest(word, BUILTINS.map(|(spelling, _)| spelling)) {
            Some(spelling) if word.len() > 2 => format!("Did you mean `{spelling}`?"),
            _ => "Is a `&` or `|` missing before the bracket?".to_owned(),
        };
        Err(SYNTAX_ERROR.at(
            name,
            format!("{} is not a function. {advice}", quoted(word)),
        ))
    }

    /// Whether the function counts its true arguments. BoolNet counts a repeated argument once.
    pub fn is_threshold(&self) -> bool {
        !matches!(self.builtin, Builtin::All | Builtin::Any)
    }

    /// Whether the call must end in a number, as `sumgt(A, B, 1)` does.
    pub fn takes_bound(&self) -> bool {
        matches!(
            self.builtin,
            Builtin::SumAbove | Builtin::SumBelow | Builtin::SumExactly
        )
    }

    /// Counts an argument, unless it is a repeat. Says whether it was counted. Only the arguments
    /// of a threshold function come with their `tree`.
    pub fn add_argument(&mut self, tree: Option<Tree>) -> bool {
        if let Some(tree) = tree
            && !self.counted.insert(tree)
        {
            return false;
        }
        self.argument_count += 1;
        true
    }

    /// The step that combines the arguments, or `None` if the call lacks the bound that it needs.
    pub fn to_step(&self, bound: Option<u32>) -> Option<Op> {
        let operands = self.argument_count;
        let more_than_all = operands + 1;
        let bound = bound.map(|bound| bound.min(more_than_all));
        let (at_least, below) = match self.builtin {
            Builtin::All => return Some(Op::And(operands)),
            Builtin::Any => return Some(Op::Or(operands)),
            Builtin::Majority => (operands / 2 + 1, more_than_all),
            Builtin::SumAbove => (bound? + 1, more_than_all),
            Builtin::SumBelow => (0, bound?),
            Builtin::SumExactly => (bound?, bound? + 1),
        };
        Some(Op::Count {
            operands,
            at_least,
            below,
        })
    }
}
