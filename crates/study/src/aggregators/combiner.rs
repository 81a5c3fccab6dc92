//! A fitted method: some base models, and a rule from their predictions to one.

use regretless_data::Prediction;
use regretless_kernels::Matrix;
use regretless_learn::{Model, Recalibration, predict_all};

use super::members::{Attempt, Members, checked};

/// A fitted method.
#[derive(Clone, Debug)]
pub struct Combiner {
    /// The base models that it reads: at least one.
    pub members: Vec<usize>,
    /// What it makes of them.
    pub rule: Rule,
}

/// A rule from some models' predictions to one.
#[derive(Clone, Debug)]
pub enum Rule {
    /// The prediction of the only member.
    Member,
    /// The mean without this many of the highest and of the lowest: fewer than half.
    Trimmed(usize),
    /// The mean with a positive weight for each member.
    Weighted(Vec<f64>),
    /// A classifier whose features are the probabilities.
    Stacked(Box<Model>),
    /// Such a weighted mean, recalibrated.
    Blend(Vec<f64>, Vec<Recalibration>),
}

impl Combiner {
    /// One base model by itself.
    pub fn member(member: usize) -> Self {
        Self { members: vec![member], rule: Rule::Member }
    }

    /// The weighted mean of those of `members` that have a weight.
    pub(crate) fn weighted(members: &[usize], weights: &[f64]) -> Self {
        let (members, weights) =
            members.iter().zip(weights).filter(|(_, weight)| **weight > 0.0).unzip();
        Self { members, rule: Rule::Weighted(weights) }
    }

    /// Its prediction. Any aggregator but the blend would be another method without a member, so it fails with one.
    pub fn predict(&self, all: &Members) -> Attempt<Prediction> {
        let is_kept = |member: usize| {
            all.predictions[member].is_ok() || !matches!(self.rule, Rule::Blend(..))
        };
        let kept = Vec::from_iter((0..self.members.len()).filter(|&at| is_kept(self.members[at])));
        let first = all.predictions[self.members[kept.first().copied().unwrap_or(0)]].as_ref();
        if matches!(self.rule, Rule::Member) || kept.is_empty() {
            return Ok(first?.clone());
        }
        let values = all.stacked(&regretless_data::gather(&self.members, &kept))?;
        let (rows, outputs) = first.map(|first| (first.rows(), first.cols()))?;
        let mut combined = match &self.rule {
            Rule::Member => values.into_vec(),
            Rule::Trimmed(each_end) => trimmed_means(&values, *each_end),
            Rule::Stacked(model) => predict_all(&[model], &values).remove(0),
            Rule::Weighted(weights) | Rule::Blend(weights, _) => {
                weighted_means(&values, &regretless_data::gather(weights, &kept))
            }
        };
        if let Rule::Blend(_, curves) = &self.rule {
            combined
                .chunks_mut(outputs)
                .for_each(|row| Recalibration::apply_all(curves, all.kind, row));
        }
        checked(combined, all.kind, rows, outputs)
    }
}

fn trimmed_means(values: &Matrix, each_end: usize) -> Vec<f64> {
    let mut sorted = vec![0.0; values.cols()];
    let trimmed_mean = |row: &[f64]| {
        sorted.copy_from_slice(row);
        sorted.sort_unstable_by(f64::total_cmp);
        let kept = &sorted[each_end..row.len() - each_end];
        kept.iter().sum::<f64>() / kept.len() as f64
    };
    values.iter_rows().map(trimmed_mean).collect()
}

fn weighted_means(values: &Matrix, weights: &[f64]) -> Vec<f64> {
    // Both sums run in one order, so rounding cannot carry the mean past 1.
    let total: f64 = weights.iter().sum();
    let mean =
        |row: &[f64]| row.iter().zip(weights).map(|(p, weight)| p * weight).sum::<f64>() / total;
    values.iter_rows().map(mean).collect()
}
