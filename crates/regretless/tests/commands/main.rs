//! The command line, end to end. Each topic is a module.

mod sandbox;
mod select;
