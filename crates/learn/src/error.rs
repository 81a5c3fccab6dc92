//! What can go wrong.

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
