//! The colours of a network's picture.

use std::fmt::{self, Display, Formatter};

use serde::Deserialize;

/// What the fill of a node shows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Colouring {
    #[default]
    Probability,
    Entropy,
    None,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Theme {
    #[default]
    Light,
    Dark,
}

/// Blue against amber survives every common colour blindness. `ink` is readable on every fill.
pub(super) struct Palette {
    pub paper: Colour,
    pub ink: Colour,
    pub line: Colour,
    pub inhibition: Colour,
    pub neutral: Colour,
    pub off: Colour,
    pub on: Colour,
    pub uncertain: Colour,
}

const LIGHT: Palette = Palette {
    paper: Colour(0xffffff),
    ink: Colour(0x1b1f24),
    line: Colour(0x606a75),
    inhibition: Colour(0xc4380f),
    neutral: Colour(0xf1f2f4),
    off: Colour(0x7db8e8),
    on: Colour(0xf9b64b),
    uncertain: Colour(0xbd9ce8),
};

const DARK: Palette = Palette {
    paper: Colour(0x1f1f1f),
    ink: Colour(0xf2f4f6),
    line: Colour(0x9ba4ae),
    inhibition: Colour(0xff8a6b),
    neutral: Colour(0x383b40),
    off: Colour(0x1766ad),
    on: Colour(0xa35f00),
    uncertain: Colour(0x744ab5),
};

impl Theme {
    pub(super) fn palette(self) -> &'static Palette {
        match self {
            Self::Light => &LIGHT,
            Self::Dark => &DARK,
        }
    }
}

impl Palette {
    /// The fill for a probability or an entropy, whichever colours the nodes.
    pub fn fill(&self, colouring: Colouring, value: f64) -> Colour {
        match colouring {
            Colouring::Probability if value < 0.5 => {
                self.neutral.mixed(self.off, 1.0 - 2.0 * value)
            }
            Colouring::Probability => self.neutral.mixed(self.on, 2.0 * value - 1.0),
            Colouring::Entropy => self.neutral.mixed(self.uncertain, value),
            Colouring::None => self.neutral,
        }
    }
}

/// Displays as a quoted `#rrggbb`.
#[derive(Clone, Copy)]
pub(super) struct Colour(u32);

impl Colour {
    /// This colour with a share of another, from 0 to 1.
    fn mixed(self, other: Colour, share: f64) -> Colour {
        let mut channels = self.0.to_be_bytes();
        for (channel, other_channel) in channels.iter_mut().zip(other.0.to_be_bytes()) {
            let (from, to) = (f64::from(*channel), f64::from(other_channel));
            *channel = (from + share * (to - from)).round() as u8;
        }
        Colour(u32::from_be_bytes(channels))
    }
}

impl Display for Colour {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        write!(out, "\"#{:06x}\"", self.0)
    }
}
