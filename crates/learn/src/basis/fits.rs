//! Several fits to one design, which a solver moves side by side.

use regretless_kernels::panels::{Line, WIDTH};
use regretless_kernels::{Matrix, vectorize};

use super::centred::Centred;
use crate::objective::Scores;

/// Between two calls of a solver, the scores and their derivatives are those of the coefficients.
pub(super) struct Fits<'a> {
    pub scores: Vec<Scores<'a>>,
    /// A row for each score of each fit, which ends in the intercept.
    pub coefficients: Matrix<f32>,
}

impl<'a> Fits<'a> {
    /// Fits that all start from the same `coefficients`.
    pub fn new(x: &Centred, mut scores: Vec<Scores<'a>>, coefficients: &Matrix<f32>) -> Self {
        let mut values = scores[0].values.clone();
        x.scores(coefficients, &mut values);
        for fit in &mut scores {
            fit.values.copy_from_slice(&values);
            fit.differentiate();
        }
        let rows = (0..scores.len()).flat_map(|_| 0..coefficients.rows());
        Self { coefficients: coefficients.select_rows(rows), scores }
    }

    /// The loss's gradient in each row of coefficients.
    pub fn gradients(&self, x: &Centred) -> Matrix<f32> {
        x.products(self.scores.iter().map(|fit| &fit.gradient[..]))
    }

    /// The loss's second derivative in an intercept.
    pub fn curvature(&self) -> f32 {
        let fit = &self.scores[0];
        let ones = vec![Line([1.0; WIDTH]); fit.hessian.len()];
        (curvature(fit, &ones) / fit.width() as f32).max(1e-3)
    }

    /// The mean of the fits' coefficients.
    pub fn mean(&self) -> Matrix<f32> {
        let (count, width) = (self.scores.len(), self.scores[0].width());
        Matrix::from_fn(width, self.coefficients.cols(), |score, column| {
            (0..count).map(|fit| self.coefficients[(fit * width + score, column)]).sum::<f32>()
                / count as f32
        })
    }
}

/// The loss's second derivative along a change of the scores.
pub(super) fn curvature(scores: &Scores, change: &[Line]) -> f32 {
    let mut sums = Line::default();
    vectorize!(_ => for (hessian, change) in scores.hessian.iter().zip(change) {
        for lane in 0..WIDTH {
            sums[lane] += hessian[lane] * change[lane] * change[lane];
        }
    });
    sums.iter().sum()
}
