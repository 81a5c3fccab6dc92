//! Records, gathered into columns one at a time.

use std::borrow::Cow;
use std::fmt;

use foldhash::HashMap;
use serde::Deserialize;
use serde::de::{self, DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};
use serde_json::Value;

use crate::cells::Cells;
use crate::column::Declared;
use crate::error::RowNumbers;
use crate::read::draft::Draft;
use crate::{Error, limits, quoted};

/// Columns that grow as records bring new keys.
#[derive(Default)]
pub(super) struct Records {
    source: String,
    names: Vec<String>,
    columns: Vec<Cells>,
    by_name: HashMap<String, usize>,
    rows: usize,
    filled: usize,
    pub is_in_record: bool,
    pub notes: Vec<String>,
    pub declared: HashMap<String, Declared>,
    /// Our own reason for stopping the parser.
    refusal: Option<Error>,
}

impl Records {
    pub fn new(source: &str) -> Self {
        Self { source: source.into(), ..Self::default() }
    }

    pub fn into_draft(mut self) -> Draft {
        self.columns.iter_mut().for_each(|cells| cells.resize(self.rows));

        let declared = |name| self.declared.remove(name).unwrap_or_default();
        let declared: Vec<_> = self.names.iter().map(declared).collect();
        // pandas' names for the levels of an index that has none.
        for (at, name) in self.names.iter_mut().enumerate() {
            if declared[at].is_index && (name == "index" || name.starts_with("level_")) {
                *name = format!("__index_level_{at}__");
            }
        }
        Draft {
            notes: self.notes,
            declared,
            ..Draft::new(&self.source, RowNumbers::Counted("record", 1), self.names, self.columns)
        }
    }

    /// Why the parser stopped: our own reason if there is one, or else its `reason`.
    pub fn error(&mut self, reason: &serde_json::Error) -> Error {
        let problem =
            format!("it is not a table in JSON: {reason}. Correct it, or save the table as CSV");
        self.refusal.take().unwrap_or_else(|| Error::at(&self.source, problem))
    }

    /// Adds a field to the current record. The keys of nested objects are joined with dots.
    fn add(&mut self, key: &str, value: &Value) -> Result<(), Error> {
        if let Value::Object(fields) = value {
            return fields
                .iter()
                .try_for_each(|(inner, value)| self.add(&format!("{key}.{inner}"), value));
        }
        let at = self.column_called(key)?;
        self.filled += 1;
        if self.columns[at].len() > self.rows {
            return Err(self.at_record(format!("the key {} occurs twice. Remove one", quoted(key))));
        }
        self.columns[at].resize(self.rows);
        push(&mut self.columns[at], value).map_err(|problem| self.at_record(problem))
    }

    /// The position of a column, which is added if it is new.
    fn column_called(&mut self, name: &str) -> Result<usize, Error> {
        if let Some(&at) = self.by_name.get(name) {
            return Ok(at);
        }
        limits::check_cell(name).map_err(|problem| self.at_record(problem))?;
        self.by_name.insert(name.into(), self.names.len());
        self.names.push(name.into());
        self.columns.push(Cells::default());
        self.check_shape().map(|()| self.names.len() - 1)
    }

    fn at_record(&self, problem: String) -> Error {
        Error::at(format!("{}, record {}", self.source, self.rows + 1), problem)
    }

    fn check_shape(&self) -> Result<(), Error> {
        let most_cells = (self.filled * 4).clamp(limits::SPARSE_CELLS, limits::CELLS);
        limits::check_shape(&self.source, self.rows, self.names.len(), most_cells)
    }

    fn stop<E: de::Error>(&mut self, refusal: Error) -> E {
        self.refusal = Some(refusal);
        E::custom("refused")
    }
}

fn push(cells: &mut Cells, value: &Value) -> Result<(), String> {
    match value {
        Value::Null => cells.push_empty(),
        Value::Bool(truth) => cells.push_truth(*truth),
        Value::Number(number) => cells.push_number(number.as_f64().unwrap_or(f64::NAN)),
        Value::String(text) => limits::check_cell(text).map(|()| cells.push_text(text))?,
        list => push(cells, &list.to_string().into())?,
    }
    Ok(())
}

/// Reads a list of records, without a tree of values for the whole of it.
pub(super) struct RecordList<'a>(pub &'a mut Records);
pub(super) struct Record<'a>(pub &'a mut Records);

#[derive(Deserialize)]
struct Key<'a>(#[serde(borrow)] Cow<'a, str>);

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

impl<'de> DeserializeSeed<'de> for Record<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, parser: D) -> Result<(), D::Error> {
        parser.deserialize_map(self)
    }
}

impl<'de> Visitor<'de> for Record<'_> {
    type Value = ();

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("a record such as {\"name\": 1}")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut fields: A) -> Result<(), A::Error> {
        let records = self.0;
        records.is_in_record = true;
        while let Some((Key(key), value)) = fields.next_entry()? {
            records.add(&key, &value).map_err(|refusal| records.stop(refusal))?;
        }
        (records.rows, records.is_in_record) = (records.rows + 1, false);
        records.check_shape().map_err(|refusal| records.stop(refusal))
    }
}
