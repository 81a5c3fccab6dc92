//! Standardisation that survives values near 1e300 and 1e-300, and large offsets.

use std::ops::Range;

use crate::{Matrix, vectorize};

/// Standardised values stop here, so that their squares fit single precision.
const FARTHEST: f64 = 1e9;

/// Maps column `j` to `(x · prescale[j] − mean[j]) · factor[j]`: mean 0 and variance 1 on the rows
/// it was fitted to. A constant column is only centred.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Scaler {
    /// An exact power of two that brings the column near 1, so that no square overflows.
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
        let mut scaler = Self::default();
        for band in x.column_bands() {
            vectorize!(_ => scaler.fit_band(x, band));
        }
        scaler
    }

    #[inline(always)]
    fn fit_band(&mut self, x: &Matrix, band: Range<usize>) {
        let rows = x.iter_rows().map(|row| &row[band.clone()]);
        let (first, count, cols) = (&x.row(0)[band.clone()], x.rows() as f64, band.len());
        let (mut low, mut high) = (first.to_vec(), first.to_vec());
        for row in rows.clone() {
            for ((low, high), &value) in low.iter_mut().zip(&mut high).zip(row) {
                *low = if value < *low { value } else { *low };
                *high = if value > *high { value } else { *high };
            }
        }
        let constant: Vec<bool> = (0..cols).map(|j| low[j] == high[j]).collect();
        let prescale: Vec<f64> = (0..cols)
            .map(|j| if constant[j] { 1.0 } else { inverse_power_of_two(high[j].max(-low[j])) })
            .collect();

        // Summing differences from the first row keeps the digits that an offset would swallow.
        let mut mean: Vec<f64> = (0..cols).map(|j| first[j] * prescale[j]).collect();
        let shift = deviation_sums(rows.clone(), &prescale, &mean, |deviation| deviation);
        mean.iter_mut().zip(shift).for_each(|(mean, shift)| *mean += shift / count);
        let squares = deviation_sums(rows, &prescale, &mean, |deviation| deviation * deviation);
        self.factor
            .extend((0..cols).map(|j| if constant[j] { 1.0 } else { (count / squares[j]).sqrt() }));
        self.prescale.extend(prescale);
        self.mean.extend(mean);
        self.constant.extend(constant);
    }

    /// The standardised values of some columns of a row.
    #[inline(always)]
    pub fn apply(&self, row: &[f64], cols: Range<usize>) -> impl ExactSizeIterator<Item = f64> {
        let scales = self.prescale[cols.clone()]
            .iter()
            .zip(&self.mean[cols.clone()])
            .zip(&self.factor[cols.clone()]);
        row[cols].iter().zip(scales).map(|(value, ((prescale, mean), factor))| {
            standardise(*value, *prescale, *mean, *factor)
        })
    }

    /// A standardised copy of `x`.
    pub fn transform(&self, x: &Matrix) -> Matrix {
        self.transform_to(x, |value| value)
    }

    /// A standardised copy of `x` with a row for each of its columns.
    pub fn transform_transposed(&self, x: &Matrix) -> Matrix {
        x.transposed_with(|col| {
            let (prescale, mean, factor) = (self.prescale[col], self.mean[col], self.factor[col]);
            move |value| standardise(value, prescale, mean, factor)
        })
    }

    /// A standardised copy of `x`, rounded to single precision.
    pub fn transform_f32(&self, x: &Matrix) -> Matrix<f32> {
        self.transform_to(x, |value| value as f32)
    }

    fn transform_to<T: Copy + Default>(&self, x: &Matrix, round: impl Fn(f64) -> T) -> Matrix<T> {
        let mut scaled = Matrix::zeros(x.rows(), x.cols());
        vectorize!(_ => for band in x.column_bands() {
            for row in 0..x.rows() {
                let values = self.apply(x.row(row), band.clone());
                for (slot, value) in scaled.row_mut(row)[band.clone()].iter_mut().zip(values) {
                    *slot = round(value);
                }
            }
        });
        scaled
    }

    /// The standard deviation of a column in its own units; 0 if it is constant.
    pub fn deviation(&self, col: usize) -> f64 {
        if self.constant[col] { 0.0 } else { 1.0 / self.factor[col] / self.prescale[col] }
    }
}

#[inline(always)]
fn standardise(value: f64, prescale: f64, mean: f64, factor: f64) -> f64 {
    ((value * prescale - mean) * factor).clamp(-FARTHEST, FARTHEST)
}

#[inline(always)]
fn deviation_sums<'a>(
    rows: impl Iterator<Item = &'a [f64]>,
    scale: &[f64],
    centre: &[f64],
    of: impl Fn(f64) -> f64,
) -> Vec<f64> {
    let mut sums = vec![0.0; scale.len()];
    for row in rows {
        for (((sum, value), scale), centre) in sums.iter_mut().zip(row).zip(scale).zip(centre) {
            *sum += of(value * scale - centre);
        }
    }
    sums
}

/// A power of two near `1 / size`, kept within the normal numbers.
fn inverse_power_of_two(size: f64) -> f64 {
    let biased_exponent = (size.to_bits() >> 52).clamp(1, 2045);
    f64::from_bits((2046 - biased_exponent) << 52)
}
