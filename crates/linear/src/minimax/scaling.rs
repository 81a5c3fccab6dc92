//! Centring and standardising the columns, in whichever storage is faster to fit.
//!
//! With an intercept, centring changes nothing but the conditioning. So a sparse column is centred
//! only if it is full; one that holds a 0 cannot be many standard deviations away from it.

use regretless_kernels::vector::dot;
use regretless_kernels::{Matrix, vectorize};

use super::data::{Data, Features};
use super::options::Options;
use crate::design::{SparseMatrix, Vectors};
use crate::error::Error;

/// Sparse storage is faster when at most one entry in this many is nonzero.
const SPARSITY: usize = 5;
/// A spread below this share of the values' size is rounding, and the column is constant.
const ROUNDING: f64 = 1e-15;
/// Below this share, rounding in the intercept would blur what the column adds to a score.
const FAINT: f64 = 1e-13;

/// The map `x → (x/size − centre)·factor`. Dividing by a power of two keeps squares in range.
#[derive(Clone, Copy, Debug)]
pub(super) struct Scale {
    pub size: f64,
    pub centre: f64,
    pub factor: f64,
    /// The column's standard deviation, in its own units.
    pub deviation: f64,
}

impl Scale {
    /// Fits to a column of `height` values, of which those not in `stored` are 0, and applies
    /// itself to `stored`. Fails with the reason if the column cannot be used.
    pub fn apply(
        stored: &mut [f64],
        height: usize,
        centres: bool,
        standardizes: bool,
    ) -> Result<Self, &'static str> {
        let largest =
            vectorize!(_ => stored.iter().fold(0, |top, value| value.abs().to_bits().max(top)));
        if !f64::from_bits(largest).is_finite() {
            return Err("has a missing or infinite value; fill it in or drop the row");
        }
        let size = f64::from_bits((largest >> 52).clamp(1, 2045) << 52);
        let (count, zeros) = (height as f64, (height - stored.len()) as f64);
        // Measuring from the first value keeps the digits that a large offset would swallow.
        let first = if zeros > 0.0 { 0.0 } else { stored[0] / size };
        transform(stored, size.recip(), first, 1.0);
        let rest = total(stored) / count;
        let spread = (dot(stored, stored) / count - rest * rest).max(0.0).sqrt();
        let (mean, is_constant) = (first + rest, spread <= ROUNDING);
        let factor = match () {
            _ if largest == 0 || (is_constant && centres) => 0.0,
            _ if centres && spread <= FAINT => {
                return Err("varies only in its last digits; subtract its offset, or leave it out");
            }
            _ if standardizes => if is_constant { mean.abs() } else { spread }.recip(),
            _ if (1e-50..1e50).contains(&size) => size,
            _ => {
                return Err(
                    "is too large or too small to use as it is; rescale it, or standardise",
                );
            }
        };
        let centre = if centres { mean } else { 0.0 };
        transform(stored, 1.0, centre - first, factor);
        Ok(Self { size, centre, factor, deviation: spread * size })
    }
}

fn transform(values: &mut [f64], shrink: f64, centre: f64, factor: f64) {
    vectorize!(_ => values.iter_mut().for_each(|value| *value = (*value * shrink - centre) * factor))
}

fn total(values: &[f64]) -> f64 {
    let (chunks, rest) = values.as_chunks::<8>();
    let sums =
        chunks.iter().fold([0.0; 8], |sums, chunk| std::array::from_fn(|k| sums[k] + chunk[k]));
    sums.iter().chain(rest).sum()
}

/// The columns as the solvers should see them, and the map that made each.
pub(super) fn prepare(data: &Data, options: &Options) -> Result<(Vectors, Vec<Scale>), Error> {
    let (height, width) = data.features.shape();
    let mut columns = columns(data.features);
    let apply = |column: usize| {
        let stored = columns.stored_mut(column);
        let centres = options.intercept && stored.len() == height;
        let standardizes = options.standardize && !data.unscaled.is_some_and(|flags| flags[column]);
        Scale::apply(stored, height, centres, standardizes)
            .map_err(|problem| Error::Column { column, problem: problem.into() })
    };
    let scales = (0..width).map(apply).collect::<Result<_, _>>()?;
    Ok((columns, scales))
}

fn columns(features: Features) -> Vectors {
    let (height, width) = features.shape();
    let limit = height.saturating_mul(width) / SPARSITY;
    match features {
        Features::Dense(matrix) if is_sparse(matrix, limit) => {
            Vectors::Sparse(SparseMatrix::from_dense(matrix).transposed())
        }
        Features::Dense(matrix) => Vectors::Dense(matrix.transposed()),
        Features::Sparse(matrix) if matrix.values().len() <= limit => {
            Vectors::Sparse(matrix.transposed())
        }
        Features::Sparse(matrix) => Vectors::Dense(matrix.transposed().to_dense()),
    }
}

fn is_sparse(matrix: &Matrix, limit: usize) -> bool {
    let mut count = 0;
    matrix.as_slice().chunks(4096).all(|chunk| {
        count += vectorize!(_ => chunk.iter().filter(|&&value| value != 0.0).count());
        count <= limit
    })
}
