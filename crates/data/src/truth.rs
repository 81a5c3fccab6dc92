//! What one task's predictions are scored against.

use std::ops::Range;

use crate::{Kind, gather};

/// The right answers of one task.
#[derive(Clone, Debug, PartialEq)]
pub struct Truth {
    /// The kind of its outcome.
    pub kind: Kind,
    /// For each row: 0 or 1, a number, or the number of a class.
    pub y: Vec<f64>,
    /// For a horizon, each row's censoring weight.
    pub weights: Option<Vec<f64>>,
    /// The columns of the outcome's [`Prediction`](crate::Prediction) that answer it.
    pub outputs: Range<usize>,
}

impl Truth {
    /// The row's weight.
    #[inline]
    pub fn weight(&self, row: usize) -> f64 {
        self.weights.as_ref().map_or(1.0, |weights| weights[row])
    }

    /// The answers of the given rows, with their weights unchanged.
    #[must_use]
    pub fn select(&self, rows: &[usize]) -> Self {
        Self {
            kind: self.kind,
            y: gather(&self.y, rows),
            weights: self.weights.as_ref().map(|weights| gather(weights, rows)),
            outputs: self.outputs.clone(),
        }
    }

    /// Prediction minus truth, given the row's values in [`outputs`](Self::outputs): one error, or one
    /// for each class, or for each cut between levels. Their squares sum to the row's Brier score.
    #[inline]
    pub fn errors(&self, row: usize, predicted: &[f64]) -> impl Iterator<Item = f64> {
        let (kind, y, mut below) = (self.kind, self.y[row], 0.0);
        let terms = predicted.len() - usize::from(kind == Kind::Ordinal);
        predicted[..terms].iter().enumerate().map(move |(class, &p)| match kind {
            Kind::Classes => p - f64::from(y == class as f64),
            Kind::Ordinal => {
                below += p;
                below - f64::from(y <= class as f64)
            }
            _ => p - y,
        })
    }

    /// The best prediction that is the same for every row: the weighted mean, or each class's share.
    pub fn baseline(&self) -> Vec<f64> {
        let (mut sums, mut total) = (vec![0.0; self.outputs.len()], 0.0);
        for (row, &y) in self.y.iter().enumerate() {
            match self.kind.has_classes() {
                true => sums[y as usize] += self.weight(row),
                false => sums[0] += self.weight(row) * y,
            }
            total += self.weight(row);
        }
        sums.into_iter().map(|sum| sum / total).collect()
    }

    /// The weighted sum of the squared errors of the [`baseline`](Self::baseline), by which skill is scaled.
    pub fn total_squares(&self) -> f64 {
        let baseline = self.baseline();
        let squares = |row| self.errors(row, &baseline).map(|error| error * error).sum::<f64>();
        (0..self.y.len()).map(|row| self.weight(row) * squares(row)).sum()
    }
}
