//! Warnings on values that no level has, such as `X_b1=0` with `X_b2=1`. The parts of a node with
//! levels are plain Boolean nodes, so an exact answer can rest on such a gap.

use bnet_engine::long_run::Attractor;
use bnet_engine::network::NodeValues;
use bnet_model::project::{Project, WholeNode};
use bnet_model::text::{listed, quoted};

use crate::caveat::Caveat;

/// How many nodes a sentence names before it says "and 5 more".
const MAX_NAMES: usize = 6;

/// A sentence on those of `wholes` that may have a gap in a start with these values.
pub(crate) fn gaps_at_start(wholes: &[WholeNode], start: &NodeValues) -> Option<String> {
    let mut names = Vec::new();
    for whole in wholes {
        if whole.may_have_gap(|part| start.get(&part).copied()) {
            names.push(quoted(&whole.name));
        }
    }
    if names.is_empty() {
        return None;
    }
    Some(format!(
        "The start includes values that no level has, and the answer may rest on them. Give a \
         starting level to {}.",
        listed(names, MAX_NAMES)
    ))
}

/// The warning for attractors in which a part is on, at times, above one that stays off, or stays
/// on above one that is off at times.
pub(crate) fn gaps_in_attractors(project: &Project, found: &[Attractor]) -> Option<Caveat> {
    let mut has_gap = vec![false; found.len()];
    let mut names = Vec::new();
    for whole in project.nodes_with_levels() {
        let mut is_named = false;
        for (index, attractor) in found.iter().enumerate() {
            for pair in whole.parts.windows(2) {
                let lower = attractor.steady[pair[0].index()];
                let upper = attractor.steady[pair[1].index()];
                if matches!(
                    (lower, upper),
                    (Some(false), Some(true) | None) | (None, Some(true))
                ) {
                    has_gap[index] = true;
                    is_named = true;
                }
            }
        }
        if is_named {
            names.push(quoted(&whole.name));
        }
    }
    if names.is_empty() {
        return None;
    }
    let count = has_gap.iter().filter(|&&has_gap| has_gap).count();
    Some(Caveat::Warning(format!(
        "In {count} of these attractors, the parts of {} take values that no level has.",
        listed(names, MAX_NAMES)
    )))
}
