//! A heap of variables, with those that took part in recent conflicts on top.

const ABSENT: u32 = u32::MAX;
const DECAY: f64 = 0.95;
const RESCALE_ABOVE: f64 = 1e100;

pub struct Activity {
    scores: Vec<f64>,
    heap: Vec<u32>,
    places: Vec<u32>,
    increment: f64,
}

impl Default for Activity {
    fn default() -> Self {
        Self {
            scores: Vec::new(),
            heap: Vec::new(),
            places: Vec::new(),
            increment: 1.0,
        }
    }
}

impl Activity {
    /// Adds a variable. Until there are conflicts, older variables come first.
    pub fn grow(&mut self) {
        self.scores.push(1.0 / (self.scores.len() + 2) as f64);
        self.places.push(ABSENT);
        self.insert(self.scores.len() as u32 - 1);
    }

    pub fn insert(&mut self, variable: u32) {
        if self.places[variable as usize] == ABSENT {
            self.heap.push(variable);
            self.raise(variable, self.heap.len() - 1);
        }
    }

    pub fn pop(&mut self) -> Option<u32> {
        let last = self.heap.pop()?;
        let top = self.heap.first().copied().unwrap_or(last);
        if top != last {
            let mut at = 0;
            while let Some(&left) = self.heap.get(2 * at + 1) {
                let right_wins = self
                    .heap
                    .get(2 * at + 2)
                    .is_some_and(|&right| self.score(right) > self.score(left));
                let child = 2 * at + 1 + usize::from(right_wins);
                self.place(self.heap[child], at);
                at = child;
            }
            self.raise(last, at);
        }
        self.places[top as usize] = ABSENT;
        Some(top)
    }

    pub fn bump(&mut self, variable: u32) {
        self.scores[variable as usize] += self.increment;
        if self.places[variable as usize] != ABSENT {
            self.raise(variable, self.places[variable as usize] as usize);
        }
    }

    pub fn decay(&mut self) {
        self.increment /= DECAY;
        if self.increment > RESCALE_ABOVE {
            self.scores
                .iter_mut()
                .for_each(|score| *score /= RESCALE_ABOVE);
            self.increment /= RESCALE_ABOVE;
        }
    }

    fn score(&self, variable: u32) -> f64 {
        self.scores[variable as usize]
    }

    fn raise(&mut self, variable: u32, mut at: usize) {
        while at > 0 && self.score(self.heap[(at - 1) / 2]) < self.score(variable) {
            self.place(self.heap[(at - 1) / 2], at);
            at = (at - 1) / 2;
        }
        self.place(variable, at);
    }

    fn place(&mut self, variable: u32, at: usize) {
        self.heap[at] = variable;
        self.places[variable as usize] = at as u32;
    }
}
