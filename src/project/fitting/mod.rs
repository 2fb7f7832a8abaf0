//! A project as a calibration problem, and fitted rules as edits.
