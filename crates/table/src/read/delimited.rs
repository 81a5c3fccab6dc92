//! CSV and its kin. Blocks of whole rows are parsed in parallel while the next ones are read.

use csv_nose::Sniffer;
use rayon::prelude::*;

use super::draft::{Draft, no_rows};
use super::scanner::{Scanner, last_row_end};
use super::text::Text;
use super::{Amount, ReadOptions, header};
use crate::cells::Cells;
use crate::error::RowNumbers;
use crate::{Error, limits};

const BLOCKS_PER_BATCH: usize = 16;
/// Text that stays unread until the file ends, so that the last batch holds the whole footer.
const HELD_BACK_BYTES: usize = 1 << 13;

pub(super) struct Delimited<'a> {
    text: Text<'a>,
    shape: Shape,
    names: Vec<String>,
    /// The blocks of the next batch.
    blocks: Vec<String>,
    /// The number of the line at which they start.
    line: usize,
    has_given_rows: bool,
}

/// What every row of a file has in common.
#[derive(Debug, Clone, Copy)]
struct Shape {
    delimiter: u8,
    width: usize,
    /// Cells past the last named column may be left off.
    least_width: usize,
}

/// Parsed rows. Lines count from the start of the block.
struct Block {
    cells: Cells,
    row_lines: Vec<usize>,
    lines: usize,
    problem: Option<(usize, String)>,
}

impl<'a> Delimited<'a> {
    pub fn open(mut text: Text<'a>, options: &ReadOptions) -> Result<Self, Error> {
        let source = text.source().to_owned();
        let line_ends =
            |text: &str| memchr::memchr2_iter(b'\n', b'\r', text.as_bytes()).take(12).count();
        while !text.has_ended
            && text.pending.len() <= limits::LINE_BYTES
            && line_ends(&text.pending) < 12
        {
            text.read_more()?;
        }
        if text.pending.trim().is_empty() {
            return Err(no_rows(&source));
        }
        let declared = take_separator_line(&mut text.pending);
        let first_line = 1 + usize::from(declared.is_some());
        let delimiter = match options.delimiter.map(|given| given.0).or(declared) {
            Some(delimiter) => delimiter,
            None => detect_delimiter(&source, &text.pending)?,
        };
        let whole_rows = if text.has_ended {
            Some(text.pending.len())
        } else {
            last_row_end(text.pending.as_bytes(), delimiter)
        };
        let head = &text.pending[..whole_rows.ok_or_else(|| endless_row(&source))?];
        let Head { names, bytes, lines } = Head::read(head, delimiter, !options.no_header)
            .map_err(|(line, problem)| {
                Error::invalid(format!("{source}, line {}", first_line + line), problem)
            })?;
        limits::check_shape(&source, 0, names.len(), limits::CELLS)?;
        let least_width =
            names.iter().rposition(|name| !name.is_empty()).ok_or_else(|| no_rows(&source))? + 1;
        let shape = Shape { delimiter, width: names.len(), least_width };
        text.pending.drain(..bytes);
        let blocks = read_blocks(&mut text, delimiter)?;
        Ok(Self { text, shape, names, blocks, line: first_line + lines, has_given_rows: false })
    }

    pub fn read(&mut self, amount: Amount) -> Result<Option<Draft>, Error> {
        let mut columns = vec![Cells::default(); self.shape.width];
        let mut lines = Vec::new();
        while !self.blocks.is_empty() && (amount == Amount::All || lines.is_empty()) {
            self.append_batch(&mut columns, &mut lines)?;
        }
        if std::mem::replace(&mut self.has_given_rows, true) && lines.is_empty() {
            return Ok(None);
        }
        let mut draft = Draft::new(
            self.text.source(),
            RowNumbers::Listed("line", lines),
            self.names.clone(),
            columns,
        );
        if self.blocks.is_empty() {
            draft.drop_footer();
        }
        Ok(Some(draft))
    }

