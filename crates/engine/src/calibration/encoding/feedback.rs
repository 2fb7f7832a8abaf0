//! Loops in a fit to steady states: forbidding new ones, and following those that may stay.
//!
//! Behind a loop that may stay, a state at rest is the end of a run, and no short formula says
//! where a run ends. So readouts there begin as free variables. Each time that a solution gives
//! one a value that its network does not reach, the condition's run is unrolled as far as that
//! network needs, and the readouts are tied to it.

use std::collections::BTreeMap;

use super::resting::{LoopedRun, UnusedEdge};
use super::variables::Encoding;
use crate::calibration::problem::Failure;
use crate::calibration::steady::{Cycle, Graph, Settling, Wiring};
use crate::logic::{Direction, Effect, Function};
use crate::network::{NodeId, Pins};
use crate::sat::{Assignment, Lit, Solver, Totalizer};

/// A network whose run takes more updates than this to repeat is ruled out on its own. Tests get
/// there with their small problems.
const MAX_UNROLLED: usize = if cfg!(test) { 5 } else { 100 };

/// An edge within a strongly connected component.
struct InnerEdge {
    /// The place of the source in the component.
    source: usize,
    /// The place of the target in the component.
    target: usize,
    is_new: bool,
    /// When this is true, the target's rule ignores the source.
    is_unused: Lit,
}

