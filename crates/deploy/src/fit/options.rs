//! What to fit: a method by name, or a run's pick.

use std::path::Path;
use std::sync::Arc;

use regretless_metrics::Goal;
use regretless_study::{AGGREGATORS, Input, OutsideLearner, Recipe, RunRecord, Settings};
use regretless_table::figures::counted;
use regretless_table::{Names, Table};
use serde::{Deserialize, Serialize};

use crate::Error;

/// What [`fit`](crate::fit) adds to a study's [`Settings`]. The fields are named as the flags.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct FitOptions {
    /// `NAME` or `NAME:key=value`. An aggregator combines the base models in the settings, or all nine.
    pub method: String,
    /// Whether to calibrate the probabilities on out-of-fold predictions.
    pub calibrate: bool,
    /// Choose a threshold that finds at least this share of the positives.
    pub sensitivity: Option<f64>,
    /// Choose a threshold that clears at least this share of the negatives.
    pub specificity: Option<f64>,
}

impl FitOptions {
    /// What the threshold aims at: what was asked for, or else what the metric measures.
    pub(super) fn goal(&self, settings: &Settings) -> Result<Option<Goal>, Error> {
        let (flag, share, goal) = match (self.sensitivity, self.specificity) {
            (None, None) => return Ok(settings.metric.goal()),
            (Some(share), None) => ("--sensitivity", share, Goal::Sensitivity(share)),
            (None, Some(share)) => ("--specificity", share, Goal::Specificity(share)),
            (Some(_), Some(_)) => {
                let problem =
                    "one threshold cannot also aim at a --specificity. Give one of the two";
                return Err(Error::at("--sensitivity", problem));
            }
        };
        if share > 0.0 && share < 1.0 {
            return Ok(Some(goal));
        }
        Err(Error::at(
            flag,
            format!("{share} is out of range. Give a share between 0 and 1, such as 0.9"),
        ))
    }

    /// The recipe of this one method, whether or not the settings list it.
    pub(super) fn recipe(
        &self,
        settings: &Settings,
        outside: &[Arc<dyn OutsideLearner>],
    ) -> Result<Recipe, Error> {
        let listed = Recipe::new(settings, outside)?;
        if Names::new(listed.methods()).find(&self.method).is_some() {
            return listed.only(&self.method);
        }
        let aggregators = AGGREGATORS.map(|aggregator| aggregator.name);
        if Names::new(aggregators).find(&self.method).is_some() {
            let methods = [&settings.methods[..], std::slice::from_ref(&self.method)].concat();
            return Recipe::new(&Settings { methods, ..settings.clone() }, outside)?
                .only(&self.method);
        }
        let starts_method = |piece: &str| piece.contains(':') || !piece.contains('=');
        if self.method.trim().is_empty() || self.method.split(',').skip(1).any(starts_method) {
            let problem = "name one method. An aggregator's base models go in --methods";
            return Err(Error::at("--method", problem));
        }
        let methods = self.method.split(',').map(Into::into).collect();
        let alone = Recipe::new(&Settings { methods, ..settings.clone() }, &[]);
        alone
            .and_then(|alone| alone.only(alone.methods()[0]))
            .map_err(|error| error.moved_to("--method"))
    }
}

/// A finished run of `evaluate`, whose pick is to be fitted.
#[derive(Clone, Debug)]
pub struct Run {
    /// The method that it picked.
    pub pick: String,
    settings: Settings,
    categorical: Vec<String>,
    input: Input,
}

impl Run {
    /// Reads the run in `folder`.
    pub fn read(folder: &Path) -> Result<Self, Error> {
        let RunRecord { pick, settings, categorical, input, .. } = RunRecord::read(folder)?;
        let problem = match (pick, settings) {
            (Some(pick), Some(settings)) => return Ok(Self { pick, settings, categorical, input }),
            (_, None) => "its predictions came from another tool, so fit its pick with that tool",
            (None, _) => "the run has no pick yet. Resume it, or merge its shards",
        };
        Err(Error::at(folder.display(), problem))
    }

    /// Reads as categories the columns that the run did, and gives the settings to fit `cohort` with.
    pub fn settings_for(&self, cohort: &mut Table) -> Result<Settings, Error> {
        cohort.mark_categorical(&self.categorical)?;
        // Folds play no part in the final fit, but their column must not become a feature.
        let fold_column =
            self.settings.fold_column.clone().filter(|name| cohort.find(name).is_some());
        Ok(Settings { fold_column, ..self.settings.clone() })
    }

    /// A warning if a model was `fitted` to other data than the run measured.
    pub fn difference(&self, fitted: &Input) -> Option<String> {
        let size = |input: &Input| {
            format!("{}, {}", counted(input.rows, "row"), counted(input.features, "feature"))
        };
        (fitted.hash != self.input.hash).then(|| {
            format!(
                "This cohort ({}) differs from the one that the run measured ({}: {}), so the run's scores \
                 may not hold for this model.",
                size(fitted),
                self.input.name,
                size(&self.input)
            )
        })
    }
}
