//! Weighted Gram matrices: the Hessians of the Newton solvers.

use std::ops::Range;

use regretless_kernels::batch::{Precision, centre_and_scale};
use regretless_kernels::parallel;
use regretless_kernels::vector::axpy;
use regretless_kernels::{Matrix, vectorize};

use super::{Design, SparseMatrix, Vectors};

/// The number of rows whose products are summed in the working precision.
const BAND: usize = 512;

impl Design {
    /// `[X 1]ᵀ diag(weights) [X 1]`, with dense products in precision `T`. Rows of weight 0 cost
    /// nothing.
    pub(crate) fn gram<T: Precision>(&self, weights: &[f64]) -> Matrix {
        let (height, side) = (self.height(), self.width() + 1);
        let mut rows = Vec::with_capacity(height);
        rows.extend((0..height).filter(|&row| weights[row] > 0.0));
        let is_whole = rows.len() == height;
        if !is_whole {
            rows.extend((0..height).filter(|&row| weights[row] < 0.0));
        }
        // Dense products are so much faster that they win unless most of them are of zeros.
        let is_crowded = 10 * self.columns.size() >= height * side;
        let sparse_rows = match self.columns {
            Vectors::Sparse(_) if !(is_whole && is_crowded) => Some(self.rows()),
            _ => None,
        };
        let mut gram = sum_matrices(rows.len(), side, |share| match sparse_rows {
            Some(Vectors::Sparse(matrix)) => sparse_gram(matrix, &rows[share], weights),
            _ => dense_gram::<T>(&self.columns, &rows[share], weights),
        });
        for row in 1..side {
            let (above, rest) = gram.as_mut_slice().split_at_mut(row * side);
            above.chunks_exact_mut(side).zip(rest).for_each(|(other, value)| other[row] = *value);
        }
        gram
    }
}

/// Adds up `part(range)`, a `side × side` matrix, over ranges that cover `0..count`.
pub(super) fn sum_matrices(
    count: usize,
    side: usize,
    part: impl Fn(Range<usize>) -> Matrix + Sync,
) -> Matrix {
    const LEAST_SHARE: usize = 1024;
    const MOST_ENTRIES: usize = 1 << 24;
    let shares = (count / LEAST_SHARE).min(MOST_ENTRIES / (side * side)).clamp(1, 32);
    let of_share = |share: usize| part(count * share / shares..count * (share + 1) / shares);
    let add = |mut sum: Matrix, part: Matrix| {
        axpy(sum.as_mut_slice(), 1.0, part.as_slice());
        sum
    };
    parallel::map(shares, count * side, of_share).into_iter().reduce(add).unwrap_or_default()
}

/// The lower triangle of the Gram matrix of `rows`.
fn dense_gram<T: Precision>(columns: &Vectors, rows: &[usize], weights: &[f64]) -> Matrix {
    let side = columns.count() + 1;
    let (mut sum, mut product) = (Matrix::zeros(side, side), Matrix::<T>::zeros(side, side));
    let mut packed = Matrix::<T>::zeros(side, BAND.min(rows.len()));
    let mut roots = Vec::with_capacity(BAND);
    let runs = rows.chunk_by(|&a, &b| (weights[a] > 0.0) == (weights[b] > 0.0));
    for band in runs.flat_map(|run| run.chunks(BAND)) {
        roots.clear();
        roots.extend(band.iter().map(|&row| weights[row]));
        vectorize!(_ => roots.iter_mut().for_each(|root| *root = root.abs().sqrt()));
        pack(columns, band, &roots, &mut packed);
        let factor = packed.view().subcols(0, band.len());
        T::multiply_lower(product.view_mut(), factor, factor.transpose());
        let sign = weights[band[0]].signum();
        vectorize!(_ => for (total, &part) in sum.as_mut_slice().iter_mut().zip(product.as_slice()) {
            *total += sign * part.into();
        });
    }
    sum
}

/// Writes each column of `[X 1]` on the rows `band`, times `roots`. For sparse columns the band
/// must have no gaps.
fn pack<T: Precision>(columns: &Vectors, band: &[usize], roots: &[f64], packed: &mut Matrix<T>) {
    let (first, last) = (band[0], band[band.len() - 1]);
    for index in 0..columns.count() {
        let slots = packed.row_mut(index);
        match columns {
            _ if last - first + 1 == band.len()
                && columns.stored(index).len() == columns.length() =>
            {
                centre_and_scale(slots, &columns.stored(index)[first..], 0.0, roots);
            }
            Vectors::Dense(columns) => {
                let column = columns.row(index);
                for ((slot, &row), root) in slots.iter_mut().zip(band).zip(roots) {
                    *slot = T::nearest(column[row] * root);
                }
            }
            Vectors::Sparse(columns) => {
                let (rows, values) = columns.row(index);
                let start = rows.partition_point(|&row| (row as usize) < first);
                slots.fill(T::default());
                for (&row, value) in rows[start..].iter().zip(&values[start..]) {
                    let Some(root) = roots.get(row as usize - first) else { break };
                    slots[row as usize - first] = T::nearest(value * root);
                }
            }
        }
    }
    for (slot, &root) in packed.row_mut(columns.count()).iter_mut().zip(roots) {
        *slot = T::nearest(root);
    }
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
