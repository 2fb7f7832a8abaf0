//! A rule known at only some input combinations, and the whole rules that extend it.

use super::Unknown;
use crate::logic::{Builder, Cube, FALSE, Function, Sign, TooLarge};

/// The most regulators of a fitted rule: one for each bit of a [`Point`].
pub const MAX_REGULATORS: usize = Point::BITS as usize;
pub(super) const MAX_VERTICES: usize = 1 << 20;
/// Up to this many candidates, the smallest set of regulators is found by trying every set.
const EXHAUSTIVE_REGULATORS: usize = 10;

/// An input combination. Bit `i` is set when regulator `i` is on or, for an inhibitor, off. So a rule that obeys its
/// signs can only rise when a signed bit is set.
pub(super) type Point = u128;

/// The signs of a rule's regulators.
#[derive(Clone, Copy, Debug)]
pub(super) struct Shape {
    pub arity: usize,
    pub signed: Point,
    pub inhibitors: Point,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Partial {
    pub on: Vec<Point>,
    pub off: Vec<Point>,
}

pub(super) fn has(point: Point, bit: usize) -> bool {
    point >> bit & 1 == 1
}

pub(super) fn bits(mut point: Point) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let bit = (point != 0).then(|| point.trailing_zeros() as usize)?;
        point &= point - 1;
        Some(bit)
    })
}

pub(super) fn point_of(values: impl IntoIterator<Item = bool>) -> Point {
    values
        .into_iter()
        .enumerate()
        .fold(0, |point, (bit, on)| point | Point::from(on) << bit)
}

impl Shape {
    pub fn of(unknown: &Unknown) -> Self {
        let signs = || unknown.regulators.iter().map(|&(_, sign)| sign);
        Self {
            arity: unknown.regulators.len(),
            signed: point_of(signs().map(|sign| sign != Sign::Unknown)),
            inhibitors: point_of(signs().map(|sign| sign == Sign::Inhibits)),
        }
    }

    pub fn all(self) -> Point {
        point_of(std::iter::repeat_n(true, self.arity))
    }

    pub fn value(self, function: &Function, point: Point) -> bool {
        function.evaluate(|bit| has(point ^ self.inhibitors, bit))
    }

    /// The function with these values, by point.
    pub fn function(self, table: &[bool]) -> Function {
        Function::from_table(self.arity, |row| table[row ^ self.inhibitors as usize])
    }

    /// The regulators that can account for a rule being true at one point and false at another.
    pub fn separating(self, on: Point, off: Point) -> Point {
        (on ^ off) & (on | !self.signed)
    }

    /// A regulator that acts against its sign.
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

    /// The product that holds where the regulators in `mask` are as at `point`.
    pub fn cube(self, point: Point, mask: Point) -> Cube {
        bits(mask)
            .map(|bit| (bit, has(point ^ self.inhibitors, bit)))
            .collect()
    }
}

impl Partial {
    pub fn new(values: impl IntoIterator<Item = (Point, bool)>) -> Self {
        let mut partial = Self::default();
        for (point, value) in values {
            if value {
                &mut partial.on
            } else {
                &mut partial.off
            }
            .push(point);
        }
        for points in [&mut partial.on, &mut partial.off] {
            points.sort_unstable();
            points.dedup();
        }
        partial
    }

    pub fn values(&self) -> impl Iterator<Item = (Point, bool)> {
        self.on
            .iter()
            .map(|&point| (point, true))
            .chain(self.off.iter().map(|&point| (point, false)))
    }

    /// An extension with few regulators (the fewest, among up to ten) and a short sum of products.
    pub fn simplest(&self, shape: Shape) -> Result<Function, TooLarge> {
        let clashes = |on: Point| self.off.iter().map(move |&off| shape.separating(on, off));
        let support = smallest_hitting_set(self.on.iter().flat_map(|&on| clashes(on)).collect());
        let mut products: Vec<(Point, Point)> = Vec::new();
        let covers = |&(centre, mask): &(Point, Point), point: Point| (centre ^ point) & mask == 0;
        for &on in &self.on {
            if !products.iter().any(|product| covers(product, on)) {
                products.push((
                    on,
                    smallest_hitting_set(clashes(on).map(|clash| clash & support).collect()),
                ));
            }
        }
        for index in (0..products.len()).rev() {
            let product = products.remove(index);
            if !self
                .on
                .iter()
                .all(|&on| products.iter().any(|other| covers(other, on)))
            {
                products.push(product);
            }
        }
        let mut builder = Builder::new(MAX_VERTICES);
        let root = builder.sum(
            &products
                .iter()
                .map(|&(on, mask)| shape.cube(on, mask))
                .collect::<Vec<_>>(),
        )?;
        Ok(builder.finish(root, shape.arity))
    }

