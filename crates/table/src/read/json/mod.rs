//! JSON: records in an array or one to a line, and the single documents in which tools keep a table.

mod document;
mod harness;
mod records;

use std::borrow::Cow;

use serde::Deserializer as _;
use serde::de::DeserializeSeed;
use serde_json::{Deserializer, Value};

use self::records::{Record, RecordList, Records};
use super::draft::Draft;
use super::text::Text;
use crate::Error;
use crate::plain::EXACT_WIDTH;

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

pub(super) fn read(text: Text) -> Result<Draft, Error> {
    let mut records = Records::new(text.source());
    let is_lines = text.pending.contains("\n{");
    let text = text.into_string(is_lines)?;
    parse(&quote_unusual_numbers(without_wrapping(&text)), &mut records)
        .map_err(|reason| records.error(&reason))?;
    Ok(records.into_draft())
}

fn parse(text: &str, records: &mut Records) -> serde_json::Result<()> {
    if text.trim_start().starts_with('[') {
        let mut parser = Deserializer::from_str(text);
        parser.deserialize_seq(RecordList(records))?;
        return parser.end();
    }
    let mut values = Deserializer::from_str(text).into_iter::<Value>();
    match values.next().transpose()? {
        Some(first) if text[values.byte_offset()..].trim().is_empty() => {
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
