//! Cells as they were read, before anyone asks what they mean.

use std::borrow::Cow;

use foldhash::fast::RandomState;
use indexmap::IndexSet;

use crate::plain::{COMMA, EXACT_WIDTH, parse_plain, spell};

/// The texts of words, each kept once.
type Words = IndexSet<Box<str>, RandomState>;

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
    words: Words,
    /// For each cell that is a word, its row and its position in `words`.
    word_cells: Vec<(u32, u32)>,
}

/// A cell that a run already holds, and can repeat without reading its text again.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Held {
    bits: u64,
    width: u8,
    word: u32,
}

/// Whether a whole number has so few digits that a double keeps them all.
#[inline]
pub(crate) fn is_short_integer(value: f64) -> bool {
    value.abs() < 10u64.pow(EXACT_WIDTH as u32) as f64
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
    /// Cells that a typed format holds as numbers. NaN is an empty cell.
    pub fn from_numbers(mut numbers: Vec<f64>) -> Self {
        if numbers.iter().any(|value| value.is_infinite()) {
            let mut cells = Self::default();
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

    #[inline]
    fn push_plain(&mut self, value: f64, width: u8) {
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
    #[cfg(any(feature = "parquet", feature = "statistical", feature = "workbook"))]
    #[inline]
    pub fn push_integer(&mut self, value: i128) {
        match i64::try_from(value) {
            Ok(value) if is_short_integer(value as f64) => self.push_plain(value as f64, 0),
            _ => self.push_text(&value.to_string()),
        }
    }

    pub fn push_truth(&mut self, value: bool) {
        self.push_word(if value { "true" } else { "false" });
    }

    pub fn push_text(&mut self, text: &str) {
        let text = trim(text);
        match parse_plain(text) {
            Some((value, width)) => self.push_plain(value, width),
            _ if text.is_empty() => self.push_empty(),
            _ => self.push_word(text),
        }
    }

    /// Appends `text`, which is trimmed and neither empty nor a plain number.
    #[inline]
    fn push_word(&mut self, text: &str) {
        let word = self.position_of(text);
        self.push_held(Held { bits: f64::NAN.to_bits(), width: WORD, word });
    }

    /// Where `text` is among the words, to which it is added if it is new.
    fn position_of(&mut self, text: &str) -> u32 {
        self.words.get_index_of(text).unwrap_or_else(|| self.words.insert_full(text.into()).0)
            as u32
    }

    #[inline]
    fn push_held(&mut self, cell: Held) {
        if cell.width == WORD {
            self.word_cells.push((self.len() as u32, cell.word));
        }
        self.push_plain(f64::from_bits(cell.bits), cell.width);
    }

    /// Appends `held` again. If there is none yet, `push` appends one cell, which becomes it.
    #[inline]
    pub fn push_repeated(&mut self, held: &mut Option<Held>, push: impl FnOnce(&mut Self)) {
        if let Some(cell) = *held {
            return self.push_held(cell);
        }
        let row = self.len();
        push(self);
        let word = self.word_cells.last().map_or(0, |&(_, word)| word);
        *held = Some(Held { bits: self.numbers[row].to_bits(), width: self.widths[row], word });
    }

    pub fn append(&mut self, more: &Self) {
        let positions: Vec<_> = more.words().map(|word| self.position_of(word)).collect();
        let rows = self.len() as u32;
        self.word_cells.extend(
            more.word_cells.iter().map(|&(row, word)| (rows + row, positions[word as usize])),
        );
        self.numbers.extend(&more.numbers);
        self.widths.extend(&more.widths);
    }

    /// Each cell that is not empty. Those with one spelling are equal.
    pub fn held(&self) -> impl Iterator<Item = Option<Held>> {
        let mut words = self.word_cells.iter();
        self.numbers.iter().zip(&self.widths).map(move |(value, &width)| match width {
            WORD => words.next().map(|&(_, word)| Held { bits: f64::NAN.to_bits(), width, word }),
            _ => (!value.is_nan()).then_some(Held { bits: value.to_bits(), width, word: 0 }),
        })
    }

    /// Cuts the run down to `len` cells, or pads it with empty ones.
    pub fn resize(&mut self, len: usize) {
        self.numbers.resize(len, f64::NAN);
        self.widths.resize(len, 0);
        while self.word_cells.pop_if(|(row, _)| *row as usize >= len).is_some() {}
    }

    /// The texts of the words. Some may belong to cells that were cut off.
    pub fn words(&self) -> impl Iterator<Item = &str> {
        self.words.iter().map(|word| &**word)
    }

    /// Each cell that is a word: its row, and its position in [`words`](Self::words).
    pub fn word_cells(&self) -> impl ExactSizeIterator<Item = (usize, u32)> {
        self.word_cells.iter().map(|&(row, word)| (row as usize, word))
    }

    /// Each word with its first row.
    pub fn first_words(&self) -> impl Iterator<Item = (usize, &str)> {
        let mut seen = vec![false; self.words.len()];
        self.word_cells()
            .filter(move |&(_, word)| !std::mem::replace(&mut seen[word as usize], true))
            .map(|(row, word)| (row, &*self.words[word as usize]))
    }

    /// Each plain number: its row, its value and the width that spells it.
    pub fn plain(&self) -> impl Iterator<Item = (usize, f64, u8)> {
        let cells = self.numbers.iter().zip(&self.widths).enumerate();
        cells
            .filter(|&(_, (value, &width))| width != WORD && !value.is_nan())
            .map(|(row, (&value, &width))| (row, value, width))
    }

    /// Turns the plain numbers that `fit`, by their value and width, back into words.
    pub fn keep_text(&mut self, fit: impl Fn(f64, u8) -> bool) {
        let chosen: Vec<_> = self.plain().filter(|&(_, value, width)| fit(value, width)).collect();
        for (row, value, width) in chosen {
            (self.numbers[row], self.widths[row]) = (f64::NAN, WORD);
            let word = self.position_of(&spell(value, width));
            self.word_cells.push((row as u32, word));
        }
        self.word_cells.sort();
    }

    /// Whether a plain number has a decimal comma.
    pub fn has_plain_comma(&self) -> bool {
        // With no early exit, this is vectorised.
        self.widths.iter().fold(false, |any, width| any | (COMMA..WORD).contains(width))
    }

    /// Whether any cell may have a comma.
    pub fn has_comma(&self) -> bool {
        self.words().any(|word| word.contains(',')) || self.has_plain_comma()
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
                let at = self.word_cells.partition_point(|&(other, _)| (other as usize) < row);
                Cow::Borrowed(&self.words[self.word_cells[at].1 as usize])
            }
            _ if self.numbers[row].is_nan() => "".into(),
            width => spell(self.numbers[row], width).into(),
        }
    }
}
