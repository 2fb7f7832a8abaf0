//! Asking a question, and the views of its answer.

use std::ffi::OsString;
use std::sync::Arc;

use bnet::cli::embedded::{self, Question, Refusal};
use bnet_api::Budget;
use bnet_model::text::Source;
use pyo3::prelude::*;

use crate::model::Model;
use crate::waiting::{raised, run_quick};

/// Each table is a name and its CSV.
#[pyfunction]
pub fn ask(
    python: Python,
    command: &str,
    flags: Vec<OsString>,
    models: Vec<PyRef<Model>>,
    tables: Vec<(String, String)>,
) -> PyResult<Reply> {
    let models = models.iter().map(|model| model.0.clone()).collect();
    let mut sources = Vec::new();
    for (name, text) in tables {
        sources.push(Source::new(name, text).into());
    }
    let question = Question::new(command, flags, models, sources).map_err(raised)?;
    let reply = run_quick(python, command, move |budget| question.ask(budget))?;
    Ok(Reply(Arc::new(reply)))
}

#[pyclass(frozen)]
pub struct Reply(Arc<embedded::Reply>);

#[pymethods]
impl Reply {
    fn status(&self) -> u8 {
        self.0.status
    }

    fn notes(&self) -> Vec<String> {
        self.0.notes.clone()
    }

    fn warnings(&self) -> Vec<String> {
        self.0.warnings.clone()
    }

    fn shortfall(&self) -> Option<String> {
        self.0.shortfall()
    }

    fn json(&self, python: Python) -> PyResult<String> {
        self.view(python, |reply, _| Ok(reply.json()))
    }

    fn csv(&self, python: Python) -> PyResult<String> {
        self.view(python, |reply, _| Ok(reply.csv()))
    }

    fn text(&self, python: Python) -> PyResult<String> {
        self.view(python, |reply, _| Ok(reply.text()))
    }

    fn html(&self, python: Python) -> PyResult<String> {
        self.view(python, |reply, budget| Ok(reply.html(budget)))
    }

    fn picture(&self, python: Python) -> PyResult<Option<String>> {
        self.view(python, embedded::Reply::picture)
    }

    fn models(&self, python: Python) -> PyResult<Vec<Model>> {
        let models = self.view(python, |reply, _| reply.models())?;
        Ok(models.into_iter().map(Model).collect())
    }
}

impl Reply {
    fn view<T: Send + 'static>(
        &self,
        python: Python,
        make: fn(&embedded::Reply, &Budget) -> Result<T, Refusal>,
    ) -> PyResult<T> {
        let reply = self.0.clone();
        run_quick(python, &self.0.command, move |budget| make(&reply, budget))
    }
}
