//! The refusals that several formats share.

use std::fmt::Display;

use regretless_error::Message;

use crate::Error;

pub(super) fn at_line(source: &str, line: usize, problem: impl Into<Message>) -> Error {
    Error::at(format!("{source}, line {line}"), problem)
}

pub(super) fn damaged(source: &str, reason: impl Display) -> Error {
    Error::at(source, format!("the file is damaged or cut short ({reason}). Save or copy it again"))
}

pub(super) fn no_rows(source: &str) -> Error {
    let problem =
        "it has no rows of data. Check that it is the right file, and that it was saved in full";
    Error::at(source, problem)
}
