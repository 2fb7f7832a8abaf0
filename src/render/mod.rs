//! Pictures and pages: DOT, SVG and HTML.

pub mod dot;
pub mod report;
