//! The base models' predictions, which the aggregators learn from and combine.

use std::collections::BTreeMap;
use std::sync::Arc;

use regretless_data::{Kind, Outcome, Prediction};
use regretless_kernels::Matrix;

/// A fitted thing or its output, or the reason why there is none.
pub type Attempt<T> = Result<T, String>;

/// By target, the log odds of its blend for some rows, from which other targets' blends borrow.
pub(crate) type Peers = BTreeMap<usize, Vec<f64>>;

/// Each base model's prediction of one target, for some rows.
#[derive(Clone, Debug)]
pub struct Members {
    /// The target's kind.
    pub kind: Kind,
    /// One for each base model.
    pub predictions: Vec<Attempt<Prediction>>,
    pub(crate) peers: Arc<Peers>,
}

impl Members {
    /// The predictions of a target that has no blend to borrow from.
    pub fn new(kind: Kind, predictions: Vec<Attempt<Prediction>>) -> Self {
        Self { kind, predictions, peers: Arc::default() }
    }

    /// The values of the `chosen` models side by side, with a row for each of a row's outputs.
    pub(crate) fn stacked(&self, chosen: &[usize]) -> Attempt<Matrix> {
        let values = |&member: &usize| match &self.predictions[member] {
            Ok(prediction) => Ok(prediction.as_slice()),
            Err(reason) => Err(format!("a base model failed: {reason}")),
        };
        let columns: Vec<&[f64]> = chosen.iter().map(values).collect::<Attempt<_>>()?;
        Ok(Matrix::from_fn(columns[0].len(), columns.len(), |row, member| columns[member][row]))
    }
}

/// The base models' predictions for training rows, each made by a fit that did not see the row.
#[derive(Clone, Debug)]
pub struct OutOfFold {
    /// What happened to the rows.
    pub outcome: Outcome,
    /// What each model said.
    pub members: Members,
}

impl OutOfFold {
    /// The rows at these places.
    pub(crate) fn select(&self, places: &[usize]) -> Self {
        let select = |all: &Attempt<Prediction>| Ok(all.as_ref()?.select(places));
        let predictions = self.members.predictions.iter().map(select).collect();
        Self {
            outcome: self.outcome.select(places),
            members: Members::new(self.members.kind, predictions),
        }
    }
}

/// What a model gave as a prediction, if it is one of this kind and size.
pub(crate) fn checked(
    values: Vec<f64>,
    kind: Kind,
    rows: usize,
    outputs: usize,
) -> Attempt<Prediction> {
    if values.len() != rows * outputs {
        return Err(format!("it gave {} values for {rows} rows", values.len()));
    }
    let meant = if kind == Kind::Numeric { "prediction" } else { "probability" };
    match values.iter().find(|&&value| !kind.admits(value)) {
        Some(wrong) => Err(format!("it gave {wrong} as a {meant}")),
        None => Ok(Prediction::new(values, outputs).reconciled(kind)),
    }
}
