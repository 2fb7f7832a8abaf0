//! Rules as sums of products, which small random edits change a little and which need no table.

use fastrand::Rng;
use smallvec::{SmallVec, smallvec};

use crate::calibration::partial::{MAX_VERTICES, Shape, has};
use crate::logic::{Builder, Cube, Function, TooLarge};

/// A regulator's place, and the value that it must have.
pub type Literal = (u8, bool);
type Product = SmallVec<[Literal; 8]>;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Sum(pub SmallVec<[Product; 3]>);

impl Sum {
    pub fn literals(&self) -> usize {
        self.0.iter().map(Product::len).sum()
    }

    /// Overlooks sums such as `A | !A`, which only misleads the search a little.
    pub fn is_constant(&self) -> bool {
        self.literals() == 0
    }

    /// A neighbour in which every regulator keeps to its sign.
    pub fn mutated(&self, shape: Shape, rng: &mut Rng) -> Sum {
        if shape.arity == 0 || rng.u8(..8) == 0 {
            return Sum(if rng.bool() {
                smallvec![Product::new()]
            } else {
                SmallVec::new()
            });
        }
        let bit = rng.usize(..shape.arity);
        let literal = (
            bit as u8,
            if has(shape.signed, bit) {
                !has(shape.inhibitors, bit)
            } else {
                rng.bool()
            },
        );
        let put = |product: &mut Product| {
            product.retain(|other| other.0 != literal.0);
            product.insert(
                product.partition_point(|other| other.0 < literal.0),
                literal,
            );
        };
        if self.is_constant() {
            return Sum(smallvec![smallvec![literal]]);
        }
        let mut products = self.0.clone();
        let chosen = rng.usize(..products.len());
        let place = rng.usize(..products[chosen].len());
        match rng.u8(..8) {
            0 => products = smallvec![smallvec![literal]],
            1 => products.push(smallvec![literal]),
            2 => drop(products.remove(chosen)),
            3 => put(&mut products[chosen]),
            4 => products.iter_mut().for_each(put),
            5 => drop(products[chosen].remove(place)),
            kind => {
                if kind == 6 {
                    products.push(products[chosen].clone());
                }
                products[chosen].remove(place);
                put(&mut products[chosen]);
            }
        }
        products.sort_unstable_by(|left, right| (left.len(), left).cmp(&(right.len(), right)));
        let mut kept: SmallVec<[Product; 3]> = SmallVec::new();
        for product in products {
            if !kept
                .iter()
                .any(|shorter| shorter.iter().all(|literal| product.contains(literal)))
            {
                kept.push(product);
            }
        }
        Sum(kept)
    }

    pub fn function(&self, arity: usize) -> Result<Function, TooLarge> {
        let cube = |product: &Product| {
            product
                .iter()
                .map(|&(bit, value)| (bit.into(), value))
                .collect()
        };
        let mut builder = Builder::new(MAX_VERTICES);
        let root = builder.sum(&self.0.iter().map(cube).collect::<Vec<Cube>>())?;
        Ok(builder.finish(root, arity))
    }
}
