//! The grammar of delimited text: RFC 4180, with any line end and with spaces allowed around cells.
//!
//! It is our own so that a number is converted in the one pass that finds its end.

use std::borrow::Cow;

use memchr::{memchr, memchr3};

use crate::cells::trim;
use crate::limits;
use crate::write::unguarded;

pub(super) struct Scanner<'a> {
    text: &'a str,
    delimiter: u8,
    /// The next byte.
    pub at: usize,
    /// The line ends that have been passed.
    pub lines: usize,
}

impl<'a> Scanner<'a> {
    pub fn new(text: &'a str, delimiter: u8) -> Self {
        Self { text, delimiter, at: 0, lines: 0 }
    }

    pub fn is_done(&self) -> bool {
        self.at >= self.text.len()
    }

    /// The next row as text.
    pub fn row(&mut self) -> Result<Vec<Cow<'a, str>>, String> {
        let mut row = vec![self.cell()?];
        while self.pass_separator() && row.len() <= limits::COLUMNS {
            row.push(self.cell()?);
        }
        Ok(row)
    }

    /// Passes what ends a cell, and tells whether the row goes on.
    #[inline]
    fn pass_separator(&mut self) -> bool {
        let (length, goes_on) = match self.text.as_bytes()[self.at..] {
            [] => return false,
            [b'\r', b'\n', ..] => (2, false),
            [b'\r' | b'\n', ..] => (1, false),
            _ => (1, true),
        };
        self.at += length;
        self.lines += usize::from(!goes_on);
        goes_on
    }

    /// The next cell, without what ends it.
    #[inline]
    pub fn cell(&mut self) -> Result<Cow<'a, str>, String> {
        let bytes = self.text.as_bytes();
        self.at += bytes[self.at..].iter().take_while(|&&c| c == b' ').count();
        let quoted = if bytes.get(self.at) == Some(&b'"') { Some(self.quoted()?) } else { None };
        let start = self.at;
        self.at +=
            memchr3(self.delimiter, b'\n', b'\r', &bytes[start..]).unwrap_or(bytes.len() - start);
        let bare = trim(&self.text[start..self.at]);
        let text = match quoted {
            Some(_) if !bare.is_empty() => {
                return Err("text follows a cell's closing quote. Write a quote inside a quoted cell as \"\"".into());
            }
            Some(inside) => trim(inside),
            None => bare,
        };
        limits::check_cell(text)?;
        let text = unguarded(text);
        Ok(if quoted.is_some() && text.contains('"') {
            text.replace("\"\"", "\"").into()
        } else {
            text.into()
        })
    }

    /// Passes a quoted cell, and gives what is between its quotes.
    fn quoted(&mut self) -> Result<&'a str, String> {
        let start = self.at + 1;
        let end = closing_quote(self.text.as_bytes(), start)
            .ok_or("a cell opens with a quote that is never closed. Close it or remove it")?;
        let inside = &self.text[start..end];
        self.lines += inside.bytes().filter(|&c| c == b'\n').count();
        self.at = end + 1;
        Ok(inside)
    }
}

/// The quote that closes a cell whose text begins at `from`.
fn closing_quote(bytes: &[u8], mut from: usize) -> Option<usize> {
    loop {
        let quote = from + memchr(b'"', &bytes[from..])?;
        if bytes.get(quote + 1) != Some(&b'"') {
            return Some(quote);
        }
        from = quote + 2;
    }
}

/// Whether the quote at `quote` is the first mark of its cell.
fn opens_cell(bytes: &[u8], quote: usize, delimiter: u8) -> bool {
    let before = bytes[..quote].iter().rev().find(|&&c| c != b' ' || delimiter == b' ');
    before.is_none_or(|&c| c == delimiter || c == b'\n' || c == b'\r')
}

/// Each `\n` and `\r` that is not within a quoted cell. `bytes` begin at the start of a row.
pub(super) fn line_breaks(bytes: &[u8], delimiter: u8) -> impl Iterator<Item = usize> {
    let mut from = 0;
    std::iter::from_fn(move || {
        loop {
            let at = from + memchr3(b'\n', b'\r', b'"', &bytes[from..])?;
            from = at + 1;
            if bytes[at] != b'"' {
                return Some(at);
            }
            if opens_cell(bytes, at, delimiter) {
                from = closing_quote(bytes, from)? + 1;
            }
        }
    })
}

/// The end of the last whole row in `bytes`, which begin at the start of a row and are not the file's last.
pub(super) fn last_row_end(bytes: &[u8], delimiter: u8) -> Option<usize> {
    // A `\r` at the very end may be half of a line end.
    let bytes = bytes.strip_suffix(b"\r").unwrap_or(bytes);
    let last = match memchr(b'"', bytes) {
        Some(_) => line_breaks(bytes, delimiter).last(),
        None => memchr::memrchr2(b'\n', b'\r', bytes),
    };
    last.map(|at| at + 1)
}
