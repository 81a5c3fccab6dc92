//! Training rows, and the views of them that several learners or outcomes would otherwise each compute.

use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use regretless_data::Frame;
use regretless_kernels::panels::Line;
use regretless_kernels::parallel::cached;
use regretless_kernels::{Matrix, Scaler};
use regretless_linear::Design;

use crate::basis::{Basis, Centred, Expansion, Inputs};
use crate::knn::Reference;
use crate::tree::{Bins, Candidates, Codes};

/// Which columns a regression reads.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Terms {
    /// The features, only standardised.
    Plain,
    /// The transformed features.
    Linear,
    /// Those, and their splines over this many intervals.
    Splines(usize),
    /// Random Fourier features of them.
    Fourier { count: usize, gamma: f64 },
}

/// A basis, and the training rows in it.
type BasisView = Arc<(Arc<Basis>, Centred)>;

/// The training rows of one fit, with their types and gaps. Nothing here depends on an outcome, so one
/// value serves every learner and every outcome with these rows. A view is made when first read.
#[derive(Default)]
pub struct Features {
    frame: Frame,
    dense: OnceLock<Arc<Matrix>>,
    scaler: OnceLock<Arc<Scaler>>,
    single: OnceLock<Matrix<f32>>,
    reference: OnceLock<Arc<Reference>>,
    distances: OnceLock<Vec<Line>>,
    binned: OnceLock<(Codes, Bins)>,
    design: OnceLock<Design>,
    candidates: OnceLock<Candidates>,
    bases: Mutex<Vec<(Terms, BasisView)>>,
}

impl Features {
    /// Wraps rows of numbers. Only the modern learners take NaN as a gap.
    pub fn new(numbers: Matrix) -> Self {
        Self::of(Frame::of_numbers(numbers))
    }

    /// Wraps rows of numbers and categories.
    pub fn of(frame: Frame) -> Self {
        Self { frame, ..Self::default() }
    }

    /// The rows as they were given.
    pub fn frame(&self) -> &Frame {
        &self.frame
    }

    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.frame.rows()
    }

    /// The number of columns in the [dense](Self::dense) view.
    pub fn cols(&self) -> usize {
        self.frame.schema.dense_columns()
    }

    /// The rows with their gaps filled and an indicator for each level.
    pub fn dense(&self) -> &Arc<Matrix> {
        let Frame { schema, values } = &self.frame;
        cached(&self.dense, || schema.dense(values).map_or_else(|| values.clone(), Arc::new))
    }

    pub(crate) fn scaler(&self) -> &Arc<Scaler> {
        cached(&self.scaler, || Arc::new(Scaler::fit(self.dense())))
    }

    /// The standardised rows in single precision.
    pub(crate) fn single(&self) -> &Matrix<f32> {
        cached(&self.single, || self.scaler().transform_f32(self.dense()))
    }

    pub(crate) fn reference(&self) -> &Arc<Reference> {
        cached(&self.reference, || {
            Arc::new(Reference::new(self.dense().clone(), self.scaler().clone()))
        })
    }

    /// The squared distances between all standardised rows.
    pub(crate) fn distances(&self) -> &[Line] {
        let all = || crate::svm::pairwise_distances(self.single(), 0..self.rows());
        cached(&self.distances, all).as_slice()
    }

    pub(crate) fn design(&self) -> &Design {
        cached(&self.design, || Design::standardised(self.dense(), self.scaler()))
    }

    pub(crate) fn binned(&self) -> &(Codes, Bins) {
        cached(&self.binned, || Codes::of_dense(self.dense()))
    }

    pub(crate) fn candidates(&self) -> &Candidates {
        cached(&self.candidates, || Candidates::new(&self.frame))
    }

    /// As with [`cached`], the work is done outside the lock, and the first result stands.
    pub(crate) fn basis(&self, terms: Terms) -> BasisView {
        let known = || self.bases.lock().unwrap_or_else(PoisonError::into_inner);
        let find = |known: &[(Terms, BasisView)]| {
            Some(known.iter().find(|view| view.0 == terms)?.1.clone())
        };
        if let Some(view) = find(&known()) {
            return view;
        }
        let view = self.make_basis(terms);
        let mut known = known();
        known.push((terms, view.clone()));
        find(&known).unwrap_or(view)
    }

    fn make_basis(&self, terms: Terms) -> BasisView {
        let expand = |expansion: &dyn Fn(&Centred) -> Expansion| {
            let (linear, x) = &*self.basis(Terms::Linear);
            let basis = Basis { inputs: linear.inputs.clone(), expansion: expansion(x) };
            (basis.expand(&x.design), basis)
        };
        let (design, basis) = match terms {
            Terms::Plain | Terms::Linear => {
                let inputs = Arc::new(Inputs::fit(&self.frame, terms == Terms::Plain));
                (
                    inputs.design(&self.frame.values).into(),
                    Basis { inputs, expansion: Expansion::Linear },
                )
            }
            Terms::Splines(intervals) => expand(&|_| Expansion::Splines(intervals)),
            Terms::Fourier { count, gamma } => expand(&|x| {
                Expansion::fourier(count, x.width(), gamma / f64::from(x.total_variance()))
            }),
        };
        Arc::new((Arc::new(basis), Centred::new(design)))
    }
}
