//! A data frame that R wrote with `saveRDS`, or alone with `save`.

use rds2rust::{Attributes, DataFrameData, Logical, ParseConfig, RObject};

use super::variables::{DAY, Scale, check_shape, empty_draft, key_of, labelled};
use crate::cells::Cells;
use crate::column::Declared;
use crate::read::draft::Draft;
use crate::read::faults::damaged;
use crate::{Error, limits, listed};

/// How a data frame says that its rows are merely numbered. Their count follows, negated.
const NUMBERED_ROWS: &[u8] = b"\0\0\0\x0d\0\0\0\x02\x80\0\0\0";

pub(super) fn read(source: &str, file: &[u8]) -> Result<Draft, Error> {
    // The library writes out every row's number.
    for at in memchr::memmem::find_iter(file, NUMBERED_ROWS) {
        let count = file[at + NUMBERED_ROWS.len()..]
            .first_chunk()
            .map_or(0, |&count| i32::from_be_bytes(count));
        if count != i32::MIN && -i64::from(count) > file.len() as i64 {
            return Err(damaged(source, "it has not as many rows as it says"));
        }
    }
    let most_values = (file.len() * 4).clamp(1 << 20, limits::ROWS);
    let config = ParseConfig::default()
        .with_max_vector_length(most_values)
        .with_max_allocation_bytes(limits::WHOLE_FILE_BYTES);
    let stream = if file.starts_with(b"RDX") { &file[b"RDX3\n".len()..] } else { file };
    let parsed =
        rds2rust::read_rds_with_config(stream, config).map_err(|reason| damaged(source, reason))?;
    let frame = only_frame(parsed.object).ok_or_else(|| {
        Error::at(source, "it does not hold one data frame. In R, save yours with saveRDS(as.data.frame(x), \"table.rds\")")
    })?;
    let mut columns = Vec::new();
    for (name, object) in frame.columns {
        let column = column_of(object).map_err(|problem| Error::at(source, problem))?;
        let length = column.as_ref().map_or(0, |(cells, _)| cells.len());
        columns.push((name, column));
        check_shape(source, length as u64, columns.len(), file.len())?;
    }
    // A matrix has more cells than rows, and the row names may be a mere count.
    let rows = columns.iter().filter_map(|(_, column)| Some(column.as_ref()?.0.len())).min();

    let (mut draft, mut left_out) = (empty_draft(source, Vec::new()), Vec::new());
    let mut row_names = Cells::default();
    frame.row_names.iter().for_each(|name| row_names.push_text(name.as_deref().unwrap_or("")));
    if Some(row_names.word_cells().len()) == rows {
        draft.add_column("", row_names);
    }
    for (name, column) in columns {
        match column.filter(|(cells, _)| Some(cells.len()) == rows) {
            Some((cells, declared)) => *draft.add_column(&name, cells) = declared,
            None => left_out.push(name),
        }
    }
    if !left_out.is_empty() {
        draft.note(
            source,
            &format!("left out, as columns of lists or matrices: {}", listed(left_out)),
        );
    }
    Ok(draft)
}

fn only_frame(object: RObject) -> Option<Box<DataFrameData>> {
    match without_attributes(object).0 {
        RObject::DataFrame(frame) => Some(frame),
        RObject::Pairlist(saved) => {
            let mut frames = saved.into_iter().filter_map(|entry| only_frame(entry.value));
            frames.next().filter(|_| frames.next().is_none())
        }
        _ => None,
    }
}

/// An object, its attributes and its classes.
fn without_attributes(object: RObject) -> (RObject, Attributes, Vec<String>) {
    match object.into_concrete() {
        RObject::S3Object(object) => {
            let classes = object.class.iter().map(ToString::to_string).collect();
            (object.base.into_concrete(), object.attributes, classes)
        }
        RObject::WithAttributes { object, attributes } => {
            let classes = texts(attributes.get("class"));
            (without_attributes(*object).0, attributes, classes)
        }
        bare => (bare, Attributes::new(), Vec::new()),
    }
}

