//! Findings about a model that can be read, but may not say what its author meant.
//!
//! Each file holds one family of lints: their codes, their check and their tests. A check that
//! looks at one rule alone is called from [`check_rule`], and its findings are kept with the line.
//! A check of the whole model is called from [`run`], after every edit.

mod declared_edges;
mod dual_regulator;
mod idle_regulator;
mod isolated_node;
mod portability;
mod repeated_operand;
mod similar_names;
#[cfg(test)]
mod testing;
mod typing_mistakes;
mod unknown_code;
mod written_rule;

use crate::project::Project;
use crate::text::{Code, Diagnostic};
pub use written_rule::LONGEST_REWRITTEN;
use written_rule::WrittenRule;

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

/// Runs every lint. `known_codes` are the codes that an `allow` line may name.
pub fn run(project: &Project, known_codes: &[&Code]) -> Vec<Diagnostic> {
    let mut found = Vec::new();
    for line in 0..project.lines.len() {
        add_findings_of_rule(project, line, &mut found);
    }
    let typos = similar_names::find_typos(project);
    similar_names::check(project, &typos, &mut found);
    declared_edges::check(project, &mut found);
    isolated_node::check(project, &typos, &mut found);
    portability::check(project, &mut found);
    unknown_code::check(project, known_codes, &mut found);
    found
}

/// Takes the kept findings of the rule on a line, and adjusts them to the rest of the model.
fn add_findings_of_rule(project: &Project, line: usize, found: &mut Vec<Diagnostic>) {
    let Some(rule) = project.rule_on(line) else {
        return;
    };
    let (Some(target), Some(body)) = (rule.target, &rule.body) else {
        return;
    };
    let kept = project.lines[line].lints.get_or_init(|| {
        let text = project.source.line(line);
        check_rule(&WrittenRule {
            text,
            target: target.of(text),
            body,
        })
    });
    for diagnostic in kept {
        let mut diagnostic = diagnostic
            .clone()
            .shifted(project.source.line_span(line).start());
        idle_regulator::mark_unsafe_if_a_node_would_go(project, line, body, &mut diagnostic);
        if !dual_regulator::is_about_a_declared_edge(project, line, &diagnostic) {
            found.push(diagnostic);
        }
    }
}

fn check_rule(rule: &WrittenRule) -> Vec<Diagnostic> {
    let mut found = Vec::new();
    found.extend(idle_regulator::check(rule));
    found.extend(repeated_operand::check(rule));
    found.extend(dual_regulator::check(rule));
    found
}
