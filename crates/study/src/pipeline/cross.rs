//! Cross-validating a whole pipeline once, without a run around it.

use regretless_kernels::Seed;

use super::{Attempt, Fitter, Pipeline};
use crate::watch::{Clock, Counter};
use crate::{Cohort, Error, Recipe, Watch, parallel};

impl Pipeline {
    /// For each target, the first method's probability for each labelled row, from a pipeline that was
    /// fitted without the row's fold. There are as many folds as the recipe has inner folds.
    pub fn cross_predict(
        cohort: &Cohort,
        recipe: &Recipe,
        watch: Watch,
    ) -> Result<Vec<Attempt<Vec<f64>>>, Error> {
        let (targets, count) = (&cohort.targets, recipe.inner_folds);
        let counter = Counter::start(watch, count * recipe.pipeline_fits(targets.len()));
        let fitter =
            Fitter { cohort, recipe, repeat: 0, counter: &counter, clock: &Clock::new(recipe) };
        let rows: Vec<usize> = (0..cohort.rows()).collect();
        let seed = Seed::new(recipe.seed).named("cross-prediction");
        let folds = crate::folds::stratified(cohort, targets, &rows, None, count, seed);

        let predict_fold = |fold: usize| {
            let (held, kept): (Vec<usize>, Vec<usize>) =
                rows.iter().partition(|&&row| folds[row] == fold);
            let mut predicted = Vec::new();
            for part in fitter.fit(&kept)?.parts {
                for (model, members) in part.targets.iter().zip(fitter.members(&part, &held)) {
                    predicted.push((model.target, members.combine(&model.methods[0])));
                }
            }
            Ok((held, predicted))
        };
        let by_fold: Vec<_> =
            parallel::map(0..count, predict_fold).collect::<Result<_, Error>>()?;

        let mut columns = vec![Ok(vec![0.0; rows.len()]); targets.len()];
        for (held, predicted) in by_fold {
            for (target, attempt) in predicted {
                match (&mut columns[target], attempt) {
                    (Ok(column), Ok(values)) => {
                        held.iter().zip(values).for_each(|(&row, p)| column[row] = p)
                    }
                    (column, Err(reason)) => *column = Err(reason),
                    (Err(_), Ok(_)) => {}
                }
            }
        }
        let labelled = |column: Vec<f64>, labels: &[Option<u32>]| {
            column.into_iter().zip(labels).filter_map(|(p, label)| label.map(|_| p)).collect()
        };
        let columns = columns.into_iter().zip(targets);
        Ok(columns.map(|(column, target)| Ok(labelled(column?, &target.places))).collect())
    }
}
