//! The names of conditions, starts and scores. Unlike a node's, such a name means nothing outside
//! its model.

use bnet_model::project::{Document, Project};
use bnet_model::syntax::{Kind, Label, LabelKind, tokens};
use bnet_model::text::{Edit, Span, quoted};

use super::rename::FileEdits;

/// The name of a condition, a start or a score at a cursor.
pub struct LabelAtCursor<'a> {
    project: &'a Project,
    kind: LabelKind,
    pub name: &'a str,
    pub span: Span,
}

/// The label that a cursor is in or next to.
pub fn label_at(document: &Document, offset: usize) -> Option<LabelAtCursor<'_>> {
    let project = document.project()?;
    let mut labels = project.labels_on_line(project.source.lines.line_of(offset));
    let label = labels.find(|label| label.span.touches(Span::at(offset)))?;
    Some(LabelAtCursor {
        project,
        kind: label.kind,
        name: label.span.of(&project.source.text),
        span: label.span,
    })
}

impl LabelAtCursor<'_> {
    /// Every place that defines or uses the name, in file order.
    pub fn occurrences(&self) -> Vec<Label> {
        self.labels_called(self.name)
    }

    pub fn definition(&self) -> Option<Span> {
        let mut labels = self.occurrences().into_iter();
        Some(labels.find(|label| label.is_definition)?.span)
    }

    /// The line that defines the name, in Markdown.
    pub fn hover(&self) -> Option<String> {
        let source = &self.project.source;
        let line = source.lines.line_of(self.definition()?.start());
        let code = self.project.code_span(line).of(&source.text);
        // The line starts with `#@`, so nothing in it can close the block.
        Some(format!("```bnet\n{code}\n```"))
    }

    /// The error is the reason for refusing.
    pub fn rename(&self, new: &str) -> Result<FileEdits, String> {
        let is_one_word = tokens(new)
            .next()
            .is_some_and(|token| token.kind == Kind::Word && token.span.of(new) == new);
        if !is_one_word {
            let noun = self.kind.noun();
            return Err(format!(
                "{} cannot name a {noun}. Use one word.",
                quoted(new)
            ));
        }
        if new != self.name && !self.labels_called(new).is_empty() {
            return Err(format!("`{new}` is already taken."));
        }
        let source = self.project.source.clone();
        if source.is_lossy {
            return Err("The model is not valid UTF-8. Save it as UTF-8 first.".to_owned());
        }
        let mut edits = Vec::new();
        for label in self.occurrences() {
            edits.push(Edit::replace(label.span, new));
        }
        Ok(FileEdits { source, edits })
    }

    fn labels_called(&self, name: &str) -> Vec<Label> {
        let text = &self.project.source.text;
        let labels = self.project.labels();
        labels
            .filter(|label| label.kind == self.kind && label.span.of(text) == name)
            .collect()
    }
}

#[cfg(test)]
mod tests {
    use bnet_model::text::apply_edits;

    use super::label_at;
    use crate::ide::testing::with_cursor;

    fn renamed(example: &str, new: &str) -> Result<String, String> {
        let (document, offset) = with_cursor(example);
        let file = label_at(&document, offset).unwrap().rename(new)?;
        Ok(apply_edits(&file.source.text, &file.edits))
    }

    #[test]
    fn a_condition_a_start_and_a_node_of_one_name_are_renamed_apart() {
        let lines = "A, A\n#@ condition A: A=1\n#@ initial A: A=0\n";
        assert_eq!(
            renamed(&format!("{lines}#@ expect no A from A when A$0\n"), "5-FU").unwrap(),
            "A, A\n#@ condition 5-FU: A=1\n#@ initial A: A=0\n#@ expect no A from A when 5-FU\n"
        );
        assert_eq!(
            renamed(&format!("{lines}#@ expect no A from $0A when A\n"), "rest").unwrap(),
            "A, A\n#@ condition A: A=1\n#@ initial rest: A=0\n#@ expect no A from rest when A\n"
        );
    }

    #[test]
    fn a_score_is_renamed_apart_from_its_nodes() {
        assert_eq!(
            renamed("A, B\n#@ score A$0: A-B\n", "net").unwrap(),
            "A, B\n#@ score net: A-B\n"
        );
    }

    #[test]
    fn a_name_that_is_taken_or_no_word_is_refused() {
        for new in ["y", "", "a b", "a=1", "a#"] {
            let example = "A, A\n#@ condition x$0: A=1\n#@ condition y: A=0\n";
            assert!(renamed(example, new).is_err(), "{new}");
        }
    }
}
