//! What pandas and Arrow say about their columns in a Parquet file's footer.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use parquet::file::metadata::FileMetaData;
use polars_arrow_format::ipc::planus::ReadAsRoot;
use polars_arrow_format::ipc::{FieldRef, MessageHeaderRef, MessageRef, TimeUnit, TypeRef};
use serde::Deserialize;

use crate::cells::Cells;

/// pandas' description of the frame that it saved.
#[derive(Default, Deserialize)]
pub(super) struct Frame {
    index_columns: Vec<Index>,
    columns: Vec<FrameColumn>,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Index {
    Stored(String),
    /// Evenly spaced labels are described, and not stored.
    Range {
        name: Option<String>,
        start: i64,
        step: i64,
    },
}

#[derive(Deserialize)]
struct FrameColumn {
    field_name: Option<String>,
    pandas_type: String,
    numpy_type: String,
}

impl Frame {
    /// Empty, if another program wrote the file.
    pub fn of(file: &FileMetaData) -> Self {
        entry(file, "pandas").and_then(|json| serde_json::from_str(json).ok()).unwrap_or_default()
    }

    /// The pandas type of each column: `category`, `timedelta64[ns]`, `period[M]`…
    pub fn dtypes(&self) -> impl Iterator<Item = (&str, &str)> {
        self.columns.iter().filter_map(|column| {
            let is_category = column.pandas_type == "categorical";
            Some((
                column.field_name.as_deref()?,
                if is_category { "category" } else { &*column.numpy_type },
            ))
        })
    }

    pub fn is_index(&self, name: &str) -> bool {
        self.index_columns.iter().any(|index| matches!(index, Index::Stored(own) if own == name))
    }

    /// The name of an index that has one but is not stored, and its labels in `rows`.
    pub fn range_index(&self, rows: std::ops::Range<usize>) -> Option<(&str, Cells)> {
        let [Index::Range { name: Some(name), start, step }] = &self.index_columns[..] else {
            return None;
        };
        let mut cells = Cells::default();
        rows.for_each(|row| {
            cells.push_integer(i128::from(*start) + i128::from(*step) * row as i128)
        });
        Some((name, cells))
    }
}

/// The columns that Arrow's schema calls durations or categories, with their types as pandas would name them.
pub(super) fn arrow_dtypes(file: &FileMetaData) -> Option<Vec<(String, &'static str)>> {
    let bytes = BASE64_STANDARD.decode(entry(file, "ARROW:schema")?).ok()?;
    // A marker and a length come first.
    let message = MessageRef::read_as_root(bytes.get(8..)?).ok()?;
    let MessageHeaderRef::Schema(schema) = message.header().ok()?? else { return None };
    let dtype = |field: FieldRef| {
        let dtype = match field.type_().ok()?? {
            _ if field.dictionary().ok()?.is_some() => "category",
            TypeRef::Duration(duration) => match duration.unit().ok()? {
                TimeUnit::Second => "timedelta64[s]",
                TimeUnit::Millisecond => "timedelta64[ms]",
                TimeUnit::Microsecond => "timedelta64[us]",
                TimeUnit::Nanosecond => "timedelta64[ns]",
            },
            _ => return None,
        };
        Some((field.name().ok()??.to_owned(), dtype))
    };
    Some(schema.fields().ok()??.iter().flatten().filter_map(dtype).collect())
}

fn entry<'a>(file: &'a FileMetaData, key: &str) -> Option<&'a str> {
    file.key_value_metadata()?.iter().find(|entry| entry.key == key)?.value.as_deref()
}
