//! Rows to predict, and what several models would otherwise each compute from them.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

use rayon::prelude::*;
use regretless_kernels::{Matrix, Scaler};

use crate::Model;
use crate::knn::Reference;

/// Finite rows to predict. Models fitted to one [`Features`](crate::Features) share its scaled
/// copies and nearest neighbours.
pub struct Query<'a> {
    raw: &'a Matrix,
    double: Memo<Scaler, Matrix>,
    single: Memo<Scaler, Matrix<f32>>,
    neighbours: Memo<Reference, Matrix<u32>>,
}

impl<'a> Query<'a> {
    /// Wraps rows whose missing values have been filled in.
    pub fn new(raw: &'a Matrix) -> Self {
        Self { raw, double: Memo::new(), single: Memo::new(), neighbours: Memo::new() }
    }

    pub(crate) fn raw(&self) -> &Matrix {
        self.raw
    }

    pub(crate) fn standardised(&self, scaler: &Arc<Scaler>) -> Rc<Matrix> {
        self.double.get(scaler, |_| true, || scaler.transform(self.raw))
    }

    pub(crate) fn single(&self, scaler: &Arc<Scaler>) -> Rc<Matrix<f32>> {
        self.single.get(scaler, |_| true, || scaler.transform_f32(self.raw))
    }

    /// At least the `count` nearest training rows of each row, nearest first.
    pub(crate) fn neighbours(&self, reference: &Arc<Reference>, count: usize) -> Rc<Matrix<u32>> {
        // One search then serves both default kNNs, whichever asks first.
        const USUAL_MOST: usize = 10;
        let search = || {
            let count = count.max(USUAL_MOST).min(reference.len());
            reference.nearest(self.raw, &self.single(&reference.scaler), count)
        };
        self.neighbours.get(reference, |found| found.cols() >= count, search)
    }
}

/// Values computed from shared parts of models, found again by the part's address.
struct Memo<K, V>(RefCell<Vec<(Arc<K>, Rc<V>)>>);

impl<K, V> Memo<K, V> {
    fn new() -> Self {
        Self(RefCell::default())
    }

    fn get(&self, key: &Arc<K>, serves: impl Fn(&V) -> bool, make: impl FnOnce() -> V) -> Rc<V> {
        let mut entries = self.0.borrow_mut();
        if let Some((_, value)) = entries.iter().find(|(k, v)| Arc::ptr_eq(k, key) && serves(v)) {
            return value.clone();
        }
        let value = Rc::new(make());
        entries.push((key.clone(), value.clone()));
        value
    }
}

/// Each model's probabilities for `rows`, computed in cache-sized pieces on rayon's current pool.
pub fn predict_all(models: &[&Model], rows: &Matrix) -> Vec<Vec<f64>> {
    const PIECE: usize = 512;
    let predict = |rows: &Matrix| -> Vec<Vec<f64>> {
        regretless_kernels::stop::point();
        let query = Query::new(rows);
        models.iter().map(|model| model.predict(&query)).collect()
    };
    if rows.rows() <= PIECE {
        return predict(rows);
    }
    let pieces: Vec<_> = (0..rows.rows())
        .into_par_iter()
        .step_by(PIECE)
        .map(|start| predict(&rows.select_rows(start..rows.rows().min(start + PIECE))))
        .collect();
    let joined = |model: usize| pieces.iter().flat_map(|piece| &piece[model]).copied().collect();
    (0..models.len()).map(joined).collect()
}