fn numbers(object: &RObject) -> Option<Vec<f64>> {
    let widen = |&value: &i32| if RObject::is_na_integer(value) { f64::NAN } else { value.into() };
    match object {
        RObject::Real(values) => Some(values.to_vec()),
        RObject::Integer(values) => Some(values.iter().map(widen).collect()),
        _ => None,
    }
}

/// The values of an attribute, as text.
fn texts(attribute: Option<&RObject>) -> Vec<String> {
    let Some(attribute) = attribute else { return Vec::new() };
    match without_attributes(attribute.clone()).0 {
        RObject::Character(texts) => texts.to_strings_with_na(""),
        other => numbers(&other).into_iter().flatten().map(key_of).collect(),
    }
}

/// `None` for a column that is no vector.
fn column_of(object: RObject) -> Result<Option<(Cells, Declared)>, String> {
    let (values, attributes, classes) = without_attributes(object);
    let mut cells = Cells::default();
    // The haven package keeps what Stata or SPSS declared in attributes.
    let codes = texts(attributes.get("na_values"));
    let range = attributes.get("na_range").and_then(|range| numbers(&range.as_concrete()));
    match &values {
        RObject::Factor(factor) => {
            let levels: Vec<&str> =
                factor.levels.iter().map(|level| level.as_deref().unwrap_or("")).collect();
            levels.iter().copied().try_for_each(limits::check_cell)?;
            let mut held = vec![None; levels.len()];
            for at in factor.values.iter().map(|&code| (code as usize).wrapping_sub(1)) {
                match levels.get(at) {
                    Some(level) => {
                        cells.push_repeated(&mut held[at], |cells| cells.push_text(level))
                    }
                    None => cells.push_empty(),
                }
            }
            return Ok(Some((cells, Declared::categories(levels))));
        }
        RObject::Logical(values) => values.iter().for_each(|value| match value {
            Logical::Na => cells.push_empty(),
            known => cells.push_truth(*known == Logical::True),
        }),
        RObject::Character(values) => {
            for text in values.iter_strs().map(|text| text.unwrap_or("")) {
                limits::check_cell(text)?;
                cells.push_text(if codes.iter().any(|code| code == text) { "" } else { text });
            }
        }
        other => {
            let Some(values) = numbers(other) else { return Ok(None) };
            let is_class = |class: &str| classes.iter().any(|own| own == class);
            let scale = scale(is_class, &texts(attributes.get("units")).concat());
            let is_declared_missing = |value: f64| {
                matches!(range.as_deref(), Some(&[least, most]) if (least..=most).contains(&value))
                    || codes.iter().any(|code| code.parse() == Ok(value))
            };
            for value in values {
                // The bit64 package keeps its integers in the bits of doubles.
                match (is_class("integer64"), value.to_bits() as i64) {
                    (true, i64::MIN) => cells.push_empty(),
                    (true, integer) => cells.push_integer(integer.into()),
                    _ if is_declared_missing(value) => cells.push_empty(),
                    _ => scale.push(&mut cells, value),
                }
            }
        }
    }
    let labels = attributes.get("labels");
    let names = labels.map(|labels| texts(without_attributes(labels.clone()).1.get("names")));
    let declared = labelled(&cells, texts(labels).into_iter().zip(names.unwrap_or_default()));
    Ok(Some((cells, declared)))
}

fn scale(is_class: impl Fn(&str) -> bool, units: &str) -> Scale {
    match units {
        _ if is_class("Date") => Scale::Moment { unit: DAY, epoch: 0.0 },
        _ if is_class("POSIXct") => Scale::Moment { unit: 1.0, epoch: 0.0 },
        _ if !is_class("difftime") => Scale::Number,
        "secs" => Scale::Duration { unit: 1.0 },
        "mins" => Scale::Duration { unit: 60.0 },
        "hours" => Scale::Duration { unit: 3600.0 },
        "weeks" => Scale::Duration { unit: 7.0 * DAY },
        _ => Scale::Number,
    }
}
