//! A method's predictions for training rows that it did not see.

use regretless_study::{Attempt, Cohort, Combiner, Pipeline, Recipe, TargetModel, Watch};

use crate::Error;

/// For each of the cohort's targets, in order, a probability for each of its labelled rows.
///
/// A stacker has learned from the base models' out-of-fold predictions. Refitting it on some of those and
/// applying it to the rest still leaks, since each fold's labels trained the models behind the other
/// folds. So the whole pipeline is cross-validated. A choice among base models is kept as it is:
/// another fold's choice would be on another scale, and mislead the threshold.
pub(super) fn predictions(
    models: &[&mut TargetModel],
    cohort: &Cohort,
    recipe: &Recipe,
    watch: Watch,
) -> Result<Vec<Attempt<Vec<f64>>>, Error> {
    if models.iter().any(|model| matches!(model.methods[0], Ok(Combiner::Stacked(_)))) {
        return Pipeline::cross_predict(cohort, recipe, watch);
    }
    let combine = |model: &TargetModel| {
        Ok(model.methods[0].as_ref()?.predict(&model.out_of_fold.probabilities))
    };
    Ok(models.iter().map(|model| combine(model)).collect())
}
