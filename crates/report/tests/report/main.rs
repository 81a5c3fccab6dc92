//! Every format, on the worked example and on awkward tables and names.

mod grid;
mod numbers;
