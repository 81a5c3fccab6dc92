//! Parquet with gaps, across pages, row groups and batches. Files that pyarrow writes are tested from Python.

use std::sync::Arc;

use parquet::data_type::{ByteArrayType, DataType, DoubleType, Int64Type};
use parquet::file::properties::WriterProperties;
use parquet::file::writer::{SerializedFileWriter, SerializedRowGroupWriter};
use parquet::schema::parser::parse_message_type;
use regretless_table::{ReadOptions, batches};

const GROUP_ROWS: usize = 200_000;

fn word(row: usize) -> Option<String> {
    // Late in each group the dictionary overflows, and the pages turn plain.
    let kinds = if row % GROUP_ROWS < 190_000 { 7 } else { 5000 };
    (!row.is_multiple_of(5)).then(|| format!("w{}", row * 31 % kinds))
}

fn dose(row: usize) -> Option<f64> {
    (!row.is_multiple_of(3)).then_some(if row % 9999 == 1 {
        f64::INFINITY
    } else {
        row as f64 / 4.0
    })
}

fn count(row: usize) -> Option<i64> {
    (!row.is_multiple_of(11)).then_some(if row % 9999 == 1 {
        i64::MIN + 1
    } else {
        50 - row as i64 % 100
    })
}

fn write_column<T: DataType>(
    group: &mut SerializedRowGroupWriter<&std::fs::File>,
    cells: impl Iterator<Item = Option<T::T>>,
) {
    let cells: Vec<_> = cells.collect();
    let levels: Vec<i16> = cells.iter().map(|cell| cell.is_some().into()).collect();
    let values: Vec<_> = cells.into_iter().flatten().collect();
    let mut column = group.next_column().unwrap().unwrap();
    column.typed::<T>().write_batch(&values, Some(&levels), None).unwrap();
    column.close().unwrap();
}

#[test]
fn every_cell_is_in_its_row() {
    let schema = "message m { optional binary word; optional double dose; optional int64 count; }";
    let schema = Arc::new(parse_message_type(schema).unwrap());
    let options = WriterProperties::builder().set_dictionary_page_size_limit(9000).build();
    let file = tempfile::NamedTempFile::new().unwrap();
    let mut writer = SerializedFileWriter::new(file.as_file(), schema, Arc::new(options)).unwrap();
    for rows in [0..GROUP_ROWS, GROUP_ROWS..2 * GROUP_ROWS] {
        let mut group = writer.next_row_group().unwrap();
        write_column::<ByteArrayType>(
            &mut group,
            rows.clone().map(|row| Some(word(row)?.as_str().into())),
        );
        write_column::<DoubleType>(&mut group, rows.clone().map(dose));
        write_column::<Int64Type>(&mut group, rows.map(count));
        group.close().unwrap();
    }
    writer.close().unwrap();

    let batches: Vec<_> =
        batches(&file, &ReadOptions::default()).unwrap().map(Result::unwrap).collect();
    let rows: Vec<_> =
        batches.iter().flat_map(|batch| (0..batch.rows()).map(move |at| (batch, at))).collect();
    assert_eq!((rows.len(), batches.len()), (2 * GROUP_ROWS, 2));
    for (row, (batch, at)) in rows.into_iter().enumerate() {
        let expected = [
            word(row),
            dose(row).map(|dose| dose.to_string()),
            count(row).map(|count| count.to_string()),
        ];
        assert_eq!(
            [0, 1, 2].map(|column| batch.columns()[column].cell(at)),
            expected.map(Option::unwrap_or_default)
        );
    }
}
