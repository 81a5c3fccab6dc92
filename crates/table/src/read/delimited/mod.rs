//! CSV and its kin. Blocks of whole rows are parsed in parallel while the next ones are read.

mod block;
mod head;
mod scanner;
mod tile;

use rayon::prelude::*;

use self::block::{Block, Shape};
use self::head::Head;
use self::scanner::last_row_end;
use super::draft::Draft;
use super::text::Text;
use super::{Amount, ReadOptions, at_line};
use crate::cells::Cells;
use crate::error::RowNumbers;
use crate::{Error, limits};

/// So many blocks are parsed at once. More would take fresh memory, which is slow to get.
const BLOCKS_PER_WAVE: usize = 8;
const BATCH_BYTES: usize = 2 << 20;
/// A block has some dozens of rows even in a very wide table, since it pays a little for each column.
const BLOCK_BYTES_PER_COLUMN: usize = 400;
/// Text that stays unread until the file ends, so that the last batch holds the whole footer.
const HELD_BACK_BYTES: usize = 1 << 13;

pub(super) struct Delimited<'a> {
    text: Text<'a>,
    names: Vec<String>,
    /// The text of the next blocks.
    texts: Vec<String>,
    parser: Parser,
    has_given_rows: bool,
}

impl<'a> Delimited<'a> {
    pub fn open(mut text: Text<'a>, options: &ReadOptions) -> Result<Self, Error> {
        let Head { names, shape, next_line } = Head::take(&mut text, options)?;
        let texts = read_blocks(&mut text, shape)?;
        let parser = Parser { source: text.source().into(), shape, blocks: Vec::new(), next_line };
        Ok(Self { text, names, texts, parser, has_given_rows: false })
    }

    pub fn read(&mut self, amount: Amount) -> Result<Option<Draft>, Error> {
        let shape = self.parser.shape;
        let mut rows = Rows { columns: vec![Cells::default(); shape.width], lines: Vec::new() };
        let mut bytes = 0;
        let has_room = |bytes, rows: &Rows| {
            amount == Amount::All || bytes < BATCH_BYTES || rows.lines.is_empty()
        };
        while !self.texts.is_empty() && has_room(bytes, &rows) {
            let share_read = self.text.share_read();
            let is_first_of_all = amount == Amount::All && rows.lines.is_empty();
            let (next, parsed) = rayon::join(
                || read_blocks(&mut self.text, shape),
                || {
                    self.parser.append(
                        &self.texts,
                        share_read.filter(|_| is_first_of_all),
                        &mut rows,
                    )
                },
            );
            parsed?;
            bytes += self.texts.iter().map(String::len).sum::<usize>();
            if share_read.is_none() && amount == Amount::All {
                limits::check_piped(self.text.source(), bytes, rows.lines.len(), shape.width)?;
            }
            self.texts = next?;
        }
        if std::mem::replace(&mut self.has_given_rows, true) && rows.lines.is_empty() {
            return Ok(None);
        }
        let lines = RowNumbers::Listed("line", rows.lines);
        let mut draft = Draft::new(self.text.source(), lines, self.names.clone(), rows.columns);
        if self.texts.is_empty() {
            draft.drop_footer();
        }
        Ok(Some(draft))
    }
}

/// Cells by column, and the line of each row.
struct Rows {
    columns: Vec<Cells>,
    lines: Vec<usize>,
}

struct Parser {
    source: String,
    shape: Shape,
    blocks: Vec<Block>,
    next_line: usize,
}

impl Parser {
    /// Parses `texts` onto the end of `rows`. If they are a known `share` of all that will come, a huge
    /// file is refused at once, and the columns need no copying as they grow.
    fn append(
        &mut self,
        texts: &[String],
        share: Option<f64>,
        rows: &mut Rows,
    ) -> Result<(), Error> {
        self.blocks.resize_with(texts.len(), Block::default);
        let blocks = self.blocks.par_iter_mut().zip(texts).with_max_len(1);
        let outcomes: Vec<_> = blocks.map(|(block, text)| block.parse(text, self.shape)).collect();
        for (block, outcome) in self.blocks.iter().zip(outcomes) {
            outcome
                .map_err(|(line, problem)| at_line(&self.source, self.next_line + line, problem))?;
            rows.lines.extend(block.row_lines.iter().map(|line| self.next_line + line));
            self.next_line += block.lines;
        }
        let expected = (rows.lines.len() as f64 / share.unwrap_or(1.0)) as usize;
        limits::check_shape(&self.source, expected, self.shape.width, limits::CELLS)?;
        let expected = expected + share.map_or(0, |_| expected / 8);
        rows.columns.par_iter_mut().enumerate().for_each(|(at, cells)| {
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
    while texts.len() < BLOCKS_PER_WAVE && !(text.has_ended && text.pending.is_empty()) {
        if text.pending.len() < least {
            text.read_to(least)?;
        }
        let end = next_rows(text, shape.delimiter, HELD_BACK_BYTES)?;
        let rest = text.pending.split_off(end);
        texts.push(std::mem::replace(&mut text.pending, rest));
    }
    Ok(texts)
}
