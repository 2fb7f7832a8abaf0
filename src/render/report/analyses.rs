//! The sections on what the model does: fixed points, entropy, driver sets and the fit.

use super::html::{code, figure, message, remark, table, text};
use super::{Report, Section};
use crate::ide::influence::wording::*;
use bnet_api::fitting::{Plan, Refusal, Scope};
use bnet_api::pictures::plot::{self, Course};
use bnet_engine::budget::Budget;
use bnet_engine::calibration::Score;
use bnet_engine::dynamics::{count_fixed_points, fixed_points, minimal_trap_spaces};
use bnet_engine::influence::{
    DriverOptions, Estimate, Goal, MeanFieldError, RankOptions, drivers, rank,
};
use bnet_engine::network::{Names, Network, NodeId, PartialState, State, Subspace};
use bnet_model::text::{listed, plural};

const RANKED_PINS: usize = 12;
const LISTED_NODES: usize = 200;
/// In a larger model, a grid shows only the nodes in which its states differ.
const WHOLE_GRID_NODES: usize = 50;

impl Report<'_> {
    /// Also returns the states that the section shows, in its order.
    pub(super) fn fixed_points(&self, budget: &Budget) -> (Section, Vec<State>) {
        let (network, none) = (&self.project.network, Subspace::new());
        let listing = fixed_points(network, self.pins, &none, &budget.turn_among(3));
        let mut states: Vec<State> = listing.map_while(Result::ok).take(self.limit).collect();
        states.sort();
        let count = count_fixed_points(network, self.pins, &none, budget);
        let (summary, title) = match &count {
            Ok(count) if count.bits() == 0 => return (self.trap_spaces(budget), states),
            Ok(count) if *count == states.len().into() => {
                (plural(count, "fixed point"), "Fixed points".to_owned())
            }
            Ok(count) => (
                plural(count, "fixed point"),
                format!("{} of the fixed points", states.len()),
            ),
            Err(_) if states.is_empty() => {
                return (
                    Section::missing("Fixed points", "Unknown: out of time"),
                    states,
                );
            }
            Err(_) => (
                format!("At least {}; the count ran out of time", states.len()),
                "Some fixed points".to_owned(),
            ),
        };
        let spaces = states
            .iter()
            .map(|state| state.iter().copied().map(Some).collect())
            .collect();
        let body =
            remark("A fixed point is a state that no rule changes, whatever the order of updates.")
                + &grid(&title, network, spaces);
        (
            Section::new("Fixed points", summary, body).flagged_if(count.is_err()),
            states,
        )
    }

    fn trap_spaces(&self, budget: &Budget) -> Section {
        let network = &self.project.network;
        let mut spaces: Vec<_> = minimal_trap_spaces(network, self.pins, budget)
            .take(self.limit.saturating_add(1))
            .collect();
        let is_whole = spaces.len() <= self.limit && spaces.iter().all(Result::is_ok);
        spaces.truncate(self.limit);
        let title = if is_whole {
            "Minimal trap spaces"
        } else {
            "Some minimal trap spaces"
        };
        let body = grid(title, network, spaces.into_iter().flatten().collect());
        let why = "The network never comes to rest. A trap space is a set of values that, once reached, stay.";
        Section::new("Fixed points", "No fixed point", remark(why) + &body)
    }

    pub(super) fn entropy(
        &self,
        estimate: Result<&Estimate, &MeanFieldError>,
        budget: &Budget,
    ) -> Section {
        let estimate = match estimate {
            Ok(estimate) => estimate,
            Err(error) => return Section::missing("Entropy", format!("Unknown: {error}")),
        };
        let network = &self.project.network;
        let mut body = remark(
            "Each node that is not pinned starts on or off with equal chance. The mean field follows its probability \
             as if its regulators were independent, so these are estimates. An entropy of 0 means a certain outcome.",
        );
        body += &figure(&plot::over_time(
            "Network entropy",
            "bits per node",
            &[("", &estimate.trajectory)],
        ));

        let options = RankOptions {
            limit: RANKED_PINS,
            ..RankOptions::best_pin(network, self.pins)
        };
        body += &match rank(
            network,
            self.pins,
            &self.project.mean_field(),
            &options,
            budget,
        ) {
            Ok(ranking) if ranking.sets.is_empty() => String::new(),
            Ok(ranking) => {
                let bars: Vec<_> = ranking
                    .sets
                    .iter()
                    .map(|set| (network.describe(&set.pins), set.effect))
                    .collect();
                let title = if ranking.completeness.is_complete() {
                    "Most influential pins"
                } else {
                    "Best pins found in time"
                };
                figure(&plot::ranking(
                    title,
                    "the drop in entropy, in bits per node",
                    &bars,
                ))
            }
            Err(error) => remark(&format!("The most influential pins are unknown: {error}.")),
        };
        body += &figure(&plot::heat_map(
            "Probability of being on",
            network.names(),
            &estimate.probabilities,
        ));
        Section::new("Entropy", estimate.summary(), body)
    }

    pub(super) fn drivers(&self, states: &[State], budget: &Budget) -> Section {
        let (project, network) = (self.project, &self.project.network);
        let names = project
            .checks
            .iter()
            .filter_map(|check| check.name.as_deref());
        let named = names.filter_map(|name| Some((code(name), project.goal_named(name)?)));
        let whole =
            |state: &State| Goal::Values(network.nodes().zip(state.iter().copied()).collect());
        let shown = (1..)
            .zip(states)
            .map(|(number, state)| (format!("fixed point {number}"), whole(state)));
        let goals: Vec<(String, Goal)> = named.chain(shown).collect();
        let (mut rows, mut sizes) = (Vec::new(), Vec::new());
        for (done, (label, goal)) in goals.iter().enumerate() {
            let share = budget.turn_among(goals.len() - done);
            let search = |()| drivers(network, self.pins, goal, &DriverOptions::default(), &share);
            rows.push(match budget.check().map_err(Into::into).and_then(search) {
                Ok(found) => {
                    let set = found.smallest();
                    let mut pins = code(&set.pins_text(network, LISTED_NODES));
                    if !set.set_aside.is_empty() {
                        pins += &format!(", without {}", code(&network.describe(&set.set_aside)));
                    }
                    if let Goal::Matching { when, .. } = goal
                        && !when.is_empty()
                    {
                        pins += &format!(", when {}", code(&network.describe(when)));
                    }
                    let doubt = found
                        .doubt()
                        .map_or(String::new(), |doubt| format!("; {doubt}"));
                    sizes.push(set.pins.len());
                    [label.clone(), text(&(set.size_text() + &doubt)), pins]
                }
                Err(error) => [
                    label.clone(),
                    String::new(),
                    message(&error.explanation(network, goal)),
                ],
            });
        }
        let found = format!(
            "Found for {} of {}",
            sizes.len(),
            plural(goals.len(), "target")
        );
        let summary = match (sizes.iter().min(), sizes.iter().max()) {
            _ if goals.is_empty() => {
                return Section::new("Driver sets", "Found no fixed point to aim at", "");
            }
            (Some(least), Some(most)) if least < most => {
                format!("{found}, with {least} to {most} pins")
            }
            (Some(size), _) => format!("{found}, with {}", plural(size, "pin")),
            (None, _) => found,
        };
        let meaning = "Holding these nodes takes the network to the target from every state, under every order of updates.";
        let body = remark(meaning) + &table(["target", "size", "pins"], rows);
        Section::new("Driver sets", summary, body).flagged_if(sizes.len() < goals.len())
    }

    pub(super) fn fit(&self, budget: &Budget) -> Section {
        let section = || -> Result<Section, Refusal> {
            let plan = Plan::of(self.project, Scope::AsWritten)?;
            if plan.data.size() == 0 {
                return Err(Refusal::no_evidence(&plan.data));
            }
            let Score { fit, optimal } = plan.fit(budget)?;
            let mut summary = format!("The model {}", plan.describe_fit(&fit));
            let fitted = plan.problem().unknowns.len();
            summary.extend(
                (fitted > 0)
                    .then(|| format!(", with {} fitted", plural(fitted, "uncalibrated node"))),
            );
            summary.extend((!optimal).then_some(" (best found, not proven)"));
            let lifted = plan.lifted_period().unwrap_or_default();
            let mut body = remark(&format!(
                "These are the model's best runs, with `{}`. {lifted}",
                plan.describe_settings()
            ));
            let mut rows = Vec::new();
            for unknown in &plan.problem().unknowns {
                let rule = fit.network.rule(unknown.node);
                rows.push([
                    code(fit.network.name(unknown.node)),
                    code(&plan.expression(unknown, &rule.function)?),
                ]);
            }
            body += &table(
                ["uncalibrated node", "rule fitted for this comparison"],
                rows,
            );
            body += &figure(&plot::fit(
                "Data against the model",
                &fit.network,
                &Course::all(&plan.data, &fit.runs),
            ));
            Ok(Section::new("Fit", summary, body))
        };
        section().unwrap_or_else(|refusal| {
            Section::missing("Fit", self.without_folders(&refusal.to_string()))
        })
    }
}

