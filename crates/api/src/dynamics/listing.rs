//! Fixed points and trap spaces one by one, in memory that does not grow with their number.

use std::collections::VecDeque;
use std::io::{self, Write};

use bnet_engine::budget::{Budget, Interrupted, WORK_PER_SECOND};
use bnet_engine::completeness::Completeness;
use bnet_engine::dynamics;
use bnet_engine::network::PartialState;
use bnet_engine::network::Subspace;
use bnet_model::text::plural;

use super::grid::{self, Agreement, COLUMNS, Detail, Grid, PLOT_COLUMNS, Unset};
use super::order::NodeOrder;
use super::rows::JsonRows;
use super::states::{StateKind, States, StatesQuestion};
use crate::answer::Answer;
use crate::caveat::Caveat;
use crate::error::Error;
use crate::json;
use crate::model::{Model, Setup};
use crate::page::Page;

/// The work that the count, and the search for nodes that never vary, may each add to a table.
const SUMMARY_WORK: u64 = 2 * WORK_PER_SECOND;

/// A search in progress. It can be written out as it goes, or collected into an answer.
pub struct Listing {
    model: Model,
    setup: Setup,
    order: NodeOrder,
    kind: StateKind,
    search: Box<dyn Iterator<Item = Result<PartialState, Interrupted>>>,
    limit: usize,
    budget: Budget,
    /// Found, and not yet handed out.
    waiting: VecDeque<PartialState>,
    found: usize,
    /// Set once the search has ended.
    ending: Option<Completeness>,
}

/// A search that has ended. Unlike a [`Listing`], it can be shown any number of times.
#[derive(Clone)]
pub struct FinishedListing {
    model: Model,
    setup: Setup,
    order: NodeOrder,
    kind: StateKind,
    states: VecDeque<PartialState>,
    ending: Completeness,
}

impl FinishedListing {
    /// A listing that hands out the same results, and searches for none.
    pub fn replay(&self) -> Listing {
        let finished = self.clone();
        Listing {
            model: finished.model,
            setup: finished.setup,
            order: finished.order,
            kind: finished.kind,
            search: Box::new(std::iter::empty()),
            limit: finished.states.len(),
            budget: Budget::unlimited(),
            found: finished.states.len(),
            waiting: finished.states,
            ending: Some(finished.ending),
        }
    }

    /// Why some results are missing, as the end of a sentence.
    pub fn shortfall(&self) -> Option<&'static str> {
        crate::answer::shortfall(self.ending)
    }
}

impl Model {
    /// The states that no update changes.
    pub fn fixed_points(
        &self,
        question: &StatesQuestion,
        budget: &Budget,
    ) -> Result<Answer<States>, Error> {
        Ok(self
            .list(StateKind::FixedPoint, question, budget)?
            .into_answer())
    }

    /// The smallest subspaces that no update can leave, fixed points first.
    pub fn trap_spaces(
        &self,
        question: &StatesQuestion,
        budget: &Budget,
    ) -> Result<Answer<States>, Error> {
        Ok(self
            .list(StateKind::TrapSpace, question, budget)?
            .into_answer())
    }

    /// Starts either search. It fails if the time runs out before the first result.
    pub fn list(
        &self,
        kind: StateKind,
        question: &StatesQuestion,
        budget: &Budget,
    ) -> Result<Listing, Error> {
        let setup = self.setup(&question.pin)?;
        let order = NodeOrder::new(self, &setup.pins, &question.outputs)?;
        let network = self.network();
        let search: Box<dyn Iterator<Item = _>> = match kind {
            StateKind::FixedPoint => {
                let states = dynamics::fixed_points(network, &setup.pins, &Subspace::new(), budget);
                Box::new(states.map(|state| Ok(state?.into_iter().map(Some).collect())))
            }
            StateKind::TrapSpace => {
                Box::new(dynamics::minimal_trap_spaces(network, &setup.pins, budget))
            }
        };
        let mut listing = Listing {
            model: self.clone(),
            setup,
            order,
            kind,
            search,
            limit: question.limit,
            budget: budget.clone(),
            waiting: VecDeque::new(),
            found: 0,
            ending: None,
        };
        listing.search_ahead(1);
        if listing.ending == Some(Completeness::Time) {
            return Err(Error::out_of_time());
        }
        Ok(listing)
    }
}

impl Listing {
    pub fn caveats(&self) -> &[Caveat] {
        &self.setup.caveats
    }

    /// Searches to the end, and keeps every result.
    pub fn finish(mut self) -> FinishedListing {
        self.search_ahead(usize::MAX);
        FinishedListing {
            model: self.model,
            setup: self.setup,
            order: self.order,
            kind: self.kind,
            states: self.waiting,
            ending: self.ending.expect("the search has ended"),
        }
    }

    pub fn into_answer(mut self) -> Answer<States> {
        let states = States {
            kind: self.kind,
            names: self.model.network().names().clone(),
            found: self.by_ref().collect(),
        };
        self.answer(states)
    }

    /// Writes the JSON of [`Self::into_answer`].
    pub fn write_json(mut self, out: &mut impl Write) -> io::Result<()> {
        let names = self.model.network().names().clone();
        let rows = JsonRows::new(&names);
        let key = self.kind.json_key();
        let mut list = json::List::start(out, key)?;
        for values in self.by_ref() {
            list.push(&rows.render(&values))?;
        }
        list.finish(&self.answer(()))
    }

