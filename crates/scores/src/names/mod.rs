//! What the names in a table say.

pub(crate) mod metric;
pub(crate) mod non_scores;
pub(crate) mod vocabulary;
pub(crate) mod words;
