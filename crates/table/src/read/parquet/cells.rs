//! Parquet's stored values as cells.

use parquet::basic::{ConvertedType, LogicalType, TimeUnit};
use parquet::column::reader::{ColumnReader, ColumnReaderImpl};
use parquet::data_type::DataType;
use parquet::errors::{ParquetError, Result as Parsed};
use parquet::schema::types::ColumnDescriptor;

use crate::cells::Cells;

/// Values are decoded in runs that stay in the cache.
const RUN_ROWS: usize = 1 << 13;

/// Appends a column's next `rows` values to `cells`. A limit that is passed comes back as `NYI`.
pub(super) fn read_column(
    reader: &mut ColumnReader,
    column: &ColumnDescriptor,
    rows: usize,
    cells: &mut Cells,
) -> Parsed<()> {
    let meaning = Meaning::of(column);
    let is_unsigned =
        matches!(column.converted_type(), ConvertedType::UINT_32 | ConvertedType::UINT_64);
    let mut run = Run { rows, cells, present: column.max_def_level() };
    match reader {
        ColumnReader::BoolColumnReader(reader) => {
            run.read(reader, |cells, &value| cells.push_truth(value))
        }
        ColumnReader::FloatColumnReader(reader) => {
            run.read(reader, |cells, &value| cells.push_number(value.into()))
        }
        ColumnReader::DoubleColumnReader(reader) => {
            run.read(reader, |cells, &value| cells.push_number(value))
        }
        ColumnReader::Int32ColumnReader(reader) => run.read(reader, |cells, &value| {
            meaning.push(cells, if is_unsigned { (value as u32).into() } else { value.into() })
        }),
        ColumnReader::Int64ColumnReader(reader) => run.read(reader, |cells, &value| {
            meaning.push(cells, if is_unsigned { (value as u64).into() } else { value.into() })
        }),
        ColumnReader::Int96ColumnReader(reader) => {
            run.read(reader, |cells, value| cells.push_text(&moment(value.to_seconds().into())))
        }
        ColumnReader::ByteArrayColumnReader(reader) => {
            run.read(reader, |cells, value| meaning.push_bytes(cells, value.data()))
        }
        ColumnReader::FixedLenByteArrayColumnReader(reader) => {
            run.read(reader, |cells, value| meaning.push_bytes(cells, value.data()))
        }
    }
}

struct Run<'a> {
    rows: usize,
    cells: &'a mut Cells,
    /// The definition level of a row that has a value.
    present: i16,
}

impl Run<'_> {
    fn read<T: DataType>(
        &mut self,
        reader: &mut ColumnReaderImpl<T>,
        push: impl Fn(&mut Cells, &T::T),
    ) -> Parsed<()> {
        let (mut levels, mut values) = (Vec::new(), Vec::new());
        while self.rows > 0 {
            levels.clear();
            values.clear();
            let (rows, _, _) = reader.read_records(
                self.rows.min(RUN_ROWS),
                Some(&mut levels),
                None,
                &mut values,
            )?;
            if rows == 0 {
                return Err(ParquetError::EOF("a column ends early".into()));
            }
            self.rows -= rows;
            let mut values = values.iter();
            levels.resize(rows, self.present);
            for &level in &levels {
                match (level == self.present).then(|| values.next()).flatten() {
                    Some(value) => push(self.cells, value),
                    None => self.cells.push_empty(),
                }
                // A dictionary lets any number of rows repeat one long text.
                self.cells.check_text_size().map_err(ParquetError::NYI)?;
            }
        }
        Ok(())
    }
}

/// What stored integers and bytes stand for.
#[derive(Debug, Clone, Copy)]
enum Meaning {
    Itself,
    Decimal { places: i32 },
    Days,
    Ticks { per_second: i128 },
    Half,
}

impl Meaning {
    fn of(column: &ColumnDescriptor) -> Self {
        match (column.logical_type_ref(), column.converted_type()) {
            (Some(LogicalType::Float16), _) => Self::Half,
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

    #[inline]
    fn push(self, cells: &mut Cells, stored: i128) {
        match self {
            Self::Itself => cells.push_integer(stored),
            _ => self.push_converted(cells, stored),
        }
    }

    fn push_converted(self, cells: &mut Cells, stored: i128) {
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
            (Self::Decimal { .. }, [first, rest @ ..]) if rest.len() < 16 => {
                self.push(
                    cells,
                    rest.iter()
                        .fold(i128::from(*first as i8), |sum, &byte| sum << 8 | i128::from(byte)),
                );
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
