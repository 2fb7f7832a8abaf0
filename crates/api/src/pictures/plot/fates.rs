//! The probabilities of fates, with a panel for each model: the wild type and its mutants.
//!
//! A fate has the same colour in both charts, as long as they get the fates in the same order.

use plotters::prelude::*;
use plotters::style::text_anchor::HPos;

use super::canvas::{self, Area, Drawn, INK, MARGIN, MUTED, Mark, PALE, SERIES, TOP};

const MAX_FATES: usize = 20;
const MAX_MODELS: usize = 48;
const PANELS_IN_ROW: usize = 4;
/// The height of a bar with its gap, and of a line of the legend, in pixels.
const ROW: i32 = 22;
/// The length of a bar of probability 1.
const BAR_LENGTH: i32 = 180;
/// The room after the longest bar, for its number.
const NUMBER_WIDTH: i32 = 56;
const COURSE_WIDTH: i32 = 340;
const COURSE_HEIGHT: i32 = 260;
/// The colour of the fates for which [`SERIES`] has none left.
const GREY: RGBColor = RGBColor(153, 160, 168);

/// One model's bars. Both lists have an entry for each fate.
pub struct FateBars {
    pub model: String,
    pub probabilities: Vec<f64>,
    /// How far the error bar reaches to each side.
    pub errors: Vec<f64>,
}

/// One model's time course.
pub struct FateCourse {
    pub model: String,
    /// By fate, its probability at each of the times.
    pub probabilities: Vec<Vec<f64>>,
}

/// A row for each fate. The likeliest should come first, since a long list is cut.
pub fn fate_bars(title: &str, remark: &str, fates: &[String], models: &[FateBars]) -> String {
    let mut labels = Vec::new();
    for fate in fates.iter().take(MAX_FATES) {
        labels.push(canvas::label(fate));
    }
    let shown = &models[..models.len().min(MAX_MODELS)];
    let remark = canvas::first_of(labels.len(), fates.len(), "fates")
        + &canvas::first_of(shown.len(), models.len(), "models")
        + remark;
    let names = shown.iter().map(|bars| canvas::label(&bars.model));
    let panels = Panels {
        left: MARGIN + canvas::widest(&labels) + 10,
        top: TOP,
        width: (BAR_LENGTH + NUMBER_WIDTH).max(canvas::widest(names) + MARGIN),
        height: ROW * (labels.len() as i32 + 2) + MARGIN,
    };
    canvas::document(title, &remark, panels.sheet(shown.len()), |area| {
        for (index, bars) in shown.iter().enumerate() {
            let (left, top) = panels.corner(index);
            if left == panels.left {
                for (row, label) in labels.iter().enumerate() {
                    let place = (left - 10, middle_of_bar(top, row));
                    area.draw_text(label, &canvas::style(&INK, HPos::Right), place)?;
                }
            }
            draw_bars(area, (left, top), bars, labels.len())?;
        }
        Ok(())
    })
}

/// A line for each of the first few fates, and one for the sum of the others. `times` ascend.
pub fn fate_courses(
    title: &str,
    remark: &str,
    fates: &[String],
    times: &[f64],
    models: &[FateCourse],
) -> String {
    let mut labels = Vec::new();
    for fate in fates.iter().take(SERIES.len()) {
        labels.push(canvas::label(fate));
    }
    if fates.len() > SERIES.len() {
        labels.push("all other fates".to_owned());
    }
    let shown = &models[..models.len().min(MAX_MODELS)];
    let remark = canvas::first_of(shown.len(), models.len(), "models") + remark;
    let names = shown.iter().map(|course| canvas::label(&course.model));
    let panels = Panels {
        left: MARGIN,
        top: TOP + ROW * labels.len() as i32,
        width: COURSE_WIDTH.max(canvas::widest(names) + 4 * MARGIN),
        height: COURSE_HEIGHT,
    };
    let (width, height) = panels.sheet(shown.len());
    let width = width.max(canvas::widest(&labels) + 20 + 2 * MARGIN);
    canvas::document(title, &remark, (width, height), |area| {
        for (fate, label) in labels.iter().enumerate() {
            let y = TOP + 6 + ROW * fate as i32;
            Mark::Line.draw(area, (MARGIN + 7, y), colour_of(fate))?;
            area.draw_text(label, &canvas::style(&INK, HPos::Left), (MARGIN + 20, y))?;
        }
        for (index, course) in shown.iter().enumerate() {
            let size = (panels.width, panels.height);
            let panel = area.clone().shrink(panels.corner(index), size);
            draw_course(&panel, times, course)?;
        }
        Ok(())
    })
}

/// Equally large panels in rows, in pixels.
struct Panels {
    left: i32,
    top: i32,
    width: i32,
    height: i32,
}

