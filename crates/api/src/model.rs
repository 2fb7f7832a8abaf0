//! The model that questions are put to. Each family of questions adds its methods in its own
//! module.

use std::sync::Arc;

use bnet_engine::network::{Network, NodeId, Pins};
use bnet_model::formats::exchange::Format;
use bnet_model::project::Project;

use crate::caveat::Caveat;
use crate::error::Error;

/// A model with the files that it names. It never changes, and is cheap to clone.
#[derive(Clone, Debug)]
pub struct Model {
    project: Arc<Project>,
    import: Option<Arc<Import>>,
}

/// How a model in another tool's format became ours.
#[derive(Debug)]
pub(crate) struct Import {
    pub format: Format,
    /// A sentence for each thing that our format could not carry.
    pub losses: Vec<String>,
}

/// What most analyses start from.
#[derive(Clone)]
pub(crate) struct Setup {
    /// Those of the model's `pin` lines, with the question's own over them.
    pub pins: Pins,
    pub caveats: Vec<Caveat>,
}

impl Model {
    /// The project may have errors, as in an editor. Questions that they would falsify are refused.
    pub fn new(project: Arc<Project>) -> Self {
        Self {
            project,
            import: None,
        }
    }

    pub(crate) fn imported(project: Arc<Project>, import: Import) -> Self {
        Self {
            project,
            import: Some(import.into()),
        }
    }

    /// The format that the model was read from. Unless it is BoolNet, the project's text is our
    /// conversion, and its lines are not those of the user's file.
    pub fn format(&self) -> Format {
        self.import
            .as_ref()
            .map_or(Format::Bnet, |import| import.format)
    }

    pub(crate) fn import_losses(&self) -> &[String] {
        self.import.as_ref().map_or(&[], |import| &import.losses)
    }

    pub fn project(&self) -> &Arc<Project> {
        &self.project
    }

    pub fn network(&self) -> &Network {
        &self.project.network
    }

    /// Refuses a model that has errors, in itself or in a file that it names.
    pub fn ensure_sound(&self) -> Result<(), Error> {
        if self.project.has_errors() {
            return Err(Error::invalid(self.project.findings()));
        }
        Ok(())
    }

    /// `pin` holds lists such as `A=1,B=0,starved`.
    pub(crate) fn setup(&self, pin: &[String]) -> Result<Setup, Error> {
        self.ensure_sound()?;
        if self.network().is_empty() {
            let reason = "The model has no nodes. Write a rule such as `Ras, EGF & !ERK`.";
            return Err(Error::no_answer(reason));
        }
        self.setup_despite_errors(pin)
    }

    /// For a job that makes no claim about the dynamics of a model with errors.
    pub(crate) fn setup_despite_errors(&self, pin: &[String]) -> Result<Setup, Error> {
        let mut pins = self.project.pins.clone();
        pins.extend(self.values(pin, "--pin")?);
        let uncalibrated = self.project.uncalibrated();
        let mut caveats =
            self.uncalibrated_caveats(uncalibrated.filter(|node| !pins.contains_key(node)));
        for impossible in self.project.impossible_levels(&pins) {
            caveats.push(Caveat::Warning(impossible.message));
        }
        Ok(Setup { pins, caveats })
    }

    /// The caveat of a result that rests on these uncalibrated nodes, if there are any.
    pub(crate) fn uncalibrated_caveats(
        &self,
        nodes: impl IntoIterator<Item = NodeId>,
    ) -> Vec<Caveat> {
        let names = self.names_of(nodes);
        if names.is_empty() {
            return Vec::new();
        }
        vec![Caveat::Uncalibrated(names)]
    }
}
