//! GINsim's models: Naldi and others, Front. Physiol. 9, 646 (2018).
//!
//! A `.ginml` file is XML with *components*, each with levels from 0 up, and edges with thresholds.
//! A `.zginml` file is a zip archive of that graph, its named states and its mutants.

mod archive;
mod components;
mod document;
mod edges;
mod experiments;
mod graph;
mod target;

use std::sync::Arc;

use super::FileErrors;
use super::model::ExchangeModel;
use crate::text::Source;
use archive::Archive;

pub fn read(source: &Arc<Source>) -> Result<ExchangeModel, Vec<FileErrors>> {
    let Some(bytes) = &source.archive else {
        return graph::read(source, None).map_err(|errors| FileErrors::only_in(source, errors));
    };
    let archive = Archive::unpack(&source.path, bytes).map_err(|error| {
        // The archive's own bytes are no text to quote.
        FileErrors::only_in(&Source::new(&source.path, "").into(), vec![error])
    })?;
    let mut model = graph::read(&archive.graph, Some(&archive))
        .map_err(|errors| FileErrors::only_in(&archive.graph, errors))?;
    model.unpacked = Some(archive.graph);
    Ok(model)
}
