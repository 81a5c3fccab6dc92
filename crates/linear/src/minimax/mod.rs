//! The minimax learners of Farnia and Tse (2016): the linear rule with the least worst-case loss
//! over all label distributions whose cross-moments with the features are near the data's.
//!
//! ```
//! use regretless_kernels::Matrix;
//! use regretless_linear::minimax::{self, Data, Options, Target};
//!
//! let features = Matrix::from_vec(6, 1, vec![1.0, 2.0, 3.0, 7.0, 8.0, 9.0]);
//! let data = Data::new(&features, Target::Classes(&[0, 0, 0, 1, 1, 1]));
//! let fit = minimax::fit(data, &Options { epsilon: Some(0.1), ..Options::default() })?;
//!
//! assert_eq!(fit.model.predict_classes(&features)?, [0, 0, 0, 1, 1, 1]);
//! assert!(fit.duality_gap <= 1e-4 * fit.objective && fit.worst_case_risk < 0.2);
//! # Ok::<(), regretless_linear::Error>(())
//! ```

mod data;
mod encoding;
mod fit;
mod keep;
mod layout;
mod model;
mod options;
mod prepared;
mod procedure;
mod range;
mod scaling;
mod validation;

pub use data::{Data, Features, Preparation, Target};
pub use fit::{Bound, CrossValidation, Entry, Fit, Path, PathPoint, Trial};
pub use model::Model;
pub use options::{Options, Penalty};
pub use prepared::Prepared;
pub use procedure::{fit, fit_with};
pub use validation::{baseline_losses, losses};
