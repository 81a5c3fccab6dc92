//! Keeps users' names as text in terminals, Markdown and LaTeX. The templates escape HTML and SVG.

pub(crate) use regretless_table::printable;

/// Escapes text for a Markdown paragraph, list item or table cell.
pub(crate) fn markdown(text: &str) -> String {
    let text = printable(text.trim_matches(' '));
    let mut escaped = String::with_capacity(text.len());
    for (at, character) in text.char_indices() {
        let (before, after) = (&text[..at], &text[at + character.len_utf8()..]);
        if is_markup(before, character, after) {
            escaped.push('\\');
        }
        escaped.push(character);
    }
    escaped
}

fn is_markup(before: &str, character: char, after: &str) -> bool {
    let numbers_a_list = || {
        before.bytes().all(|byte| byte.is_ascii_digit())
            && (after.is_empty() || after.starts_with(' '))
    };
    match character {
        '\\' | '`' | '*' | '[' | ']' | '<' | '>' | '|' | '&' | '~' | '$' | '#' => true,
        // Inside a word an underscore is inert, and `TrimmedMean_2` stays legible as source.
        '_' => {
            !(before.ends_with(char::is_alphanumeric) && after.starts_with(char::is_alphanumeric))
        }
        '-' | '+' | '=' => {
            before.is_empty() && !after.starts_with(|next: char| next.is_ascii_digit())
        }
        ':' => after.starts_with("//"),
        '.' => before.ends_with("www") || numbers_a_list(),
        ')' => numbers_a_list(),
        _ => false,
    }
}

/// Escapes text for a LaTeX paragraph or table cell.
pub(crate) fn latex(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for character in printable(text).chars() {
        match character {
            '#' | '$' | '%' | '&' | '_' | '{' | '}' => escaped.extend(['\\', character]),
            // `\\` and `\item` would take these as their arguments.
            '[' | ']' | '*' => escaped.extend(['{', character, '}']),
            // Two hyphens would fuse into a dash, and "!`" into an inverted mark.
            '-' if escaped.ends_with('-') => escaped.push_str("{}-"),
            '`' => escaped.push_str(r"\textasciigrave{}"),
            '\\' => escaped.push_str(r"\textbackslash{}"),
            '^' => escaped.push_str(r"\textasciicircum{}"),
            '~' => escaped.push_str(r"\textasciitilde{}"),
            '<' => escaped.push_str(r"\textless{}"),
            '>' => escaped.push_str(r"\textgreater{}"),
            '|' => escaped.push_str(r"\textbar{}"),
            _ => escaped.push(character),
        }
    }
    escaped
}

/// Cuts a long name in the middle, since related names tend to differ at either end.
pub(crate) fn shortened(name: &str, limit: usize) -> String {
    let characters: Vec<char> = printable(name).chars().collect();
    if characters.len() <= limit {
        return characters.into_iter().collect();
    }
    let (head, tail) = (limit / 2, limit.saturating_sub(1) / 2);
    characters[..head].iter().chain(&['…']).chain(&characters[characters.len() - tail..]).collect()
}
