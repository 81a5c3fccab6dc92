//! SAS data sets (.sas7bdat) and transport files (.xpt).

use std::ops::ControlFlow;

use encoding_rs::{Encoding, UTF_8, WINDOWS_1252};
use sas_xport::sas::xport::{XportReader, XportValue};
use sas7bdat::{CellValue, Dataset};

use super::variables::{DAY, EPOCH_1960, Scale, check_shape, empty_draft};
use crate::Error;
use crate::read::draft::Draft;
use crate::read::faults::{damaged, no_rows};

const DATE: Scale = Scale::Moment { unit: DAY, epoch: EPOCH_1960 };
const DATE_TIME: Scale = Scale::Moment { unit: 1.0, epoch: EPOCH_1960 };
const TIME: Scale = Scale::Duration { unit: 1.0 };
/// A transport file is made of records of this length.
const RECORD_BYTES: usize = 80;

pub(super) fn read(source: &str, file: Vec<u8>) -> Result<Draft, Error> {
    let (broken, file_bytes) = (|reason| damaged(source, reason), file.len());
    let data = Dataset::from_bytes(file).map_err(broken)?;
    let about = data.metadata();
    check_shape(source, about.row_count, data.columns().len(), file_bytes)?;
    let mut draft =
        empty_draft(source, data.columns().iter().map(|column| column.name.clone()).collect());
    let scales: Vec<_> =
        data.columns().iter().map(|column| scale(column.format.as_deref().unwrap_or(""))).collect();
    data.visit_rows(|row| {
        for ((cells, value), scale) in draft.columns.iter_mut().zip(row.iter()).zip(&scales) {
            match *value {
                CellValue::Null => cells.push_empty(),
                CellValue::Int32(value) => scale.push(cells, value.into()),
                CellValue::Int64(value) => scale.push(cells, value as f64),
                CellValue::Float64(value) => scale.push(cells, value),
                CellValue::Str(text) => cells.push_text(text),
                CellValue::Bytes(bytes) => cells.push_text(&bytes.escape_ascii().to_string()),
                CellValue::Date(date) => DATE.push(cells, date.days_since_sas_epoch.into()),
                CellValue::DateTime(moment) => {
                    DATE_TIME.push(cells, moment.seconds_since_sas_epoch as f64)
                }
                CellValue::Time(time) => TIME.push(cells, time.seconds_since_midnight.into()),
            }
        }
        Ok(ControlFlow::Continue(()))
    })
    .map_err(broken)?;
    if (draft.rows() as u64) < about.row_count.saturating_sub(about.deleted_row_count) {
        return Err(damaged(source, "it has not as many rows as it says"));
    }
    Ok(draft)
}

pub(super) fn read_transport(
    source: &str,
    file: &[u8],
    encoding: Option<&'static Encoding>,
) -> Result<Draft, Error> {
    let broken = |reason| damaged(source, reason);
    if !file.len().is_multiple_of(RECORD_BYTES) {
        return Err(damaged(source, "its last record is not whole"));
    }
    // The format does not say how its text is encoded.
    let mut options = XportReader::options();
    options.encoding(encoding.unwrap_or(UTF_8)).add_fallback_encoding(WINDOWS_1252);
    let data = options.from_reader(file).and_then(XportReader::next_dataset).map_err(broken)?;
    let mut data = data.ok_or_else(|| no_rows(source))?;
    let variables = data.schema().variables();
    let scales: Vec<_> = variables.iter().map(|variable| scale(variable.full_format())).collect();
    let mut draft =
        empty_draft(source, variables.iter().map(|variable| variable.full_name().into()).collect());
    while !scales.is_empty()
        && let Some(record) = data.next_record().map_err(broken)?
    {
        check_shape(source, draft.rows() as u64 + 1, scales.len(), file.len())?;
        for ((cells, value), scale) in draft.columns.iter_mut().zip(&record).zip(&scales) {
            match value {
                XportValue::Character(text) => cells.push_text(text),
                XportValue::Number(value) => scale.push(cells, *value),
            }
        }
    }
    if data.next_dataset().map_err(broken)?.is_some() {
        let problem = "it holds several data sets. Save the one that you need in a file of its own";
        return Err(Error::at(source, problem));
    }
    Ok(draft)
}

/// What a display format, such as `DATE9.`, says about its numbers.
fn scale(format: &str) -> Scale {
    let name = format.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.').to_uppercase();
    let starts = |stems: &[&str]| stems.iter().any(|stem| name.starts_with(stem));
    match name.as_str() {
        "DATETIME" | "DATEAMPM" => DATE_TIME,
        "DATE" | "MONYY" | "JULIAN" | "WORDDATE" | "WEEKDATE" | "NLDATE" => DATE,
        "TIME" | "TOD" | "HHMM" | "MMSS" | "TIMEAMPM" => TIME,
        _ if name.ends_with("8601DT") => DATE_TIME,
        _ if name.ends_with("8601TM") => TIME,
        _ if name.ends_with("8601DA") || starts(&["YYMMDD", "MMDDYY", "DDMMYY"]) => DATE,
        _ => Scale::Number,
    }
}
