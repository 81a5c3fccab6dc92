//! Gradient boosting of the log loss (Friedman, 2001): each tree fits the residuals by least
//! squares, and each leaf takes one Newton step.

use rayon::prelude::*;
use regretless_kernels::math::sigmoid;
use regretless_kernels::panels::Line;
use regretless_kernels::parallel::fine_grain;
use regretless_kernels::vector::axpy_with;
use regretless_kernels::{Seed, vectorize};
use serde::{Deserialize, Serialize};

use super::Bins;
use super::histogram::{Cuts, LANES, Split};
use super::nodes::{Tree, Trees};
use super::samples::Parting;
use super::shard::Shard;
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
        let (bins, prior) = (features.bins(), labels.log_odds());
        let shards = Shard::cover(labels, prior);
        let mut booster = Booster { bins, rate: self.learning_rate, shards, tree: Tree::default() };
        let mut histograms = vec![vec![Line::default(); bins.histogram_lines()]; self.max_depth];
        let trees = (0..self.trees).map(|_| booster.next_tree(&mut histograms));
        Ok(BoostingModel { prior, trees: Trees(trees.collect()) })
    }
}

struct Booster<'a> {
    bins: &'a Bins,
    rate: f64,
    shards: Vec<Shard>,
    tree: Tree,
}

impl Booster<'_> {
    fn next_tree(&mut self, histograms: &mut [Vec<Line>]) -> Tree {
        regretless_kernels::stop::point();
        self.in_each_shard(4 * self.bins.codes.rows(), Shard::restart);
        self.tree.restart();
        let (root, spare) = histograms.split_at_mut(1);
        let split = self.search(0, &mut root[0], None).0;
        self.grow(0, split, &mut root[0], spare);
        self.close_leaves();
        self.tree.clone()
    }

    fn in_each_shard(&mut self, cycles: usize, work: impl Fn(&mut Shard) + Send + Sync) {
        match &mut self.shards[..] {
            [only] => work(only),
            shards => {
                let grain = fine_grain(cycles / shards.len());
                shards.par_iter_mut().with_min_len(grain).for_each(work);
            }
        }
    }

    fn size(&self, node: usize) -> usize {
        self.shards.iter().map(|shard| shard.samples(node).len()).sum()
    }

    /// The sums of a pair of values that each shard holds.
    fn sum(&self, pair: impl Fn(&Shard) -> [f64; 2]) -> [f64; 2] {
        self.shards
            .iter()
            .map(pair)
            .fold([0.0; 2], |sum, pair| [sum[0] + pair[0], sum[1] + pair[1]])
    }

    /// Applies `split` to a node and grows its children, one level more for each spare histogram.
    fn grow(
        &mut self,
        node: usize,
        split: Option<Split>,
        histogram: &mut [Line],
        spare: &mut [Vec<Line>],
    ) {
        let (Some(split), bins) = (split, self.bins) else { return };
        self.in_each_shard(6 * self.size(node), |shard| shard.part(bins, node, split));
        let parting = self.shards.iter().fold(Parting::EMPTY, |all, shard| all.and(shard.parting));
        let Some(threshold) = parting.threshold(bins, split) else { return };
        let left = self.tree.split(node, split.feature, threshold);
        self.shards.iter_mut().for_each(|shard| shard.add_children(node));
        if let Some((own, spare)) = spare.split_first_mut() {
            let is_right_smaller = usize::from(parting.counts[1] < parting.counts[0]);
            let (small, large) = (left + is_right_smaller, left + 1 - is_right_smaller);
            let splits = self.search(small, own, Some((large, histogram)));
            self.grow(small, splits.0, own, spare);
            self.grow(large, splits.1, histogram, spare);
        }
    }

    /// Gives each leaf its Newton step, and moves its rows' scores by that.
    fn close_leaves(&mut self) {
        let (leaves, cycles) = (self.tree.leaves(), 2 * self.bins.codes.rows());
        self.in_each_shard(cycles, |shard| shard.sum_leaves(&leaves));
        let step = |&leaf: &usize| {
            let [residual, curvature] = self.sum(|shard| shard.sums(leaf));
            (leaf, (self.rate * residual / curvature) as f32)
        };
        let steps = Vec::from_iter(leaves.iter().map(step));
        steps.iter().for_each(|&(leaf, step)| self.tree.set_value(leaf, step));
        self.in_each_shard(cycles, |shard| shard.advance(&steps));
    }

    /// Fills a node's histograms and finds its best split. Given its sibling and their parent's
    /// histograms, turns those into the sibling's by subtraction and finds that split too.
    fn search(
        &mut self,
        node: usize,
        histograms: &mut [Line],
        sibling: Option<(usize, &mut [Line])>,
    ) -> (Option<Split>, Option<Split>) {
        let (bins, size, other) =
            (self.bins, self.size(node), sibling.as_ref().map(|other| other.0));
        // For few samples, adding up the shards' own histograms would cost more than filling one.
        let is_sharded = self.shards.len() > 1 && size >= 8 * bins.capacity * self.shards.len();
        self.in_each_shard(size * if is_sharded { bins.codes.cols() } else { 4 }, |shard| {
            std::iter::once(node).chain(other).for_each(|node| shard.sum_branch(node));
            if is_sharded {
                shard.fill_histograms(bins, node);
            }
        });
        let totals = |node| self.sum(|shard| shard.sums(node));
        let (own_totals, other_totals) = (totals(node), other.map(totals).unwrap_or_default());

        let parent = sibling.unwrap_or_default().1;
        let mut parents: Vec<_> = parent.chunks_mut(bins.capacity).map(Some).collect();
        parents.resize_with(histograms.len() / bins.capacity, || None);
        let blocks = histograms.par_chunks_mut(bins.capacity).zip(parents).enumerate();
        let search_block = |(block, (histogram, parent)): (
            usize,
            (&mut [Line], Option<&mut [Line]>),
        )| {
            let (used, feature) = (bins.most_in_block(block), |lane| block * LANES + lane);
            let histogram = &mut histogram[..used];
            vectorize!(simd => {
                histogram.fill(Line::default());
                for shard in &self.shards {
                    if is_sharded {
                        let own = &shard.histograms[block * bins.capacity..][..used];
                        axpy_with(simd, Line::flat_mut(histogram), 1.0, Line::flat(own));
                    } else {
                        shard.add_to(histogram, bins, node, block);
                    }
                }
                let own = Cuts::find(simd, histogram, own_totals).best(simd, feature);
                let Some(parent) = parent else { return (own, None) };
                axpy_with(simd, Line::flat_mut(&mut parent[..used]), -1.0, Line::flat(histogram));
                (own, Cuts::find(simd, &parent[..used], other_totals).best(simd, feature))
            })
        };
        let filling = if is_sharded { self.shards.len() * bins.capacity } else { size * LANES };
        let better = |a: (_, _), b: (_, _)| (Split::better(a.0, b.0), Split::better(a.1, b.1));
        (blocks.with_min_len(fine_grain(filling + 16 * bins.capacity)).map(search_block))
            .reduce(|| (None, None), better)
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
