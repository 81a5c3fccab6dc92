//! Random forests (Breiman, 2001).

use std::ops::Range;

use rand::RngExt;
use rayon::prelude::*;
use regretless_kernels::panels::Line;
use regretless_kernels::simd::Simd;
use regretless_kernels::{Rng, Seed, parallel, vectorize};
use serde::{Deserialize, Serialize};

use super::Bins;
use super::histogram::{self, Cuts, LANES, Split};
use super::nodes::{Tree, Trees};
use super::samples::{Sample, partition, totals};
use crate::archive::{Reader, Stored, Writer};
use crate::learner::{Fit, Predict};
use crate::settings::within;
use crate::{Features, FitError, Labels, LoadError, Query, SettingError};

/// Trees grown on bootstrap samples, each split chosen by Gini impurity among random features.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Forest {
    /// The number of trees.
    #[serde(rename = "n_estimators")]
    pub trees: usize,
    /// The most splits from root to leaf; by default trees grow until their leaves are pure.
    pub max_depth: Option<usize>,
    /// The features tried at each split; by default the square root of their number.
    pub max_features: Option<usize>,
}

impl Default for Forest {
    fn default() -> Self {
        Self { trees: 100, max_depth: None, max_features: None }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct ForestModel(Trees);

impl Fit for Forest {
    type Fitted = ForestModel;

    fn check(&self) -> Result<(), SettingError> {
        within("n_estimators", self.trees, 1..=100_000)?;
        within("max_depth", self.max_depth, 1..=10_000)?;
        within("max_features", self.max_features, 1..=10_000_000)
    }

    fn prepare(&self, features: &Features) {
        features.bins();
    }

    fn fit(
        &self,
        features: &Features,
        labels: &Labels,
        seed: Seed,
    ) -> Result<ForestModel, FitError> {
        let bins = features.bins();
        let tried = self.max_features.unwrap_or(features.cols().isqrt()).min(features.cols());
        let max_depth = self.max_depth.unwrap_or(usize::MAX);
        let trees = (0..self.trees)
            .into_par_iter()
            .with_min_len(parallel::grain(features.rows() * tried * 8));
        let trees = trees.map_init(
            || Grower::new(bins, tried, max_depth),
            |grower, tree| vectorize!(simd => grower.grow(simd, labels, &mut seed.child(tree as u64).rng())),
        );
        Ok(ForestModel(Trees(trees.collect())))
    }
}

/// The buffers with which one thread grows tree after tree.
struct Grower<'a> {
    bins: &'a Bins,
    tried: usize,
    max_depth: usize,
    draws: Vec<u32>,
    samples: Vec<Sample>,
    scratch: Vec<Sample>,
    features: Vec<u32>,
    histogram: Vec<Line>,
    /// Leaves that may yet be split: their index, their samples and their depth.
    open: Vec<(usize, Range<usize>, usize)>,
    tree: Tree,
}

impl<'a> Grower<'a> {
    fn new(bins: &'a Bins, tried: usize, max_depth: usize) -> Self {
        let rows = bins.codes.rows();
        Self {
            bins,
            tried,
            max_depth,
            draws: vec![0; rows],
            samples: vec![Sample::default(); rows],
            scratch: vec![Sample::default(); rows],
            features: vec![0; bins.codes.cols()],
            histogram: vec![Line::default(); bins.capacity],
            open: Vec::new(),
            tree: Tree::default(),
        }
    }

    #[inline(always)]
    fn grow<S: Simd>(&mut self, simd: S, labels: &Labels, rng: &mut Rng) -> Tree {
        regretless_kernels::stop::point();
        // The order that the last tree left would make this one depend on the thread count.
        self.features.iter_mut().zip(0..).for_each(|(slot, feature)| *slot = feature);
        self.tree.restart();
        let drawn = self.bootstrap(labels, rng);
        self.open.push((0, 0..drawn, 0));
        while let Some((node, range, depth)) = self.open.pop() {
            let [positive, weight] = totals(&self.samples[range.clone()]);
            if 0.0 < positive
                && positive < weight
                && depth < self.max_depth
                && let Some(split) = self.choose(simd, &range, [positive, weight], rng)
                && let samples = &mut self.samples[range.clone()]
                && let parting = partition(self.bins, split, samples, &mut self.scratch)
                && let Some(threshold) = parting.threshold(self.bins, split)
            {
                let (left, count) =
                    (self.tree.split(node, split.feature, threshold), parting.counts[0]);
                self.open.push((left + 1, range.start + count..range.end, depth + 1));
                self.open.push((left, range.start..range.start + count, depth + 1));
            } else {
                self.tree.set_value(node, (positive / weight) as f32);
            }
        }
        self.tree.clone()
    }

