//! Training rows, and what several learners or outcomes would otherwise each compute from them.

use std::sync::{Arc, OnceLock};

use regretless_kernels::panels::Line;
use regretless_kernels::parallel::cached;
use regretless_kernels::{Matrix, Scaler};
use regretless_linear::Design;

use crate::knn::Reference;
use crate::tree::Bins;
use crate::{FitError, Learner};

/// The training rows of one fit. Nothing here depends on labels, so one value serves every learner
/// and every outcome with these rows.
pub struct Features {
    raw: Arc<Matrix>,
    scaler: OnceLock<Arc<Scaler>>,
    single: OnceLock<Matrix<f32>>,
    reference: OnceLock<Arc<Reference>>,
    distances: OnceLock<Vec<Line>>,
    bins: OnceLock<Bins>,
    design: OnceLock<Design>,
}

impl Features {
    /// Wraps rows whose missing values have been filled in.
    pub fn new(raw: Matrix) -> Self {
        Self {
            raw: Arc::new(raw),
            scaler: OnceLock::new(),
            single: OnceLock::new(),
            reference: OnceLock::new(),
            distances: OnceLock::new(),
            bins: OnceLock::new(),
            design: OnceLock::new(),
        }
    }

    /// Computes what `learners` share. Fits that run side by side without it may each repeat the work.
    pub fn prepare(&self, learners: &[&Learner]) {
        if self.check().is_ok() {
            learners.iter().for_each(|learner| learner.prepare(self));
        }
    }

    /// The rows as they were given.
    pub fn raw(&self) -> &Matrix {
        &self.raw
    }

    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.raw.rows()
    }

    /// The number of columns.
    pub fn cols(&self) -> usize {
        self.raw.cols()
    }

    pub(crate) fn check(&self) -> Result<(), FitError> {
        if self.raw.as_slice().is_empty() {
            Err(FitError::Data("there are no rows or no features to learn from".into()))
        } else if !self.scaler().mean.iter().all(|mean| mean.is_finite()) {
            Err(FitError::Data("a feature is NaN or infinite; fill it in or drop its row".into()))
        } else {
            Ok(())
        }
    }

    pub(crate) fn scaler(&self) -> &Arc<Scaler> {
        cached(&self.scaler, || Arc::new(Scaler::fit(&self.raw)))
    }

    /// The standardised rows in single precision.
    pub(crate) fn single(&self) -> &Matrix<f32> {
        cached(&self.single, || self.scaler().transform_f32(&self.raw))
    }

    pub(crate) fn reference(&self) -> &Arc<Reference> {
        cached(&self.reference, || {
            Arc::new(Reference::new(self.raw.clone(), self.scaler().clone()))
        })
    }

    /// The squared distances between all standardised rows.
    pub(crate) fn distances(&self) -> &[Line] {
        let all = || crate::svm::pairwise_distances(self.single(), 0..self.rows());
        cached(&self.distances, all).as_slice()
    }

    pub(crate) fn design(&self) -> &Design {
        cached(&self.design, || Design::standardised(&self.raw, self.scaler()))
    }

    pub(crate) fn bins(&self) -> &Bins {
        cached(&self.bins, || Bins::new(&self.raw))
    }
}
