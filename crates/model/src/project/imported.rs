//! Another tool's model as a project of ours, with the way back to the user's own file.

use std::io;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::codes::UNREADABLE_FILE;
use super::files::read_linked;
use super::{Files, Project, ReadError};
use crate::formats::codes::IMPORT_LOSS;
use crate::formats::exchange::{ExchangeModel, ExchangeNode, FileErrors, Format};
use crate::text::{Diagnostic, Source, Span};

/// The codes of findings about how BoolNet text is written, which the user's file is not.
const ABOUT_BOOLNET_TEXT: [&str; 2] = ["operator-name", "unportable-bytes"];

#[derive(Debug)]
pub struct Imported {
    /// The text that findings point into: the user's file, or the model inside an archive.
    pub source: Arc<Source>,
    /// Our conversion. It has no errors.
    pub project: Arc<Project>,
    model: ExchangeModel,
}

impl Imported {
    /// Without `companion`, a format that has a second file looks for it beside the first.
    pub fn read(
        source: &Arc<Source>,
        format: Format,
        companion: Option<&Arc<Source>>,
        files: &dyn Files,
    ) -> Result<Self, Vec<FileErrors>> {
        let companion = match companion {
            Some(given) => Some(given.clone()),
            None => read_companion(source, format, files)?,
        };
        let model = format.read(source, companion.as_ref())?;
        let converted = Source::new(&source.path, model.to_bnet());
        let imported = Self {
            source: model.unpacked.as_ref().unwrap_or(source).clone(),
            project: Project::new(converted.into(), files, None).into(),
            model,
        };
        if imported.project.has_errors() {
            return Err(imported.errors());
        }
        Ok(imported)
    }

    fn errors(&self) -> Vec<FileErrors> {
        let mut files = Vec::new();
        for (source, diagnostics) in self.project.findings() {
            files.push(FileErrors {
                source: source.clone(),
                errors: diagnostics.to_vec(),
            });
        }
        files[0] = FileErrors {
            source: self.source.clone(),
            errors: self.moved(&self.project.diagnostics),
        };
        files
    }

    /// A sentence for each thing that our format could not carry.
    pub fn losses(&self) -> &[String] {
        &self.model.losses
    }

    /// What the reader found in the user's file.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.model.warnings
    }

    /// Our conversion gives every input the rule `A, A`, which would hide a misspelt name from the
    /// lints. Here blanks stand in place of those that the user did not write.
    pub fn project_to_lint(&self, files: &dyn Files) -> Arc<Project> {
        let project = &self.project;
        let mut text = project.source.text.clone();
        for node in self
            .model
            .nodes
            .iter()
            .filter(|node| node.is_only_mentioned)
        {
            if let Some(node) = project.network.find(&node.name)
                && let Some(line) = project.node(node).rule_line
            {
                let range = project.source.line_span(line).range();
                text.replace_range(range.clone(), &" ".repeat(range.len()));
            }
        }
        if text == project.source.text {
            return project.clone();
        }
        let source = Source::new(&project.source.path, text);
        Project::new(source.into(), files, Some(project)).into()
    }

    /// All findings about the user's file, given those about our conversion.
    pub fn findings(&self, about_conversion: &[Diagnostic]) -> Vec<Diagnostic> {
        let mut findings = Vec::new();
        for loss in self.losses() {
            findings.push(IMPORT_LOSS.at(Span::at(0), loss));
        }
        findings.extend_from_slice(self.warnings());
        findings.extend(self.moved(about_conversion));
        findings.sort_by_key(|finding| finding.span.start());
        findings
    }

    /// Moves each finding to the node that it is about. Fixes edit BoolNet text, so they go.
    fn moved(&self, diagnostics: &[Diagnostic]) -> Vec<Diagnostic> {
        let mut nodes = FxHashMap::default();
        for node in &self.model.nodes {
            nodes.insert(node.name.as_str(), node);
        }

        let mut moved = Vec::new();
        for diagnostic in diagnostics {
            if ABOUT_BOOLNET_TEXT.contains(&diagnostic.code.name) {
                continue;
            }
            let place = self.place_of(diagnostic.span, &nodes);
            let mut finding = diagnostic.code.at(place, &diagnostic.message);
            for mut related in diagnostic.related.iter().cloned() {
                if related.file.is_none() {
                    related.span = self.place_of(related.span, &nodes);
                }
                if related.span != place {
                    finding.related.push(related);
                }
            }
            moved.push(finding);
        }
        moved
    }

    /// The place in the user's file for one in our conversion.
    fn place_of(&self, span: Span, nodes: &FxHashMap<&str, &ExchangeNode>) -> Span {
        let subject = self.subject(span).and_then(|name| nodes.get(name));
        let place = subject.and_then(|node| node.span).unwrap_or_default();
        // A misspelt name is best shown itself, and its own place is its first mention.
        let lines = &self.source.lines;
        if let Some(named) = nodes.get(span.of(&self.project.source.text))
            && named.is_only_mentioned
            && let Some(mention) = named.span
            && lines.line_of(mention.start()) == lines.line_of(place.start())
        {
            return mention;
        }
        place
    }

    /// The node that a place in our conversion is about: the target of its rule, or else the last
    /// name on its line, which on an edge line is the target.
    fn subject(&self, span: Span) -> Option<&str> {
        let project = &self.project;
        let line = project.source.lines.line_of(span.start());
        if let Some(target) = project.target_on(line) {
            return Some(project.network.name(target));
        }
        let last_name = project.lines[line].mentions.last()?;
        Some(last_name.of(project.source.line(line)))
    }
}

