//! Making a core, a set of assumptions that cannot all be true, smaller.

use rustc_hash::FxHashSet;
use rustsat::types::Lit;

use super::solver::Solver;
use crate::budget::Interrupted;

/// A core with more literals than this is first cut down in bulk.
const LARGE_CORE: usize = 8;

impl Solver {
    /// Drops from a core each literal that is shown not to be needed beside `given`. Each try may
    /// take `effort` conflicts, and as many decisions.
    pub fn shrink(
        &mut self,
        given: &[Lit],
        core: Vec<Lit>,
        effort: u32,
    ) -> Result<Vec<Lit>, Interrupted> {
        let mut untried = self.shrink_by_reversing(given, core, effort)?;
        let mut needed = Vec::new();
        while needed.len() + untried.len() > 1
            && let Some(literal) = untried.pop()
        {
            match self.quick_core(&[given, &needed, &untried].concat(), effort)? {
                Some(smaller) => {
                    untried.retain(|literal| smaller.contains(literal));
                    needed.retain(|literal| smaller.contains(literal));
                }
                None => needed.push(literal),
            }
        }
        needed.append(&mut untried);
        // Neighbouring variables tend to be related, and then count well together in a totalizer.
        needed.sort_unstable();
        Ok(needed)
    }

    /// In reverse order the literal that failed is assumed first, which often sheds most of a large
    /// core at once. This is repeated while it sheds a tenth.
    fn shrink_by_reversing(
        &mut self,
        given: &[Lit],
        mut core: Vec<Lit>,
        effort: u32,
    ) -> Result<Vec<Lit>, Interrupted> {
        while core.len() > LARGE_CORE {
            let size_before = core.len();
            core.reverse();
            if let Some(smaller) = self.quick_core(&[given, &core].concat(), effort)? {
                core.retain(|literal| smaller.contains(literal));
            }
            if core.len() * 10 > size_before * 9 {
                break;
            }
        }
        Ok(core)
    }

    /// A core of the assumptions, if one is found with so much effort.
    fn quick_core(
        &mut self,
        assumptions: &[Lit],
        effort: u32,
    ) -> Result<Option<FxHashSet<Lit>>, Interrupted> {
        if !self.refutes_quickly(assumptions, effort, effort)? {
            return Ok(None);
        }
        Ok(Some(self.core().into_iter().collect()))
    }
}
