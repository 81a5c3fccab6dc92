//! The base learners: one contract for all, and each against a plain oracle.

mod contract;
mod data;
mod mem;
mod modern;
mod oracles;
mod outcomes;
mod settings;
mod storage;
