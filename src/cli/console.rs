//! Standard output and error: answers, notes, progress and the exit status.

use std::fmt::Display;
use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::Path;
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};
use serde::Serialize;
use serde_json::json;

use super::{Failure, Outcome, reports};
use bnet_engine::budget::Budget;
use bnet_engine::network::{Network, NodeId};
use bnet_model::project::write_atomically;

/// Writing to it writes to standard output, through a buffer.
pub struct Console {
    pub wants_json: bool,
    /// Nodes that the analyses took as inputs for want of a rule. Every JSON answer lists them.
    pub uncalibrated: Vec<String>,
    stdout: BufWriter<io::Stdout>,
    spinner: Option<ProgressBar>,
    started: Instant,
}

#[derive(clap::Args, Clone, Copy, Default)]
pub struct Timeout {
    /// Give up after this long, with the best answer so far if there is one
    #[arg(long, value_name = "SECONDS", value_parser = seconds, display_order = 800)]
    pub timeout: Option<Duration>,
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    text.parse()
        .ok()
        .and_then(|seconds| Duration::try_from_secs_f64(seconds).ok())
        .ok_or("expected a number of seconds")
}

/// Quick commands show no spinner.
const SPINNER_DELAY: Duration = Duration::from_millis(400);

impl Console {
    pub fn new(wants_json: bool) -> Self {
        let stdout = BufWriter::with_capacity(1 << 16, io::stdout());
        Self {
            wants_json,
            uncalibrated: Vec::new(),
            stdout,
            spinner: None,
            started: Instant::now(),
        }
    }

    /// A budget that counts from the start of the process. On a terminal its reports show beside a spinner.
    pub fn budget(&mut self, Timeout { timeout }: Timeout, activity: &'static str) -> Budget {
        let budget = Budget::unlimited().within(
            timeout
                .unwrap_or(Duration::MAX)
                .saturating_sub(self.started.elapsed()),
        );
        if !io::stderr().is_terminal() {
            return budget;
        }
        self.clear_spinner();
        let style = ProgressStyle::with_template("{spinner} {prefix} ({elapsed}) {wide_msg}")
            .expect("a valid template");
        let spinner = ProgressBar::hidden()
            .with_style(style)
            .with_prefix(activity);
        let delayed = self.spinner.insert(spinner.clone()).clone();
        std::thread::spawn(move || {
            std::thread::sleep(SPINNER_DELAY);
            if !delayed.is_finished() {
                delayed.set_draw_target(ProgressDrawTarget::stderr());
                delayed.enable_steady_tick(Duration::from_millis(100));
            }
        });
        budget.with_listener(move |message| spinner.set_message(message.to_owned()))
    }

    fn clear_spinner(&mut self) {
        if let Some(spinner) = self.spinner.take() {
            spinner.finish_and_clear();
        }
    }

    /// A remark on standard error, which never mixes with the answer.
    pub fn note(&mut self, message: impl Display) {
        // A failure to write here will show again when the answer is flushed, and a failed remark has no audience.
        let _ = self.stdout.flush();
        let write = || _ = writeln!(io::stderr(), "{message}");
        match &self.spinner {
            Some(spinner) => spinner.suspend(write),
            None => write(),
        }
    }

    /// Prints the command's one JSON value, which must be an object.
    pub fn json(&mut self, answer: impl Serialize) -> Outcome {
        #[derive(Serialize)]
        struct Whole<T> {
            #[serde(flatten)]
            answer: T,
            #[serde(skip_serializing_if = "Vec::is_empty")]
            uncalibrated: Vec<String>,
        }
        self.clear_spinner();
        let whole = Whole {
            answer,
            uncalibrated: std::mem::take(&mut self.uncalibrated),
        };
        serde_json::to_writer(&mut self.stdout, &whole).map_err(io::Error::from)?;
        Ok(writeln!(self)?)
    }

