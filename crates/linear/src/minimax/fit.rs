//! What a fit reports.

use regretless_kernels::Matrix;
use serde::Serialize;

use super::model::Model;
use super::options::Penalty;
use crate::solver::Status;

/// A fitted rule with its certificate.
#[derive(Clone, Debug, PartialEq)]
pub struct Fit {
    /// The rule.
    pub model: Model,
    /// The standard deviation of each column, by which coefficients can be compared.
    pub deviations: Vec<f64>,
    /// The penalty that was used.
    pub penalty: Penalty,
    /// `λ` for the ridge, and `ε` for the other penalties.
    pub strength: f64,
    /// The radius of the uncertainty set for each score. The ridge implies `2λ‖W_·k‖`.
    pub epsilon: Vec<f64>,
    /// Whether the tolerance was met.
    pub status: Status,
    /// The mean loss plus the penalty.
    pub objective: f64,
    /// The objective is at most this far above the true minimum.
    pub duality_gap: f64,
    /// No distribution in the uncertainty set gives the minimax rule (for the 0-1 loss, the
    /// randomised one) a larger expected loss. This is no bound on test error.
    pub worst_case_risk: f64,
    /// `H(Y)`: the worst-case risk of the best rule that uses no features.
    pub entropy: f64,
    /// For each training row, the adversary's chance of each class, or its mean of a real target.
    pub adversary: Matrix,
    /// The generalisation bound, where its conditions hold.
    pub bound: Option<Bound>,
    /// With `keep`: the features or groups kept, in the order in which they entered.
    pub entries: Vec<Entry>,
    /// If the strength was tuned: each one tried, strongest first.
    pub tuning: Vec<Trial>,
    /// With `path`: the fits at other strengths.
    pub path: Option<Path>,
    /// With `cv`: the held-out error of the whole procedure. `None` if there are too few rows.
    pub cross_validation: Option<CrossValidation>,
}

impl Fit {
    /// The worst-case information that the model's features carry about the target.
    pub fn information(&self) -> f64 {
        (self.entropy - self.worst_case_risk).max(0.0)
    }
}

/// A bound on how far the rule's worst-case risk exceeds the least possible, when the uncertainty
/// set is centred on the population and not on the sample.
///
/// It needs one score, no intercept, unweighted rows, and an ℓq penalty with `1 ≤ q ≤ 2`. It takes
/// the longest training row as the limit on all rows.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Bound {
    /// `2RBM/(ε√n) · (1 + √(2 ln(1/δ)))`.
    pub excess_risk: f64,
    /// The chance that it fails.
    pub delta: f64,
    /// Whether it promises no more than scores of 0 would.
    pub is_vacuous: bool,
}

/// A feature's entry into the model as `ε` falls.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Entry {
    /// A column, or its source if sources were given. For the group penalty it is a group, and the
    /// columns that are in no group follow the groups, in order.
    pub feature: usize,
    /// The `ε` below which it is in the model, to about four figures.
    pub epsilon: f64,
}

/// One strength tried in tuning.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Trial {
    /// `λ` or `ε`.
    pub strength: f64,
    /// Its mean held-out loss, as in [`CrossValidation::loss`].
    pub loss: f64,
}

/// Fits at falling strengths, with the chosen one among them.
#[derive(Clone, Debug, PartialEq)]
pub struct Path {
    /// Strongest first.
    pub points: Vec<PathPoint>,
    /// The place of the chosen fit.
    pub chosen: usize,
}

/// One fit on a [`Path`].
#[derive(Clone, Debug, PartialEq)]
pub struct PathPoint {
    /// `λ` for the ridge, and `ε` for the other penalties.
    pub strength: f64,
    /// The radius of the uncertainty set; the largest, if the classes have different ones.
    pub epsilon: f64,
    /// The worst-case risk over that set.
    pub worst_case_risk: f64,
    /// The held-out loss that tuning saw here. The least of these flatters the chosen fit.
    pub tuning_loss: Option<f64>,
    /// For each column, its coefficient in each score.
    pub coefficients: Vec<Vec<f64>>,
}

impl Path {
    /// The `chosen` fit among `points`, which may be in any order.
    pub(super) fn around(chosen: &Fit, mut points: Vec<PathPoint>) -> Self {
        points.insert(0, PathPoint::of(chosen));
        points.sort_by(|a, b| b.strength.total_cmp(&a.strength));
        points.dedup_by_key(|point| point.strength);
        for point in &mut points {
            let trial = chosen.tuning.iter().find(|trial| trial.strength == point.strength);
            point.tuning_loss = trial.map(|trial| trial.loss);
        }
        Self { chosen: points.partition_point(|point| point.strength > chosen.strength), points }
    }
}

impl PathPoint {
    pub(super) fn of(fit: &Fit) -> Self {
        Self {
            strength: fit.strength,
            epsilon: fit.epsilon.iter().copied().fold(0.0, f64::max),
            worst_case_risk: fit.worst_case_risk,
            tuning_loss: None,
            coefficients: (0..fit.model.width()).map(|column| fit.model.column(column)).collect(),
        }
    }
}

/// Results on held-out rows.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct CrossValidation {
    /// The number of folds.
    pub folds: usize,
    /// The error rate of the top-score rule, the mean log loss, or the mean squared error.
    pub loss: f64,
    /// The standard error of that mean over the rows or their clusters. It is approximate, since
    /// the folds share training rows.
    pub standard_error: f64,
    /// How much lower the loss is than that of [one prediction for all rows](super::baseline_losses).
    pub gain: f64,
    /// The standard error of that gain, from each row's difference between the two losses.
    pub gain_standard_error: f64,
    /// For any classifier, the error rate of the top-score rule.
    pub error_rate: Option<f64>,
}
