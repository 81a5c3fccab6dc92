//! `regretless._core`: the Rust crates as Python sees them. Each file converts, calls and converts back.

mod answer;
mod arrays;
mod error;
mod frame;
mod keywords;
mod learner;
mod minimax;
mod model;
mod outside;
mod pool;
mod results;
mod study;

use pyo3::prelude::*;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

// Without the GIL, a child of `fork` could be born with the lock on the idle pools held.
#[pymodule(gil_used = true)]
mod _core {
    use std::ffi::OsString;

    use pyo3::prelude::*;

    #[pymodule_export]
    use crate::{
        answer::{Answer, check_decision, select, write_text},
        error::InputError,
        frame::{category_codes, category_key},
        keywords::{defaults, nearest},
        learner::Estimator,
        minimax::LinearRule,
        model::Model,
        study::{Worker, evaluate, evaluate_on, score},
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    /// Runs the command line, and gives its exit code.
    #[pyfunction]
    fn command(py: Python, arguments: Vec<OsString>) -> u8 {
        py.detach(|| regretless::cli::run(arguments))
    }
}
