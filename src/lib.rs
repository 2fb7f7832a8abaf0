//! Boolean network models: a language, its analyses, a language server and a command line.
//!
//! Each module imports only those listed before it; `docs/architecture.md` has the map.

pub mod ide;

pub mod lsp;

pub mod cli;
