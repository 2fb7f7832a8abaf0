//! A calibrated model as a file.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::inputs::Inputs;
use crate::cli::console::Console;
use crate::cli::outputs::make_folder;
use crate::cli::{Failure, Outcome, load};
use bnet_api::fitting::Plan;
use bnet_engine::network::NodeId;
use bnet_model::formats::exchange::Format;
use bnet_model::output::is_stream;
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
        if project.source.is_lossy {
            return Err(load::not_rewritable(&project.source));
        }
        let home = folder_of(&project.source.path)?;
        let folder = if is_stream(destination) {
            folder_of(Path::new(""))?
        } else {
            folder_of(destination)?
        };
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

    /// Writes the model with these rules, and says whether it did. A failure is told at the end.
    pub fn save(
        &self,
        path: &Path,
        rules: impl IntoIterator<Item = (NodeId, String)>,
        console: &mut Console,
    ) -> bool {
        let project = self.plan.project;
        let mut edits = project.write_rules(self.inputs.iter().cloned().chain(rules));
        edits.extend_from_slice(&self.edits);
        match load::encoded(&project.source, &apply_edits(&project.source.text, &edits)) {
            Ok(content) => console.save(path, content),
            Err(failure) => {
                console.fail_later(failure);
                false
            }
        }
    }
}

/// The folder of `--output-dir`, which gets a model for each network.
pub struct NetworkFolder<'a> {
    pub path: &'a Path,
    pub template: Template<'a>,
}

impl<'a> NetworkFolder<'a> {
    /// Checks the folder, and the results of an earlier fit in it, before the work starts.
    pub fn new(
        path: &'a Path,
        most_networks: usize,
        plan: &'a Plan,
        inputs: &Inputs,
        console: &mut Console,
    ) -> Outcome<Self> {
        make_folder(path)?;
        let template = Template::new(plan, inputs, &path.join("network-1.bnet"))?;
        let folder = Self { path, template };
        for earlier in folder.earlier_files() {
            if network_number(&earlier).is_none_or(|number| number > most_networks) {
                return Err(stale(&earlier));
            }
            console.plan_model_output(&earlier, &inputs.file, &plan.project.source)?;
        }
        Ok(folder)
    }

    /// The files for this many networks, unless they would mix with those of an earlier fit.
    pub fn files(&self, count: usize) -> Outcome<Vec<PathBuf>> {
        let digits = count.to_string().len();
        let mut files = Vec::new();
        for number in 1..=count {
            files.push(self.path.join(format!("network-{number:0digits$}.bnet")));
        }
        let replaced: HashSet<&PathBuf> = files.iter().collect();
        for earlier in self.earlier_files() {
            if !replaced.contains(&earlier) {
                return Err(stale(&earlier));
            }
        }
        Ok(files)
    }

    fn earlier_files(&self) -> Vec<PathBuf> {
        let mut files = Vec::new();
        for entry in std::fs::read_dir(self.path).into_iter().flatten().flatten() {
            if entry.file_name().to_string_lossy().starts_with("network-") {
                files.push(entry.path());
            }
        }
        files.sort();
        files
    }
}

fn network_number(file: &Path) -> Option<usize> {
    let name = file.file_name()?.to_str()?;
    let number = name.strip_prefix("network-")?.strip_suffix(".bnet")?;
    number.parse().ok()
}

fn stale(file: &Path) -> Failure {
    Failure::Usage(format!(
        "{} would pass for a result of this fit. Name an empty folder.",
        file.display()
    ))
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
