//! The one set of inner folds with which a learner tunes itself and predicts its own training rows.

use std::convert::Infallible;

use regretless_data::Outcome;
use regretless_data::folds::Folds;
use regretless_data::tuning::best_of;
use regretless_kernels::panels::Line;

use crate::fit::FitContext;
use crate::link::Link;
use crate::objective::{Objective, Scores};

/// The number of folds, where the caller gives none.
const FOLDS: usize = 5;

pub(crate) struct Validation<'a> {
    objective: &'a dyn Objective,
    folds: Folds,
    weights: Vec<Line>,
    /// The scores from which every fit starts.
    pub start: Vec<f32>,
}

/// The step of a path with the least held-out loss.
pub(crate) struct Chosen {
    pub step: usize,
    pub link: Link,
    /// Each row's prediction by the fold that held it out.
    pub out_of_fold: Vec<f64>,
}

impl<'a> Validation<'a> {
    pub fn new(objective: &'a dyn Objective, outcome: &Outcome, context: &FitContext) -> Self {
        let own = || Folds::stratified(outcome, context.groups, FOLDS, context.seed.named("folds"));
        let weights = Line::pack(context.row_weights(outcome).into_iter(), 0.0);
        let folds = context.folds.cloned().unwrap_or_else(own);
        Self { objective, folds, start: objective.start(&weights), weights }
    }

    /// The starting scores of a fit to all the rows.
    pub fn whole(&self) -> Scores<'a> {
        Scores::new(self.objective, self.weights.clone(), &self.start)
    }

    /// The starting scores of each fold's fit.
    pub fn folds(&self) -> impl Iterator<Item = Scores<'a>> {
        (0..self.folds.count()).map(|fold| {
            let mut scores = self.whole();
            let rows = Line::flat_mut(&mut scores.weights).iter_mut().zip(self.folds.of_row());
            rows.filter(|(_, own)| **own == fold).for_each(|(weight, _)| *weight = 0.0);
            scores
        })
    }

    /// Each row's scores, from the fold that held it out.
    pub fn out_of_fold<'s>(&self, fits: impl Iterator<Item = &'s Scores<'s>>) -> Vec<Line> {
        let fits: Vec<&[f32]> = fits.map(|fit| Line::flat(&fit.values)).collect();
        let mut pooled = vec![Line::default(); self.objective.width() * self.weights.len()];
        let padded = Line::flat(&self.weights).len();
        for (run, slots) in Line::flat_mut(&mut pooled).chunks_mut(padded).enumerate() {
            for (row, (slot, &fold)) in slots.iter_mut().zip(self.folds.of_row()).enumerate() {
                *slot = fits[fold][run * padded + row];
            }
        }
        pooled
    }

    /// Follows a path of [out-of-fold](Self::out_of_fold) scores, which has at least one step, until
    /// `patience` steps in a row are worse than the best.
    pub fn choose(&self, path: impl Iterator<Item = Vec<Line>>, patience: usize) -> Chosen {
        let loss = |scores: &[Line]| self.objective.loss(scores, &self.weights);
        let Ok(tuned) = best_of(path.map(Ok::<_, Infallible>), patience, loss);
        let tuned = tuned.expect("a path has a step");
        let (link, scores) =
            (self.objective.link(&tuned.out_of_fold), Line::flat(&tuned.out_of_fold));
        let (rows, padded) = (self.folds.of_row().len(), Line::flat(&self.weights).len());
        let out_of_fold = link.predict(rows, |row, run| scores[run * padded + row].into());
        Chosen { step: tuned.best, link, out_of_fold }
    }
}
