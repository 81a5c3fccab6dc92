//! The squared loss, for a target whose root mean square is at most `ρ`.
//!
//! Without the offset `ρ² − mean y²`, it is the squared error wherever nothing is clipped.

use regretless_kernels::vectorize;

use super::risk::{LossFunction, Response, Risk, Shape, Smoothing};

#[derive(Debug)]
pub(super) struct Squared {
    pub rho: f64,
}

impl LossFunction for Squared {
    fn shape(&self) -> Shape {
        Shape::Quadratic
    }

    fn value(&self, risk: &Risk, scores: &[f64]) -> f64 {
        risk.mean_of(scores, |score, y| {
            let mean = (score / 2.0).clamp(-self.rho, self.rho);
            (mean - y) * (mean - y + (score - 2.0 * mean))
        })
    }

    fn entropy(&self, risk: &Risk, shift: &[f64]) -> f64 {
        risk.mean_of(shift, |shift, y| match (y + shift).abs() {
            mean if mean > self.rho * (1.0 + 1e-8) => f64::NEG_INFINITY,
            _ => -shift * (2.0 * y + shift),
        })
    }

    fn respond(&self, risk: &Risk, scores: &[f64], _: Smoothing, response: &mut Response) {
        let (rho, outputs) = (self.rho, response.shift.iter_mut().zip(&mut response.curvature));
        let rows = outputs.zip(scores.iter().zip(&risk.targets));
        vectorize!(_ => for ((shift, curvature), (score, y)) in rows {
            *shift = (score / 2.0).max(-rho).min(rho) - y;
            *curvature = if score.abs() < 2.0 * rho { 0.5 } else { 0.0 };
        })
    }

    fn without_features(&self, risk: &Risk) -> (Vec<f64>, Vec<f64>) {
        let mean = if risk.has_intercept { risk.means[0] } else { 0.0 };
        (vec![2.0 * mean], risk.shift_to(&[mean]))
    }

    fn keep_means(&self, risk: &Risk, shift: &mut [f64]) {
        risk.blend(shift, |excess, _| excess.abs() / (excess.abs() + self.rho))
    }

    fn offset(&self, risk: &Risk) -> f64 {
        risk.mean_of(&risk.targets, |y, _| (self.rho - y) * (self.rho + y))
    }
}
