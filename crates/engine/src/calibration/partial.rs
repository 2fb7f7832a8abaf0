//! A rule that is known at only some input combinations, and the whole rules that extend it.

use std::cmp::Reverse;

use super::problem::Unknown;
use crate::logic::{Builder, Cube, FALSE, Function, Sign, TooLarge};

/// The most regulators of a fitted rule: one for each bit of a [`Point`].
pub const MAX_REGULATORS: usize = Point::BITS as usize;
/// The most vertices in the decision diagram of a fitted rule.
pub(super) const MAX_VERTICES: usize = 1 << 20;
/// Up to this many candidates, the smallest set of regulators is found by trying every set.
const EXHAUSTIVE_REGULATORS: usize = 10;

/// An input combination. Bit `i` is set when regulator `i` is on or, for an inhibitor, off. So a
/// rule that obeys its signs can only rise when the bit of a signed regulator is set.
pub(super) type Point = u128;
/// A set of regulators, with bit `i` for regulator `i`.
pub(super) type Mask = u128;

/// The number of a rule's regulators, and their signs.
#[derive(Clone, Copy, Debug)]
pub(super) struct Shape {
    pub arity: usize,
    pub signed: Mask,
    pub inhibitors: Mask,
}

/// The points at which a rule is known to be true, and those at which it is known to be false.
#[derive(Clone, Debug, Default)]
pub(super) struct Partial {
    pub on: Vec<Point>,
    pub off: Vec<Point>,
}

/// The least and the greatest truth table that extend a partial rule. Where they differ, the rule
/// can have either value.
pub(super) struct Envelope {
    pub least: Vec<bool>,
    pub greatest: Vec<bool>,
}

/// The product of literals that holds where the regulators in `mask` are as at `point`.
#[derive(Clone, Copy)]
struct Product {
    point: Point,
    mask: Mask,
}

pub(super) fn has(mask: Mask, bit: usize) -> bool {
    (mask >> bit) & 1 == 1
}

/// The bits that are set, lowest first.
pub(super) fn bits(mut mask: Mask) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        if mask == 0 {
            return None;
        }
        let lowest = mask.trailing_zeros() as usize;
        // This clears the lowest set bit.
        mask &= mask - 1;
        Some(lowest)
    })
}

/// The point, or mask, with these bits. The first is the lowest.
pub(super) fn point_of(values: impl IntoIterator<Item = bool>) -> Point {
    let mut point = 0;
    for (bit, is_set) in values.into_iter().enumerate() {
        point |= Point::from(is_set) << bit;
    }
    point
}

/// Every subset of a mask, in increasing order.
pub(super) fn subsets(mask: Mask) -> impl Iterator<Item = Mask> {
    std::iter::successors(Some(0), move |&subset: &Mask| {
        if subset == mask {
            return None;
        }
        // Subtracting the mask adds 1, with the carry passing over the bits outside the mask.
        Some(subset.wrapping_sub(mask) & mask)
    })
}

impl Shape {
    pub fn of(unknown: &Unknown) -> Self {
        let signs = unknown.regulators.iter().map(|&(_, sign)| sign);
        Self {
            arity: unknown.regulators.len(),
            signed: point_of(signs.clone().map(|sign| sign != Sign::Unknown)),
            inhibitors: point_of(signs.map(|sign| sign == Sign::Inhibits)),
        }
    }

    /// The mask of all regulators.
    pub fn all(self) -> Mask {
        point_of(std::iter::repeat_n(true, self.arity))
    }

    /// The value of a function of the regulators at a point.
    pub fn value(self, function: &Function, point: Point) -> bool {
        function.evaluate(|bit| has(point ^ self.inhibitors, bit))
    }

    /// The function with this truth table, whose rows are points.
    pub fn function(self, table: &[bool]) -> Function {
        Function::from_table(self.arity, |row| table[row ^ self.inhibitors as usize])
    }

    /// The regulators that can account for a rule being true at `on` and false at `off`. They
    /// differ between the two, and those with a sign are higher at `on`.
    pub fn separating(self, on: Point, off: Point) -> Mask {
        (on ^ off) & (on | !self.signed)
    }

    /// A regulator that acts against its sign in this function.
    pub fn offender(self, function: &Function) -> Option<usize> {
        let effects = function.effects();
        bits(self.signed).find(|&bit| {
            if has(self.inhibitors, bit) {
                effects[bit].raises
            } else {
                effects[bit].lowers
            }
        })
    }

    /// The product in terms of the regulators' own values.
    fn cube(self, product: Product) -> Cube {
        let values = product.point ^ self.inhibitors;
        bits(product.mask)
            .map(|bit| (bit, has(values, bit)))
            .collect()
    }
}

impl Product {
    fn covers(self, point: Point) -> bool {
        (self.point ^ point) & self.mask == 0
    }
}

fn is_covered(point: Point, products: &[Product]) -> bool {
    products.iter().any(|product| product.covers(point))
}

impl Partial {
    pub fn new(values: impl IntoIterator<Item = (Point, bool)>) -> Self {
        let mut partial = Self::default();
        for (point, value) in values {
            if value {
                partial.on.push(point);
            } else {
                partial.off.push(point);
            }
        }
        for points in [&mut partial.on, &mut partial.off] {
            points.sort_unstable();
            points.dedup();
        }
        partial
    }

    /// Each known point with its value.
    pub fn values(&self) -> impl Iterator<Item = (Point, bool)> {
        let on = self.on.iter().map(|&point| (point, true));
        let off = self.off.iter().map(|&point| (point, false));
        on.chain(off)
    }

