//! Cross-validating a whole pipeline once, without a run around it.

use regretless_data::folds::Folds;
use regretless_data::{Prediction, Target};
use regretless_kernels::Seed;

use super::bases::{Fitter, pooled};
use super::model::Pipeline;
use crate::aggregators::Attempt;
use crate::cohort::Cohort;
use crate::parallel;
use crate::recipe::Recipe;
use crate::watch::{Clock, Counter, Watch};

impl Pipeline {
    /// For each target, the first method's prediction for each labelled row, from a pipeline that was
    /// fitted without the row's fold. There are as many folds as the recipe has inner folds.
    pub fn cross_predict(
        cohort: &Cohort,
        recipe: &Recipe,
        watch: Watch,
    ) -> Vec<Attempt<Prediction>> {
        let (targets, count) = (&cohort.targets, recipe.inner_folds);
        let counter = Counter::start(watch, count * recipe.pipeline_fits(targets.len()));
        let fitter =
            Fitter { cohort, recipe, repeat: 0, counter: &counter, clock: &Clock::new(recipe) };
        let (rows, seed) =
            (Vec::from_iter(0..cohort.rows()), Seed::new(recipe.seed).named("cross-prediction"));
        let folds = Folds::for_targets(targets, &rows, Some(&cohort.blocks), None, count, seed);

        let predict_fold = |fold: usize| {
            let (held_out, mut by_target) = (folds.held_out(fold), Vec::new());
            for part in fitter.fit(&folds.training(fold)).parts {
                for (model, members) in part.targets.iter().zip(fitter.members(&part, &held_out)) {
                    let predict = || model.methods[0].as_ref()?.predict(&members);
                    by_target.push((model.target, predict()));
                }
            }
            by_target.sort_by_key(|predicted| predicted.0);
            (by_target, held_out)
        };
        let by_fold = Vec::from_iter(parallel::map(0..folds.count(), predict_fold));
        let of_target = |(at, target): (usize, &Target)| {
            let pieces =
                by_fold.iter().map(|(by_target, held_out)| (&by_target[at].1, &held_out[..]));
            Ok(pooled(pieces, rows.len(), target.outcome.outputs())?
                .select(&Vec::from_iter(target.rows())))
        };
        targets.iter().enumerate().map(of_target).collect()
    }
}
