//! How well probabilities match labels, with confidence intervals.

mod calibration;
mod findings;
mod sample;

use std::collections::BTreeMap;

use regretless_metrics::{Block, Calibration, Confusion, Curves, HeldOut, Metric, Predictions};
use regretless_select::Method;
use serde::Serialize;

pub use self::sample::Interval;
use self::sample::Noise;
pub(crate) use self::sample::Sample;
use crate::Threshold;

/// The chance that an interval may miss, unless another is asked for.
pub const DEFAULT_ALPHA: f64 = 0.05;

/// One target's measures on some labelled rows.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Performance {
    /// The target's name.
    pub name: String,
    /// The rows with a label.
    pub rows: usize,
    /// The positive ones, for a yes-or-no outcome.
    pub positives: Option<usize>,
    /// What was measured; `None` where these rows leave it undefined.
    pub measures: BTreeMap<Measure, Option<Interval>>,
    /// The model's threshold.
    pub threshold: Option<Threshold>,
    /// The counts at that threshold.
    pub confusion: Option<Confusion>,
    /// Predicted against observed risk.
    pub calibration: Calibration,
}

/// Something that is measured, in the order of the output.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
#[allow(missing_docs, reason = "`label` names each")]
pub enum Measure {
    Auroc,
    AveragePrecision,
    LogLoss,
    Brier,
    ObservedToExpected,
    CalibrationSlope,
    Sensitivity,
    Specificity,
    Ppv,
    Npv,
    ErrorRate,
    MeanSquaredError,
}

impl Measure {
    /// Its name for people.
    pub fn label(self) -> &'static str {
        match self {
            Self::Auroc => "AUROC",
            Self::AveragePrecision => "Average precision",
            Self::LogLoss => "Log loss",
            Self::Brier => "Brier score",
            Self::ObservedToExpected => "Observed / expected",
            Self::CalibrationSlope => "Calibration slope",
            Self::Sensitivity => "Sensitivity",
            Self::Specificity => "Specificity",
            Self::Ppv => "Positive predictive value",
            Self::Npv => "Negative predictive value",
            Self::ErrorRate => "Error rate",
            Self::MeanSquaredError => "Mean squared error",
        }
    }

    fn metric(self) -> Option<Metric> {
        match self {
            Self::Auroc => Some(Metric::Auroc),
            Self::AveragePrecision => Some(Metric::AveragePrecision),
            Self::LogLoss => Some(Metric::LogLoss),
            Self::Brier => Some(Metric::Brier),
            _ => None,
        }
    }
}

impl Performance {
    /// The sample's size, and no measure yet.
    pub(crate) fn new(name: &str, sample: &Sample) -> Self {
        let positives = Some(sample.labels.iter().filter(|&&label| label).count());
        Self { name: name.into(), rows: sample.rows.len(), positives, ..Self::default() }
    }

    /// A measure's estimate, if it was taken and is defined.
    pub fn get(&self, measure: Measure) -> Option<Interval> {
        *self.measures.get(&measure)?
    }

    /// Adds those of `measures` that are metrics.
    pub(crate) fn add_scores(
        &mut self,
        sample: &Sample,
        probabilities: &[f64],
        measures: &[Measure],
    ) {
        let score =
            |&measure: &Measure| Some((measure, score(sample, probabilities, measure.metric()?)));
        self.measures.extend(measures.iter().filter_map(score));
    }

    pub(crate) fn add_calibration(&mut self, sample: &Sample, probabilities: &[f64]) {
        self.measures.extend([
            (Measure::ObservedToExpected, calibration::observed_to_expected(sample, probabilities)),
            (Measure::CalibrationSlope, calibration::slope(sample, probabilities)),
        ]);
        self.calibration = Curves::new(&sample.labels, probabilities).calibration;
    }

    pub(crate) fn add_threshold(
        &mut self,
        sample: &Sample,
        probabilities: &[f64],
        threshold: Option<Threshold>,
    ) {
        let Some(Threshold { value, .. }) = threshold else { return };
        let (label, call) = (|at: usize| sample.labels[at], |at: usize| probabilities[at] >= value);
        let is_right = |at| label(at) == call(at);
        self.measures.extend([
            (Measure::Sensitivity, sample.proportion(label, is_right)),
            (Measure::Specificity, sample.proportion(|at| !label(at), is_right)),
            (Measure::Ppv, sample.proportion(call, is_right)),
            (Measure::Npv, sample.proportion(|at| !call(at), is_right)),
        ]);
        self.threshold = threshold;
        self.confusion = Some(Confusion::at(&sample.labels, probabilities, value));
    }
}

/// A metric, with its variance from the bootstrap of rows or of whole groups.
fn score(sample: &Sample, probabilities: &[f64], metric: Metric) -> Option<Interval> {
    let value = metric.score(&sample.labels, probabilities)?;
    let block = Block {
        rows: (0..sample.rows.len() as u32).collect(),
        truth: regretless_data::Truth::binary(&sample.labels),
        predictions: vec![Some(HeldOut::of_risks(probabilities.to_vec()))],
        ..Block::default()
    };
    let predictions = Predictions {
        methods: vec![Method::new("")],
        tasks: vec![String::new()],
        blocks: vec![block],
        groups: sample.groups.clone(),
        pooled: false,
    };
    let resamples = predictions.scores(metric, 0).resamples?;
    let scores =
        resamples.in_bag.iter().map(|&score| f64::from(score)).filter(|score| !score.is_nan());
    let count = scores.clone().count() as f64;
    let mean = scores.clone().sum::<f64>() / count;
    let variance = scores.map(|score| (score - mean).powi(2)).sum::<f64>() / count;
    let noise = Noise { variance, units: resamples.units[0] };
    Some(if metric == Metric::LogLoss {
        sample.positive(value, noise)
    } else {
        sample.bounded(value, noise)
    })
}
