//! The support vector machine with a Gaussian kernel, calibrated by cross-validation.

mod decomposition;
mod dual;
mod expansion;
mod smo;

use std::sync::Arc;

use dual::Dual;
use expansion::Expansion;
use rand::seq::IndexedRandom;
use rayon::prelude::*;
use regretless_kernels::{Matrix, Scaler, Seed, parallel};
use serde::{Deserialize, Serialize};
pub(crate) use smo::pairwise_distances;

use crate::arrays::{Reader, Stored, Writer};
use crate::calibration::Sigmoid;
use crate::calibration::calibration_folds;
use crate::error::{FitError, LoadError, SettingError, within};
use crate::features::Features;
use crate::fit::{Classifier, Predict};
use crate::labels::Labels;
use crate::query::Query;

/// The largest violation of the optimality conditions that ends a fit.
const TOLERANCE: f64 = 2e-4;
/// LIBSVM's default. The errors of single scores average out in the sigmoid.
const CALIBRATION_TOLERANCE: f64 = 1e-3;

/// A soft-margin machine on standardised features, with a sigmoid fitted to five-fold scores.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Svm {
    /// The cost of a row inside the margin.
    #[serde(rename = "C")]
    pub c: f64,
    /// The kernel is `exp(−gamma ‖a − b‖²)`; by default, one over the features' total variance.
    pub gamma: Option<f64>,
    /// An approximation for very large cohorts, off by default: train on a stratified random
    /// sample of about this many rows.
    pub subsample: Option<usize>,
}

impl Default for Svm {
    fn default() -> Self {
        Self { c: 1.0, gamma: None, subsample: None }
    }
}

/// A fitted [`Svm`].
#[derive(Clone, Debug)]
pub struct SvmModel {
    scaler: Arc<Scaler>,
    support: Matrix<f32>,
    expansion: Expansion,
    offset: f64,
    sigmoid: Sigmoid,
}

impl Classifier for Svm {
    type Fitted = SvmModel;
    const DESCRIPTION: &str = "a support vector machine";

    fn presets() -> Vec<(&'static str, Self)> {
        vec![("SVM_RBF", Self::default())]
    }

    fn check(&self) -> Result<(), SettingError> {
        within("C", self.c, 1e-6..=1e4)?;
        within("gamma", self.gamma, 1e-9..=1e6)?;
        within("subsample", self.subsample, 100..=100_000_000)
    }

    fn prepare(&self, features: &Features) {
        features.single();
        if features.rows() <= smo::MOST_ROWS && self.sample_size(features).is_none() {
            features.distances();
        }
    }

    fn fit(&self, features: &Features, labels: &Labels, seed: Seed) -> Result<SvmModel, FitError> {
        if let Some(size) = self.sample_size(features) {
            return self.fit_sample(features, labels, size, seed);
        }
        let x = features.single();
        let moments: Vec<[f64; 2]> = x.iter_rows().map(row_moments).collect();
        let solve = |held: &[bool], start: Option<&Dual>, tolerance: f64| {
            let gamma = self.gamma.unwrap_or_else(|| scaled_gamma(&moments, held, x.cols())) as f32;
            let mut dual = Dual::new(labels, self.c, held);
            if x.rows() <= smo::MOST_ROWS {
                smo::solve(features.distances(), gamma, &mut dual, tolerance)?;
            } else {
                decomposition::solve(x, gamma, &mut dual, start, tolerance)?;
            }
            Ok::<_, FitError>((dual, gamma))
        };

        let (whole, gamma) = solve(&vec![false; x.rows()], None, TOLERANCE)?;
        let folds: Vec<Vec<bool>> = calibration_folds(labels).map_or(Vec::new(), |folds| {
            let held = |fold| folds.of_row().iter().map(|&own| own == fold).collect();
            (0..folds.count()).map(held).collect()
        });
        let fold_scores = (folds.par_iter().with_min_len(parallel::grain(x.rows() * x.rows())))
            .map(|held| Ok(solve(held, Some(&whole), CALIBRATION_TOLERANCE)?.0.scores(labels)))
            .collect::<Result<Vec<_>, FitError>>()?;
        let mut scores = whole.scores(labels);
        for (held, fold_scores) in folds.iter().zip(fold_scores) {
            (0..x.rows()).filter(|&row| held[row]).for_each(|row| scores[row] = fold_scores[row]);
        }

        let rows = (0..x.rows()).filter(|&row| whole.coefficients[row] != 0.0);
        let support = x.select_rows(rows.clone());
        let terms: Vec<_> = rows.map(|row| whole.coefficients[row] as f32).enumerate().collect();
        Ok(SvmModel {
            scaler: features.scaler().clone(),
            expansion: Expansion::new(&support, &terms, gamma),
            support,
            offset: whole.offset(),
            sigmoid: Sigmoid::fit(&scores, labels),
        })
    }
}

