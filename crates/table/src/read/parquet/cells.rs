//! Parquet's stored values as cells.

use foldhash::HashMap;
use parquet::basic::{ConvertedType, Encoding};
use parquet::column::reader::{ColumnReader, ColumnReaderImpl};
use parquet::data_type::{AsBytes, DataType};
use parquet::file::metadata::ParquetMetaData;
use parquet::schema::types::ColumnDescPtr;

use super::guards::{Allowance, Fault};
use super::meaning::Meaning;
use crate::cells::Cells;
use crate::limits;
use crate::time::moment;

/// Values are decoded in runs that stay in the cache.
const RUN_ROWS: usize = 1 << 11;

/// A column with one value to a row.
pub(super) struct Field {
    pub position: usize,
    pub column: ColumnDescPtr,
    pub is_categorical: bool,
    meaning: Meaning,
    /// Each text can repeat the one before at no cost in the file, so they are read one by one and counted.
    shares_prefixes: bool,
}

impl Field {
    /// `dtype` is the type that the column had in its data frame, as pandas names it.
    pub fn new(file: &ParquetMetaData, position: usize, dtype: &str) -> Self {
        let column = file.file_metadata().schema_descr().column(position);
        let mut encodings =
            file.row_groups().iter().flat_map(|group| group.column(position).encodings());
        let shares_prefixes = encodings.any(|encoding| encoding == Encoding::DELTA_BYTE_ARRAY);
        Self {
            position,
            is_categorical: dtype == "category",
            meaning: Meaning::of(&column, dtype),
            column,
            shares_prefixes,
        }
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
        let (field, allowance, mut held) = (self.field, self.allowance, HashMap::default());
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
