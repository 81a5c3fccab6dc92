//! The sizes past which input is refused. All lie well above real use.

use crate::Error;

/// Rows of a table that is read whole.
pub const ROWS: usize = 50_000_000;
/// Columns of a table.
pub const COLUMNS: usize = 200_000;
/// Rows × columns of a table that is read whole.
pub const CELLS: usize = 500_000_000;
/// Rows × columns of a sheet or a JSON or ARFF file, where a small file can describe a huge empty table.
pub const SPARSE_CELLS: usize = 25_000_000;
/// Bytes in one cell.
pub const CELL_BYTES: usize = 1 << 20;
/// Bytes in the average cell of a large Parquet column, which can repeat one text at no cost to the file.
pub const MEAN_CELL_BYTES: usize = 1 << 14;
/// Bytes in one row of a text file.
pub const LINE_BYTES: usize = 32 << 20;
/// Bytes, once unpacked, of a file that has to be held in memory: a workbook, JSON or ARFF.
pub const WHOLE_FILE_BYTES: usize = 1 << 30;
/// How many times its own size a compressed file may unpack to, beyond [`FREELY_UNPACKED_BYTES`].
pub const EXPANSION: u64 = 200;
/// Bytes that any compressed file may unpack to.
pub const FREELY_UNPACKED_BYTES: u64 = 32 << 20;
/// Classes of a target. More distinct values than this are a measurement.
pub const CLASSES: usize = 50;

/// Refuses a table of more than `most_cells` cells, or past the limits on rows and columns.
pub(crate) fn check_shape(
    source: &str,
    rows: usize,
    columns: usize,
    most_cells: usize,
) -> Result<(), Error> {
    let cells = rows.saturating_mul(columns);
    for (size, limit, what) in
        [(columns, COLUMNS, "columns"), (rows, ROWS, "rows"), (cells, most_cells, "cells")]
    {
        if size > limit {
            let problem = format!(
                "the table is past the limit of {limit} {what}. Keep only the part that you need"
            );
            return Err(Error::invalid(source, problem));
        }
    }
    Ok(())
}

/// The objection to a cell, if it is too long.
pub(crate) fn check_cell(text: &str) -> Result<(), String> {
    if text.len() > CELL_BYTES {
        return Err(format!(
            "a cell is past the limit of {CELL_BYTES} bytes. Shorten it, or close its quotes"
        ));
    }
    Ok(())
}

/// The objection to `packed` bytes that unpack to `unpacked`, if that is too many.
pub(crate) fn check_expansion(packed: u64, unpacked: u64) -> Result<(), String> {
    if unpacked > FREELY_UNPACKED_BYTES.max(packed.saturating_mul(EXPANSION)) {
        return Err(format!(
            "it unpacks to more than the limit of {EXPANSION} times its size. If that is as it should be, save it as plain CSV"
        ));
    }
    Ok(())
}
