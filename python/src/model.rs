//! Opening, changing and pickling a model.

use std::path::PathBuf;

use bnet::cli::embedded::OpenModel;
use bnet_api::Caveat;
use bnet_api::info::NamedEdge;
use bnet_api::variants::{NamedRule, NewNodes};
use pyo3::prelude::*;

use crate::waiting::{raised, run};

#[pyclass(frozen)]
pub struct Model(pub OpenModel);

#[pymethods]
impl Model {
    #[staticmethod]
    fn read(
        python: Python,
        path: PathBuf,
        format: Option<String>,
        config: Option<PathBuf>,
    ) -> PyResult<Self> {
        let open = run(python, "load", move |_| {
            Ok(OpenModel::read(
                &path,
                format.as_deref(),
                config.as_deref(),
            )?)
        })?;
        Ok(Self(open))
    }

    #[staticmethod]
    fn parse(python: Python, text: String, format: Option<String>) -> PyResult<Self> {
        let open = run(python, "loads", move |_| {
            Ok(OpenModel::parse(&text, format.as_deref())?)
        })?;
        Ok(Self(open))
    }

    #[staticmethod]
    fn from_graph(
        python: Python,
        nodes: Vec<(String, Option<String>)>,
        edges: Vec<(String, i8, String)>,
    ) -> PyResult<Self> {
        let mut rules = Vec::new();
        for (node, rule) in nodes {
            rules.push(NamedRule { node, rule });
        }
        let mut named_edges = Vec::new();
        for (source, sign, target) in edges {
            named_edges.push(NamedEdge {
                source,
                sign,
                target,
            });
        }
        let model = run(python, "from_networkx", move |_| {
            Ok(bnet_api::Model::from_graph(&rules, &named_edges)?)
        })?;
        Ok(Self(OpenModel::new(model)))
    }

    #[staticmethod]
    fn from_json(python: Python, json: String) -> PyResult<Self> {
        let open = run(python, "unpickle", move |_| {
            Ok(OpenModel::from_json(&json)?)
        })?;
        Ok(Self(open))
    }

    fn to_json(&self) -> PyResult<String> {
        self.0.to_json().map_err(raised)
    }

    fn name(&self) -> String {
        self.0.path.display().to_string()
    }

    fn text(&self) -> &str {
        &self.0.model.project().source.text
    }

    fn rules(&self) -> Vec<(String, Option<String>)> {
        let rules = self.0.model.rules().into_iter();
        rules.map(|named| (named.node, named.rule)).collect()
    }

    fn has_pins(&self) -> bool {
        !self.0.model.project().pins.is_empty()
    }

    fn networks(&self) -> Vec<String> {
        let priors = self.0.model.project().priors.iter();
        priors
            .map(|prior| prior.source.path.display().to_string())
            .collect()
    }

    fn tables(&self) -> Vec<String> {
        let tables = self.0.model.project().data.iter();
        tables
            .map(|table| table.source.path.display().to_string())
            .collect()
    }

    fn import_losses(&self) -> Vec<String> {
        let caveats = self.0.model.import_caveats();
        caveats.iter().map(Caveat::sentence).collect()
    }

    fn html(&self, python: Python) -> PyResult<String> {
        let open = self.0.clone();
        run(python, "draw", move |budget| Ok(open.html(budget)?))
    }

    fn with_rule(
        &self,
        python: Python,
        node: String,
        rule: String,
        new_nodes: bool,
    ) -> PyResult<Self> {
        let new_nodes = if new_nodes {
            NewNodes::Allowed
        } else {
            NewNodes::Refused
        };
        let model = self.0.model.clone();
        let changed = run(python, "with_rule", move |_| {
            Ok(model.with_rule(&node, &rule, new_nodes)?)
        })?;
        Ok(Self(self.0.replaced_by(changed)))
    }

    fn with_pins(&self, python: Python, pins: Vec<String>) -> PyResult<Self> {
        let model = self.0.model.clone();
        let changed = run(python, "with_pins", move |_| Ok(model.with_pins(&pins)?))?;
        Ok(Self(self.0.replaced_by(changed)))
    }
}
