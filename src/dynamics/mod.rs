//! Fixed points, checks, trap spaces, attractors and simulation.
