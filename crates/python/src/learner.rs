//! The base learners as classifiers of two or more classes.

use std::collections::BTreeMap;
use std::sync::Arc;

use numpy::{PyArray1, PyReadonlyArray1};
use pyo3::prelude::*;
use rayon::prelude::*;
use regretless::learn::archive::{self, Archive, Array};
use regretless::learn::{Features, FitError, Labels, Learner, Model, predict_all};
use regretless::{Matrix, Seed};

use crate::arrays::{Rows, require_finite};
use crate::error::{raised, refused};
use crate::{keywords, pool};

/// One model for two classes, or else one for each class against the rest.
#[pyclass(frozen, module = "regretless._core")]
pub struct Classifier(Arc<[Model]>);

/// Each row's class, and the weight of a row of each class.
struct Classes {
    of_row: Vec<usize>,
    weights: Vec<f64>,
}

impl Classes {
    fn fit(
        &self,
        learner: &Learner,
        features: &Features,
        seed: Seed,
    ) -> Result<Vec<Model>, FitError> {
        let against_rest = |class: usize, seed: Seed| {
            let y: Vec<bool> = self.of_row.iter().map(|&own| own == class).collect();
            let weights = [self.mean_weight_without(class), self.weights[class]];
            learner.fit(features, &Labels { weights, ..Labels::new(&y) }, seed)
        };
        let count = self.weights.len();
        if count <= 2 {
            return Ok(vec![against_rest(count - 1, seed)?]);
        }
        learner.prepare(features);
        let fits =
            (0..count).into_par_iter().map(|class| against_rest(class, seed.child(class as u64)));
        fits.collect::<Vec<_>>().into_iter().collect()
    }

    fn mean_weight_without(&self, class: usize) -> f64 {
        let others = self.of_row.iter().filter(|&&own| own != class);
        others.clone().map(|&own| self.weights[own]).sum::<f64>() / others.count() as f64
    }
}

/// A column for each class, from each model's probabilities for its own.
fn shares(columns: &[Vec<f64>]) -> Matrix {
    if let [positive] = columns {
        return Matrix::from_vec(
            positive.len(),
            2,
            positive.iter().flat_map(|&p| [1.0 - p, p]).collect(),
        );
    }
    let mut shares =
        Matrix::from_fn(columns[0].len(), columns.len(), |row, class| columns[class][row]);
    for row in shares.as_mut_slice().chunks_mut(columns.len()) {
        let (total, even) = (row.iter().sum::<f64>(), 1.0 / row.len() as f64);
        row.iter_mut().for_each(|share| *share = if total > 0.0 { *share / total } else { even });
    }
    shares
}

#[pymethods]
impl Classifier {
    /// Fits a learner, given as its name and its settings, written as in `--methods`.
    #[staticmethod]
    fn fit(
        py: Python,
        learner: (String, Vec<(String, String)>),
        rows: Rows,
        classes: PyReadonlyArray1<isize>,
        weights: Vec<f64>,
        seed: u64,
        threads: usize,
    ) -> PyResult<Self> {
        let (mut learner, settings) = (keywords::learner(&learner.0)?, learner.1);
        settings
            .iter()
            .try_for_each(|(key, value)| learner.set(key, value))
            .map_err(refused)
            .map_err(raised)?;
        let of_row = classes.as_array().iter().map(|&class| class as usize).collect();
        let classes = Classes { of_row, weights };
        pool::run(py, threads, move || {
            let models = classes.fit(&learner, &Features::new(rows.0), Seed::new(seed));
            Ok(Self(models.map_err(refused)?.into()))
        })
    }

    /// A column of probabilities for each class.
    fn predict(&self, py: Python, rows: Rows, threads: usize) -> PyResult<Rows> {
        let models = self.0.clone();
        pool::run(py, threads, move || {
            require_finite(rows.0.as_slice())?;
            Ok(Rows(shares(&predict_all(&Vec::from_iter(&*models), &rows.0))))
        })
    }

    /// The most passes over the rows that a model took, if the learner works in passes.
    fn epochs(&self) -> Option<usize> {
        self.0.iter().filter_map(Model::epochs).max()
    }

    #[new]
    fn unpickle(models: Vec<(String, usize)>, arrays: BTreeMap<String, Stored>) -> PyResult<Self> {
        let arrays = arrays.into_iter().map(|(name, array)| (name, array.into())).collect();
        Ok(Self(
            archive::load(&Archive { models, arrays }).map_err(refused).map_err(raised)?.into(),
        ))
    }

    fn __getnewargs__<'py>(&self, py: Python<'py>) -> Pickled<'py> {
        let Archive { models, arrays } = archive::save(&Vec::from_iter(&*self.0));
        let to_numpy = |array| match array {
            Array::F64(values) => PyArray1::from_vec(py, values).into_any(),
            Array::F32(values) => PyArray1::from_vec(py, values).into_any(),
            Array::U32(values) => PyArray1::from_vec(py, values).into_any(),
        };
        (models, arrays.into_iter().map(|(name, array)| (name, to_numpy(array))).collect())
    }
}

type Pickled<'py> = (Vec<(String, usize)>, BTreeMap<String, Bound<'py, PyAny>>);

#[derive(FromPyObject)]
enum Stored<'py> {
    F64(PyReadonlyArray1<'py, f64>),
    F32(PyReadonlyArray1<'py, f32>),
    U32(PyReadonlyArray1<'py, u32>),
}

impl From<Stored<'_>> for Array {
    fn from(stored: Stored) -> Self {
        match stored {
            Stored::F64(values) => Self::F64(values.as_array().to_vec()),
            Stored::F32(values) => Self::F32(values.as_array().to_vec()),
            Stored::U32(values) => Self::U32(values.as_array().to_vec()),
        }
    }
}
