//! A block of whole rows, parsed into columns.

use super::scanner::{Scanner, line_breaks};
use super::tile::{Row, TILE_ROWS, Tile};
use crate::cells::Cells;
use crate::quoted;
use crate::read::header::is_remark;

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
