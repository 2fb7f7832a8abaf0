//! Renaming a node everywhere, or refusing with the reason.

use std::sync::Arc;

use super::{Scope, occurrences};
use bnet_model::formats::midas::Midas;
use bnet_model::formats::sif::Sif;
use bnet_model::project::Document;
use bnet_model::text::{Edit, Source, apply_edits, names, quoted};

pub type FileEdits = (Arc<Source>, Vec<Edit>);

impl Scope {
    /// The edits for each file that names the node.
    pub fn rename(&self, old: &str, new: &str) -> Result<Vec<FileEdits>, String> {
        if !names::is_legal(new) {
            return Err(format!(
                "{} cannot be a name. Try {}.",
                quoted(new),
                quoted(&names::legalised(new))
            ));
        }
        let mut networks = self
            .0
            .iter()
            .filter(|document| !matches!(document, Document::Midas(..)));
        if new != old && networks.any(|document| occurrences(document).any(|(name, _)| name == new))
        {
            return Err(format!("`{new}` is already taken."));
        }
        let mut changes = Vec::new();
        for document in &self.0 {
            let source = document.source();
            let spans = occurrences(document).filter(|&(name, _)| name == old);
            let edits: Vec<Edit> = spans.map(|(_, span)| Edit::replace(span, new)).collect();
            let file = source.path.file_name().unwrap_or_default().display();
            if source.is_lossy && !edits.is_empty() {
                return Err(format!(
                    "{file} is not valid UTF-8, so rewriting it would lose text. Save it as UTF-8 first."
                ));
            }
            if !self.reads_alike(document, &edits, old, new) {
                return Err(format!(
                    "`{new}` would change the meaning of {file}, where it is taken or has a special role."
                ));
            }
            changes.extend((!edits.is_empty()).then(|| (source.clone(), edits)));
        }
        Ok(changes)
    }

    /// Reads a SIF or table again after the edits: `and1` would become a gate, and `Ki` would capture `TR:Ki`.
    fn reads_alike(&self, document: &Document, edits: &[Edit], old: &str, new: &str) -> bool {
        let edited = Arc::new(Source::new("", apply_edits(&document.source().text, edits)));
        let is_node = |name: &str| {
            name == new
                || (name != old
                    && self
                        .0
                        .iter()
                        .filter_map(Document::project)
                        .any(|model| model.network.find(name).is_some()))
        };
        let (after, findings) = match document {
            Document::Model(_) => return true,
            Document::Sif(_, before) => {
                let after = Sif::parse(&edited);
                let findings = after.diagnostics.len() <= before.diagnostics.len();
                (Document::Sif(edited, after.into()), findings)
            }
            Document::Midas(_, before) => {
                let after = Midas::parse(&edited, &is_node);
                let roles = |midas: &Midas| {
                    midas
                        .treatments
                        .iter()
                        .map(|treatment| treatment.is_inhibitor)
                        .collect::<Vec<_>>()
                };
                let merges = old != new
                    && !edits.is_empty()
                    && before.columns().any(|column| column.name == new);
                let findings = !merges && roles(&after) == roles(before);
                (Document::Midas(edited, after.into()), findings)
            }
        };
        let expected = occurrences(document).map(|(name, _)| if name == old { new } else { name });
        findings && occurrences(&after).map(|(name, _)| name).eq(expected)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ide::testing::document;

    const EXAMPLE: &str = "X, IL_2 # IL_2\n#@ pin IL_2=1\n#@ network \"n.sif\"\n#@ data \"d.csv\"\n\
        --- n.sif\nIL-2 1 JAK\n--- d.csv\nTR:IL-2i,TR:JAKi,DA:IL-2,DV:IL-2\n1,0,5,1\n";

    fn renamed(old: &str, new: &str) -> Result<Vec<String>, String> {
        let changes = Scope::around(&document(EXAMPLE), &[]).rename(old, new)?;
        Ok(changes
            .iter()
            .map(|(source, edits)| {
                apply_edits(&source.text, edits)
                    .lines()
                    .next()
                    .unwrap()
                    .to_owned()
            })
            .collect())
    }

    #[test]
    fn all_three_kinds_of_file_follow() {
        assert_eq!(
            renamed("IL_2", "Cyt").unwrap(),
            [
                "X, Cyt # IL_2",
                "Cyt 1 JAK",
                "TR:Cyti,TR:JAKi,DA:Cyt,DV:Cyt"
            ]
        );
    }

    #[test]
    fn illegal_taken_and_treacherous_names_are_refused() {
        for (old, new, reason) in [
            ("X", "2x", "cannot be a name"),
            ("X", "maj", "cannot be a name"),
            ("X", "JAK", "taken"),
            ("JAK", "and1", "n.sif"),
            ("X", "JAKi", "d.csv"),
        ] {
            assert!(renamed(old, new).unwrap_err().contains(reason), "{new}");
        }
    }
}
