//! A row for each node, and a column for each step or state.

use plotters::prelude::*;
use plotters::style::text_anchor::HPos;

use super::canvas::{self, Area, Drawn, INK, Legend, MARGIN, MUTED, Mark, PALE, TOP, TYPE};
use bnet_engine::network::Names;

/// The hues of the network view, but apart in lightness too, for print.
const ON: RGBColor = RGBColor(221, 132, 0);
const OFF: RGBColor = RGBColor(140, 192, 235);

const MAX_ROWS: usize = 2000;
const MAX_COLUMNS: usize = 250;
const MAX_CELLS: usize = 100_000;
/// A taller matrix gets small type, and is folded into panels that stand side by side.
const PANEL_ROWS: usize = 50;
/// Panels may fill this width, or more as long as the picture stays taller than it is wide.
const PAGE_WIDTH: i32 = 1450;

/// Values from 0 to 1, by step and then by node: probabilities of being on, or the states of one run.
pub fn heat_map(title: &str, names: &Names, steps: &[Vec<f64>]) -> String {
    let matrix = Matrix::new(names, "step", (0..steps.len()).map(|step| step.to_string()));
    let remark = matrix.remark(names.len(), steps.len(), "steps");
    let colour = |node: usize, step: usize| shade(steps[step][node]);
    if steps
        .iter()
        .flatten()
        .all(|&value| value == 0.0 || value == 1.0)
    {
        let legend = on_and_off();
        return matrix.document(
            title,
            &remark,
            legend.width(),
            |area| legend.draw(area),
            colour,
        );
    }
    let scale = |area: &Area| {
        let (caption, y) = ("probability of being on:  0", TOP + 6);
        let left = MARGIN + canvas::text_width(caption);
        area.draw_text(caption, &canvas::style(&INK, HPos::Left), (MARGIN, y))?;
        for part in 0..=10 {
            Mark::Square.draw(
                area,
                (left + 6 + 12 * part, y),
                shade(f64::from(part) / 10.0),
            )?;
        }
        area.draw_text("1", &canvas::style(&INK, HPos::Left), (left + 140, y))
    };
    matrix.document(title, &remark, 350, scale, colour)
}

/// Labelled states side by side: fixed points, the states of cycles, or trap spaces, whose free nodes are `None`.
pub fn grid(
    title: &str,
    names: &Names,
    states: &[(String, Vec<Option<bool>>)],
    unset: &'static str,
) -> String {
    let matrix = Matrix::new(
        names,
        "",
        states.iter().map(|(label, _)| canvas::label(label)),
    );
    let mut legend = on_and_off();
    if states.iter().any(|(_, state)| state.contains(&None)) {
        legend.0.push((Mark::Square, PALE, unset));
    }
    let remark = if states.is_empty() {
        "None.".into()
    } else {
        matrix.remark(names.len(), states.len(), "states")
    };
    let colour =
        |node: usize, state: usize| states[state].1[node].map_or(PALE, |on| shade(f64::from(on)));
    matrix.document(
        title,
        &remark,
        legend.width(),
        |area| legend.draw(area),
        colour,
    )
}

fn on_and_off() -> Legend<'static> {
    Legend(vec![(Mark::Square, ON, "on"), (Mark::Square, OFF, "off")])
}

fn shade(value: f64) -> RGBColor {
    let (end, certainty) = (
        if value < 0.5 { OFF } else { ON },
        (2.0 * value - 1.0).abs(),
    );
    let mix = |from: u8, to: u8| {
        (f64::from(from) + (f64::from(to) - f64::from(from)) * certainty).round() as u8
    };
    RGBColor(mix(PALE.0, end.0), mix(PALE.1, end.1), mix(PALE.2, end.2))
}

struct Matrix {
    rows: Vec<String>,
    columns: Vec<String>,
    /// What the columns count, if they are numbered.
    axis: &'static str,
    /// In pixels: the width of a cell, its height, and the size of the type.
    cell: i32,
    row: i32,
    font: i32,
}

impl Matrix {
    fn new(names: &Names, axis: &'static str, columns: impl Iterator<Item = String>) -> Self {
        let rows: Vec<String> = names
            .iter()
            .take(MAX_ROWS)
            .map(|name| canvas::label(name))
            .collect();
        let columns: Vec<String> = columns
            .take(MAX_COLUMNS.min(MAX_CELLS / rows.len().max(1)))
            .collect();
        let [width, widest_cell, row, font] = if rows.len() > PANEL_ROWS {
            [320, 10, 12, 10]
        } else {
            [900, 26, 16, TYPE]
        };
        let cell = (width / columns.len().max(1) as i32).clamp(4, widest_cell);
        Self {
            rows,
            columns,
            axis,
            cell,
            row,
            font,
        }
    }