impl Panels {
    fn corner(&self, index: usize) -> (i32, i32) {
        let (row, column) = (index / PANELS_IN_ROW, index % PANELS_IN_ROW);
        (
            self.left + self.width * column as i32,
            self.top + self.height * row as i32,
        )
    }

    /// The size of a sheet with this many panels.
    fn sheet(&self, count: usize) -> (i32, i32) {
        let (rows, columns) = (count.div_ceil(PANELS_IN_ROW), count.min(PANELS_IN_ROW));
        (
            self.left + self.width * columns as i32 + MARGIN,
            self.top + self.height * rows as i32,
        )
    }
}

fn colour_of(fate: usize) -> RGBColor {
    SERIES.get(fate).copied().unwrap_or(GREY)
}

/// The first row of a panel has the model's name.
fn middle_of_bar(top: i32, fate: usize) -> i32 {
    top + ROW * (fate as i32 + 1) + ROW / 2
}

fn draw_bars(area: &Area, (left, top): (i32, i32), bars: &FateBars, fates: usize) -> Drawn {
    let x = |value: f64| left + (value.clamp(0.0, 1.0) * f64::from(BAR_LENGTH)).round() as i32;
    let name = canvas::label(&bars.model);
    area.draw_text(&name, &canvas::style(&INK, HPos::Left), (left, top + 10))?;
    let bottom = top + ROW * (fates as i32 + 1);
    for tick in [0.0, 0.5, 1.0] {
        let line = [(x(tick), top + ROW), (x(tick), bottom)];
        area.draw(&PathElement::new(line, PALE))?;
        let style = canvas::style(&MUTED, HPos::Center);
        area.draw_text(&tick.to_string(), &style, (x(tick), bottom + 10))?;
    }
    let values = bars.probabilities.iter().zip(&bars.errors).take(fates);
    for (fate, (&probability, &error)) in values.enumerate() {
        let y = middle_of_bar(top, fate);
        let corners = [(left, y - 8), (x(probability), y + 8)];
        area.draw(&Rectangle::new(corners, colour_of(fate).filled()))?;
        let (low, high) = (x(probability - error), x(probability + error));
        if error > 0.0 {
            area.draw(&PathElement::new([(low, y), (high, y)], INK))?;
            for end in [low, high] {
                area.draw(&PathElement::new([(end, y - 4), (end, y + 4)], INK))?;
            }
        }
        let style = canvas::style(&MUTED, HPos::Left);
        area.draw_text(&format!("{probability:.3}"), &style, (high + 6, y))?;
    }
    Ok(())
}

fn draw_course(panel: &Area, times: &[f64], course: &FateCourse) -> Drawn {
    const AXIS_WIDTH: i32 = 48;
    let name = canvas::label(&course.model);
    panel.draw_text(&name, &canvas::style(&INK, HPos::Left), (AXIS_WIDTH, 14))?;
    let last_time = times.last().copied().filter(|&time| time > 0.0);
    let mut chart = ChartBuilder::on(panel)
        .margin_top(30)
        .margin_right(MARGIN)
        .margin_bottom(MARGIN / 2)
        .x_label_area_size(40)
        .y_label_area_size(AXIS_WIDTH)
        .build_cartesian_2d(0.0..last_time.unwrap_or(1.0), 0.0..1.0)?;
    let text = canvas::style(&INK, HPos::Center);
    chart
        .configure_mesh()
        .disable_x_mesh()
        .y_max_light_lines(0)
        .bold_line_style(PALE)
        .axis_style(MUTED)
        .x_labels(6)
        .y_labels(6)
        .label_style(text.clone())
        .axis_desc_style(text)
        .x_desc("time")
        .y_desc("probability")
        .draw()?;
    for (fate, line) in lines_of(course).into_iter().enumerate() {
        let points = times.iter().copied().zip(line);
        chart.draw_series(LineSeries::new(points, colour_of(fate).stroke_width(2)))?;
    }
    Ok(())
}

/// The fates that have a colour, and then the sum of the others.
fn lines_of(course: &FateCourse) -> Vec<Vec<f64>> {
    let mut lines: Vec<Vec<f64>> = Vec::new();
    for probabilities in &course.probabilities {
        let Some(sums) = lines.get_mut(SERIES.len()) else {
            lines.push(probabilities.clone());
            continue;
        };
        for (sum, probability) in sums.iter_mut().zip(probabilities) {
            *sum += probability;
        }
    }
    lines
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn fates_without_a_colour_are_summed() {
        let course = FateCourse {
            model: "wild type".to_owned(),
            probabilities: vec![vec![0.125, 0.0]; 8],
        };
        let lines = lines_of(&course);
        assert_eq!((lines.len(), &lines[6]), (7, &vec![0.25, 0.0]));
    }
}
