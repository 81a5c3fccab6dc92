//! What pandas says about its columns in a Parquet file's footer.

use parquet::file::metadata::FileMetaData;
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

fn entry<'a>(file: &'a FileMetaData, key: &str) -> Option<&'a str> {
    file.key_value_metadata()?.iter().find(|entry| entry.key == key)?.value.as_deref()
}
