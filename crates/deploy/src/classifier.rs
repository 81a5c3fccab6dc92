//! One method, fitted to every target of a cohort.

use regretless_learn::Model as Learned;
use regretless_metrics::Goal;
use regretless_study::{Coding, Combiner, Part, TargetModel};
use regretless_table::{Table, means_unknown, quoted};
use serde::{Deserialize, Serialize};

use crate::training::Training;
use crate::{Error, Recalibration};

/// The preprocessing and the fitted models of one method, for one or more targets.
#[derive(Debug)]
pub struct Classifier {
    pub(crate) method: String,
    pub(crate) training: Training,
    pub(crate) targets: Vec<Target>,
    /// Each target is in one part, with one method, and nothing in it has failed.
    pub(crate) parts: Vec<Part>,
}

/// A yes-or-no outcome that a [`Classifier`] predicts.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Target {
    /// The name of its column of probabilities.
    pub name: String,
    /// The cohort's column that held its labels.
    pub column: String,
    /// The labels that count as positive.
    pub positive: Vec<String>,
    /// All the labels that the training rows had.
    pub labels: Vec<String>,
    /// What is applied to the method's own probabilities.
    pub calibration: Option<Recalibration>,
    /// Where a row starts to be called positive.
    pub threshold: Option<Threshold>,
}

/// A row is called positive when its probability, after any calibration, is at least `value`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Threshold {
    /// The least probability of a positive call.
    pub value: f64,
    /// What it was chosen for.
    pub goal: Goal,
}

impl Classifier {
    /// The method's name.
    pub fn method(&self) -> &str {
        &self.method
    }

    /// The outcomes, in the order of the output.
    pub fn targets(&self) -> &[Target] {
        &self.targets
    }

    /// For each target, each row's probability. Columns are found by name.
    pub fn probabilities(&self, rows: &Table) -> Result<Vec<Vec<f64>>, Error> {
        let mut columns = vec![Vec::new(); self.targets.len()];
        for part in &self.parts {
            let predictions = part.predict(rows)?;
            for (model, mut methods) in part.targets.iter().zip(predictions) {
                let target = &self.targets[model.target];
                let own = methods.remove(0).map_err(|reason| {
                    let name = quoted(&target.name);
                    Error::at(rows.source(), format!("the model of {name} failed: {reason}"))
                })?;
                columns[model.target] = target.calibrated(own.0.into_vec());
            }
        }
        Ok(columns)
    }

    /// Whether it keeps training rows, as nearest neighbours and support vectors are.
    pub fn holds_rows(&self) -> bool {
        let bases = self.models().flat_map(|model| model.bases.iter().flatten());
        bases.filter_map(|base| base.own()).any(Learned::holds_rows)
    }

    pub(crate) fn models(&self) -> impl Iterator<Item = &TargetModel> {
        self.parts.iter().flat_map(|part| &part.targets)
    }
}

impl Target {
    pub(crate) fn calibrated(&self, mut probabilities: Vec<f64>) -> Vec<f64> {
        if let Some(calibration) = self.calibration {
            probabilities.iter_mut().for_each(|p| *p = calibration.apply(*p));
        }
        probabilities
    }

    /// Each row's label. A value that the training rows never had is refused, as it may mean either.
    pub(crate) fn read_labels(&self, table: &Table) -> Result<Vec<Option<bool>>, Error> {
        let negative = self.labels.iter().filter(|label| !means_unknown(label)).cloned().collect();
        let (column, values) = (self.column.clone(), self.positive.clone());
        let target = Coding { column, values, negative, ..Coding::default() }.read(table)?;
        Ok((0..table.rows()).map(|row| target.label(row)).collect())
    }
}

/// The one method of a classifier's target.
pub(crate) fn combiner_of(model: &TargetModel) -> &Combiner {
    model.methods[0].as_ref().expect("a classifier holds no failed fit")
}