    fn widest(&self, labels: &[String]) -> i32 {
        canvas::widest(labels) * self.font / TYPE
    }

    fn remark(&self, nodes: usize, columns: usize, nouns: &str) -> String {
        canvas::first_of(self.rows.len(), nodes, "nodes")
            + &canvas::first_of(self.columns.len(), columns, nouns)
    }

    /// Names stand upright where they would not fit across; numbers are thinned out instead.
    fn has_upright_labels(&self) -> bool {
        self.widest(&self.columns) > self.cell
            && self
                .columns
                .iter()
                .any(|label| label.parse::<usize>().is_err())
    }

    fn document(
        &self,
        title: &str,
        remark: &str,
        legend_width: i32,
        legend: impl FnOnce(&Area) -> Drawn,
        colour: impl Fn(usize, usize) -> RGBColor,
    ) -> String {
        let gutter = |rows: &[String]| self.widest(rows).max(canvas::text_width(self.axis)) + 8;
        let body = self.cell * self.columns.len() as i32 + MARGIN;
        let width = |height: usize| {
            MARGIN
                + self
                    .rows
                    .chunks(height)
                    .map(|rows| gutter(rows) + body)
                    .sum::<i32>()
        };
        let heights = (2..=self.rows.len().div_ceil(PANEL_ROWS))
            .map(|panels| self.rows.len().div_ceil(panels));
        let folded = heights
            .take_while(|&height| width(height) <= PAGE_WIDTH.max(self.row * height as i32))
            .last();
        let height = folded.unwrap_or(self.rows.len().max(1));
        let top = TOP
            + canvas::LEGEND
            + if self.has_upright_labels() {
                self.widest(&self.columns)
            } else {
                14
            };
        canvas::document(
            title,
            remark,
            (
                width(height).max(legend_width),
                top + self.row * height as i32 + MARGIN,
            ),
            |area| {
                legend(area)?;
                let mut left = MARGIN;
                for (panel, rows) in self.rows.chunks(height).enumerate() {
                    left += gutter(rows);
                    self.heading(area, (left, top))?;
                    self.panel(area, (left, top), rows, |row, column| {
                        colour(panel * height + row, column)
                    })?;
                    left += body;
                }
                Ok(())
            },
        )
    }

    fn heading(&self, area: &Area, (left, top): (i32, i32)) -> Drawn {
        let (style, needed, y) = match self.has_upright_labels() {
            true => (
                canvas::sized(self.font, &INK, HPos::Left).transform(FontTransform::Rotate270),
                self.font,
                top - 4,
            ),
            false => (
                canvas::sized(self.font, &MUTED, HPos::Center),
                self.widest(&self.columns) + 4,
                top - 10,
            ),
        };
        let stride = [1, 2, 5, 10]
            .into_iter()
            .find(|&stride| stride as i32 * self.cell >= needed)
            .unwrap_or(20);
        area.draw_text(
            self.axis,
            &canvas::sized(self.font, &MUTED, HPos::Right),
            (left - 8, y),
        )?;
        let mut shown = self.columns.iter().zip(0..).step_by(stride);
        shown.try_for_each(|(label, column)| {
            area.draw_text(
                label,
                &style,
                (left + self.cell * column + self.cell / 2, y),
            )
        })
    }

    fn panel(
        &self,
        area: &Area,
        (left, top): (i32, i32),
        rows: &[String],
        colour: impl Fn(usize, usize) -> RGBColor,
    ) -> Drawn {
        let x = |column: usize| left + self.cell * column as i32;
        for (row, name) in rows.iter().enumerate() {
            let y = top + self.row * row as i32;
            area.draw_text(
                name,
                &canvas::sized(self.font, &INK, HPos::Right),
                (left - 8, y + self.row / 2),
            )?;
            let colours: Vec<RGBColor> = (0..self.columns.len())
                .map(|column| colour(row, column))
                .collect();
            // One rectangle for each stretch of a colour keeps the file small.
            let mut start = 0;
            for stretch in colours.chunk_by(PartialEq::eq) {
                let corners = [(x(start), y), (x(start + stretch.len()), y + self.row - 1)];
                area.draw(&Rectangle::new(corners, stretch[0].filled()))?;
                start += stretch.len();
            }
        }
        let bottom = top + self.row * rows.len() as i32;
        let mut gaps = (1..self.columns.len()).filter(|_| self.cell >= 8);
        gaps.try_for_each(|column| {
            area.draw(&Rectangle::new(
                [(x(column) - 1, top), (x(column), bottom)],
                WHITE.filled(),
            ))
        })
    }
}
