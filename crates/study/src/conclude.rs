//! From the work units' predictions to the evaluation.

use std::collections::{BTreeMap, BTreeSet};

use regretless_metrics::{Block, Curves, Predictions};
use regretless_select::{Method, Options, Selection, TaskSummary};
use regretless_table::{abridged, quoted};

use crate::chance::{luck, pooled_auroc};
use crate::note::NAMES_SHOWN;
use crate::unit::TaskResult;
use crate::{
    Error, Evaluation, Failure, MethodCurves, Note, Outline, RELEASE, Results, TaskReport,
    UnitResult, parallel,
};

impl Outline {
    /// Scores the predictions of all the work units, given in any order, and picks a method.
    pub fn conclude(
        &self,
        mut units: Vec<UnitResult>,
        options: &Options,
    ) -> Result<Results, Error> {
        units.sort_by_key(UnitResult::unit);
        if !units.iter().map(UnitResult::unit).eq(0..self.units())
            || units.iter().any(|unit| unit.release != units[0].release)
        {
            let problem = format!(
                "there must be one result for each of its {} work units, all from one release",
                self.units()
            );
            return Err(Error::at(&self.input.name, problem));
        }
        let (seconds, version) = (total_seconds(&units), version(&units));
        let mut results: Vec<TaskResult> = units.into_iter().flat_map(|unit| unit.tasks).collect();
        results.sort_by_key(|result| result.block.task);
        let failures = self.failures(&results);

        let (blocks, limits): (Vec<_>, Vec<_>) =
            results.into_iter().map(|result| (result.block, result.limits)).unzip();
        let predictions = self.predictions(blocks);
        let selection = self.select(&predictions, options, &failures)?;
        let mut notes = self.notes.clone();
        notes.extend(self.failure_notes(&failures).chain(self.no_signal(&predictions)));

        notes.sort_by_key(|note| !note.is_warning());

        let report = |task| self.task_report(task, &selection, &predictions);
        let evaluation = Evaluation {
            pick_description: crate::describe::describe(&selection.pick, self.members),
            version,
            input: self.input.clone(),
            metric: self.metric,
            settings: self.settings.clone(),
            folds: self.units.iter().filter(|unit| unit.0 == self.units[0].0).count(),
            repeats: self.units.iter().map(|unit| unit.0).collect::<BTreeSet<_>>().len(),
            tasks: parallel::map(&selection.by_task, report).flatten().collect(),
            decomposition: crate::decompose::decomposition(
                self,
                &predictions.blocks,
                &limits,
                &selection,
            ),
            selection,
            notes,
            failures,
            seconds,
        };
        Ok(Results { evaluation, predictions })
    }

    fn predictions(&self, blocks: Vec<Block>) -> Predictions {
        Predictions {
            methods: self
                .methods
                .iter()
                .map(|(name, family)| Method { name: name.clone(), family: Some(*family) })
                .collect(),
            tasks: self.tasks.iter().map(|task| task.name.clone()).collect(),
            blocks,
            groups: self.groups.clone(),
            pooled: self.pooled,
        }
    }

    /// Where failed fits leave nothing to choose from, they are the cause to name.
    fn select(
        &self,
        predictions: &Predictions,
        options: &Options,
        failures: &[Failure],
    ) -> Result<Selection, Error> {
        let explain = |error: regretless_select::Error| match failures.first() {
            Some(first) => Error::at(
                &self.input.name,
                format!(
                    "{} failed on {}; and so {error}",
                    quoted(&first.method),
                    whereabouts(first)
                ),
            ),
            None => error.into(),
        };
        regretless_select::select(&predictions.scores(self.metric, self.seed), options)
            .map_err(explain)
    }

    fn failures(&self, results: &[TaskResult]) -> Vec<Failure> {
        let mut failures = Vec::new();
        for TaskResult { block, reasons, .. } in results {
            let failed = self
                .methods
                .iter()
                .zip(&block.predictions)
                .filter(|(_, prediction)| prediction.is_none());
            failures.extend(failed.zip(reasons).map(|((method, _), reason)| Failure {
                method: method.0.clone(),
                task: self.tasks[block.task].name.clone(),
                repeat: block.repeat,
                fold: block.fold,
                reason: reason.clone(),
            }));
        }
        failures
    }

