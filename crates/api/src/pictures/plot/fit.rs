//! Data against a model's run: a small plot for each condition and measured node.

use std::collections::BTreeSet;

use bnet_engine::network::{Network, NodeId, Sample, State};
use bnet_model::text::listed;
use plotters::prelude::*;
use plotters::style::text_anchor::HPos;

use super::canvas::{
    self, Area, BLUE, Drawn, INK, Legend, MARGIN, MUTED, Mark, PALE, TOP, VERMILION,
};

const MAX_NODES: usize = 100;
const MAX_POINTS: usize = 50_000;
const LISTED_TIMES: usize = 12;
/// The height of one small plot, and the gap between two, in pixels.
const HEIGHT: i32 = 34;
const GAP: i32 = 6;
/// The background of a small plot in which the model misses a measurement.
const TINT: RGBColor = RGBColor(251, 229, 213);

/// One condition. The three lists have an entry for each time point.
pub struct TimeCourse<'a> {
    pub label: String,
    pub times: &'a [f64],
    pub samples: &'a [Sample],
    pub run: &'a [State],
}

/// One measurement of a node.
struct Point {
    time_point: usize,
    is_on: bool,
    is_matched: bool,
}

impl TimeCourse<'_> {
    fn points(&self, node: NodeId) -> Vec<Point> {
        let mut points = Vec::new();
        for (time_point, (sample, state)) in self.samples.iter().zip(self.run).enumerate() {
            if let Some(&is_on) = sample.get(&node) {
                points.push(Point {
                    time_point,
                    is_on,
                    is_matched: is_on == state[node.index()],
                });
            }
        }
        points
    }
}

/// Conditions are rows and measured nodes are columns. Time points are evenly spaced, whatever
/// their times.
pub fn fit(title: &str, network: &Network, courses: &[TimeCourse]) -> String {
    let mut measured: BTreeSet<NodeId> = BTreeSet::new();
    let mut time_points = 0;
    for course in courses {
        time_points = time_points.max(course.run.len());
        for sample in course.samples {
            measured.extend(sample.keys());
        }
    }
    let nodes: Vec<NodeId> = measured.iter().copied().take(MAX_NODES).collect();
    let points_in_row = (nodes.len() * time_points).max(1);
    let most_rows = (MAX_POINTS / points_in_row).max(1);
    let shown = &courses[..courses.len().min(most_rows)];

    let remark = canvas::first_of(shown.len(), courses.len(), "conditions")
        + &canvas::first_of(nodes.len(), measured.len(), "measured nodes")
        + &summary(courses);
    let legend = Legend(vec![
        (Mark::Line, BLUE, "model (high is on)"),
        (Mark::Dot, INK, "data that it matches"),
        (Mark::Cross, VERMILION, "data that it misses"),
    ]);
    let mut names = Vec::new();
    for &node in &nodes {
        names.push(canvas::label(network.name(node)));
    }
    let mut labels = Vec::new();
    for course in shown {
        labels.push(canvas::label(&course.label));
    }

    let width = (11 * time_points as i32 + 8).clamp(56, 200);
    let mut heading = canvas::style(&INK, HPos::Center);
    let mut heading_height = canvas::TYPE;
    if canvas::widest(&names) > width {
        heading = canvas::style(&INK, HPos::Left).transform(FontTransform::Rotate270);
        heading_height = canvas::widest(&names);
    }
    let left = MARGIN + canvas::widest(&labels) + 8;
    let top = TOP + canvas::LEGEND + heading_height + GAP;
    let x = |column: usize| left + (width + GAP) * column as i32;
    let y = |row: usize| top + (HEIGHT + GAP) * row as i32;
    let sheet_width = legend.width().max(x(nodes.len()) + MARGIN);
    let sheet_height = y(shown.len()) + MARGIN;

    canvas::document(title, &remark, (sheet_width, sheet_height), |area| {
        legend.draw(area)?;
        for (column, name) in names.iter().enumerate() {
            area.draw_text(name, &heading, (x(column) + width / 2, top - 10))?;
        }
        let label_style = canvas::style(&INK, HPos::Right);
        for (row, (course, label)) in shown.iter().zip(&labels).enumerate() {
            area.draw_text(label, &label_style, (left - 8, y(row) + HEIGHT / 2))?;
            for (column, &node) in nodes.iter().enumerate() {
                draw_cell(area, (x(column), y(row)), width, course, node)?;
            }
        }
        Ok(())
    })
}

fn summary(courses: &[TimeCourse]) -> String {
    let mut matched = 0;
    let mut all = 0;
    for course in courses {
        for (sample, state) in course.samples.iter().zip(course.run) {
            for (node, &is_on) in sample {
                all += 1;
                if state[node.index()] == is_on {
                    matched += 1;
                }
            }
        }
    }
    let mut times = "Each condition's own time points run from left to right.".to_owned();
    if let Some(first) = courses.first()
        && courses.iter().all(|course| course.times == first.times)
    {
        let list = listed(first.times.iter().map(f64::to_string), LISTED_TIMES);
        times = format!("Times, left to right: {list}.");
    }
    format!("{matched} of {all} measurements match. {times}")
}

fn draw_cell(
    area: &Area,
    (left, top): (i32, i32),
    width: i32,
    course: &TimeCourse,
    node: NodeId,
) -> Drawn {
    let gaps = course.run.len().max(2) as i32 - 1;
    let place = |time_point: usize, is_on: bool| {
        let x = left + 8 + (width - 16) * time_point as i32 / gaps;
        let y = if is_on { top + 8 } else { top + HEIGHT - 8 };
        (x, y)
    };
    let points = course.points(node);

    let all_match = points.iter().all(|point| point.is_matched);
    let background = if all_match { PALE } else { TINT };
    let corners = [(left, top), (left + width, top + HEIGHT)];
    area.draw(&Rectangle::new(corners, background.filled()))?;

    let mut line = Vec::new();
    for (time_point, state) in course.run.iter().enumerate() {
        line.push(place(time_point, state[node.index()]));
    }
    let colour = if points.is_empty() { MUTED } else { BLUE };
    area.draw(&PathElement::new(line, colour.stroke_width(2)))?;

    for point in points {
        let centre = place(point.time_point, point.is_on);
        if point.is_matched {
            Mark::Dot.draw(area, centre, INK)?;
        } else {
            Mark::Cross.draw(area, centre, VERMILION)?;
        }
    }
    Ok(())
}