    /// Draws rows with replacement, as weights, and returns how many distinct rows came up.
    ///
    /// Class weights set the chance of being drawn. Within a tree, pure leaves would ignore them.
    fn bootstrap(&mut self, labels: &Labels, rng: &mut Rng) -> usize {
        let rows = self.draws.len() as u32;
        self.draws.fill(0);
        if labels.weights[0] == labels.weights[1] {
            (0..rows).for_each(|_| self.draws[rng.random_range(0..rows) as usize] += 1);
        } else {
            let [negatives, positives] = labels.rows_by_class();
            let [negative, positive] = labels.masses();
            for _ in 0..rows {
                let class = if rng.random_bool(positive / (positive + negative)) {
                    &positives
                } else {
                    &negatives
                };
                self.draws[class[rng.random_range(0..class.len() as u32) as usize]] += 1;
            }
        }
        let mut drawn = 0;
        for ((row, &times), &y) in (0..).zip(&self.draws).zip(labels.y) {
            let weight = times as f32;
            self.samples[drawn] = Sample { pair: [weight * f32::from(u8::from(y)), weight], row };
            drawn += usize::from(times > 0);
        }
        drawn
    }

    /// The best split of `tried` random features, or else of the next that is not constant here.
    #[inline(always)]
    fn choose<S: Simd>(
        &mut self,
        simd: S,
        range: &Range<usize>,
        totals: [f64; 2],
        rng: &mut Rng,
    ) -> Option<Split> {
        let all = self.features.len();
        let (mut best, mut start) = (None, 0);
        while start < self.tried || (best.is_none() && start < all) {
            let is_extra = start >= self.tried;
            let end = (start + LANES).min(if is_extra { all } else { self.tried });
            for slot in start..end {
                self.features.swap(slot, rng.random_range(slot as u32..all as u32) as usize);
            }
            let features = &self.features[start..end];
            let used = features.iter().fold(1, |most, &f| most.max(self.bins.count(f as usize)));
            let histogram = &mut self.histogram[..used];
            let samples = &self.samples[range.clone()];
            match features.len() {
                ..=4 => fill::<4>(self.bins, samples, features, histogram),
                5..=8 => fill::<8>(self.bins, samples, features, histogram),
                9..=12 => fill::<12>(self.bins, samples, features, histogram),
                _ => fill::<LANES>(self.bins, samples, features, histogram),
            }
            let cuts = Cuts::find(simd, histogram, totals);
            let feature = |lane: usize| features[lane] as usize;
            best = Split::better(
                best,
                if is_extra { cuts.first(feature) } else { cuts.best(simd, feature) },
            );
            start = end;
        }
        best
    }
}

/// Fills `N` lanes, a constant so that the loop over them unrolls. Lanes past the last feature repeat
/// the first, and so lose every tie to it.
#[inline(always)]
fn fill<const N: usize>(bins: &Bins, samples: &[Sample], features: &[u32], histogram: &mut [Line]) {
    let columns: [usize; N] =
        std::array::from_fn(|lane| *features.get(lane).unwrap_or(&features[0]) as usize);
    histogram.fill(Line::default());
    for &sample in samples {
        let codes = bins.codes.row(sample.row as usize);
        histogram::add(histogram, sample, columns.iter().map(|&column| codes[column]));
    }
}

impl Predict for ForestModel {
    fn predict(&self, query: &Query) -> Vec<f64> {
        let trees = self.0.0.len() as f64;
        self.0.sums(query.raw()).into_iter().map(|sum| sum / trees).collect()
    }
}

impl Stored for ForestModel {
    fn save(&self, writer: &mut Writer) {
        self.0.save(writer);
    }

    fn load(reader: &mut Reader) -> Result<Self, LoadError> {
        let shares = reader.array::<f32>("values")?;
        reader.require("values", shares.iter().all(|share| (0.0..=1.0).contains(share)))?;
        Trees::load(reader).map(Self)
    }
}
