//! One worst-case-optimal linear model from a table: the minimax learners of
//! [`regretless_linear::minimax`], for named columns that may hold text and gaps.
//!
//! ```
//! use regretless_study::minimax::{Settings, fit};
//! use regretless_table::{ReadOptions, read_from};
//!
//! let file = "dose,ward,cured\n1.5,a,no\n2.5,b,no\n,a,no\n7.5,b,yes\n8.5,a,yes\n9.5,b,yes\n";
//! let table = read_from("trial.csv", file.as_bytes(), &ReadOptions::default())?;
//! let settings = Settings { target: "cured".into(), keep: Some(1), ..Settings::default() };
//! assert_eq!(fit(&table, &settings, Default::default())?.summary.selected, ["dose"]);
//! # Ok::<(), regretless_study::minimax::Error>(())
//! ```

mod fit;
mod groups;
mod model;
mod settings;
mod summary;
mod terms;

pub use fit::{Adversary, Fitted, fit};
pub use groups::Group;
pub use model::{Class, Model, Predicted, Predictions, Rule};
pub use regretless_error::Error;
pub use regretless_linear::minimax::{Bound, CrossValidation, Path, PathPoint, Penalty, Trial};
pub use regretless_linear::{Loss, Status};
pub use settings::Settings;
pub use summary::{Entry, Summary};
pub use terms::Term;