    fn append_batch(&mut self, columns: &mut [Cells], lines: &mut Vec<usize>) -> Result<(), Error> {
        let shape = self.shape;
        let parse = || self.blocks.par_iter().map(|block| shape.parse(block)).collect::<Vec<_>>();
        let (next, parsed) = rayon::join(|| read_blocks(&mut self.text, shape.delimiter), parse);
        for block in &parsed {
            if let Some((line, problem)) = &block.problem {
                return Err(Error::invalid(
                    format!("{}, line {}", self.text.source(), self.line + line),
                    problem,
                ));
            }
            lines.extend(block.row_lines.iter().map(|line| self.line + line));
            self.line += block.lines;
        }
        self.blocks = next?;
        limits::check_shape(self.text.source(), lines.len(), shape.width, limits::CELLS)?;
        // Eight neighbouring columns share the cache lines of a block.
        let together = shape.width.div_ceil(8).min(8);
        columns.par_chunks_mut(together).enumerate().for_each(|(group, columns)| {
            columns.iter_mut().for_each(|cells| cells.reserve(lines.len() - cells.len()));
            for block in &parsed {
                for (offset, cells) in columns.iter_mut().enumerate() {
                    cells.append_column(&block.cells, group * together + offset, shape.width);
                }
            }
        });
        Ok(())
    }
}

/// Takes off the `sep=;` line with which a file tells Excel its delimiter.
fn take_separator_line(text: &mut String) -> Option<u8> {
    let (delimiter, length) = match *text.as_bytes() {
        [b's', b'e', b'p', b'=', delimiter, b'\r', b'\n', ..] => (delimiter, 7),
        [b's', b'e', b'p', b'=', delimiter, b'\r' | b'\n', ..] => (delimiter, 6),
        _ => return None,
    };
    text.drain(..length);
    Some(delimiter)
}

fn detect_delimiter(source: &str, text: &str) -> Result<u8, Error> {
    let bytes = &text.as_bytes()[..text.len().min(1 << 13)];
    let sample = &bytes[..memchr::memchr_iter(b'\n', bytes)
        .take(30)
        .last()
        .filter(|_| bytes.len() < text.len())
        .unwrap_or(bytes.len())];
    let found = Sniffer::new()
        .sniff_bytes(sample)
        .ok()
        .map(|found| found.dialect.delimiter)
        .filter(u8::is_ascii);
    found.ok_or_else(|| {
        Error::invalid(source, "cannot tell what separates its cells. Pass --delimiter")
    })
}

fn endless_row(source: &str) -> Error {
    let problem = format!(
        "a row is past the limit of {} bytes. Look for a quote that is never closed",
        limits::LINE_BYTES
    );
    Error::invalid(source, problem)
}

fn read_blocks(text: &mut Text, delimiter: u8) -> Result<Vec<String>, Error> {
    let mut blocks = Vec::new();
    while blocks.len() < BLOCKS_PER_BATCH && !text.has_ended {
        let usable = text.pending.len().saturating_sub(HELD_BACK_BYTES);
        let wanted = match last_row_end(&text.pending.as_bytes()[..usable], delimiter) {
            Some(end) => {
                let rest = text.pending.split_off(end);
                blocks.push(std::mem::replace(&mut text.pending, rest));
                text.pending.len() + 1
            }
            None if usable > limits::LINE_BYTES => return Err(endless_row(text.source())),
            None => (text.pending.len() * 2).clamp(1, limits::LINE_BYTES + HELD_BACK_BYTES + 1),
        };
        while !text.has_ended && text.pending.len() < wanted {
            text.read_more()?;
        }
    }
    if text.has_ended && !text.pending.is_empty() {
        blocks.push(std::mem::take(&mut text.pending));
    }
    Ok(blocks)
}

/// The columns' names, and how much of the text lies above the data.
struct Head {
    names: Vec<String>,
    bytes: usize,
    lines: usize,
}

