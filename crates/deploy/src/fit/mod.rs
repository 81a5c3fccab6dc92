//! Fitting one method to a whole cohort, past the same guards as an evaluation.

mod held_out;
mod options;

use std::sync::Arc;

use regretless_metrics::Goal;
use regretless_study::{
    Attempt, ClassWeight, Coding, Cohort, Input, OutsideLearner, Pipeline, Settings, TargetModel,
    Watch,
};
use regretless_table::{Table, quoted};
use serde::Serialize;

pub use self::options::{FitOptions, Run};
use crate::performance::{DEFAULT_ALPHA, Sample};
use crate::predict::call_column;
use crate::training::Training;
use crate::{Classifier, Error, Measure, Performance, Recalibration, Target, Threshold};

const HOLDS_ROWS: &str = "This model contains the training patients' rows, as nearest neighbours and \
    support vectors do. Store and share its file as you would the cohort itself.";
const WEIGHTED: &str = "With balanced class weights the probabilities overstate the rarer class. Add \
    --calibrate to read them as risks.";

/// A new classifier, and what its maker should know.
#[derive(Debug)]
pub struct Fitted {
    /// The model.
    pub classifier: Classifier,
    /// What it was fitted to.
    pub summary: FitSummary,
}

/// What [`fit`] did.
#[derive(Clone, Debug, Serialize)]
pub struct FitSummary {
    /// The method's name.
    pub method: String,
    /// The cohort's name, size and hash.
    pub input: Input,
    /// Whether the probabilities were calibrated.
    pub calibrated: bool,
    /// Whether the model keeps training rows.
    pub holds_rows: bool,
    /// Each target's size and, after calibration or the choice of a threshold, its out-of-fold measures.
    pub targets: Vec<Performance>,
    /// What may limit the model's use.
    pub warnings: Vec<String>,
    /// What was left out.
    pub notes: Vec<String>,
}

/// Fits a method to every target on all the rows, exactly as an evaluation fits it to a fold's training rows.
pub fn fit(
    table: &Table,
    settings: &Settings,
    options: &FitOptions,
    outside: &[Arc<dyn OutsideLearner>],
    watch: Watch,
) -> Result<Fitted, Error> {
    let (goal, mut recipe) = (options.goal(settings)?, options.recipe(settings, outside)?);
    let holds_out = options.calibrate || goal.is_some();
    if holds_out {
        recipe = recipe.with_out_of_fold();
    }
    let cohort = Cohort::new(table, settings)?;
    recipe.check_kinds(&cohort)?;
    check_names(table, cohort.codings(), goal)?;
    let mut parts = Pipeline::fit(&cohort, &recipe, watch).parts;

    let method = recipe.methods()[0].to_owned();
    let finisher =
        Finisher { table, settings, method: &method, calibrate: options.calibrate, goal };
    let mut models: Vec<_> = parts.iter_mut().flat_map(|part| &mut part.targets).collect();
    models.sort_by_key(|model| model.target);
    let held_out = holds_out.then(|| held_out::predictions(&models, &cohort, &recipe, watch));
    let mut held_out = held_out.into_iter().flatten();
    let finished = models.into_iter().zip(cohort.codings());
    let finished =
        finished.map(|(model, outcome)| finisher.finish(model, outcome, held_out.next()));
    let (targets, performances) = finished.collect::<Result<_, _>>()?;

    let encoders: Vec<_> = parts.iter().map(|part| &part.encoder).collect();
    let training = Training::new(table, &encoders, settings.group.clone(), settings)?;
    let classifier = Classifier { method, training, targets, parts };
    let summary = summarise(&classifier, &cohort, settings, performances);
    Ok(Fitted { classifier, summary })
}

fn check_names(table: &Table, targets: &[Coding], goal: Option<Goal>) -> Result<(), Error> {
    let is_taken = |name: &String| targets.iter().any(|other| other.name == *name);
    match targets.iter().map(|target| call_column(&target.name)).find(is_taken) {
        Some(name) if goal.is_some() => Err(Error::at(
            format!("{}, target {}", table.source(), quoted(&name)),
            "another target's calls will be written under this name. Rename it",
        )),
        _ => Ok(()),
    }
}

/// Turns a fitted target into one that can be deployed.
struct Finisher<'a> {
    table: &'a Table,
    settings: &'a Settings,
    method: &'a str,
    calibrate: bool,
    goal: Option<Goal>,
}

impl Finisher<'_> {
    fn finish(
        &self,
        model: &mut TargetModel,
        outcome: &Coding,
        held_out: Option<Attempt<Vec<f64>>>,
    ) -> Result<(Target, Performance), Error> {
        let failed = |reason: String| {
            let problem = format!(
                "{} failed: {reason}. Change its settings, or fit another method",
                self.method
            );
            Error::at(format!("{}, target {}", self.table.source(), quoted(&outcome.name)), problem)
        };
        if let Some(reason) = model
            .bases
            .iter()
            .find_map(|base| base.as_ref().err())
            .or(model.methods[0].as_ref().err())
        {
            return Err(failed(reason.clone()));
        }
        let mut target = Target {
            name: outcome.name.clone(),
            column: outcome.column.clone(),
            positive: outcome.values.clone(),
            labels: [&outcome.negative[..], &outcome.values].concat(),
            calibration: None,
            threshold: None,
        };
        // In their first order, the labels would tell of the first patients.
        target.labels.sort_unstable();
        let sample = Sample::new(
            self.table,
            &target.read_labels(self.table)?,
            self.settings.group.as_deref(),
            DEFAULT_ALPHA,
        )?;
        let mut performance = Performance::new(&target.name, &sample);
        if let Some(own) = held_out.transpose().map_err(failed)? {
            target.calibration = self.calibrate.then(|| {
                Recalibration::fit_all(
                    &regretless_data::Outcome::Binary(sample.labels.clone()),
                    &regretless_data::Prediction::new(own.clone(), 1),
                )[0]
            });
            let probabilities = target.calibrated(own);
            let threshold = |goal: Goal| {
                Some(Threshold { value: goal.threshold(&sample.labels, &probabilities)?, goal })
            };
            target.threshold = self.goal.and_then(threshold);
            performance.add_scores(&sample, &probabilities, &[Measure::Auroc]);
            performance.add_threshold(&sample, &probabilities, target.threshold);
        }
        model.trim();
        Ok((target, performance))
    }
}

fn summarise(
    classifier: &Classifier,
    cohort: &Cohort,
    settings: &Settings,
    targets: Vec<Performance>,
) -> FitSummary {
    let notes = |warns: bool| {
        cohort
            .notes()
            .iter()
            .filter(move |note| note.is_warning() == warns)
            .map(|note| note.message().text())
    };
    let calibrated = classifier.targets.iter().all(|target| target.calibration.is_some());
    let holds_rows = classifier.holds_rows();
    let mut warnings: Vec<String> = notes(true).collect();
    warnings.extend(targets.iter().flat_map(Performance::warnings));
    warnings.extend(
        (settings.class_weight == ClassWeight::Balanced && !calibrated).then(|| WEIGHTED.into()),
    );
    warnings.extend(holds_rows.then(|| HOLDS_ROWS.into()));
    let method = classifier.method.clone();
    FitSummary {
        method,
        input: cohort.input(),
        calibrated,
        holds_rows,
        targets,
        warnings,
        notes: notes(false).collect(),
    }
}