    /// The extension that differs from `function`, which must obey the signs, only where it has to.
    pub fn patch(&self, shape: Shape, function: &Function) -> Result<Function, TooLarge> {
        let mut builder = Builder::new(MAX_VERTICES);
        let mut root = builder.import(function);
        for (point, value) in self
            .values()
            .filter(|&(point, value)| shape.value(function, point) != value)
        {
            let pushing = if value { point } else { !point };
            let region =
                builder.sum(&[shape.cube(point, (pushing | !shape.signed) & shape.all())])?;
            root = if value {
                builder.or(region, root)
            } else {
                builder.choose(region, FALSE, root)
            }?;
        }
        Ok(builder.finish(root, shape.arity))
    }

    /// The least and the greatest extension, as tables.
    pub fn envelope(&self, shape: Shape) -> (Vec<bool>, Vec<bool>) {
        let rows = 1usize << shape.arity;
        let (mut least, mut greatest) = (vec![false; rows], vec![true; rows]);
        self.on
            .iter()
            .for_each(|&point| least[point as usize] = true);
        self.off
            .iter()
            .for_each(|&point| greatest[point as usize] = false);
        for step in bits(shape.signed).map(|bit| 1 << bit) {
            for row in (0..rows).filter(|row| row & step != 0) {
                least[row] |= least[row ^ step];
                greatest[row ^ step] &= greatest[row];
            }
        }
        (least, greatest)
    }

    /// Every extension, as a table.
    pub fn extensions(&self, shape: Shape) -> impl Iterator<Item = Vec<bool>> + use<> {
        let (least, greatest) = self.envelope(shape);
        std::iter::successors(Some(least.clone()), move |table| {
            let raised = (0..table.len()).rfind(|&row| !table[row] && greatest[row])?;
            let mut next = table.clone();
            next[raised] = true;
            for row in raised + 1..next.len() {
                next[row] =
                    least[row] || bits(row as Point & shape.signed).any(|bit| next[row ^ 1 << bit]);
            }
            Some(next)
        })
    }
}

/// Bits that meet every set: the fewest when the sets span few bits, and otherwise none that could be spared.
fn smallest_hitting_set(mut sets: Vec<Point>) -> Point {
    sets.sort_unstable();
    sets.dedup();
    let forced = sets
        .iter()
        .filter(|set| set.count_ones() == 1)
        .fold(0, |all, set| all | set);
    sets.retain(|set| set & forced == 0);
    let candidates = sets.iter().fold(0, |all, set| all | set);
    let hits_all = |choice: Point| sets.iter().all(|set| set & choice != 0);
    let mut chosen = 0;
    while !hits_all(chosen) {
        let gain = |&bit: &usize| {
            sets.iter()
                .filter(|&&set| set & chosen == 0 && has(set, bit))
                .count()
        };
        chosen |= 1
            << bits(candidates)
                .min_by_key(|bit| std::cmp::Reverse(gain(bit)))
                .expect("a set is not empty");
    }
    chosen = bits(chosen).fold(chosen, |kept, bit| {
        if hits_all(kept ^ 1 << bit) {
            kept ^ 1 << bit
        } else {
            kept
        }
    });
    if candidates.count_ones() as usize <= EXHAUSTIVE_REGULATORS {
        for choice in subsets(candidates) {
            if choice.count_ones() < chosen.count_ones() && hits_all(choice) {
                chosen = choice;
            }
        }
    }
    forced | chosen
}

/// In increasing order.
pub(super) fn subsets(mask: Point) -> impl Iterator<Item = Point> {
    std::iter::successors(Some(0), move |&subset: &Point| {
        (subset != mask).then(|| subset.wrapping_sub(mask) & mask)
    })
}
