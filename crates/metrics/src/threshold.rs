//! Thresholds. A row is called positive when its probability is at least the threshold.

use regretless_data::Truth;
use serde::{Deserialize, Serialize};

use crate::order::Order;

/// The four counts at one threshold.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Confusion {
    /// Positives called positive.
    pub true_positives: usize,
    /// Negatives called positive.
    pub false_positives: usize,
    /// Negatives called negative.
    pub true_negatives: usize,
    /// Positives called negative.
    pub false_negatives: usize,
}

fn share(part: usize, rest: usize) -> Option<f64> {
    (part + rest > 0).then(|| part as f64 / (part + rest) as f64)
}

impl Confusion {
    /// The counts at a threshold.
    pub fn at(labels: &[bool], probabilities: &[f64], threshold: f64) -> Self {
        let count = |class: bool, call: bool| {
            let rows = labels.iter().zip(probabilities);
            rows.filter(|&(&label, &p)| label == class && (p >= threshold) == call).count()
        };
        Self {
            true_positives: count(true, true),
            false_positives: count(false, true),
            true_negatives: count(false, false),
            false_negatives: count(true, false),
        }
    }

    /// The share of positives that are called positive.
    pub fn sensitivity(self) -> Option<f64> {
        share(self.true_positives, self.false_negatives)
    }

    /// The share of negatives that are called negative.
    pub fn specificity(self) -> Option<f64> {
        share(self.true_negatives, self.false_positives)
    }

    /// The share of positive calls that are right: the precision.
    pub fn positive_predictive_value(self) -> Option<f64> {
        share(self.true_positives, self.false_positives)
    }
}

/// One way to call the rows.
#[derive(Clone, Copy, Default)]
pub(crate) struct OperatingPoint {
    pub threshold: f64,
    /// The weight of the positives that are called positive, and of the negatives.
    pub hits: f64,
    pub alarms: f64,
    /// The rows that are called positive.
    pub called: usize,
}

/// Every distinct way to call the rows of known outcome, from none positive to all.
///
/// A threshold lies midway between two risks, so that it is no patient's own value.
/// Empty unless both classes are present and no risk is NaN.
pub(crate) fn operating_points(truth: &Truth, risks: &[f64]) -> Vec<OperatingPoint> {
    let (mut points, mut point, mut above) = (Vec::new(), OperatingPoint::default(), 1.0_f64);
    for tie in Order::new(risks).ties() {
        let known = tie.rows().filter(|&row| truth.weight(row) > 0.0);
        if known.clone().next().is_none() {
            continue;
        }
        let threshold = above.midpoint(tie.value).max(tie.value.next_up());
        points.push(OperatingPoint { threshold, ..point });
        for row in known {
            let side = if truth.y[row] > 0.0 { &mut point.hits } else { &mut point.alarms };
            *side += truth.weight(row);
            point.called += 1;
        }
        above = tie.value;
    }
    points.push(OperatingPoint { threshold: above.min(0.0), ..point });
    let is_defined = point.hits * point.alarms > 0.0 && risks.iter().all(|risk| risk.is_finite());
    if is_defined { points } else { Vec::new() }
}

/// What a threshold should achieve.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Goal {
    /// At least this sensitivity, at the highest threshold that gives it.
    Sensitivity(f64),
    /// At least this specificity, at the lowest threshold that gives it.
    Specificity(f64),
    /// The greatest balanced accuracy, at the highest threshold that gives it.
    BalancedAccuracy,
}

impl Goal {
    /// [`threshold_of`](Self::threshold_of) for a yes-or-no outcome.
    pub fn threshold(self, labels: &[bool], probabilities: &[f64]) -> Option<f64> {
        self.threshold_of(&Truth::binary(labels), probabilities)
    }

    /// The threshold that meets the goal on these rows; `None` if a class is absent.
    pub fn threshold_of(self, truth: &Truth, risks: &[f64]) -> Option<f64> {
        let points = operating_points(truth, risks);
        let &OperatingPoint { hits: positives, alarms: negatives, .. } = points.last()?;
        // Youden's index times the number of pairs, which compares exactly.
        let youden = |point: &OperatingPoint| point.hits * negatives - point.alarms * positives;
        let mut points = points.into_iter();
        let found = match self {
            Self::Sensitivity(least) => points.find(|point| point.hits / positives >= least),
            Self::Specificity(least) => {
                points.rfind(|point| (negatives - point.alarms) / negatives >= least)
            }
            Self::BalancedAccuracy => points.rev().max_by(|a, b| youden(a).total_cmp(&youden(b))),
        };
        found.map(|point| point.threshold)
    }
}
