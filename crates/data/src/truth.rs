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

impl Default for Truth {
    fn default() -> Self {
        Self::binary(&[])
    }
}

impl Truth {
    /// The answers of a yes-or-no task.
    pub fn binary(labels: &[bool]) -> Self {
        let y = labels.iter().map(|&label| f64::from(label)).collect();
        Self { kind: Kind::Binary, y, weights: None, outputs: 0..1 }
    }

    /// Parts of one task, one after another; `None` if there are none.
    pub fn joined<'a>(parts: impl IntoIterator<Item = &'a Self>) -> Option<Self> {
        let mut parts = parts.into_iter();
        let mut all = parts.next()?.clone();
        for part in parts {
            all.y.extend(&part.y);
            if let Some(weights) = &mut all.weights {
                weights.extend((0..part.y.len()).map(|row| part.weight(row)));
            }
        }
        Some(all)
    }

    /// Whether each row is of one class.
    #[must_use]
    pub fn against_rest(&self, class: usize) -> Self {
        let y = self.y.iter().map(|&y| f64::from(y == class as f64)).collect();
        Self { y, weights: self.weights.clone(), ..Self::default() }
    }

    /// How many of the rows' `units` hold a negative, and how many a positive.
    ///
    /// Numbers and levels are cut as evenly as they can be. Of classes, the rarest is the positive.
    pub fn cases(&self, units: &[u32]) -> [usize; 2] {
        let positives = match self.kind {
            Kind::Binary | Kind::Event => 1.0..=1.0,
            Kind::Classes => {
                let present =
                    self.baseline().into_iter().zip(0..).filter(|(share, _)| *share > 0.0);
                let rarest = present.min_by(|a, b| a.0.total_cmp(&b.0)).map_or(0, |(_, at)| at);
                f64::from(rarest)..=f64::from(rarest)
            }
            Kind::Numeric | Kind::Ordinal => self.even_cut()..=f64::INFINITY,
        };
        let mut seen = vec![[false; 2]; units.iter().max().map_or(0, |&last| last as usize + 1)];
        for row in (0..self.y.len()).filter(|&row| self.weight(row) > 0.0) {
            seen[units[row] as usize][usize::from(positives.contains(&self.y[row]))] = true;
        }
        [0, 1].map(|side| seen.iter().filter(|unit| unit[side]).count())
    }

    /// The least value of the upper side, with the median's ties on the smaller side.
    fn even_cut(&self) -> f64 {
        if self.y.is_empty() {
            return 0.0;
        }
        let median = *self.y.clone().select_nth_unstable_by(self.y.len() / 2, f64::total_cmp).1;
        let lean: i64 = self.y.iter().map(|&y| i64::from(y > median) - i64::from(y < median)).sum();
        if lean > 0 { median.next_up() } else { median }
    }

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