    /// CSV is plain data, so the caller has to say it if the list is incomplete.
    pub fn write_csv(mut self, out: &mut impl Write) -> io::Result<Answer<()>> {
        self.order.write_csv_header(out, &[])?;
        while let Some(values) = self.next() {
            self.order.write_csv_values(out, &values)?;
            out.flush()?;
        }
        Ok(self.answer(()))
    }

    /// Writes their number and what they share, then the states in tables of a few at a time.
    pub fn write_tables(mut self, out: &mut impl Write, detail: Detail) -> io::Result<()> {
        let (headline, agreements) = match self.kind {
            StateKind::FixedPoint => self.summarise_fixed_points(),
            StateKind::TrapSpace => self.summarise_trap_spaces(),
        };
        let project = self.model.project().clone();
        let order = self.order.clone();
        let grid = Grid {
            project: &project,
            order: &order,
            unset: Unset::Free,
            agreements: &agreements,
            heading: match self.kind {
                StateKind::FixedPoint => "state",
                StateKind::TrapSpace => "space",
            },
            detail,
        };
        writeln!(out, "{headline}")?;
        for line in grid.agreed_lines() {
            writeln!(out, "{line}")?;
        }
        let mut number = 1;
        loop {
            let block: Vec<PartialState> = self.by_ref().take(COLUMNS).collect();
            if block.is_empty() {
                break;
            }
            let mut page = Page::new();
            grid.add_tables(&mut page, number, &block);
            page.write_as_continuation(out)?;
            number += block.len();
        }
        let mut page = Page::new();
        self.answer(()).add_shortfall(&mut page);
        page.write_as_continuation(out)
    }

    /// The first results as an SVG picture. They stay in the list.
    pub fn picture(&mut self) -> String {
        let title = match self.kind {
            StateKind::FixedPoint => "Fixed points",
            StateKind::TrapSpace => "Minimal trap spaces",
        };
        let total = self.total_if_at_most(PLOT_COLUMNS);
        let mut columns = Vec::new();
        for (index, space) in self.waiting.iter().take(PLOT_COLUMNS).enumerate() {
            columns.push(((index + 1).to_string(), space.clone()));
        }
        grid::picture(title, &self.order, &columns, Unset::Free, total)
    }

    fn summarise_fixed_points(&mut self) -> (String, Vec<Agreement>) {
        let nodes = self.model.network().len();
        if let Some(total) = self.total_if_at_most(COLUMNS) {
            let headline = match total {
                0 => "No fixed point. `bnet trap-spaces` shows where the network settles instead."
                    .to_owned(),
                _ => plural(total, "fixed point"),
            };
            return (
                headline,
                grid::agreements(nodes, self.waiting.make_contiguous()),
            );
        }

        let (network, pins) = (self.model.network(), &self.setup.pins);
        let budget = self.budget.with_work_limit(SUMMARY_WORK);
        let headline = match dynamics::count_fixed_points(network, pins, &Subspace::new(), &budget)
        {
            Ok(count) => plural(count, "fixed point"),
            Err(Interrupted) => format!(
                "At least {}; --count takes the time to count them",
                plural(self.waiting.len().min(COLUMNS), "fixed point")
            ),
        };
        let mut agreements = vec![Agreement::Varies; nodes];
        let budget = self.budget.with_work_limit(SUMMARY_WORK);
        if let Ok(Some(common)) = dynamics::common_values(network, pins, &budget) {
            for (node, value) in common {
                agreements[node.index()] = Agreement::Always(Some(value));
            }
        }
        (headline, agreements)
    }

    fn summarise_trap_spaces(&mut self) -> (String, Vec<Agreement>) {
        let nodes = self.model.network().len();
        match self.total_if_at_most(COLUMNS) {
            Some(total) => (
                format!("{} (* is a free node)", plural(total, self.kind.noun())),
                grid::agreements(nodes, self.waiting.make_contiguous()),
            ),
            None => (
                "Minimal trap spaces (* is a free node)".to_owned(),
                vec![Agreement::Varies; nodes],
            ),
        }
    }

    /// The number of results, if it is proven and no more than `most`. They are all waiting then.
    fn total_if_at_most(&mut self, most: usize) -> Option<usize> {
        self.search_ahead(most + 1);
        let is_known = self.ending == Some(Completeness::Complete) && self.found <= most;
        is_known.then_some(self.found)
    }

    /// Searches until this many results are waiting, or the search ends.
    fn search_ahead(&mut self, wanted: usize) {
        while self.waiting.len() < wanted && self.ending.is_none() {
            match self.search.next() {
                None => self.ending = Some(Completeness::Complete),
                Some(Err(Interrupted)) => self.ending = Some(Completeness::Time),
                Some(Ok(_)) if self.found == self.limit => self.ending = Some(Completeness::Limit),
                Some(Ok(space)) => {
                    self.waiting.push_back(space);
                    self.found += 1;
                    if self.found < 1000 || self.found.is_multiple_of(1000) {
                        self.budget.report(|| format!("{} so far", self.found));
                    }
                }
            }
        }
    }

    fn answer<T>(self, value: T) -> Answer<T> {
        let completeness = self.ending.expect("the list was read to its end");
        Answer::so_far(value, completeness, self.setup.caveats)
    }
}

impl Iterator for Listing {
    type Item = PartialState;

    fn next(&mut self) -> Option<PartialState> {
        self.search_ahead(1);
        self.waiting.pop_front()
    }
}
