//! `evaluate` and `score`.

use std::path::PathBuf;
use std::sync::Arc;

use pyo3::prelude::*;
use regretless::study::{Extras, GivenSplit, Plan, Watch};
use regretless::{EvaluateJob, Run, RunFiles, ScoreJob};

use crate::error::raised;
use crate::frame::Frame;
use crate::results::Finished;
use crate::{keywords, outside, pool};

/// What `regretless._workers.Job` holds.
#[derive(FromPyObject)]
pub struct Job {
    frame: Frame,
    settings: String,
    splits: Option<Vec<(Vec<usize>, Vec<usize>)>>,
    estimators: Vec<outside::Learner>,
}

impl Job {
    fn open(self, decision: &str, out: Option<PathBuf>) -> PyResult<(Frame, EvaluateJob)> {
        let split = |(train, test)| GivenSplit { train, test };
        let splits = self.splits.map(|splits| splits.into_iter().map(split).collect());
        let job = EvaluateJob {
            settings: keywords::parse(&self.settings)?,
            decision: keywords::parse(decision)?,
            extras: Extras { splits, outside: outside::learners(self.estimators) },
            files: RunFiles { out, report: None },
        };
        Ok((self.frame, job))
    }
}

/// What `regretless evaluate` does.
#[pyfunction]
pub fn evaluate(
    py: Python,
    job: Job,
    decision: &str,
    out: Option<PathBuf>,
    threads: usize,
    show: Option<&Bound<PyAny>>,
) -> PyResult<Finished> {
    let (given, (frame, job)) = (job.settings.clone(), job.open(decision, out)?);
    pool::run_job(py, threads, &given, show, move |control| {
        regretless::evaluate(frame.into_table()?, &job, control).and_then(Finished::new)
    })
}

/// As [`evaluate`], but `workers(units)` yields the results of [`Worker::work`], in any order.
#[pyfunction]
pub fn evaluate_on(
    py: Python,
    job: Job,
    decision: &str,
    out: Option<PathBuf>,
    threads: usize,
    workers: &Bound<PyAny>,
) -> PyResult<Finished> {
    let (given, (frame, job)) = (job.settings.clone(), job.open(decision, out)?);
    let mut run = pool::run_job(py, threads, &given, None, move |control| {
        Run::start(frame.into_table()?.into(), &job, None, control)
    })?;
    for result in workers.call1((run.remaining(),))?.try_iter()? {
        let result = result?;
        let bytes = result.extract()?;
        py.detach(|| run.add(bytes)).map_err(raised)?;
    }
    pool::run_job(py, threads, &given, None, |control| run.finish(control).and_then(Finished::new))
}

/// A job's plan, in a process that computes some of its work units.
#[pyclass(frozen, module = "regretless._core")]
pub struct Worker(Arc<Plan>);

#[pymethods]
impl Worker {
    #[new]
    fn new(py: Python, job: Job) -> PyResult<Self> {
        let (frame, job) = job.open("{}", None)?;
        pool::run(py, 1, move || {
            Ok(Self(Plan::with_extras(&frame.into_table()?, &job.settings, &job.extras)?.into()))
        })
    }

    /// One work unit's result, computed on one thread.
    fn work(&self, py: Python, unit: usize) -> PyResult<Vec<u8>> {
        let plan = self.0.clone();
        pool::run(py, 1, move || {
            Ok(plan.run_unit(unit, Watch::default())?.to_bytes(plan.manifest()))
        })
    }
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
    let job = ScoreJob {
        settings: keywords::parse(settings)?,
        decision: keywords::parse(decision)?,
        files: RunFiles { out, report: None },
    };
    pool::run_job(py, threads, settings, None, move |control| {
        regretless::score(frame.into_table()?, &job, control).and_then(Finished::new)
    })
}
