//! The metrics that can choose a method. Each has a file here, and a line in the list below.

mod auroc;
mod average_precision;
mod balanced_accuracy;
mod brier;
mod log_loss;
mod sensitivity;
mod skill;

use std::{fmt, str::FromStr};

use regretless_data::{Kind, Truth};
use regretless_select::metric_names::Values;
use regretless_select::{Better, MetricName, Task};
use serde::{Deserialize, Serialize};

pub use self::log_loss::LOG_LOSS_CLIP;
use crate::scorer::{Definition, Fold, Scorer};
use crate::threshold::Goal;

macro_rules! metrics {
    ($($(#[$doc:meta])* $variant:ident $({ $level:ident = $default:literal })? in $file:ident,)+) => {
        /// A score of predictions against outcomes. Ties count as in scikit-learn.
        ///
        /// It is parsed from, printed as and serialised as its name, such as `auroc` or `sensitivity@0.9`.
        #[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
        #[serde(try_from = "String", into = "String")]
        pub enum Metric {
            $($(#[$doc])* $variant $({ #[doc = "A share between 0 and 1."] $level: f64 })?,)+
        }

        impl Metric {
            /// Every metric, with its default settings.
            pub const ALL: &[Self] = &[$(Self::$variant $({ $level: $default })?),+];

            fn definition(self) -> &'static Definition {
                match self {
                    $(Self::$variant { .. } => &$file::DEFINITION,)+
                }
            }
        }
    };
}

metrics! {
    /// The chance that of two rows the one with the higher outcome ranks higher; a tie counts half.
    #[default]
    Auroc in auroc,
    /// The share of the squared error of the best constant that the predictions remove.
    Skill in skill,
    /// The mean, over the positives, of the precision at their probability.
    AveragePrecision in average_precision,
    /// The mean negative log-likelihood, clipped at [`LOG_LOSS_CLIP`].
    LogLoss in log_loss,
    /// The mean squared error.
    Brier in brier,
    /// The mean of sensitivity and specificity.
    BalancedAccuracy in balanced_accuracy,
    /// The share of positives found at a threshold that keeps a given specificity.
    Sensitivity { specificity = 0.9 } in sensitivity,
}

impl Metric {
    /// The name for a sentence, such as `AUROC`.
    pub fn label(self) -> String {
        let label = self.definition().name.label;
        match self.goal() {
            Some(Goal::Specificity(specificity)) => format!("{label} at specificity {specificity}"),
            _ => label.into(),
        }
    }

    /// Whether less is better.
    pub fn is_loss(self) -> bool {
        self.better() == Better::Lower
    }

    /// Which way it is better.
    pub fn better(self) -> Better {
        self.definition().name.better
    }

    /// Whether it can score this kind of outcome.
    pub fn suits(self, kind: Kind) -> bool {
        kind.is_risk() || self.definition().any_kind
    }

    /// A task that is scored by this metric and has so many positive rows.
    pub fn task(self, name: &str, positives: usize) -> Task {
        Task {
            metric: Some(self.label()),
            bounded: self.definition().name.values != Values::NonNegative,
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

    /// [`score_of`](Self::score_of) for a yes-or-no outcome.
    pub fn score_at(
        self,
        labels: &[bool],
        probabilities: &[f64],
        threshold: Option<f64>,
    ) -> Option<f64> {
        self.score_of(&Truth::binary(labels), probabilities, threshold)
    }

    /// The score of `values`, which hold each row's predictions for the task's outputs. A row is
    /// called positive when its risk is at least `threshold`.
    ///
    /// With no threshold, balanced accuracy calls risks above ½ positive, and sensitivity is read
    /// off these rows' own ROC curve. The other metrics use none. The result is `None` if a value
    /// is NaN or the rows have no [`weight`](Self::weight).
    pub fn score_of(self, truth: &Truth, values: &[f64], threshold: Option<f64>) -> Option<f64> {
        let [numerator, denominator] = self.scorer(truth, values, threshold, &[])?.observed();
        Some(numerator / denominator)
    }

    /// The weight of these rows when folds are pooled, which is the score's denominator: pairs,
    /// positives, rows or squares. It is 0 if they allow no score.
    pub fn weight(self, truth: &Truth) -> f64 {
        if self.suits(truth.kind) { (self.definition().weight)(truth) } else { 0.0 }
    }

    pub(crate) fn scorer(
        self,
        truth: &Truth,
        values: &[f64],
        threshold: Option<f64>,
        units: &[u32],
    ) -> Option<Box<dyn Scorer>> {
        assert_eq!(values.len(), truth.y.len() * truth.outputs.len(), "values for each row");
        let fold = Fold { truth, values, threshold, goal: self.goal(), units };
        (self.weight(truth) > 0.0 && !values.iter().any(|value| value.is_nan()))
            .then(|| (self.definition().scorer)(&fold))
    }
}

impl fmt::Display for Metric {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.definition().key)?;
        match self.goal() {
            Some(Goal::Specificity(specificity)) => write!(f, "@{specificity}"),
            _ => Ok(()),
        }
    }
}

/// A name that is none of the metrics.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "{0:?} is not a metric; use one of {all}. After the @ comes a specificity between 0 and 1",
    all = Vec::from_iter(Metric::ALL.iter().map(Metric::to_string)).join(", ")
)]
pub struct UnknownMetric(String);

impl FromStr for Metric {
    type Err = UnknownMetric;

    /// Letter case and punctuation do not matter, and other tools' names are accepted.
    fn from_str(text: &str) -> Result<Self, UnknownMetric> {
        let (name, level) =
            text.split_once(['@', ':', '=']).map_or((text, None), |(a, b)| (a, Some(b)));
        let name = MetricName::find(name);
        let metric = Self::ALL.iter().find(|metric| Some(&metric.definition().name) == name);
        match (metric, level.map(|level| level.trim().parse())) {
            (Some(&metric), None) => Ok(metric),
            (Some(Self::Sensitivity { .. }), Some(Ok(specificity)))
                if specificity > 0.0 && specificity < 1.0 =>
            {
                Ok(Self::Sensitivity { specificity })
            }
            _ => Err(UnknownMetric(text.to_owned())),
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
