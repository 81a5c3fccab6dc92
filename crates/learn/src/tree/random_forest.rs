//! Random forests (Breiman, 2001).

use rand::RngExt;
use rayon::prelude::*;
use regretless_kernels::panels::Line;
use regretless_kernels::{Rng, Seed, parallel, vectorize};
use serde::{Deserialize, Serialize};

use super::codes::{Codes, LANES};
use super::ensemble::Ensemble;
use super::grower::{Grower, Sample, Side, Split, Splitter};
use super::histogram::{self, Cuts, Regularisation};
use super::nodes::Tree;
use crate::error::{FitError, SettingError, within};
use crate::features::Features;
use crate::fit::Classifier;
use crate::labels::Labels;

/// Trees grown on bootstrap samples, each split chosen by Gini impurity among random features.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct RandomForest {
    /// The number of trees.
    #[serde(rename = "n_estimators")]
    pub trees: usize,
    /// The most splits from root to leaf; by default trees grow until their leaves are pure.
    pub max_depth: Option<usize>,
    /// The features tried at each split; by default the square root of their number.
    pub max_features: Option<usize>,
}

impl Default for RandomForest {
    fn default() -> Self {
        Self { trees: 100, max_depth: None, max_features: None }
    }
}

impl Classifier for RandomForest {
    type Fitted = Ensemble;
    const DESCRIPTION: &str = "a random forest";

    fn presets() -> Vec<(&'static str, Self)> {
        vec![("RF_100", Self::default())]
    }

    fn check(&self) -> Result<(), SettingError> {
        within("n_estimators", self.trees, 1..=100_000)?;
        within("max_depth", self.max_depth, 1..=10_000)?;
        within("max_features", self.max_features, 1..=10_000_000)
    }

    fn prepare(&self, features: &Features) {
        features.binned();
    }

    fn fit(&self, features: &Features, labels: &Labels, seed: Seed) -> Result<Ensemble, FitError> {
        let ((codes, bins), all) = (features.binned(), features.cols());
        let tried = self.max_features.unwrap_or(all.isqrt()).min(all);
        let grow = |grower: &mut Grower, tree: usize| {
            let mut rng = seed.child(tree as u64).rng();
            bootstrap(labels, &mut grower.samples, &mut rng);
            let features = (0..all as u32).collect();
            let mut splitter = RandomFeatures { tried, features, histogram: Vec::new(), rng };
            grower.grow(codes, &mut splitter, self.max_depth.unwrap_or(usize::MAX));
            Tree::of_dense(&grower.branches, bins, |[positive, weight]| positive / weight)
        };
        let grain = parallel::grain(features.rows() * tried * 8);
        let trees = (0..self.trees).into_par_iter().with_min_len(grain);
        Ok(Ensemble::averaged(trees.map_init(Grower::finding_nearest, grow).collect()))
    }
}

/// Draws rows with replacement, as weights.
///
/// Class weights set the chance of being drawn. Within a tree, pure leaves would ignore them.
fn bootstrap(labels: &Labels, samples: &mut Vec<Sample>, rng: &mut Rng) {
    let rows = labels.y.len() as u32;
    let mut draws = vec![0_u32; labels.y.len()];
    if labels.weights[0] == labels.weights[1] {
        (0..rows).for_each(|_| draws[rng.random_range(0..rows) as usize] += 1);
    } else {
        let (classes, [negative, positive]) = (labels.rows_by_class(), labels.masses());
        for _ in 0..rows {
            let class = &classes[usize::from(rng.random_bool(positive / (positive + negative)))];
            draws[class[rng.random_range(0..class.len() as u32) as usize]] += 1;
        }
    }
    samples.resize(draws.len(), Sample::default());
    let mut drawn = 0;
    for ((row, times), &y) in (0..).zip(draws).zip(labels.y) {
        let weight = times as f32;
        samples[drawn] = Sample { pair: [weight * f32::from(y), weight], row };
        drawn += usize::from(times > 0);
    }
    samples.truncate(drawn);
}

/// The best split of `tried` random features, or else of the next that is not constant in the node.
struct RandomFeatures {
    tried: usize,
    features: Vec<u32>,
    histogram: Vec<Line>,
    rng: Rng,
}

impl Splitter for RandomFeatures {
    type Memo = ();

    fn split(&mut self, codes: &Codes, node: Side, (): &mut ()) -> Option<Split> {
        let is_mixed = 0.0 < node.totals[0] && node.totals[0] < node.totals[1];
        let gain = Regularisation::NONE.gain_in(node).filter(|_| is_mixed)?;
        let (all, mut best, mut start) = (self.features.len(), None, 0);
        vectorize!(simd => while start < self.tried || (best.is_none() && start < all) {
            let is_extra = start >= self.tried;
            let end = (start + LANES).min(if is_extra { all } else { self.tried });
            for slot in start..end {
                self.features.swap(slot, self.rng.random_range(slot as u32..all as u32) as usize);
            }
            let (features, histogram) = (&self.features[start..end], &mut self.histogram);
            match features.len() {
                ..=4 => fill::<4>(codes, node.samples, features, histogram),
                5..=8 => fill::<8>(codes, node.samples, features, histogram),
                9..=12 => fill::<12>(codes, node.samples, features, histogram),
                _ => fill::<LANES>(codes, node.samples, features, histogram),
            }
            let (cuts, feature) = (Cuts::find(simd, histogram, gain), |lane| features[lane] as usize);
            let found = if is_extra { cuts.first(feature) } else { cuts.best(simd, feature) };
            (best, start) = (Split::better(best, found), end);
        });
        best
    }
}

/// Fills `N` lanes, a constant so that the loop over them unrolls. Lanes past the last feature repeat
/// the first, and so lose every tie to it.
#[inline(always)]
fn fill<const N: usize>(
    codes: &Codes,
    samples: &[Sample],
    features: &[u32],
    lines: &mut Vec<Line>,
) {
    let columns: [usize; N] =
        std::array::from_fn(|lane| *features.get(lane).unwrap_or(&features[0]) as usize);
    lines.clear();
    lines.resize(columns.iter().fold(1, |most, &at| most.max(codes.counts[at])), Line::default());
    let histogram = &mut lines[..];
    for &sample in samples {
        let row = codes.from(sample.row, 0);
        histogram::add(histogram, sample, columns.iter().map(|&column| row[column]));
    }
}
