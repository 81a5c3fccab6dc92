//! Thresholds. A row is called positive when its probability is at least the threshold.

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

/// Every distinct way to call the rows, from none positive to all, each with its threshold.
///
/// A threshold lies midway between two probabilities, so that it is no patient's own value.
/// Empty unless both classes are present and no probability is NaN.
pub(crate) fn operating_points(labels: &[bool], probabilities: &[f64]) -> Vec<(f64, Confusion)> {
    let mut counts = Confusion::at(labels, probabilities, f64::INFINITY);
    if counts.false_negatives == 0
        || counts.true_negatives == 0
        || probabilities.iter().any(|p| !p.is_finite())
    {
        return Vec::new();
    }
    let mut points = Vec::new();
    let mut above = None;
    for tie in Order::new(probabilities).ties() {
        let least = tie.probability.next_up();
        points.push((above.unwrap_or(1.0_f64).midpoint(tie.probability).max(least), counts));
        let positives = tie.of_class(labels, true).count();
        counts.true_positives += positives;
        counts.false_negatives -= positives;
        counts.false_positives += tie.rows.len() - positives;
        counts.true_negatives -= tie.rows.len() - positives;
        above = Some(tie.probability);
    }
    points.extend(above.map(|lowest| (lowest.min(0.0), counts)));
    points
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
    /// The threshold that meets the goal on these rows; `None` if a class is absent.
    pub fn threshold(self, labels: &[bool], probabilities: &[f64]) -> Option<f64> {
        let mut points = operating_points(labels, probabilities).into_iter();
        let found = match self {
            Self::Sensitivity(least) => {
                points.find(|(_, counts)| counts.sensitivity() >= Some(least))
            }
            Self::Specificity(least) => {
                points.rfind(|(_, counts)| counts.specificity() >= Some(least))
            }
            // Youden's index times the number of pairs, which compares exactly.
            Self::BalancedAccuracy => points.rev().max_by_key(|(_, counts)| {
                (counts.true_positives * counts.true_negatives) as i64
                    - (counts.false_positives * counts.false_negatives) as i64
            }),
        };
        found.map(|(threshold, _)| threshold)
    }
}
