//! Penalised logistic regression, on the solver that the minimax learners use.

use std::sync::Arc;

use regretless_kernels::math::sigmoid;
use regretless_kernels::vector::{dot, dot_with};
use regretless_kernels::{Matrix, Scaler, Seed, vectorize};
use regretless_linear::Status;
use serde::{Deserialize, Serialize};

use crate::arrays::{Reader, Stored, Writer};
use crate::error::{FitError, LoadError, SettingError, within};
use crate::features::Features;
use crate::fit::{Classifier, Predict};
use crate::labels::Labels;
use crate::query::Query;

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

/// Log odds that are linear in the standardised features.
#[derive(Clone, Debug)]
pub struct LinearModel {
    /// Standardises the dense view.
    pub scaler: Arc<Scaler>,
    /// One for each of its columns.
    pub coefficients: Vec<f64>,
    /// The log odds at the training means.
    pub intercept: f64,
}

impl LinearModel {
    /// The coefficients in the features' own units, and then the intercept.
    pub(crate) fn equation(&self) -> Matrix {
        let Scaler { prescale, mean, factor, .. } = &*self.scaler;
        let slopes =
            Vec::from_iter(self.coefficients.iter().zip(factor).map(|(c, factor)| c * factor));
        let intercept = self.intercept - dot(&slopes, mean);
        let own = slopes.iter().zip(prescale).map(|(slope, prescale)| slope * prescale);
        Matrix::from_vec(1, slopes.len() + 1, own.chain([intercept]).collect())
    }
}

impl Classifier for Logistic {
    type Fitted = LinearModel;
    const DESCRIPTION: &str = "a penalised logistic regression";

    fn presets() -> Vec<(&'static str, Self)> {
        let with = |l1_ratio| Self { c: 1.0, l1_ratio };
        vec![("LogReg", with(0.0)), ("ElasticNet_LR", with(0.5))]
    }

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
        let uncentred = if features.is_sparse() {
            features.frame().schema.medians.len()
        } else {
            features.cols()
        };
        let shift = |at: usize| fit.coefficients[at] * scaler.mean[at] * scaler.factor[at];
        let intercept = fit.intercept + (uncentred..features.cols()).map(shift).sum::<f64>();
        Ok(LinearModel { scaler, coefficients: fit.coefficients, intercept })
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
