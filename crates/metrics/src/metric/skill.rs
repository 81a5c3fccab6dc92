//! Skill, `1 − Σ w (y − p)² / Σ w (y − ȳ)²`: the scaled Brier score, or R².
//!
//! A resample keeps the observed `ȳ`, whose own error changes the denominator only to second order.

use regretless_data::Truth;
use regretless_select::metric_names;

use crate::row_sums::RowSums;
use crate::scorer::{Definition, Fold, Scorer};

pub(super) const DEFINITION: Definition =
    Definition { key: "skill", name: metric_names::SKILL, any_kind: true, weight, scorer };

/// Equal outcomes leave nothing to explain, though rounding may put their mean beside them.
fn weight(truth: &Truth) -> f64 {
    let mut known =
        (0..truth.y.len()).filter(|&row| truth.weight(row) > 0.0).map(|row| truth.y[row]);
    let first = known.next();
    if known.any(|y| Some(y) != first) { truth.total_squares() } else { 0.0 }
}

fn scorer(fold: &Fold) -> Box<dyn Scorer> {
    let (truth, baseline) = (fold.truth, fold.truth.baseline());
    let squares = |row: usize, predicted: &[f64]| {
        truth.weight(row) * truth.errors(row, predicted).map(|error| error * error).sum::<f64>()
    };
    Box::new(RowSums::new(fold, |row| {
        let total = squares(row, &baseline);
        [total - squares(row, &fold.values[row * baseline.len()..][..baseline.len()]), total]
    }))
}
