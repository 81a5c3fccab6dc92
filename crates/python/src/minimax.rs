//! The minimax learners, on dense or sparse rows.

use std::sync::Arc;

use numpy::{PyArray1, PyReadonlyArray1};
use pyo3::prelude::*;
use regretless::Matrix;
use regretless::linear::minimax::{self, Data, Features, Fit, Model, Options, Target};
use regretless::linear::{Error, Loss, SparseMatrix, Vectors};
use serde_json::json;

use crate::arrays::Rows;
use crate::error::{raised, refused};
use crate::{keywords, pool};

/// A fitted linear rule.
#[pyclass(frozen, module = "regretless._core")]
pub struct LinearRule(pub Arc<Model>);

/// An array, or SciPy's compressed rows as `(cols, indptr, indices, data)`.
struct Design(Vectors);

type Compressed<'py> =
    (usize, PyReadonlyArray1<'py, usize>, PyReadonlyArray1<'py, u32>, PyReadonlyArray1<'py, f64>);

impl<'py> FromPyObject<'_, 'py> for Design {
    type Error = PyErr;

    fn extract(rows: Borrowed<'_, 'py, PyAny>) -> PyResult<Self> {
        if !rows.is_instance_of::<pyo3::types::PyTuple>() {
            return Ok(Self(Vectors::Dense(rows.extract::<Rows>()?.0)));
        }
        let (cols, starts, columns, values): Compressed = rows.extract()?;
        let sparse = SparseMatrix::new(
            cols,
            starts.as_array().to_vec(),
            columns.as_array().to_vec(),
            values.as_array().to_vec(),
        );
        sparse.map(Vectors::Sparse).map(Self).map_err(refused).map_err(raised)
    }
}

/// Everything that a fit reports besides its arrays, as JSON.
fn certificate(fit: &Fit) -> String {
    json!({
        "penalty": fit.penalty,
        "strength": fit.strength,
        "epsilon": fit.epsilon,
        "rho": fit.model.rho(),
        "status": fit.status,
        "objective": fit.objective,
        "duality_gap": fit.duality_gap,
        "worst_case_risk": fit.worst_case_risk,
        "information": fit.information(),
        "bound": fit.bound,
        "entries": fit.entries,
        "tuning": fit.tuning,
        "cross_validation": fit.cross_validation,
    })
    .to_string()
}

#[pymethods]
impl LinearRule {
    /// The rule, its certificate and the adversary. For a classifier, `y` numbers the classes.
    ///
    /// `norm` comes apart from the other options, as JSON has no infinity.
    #[staticmethod]
    fn fit(
        py: Python,
        rows: Design,
        y: PyReadonlyArray1<f64>,
        clusters: Option<Vec<u32>>,
        options: &str,
        norm: Option<f64>,
        threads: usize,
    ) -> PyResult<(Self, String, Rows)> {
        let options = Options { norm, ..keywords::parse(options)? };
        let values = y.as_array().to_vec();
        pool::run(py, threads, move || {
            let classes: Vec<usize> = values.iter().map(|&class| class as usize).collect();
            let target = match options.loss {
                Loss::Squared => Target::Values(&values),
                _ => Target::Classes(&classes),
            };
            let data = Data { clusters: clusters.as_deref(), ..Data::new(&rows.0, target) };
            let fit = minimax::fit(data, &options).map_err(refused)?;
            let certificate = certificate(&fit);
            Ok((Self(fit.model.into()), certificate, Rows(fit.adversary)))
        })
    }

    /// A row for each score.
    fn coefficients(&self) -> Rows {
        let scores = self.0.coefficients();
        Rows(Matrix::from_vec(scores.len(), self.0.width(), scores.concat()))
    }

    fn intercept<'py>(&self, py: Python<'py>) -> Bound<'py, PyArray1<f64>> {
        PyArray1::from_slice(py, self.0.intercept())
    }

    fn scores(&self, py: Python, rows: Design) -> PyResult<Rows> {
        self.apply(py, rows, |model, rows| model.scores(rows)).map(Rows)
    }

    fn probabilities(&self, py: Python, rows: Design) -> PyResult<Rows> {
        self.apply(py, rows, |model, rows| model.probabilities(rows)).map(Rows)
    }

    fn values<'py>(&self, py: Python<'py>, rows: Design) -> PyResult<Bound<'py, PyArray1<f64>>> {
        Ok(PyArray1::from_vec(py, self.apply(py, rows, |model, rows| model.predict_values(rows))?))
    }

    /// The class with the top score, or with a seed, a draw of the randomised rule.
    fn classes<'py>(
        &self,
        py: Python<'py>,
        rows: Design,
        seed: Option<u64>,
    ) -> PyResult<Bound<'py, PyArray1<usize>>> {
        let classes = self.apply(py, rows, |model, rows| match seed {
            Some(seed) => model.draw_classes(rows, seed, 0),
            None => model.predict_classes(rows),
        });
        Ok(PyArray1::from_vec(py, classes?))
    }

    #[new]
    fn unpickle(stored: &str) -> PyResult<Self> {
        Ok(Self(Arc::new(serde_json::from_str(stored).map_err(refused).map_err(raised)?)))
    }

    fn __getnewargs__(&self) -> (String,) {
        (json!(*self.0).to_string(),)
    }
}

impl LinearRule {
    /// Prediction is one pass over the rows, so it stays on the caller's thread.
    fn apply<T: Send>(
        &self,
        py: Python,
        rows: Design,
        predict: impl FnOnce(&Model, Features) -> Result<T, Error> + Send,
    ) -> PyResult<T> {
        py.detach(|| predict(&self.0, (&rows.0).into())).map_err(|error| match error {
            Error::Row { .. } => raised(refused(format_args!("{error}; replace any NaN or inf"))),
            other => raised(refused(other)),
        })
    }
}