    /// Aligned columns without borders.
    pub fn table<H: Into<comfy_table::Row>, R: Into<comfy_table::Row>>(
        &mut self,
        header: H,
        rows: impl IntoIterator<Item = R>,
    ) -> Outcome {
        let mut table = comfy_table::Table::new();
        table
            .load_style(comfy_table::presets::NOTHING)
            .set_header(header)
            .add_rows(rows);
        table
            .column_iter_mut()
            .for_each(|column| _ = column.set_padding((0, 2)));
        Ok(writeln!(self, "{}", table.trim_fmt())?)
    }

    /// Ends the output, and returns the exit status.
    pub fn finish(mut self, outcome: Outcome) -> u8 {
        self.clear_spinner();
        let flushed = self.stdout.flush().map_err(Failure::from);
        let (status, message, findings) = match outcome.and(flushed) {
            Ok(()) => return 0,
            Err(Failure::Reported) => return 1,
            Err(Failure::ReportedOutOfTime) => return 3,
            Err(Failure::Output(error)) if error.kind() == io::ErrorKind::BrokenPipe => return 0,
            Err(Failure::Output(error)) => {
                (2, format!("Cannot write the output: {error}."), Vec::new())
            }
            Err(Failure::Invalid(findings)) => (1, "The input has errors.".to_owned(), findings),
            Err(Failure::NoAnswer(reason)) => (1, reason, Vec::new()),
            Err(Failure::Usage(reason)) => (2, reason, Vec::new()),
            Err(Failure::OutOfTime) => (
                3,
                "Out of time: the answer is unknown.".to_owned(),
                Vec::new(),
            ),
        };
        // The status still tells what happened if these cannot be written.
        let _ = reports::full(
            &mut io::stderr().lock(),
            &findings,
            io::stderr().is_terminal(),
        );
        self.note(format_args!("error: {message}"));
        if self.wants_json {
            let _ = self.json(json!({"error": message, "diagnostics": reports::json(&findings)}));
            let _ = self.stdout.flush();
        }
        status
    }
}

impl Write for Console {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.spinner.is_some() && io::stdout().is_terminal() {
            self.clear_spinner();
        }
        self.stdout.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.stdout.flush()
    }
}

/// Replaces the file that `-o` names, atomically.
pub fn write_file(path: &Path, content: impl AsRef<[u8]>) -> Outcome {
    write_atomically(path, content.as_ref())
        .map_err(|error| Failure::Usage(format!("Cannot write {}: {error}.", path.display())))
}

/// Writes files into a folder, unless any of them is there already. Returns their paths.
pub fn write_new_files(folder: &Path, files: &[(&str, impl AsRef<[u8]>)]) -> Outcome<Vec<String>> {
    let paths: Vec<_> = files.iter().map(|(name, _)| folder.join(name)).collect();
    if let Some(taken) = paths.iter().find(|path| path.symlink_metadata().is_ok()) {
        return Err(Failure::Usage(format!(
            "{} exists already, so nothing was written. Name another folder.",
            taken.display()
        )));
    }
    for (path, (_, content)) in paths.iter().zip(files) {
        make_folder(path.parent().unwrap_or(folder))?;
        write_file(path, content)?;
    }
    Ok(paths
        .iter()
        .map(|path| path.display().to_string())
        .collect())
}

pub fn make_folder(folder: &Path) -> Outcome {
    std::fs::create_dir_all(folder)
        .map_err(|error| Failure::Usage(format!("Cannot make {}: {error}.", folder.display())))
}

/// Values of nodes as a JSON object: `{"A": 1, "B": 0}`.
pub struct Values<'a, I>(pub &'a Network, pub I);

impl<I: Iterator<Item = (NodeId, bool)> + Clone> Serialize for Values<'_, I> {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(
            self.1
                .clone()
                .map(|(node, value)| (self.0.name(node), u8::from(value))),
        )
    }
}
