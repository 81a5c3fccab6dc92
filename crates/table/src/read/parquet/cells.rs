//! Parquet's stored values as cells.

use std::ops::Range;

use foldhash::HashMap;
use parquet::basic::{ConvertedType, Encoding, LogicalType, TimeUnit};
use parquet::column::reader::{ColumnReader, ColumnReaderImpl};
use parquet::data_type::{AsBytes, DataType};
use parquet::file::metadata::ParquetMetaData;
use parquet::schema::types::{ColumnDescPtr, ColumnDescriptor};

use super::guards::{Allowance, Fault};
use crate::cells::Cells;
use crate::limits;

/// Values are decoded in runs that stay in the cache.
const RUN_ROWS: usize = 1 << 11;

/// A column with one value to a row.
pub(super) struct Field {
    pub position: usize,
    pub column: ColumnDescPtr,
    meaning: Meaning,
    /// Each text can repeat the one before at no cost in the file, so they are read one by one and counted.
    shares_prefixes: bool,
}

impl Field {
    pub fn new(file: &ParquetMetaData, position: usize) -> Self {
        let column = file.file_metadata().schema_descr().column(position);
        let mut encodings =
            file.row_groups().iter().flat_map(|group| group.column(position).encodings());
        let shares_prefixes = encodings.any(|encoding| encoding == Encoding::DELTA_BYTE_ARRAY);
        Self { position, meaning: Meaning::of(&column), column, shares_prefixes }
    }

    /// Appends the next `rows` values to `cells`.
    pub fn read(
        &self,
        reader: &mut ColumnReader,
        rows: usize,
        cells: &mut Cells,
        allowance: &Allowance,
    ) -> Result<(), Fault> {
        let step = if self.shares_prefixes { 1 } else { RUN_ROWS };
        (0..rows).step_by(step).try_for_each(|done| {
            Run { field: self, rows: step.min(rows - done), cells, allowance }.read(reader)
        })
    }
}

/// Some rows of a field, on their way into `cells`.
struct Run<'a> {
    field: &'a Field,
    rows: usize,
    cells: &'a mut Cells,
    allowance: &'a Allowance,
}

impl Run<'_> {
    fn read(self, reader: &mut ColumnReader) -> Result<(), Fault> {
        let meaning = self.field.meaning;
        let is_unsigned = matches!(
            self.field.column.converted_type(),
            ConvertedType::UINT_32 | ConvertedType::UINT_64
        );
        match reader {
            ColumnReader::BoolColumnReader(reader) => {
                self.each(reader, |cells, &value| cells.push_truth(value))
            }
            ColumnReader::FloatColumnReader(reader) => {
                self.each(reader, |cells, &value| cells.push_number(value.into()))
            }
            ColumnReader::DoubleColumnReader(reader) => {
                self.each(reader, |cells, &value| cells.push_number(value))
            }
            ColumnReader::Int32ColumnReader(reader) => self.each(reader, |cells, &value| {
                meaning.push(cells, if is_unsigned { (value as u32).into() } else { value.into() });
            }),
            ColumnReader::Int64ColumnReader(reader) => self.each(reader, |cells, &value| {
                meaning.push(cells, if is_unsigned { (value as u64).into() } else { value.into() });
            }),
            ColumnReader::Int96ColumnReader(reader) => self
                .each(reader, |cells, value| cells.push_text(&moment(value.to_seconds().into()))),
            ColumnReader::ByteArrayColumnReader(reader) => self.bytes(reader),
            ColumnReader::FixedLenByteArrayColumnReader(reader) => self.bytes(reader),
        }
    }

    fn each<Stored: DataType>(
        self,
        reader: &mut ColumnReaderImpl<Stored>,
        mut push: impl FnMut(&mut Cells, &Stored::T),
    ) -> Result<(), Fault> {
        let (mut levels, mut values) = (Vec::new(), Vec::new());
        if reader.read_records(self.rows, Some(&mut levels), None, &mut values)?.0 < self.rows {
            return Err(Fault::damaged("a column ends early"));
        }
        // A column that cannot have gaps has no levels.
        levels.resize(self.rows, 0);
        let (present, mut values) = (self.field.column.max_def_level(), values.iter());
        for level in levels {
            match (level == present).then(|| values.next()).flatten() {
                Some(value) => push(self.cells, value),
                None => self.cells.push_empty(),
            }
        }
        Ok(())
    }

    /// Values from a dictionary share their bytes, which are read once.
    fn bytes<Stored: DataType>(self, reader: &mut ColumnReaderImpl<Stored>) -> Result<(), Fault> {
        let (Self { field, allowance, .. }, mut held) = (self, HashMap::default());
        let mut longest = 0;
        self.each(reader, |cells, value| {
            let bytes = value.as_bytes();
            cells.push_repeated(held.entry(bytes.as_ptr_range()).or_default(), |cells| {
                longest = longest.max(bytes.len());
                field.meaning.push_bytes(cells, bytes);
            });
        })?;
        limits::check_cell_length(longest).map_err(Fault::Refused)?;
        allowance.spend(if field.shares_prefixes { longest } else { 0 })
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
