//! Probabilities from scores: Platt's sigmoid, fitted to cross-validated scores.

use regretless_data::folds::Folds;
use regretless_kernels::math::{sigmoid, softplus};
use serde::{Deserialize, Serialize};

use crate::arrays::{Reader, Stored, Writer};
use crate::error::LoadError;
use crate::labels::Labels;

const FOLDS: usize = 5;

/// `P(positive) = 1 / (1 + exp(−(slope · score + intercept)))`, with a positive slope.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sigmoid {
    /// The change in log odds per unit of score.
    pub slope: f64,
    /// The log odds at a score of 0.
    pub intercept: f64,
}

/// A normal prior on a sigmoid's slope.
#[derive(Clone, Copy)]
pub(crate) struct SlopePrior {
    pub mean: f64,
    pub precision: f64,
}

impl SlopePrior {
    pub const NONE: Self = Self { mean: 0.0, precision: 0.0 };
}

impl Sigmoid {
    /// Minimises the log loss against Platt's smoothed labels (Platt, 1999; Lin, Lin and Weng, 2007).
    ///
    /// Where the best slope is not positive, as with few cases it can be by chance, the curve is all
    /// but flat and still rises: calibration never inverts a ranking.
    pub fn fit(scores: &[f64], labels: &Labels) -> Self {
        Self::fit_weighted(scores, labels.y, |row| labels.weight(row), SlopePrior::NONE)
    }

    pub(crate) fn fit_weighted(
        scores: &[f64],
        y: &[bool],
        weight: impl Fn(usize) -> f64,
        prior: SlopePrior,
    ) -> Self {
        const FLAT_SLOPE: f64 = 1e-6;
        let [negative, positive] = [false, true]
            .map(|class| (0..y.len()).filter(|&row| y[row] == class).map(&weight).sum::<f64>());
        let targets = [1.0 / (negative + 2.0), (positive + 1.0) / (positive + 2.0)];
        let centre = scores.iter().sum::<f64>() / scores.len() as f64;
        let spread = scores.iter().fold(0.0, |most: f64, score| most.max((score - centre).abs()));
        let spread = if spread > 1e-12 { spread } else { 1.0 };
        let points: Vec<Point> = (scores.iter().zip(y).enumerate())
            .map(|(row, (score, &y))| Point {
                score: (score - centre) / spread,
                target: targets[usize::from(y)],
                weight: weight(row),
            })
            .collect();

        let rate = (negative * targets[0] + positive * targets[1]) / (negative + positive);
        let prior = SlopePrior {
            mean: prior.mean * spread,
            precision: prior.precision / (spread * spread),
        };
        let flat = (rate / (1.0 - rate)).ln();
        let [slope, intercept] = match minimise(&points, prior, [0.0, flat]) {
            [slope, intercept] if slope > FLAT_SLOPE => [slope, intercept],
            _ => [FLAT_SLOPE, flat],
        };
        Self { slope: slope / spread, intercept: intercept - slope * centre / spread }
    }

    /// The probability at `score`.
    pub fn probability(&self, score: f64) -> f64 {
        sigmoid(self.slope * score + self.intercept)
    }
}

struct Point {
    score: f64,
    target: f64,
    weight: f64,
}

/// Newton's method on the slope and the intercept, halving any step that raises the loss.
fn minimise(points: &[Point], prior: SlopePrior, mut at: [f64; 2]) -> [f64; 2] {
    let loss = |[slope, intercept]: [f64; 2]| -> f64 {
        let term = |p: &Point| {
            let z = slope * p.score + intercept;
            p.weight * (softplus(z) - p.target * z)
        };
        points.iter().map(term).sum::<f64>() + prior.precision * (slope - prior.mean).powi(2) / 2.0
    };
    let mut lowest = loss(at);
    for _ in 0..100 {
        let (mut gradient, mut hessian) =
            ([prior.precision * (at[0] - prior.mean), 0.0], [1e-12 + prior.precision, 0.0, 1e-12]);
        for &Point { score, target, weight } in points {
            let p = sigmoid(at[0] * score + at[1]);
            let (error, curve) = (weight * (p - target), weight * p * (1.0 - p));
            gradient = [gradient[0] + error * score, gradient[1] + error];
            let [ss, s, one] = hessian;
            hessian = [ss + curve * score * score, s + curve * score, one + curve];
        }
        let [ss, s, one] = hessian;
        let step = [one * gradient[0] - s * gradient[1], ss * gradient[1] - s * gradient[0]]
            .map(|part| part / (ss * one - s * s));
        let moved = |size: f64| [at[0] - size * step[0], at[1] - size * step[1]];
        if step[0] * gradient[0] + step[1] * gradient[1] < 1e-8 * lowest {
            return moved(1.0);
        }
        let mut trials =
            (0..40).map(|halvings| moved(0.5_f64.powi(halvings))).map(|to| (to, loss(to)));
        let Some(better) = trials.find(|trial| trial.1 < lowest) else { break };
        (at, lowest) = better;
    }
    at
}

impl Stored for Sigmoid {
    fn save(&self, writer: &mut Writer) {
        writer.array("sigmoid", [self.slope, self.intercept]);
    }

    fn load(reader: &mut Reader) -> Result<Self, LoadError> {
        let stored = reader.exactly("sigmoid", 2)?;
        Ok(Self { slope: stored[0], intercept: stored[1] })
    }
}

/// Folds whose training rows always hold both classes. Where there are none, the caller calibrates
/// on its training scores.
pub(crate) fn calibration_folds(labels: &Labels) -> Option<Folds> {
    let count = labels.counts().into_iter().fold(FOLDS, usize::min);
    Some(Folds::unshuffled(labels.y, labels.groups, count))
        .filter(|folds| folds.always_vary(labels.y))
}
