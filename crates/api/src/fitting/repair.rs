//! What a repair does to each rule: the edges that it removes or adds, and the checks that need it.

use bnet_engine::budget::{Budget, WORK_PER_SECOND};
use bnet_engine::calibration::{Solutions, Unknown};
use bnet_engine::checks::{Judge, Verdict};
use bnet_engine::logic::{Effect, Function, Sign};
use bnet_engine::network::{Edge, Network, NodeId};
use bnet_model::project::Project;
use bnet_model::text::listed;
use indexmap::IndexMap;
use serde::{Serialize, Serializer};

use super::conflict::quoted_line;
use super::formulas::{Polynomials, edge_text, expression, polynomial};
use super::plan::FitPlan;
use super::refusal::Refusal;
use crate::page::Table;

/// The most work on finding the checks that need each changed rule, for all repairs together.
const REASONS_WORK: u64 = 3 * WORK_PER_SECOND;
const LISTED_CHECKS: usize = 3;

/// The rules that one repair writes, by the name of their node.
#[derive(Clone, Debug, Serialize)]
pub struct Repair(IndexMap<String, RuleChange>);

#[derive(Clone, Debug, Serialize)]
struct RuleChange {
    #[serde(skip)]
    node: NodeId,
    /// Whether the node had no rule. It then has no edges to lose, and needs no reason.
    new: bool,
    rule: String,
    #[serde(skip)]
    polynomial: Option<String>,
    /// Edges such as `A -> B`. One that changes its sign is both removed and added.
    removed: Vec<String>,
    added: Vec<String>,
    /// The lines of the checks that fail if this rule alone stays as it is written, and of the
    /// `keep` lines that it then breaks.
    #[serde(serialize_with = "serialize_line_numbers")]
    needed_for: Vec<usize>,
    /// Whether every check was decided for that network.
    needed_for_complete: bool,
}

fn serialize_line_numbers<S: Serializer>(lines: &[usize], out: S) -> Result<S::Ok, S::Error> {
    out.collect_seq(lines.iter().map(|line| line + 1))
}

impl FitPlan<'_> {
    /// What each of these networks changes.
    pub fn repairs(&self, solutions: &Solutions, budget: &Budget) -> Result<Vec<Repair>, Refusal> {
        let budget = budget.with_work_limit(REASONS_WORK);
        let mut repairs = Vec::new();
        for choices in &solutions.networks {
            let functions = solutions.functions_of(choices);
            let repaired = self.problem().network_with(functions.clone());
            let mut changes = IndexMap::new();
            for (index, unknown) in self.wanted() {
                if unknown.written.as_ref() != Some(&functions[index]) {
                    let name = repaired.name(unknown.node).to_owned();
                    changes.insert(name, self.rule_change(unknown, &repaired, &budget)?);
                }
            }
            repairs.push(Repair(changes));
        }
        Ok(repairs)
    }

    fn rule_change(
        &self,
        unknown: &Unknown,
        repaired: &Network,
        budget: &Budget,
    ) -> Result<RuleChange, Refusal> {
        let function = &repaired.rule(unknown.node).function;
        let mut change = RuleChange {
            node: unknown.node,
            new: unknown.written.is_none(),
            rule: expression(self.project, unknown, function)?,
            polynomial: polynomial(repaired, unknown, function),
            removed: Vec::new(),
            added: Vec::new(),
            needed_for: Vec::new(),
            needed_for_complete: true,
        };
        let Some(written) = &unknown.written else {
            return Ok(change);
        };

        let (before, after) = (written.effects(), function.effects());
        for (variable, &(source, _)) in unknown.regulators.iter().enumerate() {
            if before[variable] != after[variable] {
                let edge = |effect| describe_edge(repaired, source, effect, unknown.node);
                change.removed.extend(edge(before[variable]));
                change.added.extend(edge(after[variable]));
            }
        }

        change.needed_for = broken_keep_lines(self.project, unknown, written);
        // A repair that was cut short may change thousands of rules, each of which takes a network.
        if budget.spend(repaired.len() as u64).is_err() {
            change.needed_for_complete = false;
            return Ok(change);
        }
        let unrepaired = repaired.with_rules([(unknown.node, unknown.rule(written.clone()))]);
        let mut judge = Judge::new(&unrepaired);
        for (check, line) in self.problem().checks.iter().zip(&self.project.checks) {
            match judge.prove(check, budget) {
                Ok(Verdict::Holds) => {}
                Ok(_) => change.needed_for.push(line.line),
                Err(_) => change.needed_for_complete = false,
            }
        }
        Ok(change)
    }
}

