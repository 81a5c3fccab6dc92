//! Gradient boosting of the log loss (Friedman, 2001): each tree fits the residuals by least
//! squares, and each leaf takes one Newton step.

use rayon::prelude::*;
use regretless_kernels::math::{sigmoid, sigmoid_f32};
use regretless_kernels::panels::Line;
use regretless_kernels::simd::*;
use regretless_kernels::vector::axpy_with;
use regretless_kernels::{Seed, vectorize};
use serde::{Deserialize, Serialize};

use super::Bins;
use super::histogram::{self, Cuts, LANES, Split};
use super::nodes::{Tree, Trees};
use super::samples::{Sample, class_weights, partition, totals};
use crate::archive::{Reader, Stored, Writer};
use crate::learner::{Fit, Predict};
use crate::settings::within;
use crate::{Features, FitError, Labels, LoadError, Query, SettingError};

/// Shallow trees, each correcting the sum of those before it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Boosting {
    /// The number of trees.
    #[serde(rename = "n_estimators")]
    pub trees: usize,
    /// The most splits from root to leaf.
    pub max_depth: usize,
    /// The share of each tree's step that is taken.
    pub learning_rate: f64,
}

impl Default for Boosting {
    fn default() -> Self {
        Self { trees: 50, max_depth: 3, learning_rate: 0.1 }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct BoostingModel {
    prior: f64,
    trees: Trees,
}

impl Fit for Boosting {
    type Fitted = BoostingModel;

    fn check(&self) -> Result<(), SettingError> {
        within("n_estimators", self.trees, 1..=100_000)?;
        within("max_depth", self.max_depth, 1..=32)?;
        within("learning_rate", self.learning_rate, 1e-6..=2.0)
    }

    fn prepare(&self, features: &Features) {
        features.bins();
    }

    fn fit(
        &self,
        features: &Features,
        labels: &Labels,
        _: Seed,
    ) -> Result<BoostingModel, FitError> {
        let (bins, rows, prior) = (features.bins(), features.rows(), labels.log_odds());
        let weights = class_weights(labels);
        let per_row = |of_class: [f32; 2]| {
            Line::pack(labels.y.iter().map(|&y| of_class[usize::from(y)]), 0.0)
        };
        let mut booster = Booster {
            bins,
            rate: self.learning_rate,
            signs: per_row([-1.0, 1.0]),
            weights: per_row(weights),
            scores: per_row([prior as f32; 2]),
            residuals: per_row([0.0; 2]),
            curvatures: per_row([0.0; 2]),
            scratch: vec![Sample::default(); rows],
            tree: Tree::default(),
        };
        let lines = features.cols().div_ceil(LANES) * bins.capacity;
        let mut histograms = vec![vec![Line::default(); lines]; self.max_depth];
        let mut samples = vec![Sample::default(); rows];
        let trees = (0..self.trees).map(|_| booster.next_tree(&mut samples, &mut histograms));
        Ok(BoostingModel { prior, trees: Trees(trees.collect()) })
    }
}

struct Booster<'a> {
    bins: &'a Bins,
    rate: f64,
    signs: Vec<Line>,
    weights: Vec<Line>,
    scores: Vec<Line>,
    residuals: Vec<Line>,
    curvatures: Vec<Line>,
    scratch: Vec<Sample>,
    tree: Tree,
}

impl Booster<'_> {
    fn next_tree(&mut self, samples: &mut [Sample], histograms: &mut [Vec<Line>]) -> Tree {
        regretless_kernels::stop::point();
        vectorize!(simd => self.differentiate(simd));
        let pairs = Line::flat(&self.residuals).iter().zip(Line::flat(&self.weights));
        for ((sample, row), (&residual, &weight)) in samples.iter_mut().zip(0..).zip(pairs) {
            *sample = Sample { pair: [residual, weight], row };
        }
        self.tree.restart();
        let (root, spare) = histograms.split_at_mut(1);
        let split = search(self.bins, samples, &mut root[0], None).0;
        self.grow(0, samples, split, &mut root[0], spare);
        self.tree.clone()
    }

    /// The weighted residual `y − p` and curvature `p (1 − p)` of each row.
    #[inline(always)]
    fn differentiate<S: Simd>(&mut self, simd: S) {
        for line in 0..self.scores.len() {
            for part in 0..Line::parts::<S>() {
                let sign = self.signs[line].load(simd, part);
                let weight = self.weights[line].load(simd, part);
                let (miss, tail) = sigmoid_f32(simd, -sign * self.scores[line].load(simd, part));
                self.residuals[line].store::<S>(part, weight * sign * miss);
                self.curvatures[line]
                    .store::<S>(part, weight * tail / ((tail + 1.0) * (tail + 1.0)));
            }
        }
    }

