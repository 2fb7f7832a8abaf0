//! What all plots share: colours, type, the title and the legend.

use plotters::coord::Shift;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

pub const BLUE: RGBColor = RGBColor(0, 114, 178);
const ORANGE: RGBColor = RGBColor(230, 159, 0);
pub const VERMILION: RGBColor = RGBColor(213, 94, 0);
pub const SERIES: [RGBColor; 6] = [
    BLUE,
    VERMILION,
    RGBColor(0, 158, 115),
    RGBColor(204, 121, 167),
    ORANGE,
    RGBColor(86, 180, 233),
];
pub const INK: RGBColor = RGBColor(34, 34, 34);
pub const MUTED: RGBColor = RGBColor(102, 102, 102);
pub const PALE: RGBColor = RGBColor(234, 238, 242);

pub const MARGIN: i32 = 16;
/// Where a plot starts, below its title and remark.
pub const TOP: i32 = 60;
/// The height that a legend takes.
pub const LEGEND: i32 = 30;
const LONGEST_LABEL: usize = 48;

pub type Area<'a> = DrawingArea<SVGBackend<'a>, Shift>;
pub type Drawn = Result<(), DrawingAreaErrorKind<std::io::Error>>;

/// A white sheet, widened if the title or the remark under it needs that.
pub fn document(
    title: &str,
    remark: &str,
    (width, height): (i32, i32),
    draw: impl FnOnce(&Area) -> Drawn,
) -> String {
    let width = width
        .max(text_width(title) * 4 / 3 + 2 * MARGIN)
        .max(text_width(remark) + 2 * MARGIN);
    let mut svg = String::new();
    let area = SVGBackend::with_string(&mut svg, (width as u32, height as u32)).into_drawing_area();
    let sheet = || {
        area.fill(&WHITE)?;
        let heading = FontDesc::new(FontFamily::SansSerif, 18.6, FontStyle::Bold).color(&INK);
        area.draw_text(
            title,
            &heading.pos(Pos::new(HPos::Left, VPos::Center)),
            (MARGIN, 22),
        )?;
        area.draw_text(remark, &style(&MUTED, HPos::Left), (MARGIN, 42))?;
        draw(&area)?;
        area.present()
    };
    sheet().expect("drawing into a string cannot fail");
    drop(area);
    // Plotters escapes markup, but lets through the characters that XML has no way to write.
    svg.replace(
        |character| !bnet_model::formats::exchange::is_xml_character(character),
        " ",
    )
}

/// The size of ordinary type, in pixels.
pub const TYPE: i32 = 12;

/// Ordinary type, centred on its line.
pub fn style(colour: &RGBColor, anchor: HPos) -> TextStyle<'static> {
    sized(TYPE, colour, anchor)
}

pub fn sized(pixels: i32, colour: &RGBColor, anchor: HPos) -> TextStyle<'static> {
    // Plotters divides sizes by 1.24.
    ("sans-serif", 1.24 * f64::from(pixels))
        .into_font()
        .color(colour)
        .pos(Pos::new(anchor, VPos::Center))
}

/// In ordinary type. A generous estimate, since the viewer chooses the font.
pub fn text_width(text: &str) -> i32 {
    let tenths = |character: char| match character {
        'i' | 'j' | 'l' | 'I' | ' ' | ',' | '.' | ':' => 38,
        'f' | 'r' | 't' | '(' | ')' => 50,
        'a'..='l' | 'n'..='v' | 'x'..='z' | '0'..='9' | '_' => 76,
        'A'..='L' | 'N'..='V' | 'X'..='Z' => 88,
        _ => 116,
    };
    text.chars().map(tenths).sum::<i32>() / 10
}

/// Cuts a long label in the middle, since names that differ often do so at the end.
pub fn label(text: &str) -> String {
    let length = text.chars().count();
    if length <= LONGEST_LABEL {
        return text.to_owned();
    }
    let start: String = text.chars().take(LONGEST_LABEL / 2).collect();
    let end: String = text.chars().skip(length + 1 - LONGEST_LABEL / 2).collect();
    format!("{start}…{end}")
}

pub fn widest(labels: impl IntoIterator<Item = impl AsRef<str>>) -> i32 {
    labels
        .into_iter()
        .map(|label| text_width(label.as_ref()))
        .max()
        .unwrap_or(0)
}

/// "The first 10 of 25 nodes. ", or nothing when all are shown.
pub fn first_of(shown: usize, total: usize, nouns: &str) -> String {
    if shown < total {
        format!("The first {shown} of {total} {nouns}. ")
    } else {
        String::new()
    }
}

#[derive(Clone, Copy)]
pub enum Mark {
    Square,
    Line,
    Dot,
    Cross,
}

impl Mark {
    pub fn draw(self, area: &Area, (x, y): (i32, i32), colour: RGBColor) -> Drawn {
        match self {
            Mark::Square => area.draw(&Rectangle::new(
                [(x - 6, y - 6), (x + 6, y + 6)],
                colour.filled(),
            )),
            Mark::Line => area.draw(&PathElement::new(
                [(x - 7, y), (x + 7, y)],
                colour.stroke_width(2),
            )),
            Mark::Dot => area.draw(&Circle::new((x, y), 3, colour.filled())),
            Mark::Cross => area.draw(&Cross::new((x, y), 4, colour.stroke_width(2))),
        }
    }
}

/// Each entry is a mark, its colour and what it stands for.
pub struct Legend<'a>(pub Vec<(Mark, RGBColor, &'a str)>);

impl Legend<'_> {
    /// With the margins.
    pub fn width(&self) -> i32 {
        let mut width = MARGIN;
        for (_, _, text) in &self.0 {
            width += text_width(text) + 36;
        }
        width
    }

    /// In one row, at the top of the plot.
    pub fn draw(&self, area: &Area) -> Drawn {
        let mut x = MARGIN;
        for &(mark, colour, text) in &self.0 {
            mark.draw(area, (x + 7, TOP + 6), colour)?;
            area.draw_text(text, &style(&INK, HPos::Left), (x + 20, TOP + 6))?;
            x += text_width(text) + 36;
        }
        Ok(())
    }
}
