//! In which direction each variable moves a function.
//!
//! A variable can raise a function exactly if, at some vertex that tests it, some values make the
//! high child true and the low child false. Finding out takes at worst a step for each pair of
//! vertices, and usually far fewer.

use rustc_hash::FxHashSet;

use super::function::Function;
use super::vertex::{FALSE, TRUE, Vertex, cofactor};

/// The sign of an edge.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Sign {
    Activates,
    Inhibits,
    Unknown,
}

impl Sign {
    /// 1, -1 or 0, as SIF files write it.
    pub fn number(self) -> i8 {
        match self {
            Sign::Activates => 1,
            Sign::Inhibits => -1,
            Sign::Unknown => 0,
        }
    }

    /// The arrow that an edge line has for this sign.
    pub fn arrow(self) -> &'static str {
        match self {
            Sign::Activates => "->",
            Sign::Inhibits => "-|",
            Sign::Unknown => "-?",
        }
    }

    /// The sign of an edge that was declared twice.
    pub fn merged(self, other: Sign) -> Sign {
        if self == other { self } else { Sign::Unknown }
    }
}

/// One way in which switching a variable on can change a function.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    Raises,
    Lowers,
}

/// What switching one variable on can do to a function, over all values of the others.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Effect {
    pub raises: bool,
    pub lowers: bool,
}

impl Effect {
    pub fn is_none(self) -> bool {
        !self.raises && !self.lowers
    }

    /// The sign is unknown for a variable that acts both ways, or not at all.
    pub fn sign(self) -> Sign {
        match (self.raises, self.lowers) {
            (true, false) => Sign::Activates,
            (false, true) => Sign::Inhibits,
            _ => Sign::Unknown,
        }
    }
}

impl Function {
    /// The effect of each variable.
    pub fn effects(&self) -> Vec<Effect> {
        let mut effects = vec![Effect::default(); self.arity()];
        let mut search = WitnessSearch::new(self);
        for &vertex in self.inner_vertices() {
            let effect = &mut effects[vertex.variable as usize];
            effect.raises = effect.raises || search.can_move(vertex, Direction::Raises);
            effect.lowers = effect.lowers || search.can_move(vertex, Direction::Lowers);
        }
        effects
    }

    /// Values of other variables, in their order, under which switching `variable` on moves the
    /// function in this direction. The variables that are left out can have any value.
    pub fn witness(&self, variable: usize, direction: Direction) -> Option<Vec<(usize, bool)>> {
        let mut search = WitnessSearch::new(self);
        let mut current = self.vertices().iter().position(|&vertex| {
            vertex.variable as usize == variable && search.can_move(vertex, direction)
        })?;
        // The search has chosen the later variables. The earlier ones must lead from the root to
        // this vertex, so climb through parents, which come after their children.
        let mut values = search.chosen_values;
        for (index, parent) in self.vertices().iter().enumerate().skip(current + 1) {
            let is_high_child = parent.high as usize == current;
            if is_high_child || parent.low as usize == current {
                values.push((parent.variable as usize, is_high_child));
                current = index;
            }
        }
        values.reverse();
        Some(values)
    }
}

struct WitnessSearch<'a> {
    vertices: &'a [Vertex],
    /// The pairs of diagrams for which [`Self::can_separate`] has failed.
    inseparable: FxHashSet<(u32, u32)>,
    /// The values that the last successful search chose, last variable first.
    chosen_values: Vec<(usize, bool)>,
}

impl<'a> WitnessSearch<'a> {
    fn new(function: &'a Function) -> Self {
        Self {
            vertices: function.vertices(),
            inseparable: FxHashSet::default(),
            chosen_values: Vec::new(),
        }
    }

    /// Whether switching the vertex's variable on can move the vertex's value in this direction.
    fn can_move(&mut self, vertex: Vertex, direction: Direction) -> bool {
        match direction {
            Direction::Raises => self.can_separate(vertex.high, vertex.low),
            Direction::Lowers => self.can_separate(vertex.low, vertex.high),
        }
    }

    /// Whether some values make the diagram `on` true and the diagram `off` false.
    fn can_separate(&mut self, on: u32, off: u32) -> bool {
        if on == FALSE || off == TRUE || on == off || self.inseparable.contains(&(on, off)) {
            return false;
        }
        if on == TRUE && off == FALSE {
            self.chosen_values.clear();
            return true;
        }
        let first_in_on = self.vertices[on as usize].variable;
        let variable = first_in_on.min(self.vertices[off as usize].variable);
        for value in [false, true] {
            let on_branch = cofactor(self.vertices, on, variable, value);
            let off_branch = cofactor(self.vertices, off, variable, value);
            if self.can_separate(on_branch, off_branch) {
                self.chosen_values.push((variable as usize, value));
                return true;
            }
        }
        self.inseparable.insert((on, off));
        false
    }
}
