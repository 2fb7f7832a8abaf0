//! `bnet report`.

use std::io::Write;

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use serde_json::json;

use crate::cli::console::{Console, Timeout};
use crate::cli::{Failure, Outcome, load};
use crate::render::report::{self, Section};
use bnet_model::output::is_standard_output;
use bnet_model::project::{Disk, Files, Project};

const DEFAULT_TIMEOUT: Duration = Duration::from_secs(60);

/// Write one HTML page with the checks, the graph and the analyses (in 60 s unless --timeout says otherwise)
#[derive(clap::Args)]
pub struct Report {
    #[command(flatten)]
    model: load::Model,
    /// The page to write [default: the model's name with .html]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// The most fixed points to show, each with its driver set
    #[arg(long, value_name = "N", default_value_t = 20, value_parser = clap::value_parser!(u8).range(1..=250))]
    limit: u8,
    /// Updates after which probabilities and entropies are read [default: 10]
    #[arg(long, value_name = "T")]
    steps: Option<String>,
    /// The order in which nodes update, as for `bnet entropy` [default: synchronous]
    #[arg(long, value_name = "SCHEME")]
    update: Option<String>,
    /// The seed of every random choice [default: 0]
    #[arg(long, value_name = "N")]
    seed: Option<String>,
    #[command(flatten)]
    timeout: Timeout,
}

impl Report {
    pub fn run(self, console: &mut Console) -> Outcome {
        let is_named = self.output.is_some();
        let output = self
            .output
            .unwrap_or_else(|| self.model.file.with_extension("html"));
        if output == self.model.file
            || (load::is_stdin(&self.model.file) && output.as_os_str() == "-.html")
        {
            return Err(Failure::Usage("Name the page to write with -o.".into()));
        }
        let (loaded, pins) = self.model.load(console)?;
        console.plan_output(Some(&output))?;
        if !is_named
            && output.symlink_metadata().is_ok()
            && !Disk
                .read(&output)
                .is_ok_and(|page| report::is_report(&page.text))
        {
            return Err(Failure::Usage(format!(
                "{} is not a report by bnet, so it is not replaced. Name the page to write with -o.",
                output.display()
            )));
        }
        // A copy of its own, for the flags to override its settings.
        let mut own = Project::new(loaded.source.clone(), &Disk, Some(&loaded));
        for (name, value) in [
            ("steps", self.steps),
            ("update", self.update),
            ("seed", self.seed),
        ] {
            let set = value.and_then(|value| own.settings.set(name, &value, &own.network));
            set.transpose()
                .map_err(|error| Failure::Usage(format!("--{name}: {error}.")))?;
        }
        let timeout = self.timeout.timeout.unwrap_or(DEFAULT_TIMEOUT);
        let budget = console.budget(
            Timeout {
                timeout: Some(timeout),
            },
            "Reporting",
        );
        let report = report::Report {
            project: &Arc::new(own),
            pins: &pins,
            limit: self.limit.into(),
            timeout,
        };
        let sections = report.sections(&budget);
        let is_saved = console.save(&output, report.page(&sections));
        if is_saved && is_standard_output(&output) {
            return Ok(());
        }
        if console.wants_json {
            let entry = |section: &Section| json!({"title": section.title, "summary": section.summary, "flagged": section.is_flagged});
            let sections: Vec<_> = sections.iter().map(entry).collect();
            return console.json(json!({"output": output.to_string_lossy(), "sections": sections}));
        }
        console.table(
            ["section", "result"],
            sections
                .iter()
                .map(|section| [section.title, &section.summary]),
        )?;
        if is_saved {
            writeln!(console)?;
            console.say_saved(&output)?;
        }
        Ok(())
    }
}
