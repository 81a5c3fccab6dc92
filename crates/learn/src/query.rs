//! Rows to predict, and what several models would otherwise each compute from them.

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;
use std::sync::Arc;

use regretless_data::Schema;
use regretless_kernels::{Matrix, Scaler};

use crate::basis::{Basis, Design, Inputs};
use crate::knn::Reference;
use crate::tree::level_codes;

/// Rows to predict. Models fitted to one [`Features`](crate::Features) share its views of them.
pub struct Query<'a> {
    schema: Arc<Schema>,
    values: &'a Matrix,
    dense: OnceCell<Option<Matrix>>,
    level_codes: OnceCell<Option<Vec<u8>>>,
    double: Memo<Scaler, Matrix>,
    single: Memo<Scaler, Matrix<f32>>,
    neighbours: Memo<Reference, Matrix<u32>>,
    inputs: Memo<Inputs, Design>,
    expanded: Memo<Basis, Option<Design>>,
}

impl<'a> Query<'a> {
    /// Wraps rows of numbers. Only the modern learners' models take NaN as a gap.
    pub fn new(numbers: &'a Matrix) -> Self {
        Self::of(Schema::of_numbers(numbers.cols()).into(), numbers)
    }

    /// Wraps the values of a [frame](regretless_data::Frame).
    pub fn of(schema: Arc<Schema>, values: &'a Matrix) -> Self {
        Self {
            schema,
            values,
            dense: OnceCell::new(),
            level_codes: OnceCell::new(),
            double: Memo::new(),
            single: Memo::new(),
            neighbours: Memo::new(),
            inputs: Memo::new(),
            expanded: Memo::new(),
        }
    }

    pub(crate) fn schema(&self) -> &Schema {
        &self.schema
    }

    pub(crate) fn values(&self) -> &Matrix {
        self.values
    }

    pub(crate) fn dense(&self) -> &Matrix {
        self.dense.get_or_init(|| self.schema.dense(self.values)).as_ref().unwrap_or(self.values)
    }

    pub(crate) fn level_codes(&self) -> Option<&[u8]> {
        self.level_codes.get_or_init(|| level_codes(&self.schema, self.values)).as_deref()
    }

    pub(crate) fn standardised(&self, scaler: &Arc<Scaler>) -> Rc<Matrix> {
        self.double.get(scaler, |_| true, || scaler.transform(self.dense()))
    }

    pub(crate) fn single(&self, scaler: &Arc<Scaler>) -> Rc<Matrix<f32>> {
        self.single.get(scaler, |_| true, || scaler.transform_f32(self.dense()))
    }

    /// Calls `read` with the rows in this basis.
    pub(crate) fn with_design<T>(&self, basis: &Arc<Basis>, read: impl FnOnce(&Design) -> T) -> T {
        let inputs = self.inputs.get(&basis.inputs, |_| true, || basis.inputs.design(self.values));
        let expanded = self.expanded.get(basis, |_| true, || basis.expand(&inputs));
        read(expanded.as_ref().as_ref().unwrap_or(&inputs))
    }

    /// At least the `count` nearest training rows of each row, nearest first.
    pub(crate) fn neighbours(&self, reference: &Arc<Reference>, count: usize) -> Rc<Matrix<u32>> {
        // One search then serves both default kNNs, whichever asks first.
        const USUAL_MOST: usize = 10;
        let search = || {
            let count = count.max(USUAL_MOST).min(reference.len());
            reference.nearest(self.dense(), &self.single(&reference.scaler), count)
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
