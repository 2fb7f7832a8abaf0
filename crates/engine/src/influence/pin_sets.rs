//! The single pins, pairs and triples that a ranking tries.

use smallvec::SmallVec;

use super::pin::Pin;

pub type SmallPinSet = SmallVec<[Pin; 3]>;

/// The smaller sets come first. The pins of each are in the order of the candidates.
pub fn sets_of_up_to(size: usize, candidates: &[Pin]) -> impl Iterator<Item = SmallPinSet> {
    (1..=size).flat_map(|size| Combinations::new(candidates, size))
}

/// The sets of some size whose candidates are on distinct nodes, in lexicographic order.
struct Combinations<'a> {
    candidates: &'a [Pin],
    /// The places of the next set's pins among the candidates, in increasing order.
    places: Vec<usize>,
    is_finished: bool,
}

impl<'a> Combinations<'a> {
    fn new(candidates: &'a [Pin], size: usize) -> Self {
        Self {
            candidates,
            places: (0..size).collect(),
            is_finished: size > candidates.len(),
        }
    }

    /// Moves on the last place that has room, and puts the later ones right behind it.
    fn advance(&mut self) {
        let size = self.places.len();
        for moving in (0..size).rev() {
            if self.places[moving] + (size - moving) < self.candidates.len() {
                self.places[moving] += 1;
                for later in moving + 1..size {
                    self.places[later] = self.places[later - 1] + 1;
                }
                return;
            }
        }
        self.is_finished = true;
    }
}

impl Iterator for Combinations<'_> {
    type Item = SmallPinSet;

    fn next(&mut self) -> Option<SmallPinSet> {
        while !self.is_finished {
            let mut set = SmallPinSet::new();
            for &place in &self.places {
                let (node, value) = self.candidates[place];
                if set.iter().all(|&(earlier, _)| earlier != node) {
                    set.push((node, value));
                }
            }
            self.advance();
            if set.len() == self.places.len() {
                return Some(set);
            }
        }
        None
    }
}
