//! The sparse matrix type.

use regretless_kernels::Matrix;
use regretless_kernels::vector::dot;

use crate::error::Error;

/// A matrix in compressed sparse row form, as in SciPy's `csr_array`.
#[derive(Clone, Debug, PartialEq)]
pub struct SparseMatrix {
    cols: usize,
    offsets: Vec<usize>,
    indices: Vec<u32>,
    values: Vec<f64>,
}

impl SparseMatrix {
    /// Row `i` has `values[offsets[i]..offsets[i + 1]]`, in the columns that `indices` names.
    ///
    /// # Errors
    /// If the arrays disagree, or a row's columns are not strictly increasing and below `cols`.
    pub fn new(
        cols: usize,
        offsets: Vec<usize>,
        indices: Vec<u32>,
        values: Vec<f64>,
    ) -> Result<Self, Error> {
        let is_canonical = |row: &[u32]| {
            row.is_sorted_by(|a, b| a < b) && row.last().is_none_or(|&last| (last as usize) < cols)
        };
        let is_valid = offsets.first() == Some(&0)
            && offsets.last() == Some(&values.len())
            && indices.len() == values.len()
            && u32::try_from(offsets.len().max(cols)).is_ok()
            && offsets.is_sorted()
            && offsets.windows(2).all(|span| is_canonical(&indices[span[0]..span[1]]));
        if !is_valid {
            let problem = "the sparse matrix is malformed: its offsets must run from 0 to the \
                           number of values, and each row's columns must be in range, sorted and \
                           distinct (in SciPy, call sum_duplicates())";
            return Err(Error::Data(problem.into()));
        }
        Ok(Self { cols, offsets, indices, values })
    }

    /// The nonzero entries of a dense matrix.
    pub fn from_dense(matrix: &Matrix) -> Self {
        let mut sparse = Self::without_rows(matrix.cols());
        for row in matrix.iter_rows() {
            sparse.push_chosen(
                row.iter().enumerate().map(|(col, &value)| (value != 0.0, col, value)),
            );
        }
        sparse
    }

    /// The same matrix with its zeros written out.
    pub fn to_dense(&self) -> Matrix {
        let mut dense = Matrix::zeros(self.rows(), self.cols);
        for row in 0..self.rows() {
            self.entries(row).for_each(|(col, value)| dense[(row, col)] = value);
        }
        dense
    }

    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.offsets.len() - 1
    }

    /// The number of columns.
    pub fn cols(&self) -> usize {
        self.cols
    }

    /// Every stored value, row after row.
    pub fn values(&self) -> &[f64] {
        &self.values
    }

    /// The columns and the values that one row stores.
    #[inline]
    pub fn row(&self, row: usize) -> (&[u32], &[f64]) {
        let span = self.offsets[row]..self.offsets[row + 1];
        (&self.indices[span.clone()], &self.values[span])
    }

    /// The `(column, value)` pairs that one row stores.
    #[inline]
    pub fn entries(&self, row: usize) -> impl ExactSizeIterator<Item = (usize, f64)> {
        let (indices, values) = self.row(row);
        indices.iter().zip(values).map(|(&index, &value)| (index as usize, value))
    }

    /// A copy of the given rows, in the given order.
    #[must_use]
    pub fn select_rows(&self, rows: impl IntoIterator<Item = usize>) -> Self {
        let rows: Vec<_> = rows.into_iter().map(|row| self.row(row)).collect();
        let (mut selection, size) =
            (Self::without_rows(self.cols), rows.iter().map(|row| row.0.len()).sum());
        selection.indices.reserve(size);
        selection.values.reserve(size);
        for (indices, values) in rows {
            selection.indices.extend_from_slice(indices);
            selection.values.extend_from_slice(values);
            selection.offsets.push(selection.values.len());
        }
        selection
    }

    /// A copy whose rows are this matrix's columns.
    #[must_use]
    pub fn transposed(&self) -> Self {
        let mut offsets = vec![0; self.cols + 1];
        for &col in &self.indices {
            offsets[col as usize + 1] += 1;
        }
        for col in 0..self.cols {
            offsets[col + 1] += offsets[col];
        }
        let (mut indices, mut values) = (vec![0; self.values.len()], vec![0.0; self.values.len()]);
        let mut next = offsets.clone();
        for row in 0..self.rows() {
            for (col, value) in self.entries(row) {
                (indices[next[col]], values[next[col]]) = (row as u32, value);
                next[col] += 1;
            }
        }
        Self { cols: self.rows(), offsets, indices, values }
    }

    pub(crate) fn values_mut(&mut self, row: usize) -> &mut [f64] {
        &mut self.values[self.offsets[row]..self.offsets[row + 1]]
    }

    pub(crate) fn without_rows(cols: usize) -> Self {
        Self { cols, offsets: vec![0], indices: Vec::new(), values: Vec::new() }
    }

    /// Adds a row of those `(is_chosen, column, value)` entries that are chosen.
    pub(crate) fn push_chosen(
        &mut self,
        entries: impl ExactSizeIterator<Item = (bool, usize, f64)>,
    ) {
        let mut end = self.values.len();
        self.indices.resize(end + entries.len(), 0);
        self.values.resize(end + entries.len(), 0.0);
        // Writing every entry and keeping some is faster than a branch that cannot be foreseen.
        let (indices, values) = (&mut self.indices[..], &mut self.values[..]);
        for (is_chosen, col, value) in entries {
            (indices[end], values[end]) = (col as u32, value);
            end += usize::from(is_chosen);
        }
        self.indices.truncate(end);
        self.values.truncate(end);
        self.offsets.push(end);
    }

    /// `row · dense`.
    #[inline]
    pub(crate) fn dot(&self, row: usize, dense: &[f64]) -> f64 {
        let (indices, values) = self.row(row);
        if values.len() == dense.len() {
            return dot(values, dense);
        }
        let ((indices, last_indices), (values, last_values)) =
            (indices.as_chunks::<4>(), values.as_chunks::<4>());
        // Independent sums hide the latency of an addition.
        let mut sums = [0.0; 4];
        for (indices, values) in indices.iter().zip(values) {
            for k in 0..4 {
                sums[k] += values[k] * dense[indices[k] as usize];
            }
        }
        for ((sum, &index), value) in sums.iter_mut().zip(last_indices).zip(last_values) {
            *sum += value * dense[index as usize];
        }
        (sums[0] + sums[1]) + (sums[2] + sums[3])
    }
}
