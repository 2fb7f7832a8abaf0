//! The sizes past which input is refused. Each is well above what published models need.

/// Bytes in one file.
pub const FILE_BYTES: u64 = 256 << 20;
/// Brackets open at once in one expression.
pub const NESTING: usize = 100_000;
/// Nodes in one model.
pub const NODES: usize = 1_000_000;
/// Distinct names in one rule. Diagram operations recurse once per name.
pub const REGULATORS: usize = 4096;
/// Vertices made while building one rule's diagram.
pub const DIAGRAM_VERTICES: usize = 1 << 21;
