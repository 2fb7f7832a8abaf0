//! A workspace in which diagrams share vertices while they are combined.
//!
//! Every operation is a case of "if, then, else", which takes at worst the product of its operands'
//! sizes in steps. Vertices are never freed, so a builder suits one rule and not a whole analysis.

use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::vertex::{CONSTANTS, FALSE, TRUE, Vertex, cofactor};

/// An operation can take many steps and still make few vertices, so steps are limited too.
const STEPS_PER_VERTEX: usize = 16;
/// When the vertices outgrow the cache, it is replaced by one with this many entries for each.
const CACHE_ENTRIES_PER_VERTEX: usize = 4;

/// A diagram grew past the size allowed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the decision diagram is too large")]
pub struct TooLarge;

/// A diagram is the index of its root vertex, which is valid in this builder only. Two diagrams are
/// the same function exactly if their indices are equal.
pub struct Builder {
    vertices: Vec<Vertex>,
    index_of_vertex: FxHashMap<Vertex, u32>,
    /// Recent results of [`Self::choose`]. Each is overwritten by the next with the same hash.
    cache: Vec<CacheEntry>,
    max_vertices: usize,
    steps_left: usize,
}

/// The arguments of [`Builder::choose`].
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
struct IfThenElse {
    test: u32,
    then: u32,
    otherwise: u32,
}

/// The default entry tests [`FALSE`], which is never looked up.
#[derive(Clone, Copy, Default)]
struct CacheEntry {
    arguments: IfThenElse,
    result: u32,
}

impl Builder {
    pub fn new(max_vertices: usize) -> Self {
        Self {
            vertices: CONSTANTS.to_vec(),
            index_of_vertex: FxHashMap::default(),
            cache: Vec::new(),
            max_vertices,
            steps_left: max_vertices.saturating_mul(STEPS_PER_VERTEX),
        }
    }

    pub fn unlimited() -> Self {
        Self::new(usize::MAX)
    }

    /// The root vertex of a diagram.
    #[inline]
    pub fn get(&self, diagram: u32) -> Vertex {
        self.vertices[diagram as usize]
    }

    /// The diagram "if `variable` then `high` else `low`". The variable must come before every
    /// variable of `low` and `high`.
    pub fn vertex(&mut self, variable: u32, low: u32, high: u32) -> u32 {
        if low == high {
            return low;
        }
        let vertex = Vertex {
            variable,
            low,
            high,
        };
        *self.index_of_vertex.entry(vertex).or_insert_with(|| {
            self.vertices.push(vertex);
            self.vertices.len() as u32 - 1
        })
    }

    /// The diagram that is true where `variable` has `value`.
    pub fn literal(&mut self, variable: u32, value: bool) -> u32 {
        if value {
            self.vertex(variable, FALSE, TRUE)
        } else {
            self.vertex(variable, TRUE, FALSE)
        }
    }

    /// The diagram with `variable` at 0, and with it at 1. It must test no earlier variable.
    #[inline]
    pub fn cofactors(&self, diagram: u32, variable: u32) -> (u32, u32) {
        let low = cofactor(&self.vertices, diagram, variable, false);
        let high = cofactor(&self.vertices, diagram, variable, true);
        (low, high)
    }

    /// The diagram "if `test` then `then` else `otherwise`".
    pub fn choose(&mut self, test: u32, then: u32, otherwise: u32) -> Result<u32, TooLarge> {
        // Within a branch the test's value is known. Using that makes more cases trivial.
        let then = if then == test { TRUE } else { then };
        let otherwise = if otherwise == test { FALSE } else { otherwise };
        if test == TRUE || then == otherwise {
            return Ok(then);
        }
        if test == FALSE {
            return Ok(otherwise);
        }
        if then == TRUE && otherwise == FALSE {
            return Ok(test);
        }

        let arguments = IfThenElse {
            test,
            then,
            otherwise,
        };
        if self.cache.len() < self.vertices.len() {
            self.grow_cache();
        }
        let cached = self.cache[self.cache_index(arguments)];
        if cached.arguments == arguments {
            return Ok(cached.result);
        }
        if self.vertices.len() > self.max_vertices || self.steps_left == 0 {
            return Err(TooLarge);
        }
        self.steps_left -= 1;

        // Split all three diagrams on the first variable that any of them tests.
        let first_in_branches = self.get(then).variable.min(self.get(otherwise).variable);
        let variable = self.get(test).variable.min(first_in_branches);
        let (test_low, test_high) = self.cofactors(test, variable);
        let (then_low, then_high) = self.cofactors(then, variable);
        let (otherwise_low, otherwise_high) = self.cofactors(otherwise, variable);
        let low = self.choose(test_low, then_low, otherwise_low)?;
        let high = self.choose(test_high, then_high, otherwise_high)?;
        let result = self.vertex(variable, low, high);

        // The recursion may have grown the cache, so the index is found again.
        let index = self.cache_index(arguments);
        self.cache[index] = CacheEntry { arguments, result };
        Ok(result)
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
        let not_right = self.not(right)?;
        self.choose(left, not_right, right)
    }

    /// The diagram that is true where `kept` is and `removed` is not.
    pub(super) fn difference(&mut self, kept: u32, removed: u32) -> Result<u32, TooLarge> {
        self.choose(removed, FALSE, kept)
    }

    fn grow_cache(&mut self) {
        let size = (CACHE_ENTRIES_PER_VERTEX * self.vertices.len()).next_power_of_two();
        self.cache = vec![CacheEntry::default(); size];
    }

    #[inline]
    fn cache_index(&self, arguments: IfThenElse) -> usize {
        // The size is a power of two, so the mask takes the remainder.
        FxBuildHasher.hash_one(arguments) as usize & (self.cache.len() - 1)
    }
}
