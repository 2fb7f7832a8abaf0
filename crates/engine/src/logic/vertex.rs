//! The vertices of decision diagrams. A diagram is the index of its root in a list of them.

/// The index of the constant-false vertex in every list.
pub const FALSE: u32 = 0;
/// The index of the constant-true vertex in every list.
pub const TRUE: u32 = 1;

/// "If `variable` then `high` else `low`". The two constants have `variable == u32::MAX`, so that
/// they come after every real variable.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Vertex {
    pub variable: u32,
    pub low: u32,
    pub high: u32,
}

/// Every list of vertices starts with these.
pub(super) const CONSTANTS: [Vertex; 2] = [
    Vertex {
        variable: u32::MAX,
        low: FALSE,
        high: FALSE,
    },
    Vertex {
        variable: u32::MAX,
        low: TRUE,
        high: TRUE,
    },
];

/// The diagram at index `diagram` with `variable` at `value`. It must test no earlier variable.
#[inline]
pub(super) fn cofactor(vertices: &[Vertex], diagram: u32, variable: u32, value: bool) -> u32 {
    let root = vertices[diagram as usize];
    if root.variable != variable {
        diagram
    } else if value {
        root.high
    } else {
        root.low
    }
}
