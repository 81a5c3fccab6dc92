//! The command line, end to end. Each topic is a module.

mod deploying;
mod evaluate;
mod library;
mod messages;
mod minimax;
mod run_folder;
mod sandbox;
mod select;
mod simd_levels;
