//! Why a fit was refused.

/// Why a fit was refused. Each message gives the cause and the mend.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// An option is out of range, or does not go with another.
    #[error("{0}")]
    Option(String),
    /// The features or the target cannot be fitted.
    #[error("{0}")]
    Data(String),
    /// One feature column cannot be fitted. Callers that know its name should use that.
    #[error("feature column {column} (counting from 0) {problem}")]
    Column {
        /// The column's index.
        column: usize,
        /// The rest of a sentence that begins with the column's name.
        problem: String,
    },
    /// One row cannot be scored. Callers that know its place in a file should use that.
    #[error("row {row} (counting from 0) has a value that is missing, or too large to score")]
    Row {
        /// The row's index.
        row: usize,
    },
    /// Some fold of the tuning would have a training target that does not vary.
    #[error(
        "there are too few rows to tune by cross-validation, which needs at least two of each of \
         two classes; give epsilon or lambda"
    )]
    TooFewRows,
    /// Every row has the same label.
    #[error("the target has only one class; a classifier needs rows of at least two")]
    OneClass,
    /// The unpenalised log loss has no minimum.
    #[error(
        "the features separate the classes perfectly, so the log loss has no finite \
         coefficients without a penalty; give an epsilon or lambda above 0"
    )]
    Separable,
    /// No distribution meets the constraints of the squared loss.
    #[error(
        "the uncertainty set is empty: no distribution with a second moment within rho² has \
         cross-moments within epsilon of the data's; raise rho or epsilon"
    )]
    EmptySet,
    /// A stored model is inconsistent.
    #[error("the stored linear model is damaged: {0}; fit it again")]
    Damaged(&'static str),
}
