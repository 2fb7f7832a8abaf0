//! The part of a network that can affect an expression, and which of its attractors count.

use fastrand::Rng;

use crate::budget::{Budget, Interrupted};
use crate::checks::check::{Among, Check};
use crate::checks::cycles::numbered_state;
use crate::long_run::{Destination, Stopped, Subnetwork, Update, closure_of_space, find_path};
use crate::network::{Network, PartialState, Pins, Rule, State, Subspace, Target};

/// How many of the possible starts are tried before the exact search.
const SAMPLED_STARTS: usize = 32;

/// Its attractors are those of the whole network with the other nodes hidden. Each state and
/// expression here is one of [`Self::network`].
pub(super) struct Scope {
    pub expression: Rule,
    /// If there is one, only the attractors that it reaches count.
    start: Option<PartialState>,
    update: Update,
    /// The nodes of the whole network that can still change.
    open: Subnetwork,
    /// Those of the open nodes that feed the expression.
    feeding: Subnetwork,
    /// Values for the open nodes that the start, if there is one, allows.
    open_start: State,
}

impl Scope {
    pub fn new(
        network: &Network,
        check: &Check,
        expression: &Rule,
        budget: &Budget,
    ) -> Result<Self, Stopped> {
        budget
            .spend(8 * network.len() as u64)
            .map_err(|Interrupted| Stopped::by(budget))?;
        let whole_start = network.partial_state(&check.possible_starts());
        let has_start = matches!(check.among, Among::ReachedFrom(_));
        let open = if has_start {
            // Spreading would lose the paths on which a node acts before it settles.
            let pinned = network.pinned(&check.when);
            Subnetwork::within(&pinned, closure_of_space(&pinned, whole_start.clone()))
        } else {
            Subnetwork::spread(network, &check.when)
        };
        let expression = open.inner_rule(expression);
        let feeding = Subnetwork::feeding(&open.network, expression.regulators.iter().copied());
        let open_start = open.project(&whole_start);
        let mut start = Some(feeding.project(&open_start));
        // If every state is a possible start, every attractor is reached.
        start.take_if(|values| values.iter().all(Option::is_none));
        Ok(Self {
            expression: feeding.inner_rule(&expression),
            start,
            update: check.update,
            open_start: open_start.iter().map(|&on| on == Some(true)).collect(),
            open,
            feeding,
        })
    }

    pub fn network(&self) -> &Network {
        &self.feeding.network
    }

    /// A state of the whole network, in which each hidden node is at a possible start.
    pub fn whole_state(&self, state: &[bool]) -> State {
        let mut open_state = self.open_start.clone();
        self.feeding.write_into(state, &mut open_state);
        self.open.outer_state(&open_state)
    }

    /// Some possible starts, or all of them if they are few. There are none without a start.
    pub fn sampled_starts(&self) -> Vec<State> {
        let Some(start) = &self.start else {
            return Vec::new();
        };
        if let Some(count) = self.few_starts() {
            return (0..count).map(|it| numbered_state(start, it)).collect();
        }
        let mut rng = Rng::with_seed(0);
        let mut states = Vec::new();
        for _ in 0..SAMPLED_STARTS {
            let values = start.iter().map(|it| it.unwrap_or_else(|| rng.bool()));
            states.push(values.collect());
        }
        states
    }

    /// The number of possible starts, if [`Self::sampled_starts`] has them all.
    pub fn few_starts(&self) -> Option<usize> {
        let free = self.start.as_ref()?.iter().filter(|it| it.is_none());
        let count = 2usize.checked_pow(free.count() as u32)?;
        (count <= SAMPLED_STARTS).then_some(count)
    }

    /// A state that counts and leads only where `region` leads, or `None` if it is proven that the
    /// start cannot reach the region.
    pub fn enter(&self, region: &Subspace, budget: &Budget) -> Result<Option<State>, Stopped> {
        let network = self.network();
        let Some(start) = &self.start else {
            let region = network.partial_state(region);
            return Ok(Some(region.iter().map(|&on| on == Some(true)).collect()));
        };
        let target = Destination::Values(Target(region.0.clone()));
        let start = Subspace::of(start);
        let Some(path) = find_path(network, &Pins::new(), &start, &target, self.update, budget)?
        else {
            return Ok(None);
        };
        // On an asynchronous path the hidden nodes can wait at their start. On a synchronous one
        // they cannot, but there the first state already settles where the run ends.
        Ok(match self.update {
            Update::Asynchronous => path.states.last().cloned(),
            Update::Synchronous => path.states.first().cloned(),
        })
    }
}
