//! What the fuzz targets share.

use std::sync::Once;

use regretless_table::{ReadOptions, Table, Values, read_from};

/// Keeps all work on the calling thread, so that an input's coverage is the same on every run.
pub fn use_one_thread() {
    static START: Once = Once::new();
    let pool = || rayon::ThreadPoolBuilder::new().num_threads(1).use_current_thread();
    START.call_once(|| pool().build_global().unwrap());
}

/// Reads a table, and looks at each column in every way that the commands do.
pub fn read_and_inspect(bytes: &[u8], options: &ReadOptions) -> Option<Table> {
    use_one_thread();
    let table = read_from("input", bytes, options).ok()?;
    for column in table.columns().iter().chain(table.index()) {
        assert_eq!(column.len(), table.rows());
        if let Ok(Values::Numbers(numbers)) = column.values() {
            assert!(!numbers.iter().any(|number| number.is_infinite()));
        }
        assert_eq!(column.categories().codes.len(), table.rows());
        assert_eq!(column.text().codes.len(), table.rows());
        _ = column.numbers_and_words();
        _ = column.error(table.rows() - 1, column.cell(table.rows() - 1));
    }
    Some(table)
}

/// `file` with its last 32 bytes replaced by the checksum of the rest, as model files and checkpoints end.
pub fn sealed(file: &[u8]) -> Vec<u8> {
    let body = &file[..file.len().saturating_sub(blake3::OUT_LEN)];
    [body, blake3::hash(body).as_bytes()].concat()
}