/// A missing second file is no error, but one that cannot be read is.
fn read_companion(
    source: &Arc<Source>,
    format: Format,
    files: &dyn Files,
) -> Result<Option<Arc<Source>>, Vec<FileErrors>> {
    let Some(path) = format.companion(&source.path) else {
        return Ok(None);
    };
    // An upper-case name such as `MODEL.BND` goes with `MODEL.CFG`.
    let extension = path.extension().unwrap_or_default().to_ascii_uppercase();
    for path in [path.clone(), path.with_extension(extension)] {
        match read_linked(files, &source.path, &path) {
            Ok(companion) => return Ok(Some(companion)),
            Err(ReadError::Io(error)) if error.kind() == io::ErrorKind::NotFound => {}
            Err(error) => {
                let message = format!("Cannot read {}: {error}.", path.display());
                return Err(vec![FileErrors {
                    source: source.clone(),
                    errors: vec![UNREADABLE_FILE.at(Span::at(0), message)],
                }]);
            }
        }
    }
    Ok(None)
}

#[cfg(test)]
mod tests {
    use fastrand::Rng;

    use super::*;
    use crate::findings::lint;
    use crate::formats::loose_names;
    use crate::project::{Document, FileType, Memory};
    use crate::text::testing::lines_and_codes;

    /// What `check` says about a file of any format.
    fn findings(source: &Arc<Source>) -> Vec<Diagnostic> {
        let files = Memory(Vec::new());
        let file_type = FileType::of(source);
        let Some(format) = file_type.imported_format() else {
            let document = Document::new(source.clone(), file_type.kind(), &files, None);
            return lint(&document).remove(0).diagnostics;
        };
        match Imported::read(source, format, None, &files) {
            Ok(imported) => {
                let document = Document::Model(imported.project_to_lint(&files));
                imported.findings(&lint(&document)[0].diagnostics)
            }
            Err(mut files) => files.remove(0).errors,
        }
    }

    #[test]
    fn lints_stand_on_the_lines_of_the_user_s_file() {
        let text = "# Wound healing\nWound = True\n\n\
            Snail* = Wound or (Wound and Cadherin)\n\
            Cadherin* = not Snial\n";
        let source = Arc::new(Source::new("emt.txt", text));
        let found = findings(&source);
        let expected = [
            (1, "import-loss"),
            (4, "idle-regulator"),
            (5, "likely-typo"),
        ];
        assert_eq!(lines_and_codes(&source, &found), expected);
        assert_eq!(found[2].span.of(text), "Snial");
        assert!(found.iter().all(|finding| finding.fixes.is_empty()));
    }

    /// The text with a few pieces removed, added or replaced.
    fn damaged(rng: &mut Rng, text: &str) -> String {
        let pieces: Vec<char> = "01AiI,;\t\r\n \"#*=+-.:()<{$é\u{a0}".chars().collect();
        let mut characters: Vec<char> = text.chars().collect();
        for _ in 0..rng.usize(1..5) {
            let start = rng.usize(..=characters.len());
            let end = (start + rng.usize(..3).pow(3)).min(characters.len());
            characters.drain(start..end);
            if rng.bool() {
                characters.insert(start, pieces[rng.usize(..pieces.len())]);
            }
        }
        String::from_iter(characters)
    }

    #[test]
    fn damaged_files_of_any_format_get_findings_within_their_text() {
        let mut rng = Rng::with_seed(8);
        for text in [
            "from,to,sign,note\nA,B,1,\"x\ny\"\nB,and1,-1,\nand1,C,1,\n",
            "source\ttarget\tis_directed\tis_stimulation\tis_inhibition\nA\tB\t1\t1\t0\n",
            "node1 pp node2\nA\t1\tB\t0.5\nprotein kinase C\n",
            "TR::CellLine;TR:AI;DA:ALL;dv:a\n1;0;12,500;n/a\n1;1;0,5;1.000\n",
            "A = B = True\nC = (1, 1, 0.5)\n1: A* = Ca2+c and not (B or C) # why\n",
            "targets, factors\nPI(4,5)P2, A/B & !(NF-kB | Ca2+)\n",
            "<?xml version=\"1.0\"?><!-- é --><é:graphml/>",
        ] {
            for _ in 0..1500 {
                let text = damaged(&mut rng, text);
                for name in ["file.txt", "file.sif"] {
                    let source = Arc::new(Source::new(name, text.clone()));
                    let mut found = findings(&source);
                    found.extend(loose_names::rename(&source).err().unwrap_or_default());
                    for finding in found {
                        assert!(text.get(finding.span.range()).is_some(), "{text}");
                    }
                }
            }
        }
    }
}