    /// Applies `split` to a node and grows its children, one level more for each spare histogram.
    fn grow(
        &mut self,
        node: usize,
        samples: &mut [Sample],
        split: Option<Split>,
        histogram: &mut [Line],
        spare: &mut [Vec<Line>],
    ) {
        let Some(Split { feature, bin, .. }) = split else { return self.close(node, samples) };
        let Some((count, threshold)) =
            partition(self.bins, feature, bin, samples, &mut self.scratch)
        else {
            return self.close(node, samples);
        };
        let left = self.tree.split(node, feature, threshold);
        let sides = samples.split_at_mut(count);
        let mut children = [(left, sides.0), (left + 1, sides.1)];
        children.sort_by_key(|(_, samples)| samples.len());
        let [(small, few), (large, many)] = children;
        if let Some((own, spare)) = spare.split_first_mut() {
            let splits = search(self.bins, few, own, Some((many, histogram)));
            self.grow(small, few, splits.0, own, spare);
            self.grow(large, many, splits.1, histogram, spare);
        } else {
            self.close(small, few);
            self.close(large, many);
        }
    }

    fn close(&mut self, leaf: usize, samples: &[Sample]) {
        let curvatures = Line::flat(&self.curvatures);
        let (residual, curvature) = samples.iter().fold((0.0, 0.0), |sums, sample| {
            (
                sums.0 + f64::from(sample.pair[0]),
                sums.1 + f64::from(curvatures[sample.row as usize]),
            )
        });
        let step = (self.rate * residual / curvature) as f32;
        self.tree.set_value(leaf, step);
        let scores = Line::flat_mut(&mut self.scores);
        samples.iter().for_each(|sample| scores[sample.row as usize] += step);
    }
}

/// Fills a node's histograms and finds its best split. Given its sibling's samples and their parent's
/// histograms, turns those into the sibling's by subtraction and finds that split too.
fn search(
    bins: &Bins,
    samples: &[Sample],
    histograms: &mut [Line],
    sibling: Option<(&[Sample], &mut [Line])>,
) -> (Option<Split>, Option<Split>) {
    let (others, parent) = sibling.unwrap_or_default();
    let (own_totals, other_totals) = (totals(samples), totals(others));
    let mut parents: Vec<_> = parent.chunks_mut(bins.capacity).map(Some).collect();
    parents.resize_with(histograms.len() / bins.capacity, || None);
    let blocks = histograms.par_chunks_mut(bins.capacity).zip(parents).enumerate();
    let search_block =
        |(block, (histogram, parent)): (usize, (&mut [Line], Option<&mut [Line]>))| {
            let features = block * LANES..bins.codes.cols().min((block + 1) * LANES);
            let used = features.clone().fold(1, |most, feature| most.max(bins.count(feature)));
            let (histogram, feature) = (&mut histogram[..used], |lane| block * LANES + lane);
            vectorize!(simd => {
                fill(bins, samples, features, histogram);
                let own = Cuts::find(simd, histogram, own_totals).best(simd, feature);
                let Some(parent) = parent else { return (own, None) };
                axpy_with(simd, Line::flat_mut(&mut parent[..used]), -1.0, Line::flat(histogram));
                (own, Cuts::find(simd, &parent[..used], other_totals).best(simd, feature))
            })
        };
    // A fit has hundreds of searches, so threads stay awake and smaller shares pay.
    let grain = crate::grain(8 * (samples.len() * LANES + 16 * bins.capacity));
    let better = |a: (_, _), b: (_, _)| (Split::better(a.0, b.0), Split::better(a.1, b.1));
    blocks.with_min_len(grain).map(search_block).reduce(|| (None, None), better)
}

#[inline(always)]
fn fill(bins: &Bins, samples: &[Sample], features: std::ops::Range<usize>, histogram: &mut [Line]) {
    histogram.fill(Line::default());
    for &sample in samples {
        let codes = &bins.codes.row(sample.row as usize)[features.clone()];
        // A full block's length is a constant, so its loop unrolls.
        match codes.first_chunk::<LANES>() {
            Some(codes) => histogram::add(histogram, sample, codes.iter().copied()),
            None => histogram::add(histogram, sample, codes.iter().copied()),
        }
    }
}

impl Predict for BoostingModel {
    fn predict(&self, query: &Query) -> Vec<f64> {
        self.trees.sums(query.raw()).into_iter().map(|sum| sigmoid(self.prior + sum)).collect()
    }
}

impl Stored for BoostingModel {
    fn save(&self, writer: &mut Writer) {
        writer.array("prior", [self.prior]);
        self.trees.save(writer);
    }

    fn load(reader: &mut Reader) -> Result<Self, LoadError> {
        Ok(Self { prior: reader.scalar("prior")?, trees: Trees::load(reader)? })
    }
}
