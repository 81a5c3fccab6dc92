//! Out-of-fold predictions, and the table of scores that they give.

use std::collections::BTreeSet;

use rayon::prelude::*;
use regretless_select::{Cell, Design, Method, Scores};

use crate::{Metric, resample::resample};

/// Every method's held-out predictions on every task.
#[derive(Clone, Debug, Default)]
pub struct Predictions {
    /// The methods.
    pub methods: Vec<Method>,
    /// The tasks' names.
    pub tasks: Vec<String>,
    /// One block for each task, repeat and fold.
    pub blocks: Vec<Block>,
    /// Each row's group, indexed by row number. A group's rows are resampled together.
    pub groups: Option<Vec<u32>>,
    /// Whether a task's folds count by their [`Metric::weight`], as for small sites, or equally.
    pub pooled: bool,
}

/// The held-out rows of one task in one fold.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Block {
    /// An index into [`Predictions::tasks`].
    pub task: usize,
    /// The repeat's number.
    pub repeat: usize,
    /// The fold's number.
    pub fold: usize,
    /// Row numbers. One number means one row in every task and repeat.
    pub rows: Vec<u32>,
    /// Their labels.
    pub labels: Vec<bool>,
    /// One entry for each method; `None` where its fit failed.
    pub predictions: Vec<Option<Prediction>>,
}

/// One method's output for a block.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Prediction {
    /// A probability for each of the block's rows.
    pub probabilities: Vec<f64>,
    /// For a metric with a threshold, the one that was chosen without these rows.
    pub threshold: Option<f64>,
}

impl Block {
    /// A method's score; `None` if its fit failed or the block lacks a class that the metric needs.
    pub fn score(&self, metric: Metric, method: usize) -> Option<f64> {
        let prediction = self.predictions[method].as_ref()?;
        metric.score_at(&self.labels, &prediction.probabilities, prediction.threshold)
    }
}

impl Predictions {
    /// The input of a selection: the fold scores, and all scores again on resampled rows.
    ///
    /// The resamples depend on `seed` alone, never on the number of threads.
    pub fn scores(&self, metric: Metric, seed: u64) -> Scores {
        let ids: BTreeSet<_> = self.blocks.iter().map(|block| (block.repeat, block.fold)).collect();
        let ids: Vec<_> = ids.into_iter().collect();
        let folds: BTreeSet<_> = ids.iter().map(|&(_, fold)| fold).collect();
        let cells = self.blocks.par_iter().flat_map_iter(|block| {
            let repeat = ids.partition_point(|&id| id < (block.repeat, block.fold));
            let weight = if self.pooled { metric.weight(&block.labels) } else { 1.0 };
            (0..self.methods.len()).filter_map(move |method| {
                Some(Cell {
                    repeat,
                    weight,
                    ..Cell::new(method, block.task, block.score(metric, method)?)
                })
            })
        });
        let task = |(index, name): (usize, &String)| {
            metric.task(name, self.rows_of_class(index, true).len())
        };
        Scores {
            methods: self.methods.clone(),
            tasks: self.tasks.iter().enumerate().map(task).collect(),
            cells: cells.collect(),
            repeats: ids.iter().map(|(repeat, fold)| format!("{repeat}.{fold}")).collect(),
            design: Design::Folds { folds: folds.len() },
            resamples: Some(resample(self, metric, seed)),
        }
    }

    /// The held-out folds of one task.
    pub fn blocks_of(&self, task: usize) -> impl Iterator<Item = &Block> {
        self.blocks.iter().filter(move |block| block.task == task)
    }

    /// A task's distinct rows of one class, in rising order.
    pub(crate) fn rows_of_class(&self, task: usize, class: bool) -> Vec<u32> {
        let labelled = self.blocks_of(task).flat_map(|block| block.rows.iter().zip(&block.labels));
        distinct(labelled.filter(|&(_, &label)| label == class).map(|(&row, _)| row))
    }
}

/// The values in rising order, once each.
pub(crate) fn distinct(values: impl Iterator<Item = u32>) -> Vec<u32> {
    let mut values: Vec<_> = values.collect();
    values.sort_unstable();
    values.dedup();
    values
}
