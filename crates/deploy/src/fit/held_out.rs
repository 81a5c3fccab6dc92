//! A method's predictions for training rows that it did not see.

use regretless_study::{Attempt, Cohort, Combiner, Pipeline, Recipe, Rule, TargetModel, Watch};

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
) -> Vec<Attempt<Vec<f64>>> {
    let is_stacked = |model: &&mut TargetModel| {
        matches!(model.methods[0], Ok(Combiner { rule: Rule::Stacked(_), .. }))
    };
    let all = match models.iter().any(is_stacked) {
        true => Pipeline::cross_predict(cohort, recipe, watch),
        false => models.iter().map(|model| model.held_out(model.methods[0].as_ref()?)).collect(),
    };
    all.into_iter().map(|prediction| Ok(prediction?.0.into_vec())).collect()
}
