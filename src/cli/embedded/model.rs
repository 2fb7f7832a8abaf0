//! The models that embedded commands are asked about.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use bnet_api::pictures::network::{Colouring, NetworkQuestion, PictureFormat};
use bnet_api::report::notebook;
use bnet_api::variants::Snapshot;
use bnet_api::{Budget, Error, Model, defaults, files};
use bnet_model::formats::exchange::Format;
use bnet_model::text::{Source, quoted};
use serde::{Deserialize, Serialize};

#[derive(Clone)]
pub struct OpenModel {
    pub model: Model,
    /// What a command line would name. For a SIF, that is not the path of the model's text.
    pub path: PathBuf,
    /// The text of each table in memory that the model was fitted to. No `data` line can name these.
    pub fitted_tables: Vec<Arc<str>>,
}

#[derive(Serialize, Deserialize)]
struct SavedModel {
    path: PathBuf,
    snapshot: Snapshot,
    fitted_tables: Vec<String>,
}

impl OpenModel {
    pub fn new(model: Model) -> Self {
        let model = model.anchored();
        let path = model.project().source.path.clone();
        Self {
            model,
            path,
            fitted_tables: Vec::new(),
        }
    }

    /// Opens a file as an analysis does, or with `format` as `convert --from` does.
    pub fn read(path: &Path, format: Option<&str>, config: Option<&Path>) -> Result<Self, Error> {
        let source = files::read(path)?;
        let model = match config {
            Some(config) => Model::with_config(&source, &files::read(config)?)?,
            None => open(source, format)?,
        };
        let mut open = Self::new(model);
        // The model's text stands beside the file, and has its name unless that is a SIF.
        open.path
            .set_file_name(path.file_name().unwrap_or_default());
        Ok(open)
    }

    pub fn parse(text: &str, format: Option<&str>) -> Result<Self, Error> {
        let model = open(Source::new("<text>", text).into(), format)?;
        let mut priors = model.project().priors.iter();
        if priors.any(|prior| prior.source.text == text) {
            // A `network` line would name a file that does not exist, so the edges are written out.
            let edges = model.info()?.value.edges;
            return Ok(Self::new(Model::from_graph(&model.rules(), &edges)?));
        }
        Ok(Self::new(model))
    }

    /// A changed copy stands for the same file.
    pub fn replaced_by(&self, model: Model) -> Self {
        Self {
            model,
            ..self.clone()
        }
    }

    /// Everything that [`Self::from_json`] needs on another machine.
    pub fn to_json(&self) -> Result<String, Error> {
        let saved = SavedModel {
            path: self.path.clone(),
            snapshot: self.model.snapshot(),
            fitted_tables: self
                .fitted_tables
                .iter()
                .map(|text| text.to_string())
                .collect(),
        };
        serde_json::to_string(&saved).map_err(|error| Error::usage(error.to_string()))
    }

    pub fn from_json(json: &str) -> Result<Self, Error> {
        let saved: SavedModel = serde_json::from_str(json)
            .map_err(|error| Error::usage(format!("This is no saved model: {error}.")))?;
        Ok(Self {
            model: Model::from_snapshot(saved.snapshot),
            path: saved.path,
            fitted_tables: saved.fitted_tables.into_iter().map(Arc::from).collect(),
        })
    }

    /// The page of `info` for a notebook, with the network if it is small enough to read.
    pub fn html(&self, budget: &Budget) -> Result<String, Error> {
        let mut page = self.model.info()?.value.page();
        let mut picture = None;
        if self.model.network().len() <= defaults::READABLE_NODES {
            match self.draw(budget) {
                Ok(svg) => picture = Some(svg),
                Err(error) => page.paragraph(error.message()),
            }
        }
        Ok(notebook::view(&page, picture.as_deref()))
    }

    fn draw(&self, budget: &Budget) -> Result<String, Error> {
        let question = NetworkQuestion {
            colouring: Colouring::None,
            ..NetworkQuestion::default()
        };
        let network = self.model.draw_network(&question, budget)?.value;
        let svg = network.render(PictureFormat::Svg, budget)?;
        Ok(String::from_utf8_lossy(&svg).into_owned())
    }
}

fn open(source: Arc<Source>, format: Option<&str>) -> Result<Model, Error> {
    let Some(name) = format else {
        return Model::from_source(source);
    };
    let mut readable = Vec::new();
    for (known_name, format) in Format::NAMES {
        if format != Format::Bnet && !format.is_readable() {
            continue;
        }
        if known_name.eq_ignore_ascii_case(name) {
            return Model::for_conversion(source, Some(format));
        }
        readable.push(known_name);
    }
    let (name, readable) = (quoted(name), readable.join(", "));
    Err(Error::usage(format!(
        "{name} is no format that bnet reads. These are: {readable}."
    )))
}
