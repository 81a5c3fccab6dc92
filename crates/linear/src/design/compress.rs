//! A square stand-in for a wide design.
//!
//! A penalty that depends on `‖W‖₂` alone sees `X` only through `XXᵀ = LLᵀ`. So the `n × n` factor
//! `L` poses the same problem, and its solution `V` gives `W = Xᵀ L⁻ᵀ V`.

use regretless_kernels::Matrix;
use regretless_kernels::dense::Dense;
use regretless_kernels::parallel::cached;

use super::gram::sum_matrices;
use super::{Design, Vectors};

/// Past this height, forming `XXᵀ` costs more than the passes over `X` that it saves.
const MOST_ROWS: usize = 1000;
/// Added to the diagonal of `XXᵀ`, in proportion: centring or a repeated row makes it singular.
const JITTER: f64 = 1e-12;

impl Design {
    /// The design `L`, if this one is dense and much wider than it is tall.
    pub(crate) fn compressed(&self) -> Option<&Design> {
        cached(&self.compressed, || self.factor().map(Box::new)).as_deref()
    }

    fn factor(&self) -> Option<Design> {
        let (Vectors::Dense(columns), height) = (&self.columns, self.height()) else { return None };
        if height > MOST_ROWS || self.width() < 3 * height {
            return None;
        }
        // Rows here are columns to faer, so its lower triangle holds the columns of `L` as rows.
        let mut kernel = sum_matrices(self.width(), height, |share| {
            let part = columns.view().subrows(share.start, share.len());
            let mut product = Matrix::zeros(height, height);
            f64::multiply_lower(product.view_mut().transpose_mut(), part.transpose(), part);
            product
        });
        let largest = (0..height).map(|row| kernel[(row, row)]).fold(0.0, f64::max);
        (0..height).for_each(|row| kernel[(row, row)] += JITTER * largest);
        f64::cholesky(kernel.view_mut().transpose_mut()).then(|| {
            (0..height).for_each(|row| kernel.row_mut(row)[..row].fill(0.0));
            Design::from_columns(Vectors::Dense(kernel))
        })
    }

    /// The coefficients on the compressed form that give the same scores as `coefficients` here.
    pub(crate) fn compress(&self, compressed: &Design, coefficients: &[f64]) -> Vec<f64> {
        let mut scores = self.scores(coefficients, &vec![0.0; coefficients.len() / self.width()]);
        for rest in scores.chunks_mut(self.height()) {
            for row in 0..self.height() {
                let solved = rest[row] / compressed.columns.stored(row)[row];
                compressed.columns.add_to(row, -solved, rest);
                rest[row] = solved;
            }
        }
        scores
    }

    /// The coefficients on this design that match `coefficients` on its compressed form.
    pub(crate) fn expand(&self, compressed: &Design, coefficients: &[f64]) -> Vec<f64> {
        let mut multipliers = coefficients.to_vec();
        for solved in multipliers.chunks_mut(self.height()) {
            for row in (0..self.height()).rev() {
                let pivot = compressed.columns.stored(row)[row];
                let value = std::mem::take(&mut solved[row]);
                solved[row] = (value - compressed.columns.dot(row, solved)) / pivot;
            }
        }
        self.moments(&multipliers)
    }
}
