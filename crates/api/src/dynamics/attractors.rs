//! A model's attractors, under whichever update is asked for.

use std::io::{self, Write};

use bnet_engine::budget::Budget;
use bnet_engine::dynamics::Scheme;
use bnet_engine::network::Pins;
use serde::Serialize;

use super::asynchronous::AsynchronousAttractors;
use super::attractors_question::AttractorsQuestion;
use super::grid::Detail;
use super::states::circumstances;
use super::synchronous::SynchronousAttractors;
use crate::answer::Answer;
use crate::caveat::Caveat;
use crate::error::Error;
use crate::model::Model;
use crate::page::Page;
use crate::settings::UpdateOptions;

#[derive(Clone, Debug, Serialize)]
#[serde(tag = "update", rename_all = "lowercase")]
pub enum Attractors {
    Synchronous(SynchronousAttractors),
    Asynchronous(AsynchronousAttractors),
}

impl Model {
    pub fn attractors(
        &self,
        question: &AttractorsQuestion,
        budget: &Budget,
    ) -> Result<Answer<Attractors>, Error> {
        let setup = self.setup(&question.pin)?;
        let update = self.update_settings(&UpdateOptions {
            scheme: question.update.clone(),
            seed: question.seed,
            ..UpdateOptions::default()
        });
        if update.scheme == Scheme::Asynchronous {
            let answer = self.asynchronous_attractors(question, setup, budget)?;
            return Ok(answer.map(Attractors::Asynchronous));
        }
        // A `set` line may name another scheme for the runs and the mean field.
        if question.update.is_some() && update.scheme != Scheme::Synchronous {
            return Err(Error::usage(
                "--update: attractors are found for `synchronous` and `asynchronous` only.",
            ));
        }
        if question.start.is_given() {
            return Err(Error::usage(
                "A start needs --update asynchronous. `bnet simulate` follows a synchronous run.",
            ));
        }
        let answer = self.synchronous_attractors(question, setup, update.seed, budget)?;
        Ok(answer.map(Attractors::Synchronous))
    }
}

impl Attractors {
    fn model_and_pins(&self) -> (&Model, &Pins) {
        match self {
            Self::Synchronous(found) => (&found.model, &found.pins),
            Self::Asynchronous(found) => (&found.model, &found.pins),
        }
    }
}

impl Answer<Attractors> {
    /// Such as `3 attractors of the asynchronous update`.
    pub fn headline(&self) -> String {
        let extent = if self.is_complete() { "" } else { "At least " };
        let headline = match &self.value {
            Attractors::Synchronous(found) => found.headline(),
            Attractors::Asynchronous(found) => found.headline(),
        };
        format!("{extent}{headline}")
    }

    /// For a terminal, which shows the caveats apart.
    pub fn page(&self, detail: Detail) -> Page {
        let mut page = Page::new();
        page.paragraph(self.headline());
        let (model, pins) = self.value.model_and_pins();
        if !pins.is_empty() {
            page.line(format!("Pinned: {}", model.project().describe_values(pins)));
        }
        self.add_tables(&mut page, detail);
        self.add_shortfall(&mut page);
        page
    }

    /// For a page that stands alone, under a title and with its caveats.
    pub fn titled_page(&self) -> Page {
        let (_, pins) = self.value.model_and_pins();
        let mut page = Page::titled(self.headline() + &circumstances(pins.len(), &self.caveats));
        if !self.is_complete() {
            let update = match self.value {
                Attractors::Synchronous(_) => Scheme::Synchronous,
                Attractors::Asynchronous(_) => Scheme::Asynchronous,
            };
            page.paragraph(format!(
                "This list is incomplete; `bnet attractors --update {update} --limit all` goes on."
            ));
        }
        page.lines(Caveat::notes(&self.caveats));
        self.add_tables(&mut page, Detail::Full);
        page
    }

    pub fn write_csv(&self, out: &mut impl Write) -> io::Result<()> {
        match &self.value {
            Attractors::Synchronous(found) => found.write_csv(out),
            Attractors::Asynchronous(found) => found.write_csv(out),
        }
    }

    /// The states side by side, as SVG.
    pub fn picture(&self) -> String {
        match &self.value {
            Attractors::Synchronous(found) => found.picture(self.completeness),
            Attractors::Asynchronous(found) => found.picture(self.completeness),
        }
    }

    fn add_tables(&self, page: &mut Page, detail: Detail) {
        match &self.value {
            Attractors::Synchronous(found) => found.add_tables(page, self.completeness, detail),
            Attractors::Asynchronous(found) => found.add_tables(page, self.completeness, detail),
        }
    }
}
