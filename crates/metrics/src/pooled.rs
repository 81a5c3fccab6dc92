//! One method's predictions for one task, from all folds and repeats together.

use regretless_data::{FollowUp, Truth};

use crate::concordance::chance_variance;
use crate::order::Order;
use crate::predictions::Block;

/// No step of a curve covers fewer patients than this, and no bin fewer than twice as many.
const FEWEST_PATIENTS: usize = 5;
/// The most bins of a calibration or residual chart.
pub(crate) const BINS: usize = 10;

/// Predictions beside their outcomes, with an entry for each time that a row was predicted.
///
/// A chart of them is the mean over the repeats. Averaging each row's predictions instead would
/// show an ensemble, which does better than the method itself.
#[derive(Clone, Debug)]
pub struct Pooled {
    /// The entries' outcomes.
    pub truth: Truth,
    /// For a horizon, their follow-up.
    pub follow_up: Option<FollowUp>,
    /// Entry after entry, a value for each of the task's outputs.
    pub values: Vec<f64>,
    /// Each entry's row.
    pub rows: Vec<u32>,
    /// Each entry's rank within its fold, from 0 to 1.
    pub(crate) ranks: Option<Vec<f64>>,
    /// The most entries that one row has, and the mean.
    copies: (usize, f64),
}

impl Pooled {
    /// One prediction for each row. A `follow_up` has the task's horizon alone.
    pub fn new(truth: Truth, follow_up: Option<FollowUp>, values: Vec<f64>) -> Self {
        let rows = (0..truth.y.len() as u32).collect();
        Self { truth, follow_up, values, rows, ranks: None, copies: (1, 1.0) }
    }

    /// The method's predictions in one task's `folds`; `None` if it has none.
    ///
    /// With `ranked`, curves compare rows within their folds, as scores do, so that the area
    /// under the ROC curve is the mean AUROC. That needs folds with a like share of positives.
    pub fn of_folds(folds: &[&Block], method: usize, ranked: bool) -> Option<Self> {
        let (folds, values): (Vec<&Block>, Vec<&[f64]>) = (folds.iter())
            .filter_map(|&fold| Some((fold, fold.predictions[method].as_ref()?.values.as_slice())))
            .unzip();
        let truth = Truth::joined(folds.iter().map(|fold| &fold.truth))?;
        let follow_up = || {
            Some(FollowUp {
                time: joined(&folds, |fold| Some(&fold.follow_up.as_ref()?.time))?,
                status: joined(&folds, |fold| Some(&fold.follow_up.as_ref()?.status))?,
                strata: joined(&folds, |fold| fold.follow_up.as_ref()?.strata.as_ref()),
                horizons: folds[0].follow_up.as_ref()?.horizons.clone(),
            })
        };
        let rows = joined(&folds, |fold| Some(&fold.rows))?;
        let mut sorted = rows.clone();
        sorted.sort_unstable();
        let copies = sorted.chunk_by(|a, b| a == b).map(<[u32]>::len);
        Some(Self {
            ranks: (ranked && truth.kind.is_risk())
                .then(|| values.iter().flat_map(|risks| midranks(risks)).collect()),
            copies: (copies.clone().max()?, rows.len() as f64 / copies.count() as f64),
            follow_up: follow_up(),
            values: values.concat(),
            truth,
            rows,
        })
    }

    /// The variance of the concordance, were the predictions unrelated to the rows' outcomes.
    pub fn chance_variance(&self) -> f64 {
        chance_variance(&self.truth) * self.copies.1
    }

    /// So many entries cannot come from fewer than [`FEWEST_PATIENTS`] rows.
    pub(crate) fn fewest_shown(&self) -> usize {
        FEWEST_PATIENTS * self.copies.0
    }

    /// The rows that so many entries stand for.
    pub(crate) fn patients(&self, entries: usize) -> usize {
        (entries as f64 / self.copies.1).round() as usize
    }

    /// The entries in up to `count` bins, by rising prediction.
    pub(crate) fn bins(&self, count: usize) -> Vec<Vec<usize>> {
        Order::new(&self.values).bins(count, 2 * self.fewest_shown())
    }
}

pub(crate) fn mean(entries: &[usize], value: impl Fn(usize) -> f64) -> f64 {
    entries.iter().map(|&entry| value(entry)).sum::<f64>() / entries.len() as f64
}

fn joined<T: Copy>(folds: &[&Block], part: impl Fn(&Block) -> Option<&Vec<T>>) -> Option<Vec<T>> {
    let parts = folds.iter().map(|fold| Some(part(fold)?.as_slice()));
    Some(parts.collect::<Option<Vec<_>>>()?.concat())
}

/// For each value, the share of values below it, with half of its ties.
fn midranks(values: &[f64]) -> Vec<f64> {
    let (mut ranks, mut below) = (vec![0.0; values.len()], 0.0);
    for tie in Order::new(values).ties().rev() {
        let share = tie.rows().len() as f64 / values.len() as f64;
        tie.rows().for_each(|row| ranks[row] = below + share / 2.0);
        below += share;
    }
    ranks
}
