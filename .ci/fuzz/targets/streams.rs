//! Text too long to be read in one piece: a first line, many copies of the rest, and a last line.
#![no_main]

use regretless_fuzz::read_and_inspect;
use regretless_table::ReadOptions;

/// More than the reader takes at first to learn a file's dialect.
const LONG_BYTES: usize = 400_000;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let lines = Vec::from_iter(input.split_inclusive(|&byte| byte == b'\n'));
    let [first, body @ .., last] = &lines[..] else { return };
    let body = body.concat();
    let copies = body.repeat(LONG_BYTES.checked_div(body.len()).unwrap_or(0));
    let options = ReadOptions { delimiter: Some(",".parse().unwrap()), ..ReadOptions::default() };
    read_and_inspect(&[first, &copies[..], last].concat(), &options);
});
