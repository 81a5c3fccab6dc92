//! A fitted aggregator.

use regretless_kernels::Matrix;
use regretless_learn::{Model, predict_all};

/// A rule from the base models' probabilities to one probability.
#[derive(Clone, Debug)]
pub enum Combiner {
    /// The probability of the base model at this index.
    Member(usize),
    /// The mean without the highest and the lowest few.
    Trimmed {
        /// How many are dropped at each end: fewer than half.
        each_end: usize,
    },
    /// The mean with these weights, one for each base model: none negative, and not all zero.
    Weighted(Vec<f64>),
    /// A classifier whose features are the probabilities.
    Stacked(Box<Model>),
}

impl Combiner {
    /// Combines each row of `members`, which has a column for each base model.
    pub fn predict(&self, members: &Matrix) -> Vec<f64> {
        match self {
            Self::Member(member) => members.column(*member).collect(),
            &Self::Trimmed { each_end } => {
                let mut sorted = vec![0.0; members.cols()];
                let trimmed_mean = |row: &[f64]| {
                    sorted.copy_from_slice(row);
                    sorted.sort_unstable_by(f64::total_cmp);
                    let kept = &sorted[each_end..row.len() - each_end];
                    kept.iter().sum::<f64>() / kept.len() as f64
                };
                members.iter_rows().map(trimmed_mean).collect()
            }
            Self::Weighted(weights) => {
                // Both sums run in one order, so rounding cannot carry the mean past 1.
                let total: f64 = weights.iter().sum();
                let mean = |row: &[f64]| {
                    row.iter().zip(weights).map(|(p, weight)| p * weight).sum::<f64>() / total
                };
                members.iter_rows().map(mean).collect()
            }
            Self::Stacked(model) => predict_all(&[model], members).remove(0),
        }
    }
}
