//! Gradient boosting of the log loss (Friedman, 2001): each tree fits the gradients by least
//! squares, and each leaf takes one Newton step.

use regretless_kernels::Seed;
use regretless_kernels::panels::Line;
use serde::{Deserialize, Serialize};

use super::ensemble::Ensemble;
use super::exhaustive::Exhaustive;
use super::grower::{Grower, Sample};
use super::histogram::Regularisation;
use super::nodes::Tree;
use crate::error::{FitError, SettingError, within};
use crate::features::Features;
use crate::fit::Classifier;
use crate::labels::Labels;
use crate::objective::{LogLoss, Scores};

/// Shallow trees, each correcting the sum of those before it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct GradientBoosting {
    /// The number of trees.
    #[serde(rename = "n_estimators")]
    pub trees: usize,
    /// The most splits from root to leaf.
    pub max_depth: usize,
    /// The share of each tree's step that is taken.
    pub learning_rate: f64,
}

impl Default for GradientBoosting {
    fn default() -> Self {
        Self { trees: 50, max_depth: 3, learning_rate: 0.1 }
    }
}

impl Classifier for GradientBoosting {
    type Fitted = Ensemble;
    const DESCRIPTION: &str = "a gradient-boosted set of small trees";

    fn presets() -> Vec<(&'static str, Self)> {
        vec![("GBM_50", Self::default())]
    }

    fn check(&self) -> Result<(), SettingError> {
        within("n_estimators", self.trees, 1..=100_000)?;
        within("max_depth", self.max_depth, 1..=32)?;
        within("learning_rate", self.learning_rate, 1e-6..=2.0)
    }

    fn prepare(&self, features: &Features) {
        features.binned();
    }

    fn fit(&self, features: &Features, labels: &Labels, _: Seed) -> Result<Ensemble, FitError> {
        let ((codes, bins), rows, prior) = (features.binned(), features.rows(), labels.log_odds());
        // The search takes a side that weighs less than one half to be empty.
        let lesser = labels.weights[0].min(labels.weights[1]);
        let weights = Line::pack((0..rows).map(|row| (labels.weight(row) / lesser) as f32), 0.0);
        let objective = LogLoss::binary(labels.y);
        let mut scores = Scores::new(&objective, weights, &[prior as f32]);
        let mut splitter = Exhaustive { regularisation: Regularisation::NONE, rows };
        let mut grower = Grower::finding_nearest();

        let mut next_tree = || {
            scores.differentiate();
            let pairs = Line::flat(&scores.gradient).iter().zip(Line::flat(&scores.weights));
            let sample = |(row, (&gradient, &weight))| Sample { pair: [gradient, weight], row };
            grower.samples.clear();
            grower.samples.extend((0..rows as u32).zip(pairs).map(sample));
            grower.grow(codes, &mut splitter, self.max_depth);

            let mut tree = Tree::of_dense(&grower.branches, bins, |_| 0.0);
            let (values, hessian) =
                (Line::flat_mut(&mut scores.values), Line::flat(&scores.hessian));
            for (leaf, samples, _) in grower.leaves() {
                let curvature: f64 =
                    samples.iter().map(|at| f64::from(hessian[at.row as usize])).sum();
                let step =
                    (-self.learning_rate * grower.branches[leaf].totals[0] / curvature) as f32;
                samples.iter().for_each(|sample| values[sample.row as usize] += step);
                tree.values[leaf] = step;
            }
            tree
        };
        Ok(Ensemble::boosted((0..self.trees).map(|_| next_tree()).collect(), prior))
    }
}
