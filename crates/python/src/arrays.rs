//! Between NumPy's arrays and ours. Input is copied, since stopped work may outlive its call.

use numpy::{PyArray1, PyArray2, PyArrayMethods, PyReadonlyArray2};
use pyo3::prelude::*;
use regretless::Matrix;

/// A copy of a two-dimensional array, in whatever order it is stored.
pub struct Rows(pub Matrix);

impl<'py> FromPyObject<'_, 'py> for Rows {
    type Error = PyErr;

    fn extract(array: Borrowed<'_, 'py, PyAny>) -> PyResult<Self> {
        let array: PyReadonlyArray2<f64> = array.extract()?;
        let array = array.as_array();
        let (rows, cols) = array.dim();
        Ok(Self(match (array.as_slice(), array.t().to_slice()) {
            (Some(by_row), _) => Matrix::from_vec(rows, cols, by_row.to_vec()),
            // As pandas stores a frame.
            (_, Some(by_col)) => Matrix::from_vec(cols, rows, by_col.to_vec()).transposed(),
            _ => Matrix::from_vec(rows, cols, array.iter().copied().collect()),
        }))
    }
}

impl<'py> IntoPyObject<'py> for Rows {
    type Target = PyArray2<f64>;
    type Output = Bound<'py, PyArray2<f64>>;
    type Error = PyErr;

    fn into_pyobject(self, py: Python<'py>) -> PyResult<Self::Output> {
        let shape = [self.0.rows(), self.0.cols()];
        PyArray1::from_vec(py, self.0.into_vec()).reshape(shape)
    }
}
