//! Parquet's stored values as cells.

use std::ops::Range;

use parquet::basic::{ConvertedType, LogicalType, TimeUnit, Type as Physical};
use parquet::column::reader::{ColumnReader, ColumnReaderImpl};
use parquet::data_type::{AsBytes, DataType};
use parquet::schema::types::ColumnDescriptor;

use super::Fault;
use crate::cells::{Cells, is_short_integer};
use crate::limits;

/// Whether a column's stored values are the numbers that they stand for.
pub(super) fn is_stored_as_numbers(column: &ColumnDescriptor) -> bool {
    use Physical::{DOUBLE, FLOAT, INT32, INT64};
    matches!(column.physical_type(), INT32 | INT64 | FLOAT | DOUBLE)
        && Meaning::of(column) == Meaning::Itself
}

/// Appends a column's next `rows` values to `cells`. Gives the bytes of text among them.
pub(super) fn read_run(
    reader: &mut ColumnReader,
    column: &ColumnDescriptor,
    rows: usize,
    cells: &mut Cells,
) -> Result<usize, Fault> {
    let meaning = Meaning::of(column);
    let is_unsigned =
        matches!(column.converted_type(), ConvertedType::UINT_32 | ConvertedType::UINT_64);
    match reader {
        ColumnReader::BoolColumnReader(reader) => {
            Run::read(reader, column, rows)?
                .push_each(cells, |cells, &value| cells.push_truth(value));
        }
        ColumnReader::FloatColumnReader(reader) => {
            Run::read(reader, column, rows)?.map(f64::from).push_numbers(cells);
        }
        ColumnReader::DoubleColumnReader(reader) => {
            Run::read(reader, column, rows)?.push_numbers(cells)
        }
        ColumnReader::Int32ColumnReader(reader) => {
            let widen = |value: i32| if is_unsigned { (value as u32).into() } else { value.into() };
            Run::read(reader, column, rows)?.map(widen).push_integers(cells, meaning, false);
        }
        ColumnReader::Int64ColumnReader(reader) => {
            Run::read(reader, column, rows)?.push_integers(cells, meaning, is_unsigned);
        }
        ColumnReader::Int96ColumnReader(reader) => Run::read(reader, column, rows)?
            .push_each(cells, |cells, value| cells.push_text(&moment(value.to_seconds().into()))),
        ColumnReader::ByteArrayColumnReader(reader) => {
            return Run::read(reader, column, rows)?.push_bytes(cells, meaning);
        }
        ColumnReader::FixedLenByteArrayColumnReader(reader) => {
            return Run::read(reader, column, rows)?.push_bytes(cells, meaning);
        }
    }
    Ok(0)
}

/// Some rows of a column: the values, and for each row a level that tells whether it has one.
pub(super) struct Run<T> {
    values: Vec<T>,
    levels: Vec<i16>,
    /// The level of a row that has a value.
    present: i16,
}

impl<T> Run<T> {
    pub fn read<Stored: DataType<T = T>>(
        reader: &mut ColumnReaderImpl<Stored>,
        column: &ColumnDescriptor,
        rows: usize,
    ) -> Result<Self, Fault> {
        let (mut levels, mut values) = (Vec::new(), Vec::with_capacity(rows + 1));
        if reader.read_records(rows, Some(&mut levels), None, &mut values)?.0 < rows {
            return Err(Fault::damaged("a page ends early"));
        }
        // A column that cannot have gaps has no levels.
        levels.resize(rows, 0);
        Ok(Self { values, levels, present: column.max_def_level() })
    }

    fn map<U>(self, convert: impl Fn(T) -> U) -> Run<U> {
        Run {
            values: self.values.into_iter().map(convert).collect(),
            levels: self.levels,
            present: self.present,
        }
    }

    #[inline]
    pub fn push_each(&self, cells: &mut Cells, mut push: impl FnMut(&mut Cells, &T)) {
        let mut values = self.values.iter();
        for &level in &self.levels {
            match (level == self.present).then(|| values.next()).flatten() {
                Some(value) => push(cells, value),
                None => cells.push_empty(),
            }
        }
    }
}

impl Run<f64> {
    fn push_numbers(self, cells: &mut Cells) {
        // With no early exit, this is vectorised.
        if self.values.iter().fold(true, |all, value| all & (value.abs() < f64::INFINITY)) {
            self.push_finite(cells);
        } else {
            self.push_each(cells, |cells, &value| cells.push_number(value));
        }
    }

    fn push_finite(self, cells: &mut Cells) {
        let Self { mut values, levels, present } = self;
        if values.len() == levels.len() {
            return cells.extend_plain(values.into_iter());
        }
        let (mut next, gap) = (0, values.len());
        values.push(f64::NAN);
        cells.extend_plain(levels.iter().map(move |&level| {
            let at = std::hint::select_unpredictable(level == present, next, gap);
            next += usize::from(level == present);
            values[at]
        }));
    }
}

