//! Records go straight from the parser into columns, with no tree of values between.

use std::fmt;

use foldhash::HashMap;
use serde::de::value::SeqAccessDeserializer;
use serde::de::{self, Deserialize, DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};
use serde_json::Value;

use crate::cells::Cells;
use crate::error::RowNumbers;
use crate::read::draft::Draft;
use crate::{Error, limits, quoted};

/// Columns that grow as records bring new keys.
pub(super) struct Records {
    source: String,
    names: Vec<String>,
    columns: Vec<Cells>,
    by_name: HashMap<String, usize>,
    rows: usize,
    filled: usize,
    /// The key being read. Those of nested objects are joined with dots.
    key: String,
    /// Records mostly repeat their keys in one order.
    likely_column: usize,
    pub is_in_record: bool,
    pub notes: Vec<String>,
    /// Our own reason for stopping the parser.
    pub refusal: Option<Error>,
}

impl Records {
    pub fn new(source: &str) -> Self {
        Self {
            source: source.into(),
            names: Vec::new(),
            columns: Vec::new(),
            by_name: HashMap::default(),
            rows: 0,
            filled: 0,
            key: String::new(),
            likely_column: 0,
            is_in_record: false,
            notes: Vec::new(),
            refusal: None,
        }
    }

    pub fn into_draft(mut self) -> Draft {
        self.columns.iter_mut().for_each(|cells| cells.resize(self.rows));
        let notes = self.notes.iter().map(|note| format!("{}: {note}", self.source)).collect();
        Draft {
            notes,
            ..Draft::new(&self.source, RowNumbers::Counted("record", 1), self.names, self.columns)
        }
    }

    /// Whether a fair share of the cells are filled.
    pub fn is_dense(&self) -> bool {
        self.rows * self.names.len() <= self.filled * 4
    }

    /// These records and then `later` ones, unless those bring new keys or pass a limit.
    pub fn followed_by(mut self, later: Self) -> Option<Self> {
        if self.rows == 0 {
            return Some(later);
        }
        for (name, more) in later.names.iter().zip(&later.columns) {
            let cells = &mut self.columns[*self.by_name.get(name)?];
            cells.resize(self.rows);
            cells.append(more);
        }
        (self.rows, self.filled) = (self.rows + later.rows, self.filled + later.filled);
        self.check_shape::<serde_json::Error>().ok().map(|()| self)
    }

    fn stop<E: de::Error>(&mut self, refusal: Error) -> E {
        self.refusal = Some(refusal);
        E::custom("refused")
    }

    fn stop_at_record<E: de::Error>(&mut self, problem: String) -> E {
        self.stop(Error::invalid(format!("{}, record {}", self.source, self.rows + 1), problem))
    }

    /// The column of the current key, ready for this record's cell.
    fn column<E: de::Error>(&mut self) -> Result<&mut Cells, E> {
        let at = match self.names.get(self.likely_column) {
            Some(name) if *name == self.key => self.likely_column,
            _ => *self.by_name.entry(self.key.clone()).or_insert(self.names.len()),
        };
        if at == self.names.len() {
            limits::check_cell(&self.key).map_err(|problem| self.stop_at_record::<E>(problem))?;
            self.names.push(self.key.clone());
            self.columns.push(Cells::default());
            self.check_shape()?;
        }
        (self.likely_column, self.filled) = (at + 1, self.filled + 1);
        match self.columns[at].len() {
            len if len > self.rows => {
                return Err(self.stop_at_record(format!(
                    "the key {} occurs twice. Remove one",
                    quoted(&self.key)
                )));
            }
            len if len < self.rows => self.columns[at].resize(self.rows),
            _ => {}
        }
        Ok(&mut self.columns[at])
    }

    fn check_shape<E: de::Error>(&mut self) -> Result<(), E> {
        let most_cells = (self.filled * 4).clamp(limits::SPARSE_CELLS, limits::CELLS);
        limits::check_shape(&self.source, self.rows, self.names.len(), most_cells)
            .map_err(|refusal| self.stop(refusal))
    }

    fn read_fields<'de, A: MapAccess<'de>>(&mut self, mut fields: A) -> Result<(), A::Error> {
        let outer = self.key.len();
        while fields.next_key_seed(Key(&mut self.key))?.is_some() {
            fields.next_value_seed(Field(self))?;
            self.key.truncate(outer);
        }
        Ok(())
    }
}

/// Makes a visitor its own seed.
macro_rules! seed {
    ($visitor:ident, $method:ident) => {
        impl<'de> DeserializeSeed<'de> for $visitor<'_> {
            type Value = ();

            fn deserialize<D: Deserializer<'de>>(self, parser: D) -> Result<(), D::Error> {
                parser.$method(self)
            }
        }
    };
}

pub(super) struct RecordList<'a>(pub &'a mut Records);
pub(super) struct Record<'a>(pub &'a mut Records);
struct Key<'a>(&'a mut String);
struct Field<'a>(&'a mut Records);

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
    type Value = ();

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("a key")
    }

    fn visit_str<E>(self, key: &str) -> Result<(), E> {
        self.0.push_str(key);
        Ok(())
    }
}

impl<'de> Visitor<'de> for Field<'_> {
    type Value = ();

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("a value")
    }

    fn visit_unit<E: de::Error>(self) -> Result<(), E> {
        self.0.column().map(Cells::push_empty)
    }

    fn visit_bool<E: de::Error>(self, value: bool) -> Result<(), E> {
        self.0.column().map(|cells| cells.push_truth(value))
    }

    fn visit_i64<E: de::Error>(self, value: i64) -> Result<(), E> {
        self.0.column().map(|cells| cells.push_integer(value.into()))
    }

    fn visit_u64<E: de::Error>(self, value: u64) -> Result<(), E> {
        self.0.column().map(|cells| cells.push_integer(value.into()))
    }

    fn visit_f64<E: de::Error>(self, value: f64) -> Result<(), E> {
        self.0.column().map(|cells| cells.push_number(value))
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<(), E> {
        limits::check_cell(text).map_err(|problem| self.0.stop_at_record::<E>(problem))?;
        self.0.column().map(|cells| cells.push_text(text))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, list: A) -> Result<(), A::Error> {
        self.visit_str(&Value::deserialize(SeqAccessDeserializer::new(list))?.to_string())
    }

    fn visit_map<A: MapAccess<'de>>(self, fields: A) -> Result<(), A::Error> {
        self.0.key.push('.');
        self.0.read_fields(fields)
    }
}
