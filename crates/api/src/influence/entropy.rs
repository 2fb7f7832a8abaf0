//! The mean field's estimate of each node's probability of being on, and of the doubt that is left.

use std::sync::Arc;

use bnet_engine::budget::Budget;
use bnet_engine::influence::{Comparison, Estimate, ForcedValue, MeanField};
use bnet_engine::network::{Names, NodeId, Pins};
use bnet_model::text::plural;
use indexmap::IndexMap;
use serde::{Serialize, Serializer};

use crate::answer::Answer;
use crate::error::Error;
use crate::initial::Start;
use crate::mean_field::MeanFieldOptions;
use crate::model::Model;
use crate::page::{Page, Table};
use crate::pictures::plot;

/// The most bars in a sparkline.
const SPARKLINE_WIDTH: usize = 24;

#[derive(Clone, Debug, Default)]
pub struct EntropyQuestion {
    /// Lists such as `A=1,B=0`, held besides and over the model's own pins.
    pub pin: Vec<String>,
    /// Also simulate this many runs, and compare the estimate with them.
    pub compared_runs: Option<usize>,
    pub mean_field: MeanFieldOptions,
}

#[derive(Clone, Debug)]
pub struct Entropy {
    pub names: Arc<Names>,
    pub pins: Pins,
    pub settings: MeanField,
    pub start: Start,
    pub estimate: Estimate,
    pub comparison: Option<Comparison>,
}

impl Model {
    pub fn entropy(
        &self,
        question: &EntropyQuestion,
        budget: &Budget,
    ) -> Result<Answer<Entropy>, Error> {
        let mut setup = self.setup(&question.pin)?;
        let (network, pins) = (self.network(), setup.pins);
        let settings = self.mean_field(&question.mean_field)?;
        let start = self.start(&question.mean_field.start, &pins)?;
        setup.caveats.extend_from_slice(&start.caveats);
        let estimate = settings.estimate(network, &pins, budget)?;
        let mut comparison = None;
        if let Some(runs) = question.compared_runs {
            comparison = Some(settings.compare(network, &pins, &estimate, runs, budget)?);
        }
        let entropy = Entropy {
            names: network.names().clone(),
            pins,
            settings,
            start,
            estimate,
            comparison,
        };
        Ok(Answer::whole(entropy, setup.caveats))
    }
}

impl Entropy {
    /// `Entropy 0.412 bits per node at step 10; 5 of 17 nodes forced`.
    pub fn summary(&self) -> String {
        format!(
            "Entropy {} bits per node at step {}; {} of {} forced",
            self.entropy_text(),
            self.settings.steps,
            self.forced_nodes(),
            plural(self.names.len(), "node")
        )
    }

    /// `Entropy 0.412, 5 of 17 forced`.
    pub fn headline(&self) -> String {
        let entropy = self.entropy_text();
        match self.forced_nodes() {
            0 => format!("Entropy {entropy}"),
            forced => format!("Entropy {entropy}, {forced} of {} forced", self.names.len()),
        }
    }

    /// A row for each node, then a row for each step.
    pub fn page(&self) -> Page {
        let mut page = Page::new();
        page.paragraph(self.summary());
        page.table(self.node_table());
        page.table(self.step_table());
        page
    }

    /// `pinned to 1`, `forced to 0`, or `forced to 0 in round 14` if that is past the last step.
    pub(crate) fn forcing_text(&self, node: NodeId) -> Option<String> {
        let ForcedValue { value, round } = self.estimate.forced[node.index()]?;
        let value = u8::from(value);
        Some(if round == 0 {
            format!("pinned to {value}")
        } else if round <= self.settings.steps {
            format!("forced to {value}")
        } else {
            format!("forced to {value} in round {round}")
        })
    }

    /// Only a forced node is shown as 0 or 1.
    pub(crate) fn probability_text(&self, node: NodeId, digits: usize) -> String {
        let probability = self.estimate.probability(node);
        if let Some(forced) = self.estimate.forced[node.index()]
            && probability == f64::from(forced.value)
        {
            return u8::from(forced.value).to_string();
        }
        let unit = 0.1f64.powi(digits as i32);
        if probability < unit {
            format!("<{unit:.digits$}")
        } else if probability > 1.0 - unit {
            format!(">{:.digits$}", 1.0 - unit)
        } else {
            format!("{probability:.digits$}")
        }
    }

