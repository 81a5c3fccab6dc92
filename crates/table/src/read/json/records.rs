//! Records go straight from the parser into columns, with no tree of values between.

use std::fmt;

use foldhash::HashMap;
use rayon::prelude::*;
use serde::de::value::SeqAccessDeserializer;
use serde::de::{self, Deserialize, DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};
use serde_json::Value;

use crate::cells::Cells;
use crate::error::RowNumbers;
use crate::read::draft::Draft;
use crate::{Error, limits, quoted};

/// Columns that grow as records bring new keys.
#[derive(Default)]
pub(super) struct Records {
    source: String,
    pub names: Vec<String>,
    columns: Vec<Cells>,
    by_name: HashMap<String, usize>,
    pub rows: usize,
    filled: usize,
    /// The key being read, unless it is the likely one. Those of nested objects are joined with dots.
    key: String,
    /// Records mostly repeat their keys in one order.
    likely_column: usize,
    pub is_in_record: bool,
    /// The parser gives an integer beyond 64 bits as a double. That is not looked for in a tree of values.
    pub may_have_lost_digits: bool,
    pub notes: Vec<String>,
    /// Our own reason for stopping the parser.
    refusal: Option<Error>,
}

impl Records {
    pub fn new(source: &str) -> Self {
        Self { source: source.into(), ..Self::default() }
    }

    pub fn into_draft(mut self) -> Draft {
        self.columns.iter_mut().for_each(|cells| cells.resize(self.rows));
        let notes = self.notes.iter().map(|note| format!("{}: {note}", self.source)).collect();
        Draft {
            notes,
            ..Draft::new(&self.source, RowNumbers::Counted("record", 1), self.names, self.columns)
        }
    }

    /// Why the parser stopped: our own reason if there is one, or else its `reason`.
    pub fn error(&mut self, reason: &serde_json::Error) -> Error {
        let problem =
            format!("it is not a table in JSON: {reason}. Correct it, or save the table as CSV");
        self.refusal.take().unwrap_or_else(|| Error::invalid(&self.source, problem))
    }

    /// Whether a fair share of the cells are filled.
    pub fn is_dense(&self) -> bool {
        self.rows * self.names.len() <= self.filled * 4
    }

    /// Appends the records of `pieces`. With them, about `share` of the file has been read.
    pub fn append(&mut self, pieces: &[Self], share: Option<f64>) -> serde_json::Result<()> {
        let first_row = self.rows;
        for piece in pieces {
            (self.rows, self.filled) = (self.rows + piece.rows, self.filled + piece.filled);
            piece.names.iter().try_for_each(|name| self.column_called(name).map(drop))?;
            self.check_shape()?;
        }
        let expected = share
            .filter(|_| first_row == 0)
            .map_or(0, |share| (1.25 * self.rows as f64 / share) as usize);
        let expected = expected.min(self.most_cells() / self.names.len().max(1));
        self.columns.par_iter_mut().zip(&self.names).for_each(|(cells, name)| {
            cells.reserve(expected);
            let mut row = first_row;
            for piece in pieces {
                if let Some(&at) = piece.by_name.get(name) {
                    cells.resize(row);
                    cells.append(&piece.columns[at]);
                }
                row += piece.rows;
            }
        });
        Ok(())
    }

    fn stop<E: de::Error>(&mut self, refusal: Error) -> E {
        self.refusal = Some(refusal);
        E::custom("refused")
    }

    fn stop_at_record<E: de::Error>(&mut self, problem: String) -> E {
        self.stop(Error::invalid(format!("{}, record {}", self.source, self.rows + 1), problem))
    }

    /// The position of a column, which is added if it is new.
    fn column_called<E: de::Error>(&mut self, name: &str) -> Result<usize, E> {
        if let Some(&at) = self.by_name.get(name) {
            return Ok(at);
        }
        limits::check_cell(name).map_err(|problem| self.stop_at_record::<E>(problem))?;
        self.by_name.insert(name.into(), self.names.len());
        self.names.push(name.into());
        self.columns.push(Cells::default());
        self.check_shape().map(|()| self.names.len() - 1)
    }

    fn column_of_key<E: de::Error>(&mut self) -> Result<usize, E> {
        let key = std::mem::take(&mut self.key);
        let at = self.column_called(&key);
        self.key = key;
        at
    }

    /// Fills the cells that earlier records left out of a column.
    #[cold]
    fn catch_up<E: de::Error>(&mut self, at: usize) -> Result<(), E> {
        if self.columns[at].len() > self.rows {
            let key = quoted(&self.names[at]);
            return Err(self.stop_at_record(format!("the key {key} occurs twice. Remove one")));
        }
        self.columns[at].resize(self.rows);
        Ok(())
    }

    fn most_cells(&self) -> usize {
        (self.filled * 4).clamp(limits::SPARSE_CELLS, limits::CELLS)
    }

