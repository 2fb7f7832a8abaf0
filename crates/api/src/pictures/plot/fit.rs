//! Data against a model's run: a small plot for each condition and measured node.

use std::collections::BTreeSet;

use plotters::prelude::*;
use plotters::style::text_anchor::HPos;

use super::canvas::{
    self, Area, BLUE, Drawn, INK, Legend, MARGIN, MUTED, Mark, PALE, TOP, VERMILION,
};
use crate::fitting::Data;
use bnet_engine::network::{Network, NodeId, Sample, State};

const MAX_NODES: usize = 100;
const MAX_POINTS: usize = 50_000;
const HEIGHT: i32 = 34;
const GAP: i32 = 6;
const TINT: RGBColor = RGBColor(251, 229, 213);

/// One condition. The three lists have an entry for each time point.
pub struct Course<'a> {
    pub label: String,
    pub times: &'a [f64],
    pub samples: &'a [Sample],
    pub run: &'a [State],
}

impl<'a> Course<'a> {
    /// One for each condition, given its run.
    pub fn all(data: &'a Data, runs: &'a [Vec<State>]) -> Vec<Self> {
        let conditions = data.conditions.iter().zip(&data.courses).zip(runs);
        conditions
            .map(|((condition, course), run)| Self {
                label: course.label.clone(),
                times: &condition.times,
                samples: &condition.samples,
                run,
            })
            .collect()
    }

    /// The measurements of a node: the time point, the value, and whether the run has that value too.
    fn measurements(&self, node: NodeId) -> impl Iterator<Item = (usize, bool, bool)> {
        let points = self.samples.iter().zip(self.run).enumerate();
        points.filter_map(move |(at, (sample, state))| {
            sample
                .get(&node)
                .map(|&on| (at, on, on == state[node.index()]))
        })
    }
}

/// Conditions are rows and measured nodes are columns. Time points are evenly spaced, whatever their times.
pub fn fit(title: &str, network: &Network, courses: &[Course]) -> String {
    let measured: BTreeSet<NodeId> = courses
        .iter()
        .flat_map(|c| c.samples)
        .flat_map(|values| values.keys())
        .copied()
        .collect();
    let nodes: Vec<NodeId> = measured.iter().copied().take(MAX_NODES).collect();
    let points = courses
        .iter()
        .map(|course| course.run.len())
        .max()
        .unwrap_or(0);
    let shown = &courses[..courses
        .len()
        .min((MAX_POINTS / (nodes.len() * points).max(1)).max(1))];
    let remark = canvas::first_of(shown.len(), courses.len(), "conditions")
        + &canvas::first_of(nodes.len(), measured.len(), "measured nodes")
        + &summary(courses);
    let legend = Legend(vec![
        (Mark::Line, BLUE, "model (high is on)"),
        (Mark::Dot, INK, "data that it matches"),
        (Mark::Cross, VERMILION, "data that it misses"),
    ]);
    let names: Vec<String> = nodes
        .iter()
        .map(|&node| canvas::label(network.name(node)))
        .collect();
    let labels: Vec<String> = shown
        .iter()
        .map(|course| canvas::label(&course.label))
        .collect();
    let width = (11 * points as i32 + 8).clamp(56, 200);
    let (heading, heading_height) = match canvas::widest(&names) {
        widest if widest > width => (
            canvas::style(&INK, HPos::Left).transform(FontTransform::Rotate270),
            widest,
        ),
        _ => (canvas::style(&INK, HPos::Center), 12),
    };
    let (left, top) = (
        MARGIN + canvas::widest(&labels) + 8,
        TOP + canvas::LEGEND + heading_height + GAP,
    );
    let x = |column: usize| left + (width + GAP) * column as i32;
    let y = |row: usize| top + (HEIGHT + GAP) * row as i32;
    canvas::document(
        title,
        &remark,
        (
            legend.width().max(x(nodes.len()) + MARGIN),
            y(shown.len()) + MARGIN,
        ),
        |area| {
            legend.draw(area)?;
            for (column, name) in names.iter().enumerate() {
                area.draw_text(name, &heading, (x(column) + width / 2, top - 10))?;
            }
            for (row, (course, label)) in shown.iter().zip(&labels).enumerate() {
                area.draw_text(
                    label,
                    &canvas::style(&INK, HPos::Right),
                    (left - 8, y(row) + HEIGHT / 2),
                )?;
                for (column, &node) in nodes.iter().enumerate() {
                    cell(area, (x(column), y(row)), width, course, node)?;
                }
            }
            Ok(())
        },
    )
}

fn summary(courses: &[Course]) -> String {
    let values = courses
        .iter()
        .flat_map(|course| course.samples.iter().zip(course.run));
    let hits = values
        .flat_map(|(sample, state)| sample.iter().map(|(node, &on)| state[node.index()] == on));
    let (matched, all) = hits.fold((0, 0), |(matched, all), hit| {
        (matched + usize::from(hit), all + 1)
    });
    let times = match courses.first() {
        Some(first) if courses.iter().all(|course| course.times == first.times) => {
            format!(
                "Times, left to right: {}.",
                bnet_model::text::listed(first.times.iter().map(f64::to_string), 12)
            )
        }
        _ => "Each condition's own time points run from left to right.".to_owned(),
    };
    format!("{matched} of {all} measurements match. {times}")
}

fn cell(area: &Area, (left, top): (i32, i32), width: i32, course: &Course, node: NodeId) -> Drawn {
    let gaps = course.run.len().max(2) as i32 - 1;
    let place = |at: usize, on: bool| {
        (
            left + 8 + (width - 16) * at as i32 / gaps,
            top + if on { 8 } else { HEIGHT - 8 },
        )
    };
    let background = if course.measurements(node).all(|(.., matches)| matches) {
        PALE
    } else {
        TINT
    };
    area.draw(&Rectangle::new(
        [(left, top), (left + width, top + HEIGHT)],
        background.filled(),
    ))?;
    let line: Vec<_> = course
        .run
        .iter()
        .enumerate()
        .map(|(at, state)| place(at, state[node.index()]))
        .collect();
    let colour = if course.measurements(node).next().is_some() {
        BLUE
    } else {
        MUTED
    };
    area.draw(&PathElement::new(line, colour.stroke_width(2)))?;
    course
        .measurements(node)
        .try_for_each(|(at, on, matches)| match matches {
            true => Mark::Dot.draw(area, place(at, on), INK),
            false => Mark::Cross.draw(area, place(at, on), VERMILION),
        })
}
