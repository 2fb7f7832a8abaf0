//! The single knock-outs that raise one node in the long run, and those that lower it.

use bnet_engine::budget::Budget;

use super::rank::{RankQuestion, Ranking};
use crate::answer::Answer;
use crate::caveat::Caveat;
use crate::error::Error;
use crate::model::Model;
use crate::page::Page;

/// The most knock-outs in each direction.
const LISTED: usize = 10;

pub struct KnockOutScreen {
    pub page: Page,
    /// For each table of the page, the node that each row knocks out. The first row of a table is
    /// the baseline, and has no entry.
    pub rows: Vec<Vec<String>>,
}

impl Model {
    /// Which way is the cure depends on the node, so the page has a ranking for each.
    pub fn screen_knock_outs(&self, name: &str, budget: &Budget) -> Result<KnockOutScreen, Error> {
        let pins = &self.project().pins;
        if pins.contains_key(&self.node(name, "--readout")?) {
            return Err(Error::no_answer(format!(
                "`{name}` is pinned, so no knock-out can change it."
            )));
        }
        let mut screen = KnockOutScreen {
            page: Page::titled(format!("Knock-outs that change `{name}`")),
            rows: Vec::new(),
        };
        if !pins.is_empty() {
            let pins = self.network().describe(pins);
            screen.page.paragraph(format!("Already pinned: `{pins}`"));
        }
        let raising = self.knock_outs_for(format!("{name}=1"), &budget.share(2))?;
        let lowering = self.knock_outs_for(format!("{name}=0"), budget)?;
        // A knock-out without effect from this start may have one from another.
        let start = match self.project().initial(None) {
            Some(_) => "as the `initial` line without a name says",
            None => "at random",
        };
        screen.page.paragraph(format!(
            "Cells start {start}. In the long run `{name}` is then on with probability {:.2}.",
            raising.value.baseline.readouts[name]
        ));
        screen.add(&format!("Raising `{name}`"), &raising);
        screen.add(&format!("Lowering `{name}`"), &lowering);

        let mut notes = Vec::new();
        for caveat in raising.caveats.iter().chain(&lowering.caveats) {
            if !notes.contains(&caveat.sentence()) {
                notes.push(caveat.sentence());
            }
        }
        screen.page.lines(notes);
        screen.page.title += &Caveat::in_brackets(&raising.caveats);
        Ok(screen)
    }

    /// Only those that moved the readout the wanted way.
    fn knock_outs_for(&self, readout: String, budget: &Budget) -> Result<Answer<Ranking>, Error> {
        let question = RankQuestion {
            readout: vec![readout],
            value: Some(false),
            limit: LISTED,
            ..RankQuestion::default()
        };
        let mut answer = self.rank(&question, budget)?;
        answer.value.sets.retain(|set| set.effect > 0.0);
        Ok(answer)
    }
}

impl KnockOutScreen {
    fn add(&mut self, heading: &str, answer: &Answer<Ranking>) {
        self.page.heading(heading);
        if answer.value.sets.is_empty() {
            self.page
                .paragraph("None of the single knock-outs that were tried did this in the runs.");
            return;
        }
        self.page.blocks.extend(answer.page().blocks);
        let mut nodes = Vec::new();
        for set in &answer.value.sets {
            nodes.extend(set.pins.iter().map(|(name, _)| name.to_owned()));
        }
        self.rows.push(nodes);
    }
}
