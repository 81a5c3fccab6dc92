//! The maximum entropy machine (Farnia and Tse, 2016), tuned and calibrated on its training rows.
//!
//! The minimax rule's own probabilities are a strategy, not estimates of `P(y|x)`. So only its
//! direction `w` is kept, and a sigmoid of `w·x` is fitted to cross-validated scores.

use regretless_data::gather;
use regretless_data::tuning::tune;
use regretless_kernels::vector::dot;
use regretless_kernels::{Matrix, Seed};
use regretless_linear::minimax::{self, Data, Options, Prepared, Target};
use regretless_linear::{Error, Status};
use serde::{Deserialize, Serialize};

use crate::calibration::Sigmoid;
use crate::calibration::calibration_folds;
use crate::error::{FitError, SettingError, within};
use crate::features::Features;
use crate::fit::{Classifier, Menu};
use crate::labels::Labels;
use crate::logistic::LinearModel;

/// The values of `λ` that tuning may try, each a quarter of the last.
const STEPS: i32 = 10;
/// Tuning ends after this many in a row that are worse.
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

impl Classifier for Mem {
    type Fitted = LinearModel;
    const MENU: Option<Menu> = None;
    const DESCRIPTION: &str = "a maximum entropy machine";

    fn presets() -> Vec<(&'static str, Self)> {
        vec![("MEM", Self::default())]
    }

    fn check(&self) -> Result<(), SettingError> {
        within("lambda", self.lambda, 1e-6..=1e6)
    }

    fn prepare(&self, features: &Features) {
        features.scaler();
    }

    fn fit(&self, features: &Features, labels: &Labels, _: Seed) -> Result<LinearModel, FitError> {
        let x = features.scaler().transform(features.dense());
        let fitted = self.tune(&x, labels).and_then(|(lambda, sigmoid)| {
            Ok((self.problem(&x, labels, &Vec::from_iter(0..x.rows()))?.fit(lambda)?, sigmoid))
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
        let (mut lambdas, all) = (self.lambdas(x), Vec::from_iter(0..x.rows()));
        let splits: Vec<_> = match calibration_folds(labels) {
            Some(folds) => {
                (0..folds.count()).map(|k| (folds.training(k), folds.held_out(k))).collect()
            }
            None => {
                // Training scores can calibrate the most cautious fit, but cannot choose among fits.
                lambdas.truncate(1);
                vec![(all.clone(), all)]
            }
        };
        let problems = splits.iter().map(|(training, _)| self.problem(x, labels, training));
        let problems: Vec<Prepared> = problems.collect::<Result<_, _>>()?;
        let paths = problems.iter().zip(&splits).map(|(problem, (_, held_out))| {
            let scores =
                |fit| held_out.iter().map(|&row| dot(x.row(row), direction(&fit))).collect();
            (held_out.clone(), problem.path(lambdas.clone()).map(move |fit| fit.map(scores)))
        });
        let tuned = tune(paths.collect(), PATIENCE, |scores| calibrated_log_loss(scores, labels))?;
        let tuned = tuned.ok_or(Error::TooFewRows)?;
        Ok((lambdas[tuned.best], Sigmoid::fit(&tuned.out_of_fold, labels)))
    }

    fn lambdas(&self, x: &Matrix) -> Vec<f64> {
        let strongest = 4.0 * (x.cols() as f64 / x.rows() as f64).max(1.0);
        let grid = || (0..STEPS).map(|step| strongest / 4_f64.powi(step)).collect();
        self.lambda.map_or_else(grid, |lambda| vec![lambda])
    }

    /// The machine's problem on these `rows`.
    fn problem(&self, x: &Matrix, labels: &Labels, rows: &[usize]) -> Result<Prepared, Error> {
        let y = gather(labels.y, rows);
        let class_weights =
            if self.balanced { Labels::new(&y).balanced().weights } else { labels.weights };
        let classes: Vec<usize> = y.into_iter().map(usize::from).collect();
        let weights: Vec<f64> = classes.iter().map(|&class| class_weights[class]).collect();
        let x = x.select_rows(rows.iter().copied());
        let data = Data { weights: Some(&weights), ..Data::new(&x, Target::Classes(&classes)) };
        Prepared::new(data, &Options { standardize: false, ..Options::default() })
    }
}

/// `w`. The intercept is left aside: where it is not unique, it would set the folds' scores apart.
fn direction(fit: &minimax::Fit) -> &[f64] {
    &fit.model.coefficients()[0]
}

fn calibrated_log_loss(scores: &[f64], labels: &Labels) -> f64 {
    let sigmoid = Sigmoid::fit(scores, labels);
    let loss = |(row, score): (usize, &f64)| {
        let odds = sigmoid.slope * score + sigmoid.intercept;
        labels.weight(row)
            * regretless_kernels::math::softplus(if labels.y[row] { -odds } else { odds })
    };
    scores.iter().enumerate().map(loss).sum()
}
