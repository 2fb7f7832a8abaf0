//! Findings about a model that can be read, but may not say what its author meant. Each file holds one family.

mod declared_edges;
mod dual_regulator;
mod idle_regulator;
mod isolated_node;
mod portability;
mod repeated_operand;
mod similar_names;
#[cfg(test)]
mod testing;
mod unknown_code;

use crate::project::Project;
use crate::syntax::Expression;
use crate::text::{Code, Diagnostic};

pub const CODES: &[&Code] = &[
    &similar_names::LIKELY_TYPO,
    &similar_names::CASE_TWINS,
    &idle_regulator::CONSTANT_RULE,
    &idle_regulator::IDLE_REGULATOR,
    &repeated_operand::REPEATED_OPERAND,
    &dual_regulator::DUAL_REGULATOR,
    &declared_edges::UNCALIBRATED,
    &declared_edges::WRONG_SIGN,
    &declared_edges::IGNORED_EDGE,
    &isolated_node::ISOLATED_NODE,
    &portability::UNUSUAL_HEADER,
    &portability::TRAILING_COMMENT,
    &portability::BOOLNET_ONLY,
    &portability::OPERATOR_NAME,
    &portability::UNPORTABLE_BYTES,
    &unknown_code::UNKNOWN_CODE,
];

/// Steps in the longest formula that is explained and rewritten while the user types.
pub const LONGEST_REWRITTEN: usize = 400;

/// A sound rule. Spans count from the start of `text`, its line.
struct RuleText<'a> {
    text: &'a str,
    target: &'a str,
    body: &'a Expression,
}

/// `known_codes` are the codes that an `allow` line may name.
pub fn run(project: &Project, known_codes: &[&Code]) -> Vec<Diagnostic> {
    let mut found = Vec::new();
    for (number, line) in project.lines.iter().enumerate() {
        let Some((target, body)) = project
            .rule_on(number)
            .and_then(|rule| rule.target.zip(rule.body.as_ref()))
        else {
            continue;
        };
        let text = project.source.line(number);
        let kept = line.lints.get_or_init(|| {
            let rule = RuleText {
                text,
                target: target.of(text),
                body,
            };
            [
                idle_regulator::check,
                repeated_operand::check,
                dual_regulator::check,
            ]
            .iter()
            .flat_map(|check| check(&rule))
            .collect()
        });
        for diagnostic in kept {
            let mut diagnostic = diagnostic
                .clone()
                .shifted(project.source.line_span(number).start());
            idle_regulator::distrust_if_a_node_would_go(project, number, &mut diagnostic);
            if !dual_regulator::is_declared(project, number, &diagnostic) {
                found.push(diagnostic);
            }
        }
    }
    for check in [
        similar_names::check,
        declared_edges::check,
        isolated_node::check,
        portability::check,
    ] {
        check(project, &mut found);
    }
    unknown_code::check(project, known_codes, &mut found);
    found
}

/// ` when A=1, B=0`, or nothing, for values of a rule's variables.
fn circumstances<'a>(values: &[(usize, bool)], name: impl Fn(usize) -> &'a str) -> String {
    let values = values
        .iter()
        .map(|&(variable, on)| format!("{}={}", name(variable), u8::from(on)));
    Some(crate::text::listed(values, 12))
        .filter(|list| !list.is_empty())
        .map(|list| format!(" when {list}"))
        .unwrap_or_default()
}

impl RuleText<'_> {
    /// The name of a variable of the function.
    fn regulator(&self, variable: usize) -> &str {
        self.body.names[self.body.meaning.order[variable]].of(self.text)
    }
}
