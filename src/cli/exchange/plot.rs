//! The `--plot` flag that several commands share.

use std::path::PathBuf;

use crate::cli::Outcome;
use crate::cli::console::write_file;

#[derive(clap::Args, Clone, Default)]
pub struct Plot {
    /// Also draw the answer into this file
    #[arg(long, value_name = "FILE.svg", value_parser = svg_path, display_order = 700)]
    pub plot: Option<PathBuf>,
}

pub fn svg_path(text: &str) -> Result<PathBuf, &'static str> {
    let is_svg = |path: &PathBuf| {
        path.extension()
            .is_some_and(|end| end.eq_ignore_ascii_case("svg"))
    };
    Some(text.into())
        .filter(is_svg)
        .ok_or("plots are SVG, so the name must end in .svg")
}

impl Plot {
    /// Draws only if the flag was given.
    pub fn save(&self, draw: impl FnOnce() -> String) -> Outcome {
        self.plot
            .as_ref()
            .map_or(Ok(()), |path| write_file(path, draw()))
    }
}
