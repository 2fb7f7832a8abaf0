//! Lines over time, and bars.

use plotters::prelude::*;
use plotters::style::text_anchor::HPos;

use super::canvas::{self, BLUE, INK, Legend, MARGIN, MUTED, Mark, PALE, SERIES, TOP, VERMILION};

const MAX_BARS: usize = 100;
/// A longer line is drawn without a dot on each step.
const MAX_DOTS: usize = 41;

/// Named lines of values from 0 to 1, one value for each step from step 0.
pub fn over_time(title: &str, quantity: &str, lines: &[(&str, &[f64])]) -> String {
    let mut legend = Legend(Vec::new());
    let mut last_step = 1;
    for (&(name, values), colour) in lines.iter().zip(SERIES) {
        legend.0.push((Mark::Line, colour, name));
        last_step = last_step.max(values.len().saturating_sub(1));
    }
    let top = TOP + if lines.len() > 1 { canvas::LEGEND } else { 0 };
    let remark = canvas::first_of(SERIES.len(), lines.len(), "lines");
    canvas::document(
        title,
        &remark,
        (legend.width().max(640), top + 320),
        |area| {
            if lines.len() > 1 {
                legend.draw(area)?;
            }
            let mut chart = ChartBuilder::on(area)
                .margin(MARGIN)
                .margin_top(top)
                .margin_right(2 * MARGIN)
                .x_label_area_size(40)
                .y_label_area_size(52)
                .build_cartesian_2d(0..last_step, 0.0..1.0)?;
            let text = canvas::style(&INK, HPos::Center);
            chart
                .configure_mesh()
                .disable_x_mesh()
                // Asked for no lines on an axis of whole numbers, plotters never returns.
                .y_max_light_lines(0)
                .bold_line_style(PALE)
                .axis_style(MUTED)
                .y_labels(6)
                .label_style(text.clone())
                .axis_desc_style(text)
                .x_desc("step")
                .y_desc(quantity)
                .draw()?;
            for ((_, values), colour) in lines.iter().zip(SERIES) {
                let points = || values.iter().copied().enumerate();
                chart.draw_series(LineSeries::new(points(), colour.stroke_width(2)))?;
                if values.len() <= MAX_DOTS {
                    chart.draw_series(
                        points().map(|point| Circle::new(point, 3, colour.filled())),
                    )?;
                }
            }
            Ok(())
        },
    )
}

pub struct Bar {
    pub name: String,
    pub value: f64,
    /// How far the error bar reaches to each side.
    pub error: f64,
}

/// One labelled bar for each entry, from the top down. Values may be negative.
pub fn ranking(title: &str, quantity: &str, entries: &[Bar]) -> String {
    const ROW: i32 = 22;
    const LENGTH: i32 = 400;
    let mut bars = Vec::new();
    let (mut least, mut most) = (0.0f64, 0.0f64);
    for bar in entries.iter().take(MAX_BARS) {
        bars.push((canvas::label(&bar.name), bar));
        least = least.min(bar.value - bar.error);
        most = most.max(bar.value + bar.error);
    }
    let left = MARGIN + canvas::widest(bars.iter().map(|(name, _)| name)) + 10;
    let x = |value: f64| {
        left + ((value - least) / (most - least).max(1e-9) * f64::from(LENGTH)).round() as i32
    };
    let bottom = TOP + ROW * bars.len() as i32;
    let remark = format!(
        "{}Bars show {quantity}.",
        canvas::first_of(bars.len(), entries.len(), "entries")
    );
    canvas::document(
        title,
        &remark,
        (left + LENGTH + 64 + MARGIN, bottom + MARGIN),
        |area| {
            for (index, (name, Bar { value, error, .. })) in bars.iter().enumerate() {
                let y = TOP + ROW / 2 + ROW * index as i32;
                let colour = if *value < 0.0 { VERMILION } else { BLUE };
                let (start, end) = (x(value.min(0.0)), x(value.max(0.0)));
                area.draw_text(name, &canvas::style(&INK, HPos::Right), (left - 10, y))?;
                area.draw(&Rectangle::new(
                    [(start, y - 8), (end, y + 8)],
                    colour.filled(),
                ))?;
                let (low, high) = (x(value - error), x(value + error));
                if *error > 0.0 {
                    area.draw(&PathElement::new(
                        [(low, y), (high, y)],
                        INK.stroke_width(2),
                    ))?;
                }
                area.draw_text(
                    &format!("{value:.3}"),
                    &canvas::style(&MUTED, HPos::Left),
                    (end.max(high) + 6, y),
                )?;
            }
            area.draw(&PathElement::new([(x(0.0), TOP), (x(0.0), bottom)], MUTED))
        },
    )
}
