//! What the names in a table say.

pub(crate) mod metric;
pub(crate) mod non_scores;
pub(crate) mod vocabulary;
pub(crate) mod words;

/// Each of `items` once, in order.
pub(crate) fn unique<T: Ord>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    std::collections::BTreeSet::from_iter(items).into_iter().collect()
}
