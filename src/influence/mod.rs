//! Mean-field entropies and driver sets.
