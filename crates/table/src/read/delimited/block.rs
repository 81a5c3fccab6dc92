//! A block of whole rows, parsed into columns.

use super::scanner::Scanner;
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

/// Parsed rows. Lines count from the start of the block.
#[derive(Default)]
pub(super) struct Block {
    pub columns: Vec<Cells>,
    pub row_lines: Vec<usize>,
    pub lines: usize,
    pub problem: Option<(usize, String)>,
}

impl Block {
    /// Parses `text` in place of what the block held, whose memory is used again.
    pub fn parse(&mut self, text: &str, shape: Shape) {
        let rows =
            memchr::memchr_iter(b'\n', text.as_bytes()).count().min(text.len() / shape.least_width)
                + 1;
        self.columns.resize_with(shape.width, Cells::default);
        for cells in &mut self.columns {
            cells.clear();
            cells.reserve(rows);
        }
        self.row_lines.clear();
        let mut scanner = Scanner::new(text, shape.delimiter);
        while !scanner.is_done() && self.problem.is_none() {
            let line = scanner.lines;
            match scanner.row_into(&mut self.columns).and_then(|count| self.keep_row(count, shape))
            {
                Ok(true) => self.row_lines.push(line),
                Ok(false) => {}
                Err(problem) => self.problem = Some((line, problem)),
            }
        }
        self.lines = scanner.lines;
    }

    /// Completes the row of `count` cells that was just read or, if it is no data, takes it out again.
    fn keep_row(&mut self, count: usize, shape: Shape) -> Result<bool, String> {
        let row = self.row_lines.len();
        let (filled, rest) = self.columns.split_at_mut(count.min(shape.width));
        // The line below a Markdown table's header.
        let is_rule = |word: &str| word.len() > 2 && word.bytes().all(|c| c == b'-' || c == b':');
        let is_void = |cells: &Cells| {
            cells.is_blank(row) || (shape.delimiter == b'|' && cells.is_word(row, is_rule))
        };
        let is_blank = count <= shape.width && filled.iter().all(is_void);
        if !is_blank && (shape.least_width..=shape.width).contains(&count) {
            rest.iter_mut().for_each(Cells::push_empty);
            return Ok(true);
        }
        if is_blank
            || filled[0]
                .is_word(row, |word| is_remark(word) && (count == 1 || word.starts_with("# ")))
        {
            filled.iter_mut().for_each(|cells| cells.resize(row));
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
}
