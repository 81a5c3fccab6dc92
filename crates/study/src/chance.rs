//! Which tasks can tell methods apart. On the others the regrets are noise, which would decide the pick.

use std::collections::HashSet;

use regretless_metrics::{Block, Bootstrap, Metric, Pooled, Predictions};
use regretless_select::{BLEND, Family, LeftOut, Selection};

use crate::manifest::{Manifest, TaskManifest};
use crate::{Note, parallel};

/// The best method must pass one half by this many standard errors. About 3 in 100 tasks of pure noise do.
const CHANCE_ERRORS: f64 = 3.2;
/// A nearly perfect order beats chance on any number of rows.
const GREATEST_LUCK: f64 = 0.45;
/// A site is too small to tell with fewer cases than this, or if so large a lead could be luck there.
const FEWEST_CASES: usize = 9;
const USEFUL_LEAD: f64 = 0.2;

/// How far from one half an AUROC can stray by luck. Without signal, one over `n` and `p`
/// independent `cases` has variance `(1/n + 1/p) / 12`.
pub(crate) fn luck(cases: [usize; 2]) -> f64 {
    // Wider than the test of a task, since passing it stops a run.
    const ERRORS: f64 = 3.7;
    let variance: f64 = cases.iter().map(|&cases| 1.0 / (12.0 * cases as f64)).sum();
    (ERRORS * variance.sqrt()).min(GREATEST_LUCK)
}

/// The share of all pairs within a fold that the method puts in order; NaN if it has none.
pub(crate) fn pooled_auroc<'a>(folds: impl IntoIterator<Item = &'a Block>, method: usize) -> f64 {
    let scored = folds.into_iter().filter_map(|block| {
        Some((block.score(Metric::Auroc, method)?, Metric::Auroc.weight(&block.truth)))
    });
    let (ordered, pairs) =
        scored.fold((0.0, 0.0), |sum, (auroc, pairs)| (sum.0 + auroc * pairs, sum.1 + pairs));
    ordered / pairs
}

/// One task's concordances against chance.
pub(crate) struct ChanceTest {
    /// Why the task has no say, if it has none.
    pub left_out: Option<LeftOut>,
    /// How far each tested method is above one half.
    leads: Vec<f64>,
    /// The variance of a lead that is only luck.
    variance: f64,
}

impl Manifest {
    /// Tests every task.
    pub(crate) fn chance_tests(
        &self,
        predictions: &Predictions,
        bootstrap: &Bootstrap,
    ) -> Vec<ChanceTest> {
        // A stacker finds no signal that its members lack, and each is one more chance of luck.
        let is_fitted = |method: usize| {
            self.methods[method].1 > Family::Simple && self.methods[method].0 != BLEND
        };
        let all = 0..self.methods.len();
        let only_fitted = all.clone().all(is_fitted);
        let tested: Vec<usize> = all.filter(|&method| only_fitted || !is_fitted(method)).collect();

        let test = |(at, folds): (usize, Vec<&Block>)| {
            let lead = |&method: &usize| pooled_auroc(folds.iter().copied(), method) - 0.5;
            let leads: Vec<f64> = tested.iter().map(lead).collect();
            let scored = tested.iter().zip(&leads).filter(|(_, lead)| !lead.is_nan());
            let Some((&best, &lead)) = scored.max_by(|a, b| a.1.total_cmp(b.1)) else {
                return ChanceTest { left_out: None, leads, variance: f64::INFINITY };
            };
            let mut variance =
                Pooled::of_folds(&folds, best, false).map_or(0.0, |it| it.chance_variance());
            if self.groups.is_some() {
                variance = variance.max(bootstrap.variance(Metric::Auroc, at, best));
            }
            ChanceTest { left_out: self.judge(&self.tasks[at], lead, variance), leads, variance }
        };
        parallel::map(predictions.by_task().into_iter().enumerate(), test).collect()
    }

    fn judge(&self, task: &TaskManifest, lead: f64, variance: f64) -> Option<LeftOut> {
        // Rows that train each other's models double the variance. A site has only its share of that.
        let share = if self.pooled { task.rows as f64 / self.input.rows as f64 } else { 1.0 };
        let luck = CHANCE_ERRORS * (variance * (1.0 + share) / 2.0).sqrt();
        let beats_chance = lead > luck.min(GREATEST_LUCK);
        let is_small = task.rarer_cases() < FEWEST_CASES || (!beats_chance && luck > USEFUL_LEAD);
        match self.pooled && is_small {
            true => Some(LeftOut::TooFewCases),
            false => (!beats_chance).then_some(LeftOut::NoSignal),
        }
    }

    /// The note where no task with a say remains. Sites that are each too small may beat chance together.
    pub(crate) fn note_without_tasks(&self, tests: &[ChanceTest]) -> Option<Note> {
        let (tasks, tests): (Vec<&TaskManifest>, Vec<&ChanceTest>) =
            self.tasks.iter().zip(tests).filter(|(_, test)| test.left_out.is_some()).unzip();
        let precision: f64 = tests.iter().map(|test| test.variance.recip()).sum();
        let overlap =
            tasks.iter().map(|task| task.rows).sum::<usize>() as f64 / self.input.rows as f64;
        let beats_chance = |method: usize| {
            let lead = tests.iter().map(|test| test.leads[method] / test.variance).sum::<f64>();
            lead > CHANCE_ERRORS * (precision * overlap.max(1.0)).sqrt()
        };
        let methods = 0..tests.first()?.leads.len();
        let tasks = tasks.iter().map(|task| task.name.clone()).collect();
        (!(self.pooled && methods.into_iter().any(beats_chance)))
            .then_some(Note::NoSignal { tasks, all: true })
    }
}

/// Notes the tasks that were left out. Their few cases then no longer threaten the pick.
pub(crate) fn note_left_out(selection: &Selection, notes: &mut Vec<Note>) {
    let names: HashSet<&str> = selection.left_out.iter().map(|(task, _)| task).collect();
    notes.retain_mut(|note| {
        let Note::FewCases { tasks } = note else { return true };
        tasks.retain(|(task, _)| !names.contains(task.as_str()));
        !tasks.is_empty()
    });
    let [noise, small] = [LeftOut::NoSignal, LeftOut::TooFewCases].map(|reason| {
        let tasks = selection.left_out.iter().filter(|(_, why)| **why == reason);
        Some(Vec::from_iter(tasks.map(|(task, _)| task.to_owned()))).filter(|it| !it.is_empty())
    });
    notes.extend(noise.map(|tasks| Note::NoSignal { tasks, all: false }));
    notes.extend(small.map(|tasks| Note::SmallSites { tasks }));
}
