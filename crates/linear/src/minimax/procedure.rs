//! The whole job: choosing a strength, fitting, and cross-validating both.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

use super::folds::{Folds, losses};
use super::keep::keep;
use super::{Data, Fit, Options, Prepared, Trial};
use crate::Error;

/// Fits as `options` say: at a given strength, or at one found by `keep` or by cross-validation.
///
/// # Errors
/// If the options or the data cannot be used, or the problem has no solution.
pub fn fit(data: Data, options: &Options) -> Result<Fit, Error> {
    fit_with(data, options, &AtomicBool::new(false), &|_, _| {})
}

/// As [`fit`], but stops soon after `cancel` is set, and calls `progress(done, total)` on the way.
///
/// # Errors
/// As [`fit`], or if it is cancelled.
pub fn fit_with(
    data: Data,
    options: &Options,
    cancel: &AtomicBool,
    progress: &(dyn Fn(usize, usize) + Sync),
) -> Result<Fit, Error> {
    let (done, folds) = (AtomicUsize::new(0), options.folds.min(data.features.shape().0));
    let is_tuned = options.epsilon.or(options.lambda).is_none() && options.keep.is_none();
    let rounds = |is_folded| if is_folded { folds + 1 } else { 1 };
    let total = rounds(options.cv) * rounds(is_tuned);
    let tick = || progress(done.fetch_add(1, Ordering::Relaxed) + 1, total);
    let procedure = Procedure { options, cancel, tick: &tick };

    let mut fit = procedure.run(data)?;
    if options.cv
        && let Some(folds) = Folds::new(&data, options)
    {
        fit.cross_validation =
            match folds.validate(&data, |training| Ok(procedure.run(training)?.model)) {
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
    cancel: &'a AtomicBool,
    tick: &'a (dyn Fn() + Sync),
}

impl Procedure<'_> {
    fn run(&self, data: Data) -> Result<Fit, Error> {
        let options = self.options;
        let prepared = Prepared::new(data, options, self.cancel)?;
        let fit = if let Some(count) = options.keep {
            keep(&prepared, count, data.sources)?
        } else if let Some(strength) = options.epsilon.or(options.lambda) {
            prepared.fit(strength)?
        } else {
            let tuning = self.try_strengths(&data, prepared.default_strengths()?)?;
            // The first of equals is the strongest, and so the most cautious.
            let best =
                tuning.iter().min_by(|a, b| a.loss.total_cmp(&b.loss)).ok_or(Error::EmptySet)?;
            let fit = prepared.fit(best.strength)?;
            Fit { tuning, ..fit }
        };
        (self.tick)();
        Ok(fit)
    }

    /// The held-out loss of each strength, down to the last at which every fold has a solution.
    fn try_strengths(&self, data: &Data, strengths: Vec<f64>) -> Result<Vec<Trial>, Error> {
        let folds = Folds::new(data, self.options).ok_or(Error::TooFewRows)?;
        let by_fold = folds.map(data, |training, held_out| {
            let prepared = Prepared::new(training, self.options, self.cancel)?;
            let fits = prepared
                .path(strengths.iter().copied())
                .take_while(|fit| !matches!(fit, Err(Error::EmptySet)));
            let path: Result<Vec<_>, _> = fits.map(|fit| losses(&fit?.model, &held_out)).collect();
            (self.tick)();
            path
        })?;
        let solved = by_fold.iter().map(Vec::len).min().unwrap_or(0);
        let trial = |step: usize| Trial {
            strength: strengths[step],
            loss: folds.mean(data, by_fold.iter().map(|path| &path[step])).0,
        };
        Ok((0..solved).map(trial).collect())
    }
}
