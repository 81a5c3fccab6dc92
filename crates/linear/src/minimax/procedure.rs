//! The whole job: choosing a strength, fitting, and cross-validating both.

use std::sync::atomic::{AtomicUsize, Ordering};

use regretless_data::tuning::{Tuned, tune};

use super::data::Data;
use super::fit::{Fit, Path, PathPoint, Trial};
use super::keep::Selection;
use super::model::Model;
use super::options::Options;
use super::prepared::Prepared;
use super::validation::{by_fold, cross_validate, folds, losses, mean};
use crate::error::Error;

/// Fits as `options` say: at a given strength, or at one found by `keep` or by cross-validation.
///
/// # Errors
/// If the options or the data cannot be used, or the problem has no solution.
pub fn fit(data: Data, options: &Options) -> Result<Fit, Error> {
    fit_with(data, options, &|_, _| {})
}

/// As [`fit`], but calls `progress(done, total)` on the way.
///
/// # Errors
/// As [`fit`].
pub fn fit_with(
    data: Data,
    options: &Options,
    progress: &(dyn Fn(usize, usize) + Sync),
) -> Result<Fit, Error> {
    let (done, count) = (AtomicUsize::new(0), options.folds.min(data.features.shape().0));
    let is_tuned =
        options.epsilon.or(options.lambda).is_none() && (options.keep.is_none() || options.refit);
    let rounds = |is_folded| if is_folded { count + 1 } else { 1 };
    let total = rounds(options.cv) * rounds(is_tuned);
    let tick = &|| progress(done.fetch_add(1, Ordering::Relaxed) + 1, total);

    let mut fit = Procedure { options, tick, is_reported: true }.run(data)?;
    if options.cv
        && let Some(folds) = folds(&data, options)
    {
        let in_fold = Procedure { options, tick, is_reported: false };
        let fit_fold = |training: Data| Ok(in_fold.run(training)?.model);
        fit.cross_validation = match cross_validate(&data, &folds, options.loss, fit_fold) {
            Ok(found) => Some(found),
            // The fit stands even if a part of its rows has none.
            Err(Error::TooFewRows | Error::Separable | Error::EmptySet) => None,
            Err(error) => return Err(error),
        };
    }
    progress(total, total);
    Ok(fit)
}

struct Procedure<'a> {
    options: &'a Options,
    tick: &'a (dyn Fn() + Sync),
    /// Of a fold's fit only the model is wanted, not the path or the exact entries.
    is_reported: bool,
}

impl Procedure<'_> {
    fn run(&self, data: Data) -> Result<Fit, Error> {
        let prepared = Prepared::new(data, self.options)?;
        let (mut fit, points) = match self.options.keep {
            Some(count) => self.select(&data, &prepared, count)?,
            None => self.fit_all(&data, &prepared)?,
        };
        fit.path = self.wants_path().then(|| Path::around(&fit, points));
        (self.tick)();
        Ok(fit)
    }

    fn wants_path(&self) -> bool {
        self.is_reported && self.options.path
    }

    fn fit_all(&self, data: &Data, prepared: &Prepared) -> Result<(Fit, Vec<PathPoint>), Error> {
        let given = self.options.epsilon.or(self.options.lambda);
        let needs_strengths = given.is_none() || self.wants_path();
        let strengths = if needs_strengths { prepared.default_strengths()? } else { Vec::new() };
        let fit = match given {
            Some(strength) => prepared.fit(strength)?,
            None => {
                let models =
                    |fold: &Prepared| solved(fold.path(strengths.clone()), |fit| fit.model);
                let tuned = self.tune(data, models)?;
                Fit { tuning: trials(&strengths, &tuned), ..prepared.fit(strengths[tuned.best])? }
            }
        };
        let drawn = if self.wants_path() { strengths } else { Vec::new() };
        Ok((fit, solved(prepared.path(drawn), |fit| PathPoint::of(&fit))?))
    }

    /// Each fold of the tuning selects for itself, or the kept features would look better than they are.
    fn select(
        &self,
        data: &Data,
        prepared: &Prepared,
        count: usize,
    ) -> Result<(Fit, Vec<PathPoint>), Error> {
        let selection = Selection::new(prepared, count, data.sources, self.is_reported)?;
        let models = |fold: &Prepared| {
            solved(Selection::new(fold, count, data.sources, false)?.refits(), |(fit, _)| fit.model)
        };
        let tuned = match self.options.refit.then(|| self.tune(data, models)) {
            None | Some(Err(Error::TooFewRows | Error::EmptySet)) => None,
            Some(tuned) => Some(tuned?),
        };
        let (best, tried) = tuned.as_ref().map_or((0, 1), |tuned| (tuned.best, tuned.losses.len()));
        let wanted = if self.wants_path() { tried } else { best + 1 };
        let refits = solved(selection.refits().take(wanted), |refit| refit)?;
        let points = refits.iter().map(|(fit, _)| PathPoint::of(fit));
        let points = points.chain(selection.points.iter().cloned()).collect();
        let chosen = refits.into_iter().take(best + 1).rfind(|(_, uses_all)| *uses_all);
        let (fit, _) = chosen.ok_or(Error::EmptySet)?;
        let tuning = tuned.map_or(Vec::new(), |tuned| trials(&selection.strengths(), &tuned));
        Ok((Fit { entries: selection.entries, tuning, ..fit }, points))
    }

    /// Chooses among the `models` that each fold's training rows give.
    fn tune(
        &self,
        data: &Data,
        models: impl Fn(&Prepared) -> Result<Vec<Model>, Error> + Sync,
    ) -> Result<Tuned<f64>, Error> {
        let folds = folds(data, self.options).ok_or(Error::TooFewRows)?;
        let paths = by_fold(data, &folds, |training, held_out| {
            let models = models(&Prepared::new(training, self.options)?)?;
            (self.tick)();
            Ok(Vec::from_iter(models.iter().map(|model| losses(model, &held_out))).into_iter())
        })?;
        tune(paths, usize::MAX, |losses| mean(data, losses))?.ok_or(Error::EmptySet)
    }
}

/// What is `wanted` of each fit along a path, down to the last that has a solution.
fn solved<F, T>(
    path: impl Iterator<Item = Result<F, Error>>,
    wanted: impl Fn(F) -> T,
) -> Result<Vec<T>, Error> {
    path.take_while(|fit| !matches!(fit, Err(Error::EmptySet)))
        .map(|fit| fit.map(&wanted))
        .collect()
}

fn trials(strengths: &[f64], tuned: &Tuned<f64>) -> Vec<Trial> {
    strengths.iter().zip(&tuned.losses).map(|(&strength, &loss)| Trial { strength, loss }).collect()
}
