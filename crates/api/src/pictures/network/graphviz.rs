//! Turns DOT into a picture with the `dot` program.

use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::path::Path;
use std::process::{Child, Command, ExitStatus};
use std::time::Duration;

use bnet_engine::budget::{Budget, Interrupted};

use crate::Error;

/// How often the budget is looked at while Graphviz runs.
const POLL_INTERVAL: Duration = Duration::from_millis(5);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PictureFormat {
    Dot,
    Svg,
    Png,
    Pdf,
}

impl PictureFormat {
    /// The format that an output's extension asks for.
    pub fn of(path: &Path) -> Result<Self, Error> {
        let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
        match extension.to_str() {
            Some("dot" | "gv") => Ok(Self::Dot),
            Some("svg") => Ok(Self::Svg),
            Some("png") => Ok(Self::Png),
            Some("pdf") => Ok(Self::Pdf),
            _ => Err(Error::usage(format!(
                "{} must end in .dot, .gv, .svg, .png or .pdf.",
                path.display()
            ))),
        }
    }
}

#[derive(Debug, thiserror::Error)]
pub enum GraphvizError {
    #[error(
        "Drawing needs Graphviz, and its `dot` program is not on the PATH. See \
        https://graphviz.org/download/."
    )]
    Missing,
    #[error("Graphviz failed: {0}")]
    Failed(String),
    #[error("Cannot run Graphviz: {0}.")]
    Io(#[from] io::Error),
    #[error(transparent)]
    Interrupted(#[from] Interrupted),
}

impl From<GraphvizError> for Error {
    fn from(error: GraphvizError) -> Self {
        match error {
            GraphvizError::Interrupted(_) => Self::out_of_time(),
            GraphvizError::Missing => {
                Self::usage(format!("{error} A .dot file can be written without it."))
            }
            GraphvizError::Failed(_) | GraphvizError::Io(_) => Self::usage(error.to_string()),
        }
    }
}

pub(super) fn render(
    dot: &str,
    format: PictureFormat,
    budget: &Budget,
) -> Result<Vec<u8>, GraphvizError> {
    let arguments: &[&str] = match format {
        PictureFormat::Dot => return Ok(dot.into()),
        PictureFormat::Svg => &["-Tsvg"],
        // This is sharp enough for print, and shrunk where it would pass 9,600 pixels a side.
        PictureFormat::Png => &["-Tpng", "-Gdpi=192", "-Gsize=50"],
        PictureFormat::Pdf => &["-Tpdf"],
    };
    // Files cannot fill up and block as pipes do, so this thread is free to watch the budget.
    let mut input = tempfile::tempfile()?;
    let output = tempfile::tempfile()?;
    let errors = tempfile::tempfile()?;
    input.write_all(dot.as_bytes())?;
    input.rewind()?;
    let spawned = Command::new("dot")
        .args(arguments)
        .stdin(input)
        .stdout(output.try_clone()?)
        .stderr(errors.try_clone()?)
        .spawn();
    let child = match spawned {
        Ok(child) => child,
        Err(error) if error.kind() == io::ErrorKind::NotFound => {
            return Err(GraphvizError::Missing);
        }
        Err(error) => return Err(error.into()),
    };
    let status = wait_within(child, budget)?;
    if status.success() {
        return Ok(content_of(output)?);
    }
    // Ctrl-C at a terminal reaches `dot` too, and is no fault of Graphviz.
    if budget.is_cancelled() {
        return Err(Interrupted.into());
    }
    let complaint = content_of(errors)?;
    let complaint = String::from_utf8_lossy(&complaint);
    let reason = format!("{} ({status})", complaint.trim());
    Err(GraphvizError::Failed(reason))
}

/// Waits for a program, and ends it when the budget ends.
fn wait_within(mut child: Child, budget: &Budget) -> Result<ExitStatus, GraphvizError> {
    loop {
        if let Some(status) = child.try_wait()? {
            return Ok(status);
        }
        if budget.check().is_err() {
            child.kill()?;
            child.wait()?;
            return Err(Interrupted.into());
        }
        std::thread::sleep(POLL_INTERVAL);
    }
}

fn content_of(mut file: File) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    file.rewind()?;
    file.read_to_end(&mut bytes)?;
    Ok(bytes)
}
