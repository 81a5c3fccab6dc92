//! `select`, and a decision in each of its formats.

use std::path::PathBuf;
use std::sync::Arc;

use pyo3::prelude::*;
use regretless_report::Report;
use regretless_scores::Layout;
use regretless_select::{Options, Selection};
use regretless_study::Evaluation;
use regretless_table::write_atomically;

use crate::error::{of_table, refused};
use crate::frame::Frame;
use crate::{keywords, pool};

/// A decision, from a table of scores or from a cohort.
#[pyclass(frozen, module = "regretless._core")]
pub struct Answer(Arc<Decision>);

enum Decision {
    OfScores { selection: Box<Selection>, notes: Vec<String> },
    OfCohort(Box<Evaluation>),
}

impl From<Evaluation> for Answer {
    fn from(evaluation: Evaluation) -> Self {
        Self(Arc::new(Decision::OfCohort(evaluation.into())))
    }
}

impl Decision {
    fn report(&self) -> Report<'_> {
        match self {
            Self::OfScores { selection, notes } => Report::new(selection).with_notes(notes),
            Self::OfCohort(evaluation) => Report::of_evaluation(evaluation),
        }
    }
}

#[pymethods]
impl Answer {
    /// The decision as `html`, or as any value of `--format`.
    fn render(&self, py: Python, format: String) -> PyResult<String> {
        let decision = self.0.clone();
        pool::run(py, 1, move || match format.as_str() {
            "html" => Ok(decision.report().html()),
            other => Ok(decision.report().render(other.parse().map_err(refused)?)),
        })
    }

    /// What was left out or assumed.
    fn notes(&self) -> Vec<String> {
        match &*self.0 {
            Decision::OfScores { notes, .. } => notes.clone(),
            Decision::OfCohort(evaluation) => {
                evaluation.notes.iter().map(ToString::to_string).collect()
            }
        }
    }
}

/// What `regretless select` does.
#[pyfunction]
pub fn select(
    py: Python,
    frame: Frame,
    layout: &str,
    decision: &str,
    threads: usize,
) -> PyResult<Answer> {
    let (layout, options): (Layout, Options) =
        (keywords::parse(layout)?, keywords::parse(decision)?);
    pool::run(py, threads, move || {
        let reading =
            regretless_scores::from_table(&frame.into_table()?, &layout).map_err(of_table)?;
        let selection = regretless_select::select(&reading.scores, &options)
            .map_err(|error| refused(format_args!("{}: {error}", reading.source)))?;
        Ok(Answer(Arc::new(Decision::OfScores {
            selection: selection.into(),
            notes: reading.notes,
        })))
    })
}

/// Refuses misspelt options of a selection that is yet to be made.
#[pyfunction]
pub fn check_decision(decision: &str) -> PyResult<()> {
    keywords::parse::<Options>(decision).map(drop)
}

/// Writes a file whole, or not at all.
#[pyfunction]
pub fn write_text(py: Python, path: PathBuf, text: &str) -> PyResult<()> {
    py.detach(|| write_atomically(path, |out| out.write_all(text.as_bytes()))).map_err(of_table)
}
