//! Excel workbooks: xlsx and xls.

use std::io::Cursor;

use calamine::{Cell, Data, Range, Reader, SheetType, SheetVisible, Sheets, Xls, XlsOptions, Xlsx};

use super::bytes::{Bytes, check_whole_size};
use super::draft::{Draft, no_rows};
use super::{ReadOptions, damaged, header};
use crate::cells::{Cells, trim};
use crate::error::RowNumbers;
use crate::{Error, Names, limits, listed, quoted};

type Workbook<'a> = Sheets<Cursor<&'a [u8]>>;

pub(super) fn read(bytes: Bytes, options: &ReadOptions) -> Result<Draft, Error> {
    let source = bytes.source.clone();
    let bytes = bytes.into_vec()?;
    let mut workbook = open(&source, &bytes)?;
    let (name, sheet) = match &options.sheet {
        Some(wanted) => {
            let names = workbook.sheet_names();
            let at = Names::new(&names)
                .position("sheet", wanted)
                .map_err(|problem| Error::invalid(&source, problem))?;
            (names[at].clone(), read_sheet(&source, &mut workbook, &names[at])?)
        }
        None => only_table(&source, &mut workbook)?,
    };
    draft(&format!("{source}, sheet {}", quoted(&name)), &sheet, !options.no_header)
}

fn open<'a>(source: &str, bytes: &'a [u8]) -> Result<Workbook<'a>, Error> {
    let unreadable = |reason: &dyn std::fmt::Display| {
        let problem = format!(
            "it cannot be opened as a workbook ({reason}). Save it again as xlsx without a password, or unzip it if it is an archive"
        );
        Error::invalid(source, problem)
    };
    if !bytes.starts_with(b"PK") {
        let mut options = XlsOptions::default();
        options.max_cells = limits::SPARSE_CELLS;
        return Xls::new_with_options(Cursor::new(bytes), options)
            .map(Sheets::Xls)
            .map_err(|reason| unreadable(&reason));
    }
    // The zip reader stops at each part's declared size, so these sizes bound what is unpacked.
    let mut archive =
        zip::ZipArchive::new(Cursor::new(bytes)).map_err(|reason| damaged(source, reason))?;
    let sizes =
        (0..archive.len()).filter_map(|at| archive.by_index_raw(at).ok().map(|part| part.size()));
    let unpacked = sizes.fold(0, u64::saturating_add);
    limits::check_expansion(bytes.len() as u64, unpacked)
        .map_err(|problem| Error::invalid(source, problem))?;
    check_whole_size(source, unpacked)?;
    Xlsx::new(Cursor::new(bytes)).map(Sheets::Xlsx).map_err(|reason| unreadable(&reason))
}

/// The one visible sheet that holds a table. Sheets of notes, with one column or without numbers, give way.
fn only_table(source: &str, workbook: &mut Workbook) -> Result<(String, Range<Data>), Error> {
    let (mut best, mut best_rank, mut rivals) = (None, 0, Vec::new());
    for about in workbook.sheets_metadata().to_vec() {
        if about.visible != SheetVisible::Visible || about.typ != SheetType::WorkSheet {
            continue;
        }
        let sheet = read_sheet(source, workbook, &about.name)?;
        let has_numbers =
            sheet.used_cells().any(|(_, _, cell)| matches!(cell, Data::Int(_) | Data::Float(_)));
        let is_table = sheet.width() > 1 && sheet.height() > 1;
        let rank = usize::from(!sheet.is_empty())
            + usize::from(is_table)
            + usize::from(is_table && (has_numbers || sheet.height() > 20));
        if rank > best_rank {
            (best_rank, rivals) = (rank, vec![about.name.clone()]);
            best = Some((about.name, sheet));
        } else if rank == best_rank && rank > 0 {
            rivals.push(about.name);
        }
    }
    if rivals.len() > 1 {
        return Err(Error::invalid(
            source,
            format!("several sheets hold tables: {}. Choose one with --sheet", listed(rivals)),
        ));
    }
    best.ok_or_else(|| no_rows(source))
}

/// A sheet's cells. Those of xlsx are taken one by one, since two cells far apart would make a huge grid.
fn read_sheet(source: &str, workbook: &mut Workbook, name: &str) -> Result<Range<Data>, Error> {
    let Sheets::Xlsx(workbook) = workbook else {
        return workbook.worksheet_range(name).map_err(|reason| damaged(source, reason));
    };
    let mut reader =
        workbook.worksheet_cells_reader(name).map_err(|reason| damaged(source, reason))?;
    let (mut cells, mut rows, mut columns, mut text_bytes) = (Vec::new(), 0, 0, 0);
    while let Some(cell) = reader.next_cell().map_err(|reason| damaged(source, reason))? {
        let (position, value) = (cell.get_position(), Data::from(cell.get_value().clone()));
        if let Data::String(text) = &value {
            limits::check_cell(text).map_err(|problem| {
                Error::invalid(format!("{source}, row {}", position.0 + 1), problem)
            })?;
            // Any number of cells can share one stored string.
            text_bytes += text.len() as u64;
            check_whole_size(source, text_bytes)?;
        }
        if value != Data::Empty {
            (rows, columns) =
                (rows.max(position.0 as usize + 1), columns.max(position.1 as usize + 1));
            limits::check_shape(source, rows, columns, limits::SPARSE_CELLS)?;
            cells.push(Cell::new(position, value));
        }
    }
    Range::from_sparse(cells).map_err(|reason| damaged(source, reason))
}

fn draft(source: &str, sheet: &Range<Data>, has_header: bool) -> Result<Draft, Error> {
    let first_row = sheet.start().map_or(0, |(row, _)| row as usize) + 1;
    let is_blank = |cell: &Data| {
        matches!(cell, Data::Empty) || matches!(cell, Data::String(text) if trim(text).is_empty())
    };
    let rows = || sheet.rows().zip(first_row..).filter(|(row, _)| !row.iter().all(is_blank));
    let texts =
        |row: &[Data]| row.iter().map(|cell| trim(&text(cell)).to_owned()).collect::<Vec<_>>();
    let mut head: Vec<_> = rows().take(header::SAMPLE_ROWS).map(|(row, _)| texts(row)).collect();
    if head.is_empty() {
        return Err(no_rows(source));
    }
    let at = header::find(&head, has_header);
    let names = if has_header { head.swap_remove(at) } else { header::positions(sheet.width()) };
    let (mut columns, mut numbers) = (vec![Cells::default(); sheet.width()], Vec::new());
    for (row, number) in rows().skip(at + usize::from(has_header)) {
        numbers.push(number);
        for (cells, cell) in columns.iter_mut().zip(row) {
            match *cell {
                Data::Float(value) => cells.push_number(value),
                Data::Int(value) => cells.push_integer(value.into()),
                _ => cells.push_text(&text(cell)),
            }
        }
    }
    let mut draft = Draft::new(source, RowNumbers::Listed("row", numbers), names, columns);
    draft.drop_footer();
    Ok(draft)
}

/// A cell as a CSV export would have it, with dates in ISO form.
fn text(cell: &Data) -> String {
    match cell {
        Data::DateTime(moment) if moment.is_datetime() => match moment.to_ymd_hms_milli() {
            (year, month, day, 0, 0, 0, _) => format!("{year:04}-{month:02}-{day:02}"),
            (year, month, day, hour, minute, second, _) => {
                format!("{year:04}-{month:02}-{day:02} {hour:02}:{minute:02}:{second:02}")
            }
        },
        other => other.to_string(),
    }
}
