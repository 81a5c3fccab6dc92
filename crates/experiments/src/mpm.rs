//! The minimax probability machine (Lanckriet, El Ghaoui, Bhattacharyya and Jordan, 2002):
//!
//! ```text
//! min √(wᵀΣ₊w) + √(wᵀΣ₋w)   subject to   w·(μ₊ − μ₋) = 1
//! ```
//!
//! Indicators make the covariances singular, so `λI` is added to each, as in that paper's robust form.

use regretless_kernels::Matrix;
use regretless_kernels::dense::Dense;
use regretless_kernels::vector::{axpy, dot};
use regretless_linear::SparseMatrix;

/// The relative fall of the objective at which a fit ends.
const TOLERANCE: f64 = 1e-8;

/// The mean and the covariance of one class.
pub struct Moments {
    mean: Vec<f64>,
    covariance: Matrix,
}

impl Moments {
    /// Those of the negative class and of the positive one.
    pub fn of_classes(features: &SparseMatrix, labels: &[bool]) -> [Self; 2] {
        let rows = |class| Vec::from_iter((0..labels.len()).filter(|&row| labels[row] == class));
        [false, true].map(|class| Self::of(features, &rows(class)))
    }

    fn of(features: &SparseMatrix, rows: &[usize]) -> Self {
        let (width, share) = (features.cols(), 1.0 / rows.len() as f64);
        let (mut mean, mut covariance) = (vec![0.0; width], Matrix::zeros(width, width));
        for &row in rows {
            for (column, value) in features.entries(row) {
                mean[column] += share * value;
                let products: &mut [f64] = covariance.row_mut(column);
                features.entries(row).for_each(|(other, by)| products[other] += share * value * by);
            }
        }
        (0..width).for_each(|column| axpy(covariance.row_mut(column), -mean[column], &mean));
        Self { mean, covariance }
    }

    /// `√(wᵀ(Σ + λI)w)`.
    fn spread(&self, weights: &[f64], ridge: f64) -> f64 {
        let images: Vec<f64> = self.covariance.iter_rows().map(|row| dot(row, weights)).collect();
        (dot(&images, weights) + ridge * dot(weights, weights)).sqrt()
    }
}

/// A hyperplane, with the positive class where `w·x ≥ threshold`.
pub struct Mpm {
    /// `w`.
    pub weights: Vec<f64>,
    /// `w·μ₊ − κ√(wᵀΣ₊w)`, with `κ` the reciprocal of the minimum.
    pub threshold: f64,
    /// `1/(1 + κ²)`: the most error over all distributions with these moments.
    pub worst_case_error: f64,
}

impl Mpm {
    /// Alternates between `w` and the spreads `s` in `√q = min_s (q/s + s)/2`.
    pub fn fit(classes: &[Moments; 2], ridge: f64) -> Self {
        let (mut spreads, mut least) = ([1.0; 2], f64::INFINITY);
        loop {
            let weights = best_weights(classes, spreads, ridge);
            spreads = classes.each_ref().map(|class| class.spread(&weights, ridge));
            let objective = spreads[0] + spreads[1];
            if objective < least * (1.0 - TOLERANCE) {
                least = objective;
                continue;
            }
            let threshold = dot(&weights, &classes[1].mean) - spreads[1] / objective;
            return Self { weights, threshold, worst_case_error: 1.0 / (1.0 + objective.powi(-2)) };
        }
    }

    /// `w·x − threshold` for each row.
    pub fn scores(&self, features: &SparseMatrix) -> Vec<f64> {
        let term = |(column, value): (usize, f64)| self.weights[column] * value;
        let score = |row| features.entries(row).map(term).sum::<f64>() - self.threshold;
        (0..features.rows()).map(score).collect()
    }
}

/// Minimises `Σ_c wᵀ(Σ_c + λI)w / s_c` subject to `w·(μ₊ − μ₋) = 1`.
fn best_weights(classes: &[Moments; 2], spreads: [f64; 2], ridge: f64) -> Vec<f64> {
    let mut distance = classes[1].mean.clone();
    axpy(&mut distance, -1.0, &classes[0].mean);
    let mut pooled = Matrix::zeros(distance.len(), distance.len());
    for (class, spread) in classes.iter().zip(spreads) {
        axpy(pooled.as_mut_slice(), 1.0 / spread, class.covariance.as_slice());
        (0..distance.len()).for_each(|column| pooled[(column, column)] += ridge / spread);
    }
    assert!(f64::cholesky(pooled.view_mut().transpose_mut()), "a ridge makes it definite");
    let mut weights = distance.clone();
    f64::cholesky_solve(pooled.view().transpose(), &mut weights);
    let length = dot(&weights, &distance);
    weights.iter().map(|weight| weight / length).collect()
}
