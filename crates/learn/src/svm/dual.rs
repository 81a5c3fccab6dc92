//! The dual problem (Cortes and Vapnik, 1995), in signed coefficients `β = yα`:
//!
//! ```text
//! maximise  yᵀβ − ½ βᵀKβ   subject to  Σβ = 0  and  0 ≤ y_i β_i ≤ C_i
//! ```
//!
//! With residuals `r = y − Kβ`, it is solved when no coefficient that can rise has a larger
//! residual than one that can fall.

use crate::labels::Labels;

#[derive(Clone)]
pub(super) struct Dual {
    pub coefficients: Vec<f64>,
    pub residuals: Vec<f64>,
    /// `y_i C_i`: each coefficient lies between 0 and this.
    pub limits: Vec<f64>,
}

impl Dual {
    /// Starts from zero. A held-out row's coefficient stays there, and its residual gives its score.
    pub fn new(labels: &Labels, cost: f64, held: &[bool]) -> Self {
        let residuals: Vec<f64> = labels.y.iter().map(|&y| sign(y)).collect();
        let limit =
            |row: usize| if held[row] { 0.0 } else { residuals[row] * cost * labels.weight(row) };
        let limits = (0..held.len()).map(limit).collect();
        Self { coefficients: vec![0.0; held.len()], residuals, limits }
    }

    pub fn len(&self) -> usize {
        self.limits.len()
    }

    /// The problem in some coefficients, with the others fixed.
    pub fn part(&self, members: &[usize]) -> Self {
        let pick = |values: &[f64]| members.iter().map(|&i| values[i]).collect();
        Self {
            coefficients: pick(&self.coefficients),
            residuals: pick(&self.residuals),
            limits: pick(&self.limits),
        }
    }

    #[inline(always)]
    pub fn ceiling(&self, i: usize) -> f64 {
        self.limits[i].max(0.0)
    }

    #[inline(always)]
    pub fn floor(&self, i: usize) -> f64 {
        self.limits[i].min(0.0)
    }

    #[inline(always)]
    pub fn can_rise(&self, i: usize) -> bool {
        self.coefficients[i] < self.ceiling(i)
    }

    #[inline(always)]
    pub fn can_fall(&self, i: usize) -> bool {
        self.coefficients[i] > self.floor(i)
    }

    pub fn is_free(&self, i: usize) -> bool {
        self.can_rise(i) && self.can_fall(i)
    }

    /// The largest residual that can rise and the least that can fall.
    pub fn extremes(&self) -> (f64, f64) {
        (0..self.len()).fold((f64::NEG_INFINITY, f64::INFINITY), |(high, low), i| {
            let residual = self.residuals[i];
            let high = if self.can_rise(i) & (residual > high) { residual } else { high };
            (high, if self.can_fall(i) & (residual < low) { residual } else { low })
        })
    }

    /// The intercept: the mean residual on the margin, or else the middle of the allowed range.
    pub fn offset(&self) -> f64 {
        let free = (0..self.len()).filter(|&i| self.is_free(i));
        match free.fold((0.0, 0), |(sum, count), i| (sum + self.residuals[i], count + 1)) {
            (_, 0) => f64::midpoint(self.extremes().0, self.extremes().1),
            (sum, count) => sum / f64::from(count),
        }
    }

    /// The decision value of each row, held out or not.
    pub fn scores(&self, labels: &Labels) -> Vec<f64> {
        let offset = self.offset();
        labels
            .y
            .iter()
            .zip(&self.residuals)
            .map(|(&y, residual)| sign(y) - residual + offset)
            .collect()
    }
}

fn sign(positive: bool) -> f64 {
    if positive { 1.0 } else { -1.0 }
}
