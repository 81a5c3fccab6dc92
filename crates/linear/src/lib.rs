//! Linear models as loss × penalty × solver, each fit with a duality gap.

mod design;
mod error;
mod logistic;
mod loss;
pub mod minimax;
mod parallel;
mod penalty;
mod solver;

pub use design::{Design, SparseMatrix};
pub use error::Error;
pub use logistic::{Logistic, LogisticFit};
pub use loss::Loss;
pub use solver::Status;
