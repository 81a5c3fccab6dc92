//! A finished study, as its decision and the two tables of its run folder.

use std::io;

use pyo3::prelude::*;
use regretless::Error;
use regretless::study::Results;

use crate::answer::Answer;

/// What `regretless._results.Evaluation` is made from, as a dict.
#[derive(IntoPyObject)]
pub struct Finished {
    answer: Answer,
    /// `scores.csv`.
    scores: Vec<u8>,
    /// `predictions.csv`.
    predictions: Vec<u8>,
    /// The tasks and the methods.
    names: Vec<String>,
}

impl Finished {
    pub fn new(results: Results) -> Result<Self, Error> {
        let (mut scores, mut predictions) = (Vec::new(), Vec::new());
        let unwritten = |cause: io::Error| Error::writing("the results", cause);
        results.write_scores(&mut scores).map_err(unwritten)?;
        results.write_predictions(&mut predictions).map_err(unwritten)?;
        let mut names = results.predictions.tasks;
        names.extend(results.predictions.methods.into_iter().map(|method| method.name));
        Ok(Self { answer: results.evaluation.into(), scores, predictions, names })
    }
}
