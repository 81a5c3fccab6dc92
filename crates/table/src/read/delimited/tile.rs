//! Some rows, read a column at a time. The cells of a column are alike and do not wait on each other, so
//! SIMD can read several at once.

use super::scanner::Scanner;
use crate::cells::{Cells, trim};
use crate::limits;
use crate::plain::{COMMA, NOT_SHORT, eight_bytes, plain_prefix, short_cells};

/// So many rows stay in the cache from one column to the next.
pub(super) const TILE_ROWS: usize = 128;

/// What is left of a row. Once its last cell is read, `at` is past `end`.
pub(super) struct Row {
    pub at: usize,
    pub end: usize,
}

/// A column's cells in some rows, as far as [`short_cells`] can read them.
pub(super) struct Tile {
    starts: [[u8; 8]; TILE_ROWS],
    values: [f64; TILE_ROWS],
    widths: [u8; TILE_ROWS],
}

impl Tile {
    pub fn new() -> Self {
        Self { starts: [[0; 8]; TILE_ROWS], values: [0.0; TILE_ROWS], widths: [0; TILE_ROWS] }
    }

    fn read_short(&mut self, bytes: &[u8], delimiter: u8, rows: &[Row]) -> (&[f64], &[u8]) {
        let start_of =
            |row: &Row| if row.at > row.end { [0; 8] } else { eight_bytes(bytes, row.at) };
        let is_long = |row: &Row| start_of(row).iter().all(|&c| c != delimiter && c > b'\r');
        let (values, widths) = (&mut self.values[..rows.len()], &mut self.widths[..rows.len()]);
        // A column of long cells is not worth the try.
        if rows.iter().take(8).all(is_long) {
            widths.fill(NOT_SHORT);
        } else {
            self.starts.iter_mut().zip(rows).for_each(|(start, row)| *start = start_of(row));
            short_cells(&self.starts[..rows.len()], delimiter, values, widths);
        }
        (values, widths)
    }

    /// Moves the next cell of each of `rows` to `cells`. Most of the time of reading a file is spent here.
    #[inline(never)]
    pub fn read(
        &mut self,
        text: &str,
        delimiter: u8,
        rows: &mut [Row],
        cells: &mut Cells,
        is_optional: bool,
    ) -> Option<()> {
        let (values, widths) = self.read_short(text.as_bytes(), delimiter, rows);
        if !widths.contains(&NOT_SHORT) {
            cells.extend_written(values, widths);
            rows.iter_mut()
                .zip(widths)
                .for_each(|(row, width)| row.at += usize::from(width % COMMA) + 1);
            return Some(());
        }
        for ((row, &value), &width) in rows.iter_mut().zip(values).zip(widths) {
            if width != NOT_SHORT {
                cells.push_plain(value, width);
                row.at += usize::from(width % COMMA) + 1;
            } else if row.at > row.end {
                is_optional.then(|| cells.push_empty())?;
            } else {
                row.at += read_cell(text, row, delimiter, cells)? + 1;
            }
        }
        Some(())
    }
}

/// Moves the next cell of `row` to `cells`, and gives its length.
#[inline(always)]
fn read_cell(text: &str, row: &Row, delimiter: u8, cells: &mut Cells) -> Option<usize> {
    let bytes = &text.as_bytes()[row.at..];
    if let Some(plain) = plain_prefix(bytes, delimiter != b',')
        && (row.at + plain.length == row.end || bytes[plain.length] == delimiter)
    {
        cells.push_plain(plain.value, plain.width);
        return Some(plain.length);
    }
    read_text(&text[row.at..row.end], delimiter, cells)
}

#[inline(never)]
fn read_text(rest: &str, delimiter: u8, cells: &mut Cells) -> Option<usize> {
    // What starts with a letter has no quotes and is no number.
    if rest.as_bytes().first().is_some_and(u8::is_ascii_alphabetic) {
        let length = memchr::memchr(delimiter, rest.as_bytes()).unwrap_or(rest.len());
        let word = trim(&rest[..length]);
        limits::check_cell(word).ok()?;
        cells.push_word(word);
        return Some(length);
    }
    let mut scanner = Scanner::new(rest, delimiter);
    cells.push_text(&scanner.cell().ok()?);
    Some(scanner.at)
}
