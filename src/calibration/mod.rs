//! Fitting rules to time courses.
