//! A workspace in which diagrams share vertices while they are combined.

use rustc_hash::FxHashMap;

use super::function::CONSTANTS;
use super::{FALSE, Function, TRUE, Vertex};

/// A diagram grew past the size allowed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the decision diagram is too large")]
pub struct TooLarge;

/// Diagrams are vertex indices, valid in this builder only.
pub struct Builder {
    vertices: Vec<Vertex>,
    unique: FxHashMap<Vertex, u32>,
    /// Recent results of `choose`, each overwritten by the next that hashes to its slot.
    recent: Vec<[u32; 4]>,
    max_vertices: usize,
    steps_left: usize,
}

/// An operation can take many steps and still make few vertices, so steps are limited too.
const STEPS_PER_VERTEX: usize = 16;

impl Builder {
    pub fn new(max_vertices: usize) -> Self {
        Self {
            vertices: CONSTANTS.to_vec(),
            unique: FxHashMap::default(),
            recent: Vec::new(),
            max_vertices,
            steps_left: max_vertices.saturating_mul(STEPS_PER_VERTEX),
        }
    }

    pub fn unlimited() -> Self {
        Self::new(usize::MAX)
    }

    pub fn get(&self, diagram: u32) -> Vertex {
        self.vertices[diagram as usize]
    }

    /// `variable` must come before every variable of `low` and `high`.
    pub fn vertex(&mut self, variable: u32, low: u32, high: u32) -> u32 {
        if low == high {
            return low;
        }
        let vertex = Vertex {
            variable,
            low,
            high,
        };
        *self.unique.entry(vertex).or_insert_with(|| {
            self.vertices.push(vertex);
            self.vertices.len() as u32 - 1
        })
    }

    pub fn literal(&mut self, variable: u32, positive: bool) -> u32 {
        self.vertex(variable, (!positive).into(), positive.into())
    }

    /// The diagram with `variable` at 0 and at 1. It must test no earlier variable.
    pub fn cofactors(&self, diagram: u32, variable: u32) -> (u32, u32) {
        let vertex = self.get(diagram);
        if vertex.variable == variable {
            (vertex.low, vertex.high)
        } else {
            (diagram, diagram)
        }
    }

    /// If `test` then `then` else `otherwise`.
    pub fn choose(&mut self, test: u32, then: u32, otherwise: u32) -> Result<u32, TooLarge> {
        let then = if then == test { TRUE } else { then };
        let otherwise = if otherwise == test { FALSE } else { otherwise };
        match (test, then, otherwise) {
            (TRUE, ..) => return Ok(then),
            (FALSE, ..) => return Ok(otherwise),
            (_, TRUE, FALSE) => return Ok(test),
            _ if then == otherwise => return Ok(then),
            _ => {}
        }
        if self.recent.len() < self.vertices.len() {
            self.recent = vec![[FALSE; 4]; (4 * self.vertices.len()).next_power_of_two()];
        }
        let known = self.recent[self.slot(test, then, otherwise)];
        if known[..3] == [test, then, otherwise] {
            return Ok(known[3]);
        }
        if self.vertices.len() > self.max_vertices || self.steps_left == 0 {
            return Err(TooLarge);
        }
        self.steps_left -= 1;
        let variable = self
            .get(test)
            .variable
            .min(self.get(then).variable)
            .min(self.get(otherwise).variable);
        let [tests, thens, others] =
            [test, then, otherwise].map(|diagram| self.cofactors(diagram, variable));
        let low = self.choose(tests.0, thens.0, others.0)?;
        let high = self.choose(tests.1, thens.1, others.1)?;
        let result = self.vertex(variable, low, high);
        let slot = self.slot(test, then, otherwise);
        self.recent[slot] = [test, then, otherwise, result];
        Ok(result)
    }

    fn slot(&self, test: u32, then: u32, otherwise: u32) -> usize {
        use std::hash::BuildHasher;
        rustc_hash::FxBuildHasher.hash_one((test, then, otherwise)) as usize
            & (self.recent.len() - 1)
    }

    pub fn not(&mut self, diagram: u32) -> Result<u32, TooLarge> {
        self.choose(diagram, FALSE, TRUE)
    }

    pub fn and(&mut self, left: u32, right: u32) -> Result<u32, TooLarge> {
        self.choose(left, right, FALSE)
    }

    pub fn or(&mut self, left: u32, right: u32) -> Result<u32, TooLarge> {
        self.choose(left, TRUE, right)
    }

    pub fn xor(&mut self, left: u32, right: u32) -> Result<u32, TooLarge> {
        let negated = self.not(right)?;
        self.choose(left, negated, right)
    }

    /// Copies a function in, over the same variables.
    pub fn import(&mut self, function: &Function) -> u32 {
        function.fold([FALSE, TRUE], |variable, low, high| {
            self.vertex(variable as u32, low, high)
        })
    }

    /// The function applied to one diagram per variable.
    pub fn compose(&mut self, function: &Function, arguments: &[u32]) -> Result<u32, TooLarge> {
        function.fold([Ok(FALSE), Ok(TRUE)], |variable, low, high| {
            self.choose(arguments[variable], high?, low?)
        })
    }

    /// Copies one diagram out.
    pub fn finish(&self, root: u32, arity: usize) -> Function {
        let mut placed = vec![u32::MAX; root.max(TRUE) as usize + 1];
        placed[..2].copy_from_slice(&[FALSE, TRUE]);
        let mut vertices = CONSTANTS.to_vec();
        let root = self.place(root, &mut placed, &mut vertices);
        Function {
            vertices: vertices.into(),
            root,
            arity: arity as u32,
        }
    }

    fn place(&self, diagram: u32, placed: &mut [u32], vertices: &mut Vec<Vertex>) -> u32 {
        if placed[diagram as usize] == u32::MAX {
            let Vertex {
                variable,
                low,
                high,
            } = self.get(diagram);
            let (low, high) = (
                self.place(low, placed, vertices),
                self.place(high, placed, vertices),
            );
            placed[diagram as usize] = vertices.len() as u32;
            vertices.push(Vertex {
                variable,
                low,
                high,
            });
        }
        placed[diagram as usize]
    }
}
