//! The two searches that both Newton solvers use.

use regretless_kernels::vector::{axpy, dot};

use crate::penalty::InverseRoot;

/// Along a direction that is flat but for rounding, a search would otherwise never turn.
const LONGEST: f64 = 1e3;

/// A step length at which a convex function's slope has fallen to a tenth of `first_slope`.
///
/// Slopes keep their precision near a minimum, where differences of values lose it. A step may end
/// uphill only if the slopes prove a net fall, or by a slope of at most `overshoot`. The last
/// call of `slope` is at the length returned, so the caller may keep what that call computed.
pub(super) fn step_length(
    first_slope: f64,
    overshoot: f64,
    mut slope: impl FnMut(f64) -> f64,
) -> f64 {
    let (mut low, mut high) = ((0.0, first_slope), None);
    let (mut length, mut was_low, mut known_fall) = (1.0, true, 0.0);
    for _ in 0..40 {
        let found = slope(length);
        let fall = known_fall - found * (length - low.0);
        if found.abs() <= 0.1 * -first_slope && (fall >= 0.0 || found <= overshoot) {
            return length;
        }
        let (before, is_low) = (low, found < 0.0);
        if is_low {
            (low, known_fall) = ((length, found), fall);
        } else {
            high = Some((length, found));
        }
        let Some(high) = &mut high else {
            if length > LONGEST {
                return length;
            }
            let secant = length - found * (length - before.0) / (found - before.1).max(1e-300);
            length = secant.clamp(1.2 * length, 4.0 * length);
            continue;
        };
        if high.0 - low.0 <= 1e-3 * high.0 {
            break;
        }
        // The Illinois rule: an end that stays put twice counts for half.
        if is_low == was_low {
            *(if is_low { &mut high.1 } else { &mut low.1 }) /= 2.0;
        }
        let share = low.1 / (low.1 - high.1);
        length =
            low.0 + (high.0 - low.0) * if share.is_nan() { 0.1 } else { share.clamp(0.01, 0.99) };
        was_low = is_low;
    }
    slope(low.0);
    low.0
}

/// Solves `A x = residual` by conjugate gradients, until the preconditioned residual has shrunk by
/// `reduction` or `limit` products are spent. `multiply(v, product)` writes `A v`.
pub(super) fn conjugate_gradients(
    mut residual: Vec<f64>,
    preconditioner: &InverseRoot,
    reduction: f64,
    limit: usize,
    mut multiply: impl FnMut(&[f64], &mut [f64]),
) -> Vec<f64> {
    let mut solution = vec![0.0; residual.len()];
    let (mut direction, mut scratch) = (solution.clone(), solution.clone());
    let (mut previous, mut goal) = (f64::INFINITY, None);
    for _ in 0..limit {
        scratch.copy_from_slice(&residual);
        preconditioner.whiten(&mut scratch);
        let size = dot(&scratch, &scratch);
        if size <= *goal.get_or_insert(size * reduction * reduction) {
            break;
        }
        preconditioner.restore(&mut scratch);
        axpy(&mut scratch, size / previous, &direction);
        std::mem::swap(&mut scratch, &mut direction);
        multiply(&direction, &mut scratch);
        let length = size / dot(&direction, &scratch);
        if !(length.is_finite() && length > 0.0) {
            break;
        }
        axpy(&mut solution, length, &direction);
        axpy(&mut residual, -length, &scratch);
        previous = size;
    }
    solution
}
