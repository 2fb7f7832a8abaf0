//! What a check's start leaves open, which can make the check easier to pass than it looks.

use bnet_engine::checks::{Among, Check, Claim};
use bnet_engine::long_run::Subnetwork;
use bnet_engine::network::NodeId;
use bnet_model::analysis_codes::{INPUTS_LEFT_TO_CHANCE, START_AT_TARGET};
use bnet_model::project::{CheckLine, Project};
use bnet_model::text::{Diagnostic, listed};

use super::probability::EstimatedProbability;
use crate::level_gaps::gaps_at_start;

/// How many inputs a sentence names before it says "and 5 more".
const MAX_NAMES: usize = 12;

/// The inputs that can affect a check from a start, and that may start either way.
pub(super) fn inputs_left_to_chance(project: &Project, check: &Check) -> Vec<NodeId> {
    if !matches!(check.among, Among::ReachedFrom(_)) {
        return Vec::new();
    }
    let mut inputs: Vec<NodeId> = project.network.nodes().collect();
    let start = check.possible_starts();
    inputs.retain(|&node| project.is_input_or_part_of_one(node) && !start.contains_key(&node));
    if !inputs.is_empty()
        && let Some(feeding) = feeding_nodes(project, check)
    {
        inputs.retain(|&node| feeding.inner_node(node).is_some());
    }
    inputs
}

/// The nodes that can affect those that a check names, if it names any.
fn feeding_nodes(project: &Project, check: &Check) -> Option<Subnetwork> {
    let named: &[NodeId] = match &check.claim {
        Claim::Phenotypes(set) => &set.nodes,
        claim => &claim.expression()?.regulators,
    };
    Some(Subnetwork::feeding(
        &project.network.pinned(&check.when),
        named.iter().copied(),
    ))
}

/// A sentence for a verdict that may rest on a start whose values no level has. What is true of
/// every start is true without those, too.
pub(super) fn sentence_on_gaps(project: &Project, check: &Check, holds: bool) -> Option<String> {
    let rests_on_one_start = match check.claim {
        Claim::Reachable(_) | Claim::Some(_) => holds,
        Claim::AttractorCount(_) | Claim::Phenotypes(_) | Claim::Probability(_) => true,
        _ => !holds,
    };
    if !rests_on_one_start || !matches!(check.among, Among::ReachedFrom(_)) {
        return None;
    }
    let mut wholes = project.nodes_with_levels();
    if !wholes.is_empty()
        && let Some(feeding) = feeding_nodes(project, check)
    {
        let feeds = |part: &NodeId| feeding.inner_node(*part).is_some();
        wholes.retain(|whole| whole.parts.iter().any(feeds));
    }
    gaps_at_start(&wholes, &check.possible_starts())
}

pub(super) fn sentence_on_chance(inputs: &[String]) -> String {
    format!("Inputs left to chance: {}.", listed(inputs, MAX_NAMES))
}

/// For a check that holds, the reason why that may say less than the user thinks.
pub(super) fn doubt(
    project: &Project,
    line: &CheckLine,
    inputs_left_to_chance: &[String],
    estimate: Option<EstimatedProbability>,
) -> Option<Diagnostic> {
    let span = project.code_span(line.line);
    let check = &line.check;
    if let Claim::Reachable(expression) = &check.claim {
        let start = project.network.partial_state(&check.possible_starts());
        match expression.evaluate_partial(&start) {
            Some(false) => {}
            Some(true) => {
                let message = "The start already meets the target, so this holds whatever the \
                    rules are.";
                return Some(START_AT_TARGET.at(span, message));
            }
            None => {
                let message = "The start may already meet the target, so this holds whatever the \
                    rules are. Give the target's nodes a value on the `initial` line.";
                return Some(START_AT_TARGET.at(span, message));
            }
        }
    }
    if let Some(estimate) = estimate
        && !inputs_left_to_chance.is_empty()
    {
        let message = format!(
            "This holds for a mix of cells whose inputs differ. {} {}",
            estimate.sentence(),
            sentence_on_chance(inputs_left_to_chance)
        );
        return Some(INPUTS_LEFT_TO_CHANCE.at(span, message));
    }
    let one_start_suffices = matches!(check.claim, Claim::Reachable(_) | Claim::Some(_));
    if !one_start_suffices || inputs_left_to_chance.is_empty() {
        return None;
    }
    let chance = sentence_on_chance(inputs_left_to_chance);
    let message =
        format!("This holds for some values of the inputs, perhaps not for all. {chance}");
    Some(INPUTS_LEFT_TO_CHANCE.at(span, message))
}
