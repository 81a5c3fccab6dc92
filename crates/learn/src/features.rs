//! Training rows, and the views of them that several learners or outcomes would otherwise each compute.

use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use regretless_data::{Frame, Schema};
use regretless_kernels::panels::Line;
use regretless_kernels::parallel::cached;
use regretless_kernels::{Matrix, Scaler};
use regretless_linear::{Design, SparseMatrix};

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

    /// Whether the dense view would be large, and nearly all zeros.
    pub(crate) fn is_sparse(&self) -> bool {
        self.rows() * self.cols() > 1 << 24 && self.cols() > 4 * self.frame.schema.columns()
    }

    /// The dense view's columns from left to right: all at once, or if it is sparse, the numbers and
    /// then one category at a time.
    pub(crate) fn dense_blocks(&self) -> Box<dyn Iterator<Item = Arc<Matrix>> + '_> {
        if !self.is_sparse() {
            return Box::new(std::iter::once(self.dense().clone()));
        }
        let Frame { schema, values } = &self.frame;
        let numbers = Schema { medians: schema.medians.clone(), levels: Vec::new() };
        let category = |&levels: &usize| Schema { medians: Vec::new(), levels: vec![levels] };
        let categories = (schema.medians.len()..).zip(schema.levels.iter().map(category));
        let blocks =
            std::iter::once((0, numbers)).chain(categories).filter(|block| block.1.columns() > 0);
        Box::new(blocks.map(|(first, own)| {
            let values =
                Matrix::from_fn(values.rows(), own.columns(), |row, at| values[(row, first + at)]);
            Arc::new(own.dense(&values).unwrap_or(values))
        }))
    }

    pub(crate) fn scaler(&self) -> &Arc<Scaler> {
        let join = |mut all: Scaler, block: Arc<Matrix>| {
            let Scaler { prescale, mean, factor, constant } = Scaler::fit(&block);
            all.prescale.extend(prescale);
            all.mean.extend(mean);
            all.factor.extend(factor);
            all.constant.extend(constant);
            all
        };
        cached(&self.scaler, || Arc::new(self.dense_blocks().fold(Scaler::default(), join)))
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

    /// The standardised dense view. If that is sparse, its indicators are scaled but not centred.
    pub(crate) fn design(&self) -> &Design {
        let sparse = || {
            let (Frame { schema, values }, scaler) = (&self.frame, self.scaler());
            let (numbers, mut indices, mut entries) =
                (schema.medians.len(), Vec::new(), Vec::new());
            let mut offsets = vec![0];
            for row in values.iter_rows() {
                let filled = row
                    .iter()
                    .zip(&schema.medians)
                    .map(|(&x, &median)| if x.is_nan() { median } else { x });
                let start = entries.len();
                entries.resize(start + numbers, 0.0);
                scaler.apply(&Vec::from_iter(filled), &mut entries[start..], |value| value);
                indices.extend(0..numbers as u32);
                let mut first = numbers;
                for (&level, count) in row[numbers..].iter().zip(&schema.levels) {
                    if !level.is_nan() {
                        indices.push((first + level as usize) as u32);
                        entries.push(scaler.factor[first + level as usize]);
                    }
                    first += count;
                }
                offsets.push(entries.len());
            }
            Design::sparse(
                &SparseMatrix::new(self.cols(), offsets, indices, entries)
                    .expect("the columns rise"),
            )
        };
        cached(&self.design, || {
            if self.is_sparse() {
                sparse()
            } else {
                Design::standardised(self.dense(), self.scaler())
            }
        })
    }

    pub(crate) fn binned(&self) -> &(Codes, Bins) {
        cached(&self.binned, || Codes::of_dense(self.dense_blocks(), self.rows(), self.cols()))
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
            (basis.expand(&x.design).map_or_else(|| x.design.clone(), Arc::new), basis)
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
