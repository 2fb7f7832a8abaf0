//! Models that are made in memory: changed copies, fitted models, and models from a graph.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use bnet_engine::logic::Sign;
use bnet_model::formats::exchange::Format;
use bnet_model::project::{Disk, Files, Memory, Project, ReadError};
use bnet_model::syntax::HEADER;
use bnet_model::text::names::is_legal;
use bnet_model::text::{Edit, Source, apply_edits, quoted};
use serde::{Deserialize, Serialize};

use crate::fitting::{Calibrated, FitOptions};
use crate::info::NamedEdge;
use crate::model::Import;
use crate::{Error, Model};

/// Whether a new rule may name nodes that the model lacks. Such a name is usually a typo.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NewNodes {
    Refused,
    Allowed,
}

/// A node with its rule, if it has one.
#[derive(Clone, Debug)]
pub struct NamedRule {
    pub node: String,
    pub rule: Option<String>,
}

/// A model and the files that it names, for opening it where those files are not.
#[derive(Debug, Serialize, Deserialize)]
pub struct Snapshot {
    model: SavedFile,
    linked: Vec<SavedFile>,
    format: String,
    losses: Vec<String>,
}

#[derive(Debug, Serialize, Deserialize)]
struct SavedFile {
    path: PathBuf,
    text: String,
    /// Such a file must still not be rewritten.
    is_lossy: bool,
}

impl Model {
    /// The nodes in the model's order, each with its rule as it is written.
    pub fn rules(&self) -> Vec<NamedRule> {
        let project = self.project();
        let mut rules = Vec::new();
        for node in self.network().nodes() {
            let mut rule = None;
            if let (Some(line), Some(body)) = (project.node(node).rule_line, project.body(node)) {
                rule = Some(body.span().of(project.source.line(line)).to_owned());
            }
            let node = self.network().name(node).to_owned();
            rules.push(NamedRule { node, rule });
        }
        rules
    }

    /// A copy in which one node has another rule.
    pub fn with_rule(&self, name: &str, rule: &str, new_nodes: NewNodes) -> Result<Self, Error> {
        ensure_one_line(rule)?;
        let project = self.project();
        if new_nodes == NewNodes::Allowed && self.network().find(name).is_none() {
            ensure_legal(name)?;
            return self.edited(&[project.append([format!("{name}, {rule}")])]);
        }
        let node = self.node(name, "with_rule")?;
        let changed = self.edited(&project.write_rules([(node, rule.to_owned())]))?;
        if new_nodes == NewNodes::Refused {
            for name in changed.network().names().iter() {
                self.node(name, "with_rule")?;
            }
        }
        Ok(changed)
    }

    /// A model for each network of a fit. `opened_from` is as for [`Self::template`].
    pub fn fitted(
        &self,
        options: &FitOptions,
        opened_from: &Path,
        calibrated: &Calibrated,
    ) -> Result<Vec<Self>, Error> {
        let template = self.template_in_place(options, opened_from)?;
        let mut models = Vec::new();
        for network in 0..calibrated.network_count() {
            models.push(self.with_text(template.text(calibrated, network))?);
        }
        Ok(models)
    }

    /// A model that declares these edges. A node with neither a rule nor an edge into it is an
    /// input.
    pub fn from_graph(nodes: &[NamedRule], edges: &[NamedEdge]) -> Result<Self, Error> {
        let mut text = format!("{HEADER}\n");
        let mut inputs = Vec::new();
        for NamedRule { node, rule } in nodes {
            ensure_legal(node)?;
            let rule = match rule {
                Some(rule) => rule,
                None if edges.iter().any(|edge| edge.target == *node) => continue,
                None => node,
            };
            ensure_one_line(rule)?;
            text += &format!("{node}, {rule}\n");
            if rule.trim() == node {
                inputs.push(node);
            }
        }
        for edge in edges {
            let (source, target) = (&edge.source, &edge.target);
            ensure_legal(source)?;
            ensure_legal(target)?;
            // Declaring the loop by which an input keeps its value would make it a regulated node.
            if source == target && inputs.contains(&target) {
                continue;
            }
            let sign = match edge.sign {
                1.. => Sign::Activates,
                0 => Sign::Unknown,
                ..0 => Sign::Inhibits,
            };
            text += &format!("#@ {source} {} {target}\n", sign.arrow());
        }
        Self::from_text(&text)
    }

