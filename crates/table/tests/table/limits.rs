//! Input past a limit is refused, and endless input is not read to its end.

use std::io::{Read, repeat};

use regretless_table::{ReadOptions, limits, read_from};

use crate::formats::workbook;
use crate::{assert_refused, gzip, try_read};

#[test]
fn a_row_without_end_is_refused() {
    let head = "a,b\n1,2\n".repeat(20);
    assert_refused(
        read_from("t", head.as_bytes().chain(repeat(b'x')), &ReadOptions::default()),
        &["a row is past the limit"],
    );
    assert_refused(
        read_from(
            "t",
            b"a,\"".chain(repeat(b'\n')),
            &ReadOptions { delimiter: ",".parse().ok(), ..ReadOptions::default() },
        ),
        &["a row is past the limit"],
    );
}

#[test]
fn a_long_cell_is_refused() {
    let long = "x".repeat(limits::CELL_BYTES + 1);
    assert_refused(
        try_read(format!("a,b\n{}1,{long}\n", "1,2\n".repeat(40))),
        &["line 42", "a cell is past the limit"],
    );
    let arff = format!("@relation r\n@attribute a string\n@data\n{long}\n");
    assert_refused(try_read(arff), &["line 4", "a cell is past the limit"]);
    let sheet = workbook(&[("s", &[("A1", "a"), ("A2", &long)])]);
    assert_refused(try_read(sheet), &["row 2", "a cell is past the limit"]);
    assert_refused(
        try_read(format!("[{{\"a\": \"{long}\"}}]")),
        &["record 1", "a cell is past the limit"],
    );
}

#[test]
fn too_many_columns_are_refused() {
    let header: String = (0..=limits::COLUMNS).map(|at| format!("c{at},")).collect();
    assert_refused(try_read(&header), &["200000 columns"]);
    let record = format!("[{{\"{}\": 1}}]", header.replace(',', "\": 1, \""));
    assert_refused(try_read(record), &["200000 columns"]);
    let arff = format!("@relation r\n@attribute {}", header.replace(',', " real\n@attribute "));
    assert_refused(try_read(arff), &["200000 columns"]);
}

#[test]
fn a_small_file_cannot_describe_a_huge_table() {
    assert_refused(
        try_read(workbook(&[("s", &[("A1", "a"), ("XFD5000", "1")])])),
        &["25000000 cells"],
    );
    let records: String = (0..6000).map(|at| format!("{{\"k{at}\": 1}}\n")).collect();
    assert_refused(try_read(records), &["25000000 cells"]);
    let attributes: String = (0..6000).map(|at| format!("@attribute a{at} real\n")).collect();
    assert_refused(
        try_read(format!("@relation r\n{attributes}@data\n{}", "{}\n".repeat(6000))),
        &["25000000 cells"],
    );
}

#[test]
fn a_compression_bomb_is_refused() {
    let member = gzip(format!("{},b\n", "a".repeat(1022)).repeat(1024).as_bytes());
    assert_refused(try_read(member.repeat(4096)), &["200 times its size"]);
}

#[test]
fn deep_nesting_is_refused() {
    assert_refused(try_read(format!("[{}1", "{\"a\":".repeat(100_000))), &["recursion limit"]);
    assert_refused(try_read(format!("{{\"a\":{}", "[".repeat(100_000))), &["recursion limit"]);
}
