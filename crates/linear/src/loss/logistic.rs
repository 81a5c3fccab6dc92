//! The log loss of two classes: `F(z) = ln(1 + eᶻ)`.

use regretless_kernels::log_loss;

use super::risk::{LossFunction, Response, Risk, Shape, Smoothing};

#[derive(Debug)]
pub(super) struct Logistic;

impl LossFunction for Logistic {
    fn shape(&self) -> Shape {
        Shape::Smooth
    }

    fn value(&self, risk: &Risk, scores: &[f64]) -> f64 {
        log_loss::total(scores, &risk.targets, &risk.weights)
    }

    fn entropy(&self, risk: &Risk, shift: &[f64]) -> f64 {
        log_loss::entropy(shift, &risk.weights)
    }

    fn respond(&self, risk: &Risk, scores: &[f64], _: Smoothing, response: &mut Response) {
        log_loss::derivatives(scores, &risk.targets, &mut response.shift, &mut response.curvature)
    }

    fn without_features(&self, risk: &Risk) -> (Vec<f64>, Vec<f64>) {
        let share = risk.class_shares()[0];
        (vec![(share / (1.0 - share)).ln()], risk.shift_to(&[share]))
    }
}
