//! Scores and curves of predicted probabilities, and their resampling.
//!
//! ```
//! use regretless_metrics::Metric;
//!
//! let labels = [false, false, true, true];
//! assert_eq!(Metric::Auroc.score(&labels, &[0.1, 0.4, 0.35, 0.8]), Some(0.75));
//! ```
//!
//! [`Predictions::scores`] turns out-of-fold predictions into the input of a selection.

mod curves;
mod metric;
mod order;
mod predictions;
mod resample;
mod scorer;
mod threshold;

pub use curves::{Calibration, CalibrationBin, Curves};
pub use metric::{LOG_LOSS_CLIP, Metric, UnknownMetric};
pub use predictions::{Block, Prediction, Predictions};
pub use threshold::{Confusion, Goal};
