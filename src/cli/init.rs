//! `bnet init`.

use std::io::Write;
use std::path::PathBuf;

use super::console::{Console, write_file};
use super::{Failure, Outcome};

macro_rules! examples {
    ($($name:literal),*) => { [$(($name, include_str!(concat!("../../examples/", $name)))),*] };
}

const EXAMPLES: [(&str, &str); 5] =
    examples!("drosophila.bnet", "yeast.bnet", "pathway/pathway.bnet", "pathway/pathway.sif", "pathway/timecourse.csv");

/// Write the example models into a folder
#[derive(clap::Args)]
pub struct Init {
    /// Made if it is missing; no file in it is replaced
    #[arg(default_value = "examples")]
    folder: PathBuf,
}

impl Init {
    pub fn run(self, console: &mut Console) -> Outcome {
        let files = EXAMPLES.map(|(name, text)| (self.folder.join(name), text));
        if let Some((taken, _)) = files.iter().find(|(path, _)| path.symlink_metadata().is_ok()) {
            return Err(Failure::Usage(format!(
                "{} exists already, so nothing was written. Name another folder.",
                taken.display()
            )));
        }
        for (path, text) in &files {
            let folder = path.parent().expect("a file in a folder");
            std::fs::create_dir_all(folder)
                .map_err(|error| Failure::Usage(format!("Cannot make {}: {error}.", folder.display())))?;
            write_file(path, text)?;
        }
        let written = files.map(|(path, _)| path.display().to_string());
        if console.wants_json {
            return console.json(serde_json::json!({"files": written}));
        }
        Ok(writeln!(console, "Wrote {}.\nNext: bnet check {}", written.join(", "), self.folder.display())?)
    }
}
