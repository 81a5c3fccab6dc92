//! The base learners: one contract for all, and each against a plain oracle.

mod contract;
mod data;
mod mem;
mod oracles;
mod settings;
mod storage;
