//! Standardisation that survives values near 1e300 and 1e-300, and large offsets.

use crate::simd::*;
use crate::transpose::Convert;
use crate::{Matrix, Moments, parallel, vectorize};

/// Standardised values stop here, so that their squares fit single precision.
const FARTHEST: f64 = 1e9;

/// Maps column `j` to `(x · prescale[j] − mean[j]) · factor[j]`: mean 0 and variance 1 on the rows
/// it was fitted to. A constant column is only centred.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Scaler {
    /// An exact power of two that keeps the column's squares from overflowing or vanishing.
    pub prescale: Vec<f64>,
    /// The mean after prescaling.
    pub mean: Vec<f64>,
    /// The reciprocal of the standard deviation after prescaling.
    pub factor: Vec<f64>,
    /// Whether the column held a single value.
    pub constant: Vec<bool>,
}

impl Scaler {
    /// Fits to at least one row. A column's mean is finite only if all its values are.
    pub fn fit(x: &Matrix) -> Self {
        let summarise = |prescale: &[f64]| Moments::of(x, x.rows(), |row| row, prescale);
        let mut prescale = vec![1.0; x.cols()];
        let mut moments = summarise(&prescale);
        let is_extreme = |size: f64| size > 1e100 || (0.0 < size && size < 1e-100);
        if moments.largest.iter().any(|&size| is_extreme(size)) {
            for (prescale, &size) in prescale.iter_mut().zip(&moments.largest) {
                *prescale = if is_extreme(size) { inverse_power_of_two(size) } else { 1.0 };
            }
            moments = summarise(&prescale);
        }
        let Moments { mut mean, variance, .. } = moments;
        let constant = Vec::from_iter(variance.iter().map(|&variance| variance == 0.0));
        for col in (0..x.cols()).filter(|&col| constant[col]) {
            mean[col] /= std::mem::replace(&mut prescale[col], 1.0);
        }
        let factor = |&variance: &f64| if variance == 0.0 { 1.0 } else { variance.sqrt().recip() };
        Self { prescale, mean, factor: variance.iter().map(factor).collect(), constant }
    }

    /// Writes the standardised values of a row, rounded by `round`.
    #[inline(always)]
    pub fn apply<T>(&self, row: &[f64], scaled: &mut [T], round: impl Fn(f64) -> T) {
        self.apply_from(0, row, scaled, round);
    }

    #[inline(always)]
    pub(crate) fn apply_from<T>(
        &self,
        col: usize,
        row: &[f64],
        scaled: &mut [T],
        round: impl Fn(f64) -> T,
    ) {
        let scales = self.prescale[col..].iter().zip(&self.mean[col..]).zip(&self.factor[col..]);
        for ((slot, value), ((prescale, mean), factor)) in scaled.iter_mut().zip(row).zip(scales) {
            *slot = round(((value * prescale - mean) * factor).clamp(-FARTHEST, FARTHEST));
        }
    }

    /// A standardised copy of `x`.
    pub fn transform(&self, x: &Matrix) -> Matrix {
        self.transform_to(x, |value| value)
    }

    /// A standardised copy of `x` with a row for each of its columns.
    pub fn transform_transposed(&self, x: &Matrix) -> Matrix {
        x.transposed_with(self)
    }

    /// A standardised copy of `x`, rounded to single precision.
    pub fn transform_f32(&self, x: &Matrix) -> Matrix<f32> {
        self.transform_to(x, |value| value as f32)
    }

    fn transform_to<T>(&self, x: &Matrix, round: impl Fn(f64) -> T + Sync) -> Matrix<T>
    where
        T: Copy + Default + Send,
    {
        const ROWS: usize = 16;
        // So few columns that their scales stay in the first-level cache from row to row.
        const BAND: usize = 512;
        let (cols, mut scaled) = (x.cols().max(1), Matrix::zeros(x.rows(), x.cols()));
        parallel::for_chunks(
            scaled.as_mut_slice(),
            ROWS * cols,
            x.as_slice().len(),
            |start, slots| {
                vectorize!(_ => for col in (0..cols).step_by(BAND) {
                    let band = col..cols.min(col + BAND);
                    for (slots, row) in slots.chunks_mut(cols).zip(x.as_slice()[start..].chunks(cols)) {
                        self.apply_from(col, &row[band.clone()], &mut slots[band.clone()], &round);
                    }
                });
            },
        );
        scaled
    }

    /// The standard deviation of a column in its own units; 0 if it is constant.
    pub fn deviation(&self, col: usize) -> f64 {
        if self.constant[col] { 0.0 } else { 1.0 / self.factor[col] / self.prescale[col] }
    }
}

impl Convert for Scaler {
    #[inline(always)]
    fn convert<S: Simd>(&self, _: S, col: usize, values: S::f64s) -> S::f64s {
        ((values * self.prescale[col] - self.mean[col]) * self.factor[col])
            .clamp(-FARTHEST, FARTHEST)
    }
}

/// A power of two near `1 / size`, kept within the normal numbers.
fn inverse_power_of_two(size: f64) -> f64 {
    let biased_exponent = (size.to_bits() >> 52).clamp(1, 2045);
    f64::from_bits((2046 - biased_exponent) << 52)
}
