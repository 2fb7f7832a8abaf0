//! The responses that the prior network cannot explain, as findings, a table and JSON.

use std::sync::Arc;

use bnet_engine::budget::{Budget, Interrupted, WORK_PER_SECOND};
use bnet_engine::calibration::{Fit, NewEdge, Prior, Response, Start, Treatment, Unexplained};
use bnet_engine::logic::{Direction, Sign};
use bnet_engine::network::{Edge, NodeId};
use bnet_model::analysis_codes::UNEXPLAINED_RESPONSE;
use bnet_model::project::Project;
use bnet_model::text::{Diagnostic, Related, Source, Span, listed, plural, quoted};
use serde::Serialize;

use super::formulas::edge_text;
use super::plan::{FitPlan, is_kept};
use super::refusal::file_name;
use crate::page::{Page, Table};

/// The most work on finding the responses, and the most on proposing edges for them.
const SEARCH_WORK: u64 = WORK_PER_SECOND / 2;
/// The most responses of one node that a message or a row spells out.
const LISTED_RESPONSES: usize = 3;
/// The most cells that one finding links to.
const LINKED_CELLS: usize = 60;
/// The most nodes that get a row on a page.
const LISTED_NODES: usize = 20;
const CUT_SHORT: &str = "The search for responses that the network cannot explain was cut short.";

/// It serialises as the keys `unexplained` and `unexplained_complete`.
#[derive(Clone, Debug, Serialize)]
pub struct UnexplainedResponses {
    #[serde(rename = "unexplained")]
    readouts: Vec<Readout>,
    #[serde(rename = "unexplained_complete")]
    is_complete: bool,
    /// What the new edges are worked out from.
    #[serde(skip)]
    found: Option<(Unexplained, Prior)>,
}

/// A measured node with responses that no signed path allows.
#[derive(Clone, Debug, Serialize)]
struct Readout {
    #[serde(skip)]
    node: NodeId,
    #[serde(rename = "node")]
    name: String,
    responses: Vec<ShownResponse>,
    new_edges: Vec<ShownEdge>,
}

#[derive(Clone, Debug, Serialize)]
struct ShownResponse {
    /// As in `EGF` or `MEKi`.
    treatment: String,
    /// `raises` or `lowers`.
    effect: &'static str,
    comparisons: Vec<Comparison>,
}

#[derive(Clone, Debug, Serialize)]
struct Comparison {
    control: Cell,
    treated: Cell,
}

/// A measurement and where it stands. Of several replicates, the place is that of the first.
#[derive(Clone, Debug, Serialize)]
struct Cell {
    condition: String,
    time: f64,
    value: f64,
    file: String,
    line: usize,
    column: usize,
    #[serde(skip)]
    source: Arc<Source>,
    #[serde(skip)]
    span: Span,
}

#[derive(Clone, Debug, Serialize)]
struct ShownEdge {
    /// As in `A -> B`.
    edge: String,
    /// An estimate of how many more measurements would be matched.
    mends: usize,
    #[serde(skip)]
    proposal: NewEdge,
}

