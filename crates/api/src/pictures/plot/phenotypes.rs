//! A heat map of phenotypes: a column for each combination of the inputs, and a cell for what an
//! output does there.

use plotters::prelude::*;
use plotters::style::text_anchor::HPos;

use super::canvas::{self, Area, Drawn, INK, LEGEND, Legend, MARGIN, MUTED, Mark, TOP};

/// These three differ in lightness too, for print.
const ON: RGBColor = RGBColor(221, 132, 0);
const OFF: RGBColor = RGBColor(190, 220, 244);
const OSCILLATES: RGBColor = RGBColor(112, 48, 130);
const UNKNOWN: RGBColor = RGBColor(150, 150, 150);

/// These are in pixels.
const ROW_HEIGHT: i32 = 16;
const GAP: i32 = 16;
/// Panels stand side by side up to this width.
const PAGE_WIDTH: i32 = 1450;
/// A narrower cell has no room for a digit.
const WIDTH_FOR_DIGIT: i32 = 8;

pub struct PhenotypeMap {
    /// The value of each input in each column.
    pub inputs: Vec<MapRow<String>>,
    pub columns: usize,
    /// They all have rows with the same labels.
    pub panels: Vec<MapPanel>,
}

pub struct MapPanel {
    pub title: String,
    /// A cell has a stripe for each behaviour that an attractor shows there.
    pub rows: Vec<MapRow<Vec<Behaviour>>>,
}

pub struct MapRow<T> {
    pub label: String,
    pub cells: Vec<T>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Behaviour {
    /// At one of the levels from 0 to `top`.
    Steady {
        level: usize,
        top: usize,
    },
    Oscillates,
    Unknown,
}

pub fn phenotype_map(title: &str, remark: &str, map: &PhenotypeMap) -> String {
    let layout = Layout::new(map);
    let mut legend = Legend(vec![
        (Mark::Square, ON, "on"),
        (Mark::Square, OFF, "off"),
        (Mark::Square, OSCILLATES, "oscillates"),
    ]);
    let rows = map.panels.iter().flat_map(|panel| &panel.rows);
    let mut cells = rows.flat_map(|row| &row.cells);
    if cells.clone().any(|cell| cell.contains(&Behaviour::Unknown)) {
        legend.0.push((Mark::Square, UNKNOWN, "unknown"));
    }
    let mut remark = remark.to_owned();
    if cells.any(|cell| cell.len() > 1) {
        remark.insert_str(0, "In a split cell, the attractors differ. ");
    }
    let bands = map.panels.len().div_ceil(layout.panels_per_band) as i32;
    let width = layout.left + layout.panels_per_band as i32 * layout.panel_width;
    let size = (
        width.max(legend.width()),
        TOP + LEGEND + bands * layout.band_height,
    );
    canvas::document(title, &remark, size, |area| {
        legend.draw(area)?;
        for (band, panels) in (0..).zip(map.panels.chunks(layout.panels_per_band)) {
            let top = TOP + LEGEND + band * layout.band_height;
            layout.draw_labels(area, &panels[0], top)?;
            for (place, panel) in (0..).zip(panels) {
                layout.draw_panel(area, panel, (layout.left + place * layout.panel_width, top))?;
            }
        }
        Ok(())
    })
}

/// A band is a row of panels, with the labels on its left. Lengths are in pixels, with the gaps.
struct Layout<'a> {
    map: &'a PhenotypeMap,
    left: i32,
    cell_width: i32,
    panel_width: i32,
    panels_per_band: usize,
    /// From the top of a band to its inputs, and to its rows.
    inputs_offset: i32,
    rows_offset: i32,
    band_height: i32,
}

impl<'a> Layout<'a> {
    fn new(map: &'a PhenotypeMap) -> Self {
        let rows = map.panels.first().map_or(&[][..], |panel| &panel.rows);
        let mut labels: Vec<String> = rows.iter().map(|row| canvas::label(&row.label)).collect();
        labels.extend(map.inputs.iter().map(|input| canvas::label(&input.label)));
        let left = MARGIN + canvas::widest(labels) + 8;
        let title_width = canvas::widest(map.panels.iter().map(|it| canvas::label(&it.title)));
        let columns = map.columns.max(1) as i32;
        let cell_width = (1200 / columns).clamp(4, 18);
        let panel_width = title_width.max(columns * cell_width) + GAP;
        let fitting = ((PAGE_WIDTH - left) / panel_width).max(1) as usize;
        let inputs_offset = if title_width > 0 { ROW_HEIGHT + 4 } else { 0 };
        let rows_offset = inputs_offset + map.inputs.len() as i32 * ROW_HEIGHT + 4;
        Self {
            map,
            left,
            cell_width,
            panel_width,
            panels_per_band: fitting.min(map.panels.len()).max(1),
            inputs_offset,
            rows_offset,
            band_height: rows_offset + rows.len() as i32 * ROW_HEIGHT + GAP,
        }
    }

