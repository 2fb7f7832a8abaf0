//! Pages in HTML.

pub mod report;
