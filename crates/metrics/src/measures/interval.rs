//! From an estimate and its variance to a confidence interval that stays within the measure's range.

use serde::{Deserialize, Serialize};
use statrs::distribution::{ContinuousCDF, Normal, StudentsT};

/// An estimate with its confidence interval.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Interval {
    /// The estimate.
    pub value: f64,
    /// The lower end; `None`, like the upper, where the rows say nothing of the noise.
    pub lower: Option<f64>,
    /// The upper end.
    pub upper: Option<f64>,
}

/// The values that a measure can take.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Range {
    /// From 0 to 1: Wilson's interval, at the number of trials that has the same variance.
    Share,
    /// Above 0: symmetric on the log scale.
    Positive,
    /// Up to 1: one minus a positive value.
    AtMostOne,
    Any,
}

/// An estimate's variance, and what it rests on.
#[derive(Clone, Copy)]
pub(super) struct Noise {
    pub variance: f64,
    /// The independent rows or groups.
    pub units: usize,
    /// The degrees of freedom of the variance.
    pub freedom: f64,
}

impl Interval {
    pub(super) fn new(value: f64, range: Range, noise: Noise, alpha: f64) -> Self {
        let ends = ends(value, range, noise, alpha);
        let ends = ends.filter(|ends| ends.iter().all(|end| end.is_finite()));
        Self { value, lower: ends.map(|ends| ends[0]), upper: ends.map(|ends| ends[1]) }
    }
}

fn ends(value: f64, range: Range, noise: Noise, alpha: f64) -> Option<[f64; 2]> {
    // Beyond this the quantile has settled, and its inversion only loses precision.
    const MOST_FREEDOM: f64 = 1e4;
    let quantile = if noise.freedom < MOST_FREEDOM {
        StudentsT::new(0.0, 1.0, noise.freedom).ok()?.inverse_cdf(1.0 - alpha / 2.0)
    } else {
        Normal::standard().inverse_cdf(1.0 - alpha / 2.0)
    };
    let margin = quantile * noise.variance.sqrt();
    let scaled = |value: f64, step: f64| value * (step / value).exp();
    match range {
        _ if margin.is_nan() => None,
        Range::Share => {
            let trials = value * (1.0 - value) / noise.variance;
            let trials = if trials.is_normal() { trials } else { noise.units as f64 };
            Some(wilson(value, trials, quantile))
        }
        _ if margin == 0.0 => None,
        Range::Positive => Some([-margin, margin].map(|step| scaled(value, step))),
        Range::AtMostOne => Some([margin, -margin].map(|step| 1.0 - scaled(1.0 - value, step))),
        Range::Any => Some([value - margin, value + margin]),
    }
}

fn wilson(share: f64, trials: f64, quantile: f64) -> [f64; 2] {
    let pull = quantile * quantile / trials;
    let half_width = (pull * (share * (1.0 - share) + pull / 4.0)).sqrt();
    let end = |side: f64| (share + pull / 2.0 + side * half_width) / (1.0 + pull);
    [end(-1.0).min(share).max(0.0), end(1.0).max(share).min(1.0)]
}
