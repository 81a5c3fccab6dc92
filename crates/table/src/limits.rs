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
/// Bytes in one row of a text file.
pub const LINE_BYTES: usize = 32 << 20;
/// Bytes, once unpacked, of a file that has to be held in memory: a workbook, JSON or ARFF.
pub const WHOLE_FILE_BYTES: usize = 1 << 30;
/// Bytes, as text or in memory, of CSV or JSON Lines from a pipe that is read whole. A pipe does not tell its
/// size, so an endless one would take all that [`CELLS`] allows before it was refused.
pub const PIPED_BYTES: usize = 512 << 20;
/// How many times its own size a compressed file may unpack to, beyond [`FREELY_UNPACKED_BYTES`].
pub const EXPANSION: u64 = 200;
/// Bytes that any compressed file may unpack to.
pub const FREELY_UNPACKED_BYTES: u64 = 32 << 20;
/// Classes of a target. More distinct values than this are a measurement.
pub const CLASSES: usize = 50;

/// Refuses a table of more than `most_cells` cells, or past the limits on rows and columns.
#[inline]
pub(crate) fn check_shape(
    source: &str,
    rows: usize,
    columns: usize,
    most_cells: usize,
) -> Result<(), Error> {
    check_columns(columns)
        .and_then(|()| check_count(rows, ROWS, "rows"))
        .and_then(|()| check_count(rows.saturating_mul(columns), most_cells, "cells"))
        .map_err(|problem| Error::at(source, problem))
}

/// The objection to so many columns, if they are too many.
#[inline]
pub(crate) fn check_columns(columns: usize) -> Result<(), String> {
    check_count(columns, COLUMNS, "columns")
}

#[inline]
fn check_count(count: usize, limit: usize, what: &str) -> Result<(), String> {
    if count > limit {
        return Err(format!(
            "the table is past the limit of {limit} {what}. Keep only the part that you need"
        ));
    }
    Ok(())
}

/// Refuses a table from a pipe once its text, or its cells and their line numbers, take too much room.
pub(crate) fn check_piped(
    source: &str,
    text_bytes: usize,
    rows: usize,
    columns: usize,
) -> Result<(), Error> {
    if text_bytes.max(rows * (9 * columns + 8)) > PIPED_BYTES {
        let problem = format!(
            "the table is past the limit of {PIPED_BYTES} bytes for a pipe. Save it to a file, and give that file's name"
        );
        return Err(Error::at(source, problem));
    }
    Ok(())
}

/// Refuses a file that is too large to hold in memory.
pub(crate) fn check_whole_size(source: &str, bytes: u64) -> Result<(), Error> {
    if bytes > WHOLE_FILE_BYTES as u64 {
        let problem = format!(
            "it is past the limit of {WHOLE_FILE_BYTES} bytes for its format. Save it as CSV"
        );
        return Err(Error::at(source, problem));
    }
    Ok(())
}

/// Refuses a row of text that is still open after so many `bytes`.
pub(crate) fn check_row(source: &str, bytes: usize) -> Result<(), Error> {
    if bytes > LINE_BYTES {
        let problem = format!(
            "a row is past the limit of {LINE_BYTES} bytes. Look for a quote that is never closed"
        );
        return Err(Error::at(source, problem));
    }
    Ok(())
}

/// How many cells a binary file of this size may hold.
#[cfg(any(feature = "parquet", feature = "statistical"))]
pub(crate) fn most_cells(file_bytes: u64) -> usize {
    (file_bytes.saturating_mul(EXPANSION) as usize).clamp(SPARSE_CELLS, CELLS)
}

/// The objection to a cell, if it is too long.
pub(crate) fn check_cell(text: &str) -> Result<(), String> {
    check_cell_length(text.len())
}

pub(crate) fn check_cell_length(bytes: usize) -> Result<(), String> {
    if bytes > CELL_BYTES {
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
