//! Penalised logistic regression, on the solver that the minimax learners use.

use std::sync::Arc;

use regretless_kernels::math::sigmoid;
use regretless_kernels::vector::dot_with;
use regretless_kernels::{Scaler, Seed, vectorize};
use regretless_linear::Status;
use serde::{Deserialize, Serialize};

use crate::archive::{Reader, Stored, Writer};
use crate::learner::{Fit, Predict};
use crate::settings::within;
use crate::{Features, FitError, Labels, LoadError, Query, SettingError};

/// Minimises `C Σ loss + l1_ratio ‖w‖₁ + ½ (1 − l1_ratio) ‖w‖²` on standardised features.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Logistic {
    /// The weight of the loss against the penalty.
    #[serde(rename = "C")]
    pub c: f64,
    /// 0 for ridge, 1 for the lasso.
    pub l1_ratio: f64,
}

#[derive(Clone, Debug)]
pub(crate) struct LinearModel {
    pub scaler: Arc<Scaler>,
    pub coefficients: Vec<f64>,
    pub intercept: f64,
}

impl Fit for Logistic {
    type Fitted = LinearModel;

    fn check(&self) -> Result<(), SettingError> {
        within("C", self.c, 1e-6..=1e6)?;
        within("l1_ratio", self.l1_ratio, 0.0..=1.0)
    }

    fn prepare(&self, features: &Features) {
        features.design();
    }

    fn fit(&self, features: &Features, labels: &Labels, _: Seed) -> Result<LinearModel, FitError> {
        let weights = (labels.weights != [1.0; 2])
            .then(|| Vec::from_iter((0..features.rows()).map(|row| labels.weight(row))));
        let problem = regretless_linear::Logistic {
            c: self.c,
            l1_ratio: self.l1_ratio,
            ..Default::default()
        };
        let fit = (problem.fit(features.design(), labels.y, weights.as_deref()))
            .map_err(|error| FitError::Data(error.to_string()))?;
        if fit.status != Status::Converged {
            let gap = fit.duality_gap;
            return Err(FitError::NotConverged(format!(
                "the duality gap stayed at {gap:.1e}; lower C"
            )));
        }
        let scaler = features.scaler().clone();
        Ok(LinearModel { scaler, coefficients: fit.coefficients, intercept: fit.intercept })
    }
}

impl Predict for LinearModel {
    fn predict(&self, query: &Query) -> Vec<f64> {
        let rows = query.standardised(&self.scaler);
        let mut probabilities = Vec::with_capacity(rows.rows());
        vectorize!(simd => for row in rows.iter_rows() {
            probabilities.push(sigmoid(dot_with(simd, row, &self.coefficients) + self.intercept));
        });
        probabilities
    }
}

impl Stored for LinearModel {
    fn save(&self, writer: &mut Writer) {
        writer.shared("scaler", &self.scaler);
        writer.array("coefficients", &self.coefficients[..]);
        writer.array("intercept", [self.intercept]);
    }

    fn load(reader: &mut Reader) -> Result<Self, LoadError> {
        Ok(Self {
            scaler: reader.shared("scaler")?,
            coefficients: reader.per_feature("coefficients")?,
            intercept: reader.scalar("intercept")?,
        })
    }
}
