//! Many trials side by side. The loops have no branches, so the compiler turns them into SIMD instructions.

use fearless_simd::{Level, Simd, dispatch};

use super::program::Value;

/// One value for each of `WIDTH` trials.
pub(super) trait Lanes: Value {
    type One: Value;
    const WIDTH: usize;

    fn splat(value: Self::One) -> Self;
    /// Sets the lanes in `off` to 0 and those in `on` to 1.
    fn hold(&mut self, off: u64, on: u64);
    fn all_equal(&self, value: Self::One) -> bool;
}

#[derive(Clone, Copy, PartialEq)]
#[repr(align(64))]
pub(super) struct Probabilities(pub [f64; WIDTH]);

const WIDTH: usize = 32;

impl Probabilities {
    #[inline(always)]
    pub fn from_fn(lane: impl Fn(usize) -> f64) -> Self {
        let mut lanes = [0.0; WIDTH];
        for (index, value) in lanes.iter_mut().enumerate() {
            *value = lane(index);
        }
        Self(lanes)
    }
}

impl Value for Probabilities {
    const OFF: Self = Self([0.0; WIDTH]);
    const ON: Self = Self([1.0; WIDTH]);

    #[inline(always)]
    fn choose(test: &Self, low: &Self, high: &Self) -> Self {
        Self::from_fn(|lane| f64::choose(&test.0[lane], &low.0[lane], &high.0[lane]))
    }
}

impl Lanes for Probabilities {
    type One = f64;
    const WIDTH: usize = WIDTH;

    #[inline(always)]
    fn splat(value: f64) -> Self {
        Self([value; WIDTH])
    }

    #[inline(always)]
    fn hold(&mut self, off: u64, on: u64) {
        set_bits(off | on).for_each(|lane| self.0[lane] = f64::of(on >> lane & 1 == 1));
    }

    #[inline(always)]
    fn all_equal(&self, value: f64) -> bool {
        self.0.iter().fold(0, |differing, lane| differing | (lane.to_bits() ^ value.to_bits())) == 0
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

impl Value for Possible {
    const OFF: Self = Self { off: u64::MAX, on: 0 };
    const ON: Self = Self { off: 0, on: u64::MAX };

    #[inline(always)]
    fn choose(test: &Self, low: &Self, high: &Self) -> Self {
        Self { off: (test.off & low.off) | (test.on & high.off), on: (test.off & low.on) | (test.on & high.on) }
    }
}

impl Lanes for Possible {
    type One = Option<bool>;
    const WIDTH: usize = u64::BITS as usize;

    #[inline(always)]
    fn splat(value: Option<bool>) -> Self {
        value.map_or(Self { off: u64::MAX, on: u64::MAX }, Self::of)
    }

    fn hold(&mut self, off: u64, on: u64) {
        *self = Self { off: (self.off | off) & !on, on: (self.on | on) & !off };
    }

    #[inline(always)]
    fn all_equal(&self, value: Option<bool>) -> bool {
        *self == Self::splat(value)
    }
}

pub(super) fn set_bits(mut word: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (word != 0).then_some(word.trailing_zeros() as usize);
        word &= word.wrapping_sub(1);
        lowest
    })
}

/// Runs `work` with the widest instructions that this processor has. It and what it calls must be inlined.
#[inline(always)]
pub(super) fn vectorized<R>(work: impl FnOnce() -> R) -> R {
    dispatch!(Level::new(), simd => simd.vectorize(work))
}

/// The entropy in bits of a node that is on with this probability.
#[inline(always)]
pub fn binary_entropy(on: f64) -> f64 {
    let off = 1.0 - on;
    0.0 - on * log2(on) - off * log2(off)
}

pub(super) fn binary_entropies(probabilities: &[f64]) -> Vec<f64> {
    let mut entropies = probabilities.to_vec();
    vectorized(
        #[inline(always)]
        || {
            for value in &mut entropies {
                *value = binary_entropy(*value);
            }
        },
    );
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
    let mut series = 0.0;
    for odd in [19.0, 17.0, 15.0, 13.0, 11.0, 9.0, 7.0, 5.0, 3.0, 1.0] {
        series = series * (s * s) + 1.0 / odd;
    }
    exponent + s * series * (2.0 * std::f64::consts::LOG2_E)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn entropy_is_exact_at_the_landmarks_and_agrees_with_the_standard_logarithm() {
        assert_eq!([0.0, 0.5, 1.0].map(|p| binary_entropy(p).to_bits()), [0.0, 1.0, 0.0].map(f64::to_bits));
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..10_000 {
            let p = (rng.f64() * 0.999 + 0.0005).powi(rng.i32(1..40));
            let expected = -p * p.log2() - (1.0 - p) * (1.0 - p).log2();
            assert!((binary_entropy(p) - expected).abs() <= 2e-15 * expected, "{p}");
        }
    }
}