    /// A copy with absolute paths, which finds its files after the working folder has changed. A
    /// model that names no file keeps the path that the user knows it by.
    pub fn anchored(self) -> Self {
        let project = self.project();
        if project.source.path.is_absolute() || project.written_paths().next().is_none() {
            return self;
        }
        let Ok(folder) = std::env::current_dir() else {
            return self;
        };
        let mut snapshot = self.snapshot();
        snapshot.model.path = folder.join(&snapshot.model.path);
        for file in &mut snapshot.linked {
            file.path = folder.join(&file.path);
        }
        Self::from_snapshot(snapshot)
    }

    pub fn snapshot(&self) -> Snapshot {
        let mut linked = Vec::new();
        for (source, _) in self.project().findings().skip(1) {
            linked.push(SavedFile::of(source));
        }
        Snapshot {
            model: SavedFile::of(&self.project().source),
            linked,
            format: self.format().name().to_owned(),
            losses: self.import_losses().to_vec(),
        }
    }

    /// Reads no file.
    pub fn from_snapshot(snapshot: Snapshot) -> Self {
        let linked = snapshot.linked.into_iter().map(SavedFile::into_source);
        let files = Memory(linked.collect());
        let project = Project::new(snapshot.model.into_source(), &files, None);
        let import = Import {
            format: Format::named(&snapshot.format).unwrap_or(Format::Bnet),
            losses: snapshot.losses,
        };
        Self::imported(project.into(), import)
    }

    pub(crate) fn edited(&self, edits: &[Edit]) -> Result<Self, Error> {
        self.with_text(apply_edits(&self.project().source.text, edits))
    }

    fn with_text(&self, text: String) -> Result<Self, Error> {
        let earlier = self.project();
        let source = Source::new(&earlier.source.path, text);
        let project = Project::new(source.into(), &AsOpened(earlier), Some(earlier));
        let model = Self::new(project.into());
        model.ensure_sound()?;
        Ok(model)
    }
}

impl SavedFile {
    fn of(source: &Source) -> Self {
        Self {
            path: source.path.clone(),
            text: source.text.clone(),
            is_lossy: source.is_lossy,
        }
    }

    fn into_source(self) -> Arc<Source> {
        let mut source = Source::new(self.path, self.text);
        source.is_lossy = self.is_lossy;
        source.into()
    }
}

/// The files that a model names, as they were when it was opened. Any other file is a table that
/// the user gave to a fit, since no edit in this module can name one.
struct AsOpened<'a>(&'a Project);

impl Files for AsOpened<'_> {
    fn read(&self, path: &Path) -> Result<Arc<Source>, ReadError> {
        let mut linked = self.0.findings().skip(1);
        match linked.find(|(source, _)| source.path == path) {
            Some((source, _)) => Ok(source.clone()),
            None => Disk.read(path),
        }
    }

    fn are_handed_in(&self) -> bool {
        true
    }
}

fn ensure_legal(name: &str) -> Result<(), Error> {
    if is_legal(name) {
        return Ok(());
    }
    Err(Error::usage(format!(
        "{} cannot name a node. A name is letters, digits and `_`, and starts with no digit.",
        quoted(name)
    )))
}

fn ensure_one_line(rule: &str) -> Result<(), Error> {
    if rule.contains(['\n', '\r']) {
        return Err(Error::usage("A rule must be on one line."));
    }
    Ok(())
}
