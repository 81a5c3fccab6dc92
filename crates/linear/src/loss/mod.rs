//! The losses, each a [`LossFunction`] in a file of its own. The solvers know only that trait.

mod logistic;
pub(crate) mod margin;
mod multinomial;
mod risk;
pub(crate) mod simplex;
mod squared;
pub(crate) mod top_class;

use std::sync::Arc;

use serde::{Deserialize, Serialize};

pub(crate) use risk::{Bends, LossFunction, Response, Risk, Shape, Smoothing};

/// What a prediction costs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Loss {
    /// A wrong class costs 1. The minimax rule is the maximum entropy machine.
    #[default]
    #[serde(alias = "zero_one")]
    ZeroOne,
    /// The minimax rule is logistic regression.
    Log,
    /// The minimax rule is least squares, clipped.
    Squared,
    /// The support vector machine's loss, for two classes, as a baseline for the 0-1 loss. It is
    /// for experiments: it has no name to parse, and its models cannot be stored.
    #[serde(skip)]
    Hinge,
}

impl Loss {
    /// This loss for so many `scores` a row. Only the squared loss has a use for `rho`.
    pub(crate) fn function(self, scores: usize, rho: f64) -> Arc<dyn LossFunction> {
        match (self, scores) {
            (Self::ZeroOne, 1) => Arc::new(margin::Margin::ZeroOne),
            (Self::ZeroOne, _) => Arc::new(top_class::TopClass),
            (Self::Log, 1) => Arc::new(logistic::Logistic),
            (Self::Log, _) => Arc::new(multinomial::Multinomial),
            (Self::Squared, _) => Arc::new(squared::Squared { rho }),
            (Self::Hinge, _) => Arc::new(margin::Margin::Hinge),
        }
    }
}
