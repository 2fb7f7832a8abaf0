//! Fates as a page, as CSV and as pictures.

use std::fmt::Write;

use bnet_model::text::{listed, plural};
use indexmap::IndexMap;

use super::answer::{Chance, Fate, Fates};
use super::runs::percentage;
use crate::answer::Answer;
use crate::page::{Page, Table};
use crate::pictures::plot::{self, FateBars, FateCourse};

/// The most outputs that a sentence, or the name of a fate in a table, has.
const NAMES_IN_SENTENCE: usize = 10;
/// The table of a time course shows one point in so many, and so many fates.
const POINTS_PER_ROW: usize = 5;
const FATES_OVER_TIME: usize = 6;

/// One fate, in each model that has it.
struct Row<'a> {
    name: &'a str,
    by_model: Vec<Option<&'a Fate>>,
}

impl Row<'_> {
    fn chance(&self, model: usize) -> Chance {
        self.by_model[model].map_or(Chance::default(), |fate| fate.chance)
    }

    fn probability_at(&self, model: usize, point: usize) -> f64 {
        self.by_model[model].map_or(0.0, |fate| fate.course[point])
    }

    fn highest_probability(&self) -> f64 {
        let fates = self.by_model.iter().flatten();
        fates
            .map(|fate| fate.chance.probability)
            .fold(0.0, f64::max)
    }

    fn highest_on_the_way(&self) -> f64 {
        let fates = self.by_model.iter().flatten();
        let on_the_way = fates.flat_map(|fate| fate.course.iter().copied());
        on_the_way.fold(self.highest_probability(), f64::max)
    }
}

