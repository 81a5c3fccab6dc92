//! What screening makes of one column of a batch.

use regretless_table::Column;

/// Why a row is doubtful, or gets no prediction.
pub(crate) struct Finding {
    pub row: usize,
    /// Whether the row gets no prediction.
    pub withholds: bool,
    /// The column, its value and what is wrong, in lower case and with no full stop.
    pub reason: String,
}

#[derive(Default)]
pub(super) struct Screened {
    /// The column as the model must read it, if that differs from how it came.
    pub recoded: Option<Column>,
    pub findings: Vec<Finding>,
}
