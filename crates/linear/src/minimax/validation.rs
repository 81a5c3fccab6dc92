//! The losses of held-out rows.

use std::collections::BTreeMap;

use rayon::prelude::*;
use regretless_data::folds::{Folds, renumbered};
use regretless_data::{Classes, Outcome};
use regretless_kernels::Seed;

use super::data::{Data, Target};
use super::fit::CrossValidation;
use super::model::Model;
use super::options::Options;
use crate::error::Error;
use crate::loss::Loss;

/// A held-out class may have had no training rows, and so no chance; its log loss stops here.
const LEAST_CHANCE: f64 = 1e-15;

/// `None` if some fold would leave a training target that does not vary.
pub(super) fn folds(data: &Data, options: &Options) -> Option<Folds> {
    let outcome = match data.target {
        Target::Values(values) => Outcome::Numeric(values.to_vec()),
        Target::Classes(labels) => {
            let codes = renumbered(labels.iter().map(|&label| label as u32));
            let count = *codes.iter().max()? as usize + 1;
            Outcome::Classes(Classes { codes, count, ordered: false })
        }
    };
    let folds = Folds::stratified(&outcome, data.clusters, options.folds, Seed::new(options.seed));
    folds.always_vary(&outcome.numbers()).then_some(folds)
}

/// Each fold's held-out rows, with `run(training, held_out)`.
pub(super) fn by_fold<T: Send>(
    data: &Data,
    folds: &Folds,
    run: impl Fn(Data, Data) -> Result<T, Error> + Sync,
) -> Result<Vec<(Vec<usize>, T)>, Error> {
    let one = |fold| {
        let (others, rows) = (folds.training(fold), folds.held_out(fold));
        let found = data.with_rows(&others, &others, |training| {
            data.with_rows(&others, &rows, |held_out| run(training, held_out))
        });
        Ok((rows, found?))
    };
    // Collected in two steps, so that the first error in fold order is the one returned.
    let results: Vec<_> = (0..folds.count()).into_par_iter().map(one).collect();
    results.into_iter().collect()
}

/// Scores the models that `fit` makes from each fold's training rows.
pub(super) fn cross_validate(
    data: &Data,
    folds: &Folds,
    loss: Loss,
    fit: impl Fn(Data) -> Result<Model, Error> + Sync,
) -> Result<CrossValidation, Error> {
    let scored = by_fold(data, folds, |training, held_out| {
        let model = fit(training)?;
        Ok([losses(&model, &held_out)?, mistakes(&model, &held_out)?])
    })?;
    let [losses, mistakes] = [0, 1].map(|kind| {
        let mut pooled = vec![0.0; folds.of_row().len()];
        for (rows, found) in &scored {
            rows.iter().zip(&found[kind]).for_each(|(&row, &value)| pooled[row] = value);
        }
        pooled
    });
    let mut gains = baseline_losses(data, loss);
    gains.iter_mut().zip(&losses).for_each(|(gain, loss)| *gain -= loss);
    Ok(CrossValidation {
        folds: folds.count(),
        loss: mean(data, &losses),
        standard_error: standard_error(data, &losses),
        gain: mean(data, &gains),
        gain_standard_error: standard_error(data, &gains),
        error_rate: (loss != Loss::Squared).then(|| mean(data, &mistakes)),
    })
}

/// The weighted mean of a value for each row.
pub(super) fn mean(data: &Data, values: &[f64]) -> f64 {
    let rows = || 0..values.len();
    rows().map(|row| data.weight(row) * values[row]).sum::<f64>()
        / rows().map(|row| data.weight(row)).sum::<f64>()
}

/// The standard error of that mean, with each cluster as one draw.
fn standard_error(data: &Data, values: &[f64]) -> f64 {
    let (mean, mut total, mut deviations) = (mean(data, values), 0.0, BTreeMap::new());
    for (row, value) in values.iter().enumerate() {
        let cluster = data.clusters.map_or(row, |clusters| clusters[row] as usize);
        *deviations.entry(cluster).or_insert(0.0) += data.weight(row) * (value - mean);
        total += data.weight(row);
    }
    let count = deviations.len() as f64;
    deviations.into_values().fold(0.0, f64::hypot) / total * (count / (count - 1.0)).sqrt()
}

/// Each row's [loss](losses) under the best prediction that is the same for all of them: the mean,
/// the classes' shares, or the commonest class.
pub fn baseline_losses(data: &Data, loss: Loss) -> Vec<f64> {
    let labels = match data.target {
        Target::Classes(labels) => labels,
        Target::Values(values) => {
            let mean = mean(data, values);
            return values.iter().map(|value| (value - mean).powi(2)).collect();
        }
    };
    let mut masses = BTreeMap::new();
    for (row, label) in labels.iter().enumerate() {
        *masses.entry(label).or_insert(0.0) += data.weight(row);
    }
    let total: f64 = masses.values().sum();
    let commonest = labels.iter().max_by(|a, b| masses[a].total_cmp(&masses[b]));
    let of_row = |label| match loss {
        Loss::Log => (total / masses[&label]).ln(),
        _ => f64::from(Some(label) != commonest),
    };
    labels.iter().map(of_row).collect()
}

/// What tuning minimises, for each row: the squared error, the log loss, or else whether the top
/// score names the wrong class.
///
/// # Errors
/// If the data do not suit the model.
pub fn losses(model: &Model, data: &Data) -> Result<Vec<f64>, Error> {
    data.check()?;
    match data.target {
        Target::Values(values) => {
            let predictions = model.predict_values(data.features)?;
            Ok(predictions
                .iter()
                .zip(values)
                .map(|(guess, value)| (guess - value).powi(2))
                .collect())
        }
        Target::Classes(labels) if model.loss() == Loss::Log => {
            let (chances, classes) = (model.probabilities(data.features)?, model.classes());
            let chance =
                |(row, label)| classes.binary_search(label).map_or(0.0, |col| chances[(row, col)]);
            Ok(labels.iter().enumerate().map(|row| -chance(row).max(LEAST_CHANCE).ln()).collect())
        }
        Target::Classes(_) => mistakes(model, data),
    }
}

fn mistakes(model: &Model, data: &Data) -> Result<Vec<f64>, Error> {
    let Target::Classes(labels) = data.target else { return Ok(Vec::new()) };
    let guesses = model.predict_classes(data.features)?;
    Ok(guesses.iter().zip(labels).map(|(guess, label)| f64::from(guess != label)).collect())
}
