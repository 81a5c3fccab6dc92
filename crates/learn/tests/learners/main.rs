//! The base learners: one contract for all, and each against a plain oracle.

mod contract;
mod data;
mod oracles;
mod settings;
mod storage;
