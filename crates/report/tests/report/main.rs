//! Every format, on the worked example and on awkward tables and names.

#[cfg(feature = "learners")]
mod cohort;
mod formats;
mod grid;
mod numbers;
mod page;
mod tables;
mod verdict;
