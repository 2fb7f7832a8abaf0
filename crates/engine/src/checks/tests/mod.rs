//! Each kind of check against brute force, on seeded random networks.

mod fixed_points;
mod long_run;
mod probability;
