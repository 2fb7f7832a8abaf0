//! `bnet init`.

use std::io::Write;
use std::path::PathBuf;

use serde::Serialize;

use super::console::Console;
use super::failure::CommandResult;
use super::outputs::write_new_files;

/// Pairs the name of each example with its text.
macro_rules! examples {
    ($($name:literal),*) => { [$(($name, include_str!(concat!("../../examples/", $name)))),*] };
}

const EXAMPLES: [(&str, &str); 7] = examples!(
    "damage.bnet",
    "drosophila.bnet",
    "drugs.bnet",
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

#[derive(Serialize)]
struct Written {
    files: Vec<String>,
}

impl Init {
    pub fn run(self, console: &mut Console) -> CommandResult {
        let files = write_new_files(&self.folder, &EXAMPLES)?;
        if console.wants_json {
            return console.json(Written { files });
        }
        writeln!(console, "Wrote {}.", files.join(", "))?;
        writeln!(console, "Next: bnet check {}", self.folder.display())?;
        Ok(())
    }
}
