//! Why a study stopped.

use std::fmt::Display;

/// An error whose message names the place, the cause and the mend.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The table, a setting or a run folder cannot be used, or a file cannot be read or written.
    #[error(transparent)]
    Input(#[from] regretless_table::Error),
    /// The options of the selection do not fit the scores.
    #[error(transparent)]
    Selection(#[from] regretless_select::Error),
    /// The caller raised the cancel flag.
    #[error("the run was stopped")]
    Cancelled,
}

impl Error {
    /// A problem at `place`, which is a file, a folder, a column or a flag.
    pub fn at(place: impl Display, problem: impl Display) -> Self {
        regretless_table::Error::invalid(place, problem).into()
    }
}
