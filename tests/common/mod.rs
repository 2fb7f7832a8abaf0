//! Runs the binary in a folder of its own. Each test file uses some of these helpers.
#![allow(dead_code)]

use std::path::{Path, PathBuf};
use std::process::Command;

/// Two uncalibrated nodes, both of which the data show to follow `S`.
pub const TO_FIT: &str = "targets, factors\nS, S\n#@ S -> X\n#@ S -> Y\n#@ data \"data.txt\"\n\
    --- data.txt\nTR:S,DA:ALL,DV:X,DV:Y\n0,0,0,0\n0,9,0,0\n1,0,0,0\n1,9,1,1\n";

/// A random network, uncalibrated but for so many rules, with coin flips for data. Its best fit
/// takes very long to prove.
pub fn noisy_problem(written_rules: usize) -> String {
    const NODES: usize = 30;
    let mut random = fastrand::Rng::with_seed(7);
    let mut model = "targets, factors\n#@ data \"noise.csv\"\n".to_owned();
    let mut table = "TR:S0,TR:S1,TR:S2,TR:S3,DA:ALL".to_owned();
    for node in 0..NODES {
        let [first, second, third] = std::array::from_fn(|_| random.usize(..NODES));
        let stimulus = node % 4;
        if node < written_rules {
            model += &format!("N{node}, N{first} & !N{second} | N{third} & S{stimulus}\n");
        }
        for source in [first, second, third] {
            model += &format!("#@ N{source} -? N{node}\n");
        }
        model += &format!("#@ S{stimulus} -> N{node}\n");
        table += &format!(",DV:N{node}");
    }
    for condition in 0..16 {
        for time in 0..8 {
            table += "\n";
            for stimulus in 0..4 {
                table += &format!("{},", (condition >> stimulus) & 1);
            }
            table += &time.to_string();
            for _ in 0..NODES {
                table += &format!(",{}", random.u8(..2));
            }
        }
    }
    format!("{model}--- noise.csv\n{table}\n")
}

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

    /// The binary with these arguments, split at blanks. `$EXAMPLES` stands for the project's
    /// examples.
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

    /// Runs a shell script, in which `$BNET` is the binary.
    pub fn shell(&self, script: &str) -> Run {
        let script = script.replace("$BNET", concat!("'", env!("CARGO_BIN_EXE_bnet"), "'"));
        Run::of(
            Command::new("sh")
                .args(["-c", &script])
                .current_dir(self.0.path()),
        )
    }

    /// Writes a shell script that can be run.
    pub fn write_program(&self, name: &str, script: &str) {
        // A file that this process wrote could still be open in a child of another test.
        self.shell(&format!(
            "cat > {name} <<'END'\n#!/bin/sh\n{script}\nEND\nchmod +x {name}"
        ));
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
