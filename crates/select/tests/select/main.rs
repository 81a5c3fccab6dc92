//! The decision analysis, against known answers, enumeration and its own invariants.

mod blend;
mod edges;
mod enumeration;
mod example;
mod options;
mod properties;
mod tables;
mod uncertainty;
