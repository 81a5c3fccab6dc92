//! Parquet, a column at a time and in parallel.

use std::fs::File;
use std::sync::Mutex;

use parquet::basic::{ConvertedType, LogicalType, TimeUnit};
use parquet::column::reader::{ColumnReader, ColumnReaderImpl};
use parquet::data_type::DataType;
use parquet::errors::{ParquetError, Result as Parsed};
use parquet::file::reader::{ChunkReader, FileReader, Length, SerializedFileReader};
use parquet::schema::types::{ColumnDescPtr, ColumnDescriptor};
use rayon::prelude::*;

use super::bytes::Bytes as Source;
use super::draft::Draft;
use super::{Amount, damaged};
use crate::cells::Cells;
use crate::error::RowNumbers;
use crate::{Error, limits, listed};

const BATCH_CELLS: usize = 1 << 20;
/// Values are decoded in runs that stay in the cache.
const RUN_ROWS: usize = 1 << 13;

pub(super) struct Parquet {
    pub source: String,
    file: Box<dyn FileReader>,
    /// The columns with one value to a row, and their positions in the file.
    columns: Vec<(usize, ColumnDescPtr)>,
    readers: Vec<ColumnReader>,
    next_group: usize,
    left_in_group: usize,
    rows_given: Option<usize>,
    notes: Vec<String>,
}

impl Parquet {
    pub fn open(bytes: Source, file: Option<File>) -> Result<Self, Error> {
        let source = bytes.source.clone();
        let (size, opened) = match file.filter(|_| !bytes.is_gzip) {
            Some(file) => open_reader(SharedFile(Mutex::new(file))),
            None => open_reader(bytes::Bytes::from(bytes.into_vec()?)),
        };
        let file = opened.map_err(|reason| damaged(&source, reason))?;
        let unpacked = file
            .metadata()
            .row_groups()
            .iter()
            .flat_map(|group| group.columns())
            .map(|chunk| chunk.uncompressed_size());
        let unpacked = unpacked.fold(0, |sum: u64, size| sum.saturating_add(size.unsigned_abs()));
        limits::check_expansion(size, unpacked)
            .map_err(|problem| Error::invalid(&source, problem))?;
        let all =
            file.metadata().file_metadata().schema_descr().columns().iter().cloned().enumerate();
        let (columns, lists): (Vec<_>, Vec<_>) =
            all.partition(|(_, column)| column.max_rep_level() == 0);
        limits::check_shape(&source, 0, columns.len(), limits::CELLS)?;
        let lists = (!lists.is_empty())
            .then(|| listed(lists.iter().map(|(_, column)| &column.path().parts()[0])));
        let notes = lists
            .map(|lists| format!("{source}: left out, as columns of lists: {lists}"))
            .into_iter()
            .collect();
        Ok(Self {
            source,
            file,
            columns,
            readers: Vec::new(),
            next_group: 0,
            left_in_group: 0,
            rows_given: None,
            notes,
        })
    }

    pub fn read(&mut self, amount: Amount) -> Result<Option<Draft>, Error> {
        let groups = self.file.metadata().row_groups();
        let left = groups[self.next_group..]
            .iter()
            .fold(self.left_in_group, |sum, group| sum.saturating_add(group.num_rows() as usize));
        let rows = if amount == Amount::All {
            left
        } else {
            left.min(BATCH_CELLS.div_ceil(self.columns.len().max(1)))
        };
        if rows == 0 && self.rows_given.is_some() {
            return Ok(None);
        }
        limits::check_shape(&self.source, rows, self.columns.len(), limits::CELLS)?;
        let columns = self.read_rows(rows).map_err(|reason| match reason {
            ParquetError::NYI(problem) => Error::invalid(&self.source, problem),
            reason => damaged(&self.source, reason),
        })?;
        let first = self.rows_given.replace(self.rows_given.unwrap_or(0) + rows).unwrap_or(0);
        let names = self.columns.iter().map(|(_, column)| column.path().string()).collect();
        let draft = Draft::new(&self.source, RowNumbers::Counted("row", first + 1), names, columns);
        Ok(Some(Draft { notes: std::mem::take(&mut self.notes), ..draft }))
    }

    fn read_rows(&mut self, mut rows: usize) -> Parsed<Vec<Cells>> {
        let mut columns: Vec<_> =
            self.columns.iter().map(|_| Cells::with_capacity(rows.min(BATCH_CELLS / 16))).collect();
        while rows > 0 {
            if self.left_in_group == 0 {
                let group = self.file.get_row_group(self.next_group)?;
                self.readers = self
                    .columns
                    .iter()
                    .map(|(at, _)| group.get_column_reader(*at))
                    .collect::<Parsed<_>>()?;
                (self.left_in_group, self.next_group) =
                    (group.metadata().num_rows() as usize, self.next_group + 1);
            }
            let count = rows.min(self.left_in_group);
            let work = self.readers.par_iter_mut().zip(&mut columns).zip(&self.columns);
            let results: Vec<_> = work
                .map(|((reader, cells), (_, column))| read_column(reader, column, count, cells))
                .collect();
            results.into_iter().collect::<Parsed<()>>()?;
            (rows, self.left_in_group) = (rows - count, self.left_in_group - count);
        }
        Ok(columns)
    }
}

fn open_reader(content: impl ChunkReader + 'static) -> (u64, Parsed<Box<dyn FileReader>>) {
    (content.len(), SerializedFileReader::new(content).map(|reader| Box::new(reader) as _))
}

fn read_column(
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
            let (rows, count, _) = reader.read_records(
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
            for row in 0..rows {
                match (count == rows || levels[row] == self.present)
                    .then(|| values.next())
                    .flatten()
                {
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

/// A file that several threads can read. The library's own readers of one `File` share its cursor.
struct SharedFile(Mutex<File>);

impl Length for SharedFile {
    fn len(&self) -> u64 {
        self.0.lock().map_or(0, |file| file.len())
    }
}

impl ChunkReader for SharedFile {
    type T = std::io::Cursor<bytes::Bytes>;

    /// Only page headers and the footer's last bytes are read this way.
    fn get_read(&self, start: u64) -> Parsed<Self::T> {
        let length = self.len().saturating_sub(start).min(1 << 14);
        self.get_bytes(start, length as usize).map(std::io::Cursor::new)
    }

    fn get_bytes(&self, start: u64, length: usize) -> Parsed<bytes::Bytes> {
        if start.saturating_add(length as u64) > self.len() {
            return Err(ParquetError::EOF("a part lies past the end".into()));
        }
        self.0
            .lock()
            .map_err(|_| ParquetError::General("an earlier read failed".into()))?
            .get_bytes(start, length)
    }
}
