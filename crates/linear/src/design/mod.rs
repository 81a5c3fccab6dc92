//! The feature matrix `X`, in the layouts that the solvers read fastest.

mod compress;
mod gram;
mod sparse;
mod vectors;

use std::sync::OnceLock;

use regretless_kernels::batch::Strided;
use regretless_kernels::parallel;
use regretless_kernels::{Matrix, Scaler};

pub use sparse::SparseMatrix;
pub use vectors::Vectors;

/// Features prepared for fitting. One design serves any number of targets, penalties and threads.
#[derive(Clone, Debug)]
pub struct Design {
    columns: Vectors,
    rows: OnceLock<Vectors>,
    /// The root mean square of each column.
    scales: Vec<f64>,
    compressed: OnceLock<Option<Box<Design>>>,
}

impl Design {
    /// Prepares a matrix with a row per case. The values are used as they are: standardise first.
    pub fn new(features: &Matrix) -> Self {
        Self::from_columns(Vectors::Dense(features.transposed()))
    }

    /// The same for the standardised values of `features`, without a copy in between.
    pub fn standardised(features: &Matrix, scaler: &Scaler) -> Self {
        Self::from_columns(Vectors::Dense(scaler.transform_transposed(features)))
    }

    /// The same for a sparse matrix with a row per case, whose values are used as they are.
    pub fn sparse(features: &SparseMatrix) -> Self {
        Self::from_columns(Vectors::Sparse(features.transposed()))
    }

    pub(crate) fn from_columns(columns: Vectors) -> Self {
        let scale = |column| (columns.squared_norm(column) / columns.length() as f64).sqrt();
        let scales = (0..columns.count()).map(scale).collect();
        Self { columns, rows: OnceLock::new(), scales, compressed: OnceLock::new() }
    }

    /// The number of rows.
    pub fn height(&self) -> usize {
        self.columns.length()
    }

    /// The number of columns.
    pub fn width(&self) -> usize {
        self.columns.count()
    }

    pub(crate) fn columns(&self) -> &Vectors {
        &self.columns
    }

    pub(crate) fn rows(&self) -> &Vectors {
        parallel::cached(&self.rows, || self.columns.transposed())
    }

    pub(crate) fn scales(&self) -> &[f64] {
        &self.scales
    }

    /// A design of the given columns, which may repeat.
    pub(crate) fn select(&self, columns: &[usize]) -> Self {
        Self::from_columns(self.columns.select(columns.iter().copied()))
    }

    /// `XW + b`. Here and throughout, a matrix with a column per score is held column by column.
    pub(crate) fn scores(&self, coefficients: &[f64], intercept: &[f64]) -> Vec<f64> {
        const BAND: usize = 2048;
        let (height, width) = (self.height(), self.width());
        let mut scores = Vec::with_capacity(height * intercept.len());
        for (score, &offset) in intercept.iter().enumerate() {
            scores.resize(height * (score + 1), offset);
            let sums = &mut scores[height * score..];
            let (used, scales) = nonzeros(&coefficients[width * score..][..width]);
            match &self.columns {
                Vectors::Dense(columns) => {
                    parallel::for_chunks(sums, BAND, height * used.len(), |start, band| {
                        let values = &columns.as_slice()[start..];
                        Strided { values, stride: height }.combine(&used, &scales, band);
                    });
                }
                sparse => used
                    .iter()
                    .zip(scales)
                    .for_each(|(&column, scale)| sparse.add_to(column, scale, sums)),
            }
        }
        scores
    }

    /// `XᵀR`, for `R` with a value per row and score.
    pub(crate) fn moments(&self, values: &[f64]) -> Vec<f64> {
        const BATCH: usize = 8;
        let width = self.width();
        let mut moments = vec![0.0; values.len() / self.height() * width];
        for (score, values) in values.chunks(self.height()).enumerate() {
            let moments = &mut moments[width * score..][..width];
            parallel::for_chunks(moments, BATCH, self.columns.size(), |start, moments| match &self
                .columns
            {
                Vectors::Dense(columns) => {
                    let columns = Strided { values: columns.as_slice(), stride: values.len() };
                    let batch: [usize; BATCH] = std::array::from_fn(|k| start + k);
                    columns.dots(&batch[..moments.len()], values, moments);
                }
                Vectors::Sparse(columns) => {
                    (start..).zip(moments).for_each(|(k, slot)| *slot = columns.dot(k, values));
                }
            });
        }
        moments
    }
}

/// The places and the values of the entries that are not 0.
pub(crate) fn nonzeros(values: &[f64]) -> (Vec<usize>, Vec<f64>) {
    let mut entries = (Vec::with_capacity(values.len()), Vec::with_capacity(values.len()));
    entries.extend(values.iter().copied().enumerate().filter(|entry| entry.1 != 0.0));
    entries
}
