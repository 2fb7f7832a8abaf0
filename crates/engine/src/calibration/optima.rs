//! The set of all optimal networks: listing it, and asking what its members share.
//!
//! Rows that no run reads are free, so each solution stands for a whole family of networks. A family is multiplied
//! out without the solver, and then blocked by the rows that it reads.

use std::collections::VecDeque;

use fastrand::Rng;
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::encoding::Encoding;
use super::partial::{MAX_VERTICES, Partial, Point};
use super::{Failure, Fit, Problem, Unknown, Weights};
use crate::budget::Budget;
use crate::logic::{Builder, FALSE, Function};
use crate::sat::{Assignment, Lit, Solver};

type Set<T> = IndexSet<T, FxBuildHasher>;

/// Random changes tried on a hub before the solver is asked for more.
const HUB_VARIANTS: usize = 4096;
/// Conflicts spent on steering a draw towards its random wishes.
const STEERING_CONFLICTS: u32 = 200;

pub struct Optima<'a> {
    encoding: Encoding<'a>,
    /// The solution behind the fit that was returned.
    first: Assignment,
}

/// Distinct optimal networks.
#[derive(Debug, Default)]
pub struct Solutions {
    /// For each unknown, the functions that occur.
    pub functions: Vec<Set<Function>>,
    /// For each network and unknown, a place in `functions`.
    pub networks: Set<Vec<u32>>,
    /// Whether there are no others.
    pub complete: bool,
}

/// What the optimal networks say about one rule.
#[derive(Clone, Debug)]
pub struct Decision {
    /// The functions that some optimal network gives it, the fit's own first. One alone means that the data decide.
    pub alternatives: Vec<Function>,
    /// Whether there are no others.
    pub complete: bool,
    /// True at the input combinations where they disagree. For a hub, only at those where the listed ones do.
    pub open: Function,
}

/// The functions that one rule can have without changing a solution's runs or cost.
struct Family {
    own: Function,
    others: Box<dyn Iterator<Item = Function>>,
    /// The values that define the family, where `others` lists all of it.
    read: Option<Partial>,
}

impl Solutions {
    /// The rules of one fit, with no claim about others.
    pub fn only<'u>(unknowns: impl IntoIterator<Item = &'u Unknown>, fit: &Fit) -> Self {
        let own = |unknown: &Unknown| {
            Set::from_iter([Function::clone(&fit.network.rule(unknown.node).function)])
        };
        let functions: Vec<_> = unknowns.into_iter().map(own).collect();
        Self {
            networks: Set::from_iter([vec![0; functions.len()]]),
            functions,
            complete: false,
        }
    }
}

impl<'a> Optima<'a> {
    pub(super) fn new(encoding: Encoding<'a>, first: Assignment) -> Self {
        Self { encoding, first }
    }