impl Run<i64> {
    fn push_integers(self, cells: &mut Cells, meaning: Meaning, is_unsigned: bool) {
        // At least the largest magnitude, less one.
        let bound = self
            .values
            .iter()
            .fold(0, |bits, &value| bits | if is_unsigned { value } else { value ^ (value >> 63) });
        if meaning == Meaning::Itself && is_short_integer(bound as u64 as f64 + 1.0) {
            return self.map(|value| value as f64).push_finite(cells);
        }
        self.push_each(cells, |cells, &value| {
            meaning.push(cells, if is_unsigned { (value as u64).into() } else { value.into() });
        });
    }
}

impl<T: AsBytes> Run<T> {
    fn push_bytes(self, cells: &mut Cells, meaning: Meaning) -> Result<usize, Fault> {
        let values = || self.values.iter().map(T::as_bytes);
        values().try_for_each(limits::check_cell).map_err(Fault::Refused)?;
        self.push_each(cells, |cells, value| meaning.push_bytes(cells, value.as_bytes()));
        Ok(values().map(<[u8]>::len).sum())
    }
}

/// What stored integers and bytes stand for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Meaning {
    Itself,
    Decimal { places: i32 },
    Days,
    Ticks { per_second: i128 },
    Half,
    Uuid,
}

impl Meaning {
    fn of(column: &ColumnDescriptor) -> Self {
        match (column.logical_type_ref(), column.converted_type()) {
            (Some(LogicalType::Float16), _) => Self::Half,
            (Some(LogicalType::Uuid), _) => Self::Uuid,
            (Some(LogicalType::Timestamp(stamp)), _) if stamp.unit == TimeUnit::NANOS => {
                Self::Ticks { per_second: 1_000_000_000 }
            }
            (_, ConvertedType::TIMESTAMP_MICROS) => Self::Ticks { per_second: 1_000_000 },
            (_, ConvertedType::TIMESTAMP_MILLIS) => Self::Ticks { per_second: 1_000 },
            (_, ConvertedType::DATE) => Self::Days,
            (_, ConvertedType::DECIMAL) => Self::Decimal { places: column.type_scale() },
            _ => Self::Itself,
        }
    }

    fn push(self, cells: &mut Cells, stored: i128) {
        match self {
            Self::Days => cells.push_text(&moment(stored * 86_400)),
            Self::Ticks { per_second } => cells.push_text(&moment(stored.div_euclid(per_second))),
            Self::Decimal { places } if places != 0 => {
                cells.push_number(format!("{stored}e{}", -places).parse().unwrap_or(f64::NAN))
            }
            _ => cells.push_integer(stored),
        }
    }

    fn push_bytes(self, cells: &mut Cells, bytes: &[u8]) {
        match (self, bytes) {
            (Self::Half, &[low, high]) => {
                cells.push_number(half::f16::from_le_bytes([low, high]).into())
            }
            (Self::Decimal { places }, [first, rest @ ..]) => {
                let (first, rest) = (*first as i8, rest.iter().copied());
                let next = |sum: i128, byte: u8| Some(sum.checked_mul(256)? + i128::from(byte));
                match rest.clone().try_fold(first.into(), next) {
                    Some(stored) => self.push(cells, stored),
                    None => {
                        let stored =
                            rest.fold(first.into(), |sum: f64, byte| sum * 256.0 + f64::from(byte));
                        cells.push_number(stored / 10f64.powi(places));
                    }
                }
            }
            (Self::Uuid, _) if bytes.len() == 16 => {
                let hex = |part: Range<usize>| {
                    bytes[part].iter().map(|byte| format!("{byte:02x}")).collect::<String>()
                };
                cells.push_text(&[0..4, 4..6, 6..8, 8..10, 10..16].map(hex).join("-"));
            }
            _ => match str::from_utf8(bytes) {
                Ok(text) => cells.push_text(text),
                Err(_) => cells.push_text(&bytes.escape_ascii().to_string()),
            },
        }
    }
}

/// The ISO date, and the time unless it is midnight, of seconds since 1970 (Hinnant's `civil_from_days`).
fn moment(seconds: i128) -> String {
    let (days, time) = (seconds.div_euclid(86_400) + 719_468, seconds.rem_euclid(86_400));
    let (era, day_of_era) = (days.div_euclid(146_097), days.rem_euclid(146_097));
    let year_of_era =
        (day_of_era - day_of_era / 1460 + day_of_era / 36_524 - day_of_era / 146_096) / 365;
    let day_from_march = day_of_era - (365 * year_of_era + year_of_era / 4 - year_of_era / 100);
    let month_from_march = (5 * day_from_march + 2) / 153;
    let (month, day) =
        ((month_from_march + 2) % 12 + 1, day_from_march - (153 * month_from_march + 2) / 5 + 1);
    let date =
        format!("{:04}-{month:02}-{day:02}", era * 400 + year_of_era + i128::from(month <= 2));
    if time == 0 {
        date
    } else {
        format!("{date} {:02}:{:02}:{:02}", time / 3600, time / 60 % 60, time % 60)
    }
}
