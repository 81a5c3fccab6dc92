//! Base models from another library, such as scikit-learn, that join the same folds and aggregators.

use std::any::Any;
use std::fmt::Debug;

use regretless_data::{Frame, Outcome};
use regretless_error::{Error, quoted};
use regretless_learn::FitContext;
use regretless_table::Table;

use crate::cohort::Cohort;
use crate::encoder::Encoder;

/// Some rows, to fit to or to predict.
#[derive(Clone, Copy)]
pub struct OutsideRows<'a> {
    /// Their features, with their gaps.
    pub frame: &'a Frame,
    /// The names of the frame's columns and levels.
    pub encoder: &'a Encoder,
    /// The table of new rows that they come from; `None` for the cohort's own.
    pub table: Option<&'a Table>,
    /// Their places in that table.
    pub places: &'a [usize],
}

/// A learner that is fitted elsewhere. It is called from the threads of rayon's current pool.
pub trait OutsideLearner: Debug + Send + Sync {
    /// Its name in the output.
    fn name(&self) -> &str;

    /// Text that changes whenever its settings do, so that a resumed run cannot mix two versions of it.
    fn identity(&self) -> String;

    /// The columns that it reads by name from the cohort, even if they are ignored. None may be a target.
    fn columns(&self) -> Vec<&str> {
        Vec::new()
    }

    /// An error is reported as a failed fit.
    fn fit(
        &self,
        rows: OutsideRows,
        y: &Outcome,
        context: &FitContext,
    ) -> Result<Box<dyn OutsideModel>, String>;
}

/// A fitted [`OutsideLearner`]. Its maker can get the concrete type back through [`Any`].
pub trait OutsideModel: Any + Debug + Send + Sync {
    /// The outcome's [outputs](Outcome::outputs) for row after row.
    fn predict(&self, rows: OutsideRows) -> Result<Vec<f64>, String>;
}

/// Refuses a learner that asks for one of the cohort's targets as a feature.
pub(crate) fn refuse_targets(learner: &dyn OutsideLearner, cohort: &Cohort) -> Result<(), Error> {
    let is_target = |name: &&str| cohort.codings().iter().any(|coding| coding.column == *name);
    let Some(target) = learner.columns().into_iter().find(is_target) else { return Ok(()) };
    let cause = format!(
        "it names the column {}, which is an outcome and would give the answer away. Take that \
         column out of the estimator",
        quoted(target)
    );
    Err(Error::at(format_args!("the estimator {}", quoted(learner.name())), cause))
}
