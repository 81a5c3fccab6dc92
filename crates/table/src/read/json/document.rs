//! The ways in which one JSON object holds a table, each turned into records.

use serde::Deserializer;
use serde::de::{DeserializeSeed, Error as _};
use serde_json::{Error, Map, Value};

use super::harness;
use super::records::{Record, RecordList, Records};
use crate::column::Declared;
use crate::listed;

type Object = Map<String, Value>;

pub(super) fn read(document: Value, records: &mut Records) -> Result<(), Error> {
    if harness::is_one(&document) {
        let (scores, note) = harness::records(&document);
        records.notes.extend(note);
        return scores.into_iter().try_for_each(|score| Record(records).deserialize(score));
    }
    let Value::Object(mut document) = document else {
        return Record(records).deserialize(document);
    };
    if let Some(schema) = document.get("schema") {
        records.declared.extend(table_schema(schema));
    }
    if let (Some(Value::Array(names)), Some(Value::Array(rows))) =
        (document.get("columns"), document.get("data"))
        && rows.iter().all(Value::is_array)
    {
        return split_frame(names, document.get("index"), rows, records);
    }
    if document.values().all(Value::is_array) && document.len() > 1 {
        return lists_of_cells(document, records);
    }
    let is_record_list = |value: &Value| {
        value.as_array().is_some_and(|list| list.first().is_some_and(Value::is_object))
    };
    let lists: Vec<String> = document
        .iter()
        .filter(|(_, value)| is_record_list(value))
        .map(|(key, _)| key.clone())
        .collect();
    match &lists[..] {
        [key] => document[key].take().deserialize_seq(RecordList(records)),
        [_, _, ..] => {
            Err(Error::custom(format!("it has several lists of records ({})", listed(lists))))
        }
        [] if !document.is_empty() && document.values().all(Value::is_object) => {
            labelled_cells(document, records)
        }
        [] => Record(records).deserialize(Value::Object(document)),
    }
}

/// What pandas' `orient="table"` says about each column.
fn table_schema(schema: &Value) -> impl Iterator<Item = (String, Declared)> {
    let fields = schema["fields"].as_array().into_iter().flatten().enumerate();
    fields.filter_map(move |(at, field)| {
        let name = field["name"].as_str()?;
        let is_index = match schema["primaryKey"].as_array() {
            Some(keys) => keys.iter().any(|key| key == name),
            // An index with repeats is no key.
            None => (at == 0 && name == "index") || name == format!("level_{at}"),
        };
        let levels = field["constraints"]["enum"].as_array();
        let words = levels.map(|levels| levels.iter().filter_map(Value::as_str));
        Some((
            name.into(),
            Declared { is_index, ..words.map(Declared::categories).unwrap_or_default() },
        ))
    })
}

fn add(
    records: &mut Records,
    fields: impl IntoIterator<Item = (String, Value)>,
) -> Result<(), Error> {
    Record(records).deserialize(Value::Object(fields.into_iter().collect()))
}

/// `{"age": [61, 47], "sex": ["f", "m"]}`, as in scikit-learn's `cv_results_`.
fn lists_of_cells(mut document: Object, records: &mut Records) -> Result<(), Error> {
    let length = |list: &Value| list.as_array().map_or(0, Vec::len);
    let rows = document.values().map(length).max().unwrap_or(0);
    if let Some((name, _)) = document.iter().find(|(_, list)| length(list) != rows) {
        return Err(Error::custom(format!(
            "the list {} is shorter than the others",
            listed([name])
        )));
    }
    // An object in such a list is one value, as `params` is.
    let cell = |value: Value| if value.is_object() { value.to_string().into() } else { value };
    (0..rows).try_for_each(|row| {
        add(records, document.iter_mut().map(|(name, list)| (name.clone(), cell(list[row].take()))))
    })
}

/// `{"age": {"0": 61, "1": 47}}`, as pandas writes by default. The inner keys become the index.
fn labelled_cells(document: Object, records: &mut Records) -> Result<(), Error> {
    let mut rows = Object::new();
    for (name, cells) in document {
        let Value::Object(cells) = cells else { continue };
        for (label, cell) in cells {
            let row = rows.entry(&label).or_insert_with(|| serde_json::json!({ "": label }));
            row[&name] = if cell.is_object() { cell.to_string().into() } else { cell };
        }
    }
    rows.into_iter().try_for_each(|(_, row)| Record(records).deserialize(row))
}

/// pandas' `orient="split"`.
fn split_frame(
    names: &[Value],
    index: Option<&Value>,
    rows: &[Value],
    records: &mut Records,
) -> Result<(), Error> {
    let names: Vec<String> = names
        .iter()
        .map(|name| name.as_str().map_or_else(|| name.to_string(), Into::into))
        .collect();
    if crate::Names::new(&names).first_repeat().is_some() {
        return Err(Error::custom("two of its columns have one name"));
    }
    for (at, row) in rows.iter().filter_map(Value::as_array).enumerate() {
        if row.len() != names.len() {
            return Err(Error::custom(format!(
                "row {} has {} values for {} columns",
                at + 1,
                row.len(),
                names.len()
            )));
        }
        let label = index.map(|index| (String::new(), index[at].clone()));
        add(records, label.into_iter().chain(names.iter().cloned().zip(row.iter().cloned())))?;
    }
    Ok(())
}
