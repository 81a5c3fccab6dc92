//! What a model says about some rows.

use std::ops::Deref;

use regretless_kernels::Matrix;
use serde::{Deserialize, Serialize};

/// The kinds of outcome, and so what a prediction's columns mean.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    /// Yes or no: the probability of yes.
    #[default]
    Binary,
    /// Classes: the probability of each.
    Classes,
    /// Ordered levels: the probability of each, from the lowest.
    Ordinal,
    /// A number: its expected value.
    Numeric,
    /// Time to event: the risk by each horizon.
    Event,
}

impl Kind {
    /// Every kind.
    pub const ALL: [Self; 5] =
        [Self::Binary, Self::Classes, Self::Ordinal, Self::Numeric, Self::Event];

    /// Its name in files.
    pub fn name(self) -> &'static str {
        match self {
            Self::Binary => "binary",
            Self::Classes => "classes",
            Self::Ordinal => "ordinal",
            Self::Numeric => "numeric",
            Self::Event => "event",
        }
    }

    /// Whether each task is a yes or a no, and its prediction one risk.
    pub fn is_risk(self) -> bool {
        matches!(self, Self::Binary | Self::Event)
    }

    /// Whether a row's prediction is a share for each class or level.
    pub fn has_classes(self) -> bool {
        matches!(self, Self::Classes | Self::Ordinal)
    }

    /// Whether a prediction of this kind can hold `value`.
    pub fn admits(self, value: f64) -> bool {
        if self == Self::Numeric { value.is_finite() } else { (0.0..=1.0).contains(&value) }
    }

    /// Makes one row's values agree: risks rise with the horizon, and shares sum to 1.
    pub fn reconcile(self, row: &mut [f64]) {
        if self == Self::Event {
            row.sort_unstable_by(f64::total_cmp);
        } else if self.has_classes() {
            let (total, even) = (row.iter().sum::<f64>(), (row.len() as f64).recip());
            row.iter_mut().for_each(|p| *p = if total > 0.0 { *p / total } else { even });
        }
    }
}

/// A row for each row predicted, and a column for each of the outcome's [outputs](crate::Outcome::outputs).
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Prediction(pub Matrix);

impl Prediction {
    /// Wraps values given row after row, `outputs` for each.
    pub fn new(values: Vec<f64>, outputs: usize) -> Self {
        Self(Matrix::from_vec(values.len() / outputs, outputs, values))
    }

    /// The prediction for the given rows, in the given order.
    #[must_use]
    pub fn select(&self, rows: &[usize]) -> Self {
        Self(self.0.select_rows(rows.iter().copied()))
    }

    /// The same, with each row [reconciled](Kind::reconcile).
    #[must_use]
    pub fn reconciled(mut self, kind: Kind) -> Self {
        (0..self.rows()).for_each(|row| kind.reconcile(self.0.row_mut(row)));
        self
    }
}

impl Deref for Prediction {
    type Target = Matrix;

    fn deref(&self) -> &Matrix {
        &self.0
    }
}
