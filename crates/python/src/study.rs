//! `evaluate` and `score`.

use std::path::PathBuf;
use std::sync::Arc;

use pyo3::prelude::*;
use regretless_report::{Format, Report};
use regretless_select::Options;
use regretless_study::{
    Error, Extras, GivenSplit, Imported, Outline, Plan, Results, Resumed, RunFolder, UnitResult,
};

use crate::error::{of_study, refused};
use crate::frame::Frame;
use crate::results::Finished;
use crate::{keywords, outside, pool};

/// A checked cohort, its methods and its folds.
#[pyclass(frozen, module = "regretless._core")]
pub struct Study(Arc<Plan>);

#[pymethods]
impl Study {
    #[new]
    fn new(
        py: Python,
        frame: Frame,
        settings: &str,
        splits: Option<Vec<(Vec<usize>, Vec<usize>)>>,
        estimators: Vec<outside::Learner>,
        threads: usize,
    ) -> PyResult<Self> {
        let settings = keywords::parse(settings)?;
        let splits = splits
            .map(|all| all.into_iter().map(|(train, test)| GivenSplit { train, test }).collect());
        let extras = Extras { splits, outside: outside::learners(estimators) };
        pool::run(py, threads, move || {
            let plan = Plan::with_extras(&frame.into_table()?, &settings, &extras);
            Ok(Self(plan.map_err(of_study)?.into()))
        })
    }

    /// The warnings that are known before any fitting.
    fn warnings(&self) -> Vec<String> {
        crate::results::warnings(self.0.outline().notes())
    }

    /// One work unit's result, computed on one thread.
    fn work(&self, py: Python, unit: usize) -> PyResult<Vec<u8>> {
        let plan = self.0.clone();
        pool::run_watched(py, 1, None, move |watch| {
            Ok(plan.run_unit(unit, watch).map_err(of_study)?.to_bytes(plan.outline()))
        })
    }

    /// Runs the work units here, and picks a method.
    fn evaluate(
        &self,
        py: Python,
        decision: &str,
        out: Option<PathBuf>,
        threads: usize,
        show: Option<&Bound<PyAny>>,
    ) -> PyResult<Finished> {
        let mut run = self.start(py, decision, out, threads)?;
        let plan = self.0.clone();
        pool::run_watched(py, threads, show, move |watch| {
            let units = plan.run_units(&run.remaining, watch, &|unit| run.save(unit));
            run.done.extend(units.map_err(of_study)?);
            run.finish(plan.outline())
        })
    }

    /// As `evaluate`, but `workers(units)` yields the results of `work`, in any order.
    fn evaluate_on(
        &self,
        py: Python,
        decision: &str,
        out: Option<PathBuf>,
        threads: usize,
        workers: &Bound<PyAny>,
    ) -> PyResult<Finished> {
        let mut run = self.start(py, decision, out, threads)?;
        let plan = self.0.clone();
        for bytes in workers.call1((&run.remaining,))?.try_iter()? {
            let unit = UnitResult::from_bytes(bytes?.extract()?, plan.outline()).ok();
            let unit = unit.filter(UnitResult::is_current).ok_or_else(|| {
                refused("a worker's result is damaged, or from another release. Give every worker the same regretless")
            })?;
            py.detach(|| run.save(&unit)).map_err(of_study)?;
            run.done.push(unit);
        }
        pool::run(py, threads, move || run.finish(plan.outline()))
    }
}

impl Study {
    fn start(
        &self,
        py: Python,
        decision: &str,
        out: Option<PathBuf>,
        threads: usize,
    ) -> PyResult<Run> {
        let (plan, options) = (self.0.clone(), keywords::parse(decision)?);
        pool::run(py, threads, move || Run::start(plan.outline(), options, out).map_err(of_study))
    }
}

/// The work units so far, and the folder that keeps them if the caller named one.
struct Run {
    options: Options,
    folder: Option<RunFolder>,
    done: Vec<UnitResult>,
    remaining: Vec<usize>,
}

impl Run {
    fn start(outline: &Outline, options: Options, out: Option<PathBuf>) -> Result<Self, Error> {
        let Some(out) = out else {
            outline.check(&options)?;
            return Ok(Self {
                options,
                folder: None,
                done: Vec::new(),
                remaining: (0..outline.units()).collect(),
            });
        };
        let folder = RunFolder::open(&out, outline, &options, None)?;
        let Resumed { finished: done, remaining, .. } = folder.resume()?;
        Ok(Self { options, folder: Some(folder), done, remaining })
    }

    fn save(&self, unit: &UnitResult) -> Result<(), Error> {
        self.folder.as_ref().map_or(Ok(()), |folder| folder.save_unit(unit))
    }

    fn finish(self, outline: &Outline) -> PyResult<Finished> {
        deliver(outline.conclude(self.done, &self.options).map_err(of_study)?, self.folder)
    }
}

fn deliver(results: Results, folder: Option<RunFolder>) -> PyResult<Finished> {
    if let Some(folder) = folder {
        let report = Report::of_evaluation(&results.evaluation);
        folder.finish(&results, &report.render(Format::Json), &report.html()).map_err(of_study)?;
    }
    Ok(results.into())
}

/// What `regretless score` does.
#[pyfunction]
pub fn score(
    py: Python,
    frame: Frame,
    settings: &str,
    decision: &str,
    out: Option<PathBuf>,
    threads: usize,
) -> PyResult<Finished> {
    let (settings, options) = (keywords::parse(settings)?, keywords::parse(decision)?);
    pool::run(py, threads, move || {
        let Imported { outline, units } =
            Imported::new(&frame.into_table()?, &settings).map_err(of_study)?;
        let results = outline.conclude(units, &options).map_err(of_study)?;
        let folder = out.map(|out| RunFolder::open(&out, &outline, &options, None));
        deliver(results, folder.transpose().map_err(of_study)?)
    })
}