    /// An extension with few regulators (the fewest, among up to ten) and a short sum of products.
    pub fn simplest(&self, shape: Shape) -> Result<Function, TooLarge> {
        // The rule needs some regulator that tells each true point from each false one.
        let mut separating = Vec::with_capacity(self.on.len() * self.off.len());
        for &on in &self.on {
            for &off in &self.off {
                separating.push(shape.separating(on, off));
            }
        }
        let regulators = smallest_hitting_set(separating);

        // Each true point that is still uncovered gets a short product that covers no false point.
        let mut products = Vec::new();
        for &point in &self.on {
            if is_covered(point, &products) {
                continue;
            }
            let mut separating = Vec::with_capacity(self.off.len());
            for &off in &self.off {
                separating.push(shape.separating(point, off) & regulators);
            }
            let mask = smallest_hitting_set(separating);
            products.push(Product { point, mask });
        }

        // Later products can make an earlier one needless.
        for index in (0..products.len()).rev() {
            let product = products.remove(index);
            if !self.on.iter().all(|&point| is_covered(point, &products)) {
                products.push(product);
            }
        }
        let cubes: Vec<Cube> = products
            .iter()
            .map(|&product| shape.cube(product))
            .collect();
        let mut builder = Builder::new(MAX_VERTICES);
        let root = builder.sum(&cubes)?;
        Ok(builder.finish(root, shape.arity))
    }

    /// The extension that differs from `function`, which must obey the signs, only where it has to.
    pub fn patch(&self, shape: Shape, function: &Function) -> Result<Function, TooLarge> {
        let mut builder = Builder::new(MAX_VERTICES);
        let mut root = builder.import(function);
        for (point, value) in self.values() {
            if shape.value(function, point) == value {
                continue;
            }
            // The signs demand that a true point is true at all higher points too, and a false one
            // false at all lower points. So signed regulators that could go that way are left out.
            let at_their_limit = if value { point } else { !point };
            let mask = (at_their_limit | !shape.signed) & shape.all();
            let region = builder.sum(&[shape.cube(Product { point, mask })])?;
            root = if value {
                builder.or(region, root)?
            } else {
                builder.choose(region, FALSE, root)?
            };
        }
        Ok(builder.finish(root, shape.arity))
    }

    pub fn envelope(&self, shape: Shape) -> Envelope {
        let rows = 1usize << shape.arity;
        let mut least = vec![false; rows];
        let mut greatest = vec![true; rows];
        for &point in &self.on {
            least[point as usize] = true;
        }
        for &point in &self.off {
            greatest[point as usize] = false;
        }
        // Along each signed regulator, true spreads upwards and false spreads downwards.
        for bit in bits(shape.signed) {
            for higher in (0..rows).filter(|&row| has(row as Point, bit)) {
                let lower = higher ^ (1 << bit);
                least[higher] |= least[lower];
                greatest[lower] &= greatest[higher];
            }
        }
        Envelope { least, greatest }
    }

    /// Every extension, as a truth table, in lexicographic order.
    pub fn extensions(&self, shape: Shape) -> impl Iterator<Item = Vec<bool>> + use<> {
        let envelope = self.envelope(shape);
        let first = envelope.least.clone();
        std::iter::successors(Some(first), move |table| envelope.next_table(shape, table))
    }
}

impl Envelope {
    /// Counts up like an odometer: the last row that may rise does, and each later row falls as far
    /// as the signs allow.
    fn next_table(&self, shape: Shape, table: &[bool]) -> Option<Vec<bool>> {
        let raised = (0..table.len()).rfind(|&row| !table[row] && self.greatest[row])?;
        let mut next = table.to_vec();
        next[raised] = true;
        for row in raised + 1..next.len() {
            let mut lower_rows = bits(row as Point & shape.signed).map(|bit| row ^ (1 << bit));
            next[row] = self.least[row] || lower_rows.any(|lower| next[lower]);
        }
        Some(next)
    }
}

/// Regulators of which every set has one: the fewest when the sets span few regulators, and
/// otherwise none that could be spared.
fn smallest_hitting_set(mut sets: Vec<Mask>) -> Mask {
    sets.sort_unstable();
    sets.dedup();
    // A set of one regulator leaves no choice.
    let mut forced = 0;
    for &set in &sets {
        if set.count_ones() == 1 {
            forced |= set;
        }
    }
    sets.retain(|set| set & forced == 0);
    let mut candidates = 0;
    for &set in &sets {
        candidates |= set;
    }

    let mut chosen = greedy_hitting_set(&sets, candidates);
    if candidates.count_ones() as usize <= EXHAUSTIVE_REGULATORS {
        for choice in subsets(candidates) {
            if choice.count_ones() < chosen.count_ones() && hits_all(choice, &sets) {
                chosen = choice;
            }
        }
    }
    forced | chosen
}

/// Takes the candidate that hits the most sets until all are hit, and then drops needless ones.
fn greedy_hitting_set(sets: &[Mask], candidates: Mask) -> Mask {
    let mut chosen = 0;
    while !hits_all(chosen, sets) {
        let best = bits(candidates).min_by_key(|&bit| {
            let newly_hit = sets
                .iter()
                .filter(|&&set| set & chosen == 0 && has(set, bit));
            Reverse(newly_hit.count())
        });
        chosen |= 1 << best.expect("a set is not empty");
    }
    for bit in bits(chosen) {
        let without = chosen ^ (1 << bit);
        if hits_all(without, sets) {
            chosen = without;
        }
    }
    chosen
}

fn hits_all(choice: Mask, sets: &[Mask]) -> bool {
    sets.iter().all(|set| set & choice != 0)
}
