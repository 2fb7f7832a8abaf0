//! In which direction each variable moves a function.

use rustc_hash::FxHashSet;

use super::{FALSE, Function, TRUE};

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

    /// As an edge line writes it.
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

/// What switching one variable on can do to a function.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Effect {
    pub raises: bool,
    pub lowers: bool,
}

impl Effect {
    pub fn is_none(self) -> bool {
        !self.raises && !self.lowers
    }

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
        let mut search = Search {
            function: self,
            implied: FxHashSet::default(),
            path: Vec::new(),
        };
        for vertex in &self.vertices[2..] {
            let effect = &mut effects[vertex.variable as usize];
            effect.raises = effect.raises || search.separates(vertex.high, vertex.low);
            effect.lowers = effect.lowers || search.separates(vertex.low, vertex.high);
        }
        effects
    }

    /// Values of other variables under which switching `variable` on raises (or lowers) the function.
    pub fn witness(&self, variable: usize, raises: bool) -> Option<Vec<(usize, bool)>> {
        let mut search = Search {
            function: self,
            implied: FxHashSet::default(),
            path: Vec::new(),
        };
        let mut at = self.vertices.iter().position(|vertex| {
            let (on, off) = if raises {
                (vertex.high, vertex.low)
            } else {
                (vertex.low, vertex.high)
            };
            vertex.variable as usize == variable && search.separates(on, off)
        })? as u32;
        let mut values = search.path;
        for (index, parent) in self.vertices.iter().enumerate().skip(at as usize + 1) {
            if parent.low == at || parent.high == at {
                values.push((parent.variable as usize, parent.high == at));
                at = index as u32;
            }
        }
        values.reverse();
        Some(values)
    }
}

struct Search<'a> {
    function: &'a Function,
    /// Pairs in which the first vertex implies the second.
    implied: FxHashSet<(u32, u32)>,
    /// The values that the last successful search chose, last variable first.
    path: Vec<(usize, bool)>,
}

impl Search<'_> {
    /// Whether some values make `on` true and `off` false.
    fn separates(&mut self, on: u32, off: u32) -> bool {
        if on == FALSE || off == TRUE || on == off || self.implied.contains(&(on, off)) {
            return false;
        }
        if on == TRUE && off == FALSE {
            self.path.clear();
            return true;
        }
        let vertices = self.function.vertices();
        let variable = vertices[on as usize]
            .variable
            .min(vertices[off as usize].variable);
        for value in [false, true] {
            let [on, off] = [on, off].map(|at| match vertices[at as usize] {
                vertex if vertex.variable != variable => at,
                vertex if value => vertex.high,
                vertex => vertex.low,
            });
            if self.separates(on, off) {
                self.path.push((variable as usize, value));
                return true;
            }
        }
        self.implied.insert((on, off));
        false
    }
}
