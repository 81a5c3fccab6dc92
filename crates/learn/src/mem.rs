//! The maximum entropy machine (Farnia and Tse, 2016), tuned and calibrated on its training rows.
//!
//! The minimax rule's own probabilities are a strategy, not estimates of `P(y|x)`. So only its
//! direction `w` is kept, and a sigmoid of `w·x` is fitted to cross-validated scores.

use std::sync::atomic::AtomicBool;

use regretless_kernels::vector::dot;
use regretless_kernels::{Matrix, Seed};
use regretless_linear::minimax::{self, Data, Options, Prepared, Target};
use regretless_linear::{Error, Status};
use serde::{Deserialize, Serialize};

use crate::calibration::held_out_folds;
use crate::learner::Fit;
use crate::logistic::LinearModel;
use crate::settings::within;
use crate::{Features, FitError, Labels, SettingError, Sigmoid};

/// The values of `λ` that tuning may try, each a quarter of the last.
const STEPS: i32 = 10;
/// Tuning ends after this many in a row that are no better.
const PATIENCE: usize = 2;

/// Minimises the mean of `max(0, (1 − m)/2, −m)` over margins `m`, plus `λ‖w‖²`, on standardised features.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Mem {
    /// By default, the value with the least log loss in five-fold cross-validation.
    pub lambda: Option<f64>,
    /// Whether both classes weigh alike in finding `w`, whatever their weights in the sigmoid. Without
    /// this, the rule for a rare outcome is often "never", which ranks no row above another.
    pub balanced: bool,
}

impl Default for Mem {
    fn default() -> Self {
        Self { lambda: None, balanced: true }
    }
}

impl Fit for Mem {
    type Fitted = LinearModel;

    fn check(&self) -> Result<(), SettingError> {
        within("lambda", self.lambda, 1e-6..=1e6)
    }

    fn prepare(&self, features: &Features) {
        features.scaler();
    }

    fn fit(&self, features: &Features, labels: &Labels, _: Seed) -> Result<LinearModel, FitError> {
        let x = features.scaler().transform(features.raw());
        let fitted = self.tune(&x, labels).and_then(|(lambda, sigmoid)| {
            Ok((self.problem(&x, labels, &vec![false; x.rows()])?.fit(lambda)?, sigmoid))
        });
        let (fit, sigmoid) = fitted.map_err(|error| FitError::Data(error.to_string()))?;
        if fit.status != Status::Converged {
            let gap = fit.duality_gap;
            return Err(FitError::NotConverged(format!(
                "the duality gap stayed at {gap:.1e}; raise lambda"
            )));
        }
        Ok(LinearModel {
            scaler: features.scaler().clone(),
            coefficients: direction(&fit).iter().map(|weight| sigmoid.slope * weight).collect(),
            intercept: sigmoid.intercept,
        })
    }
}

impl Mem {
    /// The `λ` whose held-out scores have the least log loss once calibrated, and their sigmoid.
    fn tune(&self, x: &Matrix, labels: &Labels) -> Result<(f64, Sigmoid), Error> {
        let (mut folds, mut lambdas) = (held_out_folds(labels), self.lambdas(x));
        let has_folds = !folds.is_empty();
        if !has_folds {
            // Training scores can calibrate the most cautious fit, but cannot choose among fits.
            folds.push(vec![false; x.rows()]);
            lambdas.truncate(1);
        }
        let problems: Vec<_> =
            folds.iter().map(|held| self.problem(x, labels, held)).collect::<Result<_, _>>()?;
        let mut paths: Vec<_> =
            problems.iter().map(|problem| problem.path(lambdas.clone())).collect();
        let (mut trials, mut best) = (Vec::new(), 0);
        while trials.len() < lambdas.len().min(best + PATIENCE + 1) {
            regretless_kernels::stop::point();
            let mut scores = vec![0.0; x.rows()];
            for (held, fit) in folds.iter().zip(paths.iter_mut().filter_map(Iterator::next)) {
                let (fit, rows) = (fit?, (0..x.rows()).filter(|&row| held[row] || !has_folds));
                rows.for_each(|row| scores[row] = dot(x.row(row), direction(&fit)));
            }
            let sigmoid = Sigmoid::fit(&scores, labels);
            trials.push((log_loss(sigmoid, &scores, labels), sigmoid));
            // Strong ridges all give one direction, so a tie is no reason to stop.
            if trials[trials.len() - 1].0 <= trials[best].0 * (1.0 + 1e-6) {
                best = trials.len() - 1;
            }
        }
        Ok((lambdas[best], trials[best].1))
    }

    fn lambdas(&self, x: &Matrix) -> Vec<f64> {
        let strongest = 4.0 * (x.cols() as f64 / x.rows() as f64).max(1.0);
        let grid = || (0..STEPS).map(|step| strongest / 4_f64.powi(step)).collect();
        self.lambda.map_or_else(grid, |lambda| vec![lambda])
    }

    /// The machine's problem on the rows that are not `held` out.
    fn problem(
        &self,
        x: &Matrix,
        labels: &Labels,
        held: &[bool],
    ) -> Result<Prepared<'static>, Error> {
        static NEVER: AtomicBool = AtomicBool::new(false);
        let rows = || (0..x.rows()).filter(|&row| !held[row]);
        let y: Vec<bool> = rows().map(|row| labels.y[row]).collect();
        let class_weights =
            if self.balanced { Labels::new(&y).balanced().weights } else { labels.weights };
        let classes: Vec<usize> = y.into_iter().map(usize::from).collect();
        let weights: Vec<f64> = classes.iter().map(|&class| class_weights[class]).collect();
        let x = x.select_rows(rows());
        let data = Data { weights: Some(&weights), ..Data::new(&x, Target::Classes(&classes)) };
        Prepared::new(data, &Options { standardize: false, ..Options::default() }, &NEVER)
    }
}

/// `w`. The intercept is left aside: where it is not unique, it would set the folds' scores apart.
fn direction(fit: &minimax::Fit) -> &[f64] {
    &fit.model.coefficients()[0]
}

fn log_loss(sigmoid: Sigmoid, scores: &[f64], labels: &Labels) -> f64 {
    let loss = |(row, score): (usize, &f64)| {
        let odds = sigmoid.slope * score + sigmoid.intercept;
        labels.weight(row)
            * regretless_kernels::math::softplus(if labels.y[row] { -odds } else { odds })
    };
    scores.iter().enumerate().map(loss).sum()
}