    pub fn problem(&self) -> &'a Problem {
        self.encoding.problem
    }

    /// Up to `limit` networks, that of `fit` first. When time runs out, those found so far.
    pub fn enumerate(
        &mut self,
        fit: &Fit,
        limit: usize,
        budget: &Budget,
    ) -> Result<Solutions, Failure> {
        let all: Vec<usize> = (0..self.encoding.rules.len()).collect();
        self.project(fit, &all, limit, budget, |_, _| {})
    }

    /// Lists up to `limit` functions of one unknown, and finds where its functions, listed or not, disagree.
    pub fn decide(
        &mut self,
        fit: &Fit,
        index: usize,
        limit: usize,
        budget: &Budget,
    ) -> Result<Decision, Failure> {
        let Solutions {
            functions,
            networks,
            complete,
        } = self.project(fit, &[index], limit, budget, |_, _| {})?;
        let alternatives: Vec<Function> = networks
            .iter()
            .map(|choice| functions[0][choice[0] as usize].clone())
            .collect();
        if !complete && alternatives.len() < limit {
            return Err(Failure::Interrupted);
        }
        let mut builder = Builder::new(MAX_VERTICES);
        let (own, mut open) = (builder.import(&alternatives[0]), FALSE);
        for other in &alternatives[1..] {
            let other = builder.import(other);
            let difference = builder.xor(own, other)?;
            open = builder.or(open, difference)?;
        }
        let mut open = builder.finish(open, alternatives[0].arity());
        if !complete && self.encoding.rules[index].table().is_some() {
            open = self.open_rows(index, &alternatives[0], &open)?;
        }
        Ok(Decision {
            alternatives,
            complete,
            open,
        })
    }

    /// Up to `size` optimal fits that differ widely, and whether they are all the optimal networks.
    pub fn committee(
        &mut self,
        fit: &Fit,
        size: usize,
        budget: &Budget,
    ) -> Result<(Vec<Fit>, bool), Failure> {
        let all: Vec<usize> = (0..self.encoding.rules.len()).collect();
        let mut fits = vec![fit.clone()];
        let mut keep =
            |encoding: &Encoding, (solution, functions): (&Assignment, Vec<&Function>)| {
                fits.push(encoding.fit(solution, functions.into_iter().cloned().collect()));
            };
        if self.project(fit, &all, size, budget, &mut keep)?.complete {
            return Ok((fits, true));
        }
        let mut rng = Rng::with_seed(1);
        let mut drawn = vec![fit.clone()];
        while drawn.len() < size {
            match self.draw(&mut rng) {
                Ok(fit) => drawn.push(fit),
                Err(Failure::Interrupted) => break,
                Err(failure) => return Err(failure),
            }
        }
        Ok((if drawn.len() > 1 { drawn } else { fits }, false))
    }

    /// An optimal fit that agrees with as many random values of rows as a brief search allows.
    fn draw(&mut self, rng: &mut Rng) -> Result<Fit, Failure> {
        let rules = &self.encoding.rules;
        let mut wishes: Vec<Lit> = Vec::new();
        for table in rules.iter().filter_map(|rule| rule.table()) {
            let rows = rng.choose_multiple(table.rows.iter().copied(), 8);
            wishes.extend(rows.into_iter().map(|row| Solver::signed(row, rng.bool())));
        }
        rng.shuffle(&mut wishes);
        let solution = loop {
            match self
                .encoding
                .solver
                .solve_briefly(&wishes, STEERING_CONFLICTS)?
            {
                Some(false) => {
                    let blamed = *self
                        .encoding
                        .solver
                        .core()
                        .last()
                        .expect("an optimum exists");
                    wishes.retain(|&wish| wish != blamed);
                }
                None if !wishes.is_empty() => wishes.truncate(wishes.len() / 2),
                _ => match self.encoding.solve(&wishes)? {
                    Some(solution) => break solution,
                    None => continue,
                },
            }
        };
        let mut functions = self.encoding.functions(&solution)?;
        for index in
            (0..functions.len()).filter(|&index| self.encoding.rules[index].table().is_none())
        {
            let Family { own, others, .. } =
                self.family(index, &solution, functions[index].clone());
            functions[index] = others.take(rng.usize(..64)).last().unwrap_or(own);
        }
        Ok(self.encoding.fit(&solution, functions))
    }

    /// The distinct choices of functions for some unknowns. `found` sees each but the first, with a solution for it.
    fn project(
        &mut self,
        fit: &Fit,
        chosen: &[usize],
        limit: usize,
        budget: &Budget,
        mut found: impl FnMut(&Encoding, (&Assignment, Vec<&Function>)),
    ) -> Result<Solutions, Failure> {
        self.encoding.set_budget(budget);
        chosen
            .iter()
            .for_each(|&index| self.encoding.rules[index].tabulate(&mut self.encoding.solver));
        let unknowns = &self.problem().unknowns;
        let mut listed = Solutions::only(chosen.iter().map(|&index| &unknowns[index]), fit);
        let (active, mut solution) = (self.encoding.solver.fresh(), self.first.clone());
        let mut is_first = true;
        while listed.networks.len() < limit {
            let mut families = Vec::new();
            for (&index, known) in chosen.iter().zip(&listed.functions) {
                let function = if is_first {
                    known[0].clone()
                } else {
                    self.encoding.rules[index].function(&solution)?
                };
                families.push(self.family(index, &solution, function));
            }
            let (columns, used_up) = grow(&mut families, &mut listed.functions, limit, budget);
            for network in product(&columns) {
                if listed.networks.len() == limit
                    || (listed.networks.len().is_multiple_of(1024) && budget.check().is_err())
                {
                    return Ok(listed);
                }
                if listed.networks.insert(network.clone()) {
                    let functions = network
                        .iter()
                        .zip(&listed.functions)
                        .map(|(&at, known)| &known[at as usize]);
                    found(&self.encoding, (&solution, functions.collect()));
                }
            }
            if !used_up {
                break;
            }
            let mut clause = vec![!active];
            for (&index, family) in chosen.iter().zip(families) {
                clause.extend(self.outside(index, family));
            }
            self.encoding.solver.add(clause);
            match self.encoding.solve(&[active]) {
                Ok(Some(next)) => (solution, is_first) = (next, false),
                Ok(None) => {
                    listed.complete = true;
                    break;
                }
                Err(Failure::Interrupted) => break,
                Err(failure) => return Err(failure),
            }
        }
        self.encoding.solver.add([!active]);
        Ok(listed)
    }

    /// Whether a rule may change wherever no run reads it.
    fn unread_rows_are_free(&self) -> bool {
        !self.encoding.has_lazy_checks() && self.problem().options.max_degree.is_none()
    }

    fn family(&self, index: usize, solution: &Assignment, own: Function) -> Family {
        let rule = &self.encoding.rules[index];
        if !self.unread_rows_are_free() {
            return Family {
                own,
                others: Box::new(std::iter::empty()),
                read: None,
            };
        }
        let (read, shape) = (rule.read(solution), rule.shape);
        let constancy = (self.problem().options.weights == Weights::Levels)
            .then(|| own.as_constant().is_some());
        let original = own.clone();
        let is_other = move |function: &Function| {
            *function != original
                && constancy.is_none_or(|constant| constant == function.as_constant().is_some())
        };
        if rule.table().is_some() {
            let others = read
                .extensions(shape)
                .map(move |table| shape.function(&table))
                .filter(is_other);
            return Family {
                own,
                others: Box::new(others),
                read: Some(read),
            };
        }
        let (mut rng, mut seen, base) = (Rng::with_seed(1), Set::default(), own.clone());
        let variants = (0..HUB_VARIANTS.min(4usize.saturating_pow(shape.arity as u32))).filter_map(
            move |_| {
                let point: Point = rng.u128(..) & shape.all();
                let change = Partial::new([(point, !shape.value(&base, point))]);
                let variant = change.patch(shape, &base).ok()?;
                let keeps_runs = read
                    .values()
                    .all(|(point, value)| shape.value(&variant, point) == value);
                (keeps_runs && seen.insert(variant.clone())).then_some(variant)
            },
        );
        Family {
            own,
            others: Box::new(variants.filter(is_other)),
            read: None,
        }
    }

    /// Literals of which one can be true exactly when the rule is outside a family; or if the family was not listed
    /// whole, when it is not the family's own function.
    fn outside(&mut self, index: usize, Family { own, read, .. }: Family) -> Vec<Lit> {
        let rule = &mut self.encoding.rules[index];
        let (Some(read), Some(table)) = (read, rule.table()) else {
            return rule.differing(&mut self.encoding.solver, &own);
        };
        // In an optimum `varies` is false only of a constant rule.
        let counts_constants = self.encoding.problem.options.weights == Weights::Levels;
        let constancy =
            counts_constants.then(|| Solver::signed(rule.varies, own.as_constant().is_some()));
        read.values()
            .map(|(row, value)| Solver::signed(table.rows[row as usize], !value))
            .chain(constancy)
            .collect()
    }

    /// All rows in which some optimal network differs from `own`, given some of them.
    fn open_rows(
        &mut self,
        index: usize,
        own: &Function,
        known: &Function,
    ) -> Result<Function, Failure> {
        let rule = &self.encoding.rules[index];
        let shape = rule.shape;
        let agreement: Vec<Lit> = rule.table().expect("a table").agreement(own).collect();
        let mut open: Vec<bool> = (0..agreement.len())
            .map(|row| shape.value(known, row as Point))
            .collect();
        loop {
            let closed = agreement
                .iter()
                .zip(&open)
                .filter(|&(_, &open)| !open)
                .map(|(&agrees, _)| !agrees);
            let another = self.encoding.solver.implying(closed);
            let Some(solution) = self.encoding.solve(&[another])? else {
                return Ok(shape.function(&open));
            };
            open.iter_mut()
                .zip(&agreement)
                .for_each(|(open, &agrees)| *open |= !solution.value(agrees));
            let read = self.encoding.rules[index].read(&solution);
            if self.unread_rows_are_free() && !read.on.is_empty() && !read.off.is_empty() {
                let (least, greatest) = read.envelope(shape);
                (0..open.len()).for_each(|row| open[row] |= least[row] != greatest[row]);
            }
        }
    }
}

