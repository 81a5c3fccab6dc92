//! Gaussian naive Bayes.

use std::ops::{Add, Mul, Sub};
use std::sync::Arc;

use regretless_kernels::math::sigmoid;
use regretless_kernels::simd::*;
use regretless_kernels::{Moments, Scaler, Seed, vectorize};
use serde::{Deserialize, Serialize};

use crate::arrays::{Reader, Stored, Writer};
use crate::error::{FitError, LoadError, SettingError, within};
use crate::features::Features;
use crate::fit::{Classifier, Predict};
use crate::labels::Labels;
use crate::query::Query;

/// Features that are independent and normal within each class.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct NaiveBayes {
    /// The share of the largest feature's variance that is added to every variance.
    pub var_smoothing: f64,
}

impl Default for NaiveBayes {
    fn default() -> Self {
        Self { var_smoothing: 1e-9 }
    }
}

/// A fitted [`NaiveBayes`]. It works in standardised units, which changes no probability and lets no square overflow.
#[derive(Clone, Debug)]
pub struct BayesModel {
    scaler: Arc<Scaler>,
    means: [Vec<f64>; 2],
    /// `1 / √(2 variance)`; 0 for a constant column, which favours neither class.
    sharpness: [Vec<f64>; 2],
    offset: f64,
}

impl Classifier for NaiveBayes {
    type Fitted = BayesModel;
    const DESCRIPTION: &str = "a naive Bayes classifier";

    fn presets() -> Vec<(&'static str, Self)> {
        vec![("NaiveBayes", Self::default())]
    }

    fn check(&self) -> Result<(), SettingError> {
        within("var_smoothing", self.var_smoothing, 1e-15..=1e6)
    }

    fn prepare(&self, features: &Features) {
        features.scaler();
    }

    fn fit(&self, features: &Features, labels: &Labels, _: Seed) -> Result<BayesModel, FitError> {
        let (scaler, cols) = (features.scaler(), features.cols());
        let [(negative_mean, mut negative), (positive_mean, mut positive)] =
            class_moments(features, labels);
        let widest = (0..cols).map(|col| scaler.deviation(col)).fold(0.0, f64::max);
        let mut offset = labels.log_odds();
        for (col, (negative, positive)) in negative.iter_mut().zip(&mut positive).enumerate() {
            if scaler.constant[col] {
                (*negative, *positive) = (0.0, 0.0);
                continue;
            }
            let smoothing =
                self.var_smoothing * (widest / scaler.deviation(col)).min(1e100).powi(2);
            for variance in [&mut *negative, &mut *positive] {
                *variance = (0.5 / (*variance + smoothing)).sqrt();
            }
            offset += (*positive / *negative).ln();
        }
        let (means, sharpness) = ([negative_mean, positive_mean], [negative, positive]);
        Ok(BayesModel { scaler: scaler.clone(), means, sharpness, offset })
    }
}

/// Each class's means and variances of the standardised columns.
fn class_moments(features: &Features, labels: &Labels) -> [(Vec<f64>, Vec<f64>); 2] {
    let (scaler, classes) = (features.scaler(), labels.rows_by_class());
    let mut moments: [(Vec<f64>, Vec<f64>); 2] = Default::default();
    for x in features.dense_blocks() {
        for ((means, variances), rows) in moments.iter_mut().zip(&classes) {
            let columns = means.len()..means.len() + x.cols();
            let Moments { mean, variance, .. } =
                Moments::of(&x, rows.len(), |index| rows[index], &scaler.prescale[columns.clone()]);
            for ((col, mean), variance) in columns.zip(mean).zip(variance) {
                means.push((mean - scaler.mean[col]) * scaler.factor[col]);
                variances.push(variance * (scaler.factor[col] * scaler.factor[col]));
            }
        }
    }
    moments
}

impl BayesModel {
    #[inline(always)]
    fn log_odds<S: Simd>(&self, simd: S, row: &[f64]) -> f64 {
        let (lanes, cols) = (S::f64s::LEN, row.len());
        let [[a, b], [c, d]] =
            [&self.means, &self.sharpness].map(|pair| [&pair[0][..cols], &pair[1][..cols]]);
        let (mut sums, whole) = (S::f64s::splat(simd, 0.0), cols / lanes * lanes);
        for col in (0..whole).step_by(lanes) {
            let mut registers = [sums; 5];
            for (register, values) in registers.iter_mut().zip([row, a, b, c, d]) {
                *register = S::f64s::from_slice(simd, &values[col..col + lanes]);
            }
            sums += evidence(registers);
        }
        let rest = (whole..cols).map(|col| evidence([row[col], a[col], b[col], c[col], d[col]]));
        self.offset + sums.reduce_sum() + rest.sum::<f64>()
    }
}

/// What a value adds to the log odds, given both classes' means and then their sharpness.
#[inline(always)]
fn evidence<V>([value, mean_0, mean_1, sharpness_0, sharpness_1]: [V; 5]) -> V
where
    V: Copy + Add<Output = V> + Sub<Output = V> + Mul<Output = V>,
{
    let (negative, positive) = ((value - mean_0) * sharpness_0, (value - mean_1) * sharpness_1);
    // a² − b², in the form in which two huge and similar terms cancel before they are summed.
    (negative - positive) * (negative + positive)
}

impl Predict for BayesModel {
    fn predict(&self, query: &Query) -> Vec<f64> {
        let rows = query.standardised(&self.scaler);
        let mut probabilities = Vec::with_capacity(rows.rows());
        vectorize!(simd => for row in rows.iter_rows() {
            probabilities.push(sigmoid(self.log_odds(simd, row)));
        });
        probabilities
    }
}

impl Stored for BayesModel {
    fn save(&self, writer: &mut Writer) {
        writer.shared("scaler", &self.scaler);
        for class in 0..2 {
            writer.array(&format!("mean{class}"), &self.means[class][..]);
            writer.array(&format!("sharpness{class}"), &self.sharpness[class][..]);
        }
        writer.array("offset", [self.offset]);
    }

    fn load(reader: &mut Reader) -> Result<Self, LoadError> {
        Ok(Self {
            scaler: reader.shared("scaler")?,
            means: [reader.per_feature("mean0")?, reader.per_feature("mean1")?],
            sharpness: [reader.per_feature("sharpness0")?, reader.per_feature("sharpness1")?],
            offset: reader.scalar("offset")?,
        })
    }
}
