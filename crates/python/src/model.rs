//! `fit`, `predict`, `validate` and the model file.

use std::path::PathBuf;
use std::sync::Arc;

use numpy::PyArray1;
use pyo3::prelude::*;
use pyo3::types::PyList;
use regretless_deploy::{self as deploy, Predicted};
use regretless_report::{Format, render_fit, render_validation};
use regretless_study::minimax::Class;
use regretless_study::{Encoder, NumberRule};

use crate::error::{of_study, refused};
use crate::frame::Frame;
use crate::minimax::LinearRule;
use crate::{keywords, outside, pool};

/// Whatever a model file holds.
#[pyclass(frozen, module = "regretless._core")]
pub struct Model(Arc<deploy::Model>);

type Columns<'py> = Vec<(String, Bound<'py, PyAny>)>;

#[pymethods]
impl Model {
    /// The model, and its summary as JSON.
    #[staticmethod]
    fn fit(
        py: Python,
        frame: Frame,
        settings: &str,
        options: &str,
        estimators: Vec<outside::Learner>,
        threads: usize,
        show: Option<&Bound<PyAny>>,
    ) -> PyResult<(Self, String)> {
        let (settings, options) = (keywords::parse(settings)?, keywords::parse(options)?);
        pool::run_watched(py, threads, show, move |watch| {
            let (table, outside) = (frame.into_table()?, outside::learners(estimators));
            let fitted =
                deploy::fit(&table, &settings, &options, &outside, watch).map_err(of_study)?;
            Ok((
                Self(Arc::new(fitted.classifier.into())),
                render_fit(&fitted.summary, Format::Json),
            ))
        })
    }

    /// A rule on numeric `features`. Each has a summary of its `rows`: the mean, which stands in for
    /// a gap, the standard deviation, and the least and greatest value.
    #[staticmethod]
    fn of_rule(
        rule: &LinearRule,
        features: Vec<String>,
        rows: usize,
        summaries: Vec<[f64; 4]>,
        target: String,
        classes: Vec<String>,
    ) -> PyResult<Self> {
        let named = features.into_iter().zip(&summaries);
        let numbers = named.map(|(name, &[median, ..])| NumberRule { name, median }).collect();
        let model = regretless_study::minimax::Model {
            target,
            classes: classes
                .into_iter()
                .map(|name| Class { values: vec![name.clone()], name })
                .collect(),
            encoder: Encoder { numbers, categories: Vec::new() },
            rule: rule.0.as_ref().clone(),
        };
        model
            .check()
            .map_err(|problem| refused(format_args!("the model cannot be saved: {problem}")))?;
        Ok(Self(Arc::new(regretless_deploy::Model::minimax_of_summaries(model, rows, &summaries))))
    }

    #[staticmethod]
    fn load(py: Python, path: PathBuf) -> PyResult<Self> {
        pool::run(py, 1, move || Ok(Self(deploy::Model::load(path).map_err(of_study)?.into())))
    }

    fn save(&self, py: Python, path: PathBuf) -> PyResult<()> {
        let model = self.0.clone();
        pool::run(py, 1, move || model.save(path).map_err(of_study))
    }

    fn columns(&self) -> Vec<&str> {
        self.0.columns()
    }

    fn holds_rows(&self) -> bool {
        self.0.holds_rows()
    }

    /// For each of a classifier's targets, the labels that count as positive.
    fn positives(&self) -> Vec<&[String]> {
        let deploy::Model::Classifier(classifier) = &*self.0 else { return Vec::new() };
        classifier.targets().iter().map(|target| target.positive.as_slice()).collect()
    }

    /// The named columns, and the warnings.
    fn predict<'py>(
        &self,
        py: Python<'py>,
        frame: Frame,
        options: &str,
        threads: usize,
    ) -> PyResult<(Columns<'py>, Vec<String>)> {
        let (model, options) = (self.0.clone(), keywords::parse(options)?);
        let (found, warnings) = pool::run(py, threads, move || {
            model.predict(&frame.into_table()?, &options).map_err(of_study)
        })?;
        let convert = |(name, column)| match column {
            Predicted::Numbers(numbers) => Ok((name, PyArray1::from_vec(py, numbers).into_any())),
            Predicted::Labels(labels) => Ok((name, PyList::new(py, labels)?.into_any())),
        };
        Ok((
            found.names.into_iter().zip(found.columns).map(convert).collect::<PyResult<_>>()?,
            warnings,
        ))
    }

    /// The validation as JSON.
    fn validate(
        &self,
        py: Python,
        frame: Frame,
        options: &str,
        threads: usize,
    ) -> PyResult<String> {
        let (model, options) = (self.0.clone(), keywords::parse(options)?);
        pool::run(py, threads, move || {
            let validation = model.validate(&frame.into_table()?, &options).map_err(of_study)?;
            Ok(render_validation(&validation, Format::Json))
        })
    }

    #[new]
    fn unpickle(py: Python, bytes: &[u8], estimators: Vec<Py<PyAny>>) -> PyResult<Self> {
        let (bytes, outside) = (bytes.to_vec(), outside::models(estimators));
        let model = pool::run(py, 1, move || {
            deploy::Model::from_parts("the pickle", &bytes, outside).map_err(of_study)
        });
        Ok(Self(model?.into()))
    }

    fn __getnewargs__(&self, py: Python) -> PyResult<(Vec<u8>, Vec<Py<PyAny>>)> {
        let (bytes, estimators) = self.0.to_parts().map_err(of_study)?;
        Ok((bytes, outside::objects(py, &estimators)))
    }
}
