//! Runs the binary in a folder of its own. Each test file uses some of these helpers.
#![allow(dead_code)]

use std::path::{Path, PathBuf};
use std::process::Command;

pub struct Folder(tempfile::TempDir);

pub struct Run {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Folder {
    /// `model.bnet`, and a further file after each line `--- NAME`.
    pub fn with(example: &str) -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        for source in bnet_model::project::Memory::from_example(example).0 {
            folder.write(&source.path, &source.text);
        }
        folder
    }

    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: impl AsRef<Path>, content: impl AsRef<[u8]>) {
        let path = self.path(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, content).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    /// The binary with these arguments, split at blanks. `$EXAMPLES` stands for the project's examples.
    pub fn command(&self, arguments: &str) -> Command {
        let examples = concat!(env!("CARGO_MANIFEST_DIR"), "/examples");
        let mut command = Command::new(env!("CARGO_BIN_EXE_bnet"));
        command.args(
            arguments
                .split_whitespace()
                .map(|word| word.replace("$EXAMPLES", examples)),
        );
        command.current_dir(self.0.path());
        command
    }

    pub fn run(&self, arguments: &str) -> Run {
        Run::of(&mut self.command(arguments))
    }

    /// The answer of a command that must succeed.
    pub fn json(&self, arguments: &str) -> serde_json::Value {
        let run = self.run(&format!("{arguments} --json"));
        assert_eq!(run.status, 0, "{arguments}: {}", run.stderr);
        run.json()
    }
}

impl Run {
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let text = |bytes: Vec<u8>| String::from_utf8(bytes).unwrap();
        Self {
            status: output.status.code().unwrap(),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }

    pub fn json(&self) -> serde_json::Value {
        serde_json::from_str(&self.stdout)
            .unwrap_or_else(|error| panic!("{error}: {}", self.stdout))
    }
}
