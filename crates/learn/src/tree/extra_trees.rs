//! Extremely randomised trees (Geurts, Ernst and Wehenkel, 2006) with hierarchical shrinkage (Agarwal
//! and others, 2022). The rows that a tree did not see choose the shrinkage, in place of inner folds.

use rand::RngExt;
use rayon::prelude::*;
use regretless_data::{Kind, Outcome, Truth};
use regretless_kernels::{Seed, parallel};
use serde::{Deserialize, Serialize};

use super::candidates::{BINS, Candidates, Draw, columns_tried};
use super::ensemble::Ensemble;
use super::grower::{Grower, Sample};
use super::histogram::Regularisation;
use super::nodes::Tree;
use super::random_cuts::RandomCuts;
use crate::error::{FitError, SettingError, within};
use crate::features::Features;
use crate::fit::{Fit, FitContext, Trained};
use crate::link::Link;
use crate::objective::standardised;

/// A step from a node with `n` rows to its child is divided by `1 + shrinkage / n`.
const SHRINKAGES: [f32; 4] = [0.0, 4.0, 16.0, 64.0];
/// The share of the rows, or of the groups, that a tree sees.
const BAG: f64 = 0.7;
/// Trees are grown this many at a time, which bounds the memory for their out-of-bag rows.
const BATCH: usize = 32;

/// Deep trees that try one random cut in each of some columns.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ExtraTrees {
    /// The number of trees, for each class or horizon.
    #[serde(rename = "n_estimators")]
    pub trees: usize,
    /// The share of the columns that a node tries; by default 0.6, and less on a wide table.
    pub max_features: Option<f64>,
    /// The fewest rows in a leaf; by default 1, or 5 for a number or a time to event, and more on many rows.
    pub min_samples_leaf: Option<usize>,
}

impl Fit for ExtraTrees {
    type Fitted = Ensemble;

    fn presets() -> Vec<(&'static str, Self)> {
        vec![("Forest", Self { trees: 200, max_features: None, min_samples_leaf: None })]
    }

    fn describe(&self, kind: Kind) -> String {
        let weights = if kind == Kind::Event { ", weighted for censoring" } else { "" };
        format!("a forest of extremely randomised trees{weights}")
    }

    fn check(&self) -> Result<(), SettingError> {
        within("n_estimators", self.trees, 1..=100_000)?;
        within("max_features", self.max_features, 1e-4..=1.0)?;
        within("min_samples_leaf", self.min_samples_leaf, 1..=1_000_000)
    }

    fn prepare(&self, features: &Features) {
        features.candidates();
    }

    fn fit(
        &self,
        x: &Features,
        y: &Outcome,
        context: &FitContext,
    ) -> Result<Trained<Ensemble>, FitError> {
        let (responses, link) = responses(y, context);
        let least = if matches!(y.kind(), Kind::Numeric | Kind::Event) { 5 } else { 1 };
        let min_samples = self.min_samples_leaf.unwrap_or(least.max(x.rows().isqrt() / 16));
        let forest = |(score, samples): (usize, &Vec<Sample>)| {
            let forest = Forest {
                settings: self,
                candidates: x.candidates(),
                samples,
                groups: context.groups,
                regularisation: Regularisation { min_samples, l2: 0.0 },
            };
            forest.grow(context.seed.child(score as u64))
        };
        let (forests, out_of_bag): (Vec<_>, Vec<_>) =
            responses.iter().enumerate().map(forest).unzip();

        let mut forests: Vec<_> = forests.into_iter().map(Vec::into_iter).collect();
        let in_turn =
            (0..self.trees * responses.len()).filter_map(|at| forests[at % responses.len()].next());
        let out_of_fold = Some(link.predict(x.rows(), |row, score| out_of_bag[score][row]));
        let (offsets, divisor) = (vec![0.0; responses.len()], self.trees as f64);
        let model = Ensemble::new(in_turn.collect(), offsets, divisor, link);
        Ok(Trained { model, out_of_fold })
    }
}

/// For each score, every row's weighted response and its weight.
fn responses(outcome: &Outcome, context: &FitContext) -> (Vec<Vec<Sample>>, Link) {
    let weights = context.row_weights(outcome);
    let samples = |truth: &Truth, response: &dyn Fn(usize) -> f64| {
        let weight = |row: usize| f64::from(weights[row]) * truth.weight(row);
        let mean = (0..weights.len())
            .map(weight)
            .filter(|&w| w > 0.0)
            .fold((0.0, 0.0), |sum, w| (sum.0 + w, sum.1 + 1.0));
        let sample = |row: usize| {
            let weight = weight(row) * mean.1 / mean.0;
            Sample { pair: [(weight * response(row)) as f32, weight as f32], row: row as u32 }
        };
        (0..weights.len()).map(sample).collect()
    };
    let (tasks, outputs) = (outcome.tasks(), outcome.outputs());
    let first = &tasks[0];
    match outcome.kind() {
        Kind::Binary | Kind::Event => (
            tasks.iter().map(|task| samples(task, &|row| task.y[row])).collect(),
            Link::Risks(outputs),
        ),
        Kind::Classes | Kind::Ordinal => {
            let class =
                |class: usize| samples(first, &|row| f64::from(first.y[row] == class as f64));
            ((0..outputs).map(class).collect(), Link::Shares(outputs))
        }
        Kind::Numeric => {
            let (values, link) = standardised(&first.y);
            (vec![samples(first, &|row| values[row].into())], link)
        }
    }
}

