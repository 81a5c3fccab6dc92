//! Users' text, lists and counts as messages show them.

use std::borrow::Cow;
use std::fmt::Display;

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

/// The candidate that `name` is most likely a misspelling of, if any is close.
pub fn nearest<'a>(name: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let letters = |text: &str| -> String {
        text.chars().filter(|c| !c.is_whitespace() && !"_-".contains(*c)).take(100).collect()
    };
    let wanted = letters(name).to_lowercase();
    let likeness = |other: &str| strsim::jaro_winkler(&wanted, &letters(other).to_lowercase());
    let scored = candidates.into_iter().map(|other| (likeness(other), other));
    let best = scored.reduce(|best, next| if next.0 > best.0 { next } else { best })?;
    (best.0 >= 0.8).then_some(best.1)
}
