//! Reading and writing tables. Each topic is a module.

mod cells;
mod declared;
mod dialects;
mod formats;
mod headers;
mod limits;
mod markup;
mod missing;
mod names;
mod parquet;
mod properties;
#[cfg(feature = "statistical")]
mod statistical;
mod writing;

use regretless_table::{Error, ReadOptions, Table, read_from};

fn try_read(file: impl AsRef<[u8]>) -> Result<Table, Error> {
    read_from("t.csv", file.as_ref(), &ReadOptions::default())
}

#[track_caller]
fn read(file: impl AsRef<[u8]>) -> Table {
    try_read(file).unwrap()
}

fn strings(words: &[&str]) -> Vec<String> {
    words.iter().map(|&word| word.into()).collect()
}

/// A table as `name=value,value name=…`, with each value as its column's type has it and `_` for a missing one.
fn show(table: &Table) -> String {
    let show_column = |column: &regretless_table::Column| {
        let values: Vec<String> = match column.values().unwrap() {
            regretless_table::Values::Numbers(numbers) => {
                numbers.iter().map(|value| value.to_string().replace("NaN", "_")).collect()
            }
            regretless_table::Values::Text(levels) => (0..column.len())
                .map(|row| levels.get(row).map_or("_".into(), |text| format!("'{text}'")))
                .collect(),
        };
        format!("{}={}", column.name(), values.join(","))
    };
    table.columns().iter().map(show_column).collect::<Vec<_>>().join(" ")
}

#[track_caller]
fn assert_refused<T>(result: Result<T, Error>, phrases: &[&str]) {
    let message = result.err().expect("it should be refused").to_string();
    for phrase in phrases {
        assert!(message.contains(phrase), "{phrase:?} is not in: {message}");
    }
}

fn gzip(bytes: &[u8]) -> Vec<u8> {
    use std::io::Write;
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::default());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}
