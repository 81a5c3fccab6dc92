//! Delimited text and JSON, read as a table and then as scores. The first byte sets the flags.
#![no_main]

use regretless_fuzz::read_and_inspect;
use regretless_scores::{Layout, Rows, from_table};
use regretless_select::Better;
use regretless_table::{Decimal, ReadOptions};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let Some((flags, file)) = input.split_first() else { return };
    let flag = |bit: u8| flags >> bit & 1 == 1;
    let options = ReadOptions {
        no_header: flag(0),
        // Detection is a library's, and takes most of the time.
        delimiter: (!flag(1)).then(|| if flag(2) { ";" } else { "," }.parse().unwrap()),
        decimal: flag(3).then_some(Decimal::Comma),
        ..ReadOptions::default()
    };
    let Some(table) = read_and_inspect(file, &options) else { return };
    let layout = Layout {
        better: if flag(4) { Better::Higher.into() } else { Default::default() },
        rows: flag(5).then_some(if flag(6) { Rows::Methods } else { Rows::Tasks }),
        metric: flag(7).then(|| "acc".into()),
        ..Layout::default()
    };
    let Ok(reading) = from_table(&table, &layout) else { return };
    let scores = reading.scores;
    for cell in &scores.cells {
        assert!(cell.method < scores.methods.len() && cell.task < scores.tasks.len());
    }
});
