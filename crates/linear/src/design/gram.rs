//! Weighted Gram matrices: the Hessians of the Newton solvers.

use std::ops::Range;

use regretless_kernels::batch::{Precision, centre_and_scale};
use regretless_kernels::{Matrix, vectorize};

use super::{Design, SparseMatrix, Vectors};
use crate::parallel;

/// The number of rows whose products are summed in the working precision.
const BAND: usize = 512;

impl Design {
    /// `[X 1]ᵀ diag(weights) [X 1]`, with dense products in precision `T`. Rows of weight 0 cost
    /// nothing.
    pub(crate) fn gram<T: Precision>(&self, weights: &[f64]) -> Matrix {
        let mut rows = Vec::with_capacity(self.height());
        rows.extend((0..self.height()).filter(|&row| weights[row] > 0.0));
        rows.extend((0..self.height()).filter(|&row| weights[row] < 0.0));
        let side = self.width() + 1;
        let source = match &self.columns {
            Vectors::Dense(_) => &self.columns,
            Vectors::Sparse(_) => self.rows(),
        };
        let mut gram =
            parallel::sum_matrices(rows.len(), side, |share: Range<usize>| match source {
                Vectors::Dense(columns) => dense_gram::<T>(columns, &rows[share], weights),
                Vectors::Sparse(matrix) => sparse_gram(matrix, &rows[share], weights),
            });
        for row in 1..side {
            let (above, rest) = gram.as_mut_slice().split_at_mut(row * side);
            above.chunks_exact_mut(side).zip(rest).for_each(|(other, value)| other[row] = *value);
        }
        gram
    }
}

/// The lower triangle of the Gram matrix of `rows`.
fn dense_gram<T: Precision>(columns: &Matrix, rows: &[usize], weights: &[f64]) -> Matrix {
    let side = columns.rows() + 1;
    let (mut sum, mut product) = (Matrix::zeros(side, side), Matrix::<T>::zeros(side, side));
    let mut packed = Matrix::<T>::zeros(side, BAND.min(rows.len()));
    let (mut roots, mut gathered) = (Vec::with_capacity(BAND), Vec::new());
    let runs = rows.chunk_by(|&a, &b| (weights[a] > 0.0) == (weights[b] > 0.0));
    for band in runs.flat_map(|run| run.chunks(BAND)) {
        roots.clear();
        roots.extend(band.iter().map(|&row| weights[row]));
        vectorize!(_ => roots.iter_mut().for_each(|root| *root = root.abs().sqrt()));
        let is_unbroken = band[band.len() - 1] - band[0] + 1 == band.len();
        for (index, column) in columns.iter_rows().enumerate() {
            if !is_unbroken {
                gathered.clear();
                gathered.extend(band.iter().map(|&row| column[row]));
            }
            let values = if is_unbroken { &column[band[0]..] } else { &gathered };
            centre_and_scale(packed.row_mut(index), values, 0.0, &roots);
        }
        for (slot, &root) in packed.row_mut(side - 1).iter_mut().zip(&roots) {
            *slot = T::nearest(root);
        }
        let factor = packed.view().subcols(0, band.len());
        T::multiply_lower(product.view_mut(), factor, factor.transpose());
        let sign = weights[band[0]].signum();
        vectorize!(_ => for (total, &part) in sum.as_mut_slice().iter_mut().zip(product.as_slice()) {
            *total += sign * part.into();
        });
    }
    sum
}

/// The lower triangle of the Gram matrix of `rows`.
fn sparse_gram(matrix: &SparseMatrix, rows: &[usize], weights: &[f64]) -> Matrix {
    let last = matrix.cols();
    let mut sum = Matrix::zeros(last + 1, last + 1);
    for &row in rows {
        let (indices, values) = matrix.row(row);
        for (place, (&index, value)) in indices.iter().zip(values).enumerate() {
            let (scale, totals) = (weights[row] * value, sum.row_mut(index as usize));
            for (&other, value) in indices[..=place].iter().zip(values) {
                totals[other as usize] += scale * value;
            }
            sum[(last, index as usize)] += scale;
        }
        sum[(last, last)] += weights[row];
    }
    sum
}
