//! Scores whose numerator and denominator are each a sum of one term for each row.

use regretless_data::Truth;

use crate::scorer::{Fold, Ratio, Real, lanes};

/// Each row's unit and its two terms.
pub(crate) struct RowSums(Vec<(u32, [f64; 2])>);

impl RowSums {
    /// The terms are scaled so that single precision holds them, whatever the outcome's unit.
    pub fn new(fold: &Fold, terms: impl Fn(usize) -> [f64; 2]) -> Self {
        let mut rows: Vec<_> =
            (0..fold.truth.y.len()).map(|row| (fold.unit(row), terms(row))).collect();
        let scale = rows.iter().map(|(_, [_, denominator])| *denominator).fold(0.0, f64::max);
        rows.iter_mut().for_each(|(_, terms)| *terms = terms.map(|term| term / scale));
        Self(rows)
    }

    /// The weighted mean of a `loss` of the probability that each row's own label was given.
    pub fn mean_loss(fold: &Fold, loss: impl Fn(f64) -> f64) -> Self {
        Self::new(fold, |row| {
            let (risk, weight) = (fold.values[row], fold.truth.weight(row));
            [weight * loss(if fold.truth.y[row] > 0.0 { risk } else { 1.0 - risk }), weight]
        })
    }
}

impl Ratio for RowSums {
    #[inline(always)]
    fn sums<T: Real, const L: usize>(&self, count: impl Fn(u32) -> [T; L]) -> [[T; L]; 2] {
        let [mut above, mut below] = [[T::of(0.0); L]; 2];
        for &(unit, [numerator, denominator]) in &self.0 {
            let count = count(unit);
            above = lanes(|lane| above[lane] + count[lane] * T::of(numerator));
            below = lanes(|lane| below[lane] + count[lane] * T::of(denominator));
        }
        [above, below]
    }
}

pub(crate) fn total_weight(truth: &Truth) -> f64 {
    (0..truth.y.len()).map(|row| truth.weight(row)).sum()
}