/// Takes members from each family in turn, which varies every rule, until they combine into `limit` networks.
/// Returns their places in `known`, and whether every family was used up.
fn grow(
    families: &mut [Family],
    known: &mut [Set<Function>],
    limit: usize,
    budget: &Budget,
) -> (Vec<Vec<u32>>, bool) {
    let mut place = |at: usize, function: Function| known[at].insert_full(function).0 as u32;
    let mut columns: Vec<Vec<u32>> = (0..families.len())
        .map(|at| vec![place(at, families[at].own.clone())])
        .collect();
    let (mut size, mut growing): (usize, VecDeque<usize>) = (1, (0..families.len()).collect());
    while size < limit
        && budget.check().is_ok()
        && let Some(at) = growing.pop_front()
    {
        if let Some(member) = families[at].others.next() {
            size = size.saturating_add(size / columns[at].len());
            columns[at].push(place(at, member));
            growing.push_back(at);
        }
    }
    (columns, growing.is_empty())
}

/// Every way to take one entry from each column.
fn product(columns: &[Vec<u32>]) -> impl Iterator<Item = Vec<u32>> {
    let counters = std::iter::successors(Some(vec![0; columns.len()]), |counter: &Vec<usize>| {
        let raised = (0..columns.len()).rfind(|&at| counter[at] + 1 < columns[at].len())?;
        let mut next = counter.clone();
        next[raised] += 1;
        next[raised + 1..].fill(0);
        Some(next)
    });
    counters.map(|counter| {
        columns
            .iter()
            .zip(counter)
            .map(|(column, at)| column[at])
            .collect()
    })
}
