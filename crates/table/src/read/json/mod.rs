//! JSON: records in an array or one to a line, and the single documents in which tools keep a table.

mod document;
mod records;

use std::borrow::Cow;

use serde::de::DeserializeSeed;
use serde_json::{Deserializer, Value};

use self::records::{Record, RecordList, Records};
use super::draft::Draft;
use crate::Error;
use crate::number::EXACT_WIDTH;

/// Whether `head` opens an object or a list of them. A CSV header such as `[Na],[K]` does neither.
pub(super) fn is_json(head: &str) -> bool {
    let mut marks = without_wrapping(head).chars().filter(|c| !c.is_whitespace());
    matches!(
        (marks.next(), marks.next()),
        (Some('{'), Some('"' | '}')) | (Some('['), Some('{' | '[' | ']'))
    )
}

/// `text` without the code fence that comes along when it is copied from a page.
fn without_wrapping(text: &str) -> &str {
    match text.trim_start().strip_prefix("```") {
        Some(fenced) => {
            fenced.trim_start_matches(char::is_alphabetic).trim_end().trim_end_matches('`')
        }
        None => text,
    }
}

pub(super) fn read(source: &str, text: &str) -> Result<Draft, Error> {
    let text = quote_unusual_numbers(without_wrapping(text));
    let mut records = Records::new(source);
    parse(&text, &mut records).map_err(|reason| match records.refusal.take() {
        Some(refusal) => refusal,
        None => Error::invalid(
            source,
            format!("it is not a table in JSON: {reason}. Correct it, or save the table as CSV"),
        ),
    })?;
    Ok(records.into_draft())
}

fn parse(text: &str, records: &mut Records) -> serde_json::Result<()> {
    let mut parser = Deserializer::from_str(text);
    if text.trim_start().starts_with('[') {
        RecordList(records).deserialize(&mut parser)?;
        return parser.end();
    }
    let mut values = Deserializer::from_str(text).into_iter::<Value>();
    if let Some(first) = values.next().transpose()?
        && text[values.byte_offset()..].trim().is_empty()
    {
        return document::read(first, records);
    }
    while parser.end().is_err() {
        Record(records).deserialize(&mut parser)?;
    }
    Ok(())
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
