//! What the top of a text file says: its delimiter and its columns' names.

use csv_nose::Sniffer;

use super::block::{Problem, Shape};
use super::next_rows;
use super::scanner::Scanner;
use crate::read::draft::no_rows;
use crate::read::text::Text;
use crate::read::{Delimiter, ReadOptions, at_line, header};
use crate::{Error, limits, quoted};

/// How far past the last named column a value may stand.
const UNNAMED_COLUMNS: usize = 16;
/// The delimiter is told from the whole lines among so many bytes.
const SAMPLE_BYTES: usize = 1 << 13;
/// The header is sought among at least so many line ends, however long the lines.
const LEAST_LINE_ENDS: usize = 12;

pub(super) struct Head {
    pub names: Vec<String>,
    pub shape: Shape,
    /// The number of the line at which the data start.
    pub next_line: usize,
}

impl Head {
    /// Takes all that lies above the data off `text`.
    pub fn take(text: &mut Text, options: &ReadOptions) -> Result<Self, Error> {
        let source = text.source().to_owned();
        read_first_lines(text)?;
        let declared = take_separator_line(&mut text.pending);
        let first_line = 1 + usize::from(declared.is_some());
        let given = options.delimiter.map(|given| given.0).or(declared);
        let delimiter = given.map_or_else(|| detect_delimiter(&source, &text.pending), Ok)?;
        let whole_rows = next_rows(text, delimiter, 0)?;
        let Header { mut names, bytes, lines } =
            Header::find(&text.pending[..whole_rows], delimiter, !options.no_header)
                .map_err(|(line, problem)| at_line(&source, first_line + line, problem))?;
        let least_width =
            names.iter().rposition(|name| !name.is_empty()).ok_or_else(|| no_rows(&source))? + 1;
        names.truncate(least_width + UNNAMED_COLUMNS);
        if given.is_none() {
            check_delimiter(&source, delimiter, &names, &text.pending[..bytes])?;
        }
        text.pending.drain(..bytes);
        let shape = Shape { delimiter, width: names.len(), least_width };
        Ok(Self { names, shape, next_line: first_line + lines })
    }
}

fn read_first_lines(text: &mut Text) -> Result<(), Error> {
    let has_enough = |text: &str| {
        let mut ends = memchr::memchr2_iter(b'\n', b'\r', text.as_bytes());
        text.len() > limits::LINE_BYTES || ends.nth(LEAST_LINE_ENDS - 1).is_some()
    };
    while !text.has_ended && !has_enough(&text.pending) {
        text.read_to(text.pending.len() * 2)?;
    }
    if text.pending.trim().is_empty() { Err(no_rows(text.source())) } else { Ok(()) }
}

/// Refuses a delimiter that leaves a name, or a line above the data, full of another one.
fn check_delimiter(
    source: &str,
    delimiter: u8,
    names: &[String],
    above: &str,
) -> Result<(), Error> {
    let is_many_cells =
        |text: &&str| ['\t', ';', '|'].iter().any(|&mark| text.matches(mark).count() > 5);
    let unsplit = above.lines().filter(|line| !line.contains(char::from(delimiter)));
    let Some(cells) = names.iter().map(String::as_str).chain(unsplit).find(is_many_cells) else {
        return Ok(());
    };
    let problem = format!(
        "{} seems to be several cells. Say what separates them, with --delimiter",
        quoted(cells)
    );
    Err(Error::invalid(source, problem))
}

/// Takes off the `sep=;` line with which a file tells Excel its delimiter.
fn take_separator_line(text: &mut String) -> Option<u8> {
    let (delimiter, length) = match *text.as_bytes() {
        [b's', b'e', b'p', b'=', delimiter, b'\r', b'\n', ..] => (delimiter, 7),
        [b's', b'e', b'p', b'=', delimiter, b'\r' | b'\n', ..] => (delimiter, 6),
        _ => return None,
    };
    let Delimiter(delimiter) = char::from(delimiter).to_string().parse().ok()?;
    text.drain(..length);
    Some(delimiter)
}

fn detect_delimiter(source: &str, text: &str) -> Result<u8, Error> {
    let bytes = &text.as_bytes()[..text.len().min(SAMPLE_BYTES)];
    let ends: Vec<_> = memchr::memchr_iter(b'\n', bytes).take(header::SAMPLE_ROWS).collect();
    let is_whole = bytes.len() == text.len() && ends.len() < header::SAMPLE_ROWS;
    let sample = ends.last().filter(|_| !is_whole).map_or(bytes, |&end| &bytes[..end]);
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
struct Header {
    names: Vec<String>,
    bytes: usize,
    lines: usize,
}

impl Header {
    fn find(text: &str, delimiter: u8, has_header: bool) -> Result<Self, Problem> {
        let mut scanner = Scanner::new(text, delimiter);
        let (mut rows, mut spans, mut cells) = (Vec::new(), Vec::new(), 0);
        while !scanner.is_done()
            && rows.len() < header::SAMPLE_ROWS
            && (cells < 20_000 || rows.len() < 4)
        {
            let start = (scanner.at, scanner.lines);
            let row = scanner.row().map_err(|problem| (start.1, problem))?;
            limits::check_columns(row.len()).map_err(|problem| (start.1, problem))?;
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
