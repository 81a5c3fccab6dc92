//! Curves for charts, coarse enough that no row can be read off them.

use regretless_data::Truth;
use serde::{Deserialize, Serialize};

use crate::pooled::{BINS, Pooled, mean};
use crate::survival::cumulative_incidence;
use crate::threshold::{OperatingPoint, operating_points};

/// Roughly the most points on a curve.
const POINTS: usize = 100;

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
    /// Their mean risk.
    pub predicted: f64,
    /// Their share of positives; under censoring, the Kaplan–Meier or Aalen–Johansen estimate.
    pub observed: f64,
    /// Their number.
    pub rows: usize,
}

impl Curves {
    /// The curves of a yes-or-no outcome; all are empty if a class is absent.
    pub fn new(labels: &[bool], probabilities: &[f64]) -> Self {
        Pooled::new(Truth::binary(labels), None, probabilities.to_vec()).curves()
    }
}

impl Pooled {
    /// The curves of risks. They are empty for other predictions, or if a class is absent.
    pub fn curves(&self) -> Curves {
        let points = match self.truth.kind.is_risk() {
            true => operating_points(&self.truth, self.ranks.as_ref().unwrap_or(&self.values)),
            false => Vec::new(),
        };
        let Some(&all) = points.last() else { return Curves::default() };
        let roc = |point: &OperatingPoint| [point.alarms / all.alarms, point.hits / all.hits];
        let length = |point: &OperatingPoint| roc(point).iter().sum::<f64>() / 2.0;

        // Keeps the ends, and points that are a few patients and a visible distance from the last kept.
        let mut kept: Vec<OperatingPoint> = Vec::new();
        for point in points {
            let apart = |last: &OperatingPoint| {
                (point.called - last.called).min(all.called - point.called) >= self.fewest_shown()
                    && length(&point) - length(last) >= 1.0 / POINTS as f64
            };
            if point.called == all.called || kept.last().is_none_or(apart) {
                kept.push(point);
            }
        }
        let precision =
            |point: &OperatingPoint| [roc(point)[1], point.hits / (point.hits + point.alarms)];
        Curves {
            roc: kept.iter().map(roc).collect(),
            precision_recall: kept[1..].iter().map(precision).collect(),
            calibration: self.calibration(),
        }
    }

    fn calibration(&self) -> Calibration {
        let bin = |rows: Vec<usize>| CalibrationBin {
            predicted: mean(&rows, |row| self.values[row]),
            observed: match &self.follow_up {
                Some(all) => cumulative_incidence(&all.select(&rows), &all.horizons)[0],
                None => self.truth.select(&rows).baseline()[0],
            },
            rows: self.patients(rows.len()),
        };
        self.bins(BINS).into_iter().map(bin).collect()
    }
}
