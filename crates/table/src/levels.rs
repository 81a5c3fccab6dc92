//! A column as a few distinct values and a code for each row.

use foldhash::{HashMap, HashMapExt};
use unicode_normalization::UnicodeNormalization;

use crate::cells::{Cells, is_short_integer, trim};
use crate::number::parse_written;

/// The distinct values of a column, in the order of their first rows, and which one each row has.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Levels {
    /// The distinct values.
    pub names: Vec<String>,
    /// For each row a position in `names`, or [`Levels::MISSING`].
    pub codes: Vec<u32>,
}

/// What two spellings of one category share: `Male` and `male` have one key, and so have `2` and `2.0`.
///
/// Codes keep their zeros (`007`, `1.10`), and genotypes their case (`Aa`, `aa`).
pub fn category_key(text: &str) -> String {
    let text = trim(text);
    let text =
        text.strip_suffix('.').filter(|word| word.ends_with(char::is_alphabetic)).unwrap_or(text);
    if let Some(number) = tidy_number(text) {
        return number;
    }
    if matches!(text.as_bytes(), [first, second] if first.eq_ignore_ascii_case(second)) {
        return text.into();
    }
    let lower = if text.is_ascii() {
        text.to_ascii_lowercase()
    } else {
        text.nfkc().collect::<String>().to_lowercase()
    };
    if lower.contains(char::is_whitespace) {
        lower.split_whitespace().collect::<Vec<_>>().join(" ")
    } else {
        lower
    }
}

/// `2` for `2.0`, `2,0` and `2E+0`; `2.5` for `2,5`.
fn tidy_number(text: &str) -> Option<String> {
    if !text.contains(['.', ',', '+']) {
        return None;
    }
    let number = parse_written(text, None)
        .ok()
        .filter(|number| number.unit.is_empty() && number.spread.is_none())?;
    let is_padded = matches!(text.as_bytes(), [b'0', b'0'..=b'9', ..]);
    let is_whole = number.value.fract() == 0.0 && is_short_integer(number.value);
    if is_whole {
        return (!is_padded).then(|| (number.value + 0.0).to_string());
    }
    (text.contains(',') && !text.contains('.')).then(|| text.replace(',', "."))
}

impl Levels {
    /// The code of a row that has no value.
    pub const MISSING: u32 = u32::MAX;

    /// The value in `row`, unless it is missing.
    pub fn get(&self, row: usize) -> Option<&str> {
        self.names.get(self.codes[row] as usize).map(String::as_str)
    }

    /// The first row that has the value with this code.
    pub fn first_row(&self, code: u32) -> Option<usize> {
        self.codes.iter().position(|&other| other == code)
    }

    /// How many rows have each value.
    pub fn counts(&self) -> Vec<usize> {
        let mut counts = vec![0; self.names.len()];
        self.codes
            .iter()
            .filter(|&&code| code != Self::MISSING)
            .for_each(|&code| counts[code as usize] += 1);
        counts
    }

    /// Every spelling as a level of its own. Only empty cells are missing.
    pub(crate) fn of(cells: &Cells) -> Self {
        let (mut by_spelling, mut names) =
            (HashMap::with_capacity(cells.words().count()), Vec::new());
        let codes = cells.held().enumerate().map(|(row, cell)| {
            let add = || {
                names.push(cells.text(row).into_owned());
                names.len() as u32 - 1
            };
            cell.map_or(Self::MISSING, |cell| *by_spelling.entry(cell).or_insert_with(add))
        });
        Self { codes: codes.collect(), names }
    }

    /// Joins the levels that share a key, under their commonest spelling. A level with no key becomes missing.
    pub(crate) fn join_by(self, key: impl Fn(&str) -> Option<String>) -> Self {
        let counts = self.counts();
        let mut by_key = HashMap::with_capacity(self.names.len());
        let mut joined: Vec<(usize, String)> = Vec::new();
        let mut recoded = Vec::with_capacity(self.names.len());
        for (name, count) in self.names.into_iter().zip(counts) {
            let Some(key) = key(&name) else {
                recoded.push(Self::MISSING);
                continue;
            };
            let code = *by_key.entry(key).or_insert(joined.len());
            match joined.get_mut(code) {
                Some(commonest) if count > commonest.0 => *commonest = (count, name),
                Some(_) => {}
                None => joined.push((count, name)),
            }
            recoded.push(code as u32);
        }
        let recode = |code: u32| recoded.get(code as usize).copied().unwrap_or(Self::MISSING);
        let codes = self.codes.into_iter().map(recode).collect();
        Self { names: joined.into_iter().map(|(_, name)| name).collect(), codes }
    }

    /// Names whole numbers without a fraction.
    pub(crate) fn with_tidy_numbers(mut self) -> Self {
        for name in &mut self.names {
            if let Some(tidy) = tidy_number(name) {
                *name = tidy;
            }
        }
        self
    }
}
