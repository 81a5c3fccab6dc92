//! The settings of the penalised regressions.

use regretless_data::{Kind, Outcome};
use serde::{Deserialize, Serialize};

use super::expansion::MOST_INTERVALS;
use super::model::BasisModel;
use super::path::{self, Penalty};
use crate::error::{FitError, SettingError, within};
use crate::features::{Features, Terms};
use crate::fit::{Fit, FitContext, Trained};
use crate::objective;

type Fitted = Result<Trained<BasisModel>, FitError>;

/// A straight line in each feature, under a ridge or an elastic net.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Linear {
    /// The penalty's weight against the summed loss; by default cross-validation chooses it.
    pub penalty: Option<f64>,
    /// 0 for a ridge, 1 for the lasso.
    pub l1_ratio: f64,
    /// Whether numbers are made symmetric and held to their range, and their gaps get indicators.
    pub transform: bool,
}

/// A straight line and a cubic spline in each number. The penalty drops the curves that do not help.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Additive {
    /// The penalty's weight against the summed loss; by default cross-validation chooses it.
    pub penalty: Option<f64>,
    /// The knots of each spline, its ends included; by default 4, and more on many rows.
    pub n_knots: Option<usize>,
    /// 0 for a ridge, 1 for the lasso.
    pub l1_ratio: f64,
}

/// A Gaussian kernel machine, approximated by random Fourier features so that it keeps no rows.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Kernel {
    /// The ridge's weight against the summed loss; by default cross-validation chooses it.
    pub penalty: Option<f64>,
    /// The number of random features.
    pub n_components: usize,
    /// The kernel is `exp(−gamma ‖a − b‖² / v)`, where `v` is the features' total variance.
    pub gamma: f64,
}

fn fit(terms: Terms, penalty: Penalty, x: &Features, y: &Outcome, context: &FitContext) -> Fitted {
    let view = x.basis(terms);
    Ok(path::fit((&view.0, &view.1), y, penalty, context))
}

fn check_penalty(penalty: Option<f64>, l1_ratio: f64) -> Result<(), SettingError> {
    within("l1_ratio", Some(l1_ratio).filter(|&ratio| ratio != 0.0), 0.01..=1.0)?;
    within("penalty", penalty, 0.0..=1e9)
}

impl Linear {
    fn terms(&self) -> Terms {
        if self.transform { Terms::Linear } else { Terms::Plain }
    }
}

impl Fit for Linear {
    type Fitted = BasisModel;

    fn presets() -> Vec<(&'static str, Self)> {
        let with = |l1_ratio| Self { penalty: None, l1_ratio, transform: true };
        vec![("Linear", with(0.0)), ("Sparse", with(0.8))]
    }

    fn describe(&self, kind: Kind) -> String {
        let penalty = if self.l1_ratio == 0.0 {
            "a ridge penalty"
        } else {
            "a penalty that drops weak features"
        };
        format!("a {} with {penalty}", objective::name(kind))
    }

    fn check(&self) -> Result<(), SettingError> {
        check_penalty(self.penalty, self.l1_ratio)
    }

    fn prepare(&self, features: &Features) {
        features.basis(self.terms());
    }

    fn fit(&self, x: &Features, y: &Outcome, context: &FitContext) -> Fitted {
        fit(
            self.terms(),
            Penalty { strength: self.penalty, l1_ratio: self.l1_ratio },
            x,
            y,
            context,
        )
    }
}

impl Additive {
    fn terms(&self, features: &Features) -> Terms {
        let more = (features.rows() / 1000).checked_ilog(3).map_or(0, |steps| steps as usize + 1);
        Terms::Splines(self.n_knots.unwrap_or(4 + more) - 1)
    }
}

impl Fit for Additive {
    type Fitted = BasisModel;

    fn presets() -> Vec<(&'static str, Self)> {
        vec![("Additive", Self { penalty: None, n_knots: None, l1_ratio: 0.5 })]
    }

    fn describe(&self, kind: Kind) -> String {
        format!("a {} with a smooth curve for each number", objective::name(kind))
    }

    fn check(&self) -> Result<(), SettingError> {
        within("n_knots", self.n_knots, 2..=MOST_INTERVALS + 1)?;
        check_penalty(self.penalty, self.l1_ratio)
    }

    fn prepare(&self, features: &Features) {
        features.basis(self.terms(features));
    }

    fn fit(&self, x: &Features, y: &Outcome, context: &FitContext) -> Fitted {
        fit(
            self.terms(x),
            Penalty { strength: self.penalty, l1_ratio: self.l1_ratio },
            x,
            y,
            context,
        )
    }
}

impl Kernel {
    fn terms(&self) -> Terms {
        Terms::Fourier { count: self.n_components, gamma: self.gamma }
    }
}

impl Fit for Kernel {
    type Fitted = BasisModel;

    fn presets() -> Vec<(&'static str, Self)> {
        vec![("Kernel", Self { penalty: None, n_components: 300, gamma: 0.25 })]
    }

    fn describe(&self, kind: Kind) -> String {
        format!(
            "a {} on smooth combinations of the features (a Gaussian kernel)",
            objective::name(kind)
        )
    }

    fn check(&self) -> Result<(), SettingError> {
        within("n_components", self.n_components, 1..=10_000)?;
        within("gamma", self.gamma, 1e-4..=1e4)?;
        check_penalty(self.penalty, 0.0)
    }

    fn prepare(&self, features: &Features) {
        features.basis(self.terms());
    }

    fn fit(&self, x: &Features, y: &Outcome, context: &FitContext) -> Fitted {
        fit(self.terms(), Penalty { strength: self.penalty, l1_ratio: 0.0 }, x, y, context)
    }
}
