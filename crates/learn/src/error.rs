//! What can go wrong.

use std::fmt::Display;
use std::ops::RangeInclusive;

/// Why a fit gave no model.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum FitError {
    /// A setting is out of range.
    #[error(transparent)]
    Setting(#[from] SettingError),
    /// The rows or labels cannot be learned from.
    #[error("{0}")]
    Data(String),
    /// The solver stopped short of its tolerance.
    #[error("the solver did not converge: {0}")]
    NotConverged(String),
}

/// An unknown setting, or a value that it cannot take.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{0}")]
pub struct SettingError(pub(crate) String);

/// A stored array that is missing or cannot be part of a model.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("the stored array `{array}` {problem}")]
pub struct LoadError {
    pub(crate) array: String,
    pub(crate) problem: &'static str,
}

/// Refuses a value outside `range`; an absent one stands for the automatic choice.
pub(crate) fn within<T: PartialOrd + Display>(
    name: &str,
    value: impl Into<Option<T>>,
    range: RangeInclusive<T>,
) -> Result<(), SettingError> {
    match value.into() {
        Some(value) if !range.contains(&value) => {
            let (low, high) = range.into_inner();
            Err(SettingError(format!(
                "{name} cannot be {value}; give a value from {low} to {high}"
            )))
        }
        _ => Ok(()),
    }
}
