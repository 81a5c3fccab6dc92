//! scikit-learn's classifiers as base models. The Python half is `regretless._outside`.

use std::any::Any;
use std::sync::Arc;

use numpy::PyReadonlyArray1;
use pyo3::prelude::*;
use regretless::data::Outcome;
use regretless::learn::FitContext;
use regretless::study::{OutsideLearner, OutsideModel, OutsideRows};

use crate::arrays::Rows;

/// A `regretless._outside.Learner`.
#[derive(Debug, FromPyObject)]
pub struct Learner {
    name: String,
    identity: String,
    fit: Py<PyAny>,
}

/// A `regretless._outside.Fitted`.
#[derive(Debug)]
struct Fitted(Py<PyAny>);

impl OutsideLearner for Learner {
    fn name(&self) -> &str {
        &self.name
    }

    fn identity(&self) -> String {
        self.identity.clone()
    }

    fn fit(
        &self,
        rows: OutsideRows,
        y: &Outcome,
        context: &FitContext,
    ) -> Result<Box<dyn OutsideModel>, String> {
        let encoder = rows.encoder;
        let numbers: Vec<_> = encoder.numbers.iter().map(|rule| &rule.name).collect();
        let categories: Vec<_> =
            encoder.categories.iter().map(|rule| (&rule.name, &rule.levels)).collect();
        let labels = (y.binary(), context.class_weights.unwrap_or(&[1.0; 2]), context.groups);
        let arguments = (
            Rows(rows.frame.clone().into_dense()),
            (numbers, categories),
            labels,
            context.seed.value(),
        );
        Ok(Box::new(Fitted(call(|py| self.fit.call1(py, arguments))?)))
    }
}

impl OutsideModel for Fitted {
    fn predict(&self, rows: OutsideRows) -> Result<Vec<f64>, String> {
        call(|py| {
            let found = self
                .0
                .bind(py)
                .call_method1("predict", (Rows(rows.frame.clone().into_dense()),))?;
            Ok(found.extract::<PyReadonlyArray1<f64>>()?.as_array().to_vec())
        })
    }
}

/// An exception becomes the reason why a fit failed.
fn call<T>(python: impl FnOnce(Python) -> PyResult<T>) -> Result<T, String> {
    regretless::kernels::stop::point();
    let outcome = Python::try_attach(|py| python(py).map_err(|error| error.to_string()));
    outcome.unwrap_or_else(|| Err("Python is shutting down".into()))
}

/// The learners as a study takes them.
pub fn learners(learners: Vec<Learner>) -> Vec<Arc<dyn OutsideLearner>> {
    learners.into_iter().map(|learner| Arc::new(learner) as _).collect()
}

/// The Python objects inside fitted models, for pickling.
pub fn objects(py: Python, models: &[&dyn OutsideModel]) -> Vec<Py<PyAny>> {
    let fitted = models.iter().filter_map(|&model| (model as &dyn Any).downcast_ref::<Fitted>());
    fitted.map(|model| model.0.clone_ref(py)).collect()
}

/// The reverse of [`objects`].
pub fn models(objects: Vec<Py<PyAny>>) -> Vec<Box<dyn OutsideModel>> {
    objects.into_iter().map(|object| Box::new(Fitted(object)) as _).collect()
}