impl Svm {
    fn sample_size(&self, features: &Features) -> Option<usize> {
        self.subsample.filter(|&size| size < features.rows())
    }

    fn fit_sample(
        &self,
        all: &Features,
        labels: &Labels,
        size: usize,
        seed: Seed,
    ) -> Result<SvmModel, FitError> {
        let (mut rows, mut rng) = (Vec::new(), seed.rng());
        for members in labels.rows_by_class() {
            rows.extend(members.sample(&mut rng, (members.len() * size).div_ceil(all.rows())));
        }
        rows.sort_unstable();
        let y: Vec<bool> = rows.iter().map(|&row| labels.y[row]).collect();
        let groups =
            labels.groups.map(|groups| Vec::from_iter(rows.iter().map(|&row| groups[row])));
        let labels = Labels { y: &y, weights: labels.weights, groups: groups.as_deref() };
        let features = Features::new(all.dense().select_rows(rows));
        Self { subsample: None, ..*self }.fit(&features, &labels, seed)
    }
}

/// The sum of a row's values and of their squares.
fn row_moments(row: &[f32]) -> [f64; 2] {
    let (chunks, rest) = row.as_chunks::<8>();
    let mut sums = [0.0; 8];
    chunks.iter().for_each(|chunk| sums.iter_mut().zip(chunk).for_each(|(sum, x)| *sum += x));
    [sums.iter().chain(rest).sum::<f32>().into(), regretless_kernels::vector::dot(row, row).into()]
}

/// scikit-learn's "scale": one over the number of features times the variance of all training values.
fn scaled_gamma(moments: &[[f64; 2]], held: &[bool], features: usize) -> f64 {
    let (mut sum, mut squares, mut count) = (0.0, 0.0, 0.0);
    for ([row_sum, row_squares], _) in moments.iter().zip(held).filter(|(_, held)| !**held) {
        (sum, squares, count) = (sum + row_sum, squares + row_squares, count + features as f64);
    }
    let variance = squares / count - (sum / count).powi(2);
    if variance > 1e-9 { 1.0 / (features as f64 * variance) } else { 1.0 }
}

impl Predict for SvmModel {
    fn predict(&self, query: &Query) -> Vec<f64> {
        let rows = query.single(&self.scaler);
        let sums = self.expansion.evaluate(&rows.iter_rows().collect::<Vec<_>>());
        sums.into_iter().map(|sum| self.sigmoid.probability(sum + self.offset)).collect()
    }
}

impl Stored for SvmModel {
    fn save(&self, writer: &mut Writer) {
        writer.shared("scaler", &self.scaler);
        writer.array("support", self.support.as_slice());
        writer.array("coefficients", &self.expansion.coefficients()[..self.support.rows()]);
        writer.array("gamma", [self.expansion.gamma]);
        writer.array("offset", [self.offset]);
        self.sigmoid.save(writer);
    }

    fn load(reader: &mut Reader) -> Result<Self, LoadError> {
        let (support, gamma) = (reader.rows("support")?, reader.scalar::<f32>("gamma")?);
        reader.require("gamma", gamma > 0.0)?;
        let coefficients = reader.exactly::<f32>("coefficients", support.rows())?;
        let terms: Vec<_> = coefficients.iter().copied().enumerate().collect();
        Ok(Self {
            scaler: reader.shared("scaler")?,
            expansion: Expansion::new(&support, &terms, gamma),
            support,
            offset: reader.scalar("offset")?,
            sigmoid: Sigmoid::load(reader)?,
        })
    }
}