    fn draw_labels(&self, area: &Area, panel: &MapPanel, top: i32) -> Drawn {
        let x = self.left - 8;
        for (index, input) in (0..).zip(&self.map.inputs) {
            let y = top + self.inputs_offset + index * ROW_HEIGHT + ROW_HEIGHT / 2;
            let style = canvas::style(&MUTED, HPos::Right);
            area.draw_text(&canvas::label(&input.label), &style, (x, y))?;
        }
        for (index, row) in (0..).zip(&panel.rows) {
            let y = top + self.rows_offset + index * ROW_HEIGHT + ROW_HEIGHT / 2;
            let style = canvas::style(&INK, HPos::Right);
            area.draw_text(&canvas::label(&row.label), &style, (x, y))?;
        }
        Ok(())
    }

    fn draw_panel(&self, area: &Area, panel: &MapPanel, (left, top): (i32, i32)) -> Drawn {
        let style = canvas::style(&INK, HPos::Left);
        area.draw_text(
            &canvas::label(&panel.title),
            &style,
            (left, top + ROW_HEIGHT / 2),
        )?;
        for (index, input) in (0..).zip(&self.map.inputs) {
            let y = top + self.inputs_offset + index * ROW_HEIGHT + ROW_HEIGHT / 2;
            for (column, value) in (0..).zip(&input.cells) {
                let x = left + column * self.cell_width + self.cell_width / 2;
                let colour = if value == "0" { UNKNOWN } else { INK };
                if self.cell_width >= WIDTH_FOR_DIGIT {
                    area.draw_text(value, &canvas::sized(11, &colour, HPos::Center), (x, y))?;
                } else if value != "0" {
                    area.draw(&Circle::new((x, y), 1, INK.filled()))?;
                }
            }
        }
        for (index, row) in (0..).zip(&panel.rows) {
            let y = top + self.rows_offset + index * ROW_HEIGHT;
            for (column, cell) in (0..).zip(&row.cells) {
                self.draw_cell(area, cell, (left + column * self.cell_width, y))?;
            }
        }
        Ok(())
    }

    /// The stripes stand side by side in a wide cell, and above each other in a narrow one.
    fn draw_cell(&self, area: &Area, cell: &[Behaviour], (x, y): (i32, i32)) -> Drawn {
        let (width, height, stripes) = (self.cell_width - 1, ROW_HEIGHT - 2, cell.len() as i32);
        let is_wide = self.cell_width >= WIDTH_FOR_DIGIT;
        for (stripe, &behaviour) in (0..).zip(cell) {
            let corners = if is_wide {
                let (from, to) = (stripe * width / stripes, (stripe + 1) * width / stripes);
                [(x + from, y), (x + to, y + height)]
            } else {
                let (from, to) = (stripe * height / stripes, (stripe + 1) * height / stripes);
                [(x, y + from), (x + width, y + to)]
            };
            area.draw(&Rectangle::new(corners, colour(behaviour).filled()))?;
        }
        if let [Behaviour::Steady { level, top: 2.. }] = cell
            && is_wide
        {
            let style = canvas::sized(10, &INK, HPos::Center);
            area.draw_text(&level.to_string(), &style, (x + width / 2, y + height / 2))?;
        }
        Ok(())
    }
}

/// A level between off and the top is a paler shade of on.
fn colour(behaviour: Behaviour) -> RGBColor {
    match behaviour {
        Behaviour::Steady { level: 0, .. } => OFF,
        Behaviour::Steady { level, top } => {
            let paler = |full: u8| 255 - (usize::from(255 - full) * level / top) as u8;
            RGBColor(paler(ON.0), paler(ON.1), paler(ON.2))
        }
        Behaviour::Oscillates => OSCILLATES,
        Behaviour::Unknown => UNKNOWN,
    }
}