    fn check_shape<E: de::Error>(&mut self) -> Result<(), E> {
        limits::check_shape(&self.source, self.rows, self.names.len(), self.most_cells())
            .map_err(|refusal| self.stop(refusal))
    }

    fn read_fields<'de, A: MapAccess<'de>>(&mut self, mut fields: A) -> Result<(), A::Error> {
        let outer = self.key.len();
        while let Some(is_likely) = fields.next_key_seed(Key(self))? {
            fields.next_value_seed(Field { records: self, is_likely })?;
            self.key.truncate(outer);
        }
        Ok(())
    }
}

/// Makes a visitor its own seed.
macro_rules! seed {
    ($visitor:ident, $method:ident) => {
        impl<'de> DeserializeSeed<'de> for $visitor<'_> {
            type Value = <Self as Visitor<'de>>::Value;

            #[inline]
            fn deserialize<D: Deserializer<'de>>(self, parser: D) -> Result<Self::Value, D::Error> {
                parser.$method(self)
            }
        }
    };
}

pub(super) struct RecordList<'a>(pub &'a mut Records);
pub(super) struct Record<'a>(pub &'a mut Records);
/// Tells whether the key is that of the likely column.
struct Key<'a>(&'a mut Records);
struct Field<'a> {
    records: &'a mut Records,
    is_likely: bool,
}

impl<'a> Field<'a> {
    /// Its column, ready for this record's cell.
    #[inline(always)]
    fn column<E: de::Error>(self) -> Result<&'a mut Cells, E> {
        let records = self.records;
        let at = if self.is_likely { records.likely_column } else { records.column_of_key()? };
        (records.likely_column, records.filled) = (at + 1, records.filled + 1);
        if records.columns[at].len() != records.rows {
            records.catch_up(at)?;
        }
        Ok(&mut records.columns[at])
    }
}

seed!(RecordList, deserialize_seq);
seed!(Record, deserialize_map);
seed!(Key, deserialize_str);
seed!(Field, deserialize_any);

impl<'de> Visitor<'de> for RecordList<'_> {
    type Value = ();

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("a list of records")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<(), A::Error> {
        while list.next_element_seed(Record(self.0))?.is_some() {}
        Ok(())
    }
}

impl<'de> Visitor<'de> for Record<'_> {
    type Value = ();

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("a record such as {\"name\": 1}")
    }

    fn visit_map<A: MapAccess<'de>>(self, fields: A) -> Result<(), A::Error> {
        (self.0.likely_column, self.0.is_in_record) = (0, true);
        self.0.read_fields(fields)?;
        self.0.is_in_record = false;
        self.0.rows += 1;
        self.0.check_shape()
    }
}

impl Visitor<'_> for Key<'_> {
    type Value = bool;

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("a key")
    }

    #[inline]
    fn visit_str<E>(self, key: &str) -> Result<bool, E> {
        let Records { names, likely_column, key: whole_key, .. } = self.0;
        let is_likely =
            whole_key.is_empty() && names.get(*likely_column).is_some_and(|name| name == key);
        if !is_likely {
            whole_key.push_str(key);
        }
        Ok(is_likely)
    }
}

impl<'de> Visitor<'de> for Field<'_> {
    type Value = ();

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("a value")
    }

    fn visit_unit<E: de::Error>(self) -> Result<(), E> {
        self.column().map(Cells::push_empty)
    }

    fn visit_bool<E: de::Error>(self, value: bool) -> Result<(), E> {
        self.column().map(|cells| cells.push_truth(value))
    }

    #[inline]
    fn visit_i64<E: de::Error>(self, value: i64) -> Result<(), E> {
        self.column().map(|cells| cells.push_integer(value.into()))
    }

    #[inline]
    fn visit_u64<E: de::Error>(self, value: u64) -> Result<(), E> {
        self.column().map(|cells| cells.push_integer(value.into()))
    }

    #[inline]
    fn visit_f64<E: de::Error>(self, value: f64) -> Result<(), E> {
        self.records.may_have_lost_digits |= value.abs() >= i64::MAX as f64;
        self.column().map(|cells| cells.push_number(value))
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<(), E> {
        limits::check_cell(text).map_err(|problem| self.records.stop_at_record::<E>(problem))?;
        self.column().map(|cells| cells.push_text(text))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, list: A) -> Result<(), A::Error> {
        self.records.may_have_lost_digits = true;
        self.visit_str(&Value::deserialize(SeqAccessDeserializer::new(list))?.to_string())
    }

    fn visit_map<A: MapAccess<'de>>(self, fields: A) -> Result<(), A::Error> {
        let records = self.records;
        if self.is_likely {
            records.key.push_str(&records.names[records.likely_column]);
        }
        records.key.push('.');
        records.read_fields(fields)
    }
}
