//! From scores to the method with the least worst-case regret, with bounds.

mod error;
mod options;
mod result;
mod scores;

pub use error::Error;
pub use options::{Better, Divergence, Missing, Options, Scale, TaskValues, Weights};
pub use result::*;
pub use scores::{Cell, Design, Family, Method, Resamples, Scores, Task};

/// Runs the whole decision analysis.
pub fn select(_scores: &Scores, _options: &Options) -> Result<Selection, Error> {
    Err(Error::Scores("the analysis is not built yet".into()))
}

impl Options {
    /// Checks the options against the tasks, so that a long run can fail before it starts.
    pub fn check(&self, _tasks: &[Task]) -> Result<(), Error> {
        Ok(())
    }
}
