//! The order of decisions: a heap of variables, with those that took part in recent conflicts on
//! top. This is the heuristic known as VSIDS.

/// The place of a variable that is not in the heap.
const ABSENT: u32 = u32::MAX;
/// How much of its weight a conflict keeps with each later conflict.
const DECAY: f64 = 0.95;
/// Scores are scaled down before a float would overflow.
const RESCALE_ABOVE: f64 = 1e100;

pub struct Activity {
    /// By variable.
    scores: Vec<f64>,
    /// A binary heap of variables, with the highest score first.
    heap: Vec<u32>,
    /// By variable, its place in `heap`.
    places: Vec<u32>,
    /// What a conflict adds to a score. Raising this is cheaper than decaying every score.
    increment: f64,
}

impl Activity {
    pub fn new() -> Self {
        Self {
            scores: Vec::new(),
            heap: Vec::new(),
            places: Vec::new(),
            increment: 1.0,
        }
    }

    /// Until there are conflicts, older variables come first.
    pub fn add_variable(&mut self) {
        let variable = self.scores.len() as u32;
        self.scores.push(1.0 / f64::from(variable + 2));
        self.places.push(ABSENT);
        self.insert(variable);
    }

    /// Puts a variable back, unless it is still in the heap.
    pub fn insert(&mut self, variable: u32) {
        if self.places[variable as usize] == ABSENT {
            self.heap.push(variable);
            self.sift_up(variable, self.heap.len() - 1);
        }
    }

    /// Takes out the variable with the highest score.
    pub fn pop(&mut self) -> Option<u32> {
        let top = *self.heap.first()?;
        let last = self.heap.pop()?;
        self.places[top as usize] = ABSENT;
        if top != last {
            // The last variable belongs near the bottom, so it is quicker to move the gap all the
            // way down than to compare it at each level.
            let mut gap = 0;
            while let Some(child) = self.higher_child(gap) {
                self.put(self.heap[child], gap);
                gap = child;
            }
            self.sift_up(last, gap);
        }
        Some(top)
    }

    /// Rewards a variable for its part in a conflict.
    pub fn bump(&mut self, variable: u32) {
        self.scores[variable as usize] += self.increment;
        let place = self.places[variable as usize];
        if place != ABSENT {
            self.sift_up(variable, place as usize);
        }
    }

    /// Makes later conflicts count for more than earlier ones.
    pub fn decay(&mut self) {
        self.increment /= DECAY;
        if self.increment > RESCALE_ABOVE {
            for score in &mut self.scores {
                *score /= RESCALE_ABOVE;
            }
            self.increment /= RESCALE_ABOVE;
        }
    }

    fn score(&self, variable: u32) -> f64 {
        self.scores[variable as usize]
    }

    /// The place of the child with the higher score, if `place` has children.
    fn higher_child(&self, place: usize) -> Option<usize> {
        let left = 2 * place + 1;
        let left_variable = *self.heap.get(left)?;
        let right_is_higher = self
            .heap
            .get(left + 1)
            .is_some_and(|&right_variable| self.score(right_variable) > self.score(left_variable));
        Some(if right_is_higher { left + 1 } else { left })
    }

    /// Puts the variable at `place` or, past all parents with lower scores, above it.
    fn sift_up(&mut self, variable: u32, mut place: usize) {
        while place > 0 {
            let parent = (place - 1) / 2;
            if self.score(self.heap[parent]) >= self.score(variable) {
                break;
            }
            self.put(self.heap[parent], place);
            place = parent;
        }
        self.put(variable, place);
    }

    fn put(&mut self, variable: u32, place: usize) {
        self.heap[place] = variable;
        self.places[variable as usize] = place as u32;
    }
}
