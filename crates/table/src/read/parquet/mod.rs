//! Parquet, a column at a time and in parallel.

mod cells;
mod guards;

use parquet::column::reader::{ColumnReader, get_column_reader};
use parquet::errors::{ParquetError, Result as Parsed};
use parquet::file::reader::{FileReader, Length, SerializedFileReader};
use parquet::schema::types::ColumnDescPtr;
use rayon::prelude::*;

use self::cells::read_column;
use self::guards::{CheckedPages, SharedFile};
use super::bytes::Bytes;
use super::draft::Draft;
use super::{Amount, damaged};
use crate::cells::Cells;
use crate::error::RowNumbers;
use crate::{Error, limits, listed};

const BATCH_CELLS: usize = 1 << 20;

pub(super) struct Parquet {
    pub source: String,
    file: SerializedFileReader<SharedFile>,
    /// Runs of one value take no room in the file, so its size limits the table's.
    most_cells: usize,
    /// The columns with one value to a row, and their positions in the file.
    columns: Vec<(usize, ColumnDescPtr)>,
    readers: Vec<ColumnReader>,
    next_group: usize,
    left_in_group: usize,
    rows_given: Option<usize>,
    notes: Vec<String>,
}

impl Parquet {
    pub fn open(bytes: Bytes) -> Result<Self, Error> {
        let source = bytes.source.clone();
        let file = SharedFile::new(bytes.into_seekable()?)
            .map_err(|cause| Error::reading(&source, cause))?;
        let size = file.len();
        let most_cells = (size.saturating_mul(limits::EXPANSION) as usize)
            .clamp(limits::SPARSE_CELLS, limits::CELLS);
        let file = SerializedFileReader::new(file).map_err(|reason| damaged(&source, reason))?;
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
            most_cells,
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
        limits::check_shape(&self.source, rows, self.columns.len(), self.most_cells)?;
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
                let open = |(at, column): &(usize, ColumnDescPtr)| {
                    Ok(get_column_reader(
                        column.clone(),
                        Box::new(CheckedPages(group.get_column_page_reader(*at)?)),
                    ))
                };
                self.readers = self.columns.iter().map(open).collect::<Parsed<_>>()?;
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