    /// The probability from step 0 to the last, sampled evenly if there are many steps.
    pub(super) fn sparkline(&self, node: NodeId) -> String {
        const BARS: [char; 8] = ['▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'];
        let steps = self.settings.steps;
        let gaps = steps.min(SPARKLINE_WIDTH - 1);
        let mut line = String::new();
        for place in 0..=gaps {
            let step = place * steps / gaps.max(1);
            let probability = self.estimate.probabilities[step][node.index()];
            line.push(BARS[(probability * 7.0).round() as usize]);
        }
        line
    }

    /// The network's entropy over time, as SVG.
    pub fn picture(&self) -> String {
        let mut lines = vec![("entropy (bits)", &*self.estimate.trajectory)];
        let mut quantity = "bits per node";
        if let Some(comparison) = &self.comparison {
            lines.push(("error", &comparison.error));
            lines.push(("baseline", &comparison.baseline));
            quantity = "mean over the nodes";
        }
        plot::over_time(&self.title("Network entropy"), quantity, &lines)
    }

    /// Each node's probability over time, as SVG.
    pub fn heat_map(&self) -> String {
        let title = self.title("Probability of being on");
        plot::heat_map(&title, &self.names, &self.estimate.probabilities)
    }

    fn title(&self, subject: &str) -> String {
        let pins = plural(self.pins.len(), "pin");
        format!("{subject} ({} update, {pins})", self.settings.scheme)
    }

    fn forced_nodes(&self) -> usize {
        self.estimate.forced.iter().flatten().count()
    }

    /// It reads zero only when every node is forced.
    fn entropy_text(&self) -> String {
        let entropy = self.estimate.entropy();
        if entropy < 0.0005 && self.forced_nodes() < self.names.len() {
            return "<0.001".to_owned();
        }
        format!("{entropy:.3}")
    }

    fn node_table(&self) -> Table {
        let mut table = Table::new(["node", "probability", "entropy", "over time", ""]);
        if self.comparison.is_some() {
            table.header.insert(2, "simulated".to_owned());
        }
        for (index, name) in self.names.iter().enumerate() {
            let node = NodeId::new(index);
            let mut row = vec![name.to_string(), self.probability_text(node, 4)];
            if let Some(comparison) = &self.comparison {
                row.push(format!("{:.4}", comparison.simulated[index]));
            }
            row.push(format!("{:.4}", self.estimate.node_entropy(node)));
            row.push(self.sparkline(node));
            row.push(self.forcing_text(node).unwrap_or_default());
            table.row(row);
        }
        table
    }

    fn step_table(&self) -> Table {
        let mut table = match self.comparison {
            Some(_) => Table::new(["step", "entropy", "error", "baseline"]),
            None => Table::new(["step", "entropy"]),
        };
        for (step, entropy) in self.estimate.trajectory.iter().enumerate() {
            let mut row = vec![step.to_string(), format!("{entropy:.4}")];
            if let Some(comparison) = &self.comparison {
                row.push(format!("{:.4}", comparison.error[step]));
                row.push(format!("{:.4}", comparison.baseline[step]));
            }
            table.row(row);
        }
        table
    }
}

impl Serialize for Entropy {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Object<'a> {
            entropy: f64,
            trajectory: &'a [f64],
            #[serde(skip_serializing_if = "Option::is_none")]
            errors: Option<&'a [f64]>,
            #[serde(skip_serializing_if = "Option::is_none")]
            baselines: Option<&'a [f64]>,
            nodes: IndexMap<&'a str, Node>,
        }
        #[derive(Serialize)]
        struct Node {
            probability: f64,
            entropy: f64,
            forced: Option<u8>,
            #[serde(skip_serializing_if = "Option::is_none")]
            round: Option<usize>,
            #[serde(skip_serializing_if = "Option::is_none")]
            simulated: Option<f64>,
        }

        let comparison = self.comparison.as_ref();
        let mut nodes = IndexMap::with_capacity(self.names.len());
        for (index, name) in self.names.iter().enumerate() {
            let forced = self.estimate.forced[index];
            let node = Node {
                probability: self.estimate.probability(NodeId::new(index)),
                entropy: self.estimate.node_entropy(NodeId::new(index)),
                forced: forced.map(|forced| forced.value.into()),
                round: forced.map(|forced| forced.round),
                simulated: comparison.map(|comparison| comparison.simulated[index]),
            };
            nodes.insert(&**name, node);
        }
        let object = Object {
            entropy: self.estimate.entropy(),
            trajectory: &self.estimate.trajectory,
            errors: comparison.map(|comparison| &*comparison.error),
            baselines: comparison.map(|comparison| &*comparison.baseline),
            nodes,
        };
        object.serialize(serializer)
    }
}
