//! The manual is true: its commands run and print what it shows, and its references match the code.
//!
//! `UPDATE_DOCS=1 cargo test --test docs` rewrites the references.
#![cfg(unix)]

mod common;

use std::path::{Path, PathBuf};
use std::process::Command;

use bnet_model::catalogue;
use bnet_model::project::SETTINGS;
use common::{Folder, Run};

fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

fn pages() -> Vec<PathBuf> {
    let docs = std::fs::read_dir(root().join("docs"))
        .unwrap()
        .map(|entry| entry.unwrap().path());
    let top = ["README.md", "CONTRIBUTING.md", "CHANGELOG.md"].map(|name| root().join(name));
    docs.filter(|path| path.extension().is_some_and(|extension| extension == "md"))
        .chain(top)
        .collect()
}

/// A line `...` stands for any lines.
fn matches(shown: &[&str], printed: &[&str]) -> bool {
    match shown {
        [] => printed.is_empty(),
        ["...", rest @ ..] => (0..=printed.len()).any(|skipped| matches(rest, &printed[skipped..])),
        [line, rest @ ..] => {
            printed
                .first()
                .is_some_and(|first| first.trim_end() == line.trim_end())
                && matches(rest, &printed[1..])
        }
    }
}

/// The commands of one page run in order, in a folder that holds the examples.
#[test]
fn commands_print_what_the_pages_show() {
    let binaries = Path::new(env!("CARGO_BIN_EXE_bnet")).parent().unwrap();
    let search_path = format!("{}:{}", binaries.display(), std::env::var("PATH").unwrap());
    let (mut count, mut wrong) = (0, Vec::new());
    for page in pages() {
        let (text, folder) = (
            std::fs::read_to_string(&page).unwrap(),
            Folder::with("--- .keep\n"),
        );
        folder.run("init");
        let blocks = text
            .split("```console")
            .skip(1)
            .map(|block| block.split("\n```").next().unwrap());
        for step in blocks.flat_map(|block| block.split("\n$ ").skip(1)) {
            let lines: Vec<&str> = step.trim_end().lines().collect();
            let (command, shown) =
                lines.split_at(1 + lines.iter().take_while(|line| line.ends_with('\\')).count());
            let script = format!("exec 2>&1; {}", command.join("\n"));
            let run = Run::of(
                Command::new("sh")
                    .args(["-c", &script])
                    .current_dir(folder.path(""))
                    .env("PATH", &search_path),
            );
            let is_right = if shown.is_empty() {
                run.status == 0
            } else {
                matches(shown, &run.stdout.trim_end().lines().collect::<Vec<_>>())
            };
            wrong.extend(
                (!is_right)
                    .then(|| format!("{}: $ {}\n{}", page.display(), command[0], run.stdout)),
            );
            count += 1;
        }
    }
    assert!(count > 0 && wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn links_between_pages_lead_somewhere() {
    for page in pages() {
        let text = std::fs::read_to_string(&page).unwrap();
        let targets = text
            .split("](")
            .skip(1)
            .filter_map(|rest| rest.split([')', '#']).next());
        for target in targets.filter(|target| !target.contains("://")) {
            assert!(
                page.parent().unwrap().join(target).exists(),
                "{}: {target}",
                page.display()
            );
        }
    }
}

fn assert_generated(name: &str, expected: String) {
    let path = root().join("docs").join(name);
    if std::env::var_os("UPDATE_DOCS").is_some() {
        std::fs::write(&path, &expected).unwrap();
    }
    assert!(
        std::fs::read_to_string(path).unwrap() == expected,
        "docs/{name} is stale: run with UPDATE_DOCS=1"
    );
}

fn preface(title: &str, introduction: &str) -> String {
    format!("<!-- Made from the code by tests/docs.rs. -->\n\n# {title}\n\n{introduction}\n")
}

#[test]
fn the_lint_reference_is_current() {
    let introduction = "Every finding has a stable code. `bnet explain CODE` prints its section. `#@ allow CODE` silences anything but an \
        error: from that line through the next rule or, above the header, in the whole model and the files that it names.";
    let sections: String = catalogue::all()
        .map(|code| format!("\n{}", catalogue::page(code)))
        .collect();
    assert_generated(
        "lints.md",
        preface("Errors and lints", introduction) + &sections,
    );
}

#[test]
fn the_settings_reference_is_current() {
    let introduction = "`#@ set KEY=VALUE, ...` holds for the whole model, in the editor and on the command line. A flag of the same name \
        overrides it; [the commands](commands.md) give the defaults.\n\n| Setting | Meaning | Examples |\n| --- | --- | --- |";
    let rows = SETTINGS.iter().map(|setting| {
        format!(
            "| `{}` | {} | `{}` |\n",
            setting.name,
            setting.meaning,
            setting.examples.join("`, `")
        )
    });
    assert_generated(
        "settings.md",
        preface("Settings", introduction) + &rows.collect::<String>(),
    );
}

#[test]
fn the_command_reference_is_current() {
    fn sections(parent: &clap::Command) -> String {
        let section = |command: &clap::Command| {
            let help = command.clone().term_width(100).render_help().to_string();
            let help: Vec<&str> = help.lines().map(str::trim_end).collect();
            format!(
                "\n## {}\n\n```\n{}\n```\n{}",
                command.get_bin_name().unwrap(),
                help.join("\n"),
                sections(command)
            )
        };
        parent
            .get_subcommands()
            .filter(|command| command.get_name() != "help")
            .map(section)
            .collect()
    }
    let introduction = "With `--json` a command prints one JSON value, and nothing else, on standard output. `-o` replaces its file \
        atomically, and only on success.\n\n| Status | Meaning |\n| --- | --- |\n| 0 | Done. |\n\
        | 1 | The input has errors, a check fails, or no answer exists. |\n\
        | 2 | Wrong usage, or a file on the command line cannot be read or written. |\n| 3 | Out of time, with no usable answer. |";
    let mut definition = bnet::cli::definition();
    definition.build();
    assert_generated(
        "commands.md",
        preface("Commands", introduction) + &sections(&definition),
    );
}
