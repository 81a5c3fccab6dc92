//! What the top of a text file says: its delimiter and its columns' names.

use csv_nose::Sniffer;

use super::scanner::Scanner;
use crate::read::header;
use crate::{Error, limits};

/// Takes off the `sep=;` line with which a file tells Excel its delimiter.
pub(super) fn take_separator_line(text: &mut String) -> Option<u8> {
    let (delimiter, length) = match *text.as_bytes() {
        [b's', b'e', b'p', b'=', delimiter, b'\r', b'\n', ..] => (delimiter, 7),
        [b's', b'e', b'p', b'=', delimiter, b'\r' | b'\n', ..] => (delimiter, 6),
        _ => return None,
    };
    text.drain(..length);
    Some(delimiter)
}

pub(super) fn detect_delimiter(source: &str, text: &str) -> Result<u8, Error> {
    let bytes = &text.as_bytes()[..text.len().min(1 << 13)];
    let sample = &bytes[..memchr::memchr_iter(b'\n', bytes)
        .take(30)
        .last()
        .filter(|_| bytes.len() < text.len())
        .unwrap_or(bytes.len())];
    let found = Sniffer::new()
        .sniff_bytes(sample)
        .ok()
        .map(|found| found.dialect.delimiter)
        .filter(u8::is_ascii);
    found.ok_or_else(|| {
        Error::invalid(source, "cannot tell what separates its cells. Pass --delimiter")
    })
}

/// The columns' names, and how much of the text lies above the data.
pub(super) struct Head {
    pub names: Vec<String>,
    pub bytes: usize,
    pub lines: usize,
}

impl Head {
    pub fn read(text: &str, delimiter: u8, has_header: bool) -> Result<Self, (usize, String)> {
        let mut scanner = Scanner::new(text, delimiter);
        let (mut rows, mut spans, mut cells) = (Vec::new(), Vec::new(), 0);
        while !scanner.is_done()
            && rows.len() < header::SAMPLE_ROWS
            && (cells < 20_000 || rows.len() < 4)
        {
            let start = (scanner.at, scanner.lines);
            let row = scanner.row_of_text().map_err(|problem| (start.1, problem))?;
            if row.len() > limits::COLUMNS {
                return Err((
                    start.1,
                    format!(
                        "the row is past the limit of {} columns. Keep only those that you need",
                        limits::COLUMNS
                    ),
                ));
            }
            if row.iter().any(|cell| !cell.is_empty()) {
                cells += row.len();
                rows.push(row);
                spans.push([start, (scanner.at, scanner.lines)]);
            }
        }
        let at = header::find(&rows, has_header);
        let Some(row) = rows.get(at) else {
            return Ok(Self { names: Vec::new(), bytes: 0, lines: 0 });
        };
        let (bytes, lines) = spans[at][usize::from(has_header)];
        if !has_header {
            return Ok(Self { names: header::positions(row.len()), bytes, lines });
        }
        let mut names: Vec<String> = row.iter().map(|name| name.to_string()).collect();
        // R's write.table gives its row names, which are distinct, no cell in the header.
        let below = &rows[at + 1..];
        let is_one_longer = below.iter().all(|row| row.len() == names.len() + 1)
            && below.iter().any(|row| !row[names.len()].is_empty());
        let starts_quoted = |row: usize| text[spans[row][0].0..].starts_with('"');
        let is_numbered =
            || below.iter().zip(1..).all(|(row, number): (_, usize)| row[0] == number.to_string());
        if is_one_longer
            && ((at..rows.len()).all(starts_quoted) || (below.len() > 2 && is_numbered()))
        {
            names.insert(0, String::new());
        }
        Ok(Self { names, bytes, lines })
    }
}
