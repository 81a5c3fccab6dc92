//! Folds, and the losses of held-out rows.

use std::collections::BTreeMap;

use rand::seq::SliceRandom;
use rayon::prelude::*;
use regretless_kernels::Seed;

use super::encoding::commonest_first;
use super::{CrossValidation, Data, Model, Options, Target};
use crate::{Error, Loss};

/// A held-out class may have had no training rows, and so no chance; its log loss stops here.
const LEAST_CHANCE: f64 = 1e-15;

/// The rows of each fold, and of each cluster.
pub(super) struct Folds {
    held_out: Vec<Vec<usize>>,
    clusters: Vec<Vec<usize>>,
}

impl Folds {
    /// Deals shuffled clusters to the folds in turn, class by class. `None` if some fold would
    /// leave a training target that does not vary.
    pub fn new(data: &Data, options: &Options) -> Option<Self> {
        let height = data.features.shape().0;
        let mut members: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
        for row in 0..height {
            members
                .entry(data.clusters.map_or(row, |all| all[row] as usize))
                .or_default()
                .push(row);
        }
        let mut clusters: Vec<Vec<usize>> = members.into_values().collect();
        clusters.shuffle(&mut Seed::new(options.seed).rng());
        if let Target::Classes(labels) = data.target {
            let ranks: BTreeMap<usize, usize> =
                commonest_first(labels).into_iter().zip(0..).collect();
            clusters.sort_by_cached_key(|rows| rows.iter().map(|&row| ranks[&labels[row]]).max());
        }
        let mut held_out = vec![Vec::new(); options.folds.min(clusters.len())];
        for (fold, rows) in (0..held_out.len()).cycle().zip(&clusters) {
            held_out[fold].extend(rows);
        }
        let folds = Self { held_out, clusters };
        let differ = |pair: &[usize]| match data.target {
            Target::Classes(labels) => labels[pair[0]] != labels[pair[1]],
            Target::Values(values) => values[pair[0]] != values[pair[1]],
        };
        (0..folds.len()).all(|fold| folds.training(fold).windows(2).any(differ)).then_some(folds)
    }

    pub fn len(&self) -> usize {
        self.held_out.len()
    }

    fn training(&self, fold: usize) -> Vec<usize> {
        let others = self.held_out.iter().enumerate().filter(|other| other.0 != fold);
        let mut rows: Vec<usize> = others.flat_map(|other| other.1).copied().collect();
        rows.sort_unstable();
        rows
    }

    /// `run(training, held_out)` for each fold.
    pub fn map<T: Send>(
        &self,
        data: &Data,
        run: impl Fn(Data, Data) -> Result<T, Error> + Sync,
    ) -> Result<Vec<T>, Error> {
        let one = |(fold, rows): (usize, &Vec<usize>)| {
            let others = &self.training(fold);
            data.with_rows(others, others, |training| {
                data.with_rows(others, rows, |held_out| run(training, held_out))
            })
        };
        // Collected in two steps, so that the first error in fold order is the one returned.
        let results: Vec<_> = self.held_out.par_iter().enumerate().map(one).collect();
        results.into_iter().collect()
    }

    /// The weighted mean of a value per held-out row, given fold by fold, and its standard error.
    pub fn mean<'a>(&self, data: &Data, values: impl Iterator<Item = &'a Vec<f64>>) -> (f64, f64) {
        let mut by_row = vec![0.0; data.features.shape().0];
        self.held_out
            .iter()
            .flatten()
            .zip(values.flatten())
            .for_each(|(&row, &value)| by_row[row] = value);
        let sum = |rows: &[usize], term: &dyn Fn(f64) -> f64| -> f64 {
            rows.iter()
                .map(|&row| data.weights.map_or(1.0, |all| all[row]) * term(by_row[row]))
                .sum()
        };
        let total: f64 = self.clusters.iter().map(|rows| sum(rows, &|_| 1.0)).sum();
        let mean = self.clusters.iter().map(|rows| sum(rows, &|value| value)).sum::<f64>() / total;
        let deviations = self.clusters.iter().map(|rows| sum(rows, &|value| value - mean) / total);
        let count = self.clusters.len() as f64;
        (mean, deviations.fold(0.0, f64::hypot) * (count / (count - 1.0)).sqrt())
    }

    /// Scores the models that `fit` makes from each fold's training rows.
    pub fn validate(
        &self,
        data: &Data,
        fit: impl Fn(Data) -> Result<Model, Error> + Sync,
    ) -> Result<CrossValidation, Error> {
        let scored = self.map(data, |training, held_out| {
            let model = fit(training)?;
            Ok((losses(&model, &held_out)?, mistakes(&model, &held_out)?))
        })?;
        let (loss, standard_error) = self.mean(data, scored.iter().map(|fold| &fold.0));
        let is_classifier = matches!(data.target, Target::Classes(_));
        let error_rate =
            is_classifier.then(|| self.mean(data, scored.iter().map(|fold| &fold.1)).0);
        Ok(CrossValidation { folds: self.len(), loss, standard_error, error_rate })
    }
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
