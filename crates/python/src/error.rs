//! The crates' errors as Python exceptions, with the command line's messages.

use std::fmt::Display;
use std::io;

use pyo3::PyErr;
use pyo3::exceptions::PyValueError;

pyo3::create_exception!(
    regretless,
    InputError,
    PyValueError,
    "The data or an option cannot be used. The message names the place, the cause and the mend."
);

/// An objection to the data or to an option.
pub fn refused(problem: impl Display) -> PyErr {
    InputError::new_err(problem.to_string())
}

/// As [`refused`], except that the system's refusal of a file becomes the matching `OSError`.
pub fn of_table(error: regretless_table::Error) -> PyErr {
    match &error {
        regretless_table::Error::Io { cause, .. } => {
            io::Error::new(cause.kind(), error.to_string()).into()
        }
        _ => refused(error),
    }
}

/// As [`of_table`].
pub fn of_study(error: regretless_study::Error) -> PyErr {
    of_table(error)
}
