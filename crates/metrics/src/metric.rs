//! The six metrics.

use std::{fmt, str::FromStr};

use regretless_select::{Better, Task};
use serde::{Deserialize, Serialize};

use crate::{Goal, scorer::Scorer};

/// Log loss keeps probabilities this far from 0 and 1, which kNN and forests can reach.
pub const LOG_LOSS_CLIP: f64 = 1e-15;

const DEFAULT_SPECIFICITY: f64 = 0.9;

/// A score of predicted probabilities against binary labels. Ties count as in scikit-learn.
///
/// It is parsed from, printed as and serialised as its name: `auroc`, `average_precision`,
/// `log_loss`, `brier`, `balanced_accuracy` or `sensitivity@0.9`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub enum Metric {
    /// The chance that a positive outranks a negative; a tie counts half.
    #[default]
    Auroc,
    /// The mean, over the positives, of the precision at their probability.
    AveragePrecision,
    /// The mean negative log-likelihood, clipped at [`LOG_LOSS_CLIP`].
    LogLoss,
    /// The mean squared error.
    Brier,
    /// The mean of sensitivity and specificity.
    BalancedAccuracy,
    /// The share of positives found at a threshold that keeps a given specificity.
    Sensitivity {
        /// The least share of negatives that must stay below the threshold.
        specificity: f64,
    },
}

impl Metric {
    /// The name for a sentence, such as `AUROC`.
    pub fn label(self) -> String {
        match self {
            Self::Auroc => "AUROC".into(),
            Self::AveragePrecision => "average precision".into(),
            Self::LogLoss => "log loss".into(),
            Self::Brier => "Brier score".into(),
            Self::BalancedAccuracy => "balanced accuracy".into(),
            Self::Sensitivity { specificity } => {
                format!("sensitivity at specificity {specificity}")
            }
        }
    }

    /// Whether less is better.
    pub fn is_loss(self) -> bool {
        matches!(self, Self::LogLoss | Self::Brier)
    }

    /// Which way it is better.
    pub fn better(self) -> Better {
        if self.is_loss() { Better::Lower } else { Better::Higher }
    }

    /// A task that is scored by this metric and has so many positive rows.
    pub fn task(self, name: &str, positives: usize) -> Task {
        Task {
            metric: Some(self.label()),
            bounded: self != Self::LogLoss,
            positives: Some(positives),
            ..Task::new(name, self.better())
        }
    }

    /// What its threshold aims at, if it has one.
    pub fn goal(self) -> Option<Goal> {
        match self {
            Self::BalancedAccuracy => Some(Goal::BalancedAccuracy),
            Self::Sensitivity { specificity } => Some(Goal::Specificity(specificity)),
            _ => None,
        }
    }

    /// The threshold that suits these rows, if the metric has one and both classes are present.
    pub fn choose_threshold(self, labels: &[bool], probabilities: &[f64]) -> Option<f64> {
        self.goal()?.threshold(labels, probabilities)
    }

    /// [`score_at`](Self::score_at) with no threshold given.
    pub fn score(self, labels: &[bool], probabilities: &[f64]) -> Option<f64> {
        self.score_at(labels, probabilities, None)
    }

    /// The score, calling a row positive when its probability is at least `threshold`.
    ///
    /// With no threshold, balanced accuracy calls probabilities above ½ positive, and sensitivity
    /// is read off these rows' own ROC curve. The other metrics use none. The result is `None` if
    /// a probability is NaN or the rows have no [`weight`](Self::weight).
    pub fn score_at(
        self,
        labels: &[bool],
        probabilities: &[f64],
        threshold: Option<f64>,
    ) -> Option<f64> {
        let scorer = Scorer::new(self, labels, probabilities, threshold, |_| 0)?;
        let ([score], _) = scorer.weighted(|_| [1.0_f64]);
        Some(score)
    }

    /// The weight of these rows when folds are pooled: their positive–negative pairs for AUROC and
    /// balanced accuracy, their number for a loss, else their positives. Only a loss has weight
    /// where a class is absent.
    pub fn weight(self, labels: &[bool]) -> f64 {
        let positives = labels.iter().filter(|&&label| label).count();
        crate::scorer::mass(self, positives as f64, (labels.len() - positives) as f64)
    }
}

impl fmt::Display for Metric {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Auroc => f.write_str("auroc"),
            Self::AveragePrecision => f.write_str("average_precision"),
            Self::LogLoss => f.write_str("log_loss"),
            Self::Brier => f.write_str("brier"),
            Self::BalancedAccuracy => f.write_str("balanced_accuracy"),
            Self::Sensitivity { specificity } => write!(f, "sensitivity@{specificity}"),
        }
    }
}

/// A name that is none of the metrics.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "{0:?} is not a metric; use auroc, average_precision, log_loss, brier, balanced_accuracy, or \
     sensitivity@S with a specificity S between 0 and 1, such as sensitivity@0.9"
)]
pub struct UnknownMetric(String);

impl FromStr for Metric {
    type Err = UnknownMetric;

    /// Letter case, hyphens and underscores do not matter, and scikit-learn's names are accepted.
    fn from_str(text: &str) -> Result<Self, UnknownMetric> {
        let unknown = || UnknownMetric(text.to_owned());
        let (name, level) =
            text.split_once(['@', ':', '=']).map_or((text, None), |(a, b)| (a, Some(b)));
        match (name.to_lowercase().replace(['-', '_', ' '], "").as_str(), level) {
            ("auroc" | "auc" | "rocauc", None) => Ok(Self::Auroc),
            ("averageprecision" | "ap" | "auprc" | "prauc", None) => Ok(Self::AveragePrecision),
            ("logloss", None) => Ok(Self::LogLoss),
            ("brier" | "brierscore", None) => Ok(Self::Brier),
            ("balancedaccuracy", None) => Ok(Self::BalancedAccuracy),
            ("sensitivity" | "sensitivityatspecificity", _) => {
                let specificity =
                    level.map_or(Ok(DEFAULT_SPECIFICITY), |level| level.trim().parse());
                let valid = specificity.ok().filter(|&level| level > 0.0 && level < 1.0);
                valid.map(|specificity| Self::Sensitivity { specificity }).ok_or_else(unknown)
            }
            _ => Err(unknown()),
        }
    }
}

impl TryFrom<String> for Metric {
    type Error = UnknownMetric;

    fn try_from(text: String) -> Result<Self, UnknownMetric> {
        text.parse()
    }
}

impl From<Metric> for String {
    fn from(metric: Metric) -> Self {
        metric.to_string()
    }
}
