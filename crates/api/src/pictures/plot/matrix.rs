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

/// Values from 0 to 1, by step and then by node: probabilities of being on, or the states of one
/// run.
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
    matrix.document(title, &remark, 350, draw_scale, colour)
}

/// The legend of a heat map.
fn draw_scale(area: &Area) -> Drawn {
    let caption = "probability of being on:  0";
    let y = TOP + 6;
    let left = MARGIN + canvas::text_width(caption);
    area.draw_text(caption, &canvas::style(&INK, HPos::Left), (MARGIN, y))?;
    for tenths in 0..=10 {
        let colour = shade(f64::from(tenths) / 10.0);
        Mark::Square.draw(area, (left + 6 + 12 * tenths, y), colour)?;
    }
    area.draw_text("1", &canvas::style(&INK, HPos::Left), (left + 140, y))
}

/// Labelled states side by side. `unset` is what the legend calls a node that has no value.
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
    let end = if value < 0.5 { OFF } else { ON };
    let certainty = (2.0 * value - 1.0).abs();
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
    /// These three are in pixels.
    cell_width: i32,
    row_height: i32,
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
        let count = columns.len().max(1) as i32;
        let mut matrix = Self {
            rows,
            columns,
            axis,
            cell_width: (900 / count).clamp(4, 26),
            row_height: 16,
            font: TYPE,
        };
        if matrix.rows.len() > PANEL_ROWS {
            matrix.cell_width = (320 / count).clamp(4, 10);
            matrix.row_height = 12;
            matrix.font = 10;
        }
        matrix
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
        self.widest(&self.columns) > self.cell_width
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
        let panel_rows = self.rows_per_panel();
        let heading_height = if self.has_upright_labels() {
            self.widest(&self.columns)
        } else {
            14
        };
        let top = TOP + canvas::LEGEND + heading_height;
        let width = self.width(panel_rows).max(legend_width);
        let height = top + self.row_height * panel_rows as i32 + MARGIN;
        canvas::document(title, remark, (width, height), |area| {
            legend(area)?;
            let mut left = MARGIN;
            for (panel, rows) in self.rows.chunks(panel_rows).enumerate() {
                left += self.name_width(rows);
                self.heading(area, (left, top))?;
                self.panel(area, (left, top), rows, |row, column| {
                    colour(panel * panel_rows + row, column)
                })?;
                left += self.cells_width();
            }
            Ok(())
        })
    }

    /// Folds the rows into as many panels as fit side by side.
    fn rows_per_panel(&self) -> usize {
        let mut fitting = self.rows.len().max(1);
        for panels in 2..=self.rows.len().div_ceil(PANEL_ROWS) {
            let rows = self.rows.len().div_ceil(panels);
            if self.width(rows) > PAGE_WIDTH.max(self.row_height * rows as i32) {
                break;
            }
            fitting = rows;
        }
        fitting
    }

    fn width(&self, rows_per_panel: usize) -> i32 {
        let mut width = MARGIN;
        for rows in self.rows.chunks(rows_per_panel) {
            width += self.name_width(rows) + self.cells_width();
        }
        width
    }

    /// The room for the names to the left of a panel.
    fn name_width(&self, rows: &[String]) -> i32 {
        self.widest(rows).max(canvas::text_width(self.axis)) + 8
    }

    /// The room for a panel's cells, with the gap after them.
    fn cells_width(&self) -> i32 {
        self.cell_width * self.columns.len() as i32 + MARGIN
    }

    fn heading(&self, area: &Area, (left, top): (i32, i32)) -> Drawn {
        let mut style = canvas::sized(self.font, &MUTED, HPos::Center);
        let mut label_width = self.widest(&self.columns) + 4;
        let mut y = top - 10;
        if self.has_upright_labels() {
            style = canvas::sized(self.font, &INK, HPos::Left).transform(FontTransform::Rotate270);
            label_width = self.font;
            y = top - 4;
        }
        let axis_style = canvas::sized(self.font, &MUTED, HPos::Right);
        area.draw_text(self.axis, &axis_style, (left - 8, y))?;

        // Labels that would overlap are thinned out to every second, fifth and so on.
        let has_room = |stride: &usize| *stride as i32 * self.cell_width >= label_width;
        let stride = [1, 2, 5, 10].into_iter().find(has_room).unwrap_or(20);
        for (column, label) in self.columns.iter().enumerate().step_by(stride) {
            let x = left + self.cell_width * column as i32 + self.cell_width / 2;
            area.draw_text(label, &style, (x, y))?;
        }
        Ok(())
    }

    fn panel(
        &self,
        area: &Area,
        (left, top): (i32, i32),
        rows: &[String],
        colour: impl Fn(usize, usize) -> RGBColor,
    ) -> Drawn {
        let x = |column: usize| left + self.cell_width * column as i32;
        for (row, name) in rows.iter().enumerate() {
            let y = top + self.row_height * row as i32;
            area.draw_text(
                name,
                &canvas::sized(self.font, &INK, HPos::Right),
                (left - 8, y + self.row_height / 2),
            )?;
            let colours: Vec<RGBColor> = (0..self.columns.len())
                .map(|column| colour(row, column))
                .collect();
            // One rectangle for each stretch of a colour keeps the file small.
            let mut start = 0;
            for stretch in colours.chunk_by(PartialEq::eq) {
                let corners = [
                    (x(start), y),
                    (x(start + stretch.len()), y + self.row_height - 1),
                ];
                area.draw(&Rectangle::new(corners, stretch[0].filled()))?;
                start += stretch.len();
            }
        }
        if self.cell_width >= 8 {
            let bottom = top + self.row_height * rows.len() as i32;
            for column in 1..self.columns.len() {
                let gap = [(x(column) - 1, top), (x(column), bottom)];
                area.draw(&Rectangle::new(gap, WHITE.filled()))?;
            }
        }
        Ok(())
    }
}
