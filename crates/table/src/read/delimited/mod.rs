//! CSV and its kin. Blocks of whole rows are parsed in parallel while the next ones are read.

mod block;
mod head;
mod scanner;

use rayon::prelude::*;

use self::block::{Block, Shape};
use self::head::{Head, detect_delimiter, take_separator_line};
use self::scanner::last_row_end;
use super::draft::{Draft, no_rows};
use super::text::Text;
use super::{Amount, ReadOptions};
use crate::cells::Cells;
use crate::error::RowNumbers;
use crate::{Error, limits, quoted};

const BLOCKS_PER_BATCH: usize = 8;
/// A block has some dozens of rows even in a very wide table, since it pays a little for each column.
const BLOCK_BYTES_PER_COLUMN: usize = 400;
/// Text that stays unread until the file ends, so that the last batch holds the whole footer.
const HELD_BACK_BYTES: usize = 1 << 13;
/// How far past the last named column a value may stand.
const UNNAMED_COLUMNS: usize = 16;

pub(super) struct Delimited<'a> {
    text: Text<'a>,
    shape: Shape,
    names: Vec<String>,
    /// The text of the next batch's blocks.
    texts: Vec<String>,
    blocks: Vec<Block>,
    /// The number of the line at which the next batch starts.
    line: usize,
    has_given_rows: bool,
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
            text.read_to(text.pending.len() * 2)?;
        }
        if text.pending.trim().is_empty() {
            return Err(no_rows(&source));
        }
        let declared = take_separator_line(&mut text.pending);
        let first_line = 1 + usize::from(declared.is_some());
        let given = options.delimiter.map(|given| given.0).or(declared);
        let delimiter = given.map_or_else(|| detect_delimiter(&source, &text.pending), Ok)?;
        let whole_rows = next_rows(&mut text, delimiter, 0)?;
        let Head { mut names, bytes, lines } =
            Head::read(&text.pending[..whole_rows], delimiter, !options.no_header).map_err(
                |(line, problem)| {
                    Error::invalid(format!("{source}, line {}", first_line + line), problem)
                },
            )?;
        let least_width =
            names.iter().rposition(|name| !name.is_empty()).ok_or_else(|| no_rows(&source))? + 1;
        names.truncate(least_width + UNNAMED_COLUMNS);
        let is_many_cells =
            |text: &&str| ['\t', ';', '|'].iter().any(|&mark| text.matches(mark).count() > 5);
        let above =
            text.pending[..bytes].lines().filter(|line| !line.contains(char::from(delimiter)));
        if let Some(cells) = names
            .iter()
            .map(String::as_str)
            .chain(above)
            .find(is_many_cells)
            .filter(|_| given.is_none())
        {
            return Err(Error::invalid(
                source,
                format!(
                    "{} seems to be several cells. Say what separates them, with --delimiter",
                    quoted(cells)
                ),
            ));
        }
        let shape = Shape { delimiter, width: names.len(), least_width };
        text.pending.drain(..bytes);
        let texts = read_blocks(&mut text, shape)?;
        Ok(Self {
            text,
            shape,
            names,
            texts,
            blocks: Vec::new(),
            line: first_line + lines,
            has_given_rows: false,
        })
    }

    pub fn read(&mut self, amount: Amount) -> Result<Option<Draft>, Error> {
        let mut columns = vec![Cells::default(); self.shape.width];
        let mut lines = Vec::new();
        while !self.texts.is_empty() && (amount == Amount::All || lines.is_empty()) {
            self.append_batch(&mut columns, &mut lines, amount)?;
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
        if self.texts.is_empty() {
            draft.drop_footer();
        }
        Ok(Some(draft))
    }

    fn append_batch(
        &mut self,
        columns: &mut [Cells],
        lines: &mut Vec<usize>,
        amount: Amount,
    ) -> Result<(), Error> {
        let shape = self.shape;
        let is_first = lines.is_empty();
        let share_read = self.text.share_read().filter(|_| is_first && amount == Amount::All);
        self.blocks.resize_with(self.texts.len(), Block::default);
        let blocks = self.blocks.par_iter_mut().zip(&self.texts).with_max_len(1);
        let (next, ()) = rayon::join(
            || read_blocks(&mut self.text, shape),
            || blocks.for_each(|(block, text)| block.parse(text, shape)),
        );
        for block in &self.blocks {
            if let Some((line, problem)) = &block.problem {
                return Err(Error::invalid(
                    format!("{}, line {}", self.text.source(), self.line + line),
                    problem,
                ));
            }
            lines.extend(block.row_lines.iter().map(|line| self.line + line));
            self.line += block.lines;
        }
        self.texts = next?;
        // The first batch tells about how many rows there will be. That refuses a huge file at once, and
        // saves copying the columns as they grow.
        let expected =
            share_read.map_or(lines.len(), |share| (lines.len() as f64 / share) as usize);
        limits::check_shape(self.text.source(), expected, shape.width, limits::CELLS)?;
        let expected = expected + share_read.map_or(0, |_| expected / 32);
        columns.par_iter_mut().enumerate().for_each(|(at, cells)| {
            cells.reserve(expected - cells.len());
            self.blocks.iter().for_each(|block| cells.append(&block.columns[at]));
        });
        Ok(())
    }
}

/// The length of the whole rows that are pending, leaving `held_back` bytes. Reads on until there is one, or the file ends.
fn next_rows(text: &mut Text, delimiter: u8, held_back: usize) -> Result<usize, Error> {
    while !text.has_ended {
        let usable = text.pending.len().saturating_sub(held_back);
        match last_row_end(&text.pending.as_bytes()[..usable], delimiter) {
            Some(end) => return Ok(end),
            None if usable > limits::LINE_BYTES => {
                let problem = format!(
                    "a row is past the limit of {} bytes. Look for a quote that is never closed",
                    limits::LINE_BYTES
                );
                return Err(Error::invalid(text.source(), problem));
            }
            None => text.read_to((text.pending.len() * 2).min(limits::LINE_BYTES + held_back))?,
        }
    }
    Ok(text.pending.len())
}

fn read_blocks(text: &mut Text, shape: Shape) -> Result<Vec<String>, Error> {
    let least =
        (shape.width * BLOCK_BYTES_PER_COLUMN).clamp(4 * HELD_BACK_BYTES, limits::LINE_BYTES / 4);
    let mut texts = Vec::new();
    while texts.len() < BLOCKS_PER_BATCH && !(text.has_ended && text.pending.is_empty()) {
        if text.pending.len() < least {
            text.read_to(least)?;
        }
        let end = next_rows(text, shape.delimiter, HELD_BACK_BYTES)?;
        let rest = text.pending.split_off(end);
        texts.push(std::mem::replace(&mut text.pending, rest));
    }
    Ok(texts)
}
