//! A finished study as the columns of data frames.

use numpy::PyArray1;
use pyo3::prelude::*;
use regretless::Matrix;
use regretless::metrics::{Block, Metric, Predictions};
use regretless::study::Results;

use crate::answer::Answer;
use crate::arrays::Rows;

/// What `regretless._results.evaluation` reads, as a dict. The blocks are the folds of each task.
#[derive(IntoPyObject)]
pub struct Finished {
    answer: Answer,
    metric: String,
    pooled: bool,
    methods: Vec<String>,
    /// Each block's task, repeat, fold, number of rows, and weight.
    blocks: Vec<(String, usize, usize, usize, f64)>,
    /// A row for each block, and a column for each method.
    scores: Rows,
    /// These three list the rows of one block after another.
    rows: Integers,
    labels: Integers,
    probabilities: Rows,
}

struct Integers(Vec<i64>);

impl<'py> IntoPyObject<'py> for Integers {
    type Target = PyArray1<i64>;
    type Output = Bound<'py, PyArray1<i64>>;
    type Error = PyErr;

    fn into_pyobject(self, py: Python<'py>) -> PyResult<Self::Output> {
        Ok(PyArray1::from_vec(py, self.0))
    }
}

impl From<Results> for Finished {
    fn from(Results { evaluation, predictions }: Results) -> Self {
        let (metric, blocks) = (evaluation.metric, &predictions.blocks);
        let describe = |block: &Block| {
            let task = predictions.tasks[block.task].clone();
            (task, block.repeat, block.fold, block.rows.len(), metric.weight(&block.truth))
        };
        Self {
            answer: evaluation.into(),
            metric: metric.to_string(),
            pooled: predictions.pooled,
            methods: predictions.methods.iter().map(|method| method.name.clone()).collect(),
            blocks: blocks.iter().map(describe).collect(),
            scores: scores(&predictions, metric),
            rows: Integers(
                blocks.iter().flat_map(|block| &block.rows).map(|&row| row.into()).collect(),
            ),
            labels: Integers(
                blocks.iter().flat_map(|block| &block.truth.y).map(|&y| y as i64).collect(),
            ),
            probabilities: probabilities(&predictions),
        }
    }
}

fn scores(Predictions { blocks, methods, .. }: &Predictions, metric: Metric) -> Rows {
    let score = |block: usize, method| blocks[block].score(metric, method).unwrap_or(f64::NAN);
    Rows(Matrix::from_fn(blocks.len(), methods.len(), score))
}

fn probabilities(Predictions { blocks, methods, .. }: &Predictions) -> Rows {
    let places: Vec<_> =
        blocks.iter().flat_map(|block| (0..block.rows.len()).map(move |at| (block, at))).collect();
    Rows(Matrix::from_fn(places.len(), methods.len(), |line, method| {
        let (block, at) = places[line];
        block.predictions[method].as_ref().map_or(f64::NAN, |found| found.values.row(at)[0])
    }))
}
