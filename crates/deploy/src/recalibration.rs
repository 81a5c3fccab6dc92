//! From a method's own probabilities to risks that match what was observed.

use regretless_learn::{Labels, Sigmoid};
use regretless_metrics::Metric;
use serde::{Deserialize, Serialize};

/// From all but the plain log odds to all but the probability itself.
const MARGINS: [f64; 6] = [1e-12, 1e-6, 1e-3, 1e-2, 1e-1, 1.0];

/// Platt's sigmoid of `ln((p + margin) / (1 − p + margin))`. It rises with `p`.
///
/// The log odds suit a linear model, but are infinite at the 0 and 1 that neighbours and forests give,
/// and far too spread for naive Bayes. So the margin is fitted too.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Recalibration {
    margin: f64,
    sigmoid: Sigmoid,
}

impl Recalibration {
    /// The one with the least log loss on predictions for rows that the model did not see.
    pub fn fit(labels: &[bool], probabilities: &[f64]) -> Self {
        let candidate = |margin: f64| {
            let scores: Vec<f64> = probabilities.iter().map(|&p| log_odds(p, margin)).collect();
            let sigmoid = Sigmoid::fit(&scores, &Labels::new(labels));
            let risks: Vec<f64> = scores.iter().map(|&score| sigmoid.probability(score)).collect();
            let loss = Metric::LogLoss.score(labels, &risks).unwrap_or(f64::INFINITY);
            (loss, Self { margin, sigmoid })
        };
        let best = MARGINS.map(candidate).into_iter().min_by(|a, b| a.0.total_cmp(&b.0));
        best.expect("there are margins to try").1
    }

    /// The risk at a method's own probability.
    pub fn apply(self, probability: f64) -> f64 {
        self.sigmoid.probability(log_odds(probability, self.margin))
    }

    pub(crate) fn is_sound(self) -> bool {
        (MARGINS[0]..=1.0).contains(&self.margin) && self.sigmoid.slope > 0.0
    }
}

pub(crate) fn log_odds(probability: f64, margin: f64) -> f64 {
    ((probability + margin) / (1.0 - probability + margin)).ln()
}
