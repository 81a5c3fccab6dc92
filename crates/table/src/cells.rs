//! Cells as they were read, before anyone asks what they mean.

use std::borrow::Cow;

use crate::limits;
use crate::plain::{EXACT_WIDTH, plain_prefix, spell};

/// The width that marks a cell whose text is kept.
const WORD: u8 = u8::MAX;

/// A run of cells. Each is empty, a plain number, or a *word*: anything else, kept as text.
///
/// A plain number takes nine bytes, and its text is spelt again on demand.
#[derive(Debug, Clone, Default)]
pub(crate) struct Cells {
    /// NaN for an empty cell, and for a word until the column is typed.
    pub numbers: Vec<f64>,
    widths: Vec<u8>,
    word_text: String,
    word_ends: Vec<usize>,
    word_rows: Vec<u32>,
}

/// Drops the spaces around a cell, and the NULs that fixed-width exports pad it with.
#[inline]
pub(crate) fn trim(text: &str) -> &str {
    match text.as_bytes() {
        [first, .., last] if first.is_ascii_graphic() && last.is_ascii_graphic() => text,
        _ => text.trim_matches(|c: char| c.is_whitespace() || matches!(c, '\0' | '\u{feff}')),
    }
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

    #[inline]
    pub fn len(&self) -> usize {
        self.numbers.len()
    }

    pub fn clear(&mut self) {
        self.word_rows.clear();
        self.word_ends.clear();
        self.resize(0);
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

    #[inline]
    pub fn push_empty(&mut self) {
        self.push_plain(f64::NAN, 0);
    }

    #[inline]
    pub fn push_number(&mut self, value: f64) {
        match value {
            _ if value.is_finite() => self.push_plain(value, 0),
            _ if value.is_nan() => self.push_empty(),
            _ => self.push_text(&value.to_string()),
        }
    }

    /// An integer too long for a double keeps its digits.
    #[inline]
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
            _ => self.push_word(text),
        }
    }

    #[inline]
    fn push_word(&mut self, text: &str) {
        self.word_text.push_str(text);
        self.word_ends.push(self.word_text.len());
        self.word_rows.push(self.len() as u32);
        self.push_plain(f64::NAN, WORD);
    }

    pub fn append(&mut self, more: &Self) {
        let (rows, bytes) = (self.len() as u32, self.word_text.len());
        self.numbers.extend_from_slice(&more.numbers);
        self.widths.extend_from_slice(&more.widths);
        self.word_text.push_str(&more.word_text);
        self.word_ends.extend(more.word_ends.iter().map(|end| bytes + end));
        self.word_rows.extend(more.word_rows.iter().map(|row| rows + row));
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

    #[inline]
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
                self.push_word(&before.text(row));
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

    /// Whether the cell in `row` is a word that `fits`.
    pub fn is_word(&self, row: usize, fits: impl Fn(&str) -> bool) -> bool {
        self.widths[row] == WORD && fits(&self.text(row))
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
