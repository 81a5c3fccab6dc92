//! A list of vectors, dense or sparse: the rows of a design, or its columns.

use regretless_kernels::Matrix;
use regretless_kernels::vector::{axpy, dot, prefetch};

use super::sparse::SparseMatrix;

/// Vectors of one length, held as the rows of a matrix. As features, each is a case.
#[derive(Clone, Debug)]
pub enum Vectors {
    /// Every entry written out.
    Dense(Matrix),
    /// The nonzero entries.
    Sparse(SparseMatrix),
}

impl Vectors {
    pub(crate) fn count(&self) -> usize {
        match self {
            Self::Dense(matrix) => matrix.rows(),
            Self::Sparse(matrix) => matrix.rows(),
        }
    }

    pub(crate) fn length(&self) -> usize {
        match self {
            Self::Dense(matrix) => matrix.cols(),
            Self::Sparse(matrix) => matrix.cols(),
        }
    }

    /// The number of values held, which is the cost of one pass.
    pub(crate) fn size(&self) -> usize {
        match self {
            Self::Dense(matrix) => matrix.as_slice().len(),
            Self::Sparse(matrix) => matrix.values().len(),
        }
    }

    /// The values that one vector stores.
    #[inline]
    pub(crate) fn stored(&self, index: usize) -> &[f64] {
        match self {
            Self::Dense(matrix) => matrix.row(index),
            Self::Sparse(matrix) => matrix.row(index).1,
        }
    }

    pub(crate) fn stored_mut(&mut self, index: usize) -> &mut [f64] {
        match self {
            Self::Dense(matrix) => matrix.row_mut(index),
            Self::Sparse(matrix) => matrix.values_mut(index),
        }
    }

    pub(crate) fn squared_norm(&self, index: usize) -> f64 {
        dot(self.stored(index), self.stored(index))
    }

    /// Asks for the start of one vector, which will be read soon.
    #[inline]
    pub(crate) fn prefetch(&self, index: usize) {
        // The processor follows a longer vector by itself.
        const START: usize = 32;
        let values = self.stored(index);
        prefetch(&values[..values.len().min(START)]);
        if let Self::Sparse(matrix) = self {
            prefetch(&matrix.row(index).0[..values.len().min(START)]);
        }
    }

    /// `vector · dense`.
    #[inline]
    pub(crate) fn dot(&self, index: usize, dense: &[f64]) -> f64 {
        match self {
            Self::Dense(matrix) => dot(matrix.row(index), dense),
            Self::Sparse(matrix) => matrix.dot(index, dense),
        }
    }

    /// `sum += scale · vector`.
    #[inline]
    pub(crate) fn add_to(&self, index: usize, scale: f64, sum: &mut [f64]) {
        match self {
            Self::Sparse(matrix) if matrix.row(index).0.len() < sum.len() => {
                matrix.entries(index).for_each(|(place, value)| sum[place] += scale * value);
            }
            _ => axpy(sum, scale, self.stored(index)),
        }
    }

    pub(crate) fn select(&self, indices: impl IntoIterator<Item = usize>) -> Self {
        match self {
            Self::Dense(matrix) => Self::Dense(matrix.select_rows(indices)),
            Self::Sparse(matrix) => Self::Sparse(matrix.select_rows(indices)),
        }
    }

    /// Every `STEP`-th entry of each vector.
    pub(crate) fn thinned<const STEP: usize>(&self) -> Self {
        let length = self.length().div_ceil(STEP);
        match self {
            Self::Dense(matrix) => {
                Self::Dense(Matrix::from_fn(matrix.rows(), length, |index, place| {
                    matrix[(index, place * STEP)]
                }))
            }
            Self::Sparse(matrix) => {
                let mut thinned = SparseMatrix::without_rows(length);
                for index in 0..matrix.rows() {
                    let entries = matrix.entries(index);
                    thinned.push_chosen(
                        entries.map(|(place, value)| (place % STEP == 0, place / STEP, value)),
                    );
                }
                Self::Sparse(thinned)
            }
        }
    }

    pub(crate) fn transposed(&self) -> Self {
        match self {
            Self::Dense(matrix) => Self::Dense(matrix.transposed()),
            Self::Sparse(matrix) => Self::Sparse(matrix.transposed()),
        }
    }
}