impl Encoding<'_> {
    /// Keeps each new edge of a strongly connected component off every loop: its target must not
    /// reach its source by edges that are used.
    pub(super) fn forbid_new_loops(
        &mut self,
        component: &[NodeId],
        wiring: &Wiring,
    ) -> Result<(), Failure> {
        let edges = self.inner_edges(component, wiring);
        for origin in 0..component.len() {
            if !edges
                .iter()
                .any(|edge| edge.is_new && edge.target == origin)
            {
                continue;
            }
            self.check_limits()?;
            let mut is_reached: Vec<Lit> = component.iter().map(|_| self.solver.fresh()).collect();
            is_reached[origin] = Solver::TRUE;
            for edge in &edges {
                let source = is_reached[edge.source];
                if edge.target != origin {
                    self.solver
                        .add([!source, edge.is_unused, is_reached[edge.target]]);
                } else if edge.is_new {
                    self.solver.add([!source, edge.is_unused]);
                }
            }
        }
        for node in component {
            self.resting.affects_loops[node.index()] = true;
        }
        Ok(())
    }

    /// The edges between the nodes of a component.
    fn inner_edges(&mut self, component: &[NodeId], wiring: &Wiring) -> Vec<InnerEdge> {
        let places: BTreeMap<NodeId, usize> = component.iter().copied().zip(0..).collect();
        let mut edges = Vec::new();
        for (target, &node) in component.iter().enumerate() {
            for (regulator, &source) in wiring.possible.regulators(node).iter().enumerate() {
                let Some(&place) = places.get(&source) else {
                    continue;
                };
                let is_unused = match self.rule_of_node[node.index()] {
                    Some(rule) => self.ignoring(rule, regulator),
                    None => Solver::constant(false),
                };
                edges.push(InnerEdge {
                    source: place,
                    target,
                    is_new: wiring.is_new(source, node),
                    is_unused,
                });
            }
        }
        edges
    }

    /// A literal that, when true, makes an unknown rule ignore the regulator at this place.
    fn ignoring(&mut self, rule: usize, regulator: usize) -> Lit {
        self.rules[rule].tabulate(&mut self.solver);
        if let Some(table) = self.rules[rule].table() {
            return table.limiting_effect(&mut self.solver, regulator, Effect::default());
        }
        let is_unused = self.solver.fresh();
        self.resting.unused_hub_edges.push(UnusedEdge {
            rule,
            regulator,
            is_unused,
        });
        is_unused
    }

    /// Gives each readout that a loop can feed a free variable in the state of each condition.
    pub(super) fn add_looped_readouts(
        &mut self,
        is_looped: &[bool],
        wiring: &Wiring,
        states: &mut [Vec<Lit>],
    ) {
        let problem = self.problem;
        let mut readouts: Vec<NodeId> = problem.readouts().into_iter().collect();
        readouts.retain(|node| is_looped[node.index()]);
        if readouts.is_empty() {
            return;
        }
        for (condition, state) in problem.conditions.iter().zip(states) {
            let mut start = self.resting.start.clone();
            for (node, &value) in &condition.clamps() {
                start[node.index()] = Solver::constant(value);
            }
            for node in &readouts {
                state[node.index()] = self.solver.fresh();
            }
            self.resting.looped_runs.push(LoopedRun {
                readouts: readouts.iter().map(|node| state[node.index()]).collect(),
                states: vec![start],
            });
        }
        let network = &problem.network;
        let regulators = network
            .nodes()
            .map(|it| wiring.possible.regulators(it).to_vec());
        let region = Graph::upstream_of(readouts.iter().copied(), network, regulators.collect());
        for node in &region.order {
            self.resting.affects_loops[node.index()] = true;
        }
        self.resting.looped_region = region.order;
        self.resting.looped_readouts = readouts;
    }

    /// Whether a network that is fitted to steady states may have a loop upstream of a readout.
    pub fn may_have_loops(&self) -> bool {
        self.resting.may_have_loops
    }

    /// Whether some readouts are tied to the rules only as solutions get them wrong.
    pub fn has_looped_readouts(&self) -> bool {
        !self.resting.looped_readouts.is_empty()
    }

    /// Whether the unknown at `index` can close a loop or feed one.
    pub fn can_affect_loops(&self, index: usize) -> bool {
        let node = self.problem.unknowns[index].node;
        self.resting.affects_loops.get(node.index()) == Some(&true)
    }

    /// Adds clauses against a solution in which a hub uses an edge that it must ignore. Returns
    /// whether it had to.
    pub(super) fn refute_hub_edges(&mut self, solution: &Assignment) -> Result<bool, Failure> {
        let mut edges = self.resting.unused_hub_edges.clone();
        edges.retain(|edge| solution.value(edge.is_unused));
        let mut has_refuted = false;
        for edges in edges.chunk_by(|left, right| left.rule == right.rule) {
            let function = self.rules[edges[0].rule].function(solution)?;
            for &edge in edges {
                has_refuted |= self.refute_hub_edge(edge, &function);
            }
        }
        Ok(has_refuted)
    }

    /// Finds two points that show `function` to use the edge, and makes them agree.
    fn refute_hub_edge(&mut self, edge: UnusedEdge, function: &Function) -> bool {
        let raises = function.witness(edge.regulator, Direction::Raises);
        let Some(others) = raises.or_else(|| function.witness(edge.regulator, Direction::Lowers))
        else {
            return false;
        };
        let unknown = self.rules[edge.rule].unknown;
        let place_of = |regulator: usize| unknown.regulators[regulator].0.index();
        let mut state = vec![Solver::constant(false); self.problem.network.len()];
        for (regulator, value) in others {
            state[place_of(regulator)] = Solver::constant(value);
        }
        let low = self.apply_rule(unknown.node, &state, None);
        state[place_of(edge.regulator)] = Solver::TRUE;
        let high = self.apply_rule(unknown.node, &state, None);
        self.solver.equal_if(edge.is_unused, low, high);
        true
    }

    /// Adds clauses against a solution whose looped readouts are not where its network comes to
    /// rest. Returns whether it had to.
    pub(super) fn refute_looped_readouts(
        &mut self,
        solution: &Assignment,
    ) -> Result<bool, Failure> {
        if !self.has_looped_readouts() {
            return Ok(false);
        }
        let problem = self.problem;
        let functions = self.functions(solution)?;
        let network = problem.network_with(functions.clone());
        let start = problem.resting_state(&self.resting.input_values(solution));
        let settling = Settling::new(&network, problem.readouts());
        let region = Settling::new(&network, self.resting.looped_region.iter().copied());
        let mut has_refuted = false;
        for (index, condition) in problem.conditions.iter().enumerate() {
            self.check_limits()?;
            let clamps = condition.clamps();
            let state = settling.settle(&start, &clamps).state;
            let cycle = region.cycle(&start, &clamps);
            let updates = cycle.way_in + cycle.states.len();
            self.budget
                .count_work((updates * self.resting.looped_region.len()) as u64);

            let mut true_values = Vec::new();
            let literals = &self.resting.looped_runs[index].readouts;
            for (node, &literal) in self.resting.looped_readouts.iter().zip(literals) {
                true_values.push(Solver::signed(literal, state[node.index()]));
            }
            if true_values.iter().all(|&literal| solution.value(literal)) {
                continue;
            }
            has_refuted = true;
            if updates <= MAX_UNROLLED {
                self.tie_to_cycle(index, &clamps, &cycle)?;
                continue;
            }
            let is_other_network = self.other_network(&functions, solution);
            for literal in true_values {
                self.solver.add([is_other_network, literal]);
            }
        }
        Ok(has_refuted)
    }

    /// A literal that, when true, makes a rule or a fitted input differ from the solution's.
    fn other_network(&mut self, functions: &[Function], solution: &Assignment) -> Lit {
        let mut clause = self.some_rule_differs(functions);
        for &input in self.resting.inputs.values() {
            clause.push(Solver::signed(input, !solution.value(input)));
        }
        self.solver.implying(clause)
    }

    /// Gives a condition's looped readouts their true values in every network whose run ends as
    /// soon as this one, in a cycle whose length divides that of this one.
    fn tie_to_cycle(&mut self, index: usize, clamps: &Pins, cycle: &Cycle) -> Result<(), Failure> {
        let period = cycle.states.len();
        let mut states = std::mem::take(&mut self.resting.looped_runs[index].states);
        let region = self.resting.looped_region.clone();
        while states.len() <= cycle.way_in + period {
            let now = &states[states.len() - 1];
            let mut next = now.clone();
            for &node in &region {
                if !clamps.contains_key(&node) {
                    next[node.index()] = self.apply_rule(node, now, None);
                }
            }
            states.push(next);
        }

        // The end of the unrolled run is the likeliest part of it to lie on a cycle.
        let last = states.len() - 1;
        let window = &states[last - period..last];
        let mut differences = Vec::new();
        for node in region {
            let (before, after) = (window[0][node.index()], states[last][node.index()]);
            if before != after {
                differences.push(self.solver.xor(before, after));
            }
        }
        let goes_on = self.solver.implying(differences);

        let majority = Cycle::majority(period);
        let readouts = &self.resting.looped_runs[index].readouts;
        for (node, &is_on) in self.resting.looped_readouts.iter().zip(readouts) {
            let on: Vec<Lit> = window.iter().map(|state| state[node.index()]).collect();
            let off: Vec<Lit> = on.iter().map(|&literal| !literal).collect();
            let mostly_on = Totalizer::new(&off).at_most(&mut self.solver, period - majority);
            let mostly_off = Totalizer::new(&on).at_most(&mut self.solver, majority - 1);
            self.solver.add([goes_on, !is_on, mostly_on]);
            self.solver.add([goes_on, is_on, mostly_off]);
        }
        self.resting.looped_runs[index].states = states;
        self.check_limits()
    }
}
