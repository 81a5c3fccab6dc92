//! Newton boosting with subsampling (Chen and Guestrin, 2016), stopped early. The folds are boosted
//! side by side; they choose the number of trees, and their mean is the model.

use rand::RngExt;
use rayon::prelude::*;
use regretless_data::{Kind, Outcome};
use regretless_kernels::panels::Line;
use regretless_kernels::{Rng, parallel};
use serde::{Deserialize, Serialize};

use super::candidates::{BINS, Draw, columns_tried};
use super::ensemble::Ensemble;
use super::exhaustive::Exhaustive;
use super::grower::{Grower, Sample};
use super::histogram::Regularisation;
use super::nodes::Tree;
use super::random_cuts::RandomCuts;
use crate::error::{FitError, SettingError, within};
use crate::features::Features;
use crate::fit::{Fit, FitContext, Trained};
use crate::objective::{self, Scores};
use crate::validation::Validation;

/// The rounds between two looks at the held-out loss. They share one draw of the columns.
const STRIDE: usize = 5;
/// Boosting stops after this many looks in a row that are worse than the best.
const PATIENCE: usize = 5;

/// Trees that are each a damped Newton step on a random share of the rows and columns.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct NewtonBoosting {
    /// Whether each column offers one random cut, and not its best.
    pub random_cuts: bool,
    /// The most rounds; cross-validation chooses how many are kept.
    pub max_iter: usize,
    /// The share of each step that is taken; by default it grows with the rows.
    pub learning_rate: Option<f64>,
    /// The most splits from root to leaf on up to 1,000 rows. It grows with the rows.
    pub depth: usize,
    /// The most splits whatever the rows, in place of `depth`.
    pub max_depth: Option<usize>,
    /// The fewest rows in a leaf.
    pub min_samples_leaf: usize,
    /// The ridge penalty on the leaves' values.
    pub l2_regularization: f64,
    /// The share of the rows that a tree sees.
    pub subsample: f64,
    /// The share of the columns that a tree sees; by default 0.6, and less on a wide table.
    pub max_features: Option<f64>,
}

impl Fit for NewtonBoosting {
    type Fitted = Ensemble;

    fn presets() -> Vec<(&'static str, Self)> {
        let shallow = Self {
            random_cuts: false,
            max_iter: 1000,
            learning_rate: None,
            depth: 2,
            max_depth: None,
            min_samples_leaf: 5,
            l2_regularization: 1.0,
            subsample: 0.8,
            max_features: None,
        };
        let random = Self { random_cuts: true, depth: 3, l2_regularization: 5.0, ..shallow };
        let deep = Self { depth: 6, min_samples_leaf: 3, ..shallow };
        vec![("Boosting", shallow), ("RandomBoosting", random), ("DeepBoosting", deep)]
    }

    fn describe(&self, kind: Kind) -> String {
        let cuts = if self.random_cuts { " with random cut points" } else { "" };
        let trees = if self.depth > 3 { "deep" } else { "small" };
        format!("a {} on boosted {trees} trees{cuts}", objective::name(kind))
    }

    fn check(&self) -> Result<(), SettingError> {
        within("max_iter", self.max_iter, 1..=100_000)?;
        within("learning_rate", self.learning_rate, 1e-6..=1.0)?;
        within("depth", self.depth, 1..=16)?;
        within("max_depth", self.max_depth, 1..=32)?;
        within("min_samples_leaf", self.min_samples_leaf, 1..=1_000_000)?;
        within("l2_regularization", self.l2_regularization, 1e-3..=1e6)?;
        within("subsample", self.subsample, 0.01..=1.0)?;
        within("max_features", self.max_features, 1e-4..=1.0)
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
        let (objective, candidates) = (objective::of(y), x.candidates());
        let validation = Validation::new(&*objective, y, context);
        let resolution = if self.random_cuts { BINS } else { (x.rows() / 64).clamp(32, BINS) };
        let booster = |(fold, scores): (usize, _)| Booster {
            scores,
            draw: Draw::new(candidates, resolution),
            grower: Grower::default(),
            trees: Vec::new(),
            rng: context.seed.child(fold as u64).rng(),
        };
        let mut boosters: Vec<_> = validation.folds().enumerate().map(booster).collect();

        let plan = self.plan(x.rows(), candidates.len());
        let grain = parallel::fine_grain(STRIDE * x.rows() * (plan.columns + 32));
        let path = (0..self.max_iter).step_by(STRIDE).map(|done| {
            let rounds = STRIDE.min(self.max_iter - done);
            boosters.par_iter_mut().with_min_len(grain).for_each(|one| one.advance(&plan, rounds));
            validation.out_of_fold(boosters.iter().map(|booster| &booster.scores))
        });
        let chosen = validation.choose(path, PATIENCE);

        let (kept, divisor) =
            ((chosen.step + 1) * STRIDE * objective.width(), boosters.len() as f64);
        let trees = boosters.into_iter().flat_map(|booster| booster.trees.into_iter().take(kept));
        let offsets = validation.start.iter().map(|&start| start.into()).collect();
        let model = Ensemble::new(trees.collect(), offsets, divisor, chosen.link);
        Ok(Trained { model, out_of_fold: Some(chosen.out_of_fold) })
    }
}

