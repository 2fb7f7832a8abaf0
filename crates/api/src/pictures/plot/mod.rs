//! Plots of results. Each function takes plain data and returns a whole SVG document.
//!
//! The colours are Okabe and Ito's, which stay apart under every common colour blindness. A plot
//! that would be too large to open leaves some data out, and says so under its title.

mod canvas;
mod charts;
mod fates;
mod fit;
mod matrix;
mod phenotypes;
#[cfg(test)]
mod tests;

pub(crate) use canvas::first_of;
pub use charts::{Bar, over_time, ranking};
pub use fates::{FateBars, FateCourse, fate_bars, fate_courses};
pub use fit::{TimeCourse, fit};
pub use matrix::{grid, heat_map};
pub use phenotypes::{Behaviour, MapPanel, MapRow, PhenotypeMap, phenotype_map};
