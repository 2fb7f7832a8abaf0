//! A Boolean function as a reduced ordered decision diagram that owns its vertices.

use smallvec::SmallVec;

use super::builder::{Builder, TooLarge};
use super::vertex::{CONSTANTS, FALSE, TRUE, Vertex};

/// Variables are tested in increasing order. The vertices are always listed in the same order, so
/// `==` compares functions.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Function {
    vertices: Box<[Vertex]>,
    root: u32,
    arity: u32,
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

    /// Bit `i` of a row is the value of variable `i`. This visits all `2^arity` rows.
    pub fn from_table(arity: usize, value: impl Fn(usize) -> bool) -> Self {
        let mut builder = Builder::unlimited();
        let mut diagrams: Vec<u32> = (0..1 << arity).map(|row| value(row).into()).collect();
        // The last variable is 0 in the first half of the rows and 1 in the second. Joining the two
        // halves removes that variable from the table.
        for variable in (0..arity as u32).rev() {
            let half = diagrams.len() / 2;
            for row in 0..half {
                diagrams[row] = builder.vertex(variable, diagrams[row], diagrams[half + row]);
            }
            diagrams.truncate(half);
        }
        builder.finish(diagrams[0], arity)
    }

    /// The number of variables, counting those that have no effect.
    pub fn arity(&self) -> usize {
        self.arity as usize
    }

    /// [`FALSE`], [`TRUE`], and then the inner vertices, each after its children.
    pub fn vertices(&self) -> &[Vertex] {
        &self.vertices
    }

    /// The vertices that test a variable, each after its children.
    #[inline]
    pub(super) fn inner_vertices(&self) -> &[Vertex] {
        &self.vertices[CONSTANTS.len()..]
    }

    pub fn root(&self) -> u32 {
        self.root
    }

    pub fn as_constant(&self) -> Option<bool> {
        match self.root {
            FALSE => Some(false),
            TRUE => Some(true),
            _ => None,
        }
    }

    /// The variables that have an effect, in increasing order.
    pub fn support(&self) -> Vec<usize> {
        let mut support: Vec<usize> = self
            .inner_vertices()
            .iter()
            .map(|vertex| vertex.variable as usize)
            .collect();
        support.sort_unstable();
        support.dedup();
        support
    }

    /// Computes a value for each vertex as `step(variable, low, high)`, children first, and returns
    /// the root's. `constants` holds the values of [`FALSE`] and [`TRUE`].
    pub fn fold<T: Copy>(&self, constants: [T; 2], mut step: impl FnMut(usize, T, T) -> T) -> T {
        let mut values: SmallVec<[T; 32]> = SmallVec::from_slice(&constants);
        for vertex in self.inner_vertices() {
            let low = values[vertex.low as usize];
            let high = values[vertex.high as usize];
            values.push(step(vertex.variable as usize, low, high));
        }
        values[self.root as usize]
    }

    pub fn evaluate(&self, value: impl Fn(usize) -> bool) -> bool {
        let mut current = self.root;
        while current > TRUE {
            let vertex = self.vertices[current as usize];
            current = if value(vertex.variable as usize) {
                vertex.high
            } else {
                vertex.low
            };
        }
        current == TRUE
    }

    /// The value, if it is the same however the unknown variables are set.
    pub fn evaluate_partial(&self, value: impl Fn(usize) -> Option<bool>) -> Option<bool> {
        let constants = [Some(false), Some(true)];
        self.fold(constants, |variable, low, high| match value(variable) {
            Some(true) => high,
            Some(false) => low,
            None if low == high => low,
            None => None,
        })
    }

    /// The function of the same variables in which the known ones are replaced by their values.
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

/// Marks a builder's vertex that has no place in the function yet.
const NOT_COPIED: u32 = u32::MAX;

/// Moving functions into and out of a builder.
impl Builder {
    /// Copies a function in, over the same variables.
    pub fn import(&mut self, function: &Function) -> u32 {
        function.fold([FALSE, TRUE], |variable, low, high| {
            self.vertex(variable as u32, low, high)
        })
    }

    /// The function applied to one diagram for each of its variables.
    pub fn compose(&mut self, function: &Function, arguments: &[u32]) -> Result<u32, TooLarge> {
        function.fold([Ok(FALSE), Ok(TRUE)], |variable, low, high| {
            self.choose(arguments[variable], high?, low?)
        })
    }

    /// Copies one diagram out.
    pub fn finish(&self, root: u32, arity: usize) -> Function {
        // Children are older than their parents, so no index in the diagram is above the root's.
        let mut new_indices = vec![NOT_COPIED; root.max(TRUE) as usize + 1];
        new_indices[..CONSTANTS.len()].copy_from_slice(&[FALSE, TRUE]);
        let mut vertices = CONSTANTS.to_vec();
        let root = self.copy_out(root, &mut new_indices, &mut vertices);
        Function {
            vertices: vertices.into(),
            root,
            arity: arity as u32,
        }
    }

    /// Appends a diagram to `vertices` and returns its index there. The order is depth first, with
    /// the low child first, and so depends on the function alone.
    fn copy_out(&self, diagram: u32, new_indices: &mut [u32], vertices: &mut Vec<Vertex>) -> u32 {
        if new_indices[diagram as usize] == NOT_COPIED {
            let mut vertex = self.get(diagram);
            vertex.low = self.copy_out(vertex.low, new_indices, vertices);
            vertex.high = self.copy_out(vertex.high, new_indices, vertices);
            new_indices[diagram as usize] = vertices.len() as u32;
            vertices.push(vertex);
        }
        new_indices[diagram as usize]
    }
}
