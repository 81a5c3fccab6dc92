//! Every method's held-out predictions.

use regretless_data::{FollowUp, Prediction, Truth};
use regretless_select::Method;

use crate::metric::Metric;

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
    /// Their outcomes. Censoring weights come from all of the task's rows.
    pub truth: Truth,
    /// For a horizon, their follow-up, with that horizon alone.
    pub follow_up: Option<FollowUp>,
    /// One entry for each method; `None` where its fit failed.
    pub predictions: Vec<Option<HeldOut>>,
}

/// One method's output for a block.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct HeldOut {
    /// A row for each of the block's rows, and a column for each of the task's outputs.
    pub values: Prediction,
    /// For a metric with a threshold, the one that was chosen without these rows.
    pub threshold: Option<f64>,
}

impl HeldOut {
    /// One risk for each row, and no threshold.
    pub fn of_risks(risks: Vec<f64>) -> Self {
        Self { values: Prediction::new(risks, 1), threshold: None }
    }

    /// Its score against `truth`, if it has one.
    pub fn score(&self, metric: Metric, truth: &Truth) -> Option<f64> {
        metric.score_of(truth, self.values.as_slice(), self.threshold)
    }
}

impl Block {
    /// A method's score; `None` if its fit failed or the block lacks a class that the metric needs.
    pub fn score(&self, metric: Metric, method: usize) -> Option<f64> {
        self.predictions[method].as_ref()?.score(metric, &self.truth)
    }
}

impl Predictions {
    /// For each task, its held-out folds.
    pub fn by_task(&self) -> Vec<Vec<&Block>> {
        let mut folds = vec![Vec::new(); self.tasks.len()];
        self.blocks.iter().for_each(|block| folds[block.task].push(block));
        folds
    }

    /// How much a fold counts in its task's score.
    pub fn weight(&self, metric: Metric, fold: &Block) -> f64 {
        if self.pooled { metric.weight(&fold.truth) } else { 1.0 }
    }
}
