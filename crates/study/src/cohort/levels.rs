//! The order of an ordinal outcome's levels.

use regretless_error::{Error, Problem, listed, message, setting};
use regretless_table::{Column, category_key};

/// The codes behind the labels of a Stata or SPSS file that are looked up.
const STORED_CODES: std::ops::Range<i32> = -9..100;

/// The `labels` from the lowest: as `given`, or else by the numbers in or behind them.
pub(super) fn ordered_levels(
    column: &Column,
    labels: &[String],
    given: &[String],
) -> Result<Vec<String>, Error> {
    let stored = || {
        let named = STORED_CODES.filter_map(|code| column.label_of(&code.to_string()));
        in_order_of(labels, &Vec::from_iter(named.map(str::to_owned)))
    };
    let order = match given {
        [] => stored().or_else(|| by_number(labels)),
        _ => in_order_of(labels, given),
    };
    order.ok_or_else(|| {
        let cause = match given {
            [] => format!("its levels ({}) have no evident order", listed(labels)),
            _ => format!("its levels are {}, but {} were given", listed(labels), listed(given)),
        };
        let example = setting("levels").with([format!("{}={}", column.name(), labels.join("/"))]);
        let remedy = message!("List each once, from the lowest, by rearranging {}", example);
        Problem::new(column.place(), cause).remedy(remedy).into()
    })
}

/// `None` unless `order` has each of the labels once.
fn in_order_of(labels: &[String], order: &[String]) -> Option<Vec<String>> {
    let find =
        |wanted: &String| labels.iter().find(|own| category_key(own) == category_key(wanted));
    let ordered = Vec::from_iter(order.iter().filter_map(find).cloned());
    (ordered.len() == labels.len() && labels.iter().all(|label| ordered.contains(label)))
        .then_some(ordered)
}

/// Numbers, or labels that differ only in a number and a last letter: `CL2` and `CL10`, `T1a` and `T2`.
fn by_number(labels: &[String]) -> Option<Vec<String>> {
    let parts = |label: &String| {
        let key = category_key(label);
        if let Ok(number) = key.parse::<f64>() {
            return Some((String::new(), number, String::new(), label.clone()));
        }
        let (prefix, rest) = key.split_at(key.find(|c: char| c.is_ascii_digit())?);
        let suffix = rest.trim_start_matches(|c: char| c.is_ascii_digit() || c == '.');
        let number = rest[..rest.len() - suffix.len()].parse().ok()?;
        Some((prefix.to_owned(), number, suffix.to_owned(), label.clone()))
    };
    let mut all = labels.iter().map(parts).collect::<Option<Vec<_>>>()?;
    all.sort_by(|a, b| a.1.total_cmp(&b.1).then_with(|| a.2.cmp(&b.2)));
    let is_subgrade = |suffix: &str| matches!(suffix, "" | "a" | "b" | "c" | "+");
    let are_alike = all.windows(2).all(|pair| {
        let (a, b) = (&pair[0], &pair[1]);
        a.0 == b.0 && (a.2 == b.2 || (is_subgrade(&a.2) && is_subgrade(&b.2)))
    });
    are_alike.then(|| all.into_iter().map(|parts| parts.3).collect())
}
