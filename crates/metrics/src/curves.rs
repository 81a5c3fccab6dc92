//! Curves for charts, coarse enough that no row can be read off them.

use serde::{Deserialize, Serialize};

use crate::{Confusion, order::Order, threshold::operating_points};

/// No step of a curve and no bin covers fewer rows than this.
const LEAST_ROWS: usize = 5;
/// Roughly the most points on a curve.
const POINTS: usize = 100;
const BINS: usize = 10;

/// The ROC, precision–recall and calibration curves of one set of predictions.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Curves {
    /// `[1 − specificity, sensitivity]`, from `[0, 0]` to `[1, 1]`.
    pub roc: Vec<[f64; 2]>,
    /// `[recall, precision]`, by rising recall.
    pub precision_recall: Vec<[f64; 2]>,
    /// Predicted against observed risk.
    pub calibration: Calibration,
}

/// Predicted against observed risk, in up to ten bins of about equal size.
pub type Calibration = Vec<CalibrationBin>;

/// Rows of similar predicted risk.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct CalibrationBin {
    /// Their mean probability.
    pub predicted: f64,
    /// Their share of positives.
    pub observed: f64,
    /// Their number.
    pub rows: usize,
}

impl Curves {
    /// The curves; all are empty if a class is absent.
    pub fn new(labels: &[bool], probabilities: &[f64]) -> Self {
        let points = thinned(operating_points(labels, probabilities), labels.len());
        if points.is_empty() {
            return Self::default();
        }
        let curve = |point: fn(Confusion) -> Option<[f64; 2]>| {
            points.iter().copied().filter_map(point).collect()
        };
        Self {
            roc: curve(roc_point),
            precision_recall: curve(|at| {
                Some([at.sensitivity()?, at.positive_predictive_value()?])
            }),
            calibration: calibration(labels, probabilities),
        }
    }
}

fn roc_point(counts: Confusion) -> Option<[f64; 2]> {
    Some([1.0 - counts.specificity()?, counts.sensitivity()?])
}

/// Keeps the ends, and points that are both a few rows and a visible distance from the last kept.
fn thinned(points: Vec<(f64, Confusion)>, rows: usize) -> Vec<Confusion> {
    let called = |counts: Confusion| counts.true_positives + counts.false_positives;
    let length = |counts| roc_point(counts).map_or(0.0, |[x, y]| (x + y) / 2.0);
    let mut kept: Vec<Confusion> = Vec::new();
    for (_, counts) in points {
        let apart = |&last: &Confusion| {
            called(counts) - called(last) >= LEAST_ROWS
                && rows - called(counts) >= LEAST_ROWS
                && length(counts) - length(last) >= 1.0 / POINTS as f64
        };
        if called(counts) == rows || kept.last().is_none_or(apart) {
            kept.push(counts);
        }
    }
    kept
}

/// Ties stay in one bin, so the bins do not depend on the order of the rows.
fn calibration(labels: &[bool], probabilities: &[f64]) -> Calibration {
    let size = (labels.len() / BINS).max(2 * LEAST_ROWS);
    let (mut bins, mut open, mut left) = (Vec::new(), CalibrationBin::default(), labels.len());
    for tie in Order::new(probabilities).ties() {
        open.predicted += tie.probability * tie.rows.len() as f64;
        open.observed += tie.of_class(labels, true).count() as f64;
        open.rows += tie.rows.len();
        left -= tie.rows.len();
        if left == 0 || (open.rows >= size && left >= size) {
            let CalibrationBin { predicted, observed, rows } = std::mem::take(&mut open);
            bins.push(CalibrationBin {
                predicted: predicted / rows as f64,
                observed: observed / rows as f64,
                rows,
            });
        }
    }
    bins.reverse();
    bins
}
