//! What Parquet's stored integers and bytes stand for.

use std::ops::Range;

use parquet::basic::{ConvertedType, LogicalType, TimeUnit};
use parquet::schema::types::ColumnDescriptor;

use crate::cells::Cells;
use crate::time::{DAY_SECONDS, moment, month_start, time_of_day};

const NANOSECONDS: i128 = 1_000_000_000;
const DAY: i128 = DAY_SECONDS as i128 * NANOSECONDS;

/// Each `tick` is in nanoseconds.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Meaning {
    Itself,
    Decimal {
        places: i32,
    },
    Moment {
        tick: i128,
    },
    TimeOfDay {
        tick: i128,
    },
    Duration {
        tick: i128,
    },
    /// Periods of so many months, counted from 1970.
    Months(i128),
    Weeks,
    /// Months, days and milliseconds.
    Interval,
    Half,
    Uuid,
}

/// The length of a unit of time, as NumPy and pandas name it.
fn tick_of(unit: &str) -> Option<i128> {
    Some(match unit {
        "ns" => 1,
        "us" => 1_000,
        "ms" => 1_000_000,
        "s" | "S" => NANOSECONDS,
        "min" | "T" => 60 * NANOSECONDS,
        "h" | "H" => 3600 * NANOSECONDS,
        "D" => DAY,
        _ => return None,
    })
}

impl Meaning {
    /// `dtype` is the type that the column had in its data frame, as pandas names it.
    pub fn of(column: &ColumnDescriptor, dtype: &str) -> Self {
        let unit_of = |kind: &str| dtype.strip_prefix(kind)?.strip_suffix(']')?.split('-').next();
        match (Self::stored(column), unit_of("timedelta64["), unit_of("period[")) {
            (Self::TimeOfDay { tick }, Some(_), _) => Self::Duration { tick },
            (Self::Itself, Some(unit), _) => {
                tick_of(unit).map_or(Self::Itself, |tick| Self::Duration { tick })
            }
            (Self::Itself, _, Some("Y" | "A")) => Self::Months(12),
            (Self::Itself, _, Some("Q")) => Self::Months(3),
            (Self::Itself, _, Some("M")) => Self::Months(1),
            (Self::Itself, _, Some("W")) => Self::Weeks,
            (Self::Itself, _, Some(unit)) => {
                tick_of(unit).map_or(Self::Itself, |tick| Self::Moment { tick })
            }
            (stored, ..) => stored,
        }
    }

    fn stored(column: &ColumnDescriptor) -> Self {
        let tick = |unit: &TimeUnit| match unit {
            TimeUnit::MILLIS => 1_000_000,
            TimeUnit::MICROS => 1_000,
            TimeUnit::NANOS => 1,
        };
        match (column.logical_type_ref(), column.converted_type()) {
            (Some(LogicalType::Float16), _) => Self::Half,
            (Some(LogicalType::Uuid), _) => Self::Uuid,
            (Some(LogicalType::Timestamp(stamp)), _) => Self::Moment { tick: tick(&stamp.unit) },
            (Some(LogicalType::Time(time)), _) => Self::TimeOfDay { tick: tick(&time.unit) },
            (_, ConvertedType::TIMESTAMP_MICROS) => Self::Moment { tick: 1_000 },
            (_, ConvertedType::TIMESTAMP_MILLIS) => Self::Moment { tick: 1_000_000 },
            (_, ConvertedType::TIME_MICROS) => Self::TimeOfDay { tick: 1_000 },
            (_, ConvertedType::TIME_MILLIS) => Self::TimeOfDay { tick: 1_000_000 },
            (_, ConvertedType::DATE) => Self::Moment { tick: DAY },
            (_, ConvertedType::DECIMAL) => Self::Decimal { places: column.type_scale() },
            (_, ConvertedType::INTERVAL) => Self::Interval,
            _ => Self::Itself,
        }
    }

    #[inline]
    pub fn push(self, cells: &mut Cells, stored: i128) {
        match self {
            Self::Moment { tick } => {
                cells.push_text(&moment((stored * tick).div_euclid(NANOSECONDS)))
            }
            Self::TimeOfDay { tick } => cells.push_text(&time_of_day(stored * tick / NANOSECONDS)),
            Self::Duration { tick } => cells.push_number((stored * tick) as f64 / DAY as f64),
            Self::Months(length) => cells.push_text(&month_start(stored * length)),
            // Week 1 began on the Monday before 1970.
            Self::Weeks => Self::Moment { tick: DAY }.push(cells, stored * 7 - 10),
            Self::Decimal { places } if places != 0 => {
                cells.push_number(format!("{stored}e{}", -places).parse().unwrap_or(f64::NAN))
            }
            _ => cells.push_integer(stored),
        }
    }

    pub fn push_bytes(self, cells: &mut Cells, bytes: &[u8]) {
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
            (Self::Interval, _) if bytes.len() == 12 => {
                let part = |at: usize| i128::from(u32::from_le_bytes(bytes.as_chunks().0[at]));
                // A month is 30 days, as in DuckDB and PostgreSQL.
                let milliseconds = (part(0) * 30 + part(1)) * DAY / 1_000_000 + part(2);
                Self::Duration { tick: 1_000_000 }.push(cells, milliseconds);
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
