//! What went wrong and where, in words that are safe to print.

use std::borrow::Cow;
use std::fmt::Display;
use std::io;

/// Why a table could not be read, used or written.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The operating system refused.
    #[error("cannot {action} {path}: {cause}")]
    Io {
        /// `read` or `write`.
        action: &'static str,
        /// The file, as the user named it.
        path: String,
        /// The operating system's reason.
        cause: io::Error,
    },
    /// The content cannot be used as it is.
    #[error("{place}: {problem}")]
    Invalid {
        /// The file and, where known, the line and the column.
        place: String,
        /// The cause and its mend.
        problem: String,
    },
}

impl Error {
    /// An objection to the content at `place`. `problem` gives the cause and the mend.
    pub fn invalid(place: impl Display, problem: impl Display) -> Self {
        Self::Invalid { place: place.to_string(), problem: problem.to_string() }
    }

    /// A failure to read `path`.
    pub fn reading(path: impl Display, cause: io::Error) -> Self {
        Self::Io { action: "read", path: path.to_string(), cause }
    }

    /// A failure to write `path`.
    pub fn writing(path: impl Display, cause: io::Error) -> Self {
        Self::Io { action: "write", path: path.to_string(), cause }
    }
}

/// `text` with its control characters spelt out, so that it cannot steer a terminal or break XML.
pub fn printable(text: &str) -> Cow<'_, str> {
    let steers = |c: char| {
        c.is_control()
            || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}')
    };
    if !text.contains(steers) {
        return text.into();
    }
    let spell = |c: char| if steers(c) { c.escape_default().to_string() } else { c.to_string() };
    text.chars().map(spell).collect::<String>().into()
}

/// A user's text as a message shows it: printable, in quotes, and cut short if it is long.
pub fn quoted(text: &str) -> String {
    match text.char_indices().nth(60) {
        Some((cut, _)) => format!("\"{}…\"", printable(&text[..cut])),
        None => format!("\"{}\"", printable(text)),
    }
}

/// The first few of `names`, [`quoted`], and the number of the others.
pub fn listed(names: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    abridged(names.into_iter().map(|name| quoted(name.as_ref())), 8)
}

/// The first `most` of `items`, and the number of the others.
pub fn abridged(items: impl IntoIterator<Item = impl Display>, most: usize) -> String {
    let mut items = items.into_iter();
    let shown: Vec<_> = items.by_ref().take(most).map(|item| item.to_string()).collect();
    match items.count() {
        0 => shown.join(", "),
        more => format!("{} and {more} more", shown.join(", ")),
    }
}

/// A whole number with its thousands set apart.
pub fn count(number: usize) -> String {
    match number / 1000 {
        0 => number.to_string(),
        thousands => format!("{},{:03}", count(thousands), number % 1000),
    }
}

/// A count and its noun, which takes an "s" in the plural.
pub fn counted(number: usize, noun: &str) -> String {
    format!("{} {noun}{}", count(number), if number == 1 { "" } else { "s" })
}

/// Where a table's rows came from.
#[derive(Debug, Clone)]
pub(crate) struct Origin {
    pub source: String,
    pub rows: RowNumbers,
}

/// How a message refers to a row.
#[derive(Debug, Clone)]
pub(crate) enum RowNumbers {
    /// Each row has a number of its own: `line 7`.
    Listed(&'static str, Vec<usize>),
    /// The rows count up from this number.
    Counted(&'static str, usize),
}

impl Origin {
    pub fn in_memory(source: &str) -> Self {
        Self { source: source.into(), rows: RowNumbers::Counted("row", 0) }
    }

    pub fn place(&self, row: usize) -> String {
        match &self.rows {
            RowNumbers::Listed(unit, numbers) => {
                format!("{}, {unit} {}", self.source, numbers[row])
            }
            RowNumbers::Counted(unit, first) => format!("{}, {unit} {}", self.source, first + row),
        }
    }
}
