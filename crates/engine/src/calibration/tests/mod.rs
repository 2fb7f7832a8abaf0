//! Small random problems against brute force and against the published encoding.

mod brute_force;
mod cuts;
mod optimum;
mod paper;
mod prediction;
mod random;
mod wcnf_file;
