//! Waits for a job without the GIL, shows its progress, and lets Ctrl-C cancel it.

use bnet::cli::embedded::{self, Refusal, Watcher};
use bnet_api::Budget;
use pyo3::prelude::*;

pyo3::import_exception!(bnet._errors, Error);

/// Runs a job on another thread.
pub fn run<T: Send + 'static>(
    python: Python,
    activity: &str,
    job: impl FnOnce(&Budget) -> Result<T, Refusal> + Send + 'static,
) -> PyResult<T> {
    wait(python, activity, |caller| {
        embedded::run_on_thread(job, caller)
    })
}

/// For a job that is often quick, and that may be started twice.
pub fn run_quick<T: Send + 'static>(
    python: Python,
    activity: &str,
    job: impl Fn(&Budget) -> Result<T, Refusal> + Send + Sync + 'static,
) -> PyResult<T> {
    wait(python, activity, |caller| {
        embedded::run_quick_or_on_thread(job, caller)
    })
}

/// The exception `bnet.Error`.
pub fn raised(refusal: impl Into<Refusal>) -> PyErr {
    let Refusal { status, message } = refusal.into();
    Error::new_err((message, status))
}

fn wait<T: Send>(
    python: Python,
    activity: &str,
    wait_for_job: impl FnOnce(&mut Caller) -> Result<T, Raised> + Send,
) -> PyResult<T> {
    let mut caller = Caller {
        activity,
        progress: None,
    };
    let outcome = python.detach(|| wait_for_job(&mut caller));
    if let Some(progress) = caller.progress {
        progress.call_method0(python, "clear")?;
    }
    outcome.map_err(|Raised(error)| error)
}

/// The Python thread that waits for a job.
struct Caller<'a> {
    activity: &'a str,
    /// A `bnet._progress.Progress`, once the job has lasted a moment.
    progress: Option<Py<PyAny>>,
}

impl Watcher for Caller<'_> {
    type Error = Raised;

    /// Python runs its signal handlers here, and Ctrl-C comes back as `KeyboardInterrupt`.
    fn watch(&mut self, report: &str) -> Result<(), Raised> {
        let outcome = Python::attach(|python| {
            python.check_signals()?;
            if self.progress.is_none() {
                let class = python.import("bnet._progress")?.getattr("Progress")?;
                self.progress = Some(class.call1((self.activity,))?.unbind());
            }
            if let Some(progress) = &self.progress {
                progress.call_method1(python, "show", (report,))?;
            }
            Ok(())
        });
        outcome.map_err(Raised)
    }
}

/// A Python exception, into which a refusal converts.
struct Raised(PyErr);

impl From<Refusal> for Raised {
    fn from(refusal: Refusal) -> Self {
        Self(raised(refusal))
    }
}
