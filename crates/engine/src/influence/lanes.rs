//! Many trials side by side, in SIMD lanes. Whatever takes a `Simd` must be inlined into a `dispatch!`.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f64x8};

use super::program::Value;

/// One value for each of `WIDTH` trials.
pub(super) trait Lanes: Copy {
    type One: Value;
    const WIDTH: usize;
    /// Stands for lanes that all equal a value kept elsewhere.
    const ABSENT: Self;

    fn splat(value: Self::One) -> Self;
    /// [`Value::choose`] in each lane. The test is `test` if `fallback` is off, and `fallback` if `test` is
    /// [`Self::ABSENT`]; merging the two saves a branch that would often be mispredicted.
    fn choose(simd: impl Simd, test: &Self, fallback: Self::One, low: &Self, high: &Self) -> Self;
    fn all_equal(&self, simd: impl Simd, value: Self::One) -> bool;
    /// Sets the lanes in `off` to 0 and those in `on` to 1.
    fn hold(&mut self, off: u64, on: u64);
}

#[derive(Clone, Copy)]
#[repr(align(64))]
pub(super) struct Probabilities(pub [f64; Self::WIDTH]);

impl Probabilities {
    const VECTORS: usize = Self::WIDTH / 8;

    #[inline(always)]
    fn vector<S: Simd>(&self, simd: S, index: usize) -> f64x8<S> {
        f64x8::from_slice(simd, &self.0[8 * index..][..8])
    }
}

impl Lanes for Probabilities {
    type One = f64;
    const WIDTH: usize = 32;
    const ABSENT: Self = Self([0.0; Self::WIDTH]);

    #[inline(always)]
    fn splat(value: f64) -> Self {
        Self([value; Self::WIDTH])
    }

    #[inline(always)]
    fn choose(simd: impl Simd, test: &Self, fallback: f64, low: &Self, high: &Self) -> Self {
        let mut result = Self::ABSENT;
        for index in 0..Self::VECTORS {
            let (low, high) = (low.vector(simd, index), high.vector(simd, index));
            (low + (test.vector(simd, index) + fallback) * (high - low))
                .store_slice(&mut result.0[8 * index..][..8]);
        }
        result
    }

    #[inline(always)]
    fn all_equal(&self, simd: impl Simd, value: f64) -> bool {
        let mut are_equal = self.vector(simd, 0).simd_eq(value);
        for index in 1..Self::VECTORS {
            are_equal &= self.vector(simd, index).simd_eq(value);
        }
        are_equal.all_true()
    }

    #[inline(always)]
    fn hold(&mut self, off: u64, on: u64) {
        set_bits(off | on).for_each(|lane| self.0[lane] = f64::of(on >> lane & 1 == 1));
    }
}

/// Three-valued truth: the lanes in which a node may be off, and those in which it may be on.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Possible {
    off: u64,
    on: u64,
}

impl Possible {
    pub fn unknown(self) -> u64 {
        self.off & self.on
    }
}

impl Lanes for Possible {
    type One = Option<bool>;
    const WIDTH: usize = u64::BITS as usize;
    const ABSENT: Self = Self { off: 0, on: 0 };

    #[inline(always)]
    fn splat(value: Option<bool>) -> Self {
        let unless = |other| u64::from(value != Some(other)).wrapping_neg();
        Self {
            off: unless(true),
            on: unless(false),
        }
    }

    #[inline(always)]
    fn choose(_: impl Simd, test: &Self, fallback: Option<bool>, low: &Self, high: &Self) -> Self {
        let (absent, fallback) = (!(test.off | test.on), Self::splat(fallback));
        let (off, on) = (test.off | (absent & fallback.off), test.on | fallback.on);
        Self {
            off: (off & low.off) | (on & high.off),
            on: (off & low.on) | (on & high.on),
        }
    }

    #[inline(always)]
    fn all_equal(&self, _: impl Simd, value: Option<bool>) -> bool {
        *self == Self::splat(value)
    }

    fn hold(&mut self, off: u64, on: u64) {
        *self = Self {
            off: (self.off | off) & !on,
            on: (self.on | on) & !off,
        };
    }
}

pub(super) fn set_bits(mut word: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (word != 0).then_some(word.trailing_zeros() as usize);
        word &= word.wrapping_sub(1);
        lowest
    })
}

/// The entropy in bits of a node that is on with this probability.
#[inline(always)]
pub fn binary_entropy(on: f64) -> f64 {
    let off = 1.0 - on;
    0.0 - on * log2(on) - off * log2(off)
}

pub(super) fn binary_entropies(probabilities: &[f64]) -> Vec<f64> {
    let mut entropies = probabilities.to_vec();
    dispatch!(Level::new(), _ => {
        for value in &mut entropies {
            *value = binary_entropy(*value);
        }
    });
    entropies
}

/// Right to a few units in the last place, and finite at 0. The standard one is a call, which cannot be vectorised.
#[inline(always)]
fn log2(x: f64) -> f64 {
    const MANTISSA: u64 = (1 << 52) - 1;
    const ROOT_HALF: u64 = std::f64::consts::FRAC_1_SQRT_2.to_bits();
    // Its last place is worth 1, so an integer placed in its low bits converts by subtraction.
    const TWO_TO_52: f64 = (1u64 << 52) as f64;
    let bits = x.abs().to_bits() + (1f64.to_bits() - ROOT_HALF);
    let exponent = f64::from_bits(TWO_TO_52.to_bits() | bits >> 52) - (TWO_TO_52 + 1023.0);
    let mantissa = f64::from_bits((bits & MANTISSA) + ROOT_HALF);
    // ln m = 2 atanh s = 2 (s + s^3/3 + s^5/5 + ...), where |s| < 0.172.
    let s = (mantissa - 1.0) / (mantissa + 1.0);
    // Summed in pairs, since a processor can then work on several terms at once.
    let (z, pair) = (s * s, |odd: f64| 1.0 / odd + s * s * (1.0 / (odd + 2.0)));
    let (z2, z4) = (z * z, (z * z) * (z * z));
    let series =
        (pair(1.0) + z2 * pair(5.0)) + z4 * ((pair(9.0) + z2 * pair(13.0)) + z4 * pair(17.0));
    exponent + s * series * (2.0 * std::f64::consts::LOG2_E)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn entropy_is_exact_at_the_landmarks_and_agrees_with_the_standard_logarithm() {
        assert_eq!(
            [0.0, 0.5, 1.0].map(|p| binary_entropy(p).to_bits()),
            [0.0, 1.0, 0.0].map(f64::to_bits)
        );
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..10_000 {
            let p = (rng.f64() * 0.999 + 0.0005).powi(rng.i32(1..40));
            let expected = -p * p.log2() - (1.0 - p) * (1.0 - p).log2();
            assert!(
                (binary_entropy(p) - expected).abs() <= 2e-15 * expected,
                "{p}"
            );
        }
    }
}
