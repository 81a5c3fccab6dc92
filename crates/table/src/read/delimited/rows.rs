//! The rows of delimited text, as the `csv` crate splits them, each with its line.

use std::io::{self, Read};

use csv::{Reader, ReaderBuilder, StringRecord};

use crate::cells::trim;
use crate::read::faults::at_line;
use crate::read::text::Text;
use crate::write::unguarded;
use crate::{Error, limits};

pub(super) struct Row {
    pub cells: StringRecord,
    pub line: usize,
    pub starts_quoted: bool,
}

impl Row {
    /// The cell in column `at`, which is empty past the row's end.
    pub fn cell(&self, at: usize) -> &str {
        unguarded(trim(self.cells.get(at).unwrap_or("")))
    }

    pub fn texts(&self) -> impl Iterator<Item = &str> {
        (0..self.cells.len()).map(|at| self.cell(at))
    }
}

pub(super) struct Rows<'a> {
    reader: Reader<Window<'a>>,
    delimiter: u8,
    lines: LineCounter,
    /// The bytes and the cells of the last row, which the next is likely to need.
    last_size: (usize, usize),
}

fn reader_of<R: Read>(text: R, delimiter: u8) -> Reader<R> {
    ReaderBuilder::new().delimiter(delimiter).has_headers(false).flexible(true).from_reader(text)
}

impl<'a> Rows<'a> {
    pub fn new(text: Text<'a>, delimiter: u8, line: usize) -> Self {
        let reader = reader_of(Window { text, row_start: 0, given: 0 }, delimiter);
        Self { reader, delimiter, lines: LineCounter { line, last: 0 }, last_size: (0, 0) }
    }

    pub fn text(&self) -> &Text<'a> {
        &self.reader.get_ref().text
    }

    pub fn bytes_read(&self) -> usize {
        self.reader.position().byte() as usize
    }

    pub fn next(&mut self) -> Result<Option<Row>, Error> {
        let start = self.bytes_read();
        let mut cells = StringRecord::with_capacity(self.last_size.0, self.last_size.1);
        if !self.reader.read_record(&mut cells).map_err(|reason| self.failure(reason))? {
            return Ok(None);
        }
        let length = self.bytes_read() - start;
        self.last_size = (length + length / 4, cells.len() + 1);
        let Window { text, row_start, .. } = self.reader.get_mut();
        let taken = &text.pending[*row_start..][..length];
        *row_start += length;
        let raw = taken.trim_start_matches(['\r', '\n']);
        self.lines.pass(&taken[..length - raw.len()]);
        let line = self.lines.line;
        self.lines.pass(raw);
        let cells = tidied(cells, raw, self.delimiter)
            .map_err(|problem| at_line(text.source(), line, problem))?;
        Ok(Some(Row { cells, line, starts_quoted: raw.starts_with('"') }))
    }

    fn failure(&self, reason: csv::Error) -> Error {
        let message = reason.to_string();
        let csv::ErrorKind::Io(cause) = reason.into_kind() else {
            return Error::at(self.text().source(), message);
        };
        cause.downcast().unwrap_or_else(|cause| Error::reading(self.text().source(), cause))
    }
}

/// `cells` without the padding that people put before a quote or between columns. `raw` is their text.
fn tidied(mut cells: StringRecord, raw: &str, delimiter: u8) -> Result<StringRecord, String> {
    if raw.contains('"') {
        if cells.iter().any(|cell| cell.starts_with(' ') && cell.trim_start().starts_with('"'))
            && let padding = format!("{} ", char::from(delimiter))
            && raw.split(&padding).skip(1).any(|rest| rest.trim_start().starts_with('"'))
        {
            let tight = without_spaces_before_quotes(raw, delimiter);
            reader_of(tight.as_bytes(), delimiter)
                .read_record(&mut cells)
                .map_err(|reason| reason.to_string())?;
        }
        // The library forgives a stray quote, and would take the rows below it for one cell.
        let is_closed = |cell: &str| raw.contains(&format!("\"{}\"", cell.replace('"', "\"\"")));
        if cells.iter().any(|cell| cell.contains(['\n', '\r']) && !is_closed(cell)) {
            return Err(
                "a cell opens with a quote that is never closed. Close it or remove it".into()
            );
        }
    }
    if delimiter == b' ' && !raw.contains("\"\"") {
        cells = cells.iter().filter(|cell| !cell.is_empty()).collect();
    }
    if raw.len() > limits::CELL_BYTES {
        cells.iter().try_for_each(limits::check_cell)?;
    }
    Ok(cells)
}

fn without_spaces_before_quotes(raw: &str, delimiter: u8) -> String {
    let pieces = raw.split('"').enumerate().map(|(at, piece)| {
        let tight = piece.trim_end_matches(' ');
        if at % 2 == 0 && tight.ends_with(char::from(delimiter)) { tight } else { piece }
    });
    pieces.collect::<Vec<_>>().join("\"")
}

/// The library counts only `\n`, and gives a row the number of the blank lines above it.
struct LineCounter {
    line: usize,
    last: u8,
}

impl LineCounter {
    fn pass(&mut self, text: &str) {
        let bytes = text.as_bytes();
        let before = |at: usize| at.checked_sub(1).map_or(self.last, |before| bytes[before]);
        let ends = memchr::memchr2_iter(b'\n', b'\r', bytes);
        self.line += ends.filter(|&at| bytes[at] == b'\r' || before(at) != b'\r').count();
        self.last = bytes.last().copied().unwrap_or(self.last);
    }
}

/// Feeds the library, and keeps the text of the row that it is reading.
struct Window<'a> {
    text: Text<'a>,
    row_start: usize,
    given: usize,
}

impl Read for Window<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.given == self.text.pending.len() {
            self.text.pending.drain(..self.row_start);
            (self.given, self.row_start) = (self.given - self.row_start, 0);
            limits::check_row(self.text.source(), self.given)
                .and_then(|()| self.text.read_to(self.given + 1))
                .map_err(io::Error::other)?;
        }
        (&self.text.pending.as_bytes()[self.given..])
            .read(buffer)
            .inspect(|count| self.given += count)
    }
}
