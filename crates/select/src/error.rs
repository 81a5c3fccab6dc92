//! Why no selection could be made. Each message names the cause and the mend.

/// A table or an option that allows no answer. The caller adds the file's name.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Error {
    /// An option is out of range, names an unknown task, or excludes another.
    #[error("{0}")]
    Option(String),
    /// The scores are malformed.
    #[error("{0}")]
    Scores(String),
    /// No regret scale is safe to assume, for the reason given.
    #[error(
        "{0}, so say how to measure regret: --regret relative (the gap to a task's best score, as \
         a share of the larger score), --regret range (as a share of the span from its best to its \
         worst score) or --regret absolute (in the scores' own units, which all tasks must share)"
    )]
    ScaleNeeded(String),
    /// Every method lacks a task.
    #[error(
        "no method has a score on every task ({method:?}, the most complete, lacks {task:?}), so no \
         worst case is known; add --missing drop-tasks to use only the tasks that all methods have, \
         or --missing worst to count a gap as that task's worst score"
    )]
    NoCompleteMethod {
        /// The method with the fewest gaps.
        method: String,
        /// A task that it lacks.
        task: String,
    },
}

impl From<Error> for regretless_error::Error {
    fn from(error: Error) -> Self {
        Self::at("", error)
    }
}
