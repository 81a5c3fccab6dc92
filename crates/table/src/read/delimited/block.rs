//! A block of whole rows, parsed into columns.
//!
//! The rows are found first, and then read a column at a time. The cells of a column are alike and do
//! not wait on each other, so that SIMD can read several at once.

use super::scanner::{Scanner, line_breaks};
use crate::cells::{Cells, trim};
use crate::plain::{NOT_SHORT, eight_bytes, plain_prefix, short_cells};
use crate::read::header::is_remark;
use crate::{limits, quoted};

/// So many rows stay in the cache from one column to the next.
const TILE_ROWS: usize = 128;

/// What every row of a file has in common.
#[derive(Debug, Clone, Copy)]
pub(super) struct Shape {
    pub delimiter: u8,
    pub width: usize,
    /// Cells past the last named column may be left off.
    pub least_width: usize,
}

/// A line, counted from the start of the text, and what is wrong with it.
pub(super) type Problem = (usize, String);

/// Parsed rows. Lines count from the start of the block.
#[derive(Default)]
pub(super) struct Block {
    pub columns: Vec<Cells>,
    pub row_lines: Vec<usize>,
    pub lines: usize,
    rows: Vec<Row>,
}

/// What is left of a row. Once its last cell is read, `at` is past `end`.
struct Row {
    at: usize,
    end: usize,
}

impl Block {
    /// Parses `text` in place of what the block held, whose memory is used again.
    pub fn parse(&mut self, text: &str, shape: Shape) -> Result<(), Problem> {
        self.find_rows(text, shape)
            .and_then(|()| self.read_cells(text, shape))
            .ok_or_else(|| first_problem(text, shape))
    }

    fn find_rows(&mut self, text: &str, shape: Shape) -> Option<()> {
        let bytes = text.as_bytes();
        self.rows.clear();
        self.row_lines.clear();
        self.lines = 0;
        let (mut at, has_quotes) = (0, memchr::memchr(b'"', bytes).is_some());
        for end in line_breaks(bytes, shape.delimiter).chain([bytes.len()]) {
            if end > at && is_data(&text[at..end], shape)? {
                self.rows.push(Row { at, end });
                self.row_lines.push(self.lines);
            }
            // Quoted cells can hold line ends, and the `\r` of `\r\n` ends no line.
            let within =
                if has_quotes { memchr::memchr_iter(b'\n', &bytes[at..end]).count() } else { 0 };
            self.lines += within + usize::from(!matches!(bytes[end..], [] | [b'\r', b'\n', ..]));
            at = end + 1;
        }
        Some(())
    }

    fn read_cells(&mut self, text: &str, shape: Shape) -> Option<()> {
        let most_rows = self.rows.len().min(text.len() / shape.least_width + 1);
        self.columns.resize_with(shape.width, Cells::default);
        for cells in &mut self.columns {
            cells.clear();
            cells.reserve(most_rows);
        }
        let mut tile = Tile::new();
        for rows in self.rows.chunks_mut(TILE_ROWS) {
            for (column, cells) in self.columns.iter_mut().enumerate() {
                tile.read(text, shape.delimiter, rows, cells, column >= shape.least_width)?;
            }
            for row in rows.iter().filter(|row| row.at < row.end) {
                let beyond = Scanner::new(&text[row.at..row.end], shape.delimiter).row().ok()?;
                beyond.iter().all(|cell| cell.is_empty()).then_some(())?;
            }
        }
        Some(())
    }
}

/// A column's cells in some rows, as far as [`short_cells`] can read them.
struct Tile {
    starts: [[u8; 8]; TILE_ROWS],
    values: [f64; TILE_ROWS],
    lengths: [u8; TILE_ROWS],
}

impl Tile {
    fn new() -> Self {
        Self { starts: [[0; 8]; TILE_ROWS], values: [0.0; TILE_ROWS], lengths: [0; TILE_ROWS] }
    }

