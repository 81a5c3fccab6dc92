//! Lists and agreement.

use crate::number;

/// The most names that a sentence lists.
const LISTED: usize = 4;

/// "A", "A and B", "A, B and C", or the first few "and 9 more".
pub(crate) fn listed(names: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    joined(&abridged(names))
}

/// As [`listed`], with "or".
pub(crate) fn alternatives(names: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    joined_by("or", &abridged(names))
}

/// "A", "A and B" or "A, B and C", however many there are.
pub(crate) fn joined(parts: &[String]) -> String {
    joined_by("and", parts)
}

fn abridged(names: impl IntoIterator<Item = impl AsRef<str>>) -> Vec<String> {
    let mut names: Vec<String> = names.into_iter().map(|name| name.as_ref().to_owned()).collect();
    if names.len() > LISTED {
        let rest = names.split_off(LISTED - 1).len();
        names.push(format!("{} more", number::count(rest)));
    }
    names
}

fn joined_by(conjunction: &str, parts: &[String]) -> String {
    match parts {
        [] => String::new(),
        [only] => only.clone(),
        [first @ .., last] => format!("{} {conjunction} {last}", first.join(", ")),
    }
}

/// The form of a word that agrees with a count.
pub(crate) fn agreeing<'a>(count: usize, one: &'a str, many: &'a str) -> &'a str {
    if count == 1 { one } else { many }
}

/// For our own phrases only: a user's name keeps its case.
pub(crate) fn capitalised(phrase: &str) -> String {
    let mut characters = phrase.chars();
    characters.next().into_iter().flat_map(char::to_uppercase).chain(characters).collect()
}
