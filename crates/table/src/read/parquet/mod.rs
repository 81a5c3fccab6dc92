//! Parquet, a column at a time and in parallel.

mod cells;
mod declared;
mod guards;
mod meaning;

use foldhash::HashMap;
use parquet::column::reader::{ColumnReader, get_column_reader};
use parquet::file::reader::{FileReader, Length, SerializedFileReader};
use parquet::schema::types::ColumnDescPtr;
use rayon::prelude::*;

use self::cells::Field;
use self::declared::{Frame, arrow_dtypes};
use self::guards::{Allowance, CheckedPages, Fault, SharedFile, check_packing};
use super::bytes::Bytes;
use super::draft::{Amount, Draft};
use super::faults::damaged;
use crate::cells::Cells;
use crate::error::RowNumbers;
use crate::{Error, limits, listed};

const BATCH_CELLS: usize = 1 << 20;

pub(super) struct Parquet {
    source: String,
    file: SerializedFileReader<SharedFile>,
    allowance: Allowance,
    /// Runs of one value take no room in the file, so its size limits the table's.
    most_cells: usize,
    /// The columns with one value to a row.
    fields: Vec<Field>,
    frame: Frame,
    /// The readers that a batch has left in the middle of a row group. The others give their memory back at once.
    readers: Vec<Option<Box<ColumnReader>>>,
    next_group: usize,
    left_in_group: usize,
    rows_given: Option<usize>,
    notes: Vec<String>,
}

impl Parquet {
    pub fn open(bytes: Bytes) -> Result<Self, Error> {
        let source = bytes.source.clone();
        let file = SharedFile::new(bytes)?;
        let (allowance, most_cells) = (Allowance::new(file.len()), limits::most_cells(file.len()));
        let file = SerializedFileReader::new(file).map_err(|reason| damaged(&source, reason))?;
        check_packing(file.metadata(), &allowance).map_err(|fault| fault.in_file(&source))?;
        let all = file.metadata().file_metadata().schema_descr().columns().iter().enumerate();
        let (columns, lists): (Vec<(_, &ColumnDescPtr)>, Vec<_>) =
            all.partition(|(_, column)| column.max_rep_level() == 0);
        let mut lists: Vec<_> = lists.iter().map(|(_, column)| &column.path().parts()[0]).collect();
        lists.dedup();
        let note = format!("{source}: left out, as columns of lists: {}", listed(&lists));
        let frame = Frame::of(file.metadata().file_metadata());
        let arrow = arrow_dtypes(file.metadata().file_metadata()).unwrap_or_default();
        let arrow = arrow.iter().map(|(name, dtype)| (name.as_str(), *dtype));
        let dtypes: HashMap<_, _> = frame.dtypes().chain(arrow).collect();
        let field = |&(at, column): &(usize, &ColumnDescPtr)| {
            Field::new(file.metadata(), at, dtypes.get(&*column.path().string()).unwrap_or(&""))
        };
        Ok(Self {
            notes: if lists.is_empty() { Vec::new() } else { vec![note] },
            readers: columns.iter().map(|_| None).collect(),
            fields: columns.iter().map(field).collect(),
            frame,
            source,
            file,
            allowance,
            most_cells,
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
            Amount::Batch => left.min(BATCH_CELLS.div_ceil(self.fields.len().max(1))),
        };
        if rows == 0 && self.rows_given.is_some() {
            return Ok(None);
        }
        limits::check_shape(&self.source, rows, self.fields.len(), self.most_cells)?;
        let columns = self.read_rows(rows).map_err(|fault| fault.in_file(&self.source))?;
        let first = self.rows_given.replace(self.rows_given.unwrap_or(0) + rows).unwrap_or(0);
        let names = self.fields.iter().map(|field| field.column.path().string()).collect();
        let mut draft =
            Draft::new(&self.source, RowNumbers::Counted("row", first + 1), names, columns);
        for ((declared, name), field) in
            draft.declared.iter_mut().zip(&draft.names).zip(&self.fields)
        {
            (declared.is_categorical, declared.is_index) =
                (field.is_categorical, self.frame.is_index(name));
        }
        if let Some((name, labels)) = self.frame.range_index(first..first + rows)
            && !draft.names.iter().any(|other| other == name)
        {
            draft.add_column(name, labels).is_index = true;
        }
        Ok(Some(Draft { notes: std::mem::take(&mut self.notes), ..draft }))
    }

    fn read_rows(&mut self, mut rows: usize) -> Result<Vec<Cells>, Fault> {
        let mut columns = vec![Cells::default(); self.fields.len()];
        while rows > 0 {
            if self.left_in_group == 0 {
                self.left_in_group =
                    self.file.metadata().row_group(self.next_group).num_rows() as usize;
                self.next_group += 1;
            }
            let group = self.file.get_row_group(self.next_group - 1)?;
            let count = rows.min(self.left_in_group);
            let work = (&mut self.readers, &mut columns, &self.fields).into_par_iter();
            let outcomes = work.map(|(kept, cells, field)| -> Result<(), Fault> {
                let mut reader = match kept.take() {
                    Some(reader) => reader,
                    None => {
                        let pages = group.get_column_page_reader(field.position)?;
                        let (column, allowance) = (field.column.clone(), self.allowance.clone());
                        let pages = Box::new(CheckedPages { pages, column, allowance });
                        Box::new(get_column_reader(field.column.clone(), pages))
                    }
                };
                field.read(&mut reader, count, cells, &self.allowance)?;
                *kept = (count < self.left_in_group).then_some(reader);
                Ok(())
            });
            // The first column's fault is told, whichever thread is first.
            outcomes.find_first(Result::is_err).transpose()?;
            (rows, self.left_in_group) = (rows - count, self.left_in_group - count);
        }
        Ok(columns)
    }
}
