//! The base classifiers, for two classes.
//!
//! A [`Learner`] holds settings; fitting it to [`Features`] and [`Labels`] gives a [`Model`].
//! Learners standardise and bin for themselves, from the training rows alone.
//!
//! ```
//! use regretless_kernels::{Matrix, Seed};
//! use regretless_learn::{Features, Labels, Learner, Query};
//!
//! let features = Features::new(Matrix::from_fn(40, 1, |row, _| row as f64));
//! let y: Vec<bool> = (0..40).map(|row| row >= 20).collect();
//! let forest = Learner::named("RF_100").unwrap();
//! let model = forest.fit(&features, &Labels::new(&y), Seed::new(0))?;
//! let rows = Matrix::from_vec(2, 1, vec![3.0, 37.0]);
//! assert_eq!(model.predict(&Query::new(&rows)), [0.0, 1.0]);
//! # Ok::<(), regretless_learn::FitError>(())
//! ```

pub mod archive;
mod bayes;
mod calibration;
mod catalogue;
mod error;
mod features;
mod knn;
mod labels;
mod learner;
mod logistic;
mod mem;
mod mlp;
mod query;
mod settings;
mod svm;
mod tree;

pub use bayes::NaiveBayes;
pub use calibration::Sigmoid;
pub use catalogue::{BASE_NAMES, Learner};
pub use error::{FitError, LoadError, SettingError};
pub use features::Features;
pub use knn::Knn;
pub use labels::Labels;
pub use learner::Model;
pub use logistic::Logistic;
pub use mem::Mem;
pub use mlp::Mlp;
pub use query::{Query, predict_all};
pub use svm::Svm;
pub use tree::{Boosting, Forest};