impl FitPlan<'_> {
    /// The responses alone, which take no fit. [`UnexplainedResponses::propose_edges`] adds the rest.
    pub fn unexplained(&self, budget: &Budget) -> UnexplainedResponses {
        let mut unexplained = UnexplainedResponses {
            readouts: Vec::new(),
            is_complete: true,
            found: None,
        };
        // Conditions that need not start alike may differ for that reason alone.
        let has_free_starts = !self.is_steady() && self.problem().options.start == Start::Free;
        if has_free_starts || self.data.conditions.len() < 2 {
            return unexplained;
        }
        let prior = self.prior();
        let budget = budget.with_separate_work_limit(SEARCH_WORK);
        let Ok(found) = Unexplained::find(&self.data.conditions, &prior, &budget) else {
            unexplained.is_complete = false;
            return unexplained;
        };
        for (&node, responses) in &found.responses {
            let shown = responses.iter().map(|it| self.shown_response(node, it));
            unexplained.readouts.push(Readout {
                node,
                name: self.project.network.name(node).to_owned(),
                responses: shown.collect(),
                new_edges: Vec::new(),
            });
        }
        unexplained.found = Some((found, prior));
        unexplained
    }

    /// Every edge that some fit could use. A name in a rule puts no sign on a fit.
    fn prior(&self) -> Prior {
        let network = &self.project.network;
        let obeys_signs = !self.ignores_signs();
        let mut edges = self.new_edges.clone();
        for target in network.nodes() {
            let declared = &self.project.node(target).declared;
            for edge in declared {
                let sign = if obeys_signs {
                    edge.sign
                } else {
                    Sign::Unknown
                };
                edges.push(Edge {
                    source: edge.source,
                    sign,
                    target,
                });
            }
            if self.project.body(target).is_none() || self.project.is_input(target) {
                continue;
            }
            for &source in &network.rule(target).regulators {
                if declared.iter().all(|edge| edge.source != source) {
                    edges.push(Edge {
                        source,
                        sign: Sign::Unknown,
                        target,
                    });
                }
            }
        }
        Prior::new(network.len(), edges)
    }

    fn shown_response(&self, node: NodeId, response: &Response) -> ShownResponse {
        let network = &self.project.network;
        let mut comparisons = Vec::new();
        for contrast in &response.contrasts {
            comparisons.push(Comparison {
                control: self.cell(node, contrast.control, contrast.control_time_point),
                treated: self.cell(node, contrast.treated, contrast.treated_time_point),
            });
        }
        ShownResponse {
            treatment: match response.treatment {
                Treatment::Stimulus(node) => network.name(node).to_owned(),
                Treatment::Inhibitor(node) => format!("{}i", network.name(node)),
            },
            effect: match response.direction {
                Direction::Raises => "raises",
                Direction::Lowers => "lowers",
            },
            comparisons,
        }
    }

    fn cell(&self, node: NodeId, condition: usize, time_point: usize) -> Cell {
        let name = self.project.network.name(node);
        let measured = self.data.measurement(condition, time_point, name);
        let (_, measurement) = measured.expect("a sample comes from its table");
        let origin = &self.data.origins[condition];
        let source = self.data.tables[origin.table].source.clone();
        let span = measurement.cells[0];
        let (line, column) = source.line_and_column(span.start());
        Cell {
            condition: origin.label.clone(),
            time: self.data.conditions[condition].times[time_point],
            value: measurement.value,
            file: file_name(&source).into_owned(),
            line,
            column,
            source,
            span,
        }
    }
}

impl UnexplainedResponses {
    pub fn is_empty(&self) -> bool {
        self.readouts.is_empty()
    }

    /// Adds for each node the edges that would gain most on this fit. The nodes with most to gain
    /// then come first.
    pub fn propose_edges(&mut self, plan: &FitPlan, fit: &Fit, budget: &Budget) {
        let Some((found, prior)) = &self.found else {
            return;
        };
        let budget = budget.with_separate_work_limit(SEARCH_WORK);
        for readout in &mut self.readouts {
            if is_kept(plan.project, readout.node) {
                continue;
            }
            let conditions = &plan.data.conditions;
            let proposals =
                match found.new_edges_into(readout.node, conditions, prior, fit, &budget) {
                    Ok(proposals) => proposals,
                    Err(Interrupted) => {
                        self.is_complete = false;
                        break;
                    }
                };
            for proposal in proposals {
                readout.new_edges.push(ShownEdge {
                    edge: edge_text(&plan.project.network, proposal.edge),
                    mends: proposal.mended,
                    proposal,
                });
            }
        }
        let gain = |readout: &Readout| readout.new_edges.first().map_or(0.0, |it| it.proposal.gain);
        self.readouts
            .sort_by(|left, right| gain(right).total_cmp(&gain(left)));
    }

    /// All the edges that are proposed, the best first.
    pub fn new_edges(&self) -> Vec<NewEdge> {
        let shown = self.readouts.iter().flat_map(|readout| &readout.new_edges);
        let mut edges: Vec<NewEdge> = shown.map(|edge| edge.proposal).collect();
        edges.sort_by(|left, right| right.gain.total_cmp(&left.gain));
        edges
    }

