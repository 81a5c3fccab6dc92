//! One method, fitted to every target of a cohort.

use regretless_data::Prediction;
use regretless_error::Error;
use regretless_learn::Model as Learned;
use regretless_study::{Combiner, Part, TargetModel};
use regretless_table::{Table, quoted};

use crate::target::{Target, calibrate};
use crate::training::Training;

/// The preprocessing and the fitted models of one method, for one or more targets.
#[derive(Debug)]
pub struct Classifier {
    pub(crate) method: String,
    pub(crate) training: Training,
    pub(crate) targets: Vec<Target>,
    /// Each target is in one part, with one method, and nothing in it has failed.
    pub(crate) parts: Vec<Part>,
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

    /// For each target, its prediction for each row. Columns are found by name, and not screened.
    pub fn predictions(&self, rows: &Table) -> Result<Vec<Prediction>, Error> {
        let mut by_target = vec![Prediction::default(); self.targets.len()];
        for part in &self.parts {
            let predictions = part.predict(rows)?;
            for (model, mut methods) in part.targets.iter().zip(predictions) {
                let target = &self.targets[model.target];
                let own = methods.remove(0).map_err(|reason| {
                    let name = quoted(&target.coding.name);
                    Error::at(rows.source(), format!("the model of {name} failed: {reason}"))
                })?;
                by_target[model.target] = own;
            }
        }
        calibrate(&self.targets, &mut by_target);
        Ok(by_target)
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

/// The one method of a classifier's target.
pub(crate) fn combiner_of(model: &TargetModel) -> &Combiner {
    model.methods[0].as_ref().expect("a classifier holds no failed fit")
}
