//! From a file to tables. The format is told by the content, never by the file's name.

mod arff;
mod bytes;
mod delimited;
mod draft;
mod header;
mod json;
mod options;
mod parquet;
mod text;
mod workbook;

use std::fmt::Display;
use std::fs::File;
use std::io::Read;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;

pub use options::{Delimiter, ReadOptions};

use self::bytes::{Bytes, Container};
use self::delimited::Delimited;
use self::draft::Draft;
use self::parquet::Parquet;
use self::text::Text;
use crate::{Error, Table};

/// Reads a whole table. The path `-` is standard input.
pub fn read(path: impl AsRef<Path>, options: &ReadOptions) -> Result<Table, Error> {
    batches(path, options)?.whole()
}

/// Reads a whole table from `reader`. Messages call it `source`.
pub fn read_from(
    source: &str,
    reader: impl Read + Send,
    options: &ReadOptions,
) -> Result<Table, Error> {
    Batches::open(Bytes::new(source, reader, None)?, options)?.whole()
}

/// Reads a table a batch of rows at a time. The path `-` is standard input.
///
/// Delimited text and Parquet take bounded memory. The other formats come as one batch.
pub fn batches(path: impl AsRef<Path>, options: &ReadOptions) -> Result<Batches<'static>, Error> {
    let path = path.as_ref();
    if path == Path::new("-") {
        return Batches::open(Bytes::new("standard input", std::io::stdin(), None)?, options);
    }
    let source = path.display().to_string();
    let unreadable = |cause| Error::reading(&source, cause);
    let file = File::open(path).map_err(unreadable)?;
    let seekable = file
        .metadata()
        .map_err(unreadable)?
        .is_file()
        .then(|| file.try_clone())
        .transpose()
        .map_err(unreadable)?;
    Batches::open(Bytes::new(&source, file, seekable)?, options)
}

/// A table's rows, in order, as tables with the same columns.
///
/// Each batch is typed by its own cells, so ask for the type that you need: [`Column::numbers`](crate::Column::numbers)
/// or [`Column::categories`](crate::Column::categories).
pub struct Batches<'a> {
    format: Format<'a>,
    options: ReadOptions,
}

enum Format<'a> {
    Delimited(Box<Delimited<'a>>),
    Parquet(Box<Parquet>),
    Whole(Option<Draft>),
}

/// How much of a file to read at once.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Amount {
    Batch,
    All,
}

impl<'a> Batches<'a> {
    fn open(bytes: Bytes<'a>, options: &ReadOptions) -> Result<Self, Error> {
        let source = bytes.source.clone();
        let format = match bytes.container {
            Container::Workbook => {
                Format::Whole(Some(contain(&source, || workbook::read(bytes, options))?))
            }
            _ if options.sheet.is_some() => {
                return Err(Error::invalid(
                    source,
                    "it is not a workbook, so it has no sheets. Leave out --sheet",
                ));
            }
            Container::Parquet => {
                Format::Parquet(Box::new(contain(&source, || Parquet::open(bytes))?))
            }
            Container::Text => {
                let text = Text::new(bytes)?;
                if json::is_json(&text.pending) {
                    Format::Whole(Some(json::read(text)?))
                } else if arff::is_arff(&text.pending) {
                    Format::Whole(Some(arff::read(&source, &text.into_string()?)?))
                } else {
                    Format::Delimited(Box::new(Delimited::open(text, options)?))
                }
            }
        };
        Ok(Self { format, options: options.clone() })
    }

    fn read(&mut self, amount: Amount) -> Result<Option<Table>, Error> {
        let draft = match &mut self.format {
            Format::Delimited(file) => file.read(amount)?,
            Format::Parquet(file) => contain(&file.source.clone(), || file.read(amount))?,
            Format::Whole(draft) => draft.take(),
        };
        draft.map(|draft| draft.finish(&mut self.options)).transpose()
    }

    fn whole(mut self) -> Result<Table, Error> {
        Ok(self.read(Amount::All)?.expect("every format gives a first batch or an error"))
    }
}

impl Iterator for Batches<'_> {
    type Item = Result<Table, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        self.read(Amount::Batch).inspect_err(|_| self.format = Format::Whole(None)).transpose()
    }
}

/// Runs a library's parser of a binary format, which may panic on a damaged file.
fn contain<T>(source: &str, parse: impl FnOnce() -> Result<T, Error>) -> Result<T, Error> {
    catch_unwind(AssertUnwindSafe(parse))
        .unwrap_or_else(|_| Err(damaged(source, "its parts do not fit together")))
}

fn at_line(source: &str, line: usize, problem: impl Display) -> Error {
    Error::invalid(format!("{source}, line {line}"), problem)
}

fn damaged(source: &str, reason: impl Display) -> Error {
    Error::invalid(
        source,
        format!("the file is damaged or cut short ({reason}). Save or copy it again"),
    )
}
