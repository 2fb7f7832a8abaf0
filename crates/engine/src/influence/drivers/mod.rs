//! Driver sets: pins that take a network to a target from every initial state.

mod closure;
mod explain;
mod forcing;
mod greedy;
mod hitting;
mod problem;
mod sync;
#[cfg(test)]
mod tests;

pub use explain::Forced;
pub use greedy::Pick;
use problem::Problem;

use super::{MeanField, MeanFieldError};
use crate::budget::{Budget, Interrupted};
use crate::dynamics::fixed_points;
use crate::network::{Network, NodeId, Pins, State, Subspace};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Goal {
    /// These values. A named node is itself pinned only if no other pins do; after that, the fewest pins win.
    Values(Pins),
    /// Each fixed point that a `fixed` check allows. The pins in force play no part in which these are.
    Matching { values: Pins, when: Pins },
    /// Each fixed point under the pins in force or, for the greedy search, whichever state it comes to.
    Anywhere,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Method {
    /// Proven minimum sets, by implicit hitting sets. Fast on published models, slow on large dense random ones.
    #[default]
    Exact,
    /// The paper's search: add the pin that lowers the entropy most, then drop those not needed.
    Greedy(MeanField),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Guarantee {
    /// The pins force the target, which holds under every scheme that keeps updating each node.
    #[default]
    Any,
    /// Every synchronous run ends in the target.
    Sync,
}

#[derive(Clone, Debug, PartialEq)]
pub struct DriverOptions {
    pub method: Method,
    pub guarantee: Guarantee,
    /// By node, whether it may be pinned. `None` allows all.
    pub allowed: Option<Vec<bool>>,
    /// The most minimum sets to list for each target.
    pub solutions: usize,
    /// The most fixed points to take as targets.
    pub limit: usize,
}

impl Default for DriverOptions {
    fn default() -> Self {
        Self {
            method: Method::Exact,
            guarantee: Guarantee::Any,
            allowed: None,
            solutions: 1,
            limit: 100,
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Drivers {
    /// Never empty. Target by target, with fixed points in increasing order.
    pub sets: Vec<DriverSet>,
    /// The fixed points for which there is no set.
    pub obstructed: Vec<(Pins, Obstruction)>,
    /// False when the limit or the budget left some fixed points, or some of the solutions asked for, out.
    pub complete: bool,
}

impl Drivers {
    /// The smallest set and, among those, the first that sets the fewest pins aside.
    pub fn smallest(&self) -> &DriverSet {
        self.sets
            .iter()
            .min_by_key(|set| (set.pins.len(), set.set_aside.len()))
            .expect("there is a set")
    }
}

/// A set that has been verified to work.
#[derive(Clone, Debug, PartialEq)]
pub struct DriverSet {
    /// The pins to add.
    pub pins: Pins,
    pub target: Pins,
    /// Every value that the network is sure to end with.
    pub state: Pins,
    /// The pins in force that stay, at no cost.
    pub kept: Pins,
    /// The pins in force that oppose the target.
    pub set_aside: Pins,
    /// Whether it is proven that no set is better.
    pub minimum: bool,
    /// A best set has at least this many pins.
    pub lower_bound: usize,
    /// Whether the target is sure to stay once `pins` are released. For a whole state: whether it is a fixed point.
    pub stays: bool,
    /// The greedy search's picks, in order, including those that it dropped afterwards.
    pub picks: Vec<Pick>,
    /// True when time ran out, and this is the best set found until then.
    pub cut_short: bool,
}

/// Why no set exists.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Obstruction {
    /// Nothing forces these values, even with every allowed node pinned, and their nodes may not be pinned.
    OutOfReach(Pins),
    /// Forcing the whole target would take some node at both values.
    Conflict,
    /// Whatever the allowed pins, some synchronous attractor misses the target.
    RivalAttractor,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum DriverError {
    #[error("no driver set exists")]
    Obstructed(Obstruction),
    #[error("there is no such fixed point")]
    NoFixedPoint,
    #[error("the greedy search found no set")]
    GreedyFailed,
    #[error(transparent)]
    Interrupted(#[from] Interrupted),
    #[error(transparent)]
    MeanField(MeanFieldError),
}

impl From<MeanFieldError> for DriverError {
    fn from(error: MeanFieldError) -> Self {
        match error {
            MeanFieldError::Interrupted(interrupted) => Self::Interrupted(interrupted),
            other => Self::MeanField(other),
        }
    }
}

/// Driver sets for a goal. The pins in force cost nothing, unless they oppose the target; then they are set aside.
pub fn drivers(
    network: &Network,
    in_force: &Pins,
    goal: &Goal,
    options: &DriverOptions,
    budget: &Budget,
) -> Result<Drivers, DriverError> {
    let allowed = options.allowed.as_deref();
    let (when, matching) = match (goal, &options.method) {
        (Goal::Values(target), _) => {
            return solve(
                &Problem::new(network, in_force, target, allowed),
                options,
                budget,
            );
        }
        (Goal::Anywhere, Method::Greedy(settings)) => {
            let set = greedy::unconstrained(network, in_force, allowed, settings, budget)?;
            return Ok(Drivers {
                sets: vec![set],
                obstructed: Vec::new(),
                complete: true,
            });
        }
        (Goal::Anywhere, Method::Exact) => (in_force, &Pins::new()),
        (Goal::Matching { values, when }, _) => (when, values),
    };
    let (targets, complete) = targets(network, when, matching, options.limit, budget)?;
    let pins: Pins = in_force
        .iter()
        .chain(when)
        .map(|(&node, &value)| (node, value))
        .collect();
    let mut all = Drivers {
        sets: Vec::new(),
        obstructed: Vec::new(),
        complete,
    };
    for (done, state) in targets.iter().enumerate() {
        budget.report(|| format!("fixed point {} of {}", done + 1, targets.len()));
        let target: Pins = network.nodes().zip(state.iter().copied()).collect();
        let share = budget.turn_among(targets.len() - done);
        match solve(
            &Problem::new(network, &pins, &target, allowed),
            options,
            &share,
        ) {
            Ok(Drivers { sets, complete, .. }) => {
                let set_aside = problem::opposing(in_force, &target);
                all.sets.extend(sets.into_iter().map(|set| DriverSet {
                    set_aside: set_aside.clone(),
                    ..set
                }));
                all.complete &= complete;
            }
            Err(DriverError::Obstructed(obstruction)) => all.obstructed.push((target, obstruction)),
            Err(DriverError::Interrupted(_)) => all.complete = false,
            Err(error) => return Err(error),
        }
        if done + 1 < targets.len() && budget.check().is_err() {
            all.complete = false;
            break;
        }
    }
    if !all.sets.is_empty() {
        Ok(all)
    } else if all.obstructed.len() < targets.len() {
        Err(Interrupted.into())
    } else {
        Err(all
            .obstructed
            .into_iter()
            .next()
            .map_or(DriverError::NoFixedPoint, |(_, why)| {
                DriverError::Obstructed(why)
            }))
    }
}

/// Up to `limit` fixed points, and whether that is all of them.
fn targets(
    network: &Network,
    pins: &Pins,
    matching: &Pins,
    limit: usize,
    budget: &Budget,
) -> Result<(Vec<State>, bool), Interrupted> {
    let found = fixed_points(network, pins, &Subspace(matching.0.clone()), budget)
        .take(limit.saturating_add(1));
    let mut states: Vec<State> = found.collect::<Result<_, _>>()?;
    let complete = states.len() <= limit;
    states.truncate(limit);
    states.sort_unstable();
    Ok((states, complete))
}

fn solve(
    problem: &Problem,
    options: &DriverOptions,
    budget: &Budget,
) -> Result<Drivers, DriverError> {
    if let Method::Greedy(settings) = &options.method {
        let set = greedy::constrained(problem, settings, budget)?;
        return Ok(Drivers {
            sets: vec![set],
            obstructed: Vec::new(),
            complete: true,
        });
    }
    let found = match options.guarantee {
        Guarantee::Any => forcing::minimum(problem, options.solutions, budget)?,
        Guarantee::Sync => sync::minimum(problem, options.solutions, budget)?,
    };
    let sets = found.sets.iter().map(|pins| DriverSet {
        minimum: found.proven,
        lower_bound: found.lower_bound,
        cut_short: !found.proven,
        ..problem.describe(pins, options.guarantee)
    });
    Ok(Drivers {
        sets: sets.collect(),
        obstructed: Vec::new(),
        complete: found.complete,
    })
}

fn is_allowed(allowed: Option<&[bool]>, node: NodeId) -> bool {
    allowed.is_none_or(|allowed| allowed[node.index()])
}
