//! Turns DOT into a picture with the `dot` program.

use std::io::{self, Read, Seek, Write};
use std::process::Command;
use std::time::Duration;

use bnet_engine::budget::{Budget, Interrupted};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Svg,
    Png,
    Pdf,
}

#[derive(Debug, thiserror::Error)]
pub enum GraphvizError {
    #[error(
        "Drawing needs Graphviz, and its `dot` program is not on the PATH. See https://graphviz.org/download/."
    )]
    Missing,
    #[error("Graphviz failed: {0}")]
    Failed(String),
    #[error("Cannot run Graphviz: {0}.")]
    Io(#[from] io::Error),
    #[error(transparent)]
    Interrupted(#[from] Interrupted),
}

const POLL_INTERVAL: Duration = Duration::from_millis(5);

pub fn draw(dot: &str, format: Format, budget: &Budget) -> Result<Vec<u8>, GraphvizError> {
    let arguments: &[&str] = match format {
        Format::Svg => &["-Tsvg"],
        // Sharp enough for print, and shrunk where it would pass 9,600 pixels a side.
        Format::Png => &["-Tpng", "-Gdpi=192", "-Gsize=50"],
        Format::Pdf => &["-Tpdf"],
    };
    // Files cannot fill up and block as pipes do, which leaves this thread free to watch the budget.
    let (mut input, mut output, mut errors) = (
        tempfile::tempfile()?,
        tempfile::tempfile()?,
        tempfile::tempfile()?,
    );
    input.write_all(dot.as_bytes())?;
    input.rewind()?;
    let mut command = Command::new("dot");
    command
        .args(arguments)
        .stdin(input)
        .stdout(output.try_clone()?)
        .stderr(errors.try_clone()?);
    let mut child = command.spawn().map_err(|error| match error.kind() {
        io::ErrorKind::NotFound => GraphvizError::Missing,
        _ => error.into(),
    })?;
    let status = loop {
        if let Some(status) = child.try_wait()? {
            break status;
        }
        if budget.check().is_err() {
            child.kill()?;
            child.wait()?;
            return Err(Interrupted.into());
        }
        std::thread::sleep(POLL_INTERVAL);
    };
    let (written, mut bytes) = (
        if status.success() {
            &mut output
        } else {
            &mut errors
        },
        Vec::new(),
    );
    written.rewind()?;
    written.read_to_end(&mut bytes)?;
    match status.success() {
        true => Ok(bytes),
        false => Err(GraphvizError::Failed(format!(
            "{} ({status})",
            String::from_utf8_lossy(&bytes).trim()
        ))),
    }
}
