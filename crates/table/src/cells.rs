//! Cells as they were read, before anyone asks what they mean.

use std::borrow::Cow;

use crate::limits;
use crate::number::{EXACT_WIDTH, plain_prefix, spell};

/// The width that marks a cell whose text is kept.
const WORD: u8 = u8::MAX;

/// A run of cells. Each is empty, a plain number, or a *word*: anything else, kept as text.
///
/// A plain number takes nine bytes, and its text is spelt again on demand.
#[derive(Debug, Clone, Default)]
pub(crate) struct Cells {
    /// NaN for an empty cell. Until a column is typed, a word's NaN carries the word's position.
    pub numbers: Vec<f64>,
    widths: Vec<u8>,
    word_text: String,
    word_ends: Vec<usize>,
    word_rows: Vec<u32>,
}

/// Drops the spaces around a cell, and the NULs that fixed-width exports pad it with.
pub(crate) fn trim(text: &str) -> &str {
    text.trim_matches(|c: char| c.is_whitespace() || matches!(c, '\0' | '\u{feff}'))
}

impl Cells {
    pub fn with_capacity(cells: usize) -> Self {
        Self {
            numbers: Vec::with_capacity(cells),
            widths: Vec::with_capacity(cells),
            ..Self::default()
        }
    }

    /// Cells that a typed format holds as numbers. NaN is an empty cell.
    pub fn from_numbers(mut numbers: Vec<f64>) -> Self {
        if numbers.iter().any(|value| value.is_infinite()) {
            let mut cells = Self::with_capacity(numbers.len());
            numbers.into_iter().for_each(|value| cells.push_number(value));
            return cells;
        }
        numbers
            .iter_mut()
            .for_each(|value| *value = if value.is_nan() { f64::NAN } else { *value });
        Self { widths: vec![0; numbers.len()], numbers, ..Self::default() }
    }

    pub fn len(&self) -> usize {
        self.numbers.len()
    }

    pub fn reserve(&mut self, more: usize) {
        self.numbers.reserve(more);
        self.widths.reserve(more);
    }

    #[inline(always)]
    pub fn push_plain(&mut self, value: f64, width: u8) {
        self.numbers.push(value);
        self.widths.push(width);
    }

    pub fn push_empty(&mut self) {
        self.push_plain(f64::NAN, 0);
    }

    pub fn push_number(&mut self, value: f64) {
        match value {
            _ if value.is_finite() => self.push_plain(value, 0),
            _ if value.is_nan() => self.push_empty(),
            _ => self.push_text(&value.to_string()),
        }
    }

    /// An integer too long for a double keeps its digits.
    pub fn push_integer(&mut self, value: i128) {
        if value.unsigned_abs() < 10u128.pow(EXACT_WIDTH as u32) {
            self.push_plain(value as i64 as f64, 0);
        } else {
            self.push_text(&value.to_string());
        }
    }

    pub fn push_truth(&mut self, value: bool) {
        self.push_text(if value { "true" } else { "false" });
    }

    pub fn push_text(&mut self, text: &str) {
        let text = trim(text);
        match plain_prefix(text.as_bytes()) {
            Some(plain) if plain.length == text.len() => self.push_plain(plain.value, plain.width),
            _ if text.is_empty() => self.push_empty(),
            _ => {
                let position = self.word_ends.len() as u64;
                self.keep_word(self.len(), text);
                self.push_plain(f64::from_bits(f64::NAN.to_bits() | position), WORD);
            }
        }
    }

    fn keep_word(&mut self, row: usize, text: &str) {
        self.word_text.push_str(text);
        self.word_ends.push(self.word_text.len());
        self.word_rows.push(row as u32);
    }

    /// Appends column `column` of `block`, which holds rows of `width` cells one after another.
    pub fn append_column(&mut self, block: &Self, column: usize, width: usize) {
        let start = self.len();
        self.numbers.extend(block.numbers.chunks_exact(width).map(|row| row[column]));
        self.widths.extend(block.widths.chunks_exact(width).map(|row| row[column]));
        if block.word_ends.is_empty() || !self.widths[start..].contains(&WORD) {
            return;
        }
        for row in start..self.len() {
            if self.widths[row] == WORD {
                self.keep_word(row, block.word(self.numbers[row].to_bits() as u32 as usize));
            }
        }
    }

    /// Cuts the run down to `len` cells, or pads it with empty ones.
    pub fn resize(&mut self, len: usize) {
        self.numbers.resize(len, f64::NAN);
        self.widths.resize(len, 0);
        while self.word_rows.last().is_some_and(|&row| row as usize >= len) {
            self.word_rows.pop();
            self.word_ends.pop();
        }
        self.word_text.truncate(self.word_ends.last().copied().unwrap_or(0));
    }

    fn word(&self, position: usize) -> &str {
        let start = position.checked_sub(1).map_or(0, |before| self.word_ends[before]);
        &self.word_text[start..self.word_ends[position]]
    }

    /// Each word, with its row.
    pub fn words(&self) -> impl ExactSizeIterator<Item = (usize, &str)> {
        self.word_rows
            .iter()
            .enumerate()
            .map(|(position, &row)| (row as usize, self.word(position)))
    }

    /// Each plain number: its row, its value and the width that spells it.
    pub fn plain(&self) -> impl Iterator<Item = (usize, f64, u8)> {
        let cells = self.numbers.iter().zip(&self.widths).enumerate();
        cells
            .filter(|&(_, (value, &width))| width != WORD && !value.is_nan())
            .map(|(row, (&value, &width))| (row, value, width))
    }

    /// Turns numbers that were written with a point back into words, for a file where `1.234` may be a thousand and more.
    pub fn keep_text_of_points(&mut self) {
        let has_point =
            |value: f64, width: u8| (5..=8).contains(&width) && spell(value, width).contains('.');
        if !self.plain().any(|(_, value, width)| has_point(value, width)) {
            return;
        }
        let before = std::mem::take(self);
        for (row, (&value, &width)) in before.numbers.iter().zip(&before.widths).enumerate() {
            if width == WORD || has_point(value, width) {
                self.keep_word(row, &before.text(row));
                self.push_plain(f64::NAN, WORD);
            } else {
                self.push_plain(value, width);
            }
        }
    }

    /// The objection to the last word, or to all of them together, if past the limits.
    #[inline]
    pub fn check_text_size(&self) -> Result<(), String> {
        let Some(last) = self.word_ends.len().checked_sub(1) else { return Ok(()) };
        if self.word_text.len()
            > limits::FREELY_UNPACKED_BYTES as usize + limits::MEAN_CELL_BYTES * self.len()
        {
            return Err(format!(
                "a column's cells are past the limit of {} bytes on average. Leave it out",
                limits::MEAN_CELL_BYTES
            ));
        }
        limits::check_cell(self.word(last))
    }

    pub fn has_comma(&self) -> bool {
        self.word_text.contains(',')
    }

    pub fn is_blank(&self, row: usize) -> bool {
        self.widths[row] == 0 && self.numbers[row].is_nan()
    }

    /// The cell as it was written.
    pub fn text(&self, row: usize) -> Cow<'_, str> {
        match self.widths[row] {
            WORD => {
                self.word(self.word_rows.partition_point(|&other| (other as usize) < row)).into()
            }
            _ if self.numbers[row].is_nan() => "".into(),
            width => spell(self.numbers[row], width).into(),
        }
    }
}
