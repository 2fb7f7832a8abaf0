//! `bnet init`.

use std::io::Write;
use std::path::PathBuf;

use super::Outcome;
use super::console::Console;
use super::outputs::write_new_files;

macro_rules! examples {
    ($($name:literal),*) => { [$(($name, include_str!(concat!("../../examples/", $name)))),*] };
}

const EXAMPLES: [(&str, &str); 5] = examples!(
    "drosophila.bnet",
    "yeast.bnet",
    "pathway/pathway.bnet",
    "pathway/pathway.sif",
    "pathway/timecourse.csv"
);

/// Write the example models into a folder
#[derive(clap::Args)]
pub struct Init {
    /// Made if it is missing; no file in it is replaced
    #[arg(default_value = "examples")]
    folder: PathBuf,
}

impl Init {
    pub fn run(self, console: &mut Console) -> Outcome {
        let written = write_new_files(&self.folder, &EXAMPLES)?;
        if console.wants_json {
            return console.json(serde_json::json!({"files": written}));
        }
        Ok(writeln!(
            console,
            "Wrote {}.\nNext: bnet check {}",
            written.join(", "),
            self.folder.display()
        )?)
    }
}