    fn read_short(&mut self, bytes: &[u8], delimiter: u8, rows: &[Row]) -> (&[f64], &[u8]) {
        let start_of =
            |row: &Row| if row.at > row.end { [0; 8] } else { eight_bytes(bytes, row.at) };
        let is_long = |row: &Row| start_of(row).iter().all(|&c| c != delimiter && c > b'\r');
        let (values, lengths) = (&mut self.values[..rows.len()], &mut self.lengths[..rows.len()]);
        // A column of long cells is not worth the try.
        if rows.iter().take(8).all(is_long) {
            lengths.fill(NOT_SHORT);
        } else {
            self.starts.iter_mut().zip(rows).for_each(|(start, row)| *start = start_of(row));
            short_cells(&self.starts[..rows.len()], delimiter, values, lengths);
        }
        (values, lengths)
    }

    /// Moves the next cell of each of `rows` to `cells`. Most of the time of reading a file is spent here.
    #[inline(never)]
    fn read(
        &mut self,
        text: &str,
        delimiter: u8,
        rows: &mut [Row],
        cells: &mut Cells,
        is_optional: bool,
    ) -> Option<()> {
        let (values, lengths) = self.read_short(text.as_bytes(), delimiter, rows);
        if !lengths.contains(&NOT_SHORT) {
            cells.extend_written(values, lengths);
            rows.iter_mut()
                .zip(lengths)
                .for_each(|(row, length)| row.at += usize::from(*length) + 1);
            return Some(());
        }
        for ((row, &value), &length) in rows.iter_mut().zip(values).zip(lengths) {
            if length != NOT_SHORT {
                cells.push_plain(value, length);
                row.at += usize::from(length) + 1;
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
    if let Some(plain) = plain_prefix(bytes)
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

/// Whether `row` is data, and not blank or a remark. `None` if it is found to be broken.
fn is_data(row: &str, shape: Shape) -> Option<bool> {
    let is_lead = |c: u8| c == shape.delimiter || matches!(c, b' ' | b'"' | b'-');
    if row.bytes().find(|&c| !is_lead(c)).is_some_and(|first| first.is_ascii_alphanumeric()) {
        return Some(true);
    }
    judge_row(&mut Scanner::new(row, shape.delimiter), shape).ok()
}

fn first_problem(text: &str, shape: Shape) -> Problem {
    let mut scanner = Scanner::new(text, shape.delimiter);
    while !scanner.is_done() {
        let line = scanner.lines;
        if let Err(problem) = judge_row(&mut scanner, shape) {
            return (line, problem);
        }
    }
    (0, "the rows from here on cannot be told apart. Pass the right --delimiter".into())
}

/// Passes a row, and tells whether it is data or what is wrong with it.
fn judge_row(scanner: &mut Scanner, shape: Shape) -> Result<bool, String> {
    let mut cells = scanner.row()?;
    while cells.len() > shape.width && cells.pop_if(|cell| cell.is_empty()).is_some() {}
    let count = cells.len();
    // The line below a Markdown table's header.
    let is_rule = |cell: &str| {
        shape.delimiter == b'|' && cell.len() > 2 && cell.bytes().all(|c| c == b'-' || c == b':')
    };
    if count <= shape.width && cells.iter().all(|cell| cell.is_empty() || is_rule(cell)) {
        return Ok(false);
    }
    if (shape.least_width..=shape.width).contains(&count) {
        return Ok(true);
    }
    if is_remark(&cells[0]) && (count == 1 || cells[0].starts_with("# ")) {
        return Ok(false);
    }
    let mend = if count > shape.width {
        "Put quotes around a cell that contains it"
    } else {
        "Give the row all its cells, empty or not"
    };
    let delimiter = quoted(&char::from(shape.delimiter).to_string());
    Err(format!(
        "split at {delimiter}, this row has {count} cells and the table has {}. {mend}, or pass the right --delimiter",
        shape.width
    ))
}
