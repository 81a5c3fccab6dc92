//! Stata, SPSS, SAS and R. `tests/data/make.py` wrote the files.

use std::io::Read;

use regretless_table::{ReadOptions, read_from};

use crate::{assert_refused, read, show, strings, try_read};

const NAMES: &str = "name='Zoë','Bob','Eve',_";
const DATES: &str = "seen='1959-12-31','2024-02-29','2024-02-29',_";
const LABELLED: [&str; 7] = [
    "ward-114.dta",
    "ward-118.dta",
    "ward.sav",
    "ward.zsav",
    "ward.rds",
    "ward.RData",
    "subset.rds",
];

/// A file's bytes, unpacked if R packed them.
fn file(name: &str) -> Vec<u8> {
    let path = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data").join(name);
    let (bytes, mut unpacked) = (std::fs::read(path).unwrap(), Vec::new());
    match flate2::read::GzDecoder::new(&bytes[..]).read_to_end(&mut unpacked) {
        Ok(_) => unpacked,
        Err(_) => bytes,
    }
}

#[test]
fn labels_and_declared_missing_values_are_honoured() {
    for name in LABELLED {
        let expected =
            format!("{NAMES} age=61.5,_,_,47 smoker='None','Daily','Don't know','None' {DATES}");
        assert_eq!(show(&read(file(name))), expected, "{name}");
    }
}

#[test]
fn a_labelled_value_answers_to_its_code_and_to_its_label() {
    let smoker = |na: &[&str]| {
        let options = ReadOptions { na: strings(na), ..ReadOptions::default() };
        read_from("t", &file("ward.sav")[..], &options).unwrap().column("smoker").unwrap().clone()
    };
    assert_eq!(smoker(&[]).label_of("2"), Some("Daily"));
    assert_eq!(smoker(&[]).numbers().unwrap()[..2], [1.0, 2.0]);
    assert!(smoker(&[]).numbers().unwrap()[2].is_nan());
    for code in ["smoker=2", "daily"] {
        assert_eq!(smoker(&[code]).categories().names, ["None", "Don't know"]);
    }
}

#[test]
fn sas_files_are_read() {
    let start = format!("{NAMES} age=61.5,999,_,47 smoker=1,2,9,1");
    assert_eq!(show(&read(file("ward.xpt"))), format!("{start} {DATES}"));
    // This file gives its dates no format.
    assert_eq!(show(&read(file("ward.sas7bdat"))), format!("{start} seen=-1,23435,23435,_"));
}

#[test]
fn the_kinds_of_vector_in_r_keep_their_meaning() {
    let table = read(file("kinds.rds"));
    assert_eq!(
        show(&table),
        "bed=1,2 dose=1,2.5 code=3,4 died='true',_ stay=1.5,0.25 day='2024-02-29','2024-03-01' \
         at='2024-01-31 09:05:00','2024-01-31 09:05:00'"
    );
    assert_eq!(table.index().unwrap().cell(1), "Bob");
    assert!(table.notes()[0].contains("\"tags\""));
    assert_refused(try_read(file("list.rds")), &["one data frame", "saveRDS"]);
}

#[test]
fn a_file_that_is_cut_short_loses_no_rows_silently() {
    for name in LABELLED.into_iter().chain(["ward.xpt", "ward.sas7bdat"]) {
        let whole = file(name);
        for length in (25..whole.len()).step_by(13).filter(|length| length % 80 != 0) {
            assert!(
                try_read(&whole[..length]).ok().is_none_or(|table| table.rows() == 4),
                "{name}, {length}"
            );
        }
    }
}

#[test]
fn a_small_file_cannot_claim_a_huge_table() {
    let with = |name: &str, mark: &[u8], offset: usize, claim: &[u8]| {
        let mut bytes = file(name);
        let at = memchr::memmem::rfind(&bytes, mark).unwrap() + mark.len() + offset;
        bytes[at..at + claim.len()].copy_from_slice(claim);
        try_read(bytes)
    };
    let (huge, many) = (i32::MAX.to_le_bytes(), 10_000_000i32.to_le_bytes());
    assert_refused(with("ward-118.dta", b"<N>", 0, &many), &["25000000 cells"]);
    assert_refused(with("ward-118.dta", b"<lbl>", 0, &huge), &["past the end"]);
    assert_refused(with("ward-118.dta", b"GSO", 13, &huge), &["past the end"]);
    assert_refused(with("ward.sav", b"$FL2", 76, &many), &["25000000 cells"]);
    assert_refused(with("ward.zsav", &(-100i64).to_le_bytes(), 32, &huge), &["200 times"]);
    assert_refused(with("ward.rds", b"\0\0\0\x02\x80\0\0\0", 0, &[0x81]), &["as many rows"]);
}