/// The settings, for a table of some size.
struct Plan {
    rows: usize,
    columns: usize,
    depth: usize,
    rate: f64,
    regularisation: Regularisation,
    subsample: f64,
    random_cuts: bool,
}

impl NewtonBoosting {
    /// More rows can afford larger trees and longer steps.
    fn plan(&self, rows: usize, candidates: usize) -> Plan {
        let decades = (rows as f64 / 1000.0).log10().max(0.0);
        let depth = self.max_depth.unwrap_or(self.depth + (1.5 * decades) as usize);
        Plan {
            rows,
            columns: columns_tried(self.max_features, candidates),
            depth,
            rate: self.learning_rate.unwrap_or(0.1 * (1.0 + decades / 2.0)),
            regularisation: Regularisation {
                min_samples: self.min_samples_leaf,
                l2: self.l2_regularization as f32,
            },
            subsample: self.subsample,
            random_cuts: self.random_cuts,
        }
    }
}

/// One fold's trees, and the scores that they give to all the rows.
struct Booster<'a> {
    scores: Scores<'a>,
    draw: Draw<'a>,
    grower: Grower,
    trees: Vec<Tree>,
    rng: Rng,
}

impl Booster<'_> {
    fn advance(&mut self, plan: &Plan, rounds: usize) {
        for round in 0..rounds {
            self.scores.differentiate();
            let width = self.scores.width();
            for score in 0..width {
                self.subsample(plan, score);
                // Each draw serves as many trees whatever the number of scores.
                if (round * width + score).is_multiple_of(STRIDE) {
                    self.draw.redraw(plan.columns, &self.grower.samples, &mut self.rng);
                }
                self.add_tree(plan, score);
            }
        }
    }

    fn subsample(&mut self, plan: &Plan, score: usize) {
        let (Grower { samples, unseen, .. }, scores) = (&mut self.grower, &self.scores);
        let [gradient, hessian] = [&scores.gradient, &scores.hessian]
            .map(|all| &Line::flat(&all[scores.lines(score)])[..plan.rows]);
        let weights = &Line::flat(&scores.weights)[..plan.rows];
        samples.resize(plan.rows, Sample::default());
        unseen.resize(plan.rows, 0);
        let (limit, mut drawn, mut bytes) = ((256.0 * plan.subsample) as u16, 0, [0; 8]);
        for row in 0..plan.rows {
            if row % 8 == 0 {
                bytes = self.rng.random::<u64>().to_le_bytes();
            }
            samples[drawn] = Sample { pair: [gradient[row], hessian[row]], row: row as u32 };
            unseen[row - drawn] = row as u32;
            drawn += usize::from((u16::from(bytes[row % 8]) < limit) & (weights[row] > 0.0));
        }
        samples.truncate(drawn);
        unseen.truncate(plan.rows - drawn);
    }

    fn add_tree(&mut self, plan: &Plan, score: usize) {
        let (Self { grower, draw, rng, .. }, &Plan { regularisation, rows, depth, .. }) =
            (&mut *self, plan);
        if plan.random_cuts {
            let tried = plan.columns;
            grower.grow(&draw.codes, &mut RandomCuts { regularisation, tried, rng }, depth);
        } else {
            grower.grow(&draw.codes, &mut Exhaustive { regularisation, rows }, depth);
        }
        let step = |[gradient, hessian]: [f64; 2]| {
            -plan.rate * gradient / (hessian + f64::from(regularisation.l2))
        };
        let tree = Tree::new(&grower.branches, |fork| draw.test(fork), step);

        let lines = self.scores.lines(score);
        let values = Line::flat_mut(&mut self.scores.values[lines]);
        for (leaf, samples, unseen) in self.grower.leaves() {
            let step = tree.values[leaf];
            samples.iter().for_each(|sample| values[sample.row as usize] += step);
            unseen.iter().for_each(|&row| values[row as usize] += step);
        }
        self.trees.push(tree);
    }
}
