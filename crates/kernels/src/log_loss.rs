//! The two-class log loss in double precision, over many rows. Labels are 0 or 1.

use crate::math::{exp_f64, ln_1p_unit};
use crate::simd::*;
use crate::vector::{load_padded, store_clipped};
use crate::vectorize;

/// The first and second derivatives of the loss at each score.
pub fn derivatives(scores: &[f64], labels: &[f64], slopes: &mut [f64], bends: &mut [f64]) {
    vectorize!(simd => for_registers(simd, [scores, labels], #[inline(always)] |start, [scores, labels]| {
        let away = labels * -2.0 + 1.0;
        let tail = tail(simd, scores);
        let larger = splat(simd, 1.0) / (tail + 1.0);
        let smaller = tail * larger;
        store_clipped(simd, (scores * away).simd_ge(0.0).select(larger, smaller) * away, &mut slopes[start..]);
        store_clipped(simd, smaller * larger, &mut bends[start..]);
    }))
}

/// The weighted sum of the losses.
pub fn total(scores: &[f64], labels: &[f64], weights: &[f64]) -> f64 {
    vectorize!(simd => {
        let mut sum = splat(simd, 0.0);
        for_registers(simd, [scores, labels, weights], #[inline(always)] |_, [scores, labels, weights]| {
            let wrongness = (scores * (labels * -2.0 + 1.0)).max(0.0);
            sum += weights * (wrongness + ln_1p_unit::<_, _, 16>(simd, tail(simd, scores)));
        });
        sum.reduce_sum()
    })
}

/// The weighted sum of the entropies of coins whose chances are the sizes of `chances`.
pub fn entropy(chances: &[f64], weights: &[f64]) -> f64 {
    vectorize!(simd => {
        let mut sum = splat(simd, 0.0);
        for_registers(simd, [chances, weights], #[inline(always)] |_, [chances, weights]| {
            let (heads, tails) = (chances.abs(), splat(simd, 1.0) - chances.abs());
            sum -= weights * (times_log(simd, heads) + times_log(simd, tails));
        });
        sum.reduce_sum()
    })
}

/// `exp(−|score|)`, capped so that products of results stay clear of the slow subnormal numbers.
#[inline(always)]
fn tail<S: Simd>(simd: S, scores: S::f64s) -> S::f64s {
    exp_f64(simd, -scores.abs().min(200.0))
}

/// `x ln x`, which is 0 at 0.
#[inline(always)]
fn times_log<S: Simd>(simd: S, x: S::f64s) -> S::f64s {
    // A whole number in the low bits of this one is added to it.
    const WHOLE: f64 = (1u64 << 52) as f64;
    let x = x.max(0.0);
    let exponent = S::f64s::from_bits((x.to_bits() >> 52) | WHOLE.to_bits()) - (WHOLE + 1023.0);
    let mantissa = S::f64s::from_bits(((x.to_bits() << 12) >> 12) | 1f64.to_bits());
    x * (exponent * std::f64::consts::LN_2 + ln_1p_unit::<_, _, 16>(simd, mantissa - 1.0))
}

#[inline(always)]
fn splat<S: Simd>(simd: S, value: f64) -> S::f64s {
    S::f64s::splat(simd, value)
}

/// Calls `visit(start, registers)` along slices of one length, the last time padded with zeros.
#[inline(always)]
fn for_registers<S: Simd, const N: usize>(
    simd: S,
    slices: [&[f64]; N],
    mut visit: impl FnMut(usize, [S::f64s; N]),
) {
    let (lanes, length) = (S::f64s::LEN, slices[0].len());
    let whole = length / lanes * lanes;
    for start in (0..whole).step_by(lanes) {
        let mut registers = [splat(simd, 0.0); N];
        for (register, slice) in registers.iter_mut().zip(slices) {
            *register = S::f64s::from_slice(simd, &slice[start..start + lanes]);
        }
        visit(start, registers);
    }
    let mut registers = [splat(simd, 0.0); N];
    for (register, slice) in registers.iter_mut().zip(slices) {
        *register = load_padded(simd, &slice[whole..]);
    }
    visit(whole, registers);
}