/// `A -> B`, or `None` if `source` has no effect.
fn describe_edge(
    network: &Network,
    source: NodeId,
    effect: Effect,
    target: NodeId,
) -> Option<String> {
    if effect.is_none() {
        return None;
    }
    let sign = effect.sign();
    Some(edge_text(
        network,
        Edge {
            source,
            sign,
            target,
        },
    ))
}

/// The `keep` lines whose edges are not in effect, with their signs, in this rule of an unknown.
fn broken_keep_lines(project: &Project, unknown: &Unknown, function: &Function) -> Vec<usize> {
    let mut lines = Vec::new();
    for (&(source, _), effect) in unknown.regulators.iter().zip(function.effects()) {
        for kept in &project.kept_edges {
            let edge = kept.edge;
            let has_sign = [Sign::Unknown, effect.sign()].contains(&edge.sign);
            if (edge.source, edge.target) == (source, unknown.node)
                && (effect.is_none() || !has_sign)
            {
                lines.push(kept.line);
            }
        }
    }
    lines
}

impl Repair {
    /// The nodes and their new expressions.
    pub fn rules(&self) -> Vec<(NodeId, String)> {
        let changes = self.0.values();
        changes
            .map(|change| (change.node, change.rule.clone()))
            .collect()
    }

    pub fn removed_edges(&self) -> usize {
        self.0.values().map(|change| change.removed.len()).sum()
    }

    /// One line for a list to choose from, such as `C, B (removes A -> C)`. Rules for uncalibrated
    /// nodes come last, since they seldom tell one repair from another.
    pub fn title(&self) -> String {
        let mut changed = Vec::new();
        let mut new = Vec::new();
        for (name, change) in &self.0 {
            if change.new {
                new.push(format!("{name}, {}", change.rule));
            } else {
                changed.push(format!("{name}, {} ({})", change.rule, change.edges()));
            }
        }
        [changed, new].concat().join(";  ")
    }

    /// A sentence on each changed rule.
    pub fn sentences(&self, project: &Project) -> Vec<String> {
        let mut sentences = Vec::new();
        for (name, change) in self.0.iter().filter(|(_, change)| !change.new) {
            let mut sentence = format!("The new rule of `{name}` {}", change.edges());
            if let Some(reasons) = change.reasons(project) {
                sentence += &format!(", for {reasons}");
            }
            sentences.push(sentence + ".");
        }
        sentences
    }
}

impl RuleChange {
    /// `removes A -> C and adds B -| C`.
    fn edges(&self) -> String {
        let mut parts = Vec::new();
        if !self.removed.is_empty() {
            parts.push(format!("removes {}", self.removed.join(", ")));
        }
        if !self.added.is_empty() {
            parts.push(format!("adds {}", self.added.join(", ")));
        }
        if parts.is_empty() {
            return "keeps its edges".to_owned();
        }
        parts.join(" and ")
    }

    /// `None` if no line needs the change, as when `max-period` does.
    fn reasons(&self, project: &Project) -> Option<String> {
        let lines = self
            .needed_for
            .iter()
            .map(|&line| quoted_line(project, line));
        let lines = listed(lines, LISTED_CHECKS);
        match (lines.is_empty(), self.needed_for_complete) {
            (true, true) => None,
            (true, false) => Some("an unknown check: the judging was cut short".to_owned()),
            (false, true) => Some(lines),
            (false, false) => Some(format!("{lines}, and perhaps others")),
        }
    }
}

/// A row for each rule of each repair.
pub fn table(project: &Project, repairs: &[Repair], polynomials: Polynomials) -> Table {
    let mut header = vec!["repair", "node", "rule", "change", "needed for"];
    if polynomials == Polynomials::Shown {
        header.push("polynomial");
    }
    let mut table = Table::new(header);
    for (index, repair) in repairs.iter().enumerate() {
        for (name, change) in &repair.0 {
            let mut row = vec![(index + 1).to_string(), name.clone(), change.rule.clone()];
            if change.new {
                row.push("is its first rule".to_owned());
            } else {
                row.push(change.edges());
            }
            row.push(change.reasons(project).unwrap_or_default());
            if polynomials == Polynomials::Shown {
                row.push(change.polynomial.clone().unwrap_or_default());
            }
            table.row(row);
        }
    }
    table
}
