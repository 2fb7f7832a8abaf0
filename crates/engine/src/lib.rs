//! The algorithms of `bnet`: networks in, plain values out. Nothing here knows of text or files.
//!
//! Each module imports only those listed before it; `docs/architecture.md` has the map.

pub mod budget;
pub mod completeness;
pub mod limits;

pub mod logic;

pub mod network;
pub mod sat;

pub mod dynamics;

pub mod long_run;

pub mod fates;

pub mod checks;

pub mod calibration;
pub mod diff;
pub mod influence;