    /// Methods that fail alike, as all aggregators do when a base model fails, share one note.
    fn failure_notes(&self, failures: &[Failure]) -> impl Iterator<Item = Note> {
        let mut alike: Vec<((usize, String), Vec<String>)> = Vec::new();
        for (method, _) in &self.methods {
            let own: Vec<_> = failures.iter().filter(|failure| failure.method == *method).collect();
            let Some(first) = own.first() else { continue };
            let how = (own.len(), whereabouts(first));
            match alike.iter_mut().find(|known| known.0 == how) {
                Some(known) => known.1.push(method.clone()),
                None => alike.push((how, vec![method.clone()])),
            }
        }
        alike.into_iter().map(|((folds, first), methods)| Note::FailedFits {
            method: abridged(methods, NAMES_SHOWN),
            folds,
            first,
        })
    }

    fn no_signal(&self, predictions: &Predictions) -> Option<Note> {
        let is_noise = |task: usize| {
            let chance = 0.5 + luck(self.tasks[task].cases);
            let auroc = |method| pooled_auroc(predictions.blocks_of(task), method);
            !(0..self.methods.len()).any(|method| auroc(method) > chance)
        };
        let name_if_noise = |task: usize| is_noise(task).then(|| self.tasks[task].name.clone());
        let tasks: Vec<String> =
            parallel::map(0..self.tasks.len(), name_if_noise).flatten().collect();
        (!tasks.is_empty())
            .then_some(Note::NoSignal { all: tasks.len() == self.tasks.len(), tasks })
    }

    fn task_report(
        &self,
        summary: &TaskSummary,
        selection: &Selection,
        predictions: &Predictions,
    ) -> Option<TaskReport> {
        let (at, task) =
            self.tasks.iter().enumerate().find(|(_, task)| task.name == summary.task)?;
        let curves = |name: &String| {
            let method = self.methods.iter().position(|method| method.0 == *name)?;
            Some(MethodCurves { method: name.clone(), curves: curves(predictions, at, method) })
        };
        Some(TaskReport {
            name: task.name.clone(),
            rows: task.rows,
            positives: task.positives,
            strongest_features: task.strongest_features.clone(),
            pick: curves(&selection.pick)?,
            best: curves(&summary.oracle)?,
        })
    }
}

fn whereabouts(failure: &Failure) -> String {
    format!(
        "{}, repeat {}, fold {}: {}",
        failure.task, failure.repeat, failure.fold, failure.reason
    )
}

fn total_seconds(units: &[UnitResult]) -> Vec<(String, f64)> {
    let mut totals = units.first().map(|unit| unit.seconds.clone()).unwrap_or_default();
    for unit in units.iter().skip(1) {
        totals.iter_mut().zip(&unit.seconds).for_each(|(total, part)| total.1 += part.1);
    }
    totals
}

fn version(units: &[UnitResult]) -> String {
    match units.first().map_or(RELEASE, |unit| &unit.release) {
        RELEASE => RELEASE.into(),
        "" => format!("{RELEASE} (with fits by an earlier release)"),
        other => format!("{RELEASE} (with fits by {other})"),
    }
}

/// The curves of each row's first prediction. Were rows counted once a repeat, one could be read off the curve.
fn curves(predictions: &Predictions, task: usize, method: usize) -> Curves {
    let mut first = BTreeMap::new();
    for block in predictions.blocks_of(task) {
        let probabilities =
            block.predictions[method].iter().flat_map(|prediction| &prediction.probabilities);
        for ((row, &label), &probability) in block.rows.iter().zip(&block.labels).zip(probabilities)
        {
            first.entry(row).or_insert((label, probability));
        }
    }
    let (labels, probabilities): (Vec<bool>, Vec<f64>) = first.into_values().unzip();
    Curves::new(&labels, &probabilities)
}