/// The trees of one response.
struct Forest<'a> {
    settings: &'a ExtraTrees,
    candidates: &'a Candidates,
    samples: &'a [Sample],
    groups: Option<&'a [u32]>,
    regularisation: Regularisation,
}

impl Forest<'_> {
    /// The trees, and each row's mean prediction by those that did not see it.
    fn grow(&self, seed: Seed) -> (Vec<Tree>, Vec<f64>) {
        let (mut trees, rows) = (Vec::new(), self.samples.len());
        let mut sums = vec![([0.0; SHRINKAGES.len()], 0); rows];
        for first in (0..self.settings.trees).step_by(BATCH) {
            let batch = (first..self.settings.trees.min(first + BATCH)).into_par_iter();
            let batch = batch.with_min_len(parallel::grain(rows * 256)).map_init(
                || (Grower::default(), Draw::new(self.candidates, BINS)),
                |(grower, draw), tree| self.tree(grower, draw, seed.child(tree as u64)),
            );
            for (tree, out_of_bag) in batch.collect::<Vec<_>>() {
                let values = shrunk(&tree);
                for (row, leaf) in out_of_bag {
                    let (sums, count) = &mut sums[row as usize];
                    sums.iter_mut()
                        .zip(values[leaf as usize])
                        .for_each(|(sum, value)| *sum += value);
                    *count += 1;
                }
                trees.push(tree);
            }
        }
        // A row that every tree saw, as can happen with few trees, gets a tree's mean.
        let predict = |row: usize, choice: usize| match sums[row] {
            (_, 0) => f64::from(trees[0].values[0]),
            (sums, count) => f64::from(sums[choice]) / f64::from(count),
        };
        let loss = |choice: usize| -> f64 {
            let term = |sample: &Sample| {
                let ([response, weight], p) =
                    (sample.pair.map(f64::from), predict(sample.row as usize, choice));
                p * (weight * p - 2.0 * response)
            };
            self.samples.iter().map(term).sum()
        };
        let best = (0..SHRINKAGES.len()).min_by(|&a, &b| loss(a).total_cmp(&loss(b))).unwrap_or(0);
        let out_of_bag = (0..rows).map(|row| predict(row, best)).collect();
        for tree in &mut trees {
            tree.values = shrunk(tree).iter().map(|values| values[best]).collect();
        }
        (trees, out_of_bag)
    }

    /// A tree with each node's mean response, and the leaf of each row that it did not see.
    fn tree(&self, grower: &mut Grower, draw: &mut Draw, seed: Seed) -> (Tree, Vec<(u32, u32)>) {
        let (mut rng, rows) = (seed.rng(), self.samples.len());
        let mut draws = vec![0_u8; rows];
        rng.fill(&mut draws[..]);
        grower.samples.resize(rows, Sample::default());
        grower.unseen.resize(rows, 0);
        let mut drawn = 0;
        for (row, &sample) in self.samples.iter().enumerate() {
            let draw = draws[self.groups.map_or(row, |groups| groups[row] as usize)];
            (grower.samples[drawn], grower.unseen[row - drawn]) = (sample, sample.row);
            drawn += usize::from((draw < (256.0 * BAG) as u8) & (sample.pair[1] > 0.0));
        }
        grower.samples.truncate(drawn);
        grower.unseen.truncate(rows - drawn);

        let all = self.candidates.len();
        let tried = columns_tried(self.settings.max_features, all);
        // On a wide table a tree sees only some of the columns, which spares copying the rest.
        draw.redraw(all.min(2 * tried), &grower.samples, &mut rng);
        let mut splitter = RandomCuts { regularisation: self.regularisation, tried, rng: &mut rng };
        grower.grow(&draw.codes, &mut splitter, usize::MAX);

        let mean = |[response, weight]: [f64; 2]| response / weight.max(f64::MIN_POSITIVE);
        let leaves = grower
            .leaves()
            .flat_map(|(leaf, _, rows)| rows.iter().map(move |&row| (row, leaf as u32)));
        (Tree::new(&grower.branches, |fork| draw.test(fork), mean), leaves.collect())
    }
}

/// Each node's value under each of the [`SHRINKAGES`].
fn shrunk(tree: &Tree) -> Vec<[f32; SHRINKAGES.len()]> {
    let mut values = vec![[tree.values[0]; SHRINKAGES.len()]; tree.nodes.len()];
    for (parent, node) in
        tree.nodes.iter().enumerate().filter(|(at, node)| node.left as usize != *at)
    {
        let (cover, own) = (tree.covers[parent], values[parent]);
        for child in [node.left as usize, node.left as usize + 1] {
            let step = tree.values[child] - tree.values[parent];
            values[child] =
                std::array::from_fn(|at| own[at] + step * cover / (cover + SHRINKAGES[at]));
        }
    }
    values
}
