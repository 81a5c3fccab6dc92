//! The two-class losses, on one row.
//!
//! The margin is `m = ±z`, signed by the label. The adversary flips the label with chance `a`, and
//! each loss is `max_a entropy(a) − a·m`.

use regretless_kernels::math::softplus;

use super::Loss;

pub(super) fn loss(loss: Loss, margin: f64) -> f64 {
    match loss {
        Loss::ZeroOne => ((1.0 - margin) / 2.0).max(-margin).max(0.0),
        Loss::Hinge => (1.0 - margin).max(0.0),
        _ => softplus(-margin),
    }
}

pub(super) fn entropy(loss: Loss, flip: f64) -> f64 {
    match loss {
        Loss::ZeroOne => flip.min(1.0 - flip),
        Loss::Hinge => flip,
        _ if flip <= 0.0 || flip >= 1.0 => 0.0,
        _ => -flip * flip.ln() - (1.0 - flip) * (-flip).ln_1p(),
    }
}

/// The `a` that maximises `entropy(a) − a·m − (a − flip)²/(2·reach)` for a piecewise linear loss,
/// and whether it moves with `m`, as it does unless it rests on a corner of the entropy.
#[inline]
pub(crate) fn step(loss: Loss, flip: f64, margin: f64, reach: f64) -> (f64, bool) {
    let corner = if loss == Loss::Hinge { 1.0 } else { 0.5 };
    let (rising, falling) = (flip + (1.0 - margin) * reach, flip - (1.0 + margin) * reach);
    let best = rising.max(0.0).min(falling.min(1.0).max(corner));
    (best, (best > 0.0) & (best < 1.0) & (best != corner))
}
