//! The values that every layer above the file readers is written against.
//!
//! A [`Frame`] holds features and an [`Outcome`] what happened to the same rows. A model's
//! [`Prediction`] is scored against the [`Truth`] of each of the outcome's tasks.

pub mod folds;
mod follow_up;
mod frame;
mod outcome;
mod prediction;
mod target;
mod truth;
pub mod tuning;

pub use follow_up::{FollowUp, Status};
pub use frame::{Frame, Schema, median};
pub use outcome::{Classes, Outcome};
pub use prediction::{Kind, Prediction};
pub use target::Target;
pub use truth::Truth;

/// The values at `rows`, in that order.
pub fn gather<T: Copy>(values: &[T], rows: &[usize]) -> Vec<T> {
    rows.iter().map(|&row| values[row]).collect()
}
