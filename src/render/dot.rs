//! The network as a Graphviz graph.
