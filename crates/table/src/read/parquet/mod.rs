//! Parquet, a column at a time and in parallel.

mod cells;
mod chunk;
mod guards;

use parquet::basic::Compression;
use parquet::errors::ParquetError;
use parquet::file::metadata::ParquetMetaData;
use parquet::file::reader::{FileReader, Length, SerializedFileReader};
use parquet::schema::types::ColumnDescPtr;
use rayon::prelude::*;

use self::chunk::Chunk;
use self::guards::{Allowance, SharedFile};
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
    allowance: Allowance,
    /// Runs of one value take no room in the file, so its size limits the table's.
    most_cells: usize,
    /// The columns with one value to a row, and their positions in the file.
    columns: Vec<(usize, ColumnDescPtr)>,
    /// The chunks that a batch has left half read. The others give their memory back at once.
    chunks: Vec<Option<Box<Chunk>>>,
    next_group: usize,
    left_in_group: usize,
    rows_given: Option<usize>,
    notes: Vec<String>,
}

enum Fault {
    Damaged(ParquetError),
    /// The cause and its mend.
    Refused(String),
}

impl From<ParquetError> for Fault {
    fn from(reason: ParquetError) -> Self {
        Self::Damaged(reason)
    }
}

impl Fault {
    fn damaged(reason: &str) -> Self {
        Self::Damaged(ParquetError::General(reason.into()))
    }

    fn in_file(self, source: &str) -> Error {
        match self {
            Self::Damaged(reason) => damaged(source, reason),
            Self::Refused(problem) => Error::invalid(source, problem),
        }
    }
}

impl Parquet {
    pub fn open(bytes: Bytes) -> Result<Self, Error> {
        let source = bytes.source.clone();
        let file = SharedFile::new(bytes.into_content()?)
            .map_err(|cause| Error::reading(&source, cause))?;
        let allowance = Allowance::new(file.len());
        let most_cells = (file.len().saturating_mul(limits::EXPANSION) as usize)
            .clamp(limits::SPARSE_CELLS, limits::CELLS);
        let file = SerializedFileReader::new(file).map_err(|reason| damaged(&source, reason))?;
        check_packing(file.metadata(), &allowance).map_err(|fault| fault.in_file(&source))?;
        let all =
            file.metadata().file_metadata().schema_descr().columns().iter().cloned().enumerate();
        let (columns, lists): (Vec<_>, Vec<_>) =
            all.partition(|(_, column)| column.max_rep_level() == 0);
        let mut lists: Vec<_> = lists.iter().map(|(_, column)| &column.path().parts()[0]).collect();
        lists.dedup();
        let note = format!("{source}: left out, as columns of lists: {}", listed(&lists));
        Ok(Self {
            notes: if lists.is_empty() { Vec::new() } else { vec![note] },
            source,
            file,
            allowance,
            most_cells,
            columns,
            chunks: Vec::new(),
            next_group: 0,
            left_in_group: 0,
            rows_given: None,
        })
    }

    pub fn read(&mut self, amount: Amount) -> Result<Option<Draft>, Error> {
        let groups = self.file.metadata().row_groups();
        let left = groups[self.next_group..]
            .iter()
            .fold(self.left_in_group, |sum, group| sum.saturating_add(group.num_rows() as usize));
        let rows = match amount {
            Amount::All => left,
            Amount::Batch => left.min(BATCH_CELLS.div_ceil(self.columns.len().max(1))),
        };
        if rows == 0 && self.rows_given.is_some() {
            return Ok(None);
        }
        limits::check_shape(&self.source, rows, self.columns.len(), self.most_cells)?;
        let columns = self.read_rows(rows).map_err(|fault| fault.in_file(&self.source))?;
        let first = self.rows_given.replace(self.rows_given.unwrap_or(0) + rows).unwrap_or(0);
        let names = self.columns.iter().map(|(_, column)| column.path().string()).collect();
        let draft = Draft::new(&self.source, RowNumbers::Counted("row", first + 1), names, columns);
        Ok(Some(Draft { notes: std::mem::take(&mut self.notes), ..draft }))
    }

    fn read_rows(&mut self, mut rows: usize) -> Result<Vec<Cells>, Fault> {
        let mut columns = vec![Cells::default(); self.columns.len()];
        self.chunks.resize_with(self.columns.len(), || None);
        while rows > 0 {
            if self.left_in_group == 0 {
                self.left_in_group =
                    self.file.metadata().row_group(self.next_group).num_rows() as usize;
                self.next_group += 1;
            }
            let group = self.file.get_row_group(self.next_group - 1)?;
            let count = rows.min(self.left_in_group);
            let work = (&mut self.chunks, &mut columns, &self.columns).into_par_iter();
            let outcomes =
                work.with_max_len(1).map(|(kept, cells, (at, column))| -> Result<(), Fault> {
                    let mut chunk = match kept.take() {
                        Some(chunk) => chunk,
                        None => Box::new(Chunk::new(column, group.get_column_page_reader(*at)?)),
                    };
                    // The footer's count is trusted only so far, until the rows turn out to be there.
                    cells.reserve(if cells.len() == 0 { rows.min(BATCH_CELLS) } else { 0 });
                    chunk.read(count, cells, &self.allowance)?;
                    *kept = (count < self.left_in_group).then_some(chunk);
                    Ok(())
                });
            // The first column's fault is told, whichever thread is first.
            outcomes.find_first(Result::is_err).transpose()?;
            (rows, self.left_in_group) = (rows - count, self.left_in_group - count);
        }
        Ok(columns)
    }
}

/// Refuses a file whose footer says that it cannot be unpacked, or unpacks to too much.
fn check_packing(about: &ParquetMetaData, allowance: &Allowance) -> Result<(), Fault> {
    let chunks = || about.row_groups().iter().flat_map(|group| group.columns());
    if chunks()
        .any(|chunk| matches!(chunk.compression(), Compression::BROTLI(_) | Compression::LZO))
    {
        let problem =
            "it is compressed with Brotli or LZO. Save it with Snappy, Zstandard, gzip or LZ4";
        return Err(Fault::Refused(problem.into()));
    }
    let sizes = chunks().map(|chunk| chunk.uncompressed_size().unsigned_abs());
    allowance.check(sizes.fold(0, u64::saturating_add))
}
