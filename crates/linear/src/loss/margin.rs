//! The piecewise linear losses of two classes.
//!
//! The margin is `m = ±z`, signed by the label. The adversary flips the label with chance `a`, and
//! each loss is `max_a entropy(a) − a·m`.

use regretless_kernels::vectorize;

use super::risk::{LossFunction, Response, Risk, Shape, Smoothing};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Margin {
    ZeroOne,
    Hinge,
}

impl Margin {
    fn peak(self) -> f64 {
        if self == Self::Hinge { 1.0 } else { 0.5 }
    }
}

impl LossFunction for Margin {
    fn shape(&self) -> Shape {
        Shape::Margin { peak: self.peak() }
    }

    fn value(&self, risk: &Risk, scores: &[f64]) -> f64 {
        let peak = self.peak();
        risk.mean_of(scores, |score, y| {
            let margin = (2.0 * y - 1.0) * score;
            (peak * (1.0 - margin).max(0.0)).max(-margin)
        })
    }

    fn entropy(&self, risk: &Risk, shift: &[f64]) -> f64 {
        let peak = self.peak();
        risk.mean_of(shift, |shift, _| shift.abs().min(2.0 * peak - shift.abs()))
    }

    fn respond(&self, risk: &Risk, scores: &[f64], smoothing: Smoothing, response: &mut Response) {
        let (peak, Smoothing { anchor, reach }) = (self.peak(), smoothing);
        let outputs = response.shift.iter_mut().zip(&mut response.curvature);
        let rows = outputs.zip(scores.iter().zip(&risk.targets)).zip(anchor);
        vectorize!(_ => for (((shift, curvature), (score, y)), anchor) in rows {
            let sign = 2.0 * y - 1.0;
            let (flip, moves) = step(peak, anchor.abs(), sign * score, reach);
            (*shift, *curvature) = (-sign * flip, if moves { reach } else { 0.0 });
        })
    }

    fn without_features(&self, risk: &Risk) -> (Vec<f64>, Vec<f64>) {
        let share = risk.class_shares()[0];
        let mut shift = risk.shift_to(&[share]);
        if *self == Self::Hinge {
            shift.iter_mut().for_each(|shift| *shift /= share.max(1.0 - share));
        }
        (vec![f64::from(share > 0.5 + 1e-12) - f64::from(share < 0.5 - 1e-12)], shift)
    }
}

/// The `a` that maximises `entropy(a) − a·m − (a − flip)²/(2·reach)`, and whether it moves with
/// `m`, as it does unless it rests on 0, 1 or the entropy's `peak`.
#[inline]
pub(crate) fn step(peak: f64, flip: f64, margin: f64, reach: f64) -> (f64, bool) {
    let (rising, falling) = (flip + (1.0 - margin) * reach, flip - (1.0 + margin) * reach);
    let best = rising.max(0.0).min(falling.min(1.0).max(peak));
    (best, (best > 0.0) & (best < 1.0) & (best != peak))
}
