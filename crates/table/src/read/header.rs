//! Finding the header below titles, export notes and rows of group names.

use foldhash::HashSet;

use crate::number::parse_written;
use crate::typing::is_missing;

/// How many rows with content are looked at.
pub(super) const SAMPLE_ROWS: usize = 30;

/// Whether a row whose first cell is `first` is a remark, if it has too few cells to be data.
pub(super) fn is_remark(first: &str) -> bool {
    first.starts_with('#') || first.starts_with("```")
}

pub(super) struct Header {
    pub names: Vec<String>,
    /// How many rows lie above the data.
    pub rows: usize,
}

/// The header among the first `rows` of a file, none of which is blank. Without one, columns are numbered.
pub(super) fn find(rows: &[Vec<&str>], has_header: bool) -> Option<Header> {
    let at = position(rows, has_header);
    let row = rows.get(at)?;
    if !has_header {
        return Some(Header { names: (0..row.len()).map(|at| at.to_string()).collect(), rows: at });
    }
    Some(Header { names: row.iter().map(|&name| name.into()).collect(), rows: at + 1 })
}

/// The position of the header or, if there is none, of the first row of data.
fn position(rows: &[Vec<&str>], has_header: bool) -> usize {
    let filled_columns = |row: &[&str]| {
        row.iter().enumerate().filter(|(_, cell)| !cell.is_empty()).map(|(at, _)| at).collect()
    };
    let filled: Vec<Vec<usize>> = rows.iter().map(|row| filled_columns(row)).collect();
    let widest = filled.iter().map(Vec::len).max().unwrap_or(0);
    let last_width = rows.last().map_or(0, Vec::len);
    let remark = |at: usize| {
        is_remark(rows[at][0]) && (filled[at].len() == 1 || rows[at].len() != last_width)
    };
    let start = (0..rows.len()).find(|&at| !remark(at)).unwrap_or(0);
    if !has_header {
        return start;
    }
    // A header spans most of the table, or lacks only the names of the index columns at its left.
    let leftmost = filled[start..].iter().filter_map(|columns| columns.first()).min();
    let rightmost = filled[start..].iter().filter_map(|columns| columns.last()).max();
    let lacks_only_index = |columns: &[usize]| {
        columns.first() > leftmost
            && columns.last() == rightmost
            && columns.windows(2).all(|pair| pair[0] + 1 == pair[1])
    };
    let spans = |at: usize| filled[at].len() * 2 > widest || lacks_only_index(&filled[at]);
    let mut header = (start..rows.len()).find(|&at| spans(at)).unwrap_or(start);
    // Lines such as `Exported,2024-05-01` and rows of group names can span as much. Names follow them.
    let overlies_names = |at: usize| {
        let has_numbers = |row: &Vec<&str>| row.iter().any(|cell| is_number(cell));
        filled[at].len() > filled[header].len()
            && are_names(&rows[at])
            && rows.get(at + 1).is_some_and(has_numbers)
    };
    if let Some(fuller) = (header + 1..rows.len())
        .find(|&at| filled[at].len() > filled[header].len() || at > header + 5)
    {
        let is_data = |row: &Vec<&str>| row.iter().filter(|cell| is_number(cell)).count() > 1;
        if overlies_names(fuller) && !rows[header + 1..fuller].iter().any(is_data) {
            header = fuller;
        }
    }
    header
}

fn is_number(cell: &str) -> bool {
    parse_written(cell, Some(crate::Decimal::Point)).is_ok()
}

/// Whether a row holds only distinct words.
fn are_names(row: &[&str]) -> bool {
    let mut seen = HashSet::default();
    row.iter()
        .copied()
        .all(|cell| cell.is_empty() || (!is_number(cell) && !is_missing(cell) && seen.insert(cell)))
}
