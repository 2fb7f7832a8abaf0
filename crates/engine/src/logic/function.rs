//! A Boolean function as a reduced ordered decision diagram that owns its vertices.

use smallvec::SmallVec;

use super::Builder;

/// The index of the constant-false vertex in every diagram.
pub const FALSE: u32 = 0;
/// The index of the constant-true vertex in every diagram.
pub const TRUE: u32 = 1;

/// "If `variable` then `high` else `low`". The two constants have `variable == u32::MAX`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Vertex {
    pub variable: u32,
    pub low: u32,
    pub high: u32,
}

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

/// Variables are tested in increasing order. The layout is canonical, so `==` compares functions.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Function {
    pub(super) vertices: Box<[Vertex]>,
    pub(super) root: u32,
    pub(super) arity: u32,
}

impl Function {
    pub fn constant(value: bool) -> Self {
        Self {
            vertices: CONSTANTS.into(),
            root: value.into(),
            arity: 0,
        }
    }

    /// The function that returns its one variable.
    pub fn identity() -> Self {
        Self::from_table(1, |row| row == 1)
    }

    /// Bit `i` of a row is the value of variable `i`. Visits all `2^arity` rows.
    pub fn from_table(arity: usize, value: impl Fn(usize) -> bool) -> Self {
        let mut builder = Builder::unlimited();
        let mut layer: Vec<u32> = (0..1 << arity).map(|row| value(row).into()).collect();
        for variable in (0..arity as u32).rev() {
            let (low, high) = layer.split_at(layer.len() / 2);
            layer = low
                .iter()
                .zip(high)
                .map(|(&low, &high)| builder.vertex(variable, low, high))
                .collect();
        }
        builder.finish(layer[0], arity)
    }

    /// The number of variables, counting those that have no effect.
    pub fn arity(&self) -> usize {
        self.arity as usize
    }

    /// [`FALSE`], [`TRUE`], then the inner vertices, each after its children.
    pub fn vertices(&self) -> &[Vertex] {
        &self.vertices
    }

    pub fn root(&self) -> u32 {
        self.root
    }

    pub fn as_constant(&self) -> Option<bool> {
        (self.root <= TRUE).then_some(self.root == TRUE)
    }

    /// The variables that have an effect, in increasing order.
    pub fn support(&self) -> Vec<usize> {
        let mut support: Vec<usize> = self.vertices[2..]
            .iter()
            .map(|vertex| vertex.variable as usize)
            .collect();
        support.sort_unstable();
        support.dedup();
        support
    }

    /// Computes a value per vertex as `step(variable, low, high)`, children first, and returns the root's.
    pub fn fold<T: Copy>(&self, constants: [T; 2], mut step: impl FnMut(usize, T, T) -> T) -> T {
        let mut values: SmallVec<[T; 32]> = SmallVec::from_slice(&constants);
        for vertex in &self.vertices[2..] {
            values.push(step(
                vertex.variable as usize,
                values[vertex.low as usize],
                values[vertex.high as usize],
            ));
        }
        values[self.root as usize]
    }

    pub fn evaluate(&self, value: impl Fn(usize) -> bool) -> bool {
        let mut at = self.root;
        while at > TRUE {
            let vertex = self.vertices[at as usize];
            at = if value(vertex.variable as usize) {
                vertex.high
            } else {
                vertex.low
            };
        }
        at == TRUE
    }

    /// The value, if it is the same however the unknown variables are set.
    pub fn evaluate_partial(&self, value: impl Fn(usize) -> Option<bool>) -> Option<bool> {
        self.fold(
            [Some(false), Some(true)],
            |variable, low, high| match value(variable) {
                Some(true) => high,
                Some(false) => low,
                None => low.filter(|_| low == high),
            },
        )
    }

    /// The same variables, with the known ones replaced by their values.
    pub fn restricted(&self, value: impl Fn(usize) -> Option<bool>) -> Function {
        let mut builder = Builder::unlimited();
        let root = self.fold([FALSE, TRUE], |variable, low, high| match value(variable) {
            Some(true) => high,
            Some(false) => low,
            None => builder.vertex(variable as u32, low, high),
        });
        builder.finish(root, self.arity())
    }
}