impl Head {
    fn read(text: &str, delimiter: u8, has_header: bool) -> Result<Self, (usize, String)> {
        let mut scanner = Scanner::new(text, delimiter);
        let (mut rows, mut spans, mut cells) = (Vec::new(), Vec::new(), 0);
        while !scanner.is_done()
            && rows.len() < header::SAMPLE_ROWS
            && (cells < 20_000 || rows.len() < 4)
        {
            let start = (scanner.at, scanner.lines);
            let row = scanner.row_of_text().map_err(|problem| (start.1, problem))?;
            if row.len() > limits::COLUMNS {
                return Err((
                    start.1,
                    format!(
                        "the row is past the limit of {} columns. Keep only those that you need",
                        limits::COLUMNS
                    ),
                ));
            }
            if row.iter().any(|cell| !cell.is_empty()) {
                cells += row.len();
                rows.push(row);
                spans.push([start, (scanner.at, scanner.lines)]);
            }
        }
        let at = header::find(&rows, has_header);
        let Some(row) = rows.get(at) else {
            return Ok(Self { names: Vec::new(), bytes: 0, lines: 0 });
        };
        let (bytes, lines) = spans[at][usize::from(has_header)];
        if !has_header {
            return Ok(Self { names: header::positions(row.len()), bytes, lines });
        }
        let mut names: Vec<String> = row.iter().map(|name| name.to_string()).collect();
        // R's write.table gives its row names, which are distinct, no cell in the header.
        let below = &rows[at + 1..];
        let is_one_longer = below.iter().all(|row| row.len() == names.len() + 1)
            && below.iter().any(|row| !row[names.len()].is_empty());
        let starts_quoted = |row: usize| text[spans[row][0].0..].starts_with('"');
        let is_numbered =
            || below.iter().zip(1..).all(|(row, number): (_, usize)| row[0] == number.to_string());
        if is_one_longer
            && ((at..rows.len()).all(starts_quoted) || (below.len() > 2 && is_numbered()))
        {
            names.insert(0, String::new());
        }
        Ok(Self { names, bytes, lines })
    }
}

impl Shape {
    fn parse(self, text: &str) -> Block {
        let mut scanner = Scanner::new(text, self.delimiter);
        let mut block = Block {
            cells: Cells::with_capacity(text.len() / 4),
            row_lines: Vec::new(),
            lines: 0,
            problem: None,
        };
        while !scanner.is_done() && block.problem.is_none() {
            let (line, start) = (scanner.lines, block.cells.len());
            match scanner
                .row_into(&mut block.cells)
                .and_then(|()| self.fit(&mut block.cells, start))
            {
                Ok(true) => block.row_lines.push(line),
                Ok(false) => block.cells.resize(start),
                Err(problem) => block.problem = Some((line, problem)),
            }
        }
        block.lines = scanner.lines;
        block
    }

    /// Gives the row that begins at `start` the table's width, and tells whether it is data.
    fn fit(self, cells: &mut Cells, start: usize) -> Result<bool, String> {
        let count = cells.len() - start;
        let are_blank = |from: usize| (from..cells.len()).all(|at| cells.is_blank(at));
        let is_rule = |at: usize| {
            cells.is_blank(at)
                || (cells.numbers[at].is_nan()
                    && cells.text(at).trim_matches(':').starts_with("---"))
        };
        if are_blank(start) || (self.delimiter == b'|' && (start..cells.len()).all(is_rule)) {
            return Ok(false);
        }
        if count == self.width {
            return Ok(true);
        }
        if count >= self.least_width && are_blank(start + self.width) {
            cells.resize(start + self.width);
            return Ok(true);
        }
        if header::is_remark(&cells.text(start))
            && (count == 1 || cells.text(start).starts_with("# "))
        {
            return Ok(false);
        }
        let delimiter = crate::quoted(&char::from(self.delimiter).to_string());
        let mend = if count > self.width {
            "Put quotes around a cell that contains it"
        } else {
            "Give the row all its cells, empty or not"
        };
        Err(format!(
            "split at {delimiter}, this row has {count} cells and the table has {}. {mend}, or pass the right --delimiter",
            self.width
        ))
    }
}