    /// One for each node: on its rule, or else on the first `data` line.
    pub fn diagnostics(&self, project: &Project) -> Vec<Diagnostic> {
        let mut diagnostics = Vec::new();
        let Some(first_table) = project.data.first() else {
            return diagnostics;
        };
        for readout in &self.readouts {
            let written = project.node(readout.node);
            let span = match written.rule_line {
                Some(_) => written.definition,
                None => first_table.span,
            };
            diagnostics.push(readout.diagnostic(project, span));
        }
        if !self.is_complete {
            diagnostics.push(UNEXPLAINED_RESPONSE.at(first_table.span, CUT_SHORT));
        }
        diagnostics
    }

    pub fn add_to(&self, page: &mut Page) {
        if !self.is_complete {
            page.paragraph(CUT_SHORT);
        }
        if self.readouts.is_empty() {
            return;
        }
        let mut table = Table::new([
            "node",
            "responses that no signed path allows",
            "first seen at",
            "best new edge (estimated gain)",
        ]);
        for readout in self.readouts.iter().take(LISTED_NODES) {
            table.row([
                readout.name.clone(),
                readout.describe_responses(),
                readout.first_place(),
                readout
                    .new_edges
                    .first()
                    .map(ShownEdge::describe)
                    .unwrap_or_default(),
            ]);
        }
        if self.readouts.len() > LISTED_NODES {
            let more = plural(self.readouts.len() - LISTED_NODES, "more node");
            table.footnotes.push(format!("and {more}"));
        }
        page.table(table);
    }
}

impl Readout {
    /// The first cell of the first response, as in `data.csv:4:8`.
    fn first_place(&self) -> String {
        let cell = &self.responses[0].comparisons[0].treated;
        format!("{}:{}:{}", cell.file, cell.line, cell.column)
    }

    /// `EGF raises it (4 times), MEKi lowers it (once)`.
    fn describe_responses(&self) -> String {
        let mut parts = Vec::new();
        for response in &self.responses {
            let times = match response.comparisons.len() {
                1 => "once".to_owned(),
                count => format!("{count} times"),
            };
            parts.push(format!(
                "{} {} it ({times})",
                response.treatment, response.effect
            ));
        }
        listed(parts, LISTED_RESPONSES)
    }

    fn diagnostic(&self, project: &Project, span: Span) -> Diagnostic {
        let mut message = format!(
            "No signed path allows what the data show of `{}`: {}. See {}.",
            self.name,
            self.describe_responses(),
            quoted(&self.first_place())
        );
        if let Some(best) = self.new_edges.first() {
            message += &format!(
                " The new edge that would gain most, by an estimate, is {}.",
                best.describe()
            );
        }
        let mut diagnostic = UNEXPLAINED_RESPONSE.at(span, message);
        for new in &self.new_edges {
            let title = format!("Declare the new edge {}", new.describe());
            diagnostic = diagnostic.with_fix(title, [project.append([format!("#@ {}", new.edge)])]);
        }
        // Each response gets its share of the links, and at least one pair.
        let share = (LINKED_CELLS / 2 / self.responses.len()).max(1);
        for response in &self.responses {
            let claim = format!("{} {} {}", response.treatment, response.effect, self.name);
            for Comparison { control, treated } in response.comparisons.iter().take(share) {
                diagnostic
                    .related
                    .push(treated.link(&format!("{claim}: with it")));
                diagnostic
                    .related
                    .push(control.link(&format!("{claim}: without it")));
            }
        }
        diagnostic
    }
}

impl Cell {
    fn link(&self, role: &str) -> Related {
        Related {
            file: Some(self.source.path.clone()),
            span: self.span,
            message: format!("{role} ({}, time {})", self.condition, self.time),
        }
    }
}

impl ShownEdge {
    fn describe(&self) -> String {
        format!("{} (+{})", self.edge, plural(self.mends, "measurement"))
    }
}
