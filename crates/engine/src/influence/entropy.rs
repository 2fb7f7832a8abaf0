//! The entropy of one node, in a form that the compiler can vectorise.

use std::f64::consts::{FRAC_1_SQRT_2, LOG2_E};

use fearless_simd::{Level, dispatch};

/// The entropy in bits of a node that is on with this probability.
#[inline(always)]
pub fn binary_entropy(on: f64) -> f64 {
    let off = 1.0 - on;
    // Subtracting from zero, rather than negating, keeps a certain node's entropy from being -0.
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

/// A logarithm that is right to a few units in the last place, and finite at 0. The standard one is
/// a library call, which cannot be vectorised.
#[inline(always)]
fn log2(x: f64) -> f64 {
    const MANTISSA_BITS: u32 = 52;
    const MANTISSA_MASK: u64 = (1 << MANTISSA_BITS) - 1;
    const EXPONENT_BIAS: f64 = 1023.0;
    // The last place of this number is worth 1. So an integer put into its low bits becomes a
    // float by one subtraction, which every SIMD level has.
    const TWO_TO_52: f64 = (1u64 << MANTISSA_BITS) as f64;

    // Split x into 2^exponent * mantissa, with the mantissa between sqrt(1/2) and sqrt(2).
    let bits = x.abs().to_bits() + (1f64.to_bits() - FRAC_1_SQRT_2.to_bits());
    let biased_exponent = bits >> MANTISSA_BITS;
    let exponent =
        f64::from_bits(TWO_TO_52.to_bits() | biased_exponent) - (TWO_TO_52 + EXPONENT_BIAS);
    let mantissa = f64::from_bits((bits & MANTISSA_MASK) + FRAC_1_SQRT_2.to_bits());

    // ln(mantissa) = 2 atanh(s) = 2 s (1 + s^2/3 + s^4/5 + ...), where |s| < 0.172.
    let s = (mantissa - 1.0) / (mantissa + 1.0);
    let s2 = s * s;
    let s4 = s2 * s2;
    let s8 = s4 * s4;
    // The terms are summed in pairs, so that the processor can work on several at once.
    let two_terms = |divisor: f64| 1.0 / divisor + s2 * (1.0 / (divisor + 2.0));
    let first_terms = two_terms(1.0) + s4 * two_terms(5.0);
    let later_terms = (two_terms(9.0) + s4 * two_terms(13.0)) + s8 * two_terms(17.0);
    let series = first_terms + s8 * later_terms;
    exponent + s * series * (2.0 * LOG2_E)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn entropy_is_exact_for_certain_and_even_chances() {
        // Comparing the bits tells 0 from -0.
        assert_eq!(binary_entropy(0.0).to_bits(), 0f64.to_bits());
        assert_eq!(binary_entropy(0.5).to_bits(), 1f64.to_bits());
        assert_eq!(binary_entropy(1.0).to_bits(), 0f64.to_bits());
    }

    #[test]
    fn entropy_agrees_with_the_standard_logarithm() {
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..10_000 {
            let on = (rng.f64() * 0.999 + 0.0005).powi(rng.i32(1..40));
            let expected = -on * on.log2() - (1.0 - on) * (1.0 - on).log2();
            let error = (binary_entropy(on) - expected).abs();
            assert!(error <= 2e-15 * expected, "{on}");
        }
    }
}
