//! Linear models as loss × penalty × solver, each fit with a duality gap.
//!
//! [`minimax`] has the whole family, with standardisation, tuning and feature selection.
//! [`Logistic`] is the bare two-class logistic regression, for callers that fit very many.

mod design;
mod error;
mod logistic;
mod loss;
pub mod minimax;
mod penalty;
mod solver;

pub use design::{Design, SparseMatrix, Vectors};
pub use error::Error;
pub use logistic::{Logistic, LogisticFit};
pub use loss::Loss;
pub use solver::Status;