fn grid(title: &str, network: &Network, spaces: Vec<PartialState>) -> String {
    let Some(first) = spaces.first() else {
        return String::new();
    };
    let is_shared = |node: &NodeId| {
        spaces
            .iter()
            .all(|space| space[node.index()] == first[node.index()])
    };
    let is_selective = network.len() > WHOLE_GRID_NODES && spaces.len() > 1;
    let (shared, shown): (Vec<NodeId>, Vec<NodeId>) = network
        .nodes()
        .partition(|node| is_selective && is_shared(node));
    let names: Names = shown
        .iter()
        .map(|&node| network.name(node).into())
        .collect();
    let column = |(number, space): (usize, &PartialState)| {
        (
            number.to_string(),
            shown.iter().map(|node| space[node.index()]).collect(),
        )
    };
    let mut html = figure(&plot::grid(
        title,
        &names,
        &Vec::from_iter((1..).zip(&spaces).map(column)),
    ));
    for (value, word) in [(Some(true), "on"), (Some(false), "off"), (None, "free")] {
        let same: Vec<&str> = shared
            .iter()
            .filter(|node| first[node.index()] == value)
            .map(|&node| network.name(node))
            .collect();
        if !same.is_empty() {
            let (count, names) = (
                plural(same.len(), "more node"),
                text(&listed(same, LISTED_NODES)),
            );
            html += &format!(
                "<details><summary>{count}, {word} in all of these</summary><code>{names}</code></details>\n"
            );
        }
    }
    html
}
