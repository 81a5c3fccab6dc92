//! Gaussian naive Bayes.

use std::sync::Arc;

use regretless_kernels::math::sigmoid;
use regretless_kernels::vector::dot_with;
use regretless_kernels::{Scaler, Seed, vectorize};
use serde::{Deserialize, Serialize};

use crate::archive::{Reader, Stored, Writer};
use crate::learner::{Fit, Predict};
use crate::settings::within;
use crate::{Features, FitError, Labels, LoadError, Query, SettingError};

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

/// Works in standardised units, which changes no probability and lets no square overflow.
#[derive(Clone, Debug)]
pub(crate) struct BayesModel {
    scaler: Arc<Scaler>,
    means: [Vec<f64>; 2],
    /// `1 / √(2 variance)`; 0 for a constant column, which favours neither class.
    sharpness: [Vec<f64>; 2],
    offset: f64,
}

impl Fit for NaiveBayes {
    type Fitted = BayesModel;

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

/// Each class's means and variances of the standardised columns, in one pass. The sums are of
/// differences from the class's first row, so they cannot cancel by more than the number of rows.
fn class_moments(features: &Features, labels: &Labels) -> [(Vec<f64>, Vec<f64>); 2] {
    let (x, scaler) = (features.raw(), features.scaler());
    [false, true].map(|class| {
        let rows: Vec<&[f64]> = x.iter_rows().zip(labels.y).filter(|row| *row.1 == class).map(|row| row.0).collect();
        let mut means: Vec<f64> = scaler.apply(rows[0], 0..x.cols()).collect();
        let (mut sums, mut squares) = (vec![0.0; x.cols()], vec![0.0; x.cols()]);
        vectorize!(_ => for band in x.column_bands() {
            for row in &rows {
                let totals = sums[band.clone()].iter_mut().zip(&mut squares[band.clone()]);
                for ((sum, square), (value, first)) in totals.zip(scaler.apply(row, band.clone()).zip(&means[band.clone()])) {
                    *sum += value - first;
                    *square += (value - first) * (value - first);
                }
            }
        });
        for ((mean, square), sum) in means.iter_mut().zip(&mut squares).zip(sums) {
            let shift = sum / rows.len() as f64;
            *mean += shift;
            *square = (*square / rows.len() as f64 - shift * shift).max(0.0);
        }
        (means, squares)
    })
}

impl Predict for BayesModel {
    fn predict(&self, query: &Query) -> Vec<f64> {
        let rows = query.standardised(&self.scaler);
        let cols = rows.cols();
        let [negative_mean, positive_mean] = self.means.each_ref().map(|mean| &mean[..cols]);
        let [negative_unit, positive_unit] = self.sharpness.each_ref().map(|unit| &unit[..cols]);
        // a² − b² as (a − b)(a + b), so that two huge and similar terms cancel before they are summed.
        let (mut differences, mut sums) = (vec![0.0; cols], vec![0.0; cols]);
        let mut probabilities = Vec::with_capacity(rows.rows());
        vectorize!(simd => for row in rows.iter_rows() {
            for (col, value) in row[..cols].iter().enumerate() {
                let negative = (value - negative_mean[col]) * negative_unit[col];
                let positive = (value - positive_mean[col]) * positive_unit[col];
                (differences[col], sums[col]) = (negative - positive, negative + positive);
            }
            probabilities.push(sigmoid(self.offset + dot_with(simd, &differences, &sums)));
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
