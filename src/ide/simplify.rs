//! "Simplify rule": the same truth table in fewer names.

use super::task::{Choice, Cursor, Offer, Outcome, Task};
use bnet_engine::logic::{Formula, Op};
use bnet_model::lints::LONGEST_REWRITTEN;
use bnet_model::project::Project;
use bnet_model::syntax::Expression;
use bnet_model::text::Edit;

pub fn offer(&Cursor { project, line, .. }: &Cursor) -> Option<Offer> {
    let rule = project.rule_on(line)?;
    let (node, body) = (
        rule.target?.of(project.source.line(line)),
        rule.body.as_ref()?,
    );
    let is_promising = body.formula.0.len() > LONGEST_REWRITTEN || shorter(body).is_some();
    is_promising.then(|| Offer {
        title: "Simplify rule".into(),
        task: Task::Simplify { node: node.into() },
        is_fix: false,
    })
}

fn shorter(body: &Expression) -> Option<Formula> {
    let length = |formula: &Formula| {
        let count = |test: fn(&Op) -> bool| formula.0.iter().filter(|op| test(op)).count();
        (count(|op| op.operands() == 0), count(|op| *op == Op::Not))
    };
    body.meaning
        .function
        .short_formula()
        .ok()
        .filter(|short| length(short) < length(&body.formula))
}

pub fn run(project: &Project, name: &str) -> Outcome {
    let found = project
        .network
        .find(name)
        .and_then(|node| Some((node, project.node(node).rule_line?, project.body(node)?)));
    let Some((node, line, body)) = found else {
        return Outcome::Refusal(format!("`{name}` has no rule to simplify."));
    };
    let Some(short) = shorter(body) else {
        return Outcome::Message(format!("No shorter rule for `{name}` was found."));
    };
    let (network, regulators) = (&project.network, &project.network.rule(node).regulators);
    let text = short.text(|variable| network.name(regulators[variable]));
    // An input that only this rule names would otherwise stop being a node.
    let dropped = regulators
        .iter()
        .zip(body.meaning.effects())
        .filter(|(_, effect)| effect.is_none())
        .map(|(&source, _)| source);
    let orphans = dropped.filter(|&source| {
        project.node(source).rule_line.is_none()
            && project.is_input(source)
            && network
                .targets(source)
                .iter()
                .all(|target| [node, source].contains(target))
    });
    let kept: Vec<String> = orphans
        .map(|source| format!("{0}, {0}", network.name(source)))
        .collect();
    let mut edits = vec![Edit::replace(project.locate(line, body.span()), text)];
    edits.extend((!kept.is_empty()).then(|| project.insert_below(line, kept)));
    Outcome::Edits(vec![Choice {
        title: "Simplify rule".into(),
        edits,
        message: None,
    }])
}

#[cfg(test)]
mod tests {
    use super::*;
    use bnet_model::project::testing::project;
    use bnet_model::text::apply_edits;

    fn simplified(text: &str) -> Option<String> {
        let Outcome::Edits(choices) = run(&project(text), "X") else {
            return None;
        };
        Some(apply_edits(text, &choices[0].edits))
    }

    #[test]
    fn it_shortens_the_rule_and_keeps_every_node() {
        assert_eq!(
            simplified("X, A & B | A & C # why\nY, (\n").unwrap(),
            "X, A & (B | C) # why\nY, (\n"
        );
        assert_eq!(simplified("X, A & B | A & !B").unwrap(), "X, A\nB, B\n");
        assert_eq!(simplified("X, maj(A, B, C)"), None);
    }
}
