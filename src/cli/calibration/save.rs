//! A calibrated model as a file.

use std::path::{Path, PathBuf};

use super::inputs::Inputs;
use crate::cli::console::write_file;
use crate::cli::{Failure, Outcome, load};
use bnet_api::fitting::Plan;
use bnet_engine::network::NodeId;
use bnet_model::formats::exchange::Format;
use bnet_model::project::FileKind;
use bnet_model::text::{Edit, apply_edits};

/// What a model needs, besides its rules, to stand in another folder and be fitted there in the same way.
pub struct Template<'a> {
    plan: &'a Plan<'a>,
    edits: Vec<Edit>,
    /// The inputs of a SIF, which other tools want to see a rule for.
    inputs: Vec<(NodeId, String)>,
}

impl<'a> Template<'a> {
    /// The data and settings given as flags become lines of the model, from which `predict` recovers the starts.
    pub fn new(plan: &'a Plan, inputs: &Inputs, destination: &Path) -> Outcome<Self> {
        let project = plan.project;
        if FileKind::of(destination) != FileKind::Model
            || Format::of(destination).is_some_and(|format| format != Format::Bnet)
        {
            return Err(Failure::Usage(format!(
                "The output is a .bnet model, so it cannot be called {}. `bnet convert` writes other formats.",
                destination.display()
            )));
        }
        let (home, folder) = (folder_of(&project.source.path)?, folder_of(destination)?);
        let mut edits = Vec::new();
        for span in project
            .written_paths()
            .filter(|span| home != folder && Path::new(span.of(&project.source.text)).is_relative())
        {
            edits.push(Edit::replace(
                span,
                path_from(&folder, &project.resolve(span))?,
            ));
        }
        let mut lines = Vec::new();
        for table in plan.data.tables[project.data.len()..]
            .iter()
            .filter(|table| table.source.path.is_file())
        {
            lines.push(format!(
                "#@ data \"{}\"",
                path_from(&folder, &table.source.path)?
            ));
        }
        for edit in inputs
            .flags()
            .map(|(name, value)| project.write_setting(name, value))
        {
            if edit.span.range().is_empty() {
                lines.push(edit.text.trim().to_owned())
            } else {
                edits.push(edit)
            }
        }
        edits.extend((!lines.is_empty()).then(|| project.append(lines)));
        let is_sif = FileKind::of(&inputs.file) == FileKind::Sif;
        let roots = project
            .network
            .nodes()
            .filter(|&node| is_sif && project.is_input(node));
        Ok(Self {
            plan,
            edits,
            inputs: roots
                .map(|node| (node, project.network.name(node).to_owned()))
                .collect(),
        })
    }

    pub fn write(&self, path: &Path, rules: impl IntoIterator<Item = (NodeId, String)>) -> Outcome {
        let project = self.plan.project;
        let mut edits = project.write_rules(self.inputs.iter().cloned().chain(rules));
        edits.extend_from_slice(&self.edits);
        write_file(
            path,
            load::encoded(&project.source, &apply_edits(&project.source.text, &edits))?,
        )
    }
}

fn folder_of(file: &Path) -> Outcome<PathBuf> {
    let folder = file
        .parent()
        .filter(|folder| *folder != Path::new(""))
        .unwrap_or(Path::new("."));
    folder.canonicalize().map_err(|error| {
        Failure::Usage(format!(
            "Cannot use the folder of {}: {error}.",
            file.display()
        ))
    })
}

fn path_from(folder: &Path, file: &Path) -> Outcome<String> {
    bnet_model::project::path_from(folder, file)
        .ok_or_else(|| Failure::Usage(format!("A model cannot name the file {}.", file.display())))
}
