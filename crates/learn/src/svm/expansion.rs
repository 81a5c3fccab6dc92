//! Weighted sums of Gaussian kernels, computed tile by tile without storing the kernel matrix.

use rayon::prelude::*;
use regretless_kernels::math::exp_f32;
use regretless_kernels::panels::Line;
use regretless_kernels::points::{BAND, Points};
use regretless_kernels::simd::*;
use regretless_kernels::{Matrix, parallel, vectorize};

/// `f(x) = Σ_s coefficient_s · exp(−gamma ‖x − centre_s‖²)`.
#[derive(Clone, Debug)]
pub(super) struct Expansion {
    centres: Points,
    coefficients: Vec<Line>,
    pub gamma: f32,
}

impl Expansion {
    /// Each term is a row of `x` and its coefficient.
    pub fn new(x: &Matrix<f32>, terms: &[(usize, f32)], gamma: f32) -> Self {
        let centres = Points::new(x.cols(), terms.iter().map(|term| x.row(term.0)));
        Self { centres, coefficients: Line::pack(terms.iter().map(|term| term.1), 0.0), gamma }
    }

    /// The coefficients, and then some zeros.
    pub fn coefficients(&self) -> &[f32] {
        Line::flat(&self.coefficients)
    }

    pub fn evaluate(&self, rows: &[&[f32]]) -> Vec<f64> {
        let mut values = vec![0.0; rows.len()];
        let features = rows.first().map_or(0, |row| row.len());
        let grain = parallel::grain(BAND * self.centres.lines() * (features + 16));
        let bands = values.par_chunks_mut(BAND).zip(rows.par_chunks(BAND)).with_min_len(grain);
        bands.for_each(|(values, rows)| vectorize!(simd => self.evaluate_band(simd, rows, values)));
        values
    }

    #[inline(always)]
    fn evaluate_band<S: Simd>(&self, simd: S, rows: &[&[f32]], values: &mut [f64]) {
        // Thousands of terms nearly cancel, so the running sums are in double precision.
        let mut sums = [S::f64s::splat(simd, 0.0); BAND];
        self.centres.for_each_tile(
            simd,
            rows,
            #[inline(always)]
            |first, line, tile| {
                let coefficients = &self.coefficients[line];
                for (sum, distances) in sums[first..].iter_mut().zip(tile) {
                    let mut terms = S::f32s::splat(simd, 0.0);
                    for part in 0..Line::parts::<S>() {
                        let kernel = exp_f32(simd, distances.load(simd, part) * -self.gamma);
                        terms = kernel.mul_add(coefficients.load(simd, part), terms);
                    }
                    let (low, high) = terms.widen();
                    *sum += low + high;
                }
            },
        );
        for (value, sum) in values.iter_mut().zip(sums) {
            *value = sum.reduce_sum();
        }
    }
}