impl Fates {
    /// In falling order of `weight`.
    fn rows<'a>(&'a self, weight: impl Fn(&Row<'a>) -> f64) -> Vec<Row<'a>> {
        let mut rows: IndexMap<&str, Row> = IndexMap::new();
        for (index, model) in self.models().enumerate() {
            for fate in &model.fates {
                let row = rows.entry(&fate.name).or_insert_with(|| Row {
                    name: &fate.name,
                    by_model: vec![None; self.mutants.len() + 1],
                });
                row.by_model[index] = Some(fate);
            }
        }
        let mut rows: Vec<Row> = rows.into_values().collect();
        rows.retain(|row| weight(row) > 0.0);
        rows.sort_by(|left, right| weight(right).total_cmp(&weight(left)));
        rows
    }

    /// A table with a column for each model.
    fn table_of(&self, subject: &str, lone_column: &str) -> Table {
        if self.mutants.is_empty() {
            return Table::new([subject, lone_column]);
        }
        let names = self.models().map(|model| model.name.as_str());
        Table::new(std::iter::once(subject).chain(names))
    }

    fn fates_table(&self, limit: usize) -> Table {
        let mut table = self.table_of("outputs on", "probability");
        let rows = self.rows(Row::highest_probability);
        let shown = &rows[..rows.len().min(limit)];
        for row in shown {
            let mut cells = vec![shortened(row.name)];
            for model in 0..row.by_model.len() {
                cells.push(with_error(row.chance(model)));
            }
            table.row(cells);
        }
        if shown.len() < rows.len() {
            let mut cells = vec![plural(rows.len() - shown.len(), "other fate")];
            for model in 0..=self.mutants.len() {
                let listed: f64 = shown.iter().map(|row| row.chance(model).probability).sum();
                cells.push(format!("{:.4}", (1.0 - listed).max(0.0)));
            }
            table.row(cells);
        }
        if !self.mutants.is_empty() {
            let shares = self.models().map(|model| percentage(model.unsettled));
            table.row(std::iter::once("(runs not settled)".to_owned()).chain(shares));
        }
        table
    }

    fn outputs_table(&self) -> Table {
        let mut table = self.table_of("output", "probability of being on");
        for name in self.wild_type.shown_chances.keys() {
            let chances = self
                .models()
                .map(|model| with_error(model.shown_chances[name]));
            table.row(std::iter::once(name.clone()).chain(chances));
        }
        table
    }

    fn add_course(&self, page: &mut Page) {
        let mut rows = self.rows(Row::highest_on_the_way);
        let left_out = rows.len().saturating_sub(FATES_OVER_TIME);
        rows.truncate(FATES_OVER_TIME);
        for (index, model) in self.models().enumerate() {
            page.paragraph(format!("Time course of {}:", model.name));
            let mut table = Table::new(["time"]);
            table
                .header
                .extend(rows.iter().map(|row| shortened(row.name)));
            for (point, time) in self.times.iter().enumerate().step_by(POINTS_PER_ROW) {
                // The shortest digits of the wider type would show its rounding.
                let mut cells = vec![(*time as f32).to_string()];
                for row in &rows {
                    cells.push(format!("{:.3}", row.probability_at(index, point)));
                }
                table.row(cells);
            }
            page.table(table);
        }
        if left_out > 0 {
            page.line(format!("Left out: {}.", plural(left_out, "rarer fate")));
        }
    }

    fn fewest_runs(&self) -> u64 {
        self.models().map(|model| model.runs).min().unwrap_or(0)
    }

    /// How the figures were made.
    fn method(&self) -> String {
        let mut runs = plural(self.fewest_runs(), "run");
        if self.models().any(|model| model.runs > self.fewest_runs()) {
            runs = format!("at least {runs}");
        }
        let each = if self.mutants.is_empty() { "" } else { " each" };
        format!("{runs}{each} in continuous time, one node at a time")
    }

    /// A picture travels without its warnings, so its title has this one.
    fn bars_title(&self) -> String {
        let unsettled = self
            .models()
            .map(|model| model.unsettled)
            .fold(0.0, f64::max);
        if self.time.is_some() || unsettled == 0.0 {
            return format!("Fates {}", self.when());
        }
        let most = if self.mutants.is_empty() {
            ""
        } else {
            "up to "
        };
        format!(
            "Fates with {most}{} of the runs not settled",
            percentage(unsettled)
        )
    }

    fn settling(&self) -> Option<String> {
        let unsettled = self.wild_type.unsettled;
        let Some(time) = self.time else {
            let all_settled = self.models().all(|model| model.unsettled == 0.0);
            return all_settled.then(|| "All runs had settled.".to_owned());
        };
        if !self.mutants.is_empty() {
            return Some("A run has not settled while its outputs may still change.".to_owned());
        }
        Some(format!(
            "At time {time}, {} of the runs had not settled, so that their outputs may still change.",
            percentage(unsettled)
        ))
    }

    /// A row for each model and fate, and with a time course for each time too. The long run has
    /// no time, and parts with values that no level has give no level.
    pub fn csv(&self) -> String {
        let mut csv = String::from("model,time");
        for whole in &self.outputs.wholes {
            let _ = write!(csv, ",{}", whole.name);
        }
        csv += ",probability,error,runs,unsettled\n";
        for model in self.models() {
            let name = model.name.replace('"', "\"\"");
            let mut add_row = |time: Option<f64>, fate: &Fate, chance: Chance| {
                let is_at_horizon = time == self.time;
                let time = time.map_or(String::new(), |time| time.to_string());
                let _ = write!(csv, "\"{name}\",{time}");
                for whole in &self.outputs.wholes {
                    let level = whole.level(|part| fate.outputs.by_node().get(&part).copied());
                    let _ = write!(csv, ",{}", level.map_or(String::new(), |it| it.to_string()));
                }
                let Chance { probability, error } = chance;
                let _ = write!(csv, ",{probability},{error},{},", model.runs);
                if is_at_horizon {
                    let _ = write!(csv, "{}", model.unsettled);
                }
                csv.push('\n');
            };
            for (point, &time) in self.times.iter().enumerate() {
                for fate in &model.fates {
                    let probability = fate.course[point];
                    let error = (probability * (1.0 - probability) / model.runs as f64).sqrt();
                    add_row(Some(time), fate, Chance { probability, error });
                }
            }
            // A course that ends at the time asked for has given that time already.
            if self.times.is_empty() || self.time.is_none() {
                for fate in &model.fates {
                    add_row(self.time, fate, fate.chance);
                }
            }
        }
        csv
    }

    /// The time course if there is one, and otherwise the bars, as SVG.
    pub fn picture(&self) -> String {
        if self.times.is_empty() {
            return self.bars();
        }
        let rows = self.rows(Row::highest_on_the_way);
        let mut models = Vec::new();
        for (index, model) in self.models().enumerate() {
            let mut probabilities = Vec::new();
            for row in &rows {
                let points = 0..self.times.len();
                probabilities.push(
                    points
                        .map(|point| row.probability_at(index, point))
                        .collect(),
                );
            }
            let model = model.name.clone();
            models.push(FateCourse {
                model,
                probabilities,
            });
        }
        let names: Vec<String> = rows.iter().map(|row| row.name.to_owned()).collect();
        plot::fate_courses(
            "Fates over time",
            &self.method(),
            &names,
            &self.times,
            &models,
        )
    }

    /// A bar for each fate, as SVG.
    pub fn bars(&self) -> String {
        let rows = self.rows(Row::highest_probability);
        let mut models = Vec::new();
        for (index, model) in self.models().enumerate() {
            models.push(FateBars {
                model: model.name.clone(),
                probabilities: rows
                    .iter()
                    .map(|row| row.chance(index).probability)
                    .collect(),
                errors: rows.iter().map(|row| row.chance(index).error).collect(),
            });
        }
        let names: Vec<String> = rows.iter().map(|row| row.name.to_owned()).collect();
        let remark = format!("{}; ± standard error", self.method());
        plot::fate_bars(&self.bars_title(), &remark, &names, &models)
    }
}

impl Answer<Fates> {
    /// With the `limit` likeliest fates.
    pub fn page(&self, limit: usize) -> Page {
        let fates = &self.value;
        let outputs = &fates.outputs;
        let names = outputs.wholes.iter().map(|whole| &whole.name);
        let names = listed(names, NAMES_IN_SENTENCE);
        let mut page = Page::titled(format!("Fates {}", fates.when()));
        page.paragraph(format!("Fates {}, from {}.", fates.when(), fates.method()));
        page.line(format!("Outputs: {names}."));
        if let Some(remark) = outputs.remark {
            page.line(remark);
        }
        page.table(fates.fates_table(limit));
        if outputs.nodes.len() > 1 {
            page.table(fates.outputs_table());
        }
        page.paragraph(format!(
            "± is the standard error. A fate that no run had may still have a probability of up to {}.",
            rule_of_three(fates.fewest_runs())
        ));
        if let Some(sentence) = fates.settling() {
            page.line(sentence);
        }
        if !fates.times.is_empty() {
            fates.add_course(&mut page);
        }
        page
    }
}

/// The highest probability, at 95% confidence, of what no run has shown. It is rounded up to one
/// digit.
fn rule_of_three(runs: u64) -> String {
    let bound = (3.0 / runs as f64).min(1.0);
    let decimals = (-bound.log10()).ceil();
    let scale = 10f64.powf(decimals);
    format!(
        "{:.*}",
        decimals as usize,
        (bound * scale - 1e-9).ceil() / scale
    )
}

fn with_error(chance: Chance) -> String {
    if chance.probability == 0.0 || chance.probability == 1.0 {
        return chance.probability.to_string();
    }
    // A rare fate must not show as 0.
    let rarity = chance.probability.min(1.0 - chance.probability);
    let decimals = ((-rarity.log10()).ceil() as usize).max(4);
    format!(
        "{:.decimals$} ± {:.decimals$}",
        chance.probability, chance.error
    )
}

fn shortened(name: &str) -> String {
    let parts: Vec<&str> = name.split(" + ").collect();
    if parts.len() <= 2 * NAMES_IN_SENTENCE {
        return name.to_owned();
    }
    let shown = parts[..NAMES_IN_SENTENCE].join(" + ");
    format!("{shown} + {} more", parts.len() - NAMES_IN_SENTENCE)
}
