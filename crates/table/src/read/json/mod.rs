//! JSON: records in an array or one to a line, and the single documents in which tools keep a table.

mod document;
mod records;

use std::borrow::Cow;

use rayon::prelude::*;
use serde::de::DeserializeSeed;
use serde_json::{Deserializer, Value};

use self::records::{Record, RecordList, Records};
use super::draft::Draft;
use super::text::Text;
use crate::plain::EXACT_WIDTH;
use crate::{Error, limits};

const PIECE_BYTES: usize = 1 << 17;
/// So many pieces are parsed at once, which bounds the memory that they take.
const PIECES_PER_WAVE: usize = 16;

/// Whether `head` opens an object or a list of them. A CSV header such as `[Na],[K]` does neither.
pub(super) fn is_json(head: &str) -> bool {
    let mut marks = without_wrapping(head).chars().filter(|c| !c.is_whitespace());
    matches!(
        (marks.next(), marks.next()),
        (Some('{'), Some('"' | '}')) | (Some('['), Some('{' | '[' | ']'))
    )
}

/// `text` without a comment at its top, or the code fence that comes along when it is copied from a page.
fn without_wrapping(text: &str) -> &str {
    let is_wrapped = text.starts_with("//") || text.starts_with("```");
    let text = text.trim_start_matches(|c| is_wrapped && c != '\n' && c != '\r');
    text.trim_end().trim_end_matches('`')
}

pub(super) fn read(mut text: Text) -> Result<Draft, Error> {
    let source = text.source().to_owned();
    let mut records = Records::new(&source);
    let lines = read_lines(&mut text, &mut records)?;
    let rest = text.into_string()?;
    let rest = without_wrapping(&rest);
    let outcome;
    if lines == 0 {
        (records, outcome) = parse_any_numbers(&source, rest, parse);
    } else {
        // Blank lines stand for those that were read, so that the parser names the right one.
        outcome = parse_stream(&("\n".repeat(lines) + &quote_unusual_numbers(rest)), &mut records);
    }
    outcome.map_err(|reason| records.error(&reason))?;
    Ok(records.into_draft())
}

/// Parses `text` as it is, since few files have unusual numbers, and again if they may have been the trouble.
fn parse_any_numbers(
    source: &str,
    text: &str,
    parse: fn(&str, &mut Records) -> serde_json::Result<()>,
) -> (Records, serde_json::Result<()>) {
    let attempt = |text: &str| {
        let mut records = Records::new(source);
        let outcome = parse(text, &mut records);
        (records, outcome)
    };
    let (records, outcome) = attempt(text);
    if (outcome.is_err() || records.may_have_lost_digits)
        && let Cow::Owned(quoted) = quote_unusual_numbers(text)
    {
        drop(records);
        return attempt(&quoted);
    }
    (records, outcome)
}

/// Takes lines off `text` for as long as they are whole records, in parallel pieces, and gives their number.
/// The last few, any other kind of file and any fault are left to one parser, which can name the place.
fn read_lines(text: &mut Text, all: &mut Records) -> Result<usize, Error> {
    let (mut lines, mut bytes) = (0, 0);
    loop {
        text.check_size(bytes)?;
        text.read_to(PIECES_PER_WAVE * PIECE_BYTES)?;
        let (source, pieces) = (text.source(), whole_pieces(&text.pending));
        let read_piece = |piece: &&str| {
            let (records, outcome) = parse_any_numbers(source, piece, parse_stream);
            (outcome.is_ok() && records.is_dense()).then_some(records)
        };
        let read: Option<Vec<_>> = pieces.par_iter().with_max_len(1).map(read_piece).collect();
        let Some(read) = read.filter(|read| !read.is_empty()) else { return Ok(lines) };
        let share_read = text.share_read();
        all.append(&read, share_read).map_err(|reason| all.error(&reason))?;
        let taken = pieces.iter().map(|piece| piece.len()).sum();
        lines += memchr::memchr_iter(b'\n', &text.pending.as_bytes()[..taken]).count();
        bytes += taken;
        if share_read.is_none() {
            limits::check_piped(source, bytes, all.rows, all.names.len())?;
        }
        text.pending.drain(..taken);
    }
}

/// The start of `text` in pieces, each of which is followed by a line that opens an object.
fn whole_pieces(mut text: &str) -> Vec<&str> {
    let next_piece = || {
        let end = memchr::memmem::find(text.as_bytes().get(PIECE_BYTES..)?, b"\n{")?;
        let piece;
        (piece, text) = text.split_at(PIECE_BYTES + end + 1);
        Some(piece)
    };
    std::iter::from_fn(next_piece).collect()
}

fn parse(text: &str, records: &mut Records) -> serde_json::Result<()> {
    if text.trim_start().starts_with('[') {
        let mut parser = Deserializer::from_str(text);
        RecordList(records).deserialize(&mut parser)?;
        return parser.end();
    }
    let mut values = Deserializer::from_str(text).into_iter::<Value>();
    match values.next().transpose()? {
        Some(first) if text[values.byte_offset()..].trim().is_empty() => {
            records.may_have_lost_digits = true;
            document::read(first, records)
        }
        _ => parse_stream(text, records),
    }
}

/// Records with nothing but spaces and line ends between them.
fn parse_stream(text: &str, records: &mut Records) -> serde_json::Result<()> {
    let mut parser = Deserializer::from_str(text);
    // Asking the parser whether it is at the end would make it count the lines so far, for every record.
    loop {
        match Record(records).deserialize(&mut parser) {
            Ok(()) => {}
            Err(reason) if reason.is_eof() && !records.is_in_record => return Ok(()),
            Err(reason) => return Err(reason),
        }
    }
}

/// Puts quotes around Python's `NaN` and `Infinity`, which are not JSON, and around integers too long for a double.
fn quote_unusual_numbers(text: &str) -> Cow<'_, str> {
    let bytes = text.as_bytes();
    let is_bare = |c: &&u8| c.is_ascii_alphanumeric() || matches!(c, b'-' | b'+' | b'.');
    let (mut mended, mut copied, mut at) = (String::new(), 0, 0);
    while at < bytes.len() {
        if bytes[at] == b'"' {
            at += 1;
            while bytes.get(at).is_some_and(|&c| c != b'"') {
                at += 1 + usize::from(bytes[at] == b'\\');
            }
            at += 1;
            continue;
        }
        let token = &bytes[at..at + bytes[at..].iter().take_while(is_bare).count()];
        let is_long_integer =
            token.len() > EXACT_WIDTH && token[1..].iter().all(u8::is_ascii_digit);
        if is_long_integer || matches!(token, b"NaN" | b"Infinity" | b"-Infinity") {
            mended.extend([&text[copied..at], "\"", &text[at..at + token.len()], "\""]);
            copied = at + token.len();
        }
        at += token.len().max(1);
    }
    if copied == 0 { text.into() } else { (mended + &text[copied..]).into() }
}
