//! SPSS's .sav and .zsav.

use std::io::Cursor;

use ambers::{MissingSpec, Value};
use arrow_array::cast::AsArray;
use arrow_array::types::{
    Date32Type, DurationMicrosecondType, Float64Type, TimestampMicrosecondType,
};
use arrow_array::{Array, ArrowPrimitiveType};

use super::variables::{DAY, Scale, check_shape, empty_draft, key_of, labelled};
use crate::cells::{Cells, trim};
use crate::read::draft::Draft;
use crate::read::faults::damaged;
use crate::{Error, limits, quoted};

const BATCH_ROWS: usize = 1 << 11;

pub(super) fn read(source: &str, file: &[u8]) -> Result<Draft, Error> {
    let broken = |reason| damaged(source, reason);
    limits::check_expansion(file.len() as u64, unpacked_size(file).unwrap_or(0))
        .map_err(|problem| Error::at(source, problem))?;
    let mut scanner =
        ambers::scan_sav_from_reader(Cursor::new(file), BATCH_ROWS).map_err(broken)?;
    let about = scanner.metadata().clone();
    let mut draft = empty_draft(source, about.variable_names.clone());
    let check_rows = |rows: u64| check_shape(source, rows, about.variable_names.len(), file.len());
    let declared_rows = about.number_rows.and_then(|rows| u64::try_from(rows).ok());
    check_rows(declared_rows.unwrap_or(0))?;
    while let Some(batch) = scanner.next_batch().map_err(broken)? {
        check_rows(scanner.rows_read() as u64)?;
        for ((cells, name), values) in
            draft.columns.iter_mut().zip(&draft.names).zip(batch.columns())
        {
            push_values(
                cells,
                values,
                about.variable_missing_values.get(name).map_or(&[], Vec::as_slice),
            );
        }
    }
    if declared_rows.is_some_and(|rows| rows != draft.rows() as u64) {
        return Err(damaged(source, "it has not as many rows as it says"));
    }
    for (at, name) in about.variable_names.iter().enumerate() {
        let labels = about.variable_value_labels.get(name).into_iter().flatten();
        let labels = labels.map(|(value, label)| match value {
            Value::Numeric(number) => (key_of(*number), label.clone()),
            Value::String(text) => (text.clone(), label.clone()),
        });
        draft.declared[at] = labelled(&draft.columns[at], labels);
    }
    if let Some(weight) = &about.weight_variable {
        let what = format!(
            "SPSS weights its rows by {}, but regretless counts every row once",
            quoted(weight)
        );
        draft.note(source, &what);
    }
    Ok(draft)
}

/// What the blocks of a .zsav file claim to unpack to, which the library takes on trust.
fn unpacked_size(file: &[u8]) -> Option<u64> {
    // The index at its end opens with -100 and 0, and has 24 bytes for itself and for each block.
    let opening = [(-100i64).to_le_bytes(), [0; 8]].concat();
    let index = memchr::memmem::rfind(file.strip_prefix(b"$FL3")?, &opening)? + b"$FL3".len();
    let blocks = file[index..].as_chunks::<24>().0.iter().skip(1);
    Some(blocks.map(|block| u64::from(u32::from_le_bytes(block.as_chunks().0[4]))).sum())
}

/// Appends `values`, with a gap for each that the file declares to be `missing`.
fn push_values(cells: &mut Cells, values: &dyn Array, missing: &[MissingSpec]) {
    let is_missing = |value: f64| {
        missing.iter().any(|declared| match *declared {
            MissingSpec::Value(code) => value == code,
            MissingSpec::Range { lo, hi } => (lo..=hi).contains(&value),
            MissingSpec::StringValue(_) => false,
        })
    };
    let number = |value| if is_missing(value) { f64::NAN } else { value };
    push_each::<Float64Type>(cells, values, Scale::Number, number);
    push_each::<Date32Type>(cells, values, Scale::Moment { unit: DAY, epoch: 0.0 }, f64::from);
    let moment = Scale::Moment { unit: 1e-6, epoch: 0.0 };
    push_each::<TimestampMicrosecondType>(cells, values, moment, |ticks| ticks as f64);
    let duration = Scale::Duration { unit: 1.0 };
    push_each::<DurationMicrosecondType>(cells, values, duration, |ticks| {
        number(ticks as f64 / 1e6)
    });
    for text in values.as_string_view_opt().into_iter().flatten() {
        let is_code = |text: &&str| {
            missing.iter().any(|declared| matches!(declared, MissingSpec::StringValue(code) if trim(code) == trim(text)))
        };
        cells.push_text(text.filter(|text| !is_code(text)).unwrap_or(""));
    }
}

/// Appends `values` if they are of the type `Stored`.
fn push_each<Stored: ArrowPrimitiveType>(
    cells: &mut Cells,
    values: &dyn Array,
    scale: Scale,
    number: impl Fn(Stored::Native) -> f64,
) {
    for value in values.as_primitive_opt::<Stored>().into_iter().flatten() {
        scale.push(cells, value.map_or(f64::NAN, &number));
    }
}
