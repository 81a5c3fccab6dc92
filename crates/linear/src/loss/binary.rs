//! The piecewise linear losses for two classes, on one row: the 0-1 loss and the hinge.
//!
//! The margin is `m = ±z`, signed by the label. The adversary flips the label with chance `a`, and
//! each loss is `max_a entropy(a) − a·m`.

use super::Loss;

#[inline]
pub(super) fn loss(loss: Loss, margin: f64) -> f64 {
    let hinge = (1.0 - margin).max(0.0);
    if loss == Loss::Hinge { hinge } else { (hinge / 2.0).max(-margin) }
}

#[inline]
pub(super) fn entropy(loss: Loss, flip: f64) -> f64 {
    if loss == Loss::Hinge { flip } else { flip.min(1.0 - flip) }
}

/// The `a` that maximises `entropy(a) − a·m − (a − flip)²/(2·reach)`, and
/// whether it moves with `m`, as it does unless it rests on a corner of the entropy.
#[inline]
pub(crate) fn step(loss: Loss, flip: f64, margin: f64, reach: f64) -> (f64, bool) {
    let corner = if loss == Loss::Hinge { 1.0 } else { 0.5 };
    let (rising, falling) = (flip + (1.0 - margin) * reach, flip - (1.0 + margin) * reach);
    let best = rising.max(0.0).min(falling.min(1.0).max(corner));
    (best, (best > 0.0) & (best < 1.0) & (best != corner))
}
