//! One named column, seen as numbers, as categories or as the text that was typed.

use std::borrow::Cow;
use std::fmt::Display;
use std::sync::{Arc, OnceLock};

use crate::cells::{Cells, trim};
use crate::error::Origin;
use crate::typing::{Fault, Typing, is_missing, is_missing_number};
use crate::{Decimal, Error, Levels, category_key, quoted};

/// A named column of a [`Table`](crate::Table).
#[derive(Debug, Clone)]
pub struct Column {
    pub(crate) name: String,
    pub(crate) origin: Arc<Origin>,
    cells: Cells,
    typing: Typing,
    is_categorical: bool,
    categories: OnceLock<Levels>,
}

/// A column's content, as the type that it has.
#[derive(Debug, Clone, Copy)]
pub enum Values<'a> {
    /// Finite numbers, and NaN where a cell is missing. An empty column counts as numbers.
    Numbers(&'a [f64]),
    /// Words, or numeric codes that were marked as categories.
    Text(&'a Levels),
}

impl Column {
    /// A column of numbers, with NaN for the missing ones.
    pub fn from_numbers(name: impl AsRef<str>, numbers: Vec<f64>) -> Self {
        Self::in_memory(name.as_ref(), Cells::from_numbers(numbers))
    }

    /// A column of text, read just as a file's would be: `"1.5"` is a number and `"NA"` is missing.
    pub fn from_text(
        name: impl AsRef<str>,
        texts: impl IntoIterator<Item = Option<impl AsRef<str>>>,
    ) -> Self {
        let mut cells = Cells::default();
        texts.into_iter().for_each(|text| cells.push_text(text.as_ref().map_or("", AsRef::as_ref)));
        Self::in_memory(name.as_ref(), cells)
    }

    fn in_memory(name: &str, cells: Cells) -> Self {
        Self::new(name, cells, None, Arc::new(Origin::in_memory("the data")))
    }

    pub(crate) fn new(
        name: &str,
        mut cells: Cells,
        decimal: Option<Decimal>,
        origin: Arc<Origin>,
    ) -> Self {
        let typing = Typing::settle(&mut cells, decimal);
        Self {
            name: trim(name).into(),
            origin,
            cells,
            typing,
            is_categorical: false,
            categories: OnceLock::new(),
        }
    }

    pub(crate) fn mark_categorical(&mut self) {
        self.is_categorical = true;
    }

    /// The name, without surrounding spaces.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The number of rows.
    pub fn len(&self) -> usize {
        self.cells.len()
    }

    /// Whether there are no rows.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Whether the column holds categories: mostly words, or codes that were marked so.
    pub fn is_text(&self) -> bool {
        self.is_categorical || self.typing.is_text
    }

    /// Whether any cell is a number.
    pub fn has_numbers(&self) -> bool {
        let is_ambiguous = matches!(self.typing.fault, Some((_, Fault::Ambiguous)));
        is_ambiguous || self.cells.numbers.iter().any(|value| !value.is_nan())
    }

    /// Whether every cell is missing.
    pub fn is_all_missing(&self) -> bool {
        self.typing.fault.is_none() && !self.typing.is_text && !self.has_numbers()
    }

    /// Whether its numbers were written as percentages. `91.8%` is read as 91.8.
    pub fn is_percent(&self) -> bool {
        self.unit().is_some_and(|(_, unit)| unit == "%")
    }

    /// The first row whose number was written with a unit, as in `12 kg`, and that unit.
    pub fn unit(&self) -> Option<(usize, &str)> {
        self.typing.unit.as_ref().map(|(row, unit)| (*row, unit.as_str()))
    }

    /// The second number of cells such as `71.4 ± 0.3`, if any cell has one, and NaN in the other rows.
    pub fn spreads(&self) -> Option<&[f64]> {
        self.typing.spreads.as_deref()
    }

    /// The content as numbers or as categories. A stray word among numbers is an error that names its cell.
    pub fn values(&self) -> Result<Values<'_>, Error> {
        if self.is_text() {
            return Ok(Values::Text(self.categories()));
        }
        self.numbers_or(", or pass --categorical with the column's name if its values are codes")
            .map(Values::Numbers)
    }

    /// The content as finite numbers, with NaN for missing cells. Any other cell is an error that names it.
    pub fn numbers(&self) -> Result<&[f64], Error> {
        self.numbers_or("")
    }

    fn numbers_or(&self, other_mend: &str) -> Result<&[f64], Error> {
        let Some((row, fault)) = self.typing.fault else { return Ok(&self.cells.numbers) };
        let cell = quoted(&self.cell(row));
        let problem = match fault {
            Fault::Word => format!(
                "{cell} is not a finite number. Correct it or leave the cell empty{other_mend}"
            ),
            Fault::OtherUnit => format!(
                "{cell} may not be in the same unit as the rest of the column. Write all its numbers in one unit{other_mend}"
            ),
            Fault::Ambiguous => format!(
                "the comma in {cell} could mark decimals or thousands. Pass --decimal comma if it marks decimals, or else --decimal point"
            ),
        };
        Err(self.error(row, problem))
    }

    /// The content as categories, whatever its type. Spellings with one [`category_key`] are one level.
    pub fn categories(&self) -> &Levels {
        let key = |name: &str| (!self.stands_for_missing(name)).then(|| category_key(name));
        self.categories.get_or_init(|| self.spellings().join_by(key).with_tidy_numbers())
    }

    /// As [`categories`](Self::categories), for a column that holds words in other rows: `none` and `-`
    /// are then values, even if all the other cells here are numbers.
    pub fn categories_of_words(&self) -> Levels {
        self.spellings().join_by(|name| (!is_missing(name)).then(|| category_key(name)))
    }

    /// The content as it was typed, for identifiers: `007` is not `7`. `NA` and the like are missing.
    pub fn text(&self) -> Levels {
        self.spellings().join_by(|name| (!self.stands_for_missing(name)).then(|| name.into()))
    }

    /// As [`text`](Self::text), for names: only an empty cell is missing, since a method may be called `null`.
    pub fn spellings(&self) -> Levels {
        Levels::of(&self.cells)
    }

    fn stands_for_missing(&self, text: &str) -> bool {
        is_missing(text) || (!self.typing.is_text && is_missing_number(text))
    }

    /// The cell in `row`, as it was typed.
    pub fn cell(&self, row: usize) -> Cow<'_, str> {
        self.cells.text(row)
    }

    /// The file and this column, for a message.
    pub fn place(&self) -> String {
        format!("{}, column {}", self.origin.source, quoted(&self.name))
    }

    /// An objection to the cell in `row`, which names the file, the line and the column.
    pub fn error(&self, row: usize, problem: impl Display) -> Error {
        Error::at(format!("{}, column {}", self.origin.place(row), quoted(&self.name)), problem)
    }
}
