//! "Simplify rule": the same truth table in fewer names.

use std::sync::Arc;

use bnet_api::Model;
use bnet_api::simplify::may_be_shorter;
use bnet_model::project::Project;

use super::task::{Choice, Cursor, Offer, Outcome, Task};

const TITLE: &str = "Simplify rule";

pub fn offer(cursor: &Cursor) -> Option<Offer> {
    let rule = cursor.project.rule_on(cursor.line)?;
    let node = rule.target?.of(cursor.project.source.line(cursor.line));
    if !may_be_shorter(rule.body.as_ref()?) {
        return None;
    }
    Some(Offer {
        title: TITLE.into(),
        task: Task::Simplify { node: node.into() },
        is_fix: false,
    })
}

pub fn run(project: &Arc<Project>, name: &str) -> Outcome {
    let simplification = match Model::new(project.clone()).simplify_rule(name) {
        Ok(answer) => answer.value,
        Err(error) => return error.into(),
    };
    if simplification.rule.is_none() {
        return Outcome::Message(simplification.none_found_sentence());
    }
    Outcome::Edits(vec![Choice {
        title: TITLE.into(),
        edits: simplification.edits,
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
